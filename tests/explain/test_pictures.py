import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from facecore import Eigenfaces
from facecore.explain import pictures, sheets, walkthrough
from facecore.explain.labelled_photo import _fonts
from facecore.explain.stress import Stress, stressed


@pytest.fixture(scope="module")
def model(faces):
    return Eigenfaces().fit(faces.vectors[:30])


def test_all_components_bring_a_training_photo_back_and_none_give_the_mean(model, faces):
    mean, whole = pictures.reconstructions(model, faces.images[3], [0, 29])
    assert_allclose(mean, faces.images[:30].mean(axis=0), atol=0.501)
    assert_array_equal(whole, faces.images[3])


def test_a_step_along_a_component_is_one_standard_deviation(model, faces):
    step = model.explained_variance_[1] ** 0.5 * model.components_[1]
    (moved,) = pictures.along(model.mean_, step, [1], faces.shape)
    weights = model.transform(moved.reshape(1, -1))[0] / np.sqrt(model.explained_variance_)
    assert_allclose(weights, np.eye(29)[1], atol=0.01)


def test_zero_is_the_middle_of_a_signed_picture():
    assert pictures.signed_picture(np.array([-4.0, 0, 2]), (1, 3)).tolist() == [[0, 128, 191]]


def test_no_stress_changes_nothing_and_each_kind_changes_something(faces):
    photo = faces.images[0]
    assert_array_equal(stressed(photo, Stress()), photo)
    assert_array_equal(stressed(photo, Stress(shift=25))[:, 23:], photo[:, :-23])
    for kind in Stress._fields:
        assert np.abs(stressed(photo, Stress(**{kind: 20})) - 1.0 * photo).mean() > 1


def test_the_live_check_finds_the_two_routes_equal(faces):
    check = walkthrough.gram_against_svd(faces.vectors[:50], 4)
    assert 0 < check.eigenvalue_gap < 1e-4
    assert 0 < check.pixel_gap < 1e-5


@pytest.mark.skipif(len(_fonts(14)) < 2, reason="no font but Pillow's own")
def test_a_sheet_spells_the_name_of_its_set(faces):
    first, second = (sheets.sheet([(faces.images[0], "")], 1, name) for name in ("Лица", "Люди"))
    assert first != second
