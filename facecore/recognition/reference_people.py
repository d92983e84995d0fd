"""What the bundled faces add to a gallery.

One person's photos cannot show how people differ, nor how close a stranger comes, so bundled people
keep a small gallery company. And their photos are framed loosely, whereas a detected face is
aligned, so a gallery of them also learns each one's twin: the same photo, aligned.
"""

from functools import cache, lru_cache

import cv2
import numpy as np

from facecore.arrays import Floats, Indices, Pixels, Shape
from facecore.data.bundled import bundled
from facecore.data.dataset import Dataset
from facecore.data.face import STANDARD_SHAPE
from facecore.linalg.neighbors import unit_rows
from facecore.linalg.pca import Numbers
from facecore.methods import METHODS, Settings
from facecore.methods.features import describe
from facecore.photos.alignment import aligned
from facecore.photos.images import resized
from facecore.photos.refinement import bundled_poses
from facecore.recognition.gallery import Background, numbered

ENOUGH_PEOPLE = 40
# With this many bundled people in the gallery, the others are likely to be tried as its strangers.
BUNDLED_GALLERY = 10
THUMBNAIL = (23, 28)  # width, height
COPY = 0.93  # thumbnails of different people correlate by up to 0.88
NO_COPY = -1


def bundled_originals(faces: Dataset) -> Indices:
    """For each photo, the index of the bundled photo that it copies, or `NO_COPY`.

    A copy may be stretched, trimmed to another shape, or saved in another format.
    """
    likeness = _thumbnails(faces.images) @ _bundled_thumbnails(faces.shape).T
    return np.where(likeness.max(axis=1) > COPY, likeness.argmax(axis=1) % len(bundled()), NO_COPY)


def background_for(faces: Dataset, originals: Indices, settings: Settings) -> Background:
    """Bundled people who are not in the gallery, up to `ENOUGH_PEOPLE`, and the aligned twins."""
    owner, copies = numbered(bundled().labels)[1], originals != NO_COPY
    present = np.unique(owner[originals[copies]])
    wanted = ENOUGH_PEOPLE - len(faces.people) if len(present) < BUNDLED_GALLERY else 0
    photos = np.flatnonzero(np.isin(owner, np.setdiff1d(owner, present)[: max(wanted, 0)]))
    person = len(faces.people) + np.unique(owner[photos], return_inverse=True)[1]
    # Twins help only a method that learns from names, and beside own people they let strangers in.
    if copies.all() and not METHODS[settings.method].votes:
        photos = np.concatenate([photos, len(owner) + originals])
        person = np.concatenate([person, numbered(faces.labels)[1]])
    plain = Settings(settings.method, standardize=settings.standardize)
    if faces.shape == STANDARD_SHAPE and len(photos) and not copies.all():
        return Background(_described(plain)[photos], person)
    return Background(describe(_views(photos, faces.shape), plain), person)


def _views(numbers: Indices, shape: Shape) -> Pixels:
    """Bundled photos in this shape. Numbers past the last photo's stand for the aligned twins."""
    images, poses = bundled().images, bundled_poses()
    views = np.empty((len(numbers), *shape), np.uint8)
    for view, twin, i in zip(views, *np.divmod(numbers, len(images)), strict=True):
        view[:] = aligned(images[i], poses[i], shape) if twin else resized(images[i], shape)
    return views


@cache
def _described(settings: Settings) -> Numbers:
    """Nothing here comes from a user's photo, so everybody may share it."""
    return describe(bundled().images, settings)


@lru_cache(maxsize=4)
def _bundled_thumbnails(shape: Shape) -> Floats:
    """Of the whole photos, and then of what is left of them in this shape."""
    trimmed = _views(np.arange(len(bundled())), shape)
    return np.concatenate([_thumbnails(bundled().images), _thumbnails(trimmed)])


def _thumbnails(images: Pixels) -> Floats:
    small = [cv2.resize(image, THUMBNAIL, interpolation=cv2.INTER_AREA) for image in images]
    rows = np.array(small, np.float32).reshape(len(images), -1)
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))
