"""The ways in which real photos differ from the ones that a method learned."""

from typing import NamedTuple

import cv2
import numpy as np

from facecore.arrays import Pixels
from facecore.explain.pictures import as_picture


class Stress(NamedTuple):
    """Lengths are percentages of the photo's width, so they mean the same at every working size."""

    light: float = 0  # from -100, lit from the left, to 100, lit from the right
    shift: float = 0  # to the right
    rotation: float = 0  # degrees anticlockwise
    blur: float = 0  # the Gaussian's standard deviation
    noise: float = 0  # standard deviation in grey levels
    cover: float = 0  # the side of a black square over one eye


def stressed(photo: Pixels, stress: Stress) -> Pixels:
    height, width = photo.shape
    percent = width / 100
    motion = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), stress.rotation, 1)
    motion[0, 2] += stress.shift * percent
    levels = cv2.warpAffine(
        photo.astype(np.float32), motion, (width, height), borderMode=cv2.BORDER_REPLICATE
    )
    side = np.linspace(-1, 1, width, dtype=np.float32) * np.sign(stress.light)
    levels = levels * (1 + abs(stress.light) / 100 * np.minimum(np.tanh(2 * side), side / 3))
    if stress.blur:
        levels = cv2.GaussianBlur(levels, (0, 0), stress.blur * percent)
    levels = levels + np.random.default_rng(0).normal(0, stress.noise, photo.shape)
    half = stress.cover * percent / 2
    rows, columns = np.ogrid[:height, :width]
    levels[(abs(rows - 0.47 * height) < half) & (abs(columns - 0.33 * width) < half)] = 0
    return as_picture(levels, photo.shape)
