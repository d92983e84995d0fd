"""The Dataset record: equally sized grey faces, and who they are."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from facecore.arrays import Indices, Names, Pixels, Shape
from facecore.data.face import STANDARD_SHAPE, Face
from facecore.errors import FacecoreError


class Skipped(NamedTuple):
    """A file that gave no face.

    A readable photo of a known person also has `person`, and `position`, the index it would have
    had. It keeps that place in a split, and counts as wrong where it falls among the test photos.
    """

    file: str
    reason: str
    person: str | None = None
    position: int = 0


class Dataset:
    """Faces and their names, read-only.

    images : (n, height, width). Whole numbers are grey levels from 0 to 255. Floats are too, unless
        none is above 1, as in scikit-learn's face fetchers. A last axis of 3 colours is made grey.
    labels : (n,) names or numbers. Without them each photo is its own person, named after its file.
    files : (n,) where each photo came from.
    faces : (n,) the records that the images derive from. Without them, each image is its own.
    """

    def __init__(
        self,
        images: ArrayLike,
        labels: ArrayLike | None = None,
        files: ArrayLike | None = None,
        skipped: Sequence[Skipped] = (),
        faces: Sequence[Face] | None = None,
    ) -> None:
        self.images = _grey_levels(images)
        count = len(self.images)
        numbers = [f"photo {number}" for number in range(1, count + 1)]
        self.files = _names(numbers if files is None else files, count, "file names")
        self.labels = self.files if labels is None else _names(labels, count, "labels")
        self.skipped = tuple(skipped)
        self.faces = tuple(map(Face.of_crop, self.images) if faces is None else faces)

    @classmethod
    def of(
        cls,
        faces: Sequence[Face],
        labels: ArrayLike | None = None,
        files: ArrayLike | None = None,
        skipped: Sequence[Skipped] = (),
        *,
        shape: Shape = STANDARD_SHAPE,
    ) -> "Dataset":
        """With working images of this shape."""
        return cls([face.image(shape) for face in faces], labels, files, skipped, faces)

    def at_shape(self, shape: Shape) -> "Dataset":
        if shape == self.shape:
            return self
        return Dataset.of(self.faces, self.labels, self.files, self.skipped, shape=shape)

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        height, width = self.shape
        return f"Dataset({len(self)} photos of {len(self.people)} people, {width}x{height})"

    @property
    def shape(self) -> Shape:
        return self.images.shape[1], self.images.shape[2]

    @property
    def vectors(self) -> Pixels:
        """The images as rows, (n, height * width)."""
        return self.images.reshape(len(self), -1)

    @cached_property
    def people(self) -> dict[str, int]:
        """How many photos each person has, in order of first appearance."""
        return dict(Counter(self.labels.tolist()))

    @cached_property
    def originals(self) -> Indices:
        """For each photo, the index of the first one with the same pixels, (n,)."""
        first: dict[bytes, int] = {}
        return np.array([first.setdefault(mark, i) for i, mark in enumerate(self.fingerprints)])

    @cached_property
    def fingerprints(self) -> list[bytes]:
        """A hash of each photo's pixels."""
        return [hashlib.sha256(image.data).digest() for image in self.images]

    @cached_property
    def digest(self) -> str:
        """A hash of the whole content, to key caches on."""
        text = json.dumps([self.shape, self.labels.tolist(), self.files.tolist(), self.skipped])
        return hashlib.sha256(b"".join([text.encode(), *self.fingerprints])).hexdigest()

    def subset(self, indices: ArrayLike) -> "Dataset":
        chosen = np.asarray(indices)
        if not chosen.size:
            raise FacecoreError("A data set needs at least one photo. Choose some.")
        faces = [self.faces[index] for index in np.arange(len(self))[chosen]]
        return Dataset(self.images[chosen], self.labels[chosen], self.files[chosen], (), faces)

    def __add__(self, other: "Dataset") -> "Dataset":
        if other.shape != self.shape:
            raise FacecoreError("The two sets have photos of different sizes. Resize one first.")
        moved = [entry._replace(position=entry.position + len(self)) for entry in other.skipped]
        return Dataset(
            np.concatenate([self.images, other.images]),
            np.concatenate([self.labels, other.labels]),
            np.concatenate([self.files, other.files]),
            [*self.skipped, *moved],
            self.faces + other.faces,
        )


def _grey_levels(images: ArrayLike) -> Pixels:
    try:
        array = np.asarray(images)
    except ValueError:
        raise FacecoreError("The images differ in size. Resize them to one size.") from None
    colour = array.ndim == 4 and array.shape[3] == 3
    if not (array.ndim == 3 or colour) or array.size == 0 or array.dtype.kind not in "uif":
        raise FacecoreError(
            f"Images must be numbers of shape (photos, height, width), not {array.shape}. "
            "From a scikit-learn fetcher, pass `.images` and not `.data`."
        )
    if array.dtype.kind == "f" and array.max() <= 1:
        array = array * 255
    if not (array.min() >= 0 and array.max() <= 255):
        raise FacecoreError("Grey levels must lie from 0 to 255, or from 0 to 1. Rescale them.")
    if colour:
        array = array @ np.array([0.299, 0.587, 0.114], np.float32)
    # A copy, so that the caller's later edits cannot leave the digest stale.
    pixels = np.array(array.round() if array.dtype.kind == "f" else array, np.uint8, order="C")
    pixels.flags.writeable = False
    return pixels


def _names(values: ArrayLike, count: int, what: str) -> Names:
    names = np.asarray(values).astype(str)
    if names.shape != (count,):
        raise FacecoreError(f"There are {count} images and {names.size} {what}. Give one for each.")
    names.flags.writeable = False
    return names
