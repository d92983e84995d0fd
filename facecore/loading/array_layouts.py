"""How an array holds its faces. The right layout is smooth, nearly symmetric, and upright."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

import cv2
import numpy as np

from facecore.arrays import Numbers
from facecore.photos.faceness import distance_of_crop

SHORTEST_SIDE = 8
SAMPLE = 40
MOST_ROUGHNESS = 0.6  # faces stay below 0.4, and noise has 1


class Layout(NamedTuple):
    photos_first: bool  # the photos' axes come before those of the pixels
    pixel_axes: tuple[int, ...]  # their lengths in the array
    lines: int
    length: int  # of a line of pixels, as stored
    channels: Literal["", "colour", "colour-planes"] = ""
    label: Literal["", "first", "last"] = ""  # where each face's label stands among its pixels
    by_columns: bool = False
    flipped: bool = False

    @property
    def size(self) -> str:
        return "{}x{}".format(*(self.lines, self.length)[:: 1 if self.by_columns else -1])

    @property
    def key(self) -> str:
        order = "columns" if self.by_columns else "rows"
        extras = "flipped" * self.flipped, "across" * (not self.photos_first)
        return "-".join(filter(None, (self.size, order, self.channels, self.label, *extras)))

    @property
    def phrase(self) -> str:
        if len(self.pixel_axes) == 1:
            where = "one in each row" if self.photos_first else "one in each column"
        else:
            where = f"along the {'first' if self.photos_first else 'last'} axis"
        return (
            f"{'colour ' * bool(self.channels)}faces of {self.size}, {where}, stored "
            f"{'column by column' if self.by_columns else 'row by row'}"
            f"{', upside down' * self.flipped}{f', with the label {self.label}' * bool(self.label)}"
        )

    def photo_axes(self, array: Numbers) -> tuple[int, ...] | None:
        """Their lengths, if the array fits this layout."""
        count = len(self.pixel_axes)
        cut = -count if self.photos_first else count
        before, after = array.shape[:cut], array.shape[cut:]
        rest, pixels = (before, after) if self.photos_first else (after, before)
        return rest if rest and pixels == self.pixel_axes else None

    def rows(self, array: Numbers) -> Numbers:
        """(photos, values)"""
        count = math.prod(self.pixel_axes)
        return array.reshape(-1, count) if self.photos_first else array.reshape(count, -1).T

    def images(self, rows: Numbers) -> Numbers:
        """(photos, height, width), with a last axis of 3 in colour."""
        pixels = rows[:, 1:] if self.label == "first" else rows[:, :-1] if self.label else rows
        if self.channels == "colour-planes":
            images = np.moveaxis(pixels.reshape(-1, 3, self.lines, self.length), 1, 3)
        else:
            images = pixels.reshape(-1, self.lines, self.length, *[3] * bool(self.channels))
        images = images.swapaxes(1, 2) if self.by_columns else images
        return images[:, ::-1] if self.flipped else images


def layouts(array: Numbers) -> list[tuple[float, Layout]]:
    """Every layout that the array's size allows, with its faults, best first. Noise has none."""
    shapes = []
    samples: dict[tuple[bool, tuple[int, ...]], Numbers] = {}
    for layout in _shapes(array):
        if (arrangement := (layout.photos_first, layout.pixel_axes)) not in samples:
            rows = layout.rows(array)
            samples[arrangement] = rows[:: max(len(rows) // SAMPLE, 1)].astype(np.float32)
        sample = samples[arrangement]
        shapes.append((_shape_faults(layout, sample), layout, sample))
    shapes.sort(key=lambda shape: shape[0])
    if not shapes or (shapes[0][0] > MOST_ROUGHNESS and array.ndim == 2):
        return []
    found = []
    for place, (faults, layout, sample) in enumerate(shapes):
        mean = sample.mean(axis=0, keepdims=True)
        for flipped, by_columns in product((False, True), repeat=2):
            turned = layout._replace(by_columns=by_columns, flipped=flipped)
            # How it stands cannot make up for a rougher shape.
            stance = _stance_faults(turned.images(mean)[0]) + 0.05 * flipped if place < 3 else 2
            found.append((faults + 0.02 * stance + 0.05 * bool(place), turned))
    return sorted(found, key=lambda pair: pair[0])


def _shapes(array: Numbers) -> Iterator[Layout]:
    for first in True, False:
        for count in range(1, min(array.ndim, 4)):
            axes = array.shape[-count:] if first else array.shape[:count]
            if count == 1:
                yield from _flat_shapes(first, axes[0])
            elif count == 2 and min(axes) >= SHORTEST_SIDE:
                yield Layout(first, axes, axes[0], axes[1])
            elif count == 3 and axes[2] == 3 and min(axes[:2]) >= SHORTEST_SIDE:
                yield Layout(first, axes, axes[0], axes[1], "colour")
            elif count == 3 and axes[0] == 3 and min(axes[1:]) >= SHORTEST_SIDE:
                yield Layout(first, axes, axes[1], axes[2], "colour-planes")


def _flat_shapes(first: bool, values: int) -> Iterator[Layout]:
    for label in ("", "first", "last"):
        for channels in ("", "colour", "colour-planes"):
            pixels, rest = divmod(values - bool(label), 3 if channels else 1)
            side = math.isqrt(pixels)
            longest = min(2 * side, pixels // SHORTEST_SIDE)
            for length in range(max(side // 2, SHORTEST_SIDE), longest + 1):
                if not rest and pixels % length == 0:
                    yield Layout(first, (values,), pixels // length, length, channels, label)


def _shape_faults(layout: Layout, sample: Numbers) -> float:
    """Mainly how unlike neighbouring pixels are: 0 where they are equal, and 1 for noise."""
    images = layout.images(sample)
    images = images - images.mean(axis=(1, 2), keepdims=True)
    spread = 2 * float(np.square(images).mean()) + 1e-30
    across, down, *channels = (
        float(np.square(np.diff(images, axis=axis)).mean()) / spread
        for axis in range(1, images.ndim)
    )
    faults = max(across, down, *(unlike - 0.1 for unlike in channels))
    faults += 0.2 * max(abs(math.log2(layout.lines / layout.length)) - 0.7, 0)  # faces are not long
    faults += 0.02 * (not layout.photos_first)
    faults += 0.1 * (len(layout.pixel_axes) == 1 and len(sample) < 3)
    faults -= 0.03 * (len(layout.pixel_axes) == 3)  # an axis of 3 is seldom one of photos
    if layout.label:  # a label is whole, and unlike the pixel beside it
        label, beside = sample[:, :2].T if layout.label == "first" else sample[:, :-3:-1].T
        unlike = np.square(label - beside).mean() / (np.square(np.diff(sample)).mean() + 1e-30)
        faults += 0.05 / (1 + float(unlike)) + 9 * bool((label % 1).any())
    return faults


def _stance_faults(mean: Numbers) -> float:
    """How far the mean face is from symmetric, and from the face space of upright faces."""
    grey = mean.mean(axis=2) if mean.ndim == 3 else mean
    grey = 255 * (grey - grey.min()) / (np.ptp(grey) or 1)
    # Light from one side tilts the whole picture, so the tilt is taken out.
    detail = grey - cv2.GaussianBlur(grey, (0, 0), min(grey.shape) / 8)
    lopsided = np.square(detail - detail[:, ::-1]).sum() / (4 * np.square(detail).sum() + 1e-9)
    # The face space is one of crops, and a set may leave any room around its faces.
    margins = np.outer(np.linspace(0, 0.3, 4), grey.shape).astype(int)
    crops = (grey[y : -y or None, x : -x or None].astype(np.uint8) for y, x in margins)
    return float(lopsided) + min(map(distance_of_crop, crops))
