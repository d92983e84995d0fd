"""How good a photo is for knowing somebody by."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facecore.data.face import STANDARD_SHAPE, Face
from facecore.photos.looks import Look, features_of

FINE, COARSE = 8, 32  # wavelengths, in pixels of the standard crop
POOR_BRIGHTNESS, POOR_BALANCE, POOR_SHARPNESS = 45, 1 / 3, 0.25


class Quality(NamedTuple):
    brightness: float  # of the face's brighter half
    balance: float  # that of the darker half over it
    sharpness: float  # fine detail in its weakest direction over coarse detail; usually 0.8
    evenness: float  # the same over fine detail in its strongest direction; usually 0.6

    @property
    def flaw(self) -> str:
        if self.brightness < POOR_BRIGHTNESS:
            return "dark"
        if self.balance < POOR_BALANCE:
            return "half in shadow"
        return "blurred or tiny" if self.sharpness < POOR_SHARPNESS else ""


def qualities(faces: Sequence[Face]) -> list[Quality]:
    """Each Face is measured once in its life."""
    for face in faces:  # its steps are so short that threads would only wait for each other
        if "quality" not in face.measured:
            face.measured["quality"] = _quality(Look(face.crop))
    return [Quality(*face.measured["quality"]) for face in faces]


def poor_photos(faces: Sequence[Face]) -> dict[int, str]:
    """The indices of the faces that are hard to know anybody by, each with a phrase on why."""
    return {index: quality.flaw for index, quality in enumerate(qualities(faces)) if quality.flaw}


def _quality(look: Look) -> Quality:
    darker, brighter = sorted(x.mean() for x in np.array_split(features_of(look.image), 2, 1))
    fine, coarse = (np.sort(look.detail[_ring(wave)]) for wave in (FINE, COARSE))
    weakest, strongest = fine[[len(fine) // 10, -len(fine) // 10]]
    return Quality(
        brighter, darker / max(brighter, 1), weakest / coarse[len(coarse) // 2], weakest / strongest
    )


@cache
def _ring(wavelength: int) -> NDArray[np.bool_]:
    """The waves of about this length, in every direction."""
    down, across = np.meshgrid(*map(np.fft.fftfreq, STANDARD_SHAPE), indexing="ij")
    return abs(np.hypot(down, across) - 1 / wavelength) < 0.015
