"""Which faces the pages work on: the visitor's, the host's or both, at one working size."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from facecore.arrays import Shape
from facecore.data.dataset import Dataset
from facecore.limits import LIMITS, MEGABYTE, MEMORY_PER_PHOTO_BYTE
from facecore.photos.images import resized
from facecore.ui.state import served_faces


class Selection(NamedTuple):
    mine: Dataset | None
    hosted: Dataset | None
    shape: Shape

    @property
    def key(self) -> Hashable:
        return *(part.digest if part else None for part in (self.mine, self.hosted)), self.shape

    @property
    def pixels(self) -> int:
        return (len(self.mine or ()) + len(self.hosted or ())) * self.shape[0] * self.shape[1]

    def faces(self) -> Dataset:
        first, *others = filter(None, (self.mine, self.hosted))
        faces = first + _apart_from(first, others[0]) if others else first
        if faces.shape == self.shape:
            return faces
        needed = MEMORY_PER_PHOTO_BYTE * self.pixels / MEGABYTE
        LIMITS.check("memory_megabytes", needed, "This working size, for so many photos,")
        images = [resized(image, self.shape) for image in faces.images]
        return Dataset(images, faces.labels, faces.files, faces.skipped)


def _apart_from(mine: Dataset, hosted: Dataset) -> Dataset:
    """A visitor's "s1" is not the host's "s1"."""
    clash = np.isin(hosted.labels, mine.labels)
    if not clash.any():
        return hosted
    labels = np.where(clash, np.char.add(hosted.labels, f" ({served_faces.NAME})"), hosted.labels)
    return Dataset(hosted.images, labels, hosted.files, hosted.skipped)
