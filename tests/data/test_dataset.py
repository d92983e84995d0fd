import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from facecore import Dataset, FacecoreError
from facecore.data.dataset import Skipped
from facecore.data.face import Face
from facecore.loading.naming import natural_key
from facecore.photos.cropping import stored_face
from tests.samples import encoded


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


def test_a_faceless_photo_keeps_its_place_when_the_unnamed_go(faces):
    faceless = Skipped("b.png", "No face", "Bo", position=3)
    named = Dataset(faces.images[:4], ["", "Bo", "", "Bo"], skipped=[faceless]).without_unnamed()
    assert (named.people, named.skipped) == ({"Bo": 2}, (faceless._replace(position=1),))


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


@pytest.mark.parametrize("brightest", [0.07, 1, 1.13, 200.5])
def test_floats_keep_their_precision(faces, brightest):
    values = faces.images[:5] / faces.images[:5].max() * brightest
    scale = 255 if brightest < 2 else 1
    np.testing.assert_allclose(Dataset(values).images, values * scale, rtol=1e-6)


@pytest.mark.parametrize("missing", [None, np.nan, "", pd.NA])
def test_a_missing_label_is_nobody(faces, missing):
    made = Dataset(
        faces.images[:4], [1.0, missing, missing, 1], ["1.png", "a/1.png", "b/1.png", "x"]
    )
    assert made.labels.tolist() == ["1", "1 (2)", "1 (3)", "1"]
    assert (made + made).subset([0, 1, 6]).named.tolist() == [True, False, False]


def test_floats_of_any_range_survive_their_file(faces):
    values = (faces.images[0] / 3000 - 0.02).astype(np.float32)
    face = stored_face(Face.of_crop(values, (-0.02, 0.065)).file_bytes())
    made = Dataset.of([face])
    np.testing.assert_allclose(made.images[0], faces.images[0], atol=1e-3)
    assert_array_equal(made.in_own_values().images[0], values)
    assert_array_equal(face.crop, faces.images[0])


def test_resaved_and_resized_copies_are_found_and_other_photos_are_not(faces):
    def copy(image):
        small = Image.open(io.BytesIO(encoded(Image.fromarray(image).reduce(2), "JPEG")))
        return np.asarray(small.resize((92, 112)))

    both = faces + Dataset([copy(image) for image in faces.images], np.roll(faces.labels, 1))
    assert_array_equal(both.originals, np.arange(800) % 400)
    assert both.filed_twice() == [(index, 400 + index) for index in range(0, 400, 10)]


def test_natural_order():
    assert sorted(["s10", "S2", "s01", "a"], key=natural_key) == ["a", "s01", "S2", "s10"]
