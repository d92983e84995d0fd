"""Finding the photos that are copies of each other, even resaved or resized."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facecore.arrays import Indices, Numbers

SIDE = 16  # of the thumbnails whose slopes are compared; resaving leaves those alone
# One less the slopes' correlation. Different photos of the research sets lie from 0.014 up, and
# halved copies mostly below 0.002. A face that is found anew in a copy lies a little differently.
NEAR, NEAR_IF_ALIGNED = 0.01, 0.025
BLOCK = 128


def first_copies(images: Numbers, fingerprints: list[bytes], aligned: NDArray[np.bool_]) -> Indices:
    """For each image, the index of the first one that is the same photo, (n,)."""
    seen: dict[bytes, int] = {}
    first = np.array([seen.setdefault(mark, i) for i, mark in enumerate(fingerprints)])
    if min(images.shape[1:3]) < SIDE:
        return first
    slopes = np.vstack([_slopes(images[i : i + BLOCK]) for i in range(0, len(images), BLOCK)])
    least = 1 - np.where(aligned, NEAR_IF_ALIGNED, NEAR).astype(np.float32)
    for start in range(0, len(images), BLOCK):
        end = start + BLOCK
        alike = np.tril(slopes[start:end] @ slopes[:end].T > least[start:end, None], start - 1)
        for row in np.flatnonzero(alike.any(axis=1)):
            first[start + row] = first[alike[row].argmax()]
    return first


def _slopes(images: Numbers) -> NDArray[np.float32]:
    grey = np.asarray(images if images.ndim == 3 else images.mean(axis=3), np.float32)
    down, across = map(_shrinking, grey.shape[1:])
    small = down @ (grey - grey[:, :1, :1]) @ across.T  # so that a blank image has exactly none
    slopes = np.hstack([np.diff(small, axis=axis).reshape(len(small), -1) for axis in (1, 2)])
    slopes -= slopes.mean(axis=1, keepdims=True)
    return slopes / np.linalg.norm(slopes, axis=1, keepdims=True).clip(1e-30)


def _shrinking(length: int) -> NDArray[np.float32]:
    """The matrix that resizes so many pixels, (SIDE, length)."""
    identity = Image.fromarray(np.eye(length, dtype=np.float32))
    return np.asarray(identity.resize((length, SIDE), Image.Resampling.BILINEAR))
