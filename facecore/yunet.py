"""The YuNet face detector (Wu, Peng and Yu, 2023), run by OpenCV."""

from collections.abc import Iterator

import cv2
import numpy as np

from facecore.alignment import Points, Pose, middle, overview, view
from facecore.arrays import Pixels
from facecore.pool import Pool

SIDES = (128, 800)  # of the photo in the quick search and in the thorough one
CLOSE_UP = (96, 96)
CLOSE_UP_ZOOM = 1.6
POSSIBLE, CERTAIN = 0.5, 0.8  # scores in a search, and in the close-up


class YuNet:
    name = "YuNet"

    def __init__(self, model: bytes) -> None:
        weights, no_config = np.frombuffer(model, np.uint8), np.empty(0, np.uint8)

        def network() -> cv2.FaceDetectorYN:
            return cv2.FaceDetectorYN.create("onnx", weights, no_config, CLOSE_UP, POSSIBLE)

        # A network lays out its memory anew for each size of picture, so close-ups have their own.
        self._searchers, self._inspectors = Pool(network), Pool(network)

    def searches(self, pixels: Pixels) -> Iterator[list[Pose]]:
        for side in (SIDES[0], min(SIDES[1], 2 * max(pixels.shape))):
            picture, frame = overview(pixels, side)
            yield [
                Pose.from_landmarks(frame.centre + frame.step * points)
                for points, _ in _detect(self._searchers, picture)
            ]

    def confirmed(self, pixels: Pixels, pose: Pose) -> Pose | None:
        # Landmarks are most exact on an upright face of a known size; the mirror image halves
        # what error is left.
        frame = pose.moved(8j, CLOSE_UP_ZOOM)
        picture = view(pixels, frame, CLOSE_UP)
        sightings, scores = [], []
        for mirrored in (False, True):
            found = _detect(self._inspectors, picture[:, ::-1] if mirrored else picture)
            if not found:
                return None
            points, score = min(found, key=lambda face: abs(face[0].mean() - middle(CLOSE_UP)))
            points = points - middle(CLOSE_UP)
            sightings.append(-points.conj()[[1, 0, 3, 2]] if mirrored else points)
            scores.append(score)
        if np.mean(scores) < CERTAIN:
            return None
        return Pose.from_landmarks(frame.centre + frame.step * np.mean(sightings, axis=0))


def _detect(networks: Pool[cv2.FaceDetectorYN], picture: Pixels) -> list[tuple[Points, float]]:
    """Each face's eye centres and mouth corners, (4,), and its score."""
    with networks.borrowed() as network:
        network.setInputSize(picture.shape[::-1])
        _, rows = network.detect(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))
    if rows is None:
        return []
    xs = np.array([4, 6, 10, 12])
    return [((row[xs] + 1j * row[xs + 1]).astype(complex), float(row[14])) for row in rows]
