"""The built-in face detector, on one of OpenCV's own cascades."""

from collections.abc import Iterator
from importlib.resources import files

import cv2

from facecore.alignment import Pose, overview
from facecore.arrays import Pixels
from facecore.pool import Pool
from facecore.refinement import refined

CASCADE = str(files("cv2") / "data" / "haarcascade_frontalface_alt2.xml")


class Cascade:
    name = "built-in"

    def __init__(self) -> None:
        self._classifiers = Pool(lambda: cv2.CascadeClassifier(CASCADE))

    def searches(self, pixels: Pixels) -> Iterator[list[Pose]]:
        for side, degrees in ((128, 0), (160, 20), (160, -20), (min(640, max(pixels.shape)), 0)):
            picture, frame = overview(pixels, side, 8, degrees)
            with self._classifiers.borrowed() as classifier:
                boxes = classifier.detectMultiScale(picture, 1.15, 3)
            yield [frame.moved(complex(x + w / 2, y + h * 0.42), w / 92) for x, y, w, h in boxes]

    def confirmed(self, pixels: Pixels, pose: Pose) -> Pose | None:
        return refined(pixels, pose)
