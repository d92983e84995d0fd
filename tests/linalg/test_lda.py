import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from facecore.linalg.lda import SHRINKAGE, discriminant_axes, person_means, relative_distances


def centred_people(people, variations, features):
    random = np.random.default_rng(0)
    means = random.normal(size=(people, features))
    scales = np.linspace(0.01, 0.2, features)
    return means - means.mean(axis=0), random.normal(size=(variations, features)) * scales


@pytest.mark.parametrize(("variations", "features"), [(0, 30), (10, 30), (90, 30), (700, 650)])
def test_axes_are_those_of_scipys_generalised_eigenproblem(variations, features):
    means, changes = centred_people(6, variations, features)
    ridge = SHRINKAGE * (means**2).sum(axis=1).mean() + 1e-5 * (changes**2).sum()
    within = changes.T @ changes + ridge * np.eye(features)
    expected = scipy.linalg.eigh(means.T @ means, within)[1].T[::-1][:5]
    axes = discriminant_axes(means, changes)
    assert axes.shape == (5, features)
    assert_allclose(abs(1 - np.diag(cdist(axes, expected, "cosine"))), 1, atol=1e-8)


def test_fewer_axes_are_the_leading_ones():
    means, changes = centred_people(8, 20, 30)
    assert_allclose(
        abs(discriminant_axes(means, changes, 3)), abs(discriminant_axes(means, changes)[:3])
    )


def test_people_who_do_not_differ_give_no_axes():
    assert discriminant_axes(np.zeros((3, 5)), np.ones((4, 5))).shape == (0, 5)


def test_pixels_are_averaged_without_overflow():
    rows = np.array([[250], [10], [254]], np.uint8)
    assert person_means(rows, np.array([1, 0, 1])).tolist() == [[10], [252]]


def test_relative_distance_is_cosine_distance_only_at_equal_lengths():
    a, b = np.random.default_rng(0).normal(size=(2, 5, 7))
    a, b = (x / np.linalg.norm(x, axis=1, keepdims=True) for x in (a, b))
    assert_allclose(relative_distances(3 * a, 3 * b), cdist(a, b, "cosine"))
    assert_allclose(np.diag(relative_distances(a / 3, a)), 0.4)
    assert_allclose(relative_distances(0 * a, 0 * b), 1)
