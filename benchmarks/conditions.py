"""Photos as people bring them: blurred, shaken, dark, tiny, cut to a tight box, or in a burst."""

import cv2
import numpy as np

from facecore.arrays import Pixels
from facecore.data.face import Box
from facecore.photos.cascade import CASCADE

# Each takes an RGB photo, its face's box and a source of chance.


def blurred(photo: Pixels, box: Box, random: np.random.Generator) -> Pixels:
    return cv2.GaussianBlur(photo, (0, 0), 0.03 * box[2])


def shaken(photo: Pixels, box: Box, random: np.random.Generator) -> Pixels:
    """Smeared sideways, by a camera that moved."""
    return cv2.blur(photo, (round(0.12 * box[2]), 1))


def dark(photo: Pixels, box: Box, random: np.random.Generator) -> Pixels:
    """One weak lamp at the left, and a sensor's noise."""
    across = (np.arange(photo.shape[1]) - box[0]) / box[2] - 0.5
    light = 0.16 - 0.12 * np.tanh(5 * across)
    return _bytes(photo * light[:, None] + random.normal(0, 2, photo.shape))


def tiny(photo: Pixels, box: Box, random: np.random.Generator) -> Pixels:
    """A thumbnail of 48x48, in which the face is some 30 pixels wide."""
    x, y, width, height = box
    side = min(round(1.6 * width), *photo.shape[:2])
    part = cv2.getRectSubPix(photo, (side, side), (x + width / 2, y + height / 2))
    return cv2.resize(part, (48, 48), interpolation=cv2.INTER_AREA)


def tight(photo: Pixels, box: Box, random: np.random.Generator) -> Pixels:
    """The grey box that a Haar cascade gives, as webcam tutorials save it."""
    grey, (x, y, width, height) = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), box
    found = cv2.CascadeClassifier(CASCADE).detectMultiScale(grey, 1.2, minSize=(width // 2,) * 2)
    x, y, width, height = min(found, key=lambda b: abs(b[0] - x) + abs(b[1] - y), default=box)
    return grey[y : y + height, x : x + width].copy()


def next_frame(photo: Pixels, box: Box, random: np.random.Generator) -> Pixels:
    """The same moment again, after the camera has trembled."""
    middle = box[0] + box[2] / 2, box[1] + box[3] / 2
    motion = cv2.getRotationMatrix2D(middle, random.normal(0, 1.5), random.normal(1, 0.02))
    motion[:, 2] += random.normal(0, 2, 2)
    moved = cv2.warpAffine(photo, motion, photo.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return _bytes(moved * random.normal(1, 0.03) + random.normal(0, 3, photo.shape))


def _bytes(levels: np.ndarray) -> Pixels:
    return levels.round().clip(0, 255).astype(np.uint8)
