import cv2
import numpy as np
import pytest

from facecore.data.face import Face
from facecore.photos.quality import poor_photos, qualities


def test_poor_photos_are_told_from_good_ones(faces):
    good = faces.images[0]
    blurred, shaken = cv2.GaussianBlur(good, (0, 0), 3), cv2.blur(good, (14, 1))
    spoiled = [good, good // 6, good * (np.arange(92) > 46), blurred, shaken, 0 * good]
    found = poor_photos([*map(Face.of_crop, spoiled)])
    soft = "blurred or tiny"
    assert found == {1: "dark", 2: "half in shadow", 3: soft, 4: soft, 5: "dark"}
    assert len(poor_photos(faces.faces)) <= 4


@pytest.mark.parametrize("streak", [np.ones((1, 11)), np.ones((11, 1)), np.eye(8)])
def test_a_shaken_camera_shows_whichever_way_it_moved(faces, streak):
    def evenness(spoil):
        spoiled = [Face.of_crop(spoil(image)) for image in faces.images[3::40]]
        return np.median([quality.evenness for quality in qualities(spoiled)])

    shaken = evenness(lambda image: cv2.filter2D(image, -1, streak / streak.sum()))
    assert shaken < 0.22 < 0.4 < evenness(lambda image: cv2.GaussianBlur(image, (0, 0), 1.5))
