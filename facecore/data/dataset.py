"""The Dataset record: equally sized faces, and who they are."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facecore.arrays import Indices, Names, Numbers, Shape
from facecore.data.copies import first_copies
from facecore.data.face import BYTE_SPAN, LUMA, STANDARD_SHAPE, Face, as_bytes
from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE, MEMORY_PER_PHOTO_BYTE


class Skipped(NamedTuple):
    """A file that gave no face.

    A readable photo of a known person also has `person`, and `position`, the index it would have
    had. It keeps that place in a split, and counts as wrong where it falls among the test photos.
    """

    file: str
    reason: str
    person: str | None = None
    position: int = 0
    held_out: bool = False


class Dataset:
    """Faces and their names, read-only.

    images : (n, height, width), grey levels from 0 to 255, or floats up to about 1, as from
        scikit-learn's fetchers, which are scaled to those. A last axis of 3 colours is made grey.
    labels : (n,) names or numbers. A photo without one (None, NaN or "") goes by its file's name.
    files : (n,) where each photo came from.
    faces : (n,) the records that the images derive from. With them, the images are taken as they
        are. Without them, each image is its own.
    held_out : (n,) which photos the set itself keeps for testing.
    reading : a sentence on how the files were read.
    """

    def __init__(
        self,
        images: ArrayLike,
        labels: ArrayLike | None = None,
        files: ArrayLike | None = None,
        skipped: Sequence[Skipped] = (),
        faces: Sequence[Face] | None = None,
        *,
        held_out: ArrayLike | None = None,
        reading: str = "",
    ) -> None:
        self.images = _frozen(_grey_levels(images) if faces is None else np.asarray(images))
        count = len(self.images)
        numbers = [f"photo {number}" for number in range(1, count + 1)]
        self.files = _texts(numbers if files is None else files, count, "file names")
        self.names = _texts([""] * count if labels is None else labels, count, "labels")
        self.named = _frozen(self.names != "")
        self.labels = self.names if self.named.all() else _stand_ins(self.names, self.files)
        self.skipped = tuple(skipped)
        self.faces = tuple(map(Face.of_crop, self.images) if faces is None else faces)
        self.held_out = _frozen(np.full(count, False if held_out is None else held_out, bool))
        self.reading = reading

    @classmethod
    def of(
        cls,
        faces: Sequence[Face],
        labels: ArrayLike | None = None,
        files: ArrayLike | None = None,
        skipped: Sequence[Skipped] = (),
        *,
        shape: Shape = STANDARD_SHAPE,
        colour: bool = False,
        held_out: ArrayLike | None = None,
        reading: str = "",
    ) -> "Dataset":
        """With working images of this shape, from 0 to 255."""
        images = _working_images(faces, shape, colour)
        return cls(images, labels, files, skipped, faces, held_out=held_out, reading=reading)

    def changed(self, **parts: Any) -> "Dataset":
        """The same set, but for these arguments of the constructor."""
        kept: dict[str, Any] = {
            name: getattr(self, name) for name in ("images", "files", "skipped", "faces")
        }
        more: dict[str, Any] = {
            "labels": self.names,
            "held_out": self.held_out,
            "reading": self.reading,
        }
        return Dataset(**kept | more | parts)

    def at_shape(self, shape: Shape, *, colour: bool = False) -> "Dataset":
        """With working images of this shape, from 0 to 255."""
        if (shape, colour) == (self.shape, self.colour) and self.span == BYTE_SPAN:
            return self
        return self.changed(images=_working_images(self.faces, shape, colour))

    def in_own_values(self) -> "Dataset":
        """With the values that an array file gave, in place of grey levels from 0 to 255."""
        if self.span == BYTE_SPAN:
            return self
        pictures = [np.asarray(face.picture) for face in self.faces]
        if all(picture.shape == self.images.shape[1:] for picture in pictures):
            return self.changed(images=np.stack(pictures))
        levels = _working_images(self.faces, self.shape, self.colour)
        return self.changed(images=self.span[0] + self.unit * levels)

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        height, width = self.shape
        return f"Dataset({len(self)} photos of {len(self.people)} people, {width}x{height})"

    @property
    def shape(self) -> Shape:
        return self.images.shape[1], self.images.shape[2]

    @property
    def colour(self) -> bool:
        """Whether the images have a last axis of red, green and blue."""
        return self.images.ndim == 4

    @cached_property
    def has_colour(self) -> bool:
        """Whether colour images would show more than grey ones."""
        return any(face.has_colour for face in self.faces)

    @cached_property
    def own_shape(self) -> Shape:
        """The size of a set of equal ready-made crops, and otherwise the standard one."""
        return own_shape(self.faces)

    @cached_property
    def span(self) -> tuple[float, float]:
        """Black and white in the values that the faces came with, if they agree on them."""
        spans = {face.span for face in self.faces}
        return spans.pop() if len(spans) == 1 else BYTE_SPAN

    @property
    def unit(self) -> float:
        """One grey level in those values. An eigenvalue scales with its square."""
        return (self.span[1] - self.span[0]) / 255

    @property
    def vectors(self) -> Numbers:
        """The images as rows, (n, height * width), or three times as long in colour."""
        return self.images.reshape(len(self), -1)

    @cached_property
    def people(self) -> dict[str, int]:
        """How many photos each label has, in order of first appearance."""
        return dict(Counter(self.labels.tolist()))

    @property
    def has_split(self) -> bool:
        """Whether the set comes with training photos, and with test photos that have names."""
        return bool((self.held_out & self.named).any() and not self.held_out.all())

    @cached_property
    def originals(self) -> Indices:
        """For each photo, the index of the first one that is it, or a resaved or resized copy."""
        aligned = np.array([not face.ready_made for face in self.faces])
        return first_copies(self.images, self.fingerprints, aligned)

    def filed_twice(self) -> list[tuple[int, int]]:
        """The pairs of indices that are one photo under two names."""
        first = self.originals
        clash = (self.names != self.names[first]) & self.named & self.named[first]
        return [(int(first[index]), int(index)) for index in np.flatnonzero(clash)]

    @cached_property
    def fingerprints(self) -> list[bytes]:
        """A hash of each photo's pixels."""
        return [hashlib.sha256(image.data).digest() for image in self.images]

    @cached_property
    def digest(self) -> str:
        """A hash of the whole content, to key caches on."""
        columns = [array.tolist() for array in (self.names, self.files, self.held_out)]
        text = json.dumps([self.images.shape, self.span, self.skipped, *columns])
        digest = hashlib.sha256(b"".join([text.encode(), *self.fingerprints]))
        for picture in (face.picture for face in self.faces):
            digest.update(picture if isinstance(picture, bytes) else picture.tobytes())
        return digest.hexdigest()

    def subset(self, indices: ArrayLike) -> "Dataset":
        chosen = np.arange(len(self))[np.asarray(indices)] if np.size(indices) else np.arange(0)
        if not chosen.size:
            raise FacecoreError("A data set needs at least one photo. Choose some.")
        faces = [self.faces[index] for index in chosen]
        columns = self.images[chosen], self.names[chosen], self.files[chosen]
        return Dataset(*columns, (), faces, held_out=self.held_out[chosen], reading=self.reading)

    def without_unnamed(self) -> "Dataset":
        """What is learned from and tested. If no photo has a name, they all go by their files."""
        if self.named.all() or not self.named.any():
            return self
        kept = np.flatnonzero(self.named)
        skipped = [x._replace(position=int(kept.searchsorted(x.position))) for x in self.skipped]
        return self.subset(kept).changed(skipped=skipped)

    def __add__(self, other: "Dataset") -> "Dataset":
        if other.images.shape[1:] != self.images.shape[1:]:
            raise FacecoreError(
                "The two sets have photos of different sizes. Resize one with `at_shape`."
            )
        if other.span != self.span:  # only as grey levels do they have one scale
            self, other = (x.at_shape(x.shape, colour=x.colour) for x in (self, other))
        moved = [entry._replace(position=entry.position + len(self)) for entry in other.skipped]
        return Dataset(
            np.concatenate([self.images, other.images]),
            np.concatenate([self.names, other.names]),
            np.concatenate([self.files, other.files]),
            [*self.skipped, *moved],
            self.faces + other.faces,
            held_out=np.concatenate([self.held_out, other.held_out]),
        )


