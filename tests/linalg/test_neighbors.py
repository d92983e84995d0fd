import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from facecore import Eigenfaces
from facecore.linalg.neighbors import METRICS, distances, nearest, running_votes, vote


@pytest.mark.parametrize("metric", METRICS)
def test_distances_agree_with_scipy(faces, metric):
    model = Eigenfaces(20).fit(faces.vectors[:100])
    gallery, queries = model.transform(faces.vectors[:100]), model.transform(faces.vectors[95:120])
    options = {"VI": np.linalg.inv(np.cov(gallery.T))} if metric == "mahalanobis" else {}
    expected = cdist(queries, gallery, metric, **options)
    assert_allclose(distances(queries, gallery, metric), expected, rtol=1e-4, atol=1e-2)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=12), st.integers(1, 15))
def test_nearest_is_a_stable_sort(values, count):
    row = np.array([values], float)
    assert_array_equal(nearest(row, count), np.argsort(row, kind="stable")[:, :count])


@given(st.lists(st.integers(0, 3), min_size=1, max_size=9))
def test_the_majority_wins_at_every_count(voters):
    heard = [voters[:count] for count in range(1, len(voters) + 1)]
    assert running_votes(np.array([voters]))[0].tolist() == [max(h, key=h.count) for h in heard]


def test_a_tie_goes_to_the_tied_person_with_the_nearest_photo():
    assert vote(np.array([[9, 5, 2, 2, 5]])) == [5]
