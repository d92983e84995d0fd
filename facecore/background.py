"""Bundled faces that keep a small gallery company.

One person's photos cannot show how people differ, nor how close a stranger comes.
"""

from functools import cache, lru_cache

import cv2
import numpy as np

from facecore.arrays import Floats, Indices, Pixels, Shape
from facecore.dataset import Dataset, bundled
from facecore.gallery import Background, describe, numbered
from facecore.images import resized
from facecore.methods import Settings
from facecore.neighbors import unit_rows
from facecore.pca import Numbers

ENOUGH_PEOPLE = 40
# With this many bundled people in the gallery, the others are likely to be tried as its strangers.
BUNDLED_GALLERY = 10
THUMBNAIL = (23, 28)  # width, height
COPY = 0.93  # thumbnails of different people correlate by up to 0.88
NOBODY = -1


def bundled_people(faces: Dataset) -> Indices:
    """For each photo, the number of the bundled person whose photo it copies, or `NOBODY`.

    A copy may be stretched, trimmed to another shape, or saved in another format.
    """
    person = np.tile(numbered(bundled().labels)[1], 2)
    likeness = _thumbnails(faces.images) @ _bundled_thumbnails(faces.shape).T
    return np.where(likeness.max(axis=1) > COPY, person[likeness.argmax(axis=1)], NOBODY)


def background_for(faces: Dataset, copied: Indices, settings: Settings) -> Background | None:
    """As many bundled people as bring the gallery up to `ENOUGH_PEOPLE`, but nobody `copied`."""
    wanted = ENOUGH_PEOPLE - len(faces.people)
    if wanted <= 0 or len(np.setdiff1d(copied, NOBODY)) >= BUNDLED_GALLERY:
        return None
    person = numbered(bundled().labels)[1]
    photos = np.isin(person, np.setdiff1d(person, copied)[:wanted])
    if faces.shape == bundled().shape:
        features = _described(Settings(settings.method, standardize=settings.standardize))[photos]
    else:
        images = [resized(image, faces.shape) for image in bundled().images[photos]]
        features = describe(np.stack(images), settings)
    return Background(features, np.unique(person[photos], return_inverse=True)[1])


@cache
def _described(settings: Settings) -> Numbers:
    """Nothing here comes from a user's photo, so everybody may share it."""
    return describe(bundled().images, settings)


@lru_cache(maxsize=4)
def _bundled_thumbnails(shape: Shape) -> Floats:
    """Of the whole photos, and then of what is left of them in this shape."""
    images = bundled().images
    trimmed = _thumbnails([resized(image, shape) for image in images])
    return np.concatenate([_thumbnails(images), trimmed])


def _thumbnails(images: Pixels | list[Pixels]) -> Floats:
    small = [cv2.resize(image, THUMBNAIL, interpolation=cv2.INTER_AREA) for image in images]
    rows = np.array(small, np.float32).reshape(len(images), -1)
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))