def own_shape(faces: Sequence[Face]) -> Shape:
    """The size that most of the faces have as ready-made crops, or else the standard one."""
    shapes = Counter(face.shape for face in faces if face.ready_made)
    for (height, width), count in shapes.most_common(1):
        if count > max(len(faces) / 2, 1):
            return height, width
    return STANDARD_SHAPE


def check_shape(shape: Shape, count: int = 1) -> None:
    """Refuse a working size that is none, or that so many images have no room for."""
    if len(shape) != 2 or min(shape) < 1:
        raise FacecoreError(f"Choose a height and a width of 1 or more, not {shape}.")
    needed = MEMORY_PER_PHOTO_BYTE * count * shape[0] * shape[1] / MEGABYTE
    LIMITS.check(
        "memory_megabytes", needed, f"A working size of {shape[1]}x{shape[0]} for these photos"
    )


def label_text(value: Any) -> str:
    """1.0 is "1", and a missing value, pandas' included, is no name."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value) if float(value).is_integer() else value)
    return "" if value is None or repr(value) == "<NA>" else str(value)


def _working_images(faces: Sequence[Face], shape: Shape, colour: bool) -> Numbers:
    if not faces:
        raise FacecoreError("A data set needs at least one photo. Choose some.")
    check_shape(shape, len(faces) * (3 if colour else 1))
    return np.stack([face.image(shape, colour=colour, exact=True) for face in faces])


def _grey_levels(images: ArrayLike) -> Numbers:
    try:
        array = np.array(images, order="C")  # a copy, which the caller's later edits cannot reach
    except ValueError:
        raise FacecoreError("The images differ in size. Resize them to one size.") from None
    colour = array.ndim == 4 and array.shape[3] == 3
    if not (array.ndim == 3 or colour) or array.size == 0 or array.dtype.kind not in "uif":
        raise FacecoreError(
            f"Images must be numbers of shape (photos, height, width), not {array.shape}. "
            "From a scikit-learn fetcher, pass `.images` and not `.data`."
        )
    floats, darkest, brightest = array.dtype.kind == "f", float(array.min()), float(array.max())
    overshoot = 0.15 * floats * brightest  # of resizing, at either end
    if not (darkest >= -overshoot and brightest <= 255 + overshoot < np.inf):
        raise FacecoreError("Grey levels must lie from 0 to 255, or from 0 to 1. Rescale them.")
    if not floats:
        return as_bytes(array @ LUMA) if colour else array.astype(np.uint8, copy=False)
    levels = array.astype(np.float32, copy=False) * (255 if brightest < 2 else 1)
    levels = levels @ LUMA if colour else levels
    rounded = as_bytes(levels)
    return rounded if np.abs(levels - rounded).max() < 1e-3 else levels


def _texts(values: ArrayLike, count: int, what: str) -> Names:
    plain = isinstance(values, np.ndarray) and values.dtype.kind in "Uiu"
    array = np.asarray(values, None if plain else object)
    if array.shape not in ((count,), (count, 1)):
        raise FacecoreError(f"There are {count} images and {array.size} {what}. Give one for each.")
    return _frozen(np.array(array.ravel() if plain else [*map(label_text, array.flat)], str))


def _stand_ins(names: Names, files: Names) -> Names:
    """The names, with a different one for each photo that has none, after its file."""
    labels, taken = names.tolist(), Counter(set(names.tolist()))
    for index in np.flatnonzero(names == ""):
        label = stem = PurePosixPath(files[index]).stem.strip()[:90] or "photo"
        while label in taken:
            taken[stem] += 1
            label = f"{stem} ({taken[stem]})"
        labels[index] = label
        taken[label] += 1
    return _frozen(np.array(labels))


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array = np.ascontiguousarray(array)
    array.flags.writeable = False
    return array
