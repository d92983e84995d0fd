"""Where a face lies in a photo, and the warp from there to the framing of the AT&T faces.

Points are complex numbers, x + iy, so that turning and scaling is one multiplication.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Pixels, Shape
from facecore.data.face import HEIGHT, KEPT_SHAPE, MOST_DETAIL, STANDARD_SHAPE, WIDTH

Points = NDArray[np.complex128]

# The mean eye centres and mouth corners of the AT&T faces, from the middle of the crop.
LANDMARKS = np.array([27.7 + 52.4j, 61.2 + 52.2j, 31.2 + 84.4j, 59.2 + 84.5j]) - (45.5 + 55.5j)


class Pose(NamedTuple):
    """Puts the point z of the standard crop, from its middle, at `centre + step * z` in a photo."""

    centre: complex
    step: complex

    @classmethod
    def from_landmarks(cls, points: Points) -> "Pose":
        """The least-squares fit to eye centres and mouth corners, (4,), each pair left first."""
        spread = LANDMARKS - LANDMARKS.mean()
        step = complex(np.vdot(spread, points) / np.vdot(spread, spread))
        return cls(complex(points.mean() - step * LANDMARKS.mean()), step)

    @property
    def landmarks(self) -> Points:
        return self.centre + self.step * LANDMARKS

    @property
    def width(self) -> float:
        """Of the standard crop, in the photo's pixels."""
        return abs(self.step) * WIDTH

    def moved(self, shift: complex = 0, zoom: complex = 1) -> "Pose":
        """Shift by pixels of the crop, then take in `zoom` times as much."""
        return Pose(self.centre + self.step * shift, self.step * zoom)

    def distance(self, other: "Pose") -> float:
        """How far the landmarks lie from the other's on average, in pixels of its crop."""
        return float(abs(self.landmarks - other.landmarks).mean() / abs(other.step))

    def overlaps(self, other: "Pose") -> bool:
        """Whether the two are too close to be different faces."""
        apart = abs(self.landmarks.mean() - other.landmarks.mean())
        return bool(apart < 0.45 * max(self.width, other.width))


def middle(shape: tuple[int, ...]) -> complex:
    return complex(shape[1] - 1, shape[0] - 1) / 2


def aligned(pixels: Pixels, pose: Pose, shape: Shape = STANDARD_SHAPE) -> Pixels:
    """The standard crop, scaled to cover `shape` and trimmed to the centre."""
    return view(pixels, pose.moved(zoom=covering_zoom(shape)), shape)


def covering_zoom(shape: tuple[int, ...]) -> float:
    """Pixels of the standard crop for each one of a working image."""
    return min(HEIGHT / shape[0], WIDTH / shape[1])


def with_margin(pixels: Pixels, pose: Pose) -> Pixels:
    """The part that a Face keeps, as detailed as the photo is, up to `MOST_DETAIL`."""
    # Some more pixels than the photo has there keep later warps from blurring it again.
    detail = min(max(math.ceil(16 * 1.3 * abs(pose.step)) / 16, 1), MOST_DETAIL)
    height, width = (round(side * detail) for side in KEPT_SHAPE)
    return view(pixels, pose.moved(zoom=1 / detail), (height, width))


def view(pixels: Pixels, pose: Pose, shape: Shape) -> Pixels:
    """The picture around `pose.centre`, one pixel a step. The photo's edge repeats outwards."""
    # Sampling finely and averaging keeps hair and stripes from turning into false patterns.
    fineness = max(math.ceil(abs(pose.step) - 0.25), 1)
    fine = (shape[0] * fineness, shape[1] * fineness)
    step = pose.step / fineness
    corner = pose.centre - step * middle(fine)
    matrix = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = cv2.warpAffine(pixels, matrix, fine[::-1], None, flags, cv2.BORDER_REPLICATE)
    if fineness > 1:
        warped = cv2.resize(warped, shape[::-1], interpolation=cv2.INTER_AREA)
    return np.asarray(warped, np.uint8)


def overview(pixels: Pixels, side: int, margin: int = 0, degrees: float = 0) -> tuple[Pixels, Pose]:
    """The photo, turned and `side` long, and the pose that maps its pixels back to the photo."""
    step = max(pixels.shape) / side
    height, width = (max(round(length / step), 1) + 2 * margin for length in pixels.shape)
    pose = Pose(middle(pixels.shape), step * np.exp(1j * math.radians(degrees)))
    return view(pixels, pose, (height, width)), pose.moved(-middle((height, width)))
