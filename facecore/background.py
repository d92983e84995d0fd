"""Bundled faces that keep a small gallery company.

One person's photos cannot show how people differ, nor how close a stranger comes.
"""

from functools import cache, lru_cache

import cv2
import numpy as np

from facecore.arrays import Floats, Pixels, Shape
from facecore.dataset import Dataset, bundled
from facecore.gallery import Background, describe, numbered
from facecore.methods import Settings
from facecore.neighbors import unit_rows
from facecore.pca import Numbers

ENOUGH_PEOPLE = 40
PHOTOS_EACH = 4
# With this many bundled people in the gallery, the others are likely to be tried as its strangers.
BUNDLED_GALLERY = 10
COPY = 0.93  # thumbnails that correlate more show one photo, however it was resized or saved


def background_for(faces: Dataset, settings: Settings) -> Background | None:
    """As many bundled people as bring the gallery up to `ENOUGH_PEOPLE`, and none who is in it."""
    wanted = ENOUGH_PEOPLE - len(faces.people)
    if wanted <= 0:
        return None
    person = numbered(bundled().labels)[1]
    copied = (_thumbnails(faces.images) @ _bundled_thumbnails().T).max(axis=0) > COPY
    present = np.unique(person[copied])
    if len(present) >= BUNDLED_GALLERY:
        return None
    chosen = np.setdiff1d(person, present)[:wanted]
    features = _described(faces.shape, Settings(settings.method, standardize=settings.standardize))
    return Background(
        np.concatenate(features[chosen]), np.repeat(np.arange(len(chosen)), PHOTOS_EACH)
    )


@lru_cache(maxsize=3)
def _described(shape: Shape, settings: Settings) -> Numbers:
    """(people, PHOTOS_EACH, features). It holds nothing of any user's, so it may be shared."""
    faces = bundled()
    images = faces.images.reshape(len(faces.people), -1, *faces.shape)[:, :PHOTOS_EACH]
    features = describe(_resized(np.concatenate(images), shape), settings)
    return features.reshape(len(faces.people), PHOTOS_EACH, -1)


@cache
def _bundled_thumbnails() -> Floats:
    return _thumbnails(bundled().images)


def _thumbnails(images: Pixels) -> Floats:
    rows = _resized(images, (28, 23)).reshape(len(images), -1).astype(np.float32)
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))


def _resized(images: Pixels, shape: Shape) -> Pixels:
    return np.stack([cv2.resize(x, shape[::-1], interpolation=cv2.INTER_AREA) for x in images])
