"""A photo in any common format, as an upright grey array within the limits."""

import io
import math
import threading
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, PngImagePlugin, UnidentifiedImageError

from facecore.arrays import Pixels, Shape
from facecore.data.dataset import Dataset
from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE

Source = str | Path | bytes | BinaryIO | NDArray[Any] | Image.Image

FORMATS = ("JPEG", "PNG", "PPM", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "HEIF", "JPEG2000")
LONG_SIDE = 1600  # larger photos are reduced by a whole factor, to no less than this
CROP_MARK = "facecore crop"  # a PNG text key

_SMALL_SIDE = 256
_HUGE_PIXELS = 8_000_000
_one_huge_photo = threading.Lock()  # a decoded 48-megapixel photo takes 200 MB
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
if Image.MAX_IMAGE_PIXELS:  # Pillow's own guard must not object to what our limit allows
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, LIMITS.megapixels * 10**6)


class Photo(NamedTuple):
    pixels: Pixels  # (height, width), upright
    scale: float = 1.0  # pixels of the upright original for each of ours
    is_crop: bool = False  # the file says that facecore cropped it
    colour: bool = False  # of the original


def read_photo(source: Source, name: str | None = None) -> Photo:
    """Decode a file, judged by its content, or take an array of grey levels or of RGB(A)."""
    if name is None:
        path = source if isinstance(source, str | Path) else getattr(source, "name", "")
        name = Path(str(path)).name or "The photo"
    try:
        return decode(source)
    except FacecoreError as error:
        raise FacecoreError(f"{name}: {error}") from None


def decode(source: Source) -> Photo:
    """As `read_photo`, with errors that give the cause alone."""
    try:
        with ExitStack() as stack:
            if isinstance(source, np.ndarray):
                return _photo(_from_array(source))
            if isinstance(source, Image.Image):
                return _photo(source.copy())
            if isinstance(source, str | Path):
                source = stack.enter_context(Path(source).open("rb"))
            file = io.BytesIO(source) if isinstance(source, bytes) else source
            check_file_size(file.seek(0, io.SEEK_END))
            file.seek(0)
            return _photo(stack.enter_context(Image.open(file, formats=FORMATS)))
    except FacecoreError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        LIMITS.check("megapixels", math.inf, "The picture")
        raise
    except UnidentifiedImageError:
        raise FacecoreError(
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


def resized(image: Pixels, shape: Shape) -> Pixels:
    """Scale to cover `shape` and trim to the centre, so that proportions are kept."""
    if image.shape == tuple(shape):
        return image
    height, width = image.shape
    step = min(height / shape[0], width / shape[1])
    left, top = max(width - step * shape[1], 0) / 2, max(height - step * shape[0], 0) / 2
    box = (left, top, width - left, height - top)
    return np.asarray(Image.fromarray(image).resize(shape[::-1], Image.Resampling.BICUBIC, box))


def png_bytes(array: Pixels, *, is_crop: bool = False) -> bytes:
    """Encode grey levels or RGB. A file marked as a crop is read back as it is."""
    notes = PngImagePlugin.PngInfo()
    if is_crop:
        notes.add_text(CROP_MARK, "{}x{}".format(*array.shape[1::-1]))
    buffer = io.BytesIO()
    Image.fromarray(array).save(buffer, "PNG", pnginfo=notes, compress_level=1)
    return buffer.getvalue()


def _from_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))) or not array.size:
        raise FacecoreError(f"Give an array of shape (height, width) or RGB, not {array.shape}.")
    if array.dtype == np.uint8 or (array.dtype == np.uint16 and array.ndim == 2):
        return Image.fromarray(array)
    return Image.fromarray(Dataset([array[..., :3] if array.ndim == 3 else array]).images[0])


def _photo(image: Image.Image) -> Photo:
    width, height = image.size
    LIMITS.check("megapixels", width * height / 1e6, f"A picture of {width:,} x {height:,}")
    # The mark holds the size, so it lapses when an editor pastes the crop into something else.
    is_crop = image.info.get(CROP_MARK) == f"{width}x{height}"
    factor = max(max(width, height) // LONG_SIDE, 1)
    colour = _has_colour(image)
    image.draft("L", (max(width // factor, 1), max(height // factor, 1)))
    # A progressive JPEG is held whole, however small it is decoded.
    held = width * height if image.info.get("progressive") else image.width * image.height
    with _one_huge_photo if held > _HUGE_PIXELS else nullcontext():
        image.load()
        turn = _TO_UPRIGHT.get(_orientation(image))
        grey = _grey(image).reduce(max(max(image.size) // LONG_SIDE, 1))
    if turn is not None:
        grey = grey.transpose(turn)
    return Photo(np.asarray(grey), max(width, height) / max(grey.size), is_crop, colour)


def _has_colour(image: Image.Image) -> bool:
    """Grey photos are often saved as RGB. A large one is not worth decoding twice to find out."""
    if Image.getmodebase(image.mode) == "L":
        return False
    if max(image.size) > _SMALL_SIDE or image.mode == "LAB":
        return True
    return bool(np.ptp(np.asarray(image.convert("RGBA"))[..., :3], axis=2).mean() > 3)


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged metadata does not spoil the picture
        return 1


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels = np.array(image, np.float32)
        np.nan_to_num(levels, copy=False, posinf=0).clip(0, out=levels)
        # Files do not say how many of their bits they use: scanners put 12 into 16.
        whites = (1, 255, 4095, 65535) if image.mode == "F" else (255, 1023, 4095, 65535)
        brightest = float(levels.max())
        white = next((white for white in whites if brightest <= white), brightest)
        return Image.fromarray(cv2.convertScaleAbs(levels, alpha=255 / white))
    if image.mode == "LAB":
        return image.getchannel("L")
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        paper = Image.new("L", image.size, 255)
        paper.paste(layer.convert("L"), mask=layer.getchannel("A"))
        return paper
    return image.convert("L")
