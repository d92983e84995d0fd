"""The built-in face detector, on one of OpenCV's own cascades."""

from collections.abc import Iterator

import cv2

from facecore.arrays import Pixels
from facecore.data.face import WIDTH
from facecore.photos import CASCADE
from facecore.photos.alignment import Pose, middle, overview, view
from facecore.photos.faceness import SURELY_A_FACE, SURELY_NONE, distance_of_pose
from facecore.photos.refinement import NOSE, refined
from facecore.threads import Pool

WINDOW = 20  # pixels; the smallest face that the cascade sees
TILT = 22  # degrees; the cascade itself allows about 12 either way
# The photo's long side, the tilt, the largest face (0 for any) and the growth from one window to
# the next. Time grows with the area, so large upright faces come first.
SEARCHES = (
    (64, 0, 0, 1.2),
    (128, 0, 0, 1.12),
    (128, TILT, 0, 1.12),
    (128, -TILT, 0, 1.12),
    (400, 0, 0, 1.2),
    (320, TILT, 3 * WINDOW, 1.2),
    (320, -TILT, 3 * WINDOW, 1.2),
    (960, 0, 3 * WINDOW, 1.25),
)
ALLOWANCE = 0.12  # of distance from face space, for each window that agrees in a close-up


def _classifier() -> cv2.CascadeClassifier:
    # Python reads the file, since on Windows OpenCV cannot open a path with an accent in it.
    storage = cv2.FileStorage(CASCADE.read_text("utf-8"), cv2.FILE_STORAGE_MEMORY)
    classifier = cv2.CascadeClassifier()
    classifier.read(storage.getFirstTopLevelNode())
    return classifier


class Cascade:
    name = "built-in"

    def __init__(self) -> None:
        self._classifiers = Pool(_classifier)

    def searches(self, pixels: Pixels) -> Iterator[list[Pose]]:
        for side, degrees, largest, growth in SEARCHES:
            # The margin lets in a face that fills the frame.
            picture, frame = overview(pixels, min(side, max(pixels.shape)), 6, degrees)
            yield self._poses(picture, frame, growth, largest)

    def confirmed(self, pixels: Pixels, rough: Pose) -> Pose | None:
        pose = refined(pixels, rough)
        close_up = view(pixels, pose.moved(NOSE, 3), (44, 44))
        with self._classifiers.borrowed() as classifier:
            windows = len(classifier.detectMultiScale(close_up, 1.1, 0, minSize=(22, 22)))
        # A photo has few places for a large face, so a large find is seldom chance.
        trust = windows * (0.1 + pose.width / max(pixels.shape))
        distance = distance_of_pose(pixels, pose)
        if not windows or distance >= min(SURELY_A_FACE + ALLOWANCE * trust, SURELY_NONE):
            return None
        return pose if distance < SURELY_A_FACE else self._face_within(pixels, pose) or pose

    def _face_within(self, pixels: Pixels, doubtful: Pose) -> Pose | None:
        """A head or a picture frame can pass for a face, and would hide the real one inside it."""
        frame = doubtful.moved(zoom=2)
        found = self._poses(view(pixels, frame, (60, 60)), frame.moved(-middle((60, 60))), 1.12, 36)
        poses = (refined(pixels, rough) for rough in found)
        return next((p for p in poses if distance_of_pose(pixels, p) < SURELY_A_FACE), None)

    def _poses(self, picture: Pixels, frame: Pose, growth: float, largest: int) -> list[Pose]:
        with self._classifiers.borrowed() as classifier:
            boxes = classifier.detectMultiScale(picture, growth, 1, maxSize=(largest, largest))
        return [frame.moved(complex(x + w / 2, y + 0.44 * h), w / WIDTH) for x, y, w, h in boxes]
