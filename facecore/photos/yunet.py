"""The YuNet face detector (Wu, Peng and Yu, 2023), run by OpenCV."""

from collections.abc import Iterator

import cv2
import numpy as np

from facecore.arrays import Pixels
from facecore.photos.alignment import Points, Pose, middle, overview, view
from facecore.photos.faceness import SURELY_A_FACE, distance_of_pose
from facecore.photos.refinement import NOSE, refined
from facecore.threads import Pool

QUICK_SIDES, THOROUGH_SIDE = (96, 256), 1024  # of the photo as it is searched
CLOSE_UP, CLOSE_UP_ZOOM = (96, 96), 1.5
LEAST_SIDE = 33
POSSIBLE, CERTAIN = 0.6, 0.8  # the scores needed in a search, and then in the close-up


class YuNet:
    name = "YuNet"

    def __init__(self, model: bytes) -> None:
        weights, no_config = np.frombuffer(model, np.uint8), np.empty(0, np.uint8)
        # OpenCV 5 otherwise warns of an unused option whenever a network is made.
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)

        def network() -> cv2.FaceDetectorYN:
            return cv2.FaceDetectorYN.create("onnx", weights, no_config, CLOSE_UP, POSSIBLE)

        # A network keeps the memory of its largest picture, so only one gets large pictures.
        self._small, self._large = Pool(network), Pool(network, size=1)

    def searches(self, pixels: Pixels) -> Iterator[list[Pose]]:
        searches = [(side, self._small) for side in QUICK_SIDES]
        if max(pixels.shape) > QUICK_SIDES[-1]:
            searches.append((min(THOROUGH_SIDE, max(pixels.shape)), self._large))
        for side, networks in searches:
            picture, frame = overview(pixels, side)
            yield [
                Pose.from_landmarks(frame.centre + frame.step * points)
                for points, _ in _detect(networks, picture)
            ]

    def confirmed(self, pixels: Pixels, rough: Pose) -> Pose | None:
        pose = refined(pixels, rough)
        if distance_of_pose(pixels, pose) < SURELY_A_FACE:
            return pose
        points, score = self.close_look(pixels, rough)
        if score < CERTAIN:
            return None
        # The bundled faces teach nothing about profiles or masks, where refinement may wander.
        seen = Pose.from_landmarks(points)
        return pose if pose.distance(seen) < 8 else seen

    def close_look(self, pixels: Pixels, pose: Pose) -> tuple[Points, float]:
        """Landmarks, (4,), and score, averaged over an upright close-up and its mirror image."""
        frame = pose.moved(NOSE, CLOSE_UP_ZOOM)
        picture = view(pixels, frame, CLOSE_UP)
        sightings, scores = [], []
        for mirrored in (False, True):
            found = _detect(self._small, picture[:, ::-1] if mirrored else picture)
            if not found:
                return pose.landmarks, 0
            points, score = min(found, key=lambda face: abs(face[0].mean() - middle(CLOSE_UP)))
            points = points - middle(CLOSE_UP)
            sightings.append(-points.conj()[[1, 0, 3, 2]] if mirrored else points)
            scores.append(score)
        return frame.centre + frame.step * np.mean(sightings, axis=0), sum(scores) / 2


def _detect(networks: Pool[cv2.FaceDetectorYN], picture: Pixels) -> list[tuple[Points, float]]:
    """Each face's eye centres and mouth corners, (4,), and its score."""
    # OpenCV 4 gives random answers where the network's coarsest map is one cell wide or high.
    picture = np.pad(picture, [(0, max(LEAST_SIDE - side, 0)) for side in picture.shape])
    with networks.borrowed() as network:
        network.setInputSize(picture.shape[::-1])
        _, rows = network.detect(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))
    if rows is None:
        return []
    xs = np.array([4, 6, 10, 12])
    return [((row[xs] + 1j * row[xs + 1]).astype(complex), float(row[14])) for row in rows]
