"""Describing many photos by one method."""

import numpy as np

from facecore.arrays import Pixels, Progress, silent
from facecore.linalg.pca import Numbers
from facecore.methods import METHODS, Settings

BLOCK = 512


def describe(images: Pixels, settings: Settings, progress: Progress = silent) -> Numbers:
    """What the method measures in each photo, (photos, features). It learns nothing from them."""
    steps = METHODS[settings.method].steps
    first = steps.describe(np.zeros((1, *images.shape[1:]), np.uint8), settings)
    features = np.empty((len(images), first.shape[1]), first.dtype)
    for start in range(0, len(images), BLOCK):
        features[start : start + BLOCK] = steps.describe(images[start : start + BLOCK], settings)
        progress(min(start + BLOCK, len(images)), len(images))
    return features
