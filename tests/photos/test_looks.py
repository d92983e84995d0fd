import cv2
import numpy as np
import pytest

from facecore.data.face import Face
from facecore.photos.looks import Look, poor_photos
from tests.samples import difference


@pytest.mark.parametrize("blur", [1, 2, 4])
def test_a_known_blur_is_measured(faces, blur):
    found = [Look(cv2.GaussianBlur(image, (0, 0), blur)).blur for image in faces.images[3::40]]
    assert np.median(found) == pytest.approx(blur, rel=0.3)


def test_known_noise_is_measured():
    assert Look(np.random.default_rng(0).normal(100, 7, (112, 92))).noise == pytest.approx(7, 0.1)


def test_a_stranger_takes_on_a_photos_look(faces):
    dim = cv2.GaussianBlur(faces.images[0], (0, 0), 2.5) * np.linspace(0.2, 1, 92)
    look = Look(dim)
    worn = Look(look.worn_by(faces.images[300], np.random.default_rng(0), closely=True))
    assert worn.blur == pytest.approx(look.blur, abs=0.8)
    assert difference(worn.light, look.light) < 3 < 20 < difference(faces.images[300], dim)
    assert difference(worn.image[:8], dim[:8]) < 0.5 < 3 < difference(worn.image[45:90], dim[45:90])


def test_poor_photos_are_told_from_good_ones(faces):
    good = faces.images[0]
    spoiled = [good, good // 6, good * (np.arange(92) > 46), cv2.GaussianBlur(good, (0, 0), 3.5)]
    found = poor_photos([*map(Face.of_crop, spoiled)])
    assert found == {1: "dark", 2: "half in shadow", 3: "blurred or tiny"}
    assert len(poor_photos(faces.faces)) <= 4
