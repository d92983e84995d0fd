"""A photo in any common format, as upright arrays within the limits."""

import io
import math
import threading
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from facecore.arrays import Pixels
from facecore.data.face import ALIGNED_MARK, CROP_MARK, Face, as_bytes, size_text
from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE

Source = str | Path | bytes | bytearray | memoryview | BinaryIO | NDArray[Any] | Image.Image

FORMATS = ("JPEG", "PNG", "PPM", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "JPEG2000")
LONG_SIDE = 1600  # larger photos are reduced by a whole factor, to no less than this
JPEG_ALLOWANCE = 4  # times the limit on pixels, since a JPEG is not decoded at its full size

_one_header = threading.Lock()
_HUGE_PIXELS = 8_000_000
_one_huge_photo = threading.Lock()  # a decoded 48-megapixel photo takes 200 MB
_TAG = ExifTags.Base
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class NotAPhotoError(FacecoreError):
    """The file is of another kind, and not just a damaged photo."""


class Photo(NamedTuple):
    pixels: Pixels  # (height, width), grey and upright
    scale: float = 1.0  # pixels of the upright original for each of ours
    rgb: Pixels | None = None  # (height, width, 3), where the photo has colour
    stored: Face | None = None  # where the file says that it is a face which facecore saved

    @property
    def colour(self) -> bool:
        return self.rgb is not None

    @property
    def best(self) -> Pixels:
        """In colour, if there is any."""
        return self.pixels if self.rgb is None else self.rgb


def read_photo(source: Source, name: str | None = None) -> Photo:
    """Decode a file, judged by its content, or take an array of grey levels or of RGB(A)."""
    if name is None:
        path = source if isinstance(source, str | Path) else getattr(source, "name", "")
        name = Path(str(path)).name or "The photo"
    try:
        return decode(source)
    except FacecoreError as error:
        raise type(error)(f"{name}: {error}") from None


def decode(source: Source) -> Photo:
    """As `read_photo`, with errors that give the cause alone."""
    try:
        if isinstance(source, np.ndarray):
            return _photo(_from_array(source))
        if isinstance(source, Image.Image):
            return _photo(source.copy())
        content = _content(source)
        with _opened(content) as image:
            return _photo(image, content)
    except FacecoreError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        LIMITS.check("megapixels", math.inf, "The picture")
        raise
    except UnidentifiedImageError:
        raise NotAPhotoError(
            "It is not a photo. Use JPEG, PNG, HEIC, AVIF, WebP, PGM, GIF, TIFF or BMP."
        ) from None
    except IsADirectoryError:
        raise FacecoreError("It is a folder. Name the photos in it, as in folder/*.") from None
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise FacecoreError(f"It cannot be opened ({error.strerror}). Check the path.") from None
    except Exception as error:  # decoders raise almost anything at damaged data
        raise FacecoreError("The file is cut short or damaged. Copy or save it again.") from error


def check_file_size(size: int) -> None:
    if size == 0:
        raise FacecoreError("The file is empty. Copy or save it again.")
    LIMITS.check("photo_megabytes", size / MEGABYTE, "The file")


def png_bytes(array: Pixels) -> bytes:
    """Encode grey levels or RGB."""
    buffer = io.BytesIO()
    Image.fromarray(array).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _content(source: str | Path | bytes | bytearray | memoryview | BinaryIO) -> bytes:
    if isinstance(source, str | Path):
        with Path(source).open("rb") as file:
            return _content(file)
    if isinstance(source, bytes | bytearray | memoryview):
        source = io.BytesIO(source)
    if source.seekable():
        check_file_size(size := source.seek(0, io.SEEK_END))
        source.seek(0)
        return source.read(size)
    content = source.read(LIMITS.photo_megabytes * MEGABYTE + 1)
    check_file_size(len(content))
    return content


def _opened(content: bytes) -> Image.Image:
    # Pillow's guard would refuse a phone's largest JPEG, so ours stands in while a header is read.
    with _one_header:
        guard = Image.MAX_IMAGE_PIXELS
        allowance = JPEG_ALLOWANCE if content.startswith(b"\xff\xd8") else 1
        Image.MAX_IMAGE_PIXELS = LIMITS.megapixels * 10**6 * allowance
        try:
            return Image.open(io.BytesIO(content), formats=FORMATS)
        except UnidentifiedImageError:
            if not pillow_heif.is_supported(content):
                raise
        finally:
            Image.MAX_IMAGE_PIXELS = guard
    return pillow_heif.HeifImageFile(io.BytesIO(content))


