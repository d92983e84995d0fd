import cv2
import numpy as np
import pytest

from facecore.photos.looks import Look
from tests.samples import difference


@pytest.mark.parametrize("blur", [0.7, 1.4])
def test_blur_takes_away_the_detail_that_theory_says(faces, blur):
    def detail(image):
        return Look(image).detail[14, 0]  # waves of 8 pixels

    photos = faces.images[3::40]
    left = [detail(cv2.GaussianBlur(image, (0, 0), blur)) / detail(image) for image in photos]
    assert np.median(left) == pytest.approx(np.exp(-2 * (np.pi * blur / 8) ** 2), rel=0.1)


def test_known_noise_is_measured():
    assert Look(np.random.default_rng(0).normal(100, 7, (112, 92))).noise == pytest.approx(7, 0.1)


def test_a_stranger_takes_on_a_photos_look(faces):
    dim = cv2.blur(faces.images[0], (11, 1)) * np.linspace(0.2, 1, 92)
    look = Look(dim)
    worn = Look(look.worn_by(faces.images[300], np.random.default_rng(0), closely=True))
    across, down = worn.detail[0, 11], worn.detail[14, 0]
    assert across < 0.3 < down
    assert difference(worn.light, look.light) < 3 < 20 < difference(faces.images[300], dim)
    assert difference(worn.image[:8], dim[:8]) < 0.5 < 3 < difference(worn.image[45:90], dim[45:90])
