"""Finding the photos that are copies of each other, even resaved or resized."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facecore.arrays import Indices, Numbers

SIDE = 16  # of the thumbnails whose slopes are compared; resaving leaves those alone
# One less the slopes' correlation. Different photos of the research sets lie from 0.014 up, and
# halved copies mostly below 0.002. A face that is found anew in a copy lies a little differently.
NEAR, NEAR_IF_ALIGNED = 0.01, 0.025
BLOCK = 512


def first_copies(images: Numbers, fingerprints: list[bytes], aligned: NDArray[np.bool_]) -> Indices:
    """For each image, the index of the first one that is the same photo, (n,)."""
    seen: dict[bytes, int] = {}
    first = np.array([seen.setdefault(mark, i) for i, mark in enumerate(fingerprints)])
    if min(images.shape[1:3]) < SIDE:
        return first
    slopes = np.array([_slopes(image) for image in images])
    least = 1 - np.where(aligned, NEAR_IF_ALIGNED, NEAR).astype(np.float32)
    for start in range(0, len(images), BLOCK):
        end = start + BLOCK
        alike = np.tril(slopes[start:end] @ slopes[:end].T > least[start:end, None], start - 1)
        for row in np.flatnonzero(alike.any(axis=1)):
            first[start + row] = first[alike[row].argmax()]
    return first


def _slopes(image: Numbers) -> NDArray[np.float32]:
    grey = np.asarray(image if image.ndim == 2 else image.mean(axis=2), np.float32)
    small = np.asarray(Image.fromarray(grey).resize((SIDE, SIDE), Image.Resampling.BILINEAR))
    slopes = np.append(np.diff(small, axis=0), np.diff(small, axis=1))
    slopes -= slopes.mean()
    return slopes / (np.linalg.norm(slopes) or 1)