def _from_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))) or not array.size:
        raise FacecoreError(f"Give an array of shape (height, width) or RGB, not {array.shape}.")
    if array.dtype == np.uint8 or (array.dtype == np.uint16 and array.ndim == 2):
        return Image.fromarray(array)
    if array.dtype.kind not in "uif" or not (array.min() >= 0 and array.max() <= 255):
        raise FacecoreError("Grey levels must lie from 0 to 255, or from 0 to 1. Rescale them.")
    return Image.fromarray(_bytes(array.astype(np.float32), _white_of(array)))


def _photo(image: Image.Image, content: bytes = b"") -> Photo:
    width, height = image.size
    mark = size_text(image)
    factor = max(max(width, height) // LONG_SIDE, 1)
    image.draft(None, (max(width // factor, 1), max(height // factor, 1)))
    # A progressive JPEG is held whole, however small it is decoded.
    held = width * height if image.info.get("progressive") else image.width * image.height
    effort = max(held, width * height / JPEG_ALLOWANCE)
    LIMITS.check("megapixels", effort / 1e6, f"A picture of {width:,} x {height:,}")
    with _one_huge_photo if held > _HUGE_PIXELS else nullcontext():
        image.load()
        turn = _TO_UPRIGHT.get(_orientation(image))
        plain = _grey_or_rgb(image)
        if (rest := max(image.size) // LONG_SIDE) > 1:
            plain = plain.reduce(rest)
    if turn is not None:
        plain = plain.transpose(turn)
    pixels = np.asarray(plain)
    # Grey photos are often saved as RGB.
    rgb = pixels if pixels.ndim == 3 and _is_colourful(pixels) else None
    grey = pixels if pixels.ndim == 2 else as_bytes(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    photo = Photo(grey, max(width, height) / max(plain.size), rgb)
    if image.info.get(CROP_MARK) == mark:
        return photo._replace(stored=Face.of_saved_crop(pixels, image.info))
    if content and image.info.get("comment") == f"{ALIGNED_MARK} {mark}".encode() and not turn:
        return photo._replace(stored=Face(content, (0, 0, width, height)))
    return photo


def _is_colourful(rgb: Pixels) -> bool:
    step = max(len(rgb) // 32, 1)
    return bool(np.ptp(rgb[::step, ::step], axis=2).mean() > 3)


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(_TAG.Orientation, 1))
    except Exception:  # damaged metadata does not spoil the picture
        return 1


def _grey_or_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return Image.fromarray(_from_deep(image))
    if image.mode == "LAB":
        return image.getchannel("L")
    mode = "L" if Image.getmodebase(image.mode) == "L" else "RGB"
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        paper = Image.new(mode, image.size, "white")
        paper.paste(layer.convert(mode), mask=layer.getchannel("A"))
        return paper
    return image if image.mode == mode else image.convert(mode)


def _from_deep(image: Image.Image) -> Pixels:
    """Grey levels of more than 8 bits, with white where the file says that it is."""
    levels = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0).clip(0)
    tags = _tags(image)
    bits = min(tags.get(_TAG.BitsPerSample, (16,))[0], 16)
    white = _white_of(levels) if image.mode == "F" else 2**bits - 1
    white = max(tags.get(_TAG.MaxSampleValue, (white,))[0], 1)
    grey = _bytes(levels, white if levels.max() < 2 * white else float(levels.max()))
    return 255 - grey if tags.get(_TAG.PhotometricInterpretation) == 0 else grey


def _tags(image: Image.Image) -> Any:
    return getattr(image, "tag_v2", {})  # only a TIFF has them


def _white_of(levels: NDArray[Any]) -> float:
    """Floats run to about 1, which resizing may overshoot, or to 255."""
    return 1 if levels.dtype.kind == "f" and levels.max() < 2 else 255


def _bytes(levels: NDArray[np.float32], white: float) -> Pixels:
    return np.asarray(cv2.convertScaleAbs(levels, alpha=255 / white), np.uint8)
