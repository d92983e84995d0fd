import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from facecore import Dataset, FacecoreError
from facecore.loading.naming import natural_key


def test_the_bundled_faces_are_the_original_ones_but_for_the_stated_pixels(faces, test_data):
    original = np.stack([Image.open(test_data / "att_faces" / file) for file in faces.files])
    difference = np.abs(original.astype(int) - faces.images)
    assert faces.images.shape == (400, 112, 92)
    assert (np.count_nonzero(difference), difference.max()) == (342, 3)


def test_arrays_as_scikit_learn_fetches_them_drop_in(faces):
    grey = (faces.images[:20] / 255).astype(np.float32)
    for images in (grey, grey * 255, np.stack([grey] * 3, axis=-1)):
        made = Dataset(images, np.arange(20) // 10)
        assert_array_equal(made.images, faces.images[:20])
        assert made.people == {"0": 10, "1": 10}


def test_without_labels_each_photo_is_its_own_person(faces):
    assert len(Dataset(faces.images[:14]).people) == 14


def test_the_digest_sees_every_pixel_and_name(faces):
    images = faces.images.copy()
    same = Dataset(images, faces.labels, faces.files)
    images[200, 50, 50] ^= 1
    assert same.digest == faces.digest
    assert Dataset(images, faces.labels, faces.files).digest != faces.digest
    assert Dataset(faces.images, faces.labels[::-1], faces.files).digest != faces.digest


@pytest.mark.parametrize(
    ("images", "labels", "cause"),
    [
        (np.zeros((4, 64)), None, "shape"),
        (np.zeros((0, 8, 8)), None, "shape"),
        ([np.zeros((2, 2)), np.zeros((3, 3))], None, "differ in size"),
        (np.full((1, 2, 2), np.nan), None, "Grey levels"),
        (np.full((1, 2, 2), 300), None, "Grey levels"),
        (np.zeros((2, 2, 2)), ["a"], "2 images and 1 labels"),
    ],
)
def test_refuses_with_the_cause(images, labels, cause):
    with pytest.raises(FacecoreError, match=cause):
        Dataset(images, labels)


def test_natural_order():
    assert sorted(["s10", "S2", "s01", "a"], key=natural_key) == ["a", "s01", "S2", "s10"]
