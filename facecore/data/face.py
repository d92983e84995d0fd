"""The Face record: all that is kept of a photo. Every working image derives from it."""

import base64
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from facecore.arrays import Pixels, Shape

Box = tuple[int, int, int, int]  # x, y, width, height, in the upright original's pixels

STANDARD_SHAPE = HEIGHT, WIDTH = (112, 92)  # the framing of the AT&T faces
KEPT_SHAPE = (128, 112)  # the same with a margin, in the same pixels
MOST_DETAIL = 53 / 16  # times that size, which makes the standard framing 305 pixels wide
QUALITY = 95
# Files that hold a face say so, with their size. So the mark lapses if an editor changes that.
CROP_MARK, ALIGNED_MARK = "facecore crop", "facecore face"
VALUES_MARK = "facecore values"  # a float crop's span and own values, beside its picture
BYTE_SPAN = (0.0, 255.0)
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True, eq=False)
class Face:
    """One face. Its file and its person stand beside it in a Dataset.

    picture : a JPEG of the aligned face with a margin, or the own values of a ready-made crop:
        bytes or floats, grey or RGB.
    box : where it was in the photo.
    span : the values of black and of white, in a ready-made crop of floats.
    measured : what is slow to measure in it. It lives and goes with the face.
    """

    picture: bytes | NDArray[Any] = field(repr=False)
    box: Box
    span: tuple[float, float] = BYTE_SPAN
    measured: dict[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of_crop(cls, pixels: NDArray[Any], span: tuple[float, float] = BYTE_SPAN) -> "Face":
        return cls(pixels, (0, 0, pixels.shape[1], pixels.shape[0]), span)

    @classmethod
    def of_aligned(cls, pixels: Pixels, box: Box) -> "Face":
        """From a picture that spans `KEPT_SHAPE`, at any size."""
        buffer, image = io.BytesIO(), Image.fromarray(pixels)
        image.save(buffer, "JPEG", quality=QUALITY, comment=f"{ALIGNED_MARK} {size_text(image)}")
        return cls(buffer.getvalue(), box)

    @property
    def ready_made(self) -> bool:
        return not isinstance(self.picture, bytes)

    @property
    def nbytes(self) -> int:
        """Of the picture alone."""
        return len(self.picture) if isinstance(self.picture, bytes) else self.picture.nbytes

    @property
    def shape(self) -> Shape:
        """The picture's height and width."""
        if isinstance(self.picture, bytes):
            return Image.open(io.BytesIO(self.picture)).size[::-1]
        return self.picture.shape[:2]

    @property
    def has_colour(self) -> bool:
        if isinstance(self.picture, bytes):
            return Image.open(io.BytesIO(self.picture)).mode == "RGB"
        return self.picture.ndim == 3

    @property
    def crop(self) -> Pixels:
        """The grey working image at the standard size."""
        return self.image(STANDARD_SHAPE)

    def pixels(self) -> NDArray[Any]:
        """All that is kept, margin included: (height, width), with a last axis of RGB if colour."""
        if isinstance(self.picture, bytes):
            return np.asarray(Image.open(io.BytesIO(self.picture)))
        return self.picture if self.picture.dtype == np.uint8 else as_bytes(self._grey_levels())

    def levels(self, *, colour: bool = False) -> Pixels:
        """The same, grey unless asked for colour."""
        return _with_colour(self.pixels()) if colour else _without_colour(self.pixels())

    def image(self, shape: Shape, *, colour: bool = False, exact: bool = False) -> NDArray[Any]:
        """The working image: without the margin, scaled to cover `shape`, trimmed to the centre.

        It runs from 0 to 255, in bytes. With `exact`, a crop of floats is not rounded.
        """
        if isinstance(self.picture, bytes):
            usual = (tuple(shape), colour) == (STANDARD_SHAPE, False)
            pixels = self._usual_image if usual else _decoded(self.picture, shape, colour)
        elif self.picture.dtype != np.uint8:
            values = self._grey_levels()
            values = resized(values @ LUMA if values.ndim == 3 and not colour else values, shape)
            pixels = values if exact else as_bytes(values)
        else:
            pixels = resized(self.picture if colour else _without_colour(self.picture), shape)
        return _with_colour(pixels) if colour else pixels

    def portrait(self, height: int) -> Pixels:
        """For showing to people: RGB, in the proportions of the standard framing."""
        return self.image((height, round(height * WIDTH / HEIGHT)), colour=True)

    @property
    def suffix(self) -> str:
        """Of the file that `file_bytes` gives."""
        return "png" if self.ready_made else "jpg"

    def file_bytes(self) -> bytes:
        """A marked image file, which loads back as this very face."""
        if isinstance(self.picture, bytes):
            return self.picture
        buffer, image = io.BytesIO(), Image.fromarray(self.pixels())
        notes = PngImagePlugin.PngInfo()
        notes.add_text(CROP_MARK, size_text(image))
        if self.picture.dtype != np.uint8:
            numbers = np.append(self.span, self.picture).astype("<f4")
            notes.add_text(VALUES_MARK, base64.b64encode(numbers.tobytes()).decode())
        image.save(buffer, "PNG", pnginfo=notes, compress_level=1)
        return buffer.getvalue()

    @classmethod
    def of_saved_crop(cls, pixels: Pixels, notes: Mapping[Any, Any]) -> "Face":
        """From the picture and the text of a PNG that `file_bytes` wrote."""
        if VALUES_MARK not in notes:
            return cls.of_crop(pixels)
        numbers = np.frombuffer(base64.b64decode(notes[VALUES_MARK]), "<f4")
        if not (np.isfinite(numbers).all() and numbers[0] < numbers[1]):
            raise ValueError("impossible values")
        return cls.of_crop(
            numbers[2:].reshape(pixels.shape), (numbers[0].item(), numbers[1].item())
        )

    @cached_property
    def _usual_image(self) -> NDArray[Any]:
        """Most measurements start from it, so it is decoded once."""
        return _decoded(bytes(self.picture), STANDARD_SHAPE, colour=False)

    def _grey_levels(self) -> NDArray[np.float32]:
        black, white = self.span
        return (np.asarray(self.picture, np.float32) - black) * (255 / (white - black))


def as_bytes(levels: NDArray[Any]) -> Pixels:
    """Grey levels, rounded and clipped."""
    return levels if levels.dtype == np.uint8 else levels.round().clip(0, 255).astype(np.uint8)


def size_text(image: Image.Image) -> str:
    return f"{image.width}x{image.height}"


def resized(image: NDArray[Any], shape: Shape) -> NDArray[Any]:
    """Scale to cover `shape` and trim to the centre, so that proportions are kept."""
    if image.shape[:2] == tuple(shape):
        return image
    if image.ndim == 3 and image.dtype != np.uint8:  # Pillow has floats in one channel only
        return np.dstack([resized(image[..., channel], shape) for channel in range(3)])
    return _covering(Image.fromarray(image), (image.shape[0], image.shape[1]), shape)


def _decoded(picture: bytes, shape: Shape, colour: bool) -> NDArray[Any]:
    image = Image.open(io.BytesIO(picture))
    image.draft("RGB" if colour else "L", None)
    detail = image.height / KEPT_SHAPE[0]
    return _covering(image, (HEIGHT * detail, WIDTH * detail), shape)


def _with_colour(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels


def _without_colour(pixels: NDArray[Any]) -> NDArray[Any]:
    return pixels if pixels.ndim == 2 else np.asarray(Image.fromarray(pixels).convert("L"))


def _covering(image: Image.Image, middle: tuple[float, float], shape: Shape) -> NDArray[Any]:
    """The largest part of the image's `middle`, a height and a width, that has this shape."""
    step = min(middle[0] / shape[0], middle[1] / shape[1])
    left = max(image.width - step * shape[1], 0) / 2
    top = max(image.height - step * shape[0], 0) / 2
    box = (left, top, image.width - left, image.height - top)
    return np.asarray(image.resize(shape[::-1], Image.Resampling.BICUBIC, box))
