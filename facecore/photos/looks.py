"""The look of a photo, apart from who is in it: its focus, light, noise and surroundings."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from facecore.arrays import Floats, Numbers, Pixels, silent
from facecore.data.bundled import bundled
from facecore.data.face import Face, as_bytes
from facecore.photos.alignment import Pose, covering_zoom, middle
from facecore.photos.framing import STANDARD
from facecore.threads import in_parallel, once

# Lengths are in pixels of the standard crop.
FACE_MIDDLE, FACE_RADII = 6.5j, (36, 46)  # the oval from hairline to chin
LIGHT = 8  # changes in brightness that are slower than this count as light
BLURS = (0, 0.6, 1, 1.5, 2, 2.6, 3.3, 4.2, 5.5)
POOR_BLUR, POOR_BRIGHTNESS, POOR_BALANCE = 2, 45, 3

_CURVATURE = np.array([1, -2, 1], np.float32)


class Look:
    """Of a grey image, about as large as the standard crop, that shows this frame."""

    def __init__(self, image: Numbers, frame: Pose = STANDARD) -> None:
        self.image, self.frame = image.astype(np.float32), frame

    @cached_property
    def blur(self) -> float:
        """The Gaussian's width that would make a sharp face as soft."""
        return float(np.interp(-_sharpness(self.image), -_sharpness_by_blur(), BLURS))

    @cached_property
    def noise(self) -> float:
        """Its standard deviation, from the finest detail (after Immerkær, 1996)."""
        finest = _middle(cv2.sepFilter2D(self.image, -1, _CURVATURE, _CURVATURE))
        return float(np.median(np.abs(finest))) / (6 * 0.6745)

    @cached_property
    def light(self) -> Floats:
        return _blurred(self.image, LIGHT) + 2

    @cached_property
    def slope(self) -> Floats:
        """The light as no more than a ramp between the four quarters' brightness."""
        quarters = cv2.resize(self.image, (2, 2), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.resize(quarters, self.image.shape[::-1]), np.float32) + 2

    def worn_by(self, other: Pixels, random: np.random.Generator, *, closely: bool) -> Pixels:
        """The other photo, blurred, lit and grainy to match.

        Worn closely, the light matches in detail, and the face is put into these surroundings.
        """
        soft = Look(_blurred(other.astype(np.float32), self.blur))
        gain = self.light / soft.light if closely else self.slope / soft.slope
        lit = Look((soft.image + 2) * gain - 2)
        grain = np.sqrt(max(self.noise**2 - lit.noise**2, 0), dtype=np.float32)
        face = lit.image + grain * random.standard_normal(other.shape, np.float32)
        return as_bytes(self.image + self._oval * (face - self.image) if closely else face)

    @cached_property
    def _oval(self) -> Floats:
        rows, columns = np.indices(shape := self.image.shape)
        offsets = (columns + 1j * rows - middle(shape)) * covering_zoom(shape)
        places = self.frame.centre + self.frame.step * offsets - FACE_MIDDLE
        radius = np.hypot(places.real / FACE_RADII[0], places.imag / FACE_RADII[1])
        return np.clip((1.1 - radius) / 0.2, 0, 1).astype(np.float32)


def poor_photos(faces: Sequence[Face]) -> dict[int, str]:
    """The indices of the faces that are hard to know anybody by, each with a phrase on why."""

    def measure(face: Face) -> None:
        face.measured["flaw"] = _flaw(Look(face.crop))

    in_parallel(measure, [face for face in faces if "flaw" not in face.measured], silent)
    return {i: face.measured["flaw"] for i, face in enumerate(faces) if face.measured["flaw"]}


def _flaw(look: Look) -> str:
    darker, brighter = sorted(half.mean() for half in np.array_split(_middle(look.image), 2, 1))
    if brighter < POOR_BRIGHTNESS:
        return "dark"
    if brighter > POOR_BALANCE * darker:
        return "half in shadow"
    return "blurred or tiny" if look.blur > POOR_BLUR else ""


def _blurred(image: Floats, width: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), width), np.float32) if width else image


def _middle(image: Numbers) -> Floats:
    """From brows to chin, without the background."""
    height, width = image.shape
    return image[height * 5 // 14 : height * 6 // 7 + 1, width * 3 // 14 : width * 11 // 14]


def _sharpness(image: Floats) -> float:
    """Fine detail over coarse detail."""
    fine, medium, coarse = (_middle(_blurred(image, width)) for width in (0.8, 1.6, 4))
    return float(np.abs(fine - medium).mean() / (np.abs(medium - coarse).mean() + 1e-6))


@once
def _sharpness_by_blur() -> Floats:
    images = bundled().images[::20].astype(np.float32)
    return np.array([np.mean([_sharpness(_blurred(x, blur)) for x in images]) for blur in BLURS])
