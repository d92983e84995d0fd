"""Faces as a method is given them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from facecore.arrays import Numbers
from facecore.data.dataset import Dataset
from facecore.data.face import BYTE_SPAN, Face
from facecore.methods import Method
from facecore.photos.framing import STANDARD, Viewing, clear_faces, frame_of

# Aligned, a crop that is tighter than this share of the standard frame would be mostly padding.
TIGHTEST = 0.7


@dataclass(frozen=True)
class Seen:
    """Faces, and how they are to be viewed. `ready` holds their images, if those are at hand."""

    faces: Sequence[Face]
    viewing: Viewing
    ready: Numbers | None = None

    @classmethod
    def of(cls, dataset: Dataset, viewing: Viewing) -> Self:
        """A method of pixels takes a set's working images as they are, if they fit."""
        fits = (dataset.shape, dataset.colour, dataset.span) == (*viewing[::2], BYTE_SPAN)
        return cls(dataset.faces, viewing, dataset.images if fits else None)

    @classmethod
    def as_they_are(cls, images: Numbers) -> Self:
        viewing = Viewing(images.shape[1:3], STANDARD, images.ndim == 4)
        return cls([Face.of_crop(image) for image in images], viewing, images)

    @property
    def rows(self) -> Numbers:
        """The pixels, (faces, pixels)."""
        images = self.ready
        if images is None:
            images = np.stack([self.viewing.image(face) for face in self.faces])
        return images.reshape(len(images), -1)


def viewing_for(dataset: Dataset, method: Method) -> Viewing:
    """How a gallery of these photos sees faces."""
    faces, shape = dataset.faces, dataset.shape
    ready_made = [face.ready_made for face in faces]
    if method.pixels:  # whose gallery is the working images, exactly as the pages show them
        frame = frame_of(faces, shape) if all(ready_made) else STANDARD if any(ready_made) else None
        return Viewing(shape, frame, dataset.colour)
    if np.mean(ready_made) > 0.5:
        frame = frame_of(faces, shape)
        if abs(frame.step) < TIGHTEST or not clear_faces(faces):
            return Viewing(shape, frame)
    return Viewing()
