import numpy as np
import pytest
from scipy.spatial.distance import squareform

from benchmarks import protocols
from benchmarks.grouping import pair_scores
from facecore import Settings
from facecore.recognition.grouping import _pair_distances, group
from facecore.recognition.training import Training


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_face_or_two_stand_alone(faces, count):
    assert group(faces.faces[::10][:count]) == [[index] for index in range(count)]


def test_the_network_sorts_the_bundled_faces(faces, yunet):
    groups = group(faces.faces[:395])
    assert sorted(index for members in groups for index in members) == list(range(395))
    assert [*map(len, groups)] == sorted(map(len, groups), reverse=True)
    pure, together = pair_scores(groups, faces.labels[:395])
    assert (pure > 0.9, together > 0.98) == (True, True)


def test_without_the_network_groups_are_small_and_pure(test_data):
    faces = protocols.georgia_tech("built-in")
    pure, together = pair_scores(group(faces.faces), faces.labels)
    assert (pure > 0.98, together > 0.1) == (True, True)


def test_pairs_come_in_scipys_order(faces, yunet, monkeypatch):
    monkeypatch.setattr("facecore.recognition.grouping.BLOCK", 7)
    gallery = Training(faces.subset(range(30)), Settings("network")).gallery()
    whole = squareform(gallery.to_photos(gallery.points), checks=False)
    assert np.allclose(_pair_distances(gallery), whole, atol=1e-6)
