import io
import os
import subprocess
import sys
from contextlib import suppress

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from facecore.data.face import resized
from facecore.errors import FacecoreError
from facecore.photos.images import png_bytes, read_photo
from tests.samples import damaged, difference, encoded, scene

PICTURE = scene((0, 60, 70, 1), size=(160, 128))
IMAGE = Image.fromarray(PICTURE)
KINDS = ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "PPM", "GIF", "TIFF", "BMP"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_is_known_by_its_content(kind):
    photo = read_photo(encoded(IMAGE.convert("RGB"), kind), "wrong.txt")
    assert difference(photo.pixels, PICTURE) < 3
    assert photo.scale == 1


@pytest.mark.parametrize(
    ("image", "kind"),
    [
        (IMAGE.convert("CMYK"), "JPEG"),
        (IMAGE.convert("RGBA"), "PNG"),
        (IMAGE.convert("LA"), "PNG"),
        (IMAGE.convert("P"), "PNG"),
        (PICTURE.astype(np.uint16) * 257, "PNG"),
        (PICTURE.astype(np.uint16) * 257, "PPM"),
        ((PICTURE.astype(np.uint16) * 257).astype(">u2"), "TIFF"),
        (PICTURE.astype(np.float32) / 255, "TIFF"),
    ],
)
def test_colour_models_and_depths_give_the_same_greys(image, kind):
    assert difference(read_photo(encoded(image, kind)).pixels, PICTURE) < 2


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_agrees_with_pillow(kind, orientation):
    image = IMAGE.convert("RGB")
    exif = image.getexif()
    exif[ExifTags.Base.Orientation] = orientation
    content = encoded(image, kind, exif=exif.tobytes())
    upright = np.asarray(ImageOps.exif_transpose(image).convert("L"))
    assert difference(read_photo(content).pixels, upright) < 3


def test_what_is_transparent_is_white():
    layer = np.zeros((4, 4, 4), np.uint8)
    layer[0, :, 3] = 255
    assert read_photo(encoded(layer)).pixels[:, 0].tolist() == [0, 255, 255, 255]


@pytest.mark.parametrize("kind", ["JPEG", "BMP"])
def test_a_48_megapixel_photo_is_reduced(kind):
    photo = read_photo(encoded(IMAGE.resize((8000, 6000), Image.Resampling.NEAREST), kind))
    assert 1600 <= photo.pixels.shape[1] <= 2000
    assert photo.scale * photo.pixels.shape[1] == 8000


def test_a_phones_200_megapixel_jpeg_is_read():
    photo = read_photo(encoded(IMAGE.resize((16320, 12240), Image.Resampling.NEAREST), "JPEG"))
    assert photo.pixels.shape == (1530, 2040)


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "PPM"])
def test_a_dark_16_bit_photo_stays_dark(kind):
    dark = PICTURE.astype(np.uint16) * 16
    assert difference(read_photo(encoded(dark, kind)).pixels, dark / 257) < 0.5


def test_a_deep_tiff_says_where_its_white_is():
    deep = PICTURE.astype(np.uint16)
    for content in (
        encoded(deep * 16, "TIFF", tiffinfo={ExifTags.Base.MaxSampleValue: 4080}),
        encoded(~(deep * 257), "TIFF", tiffinfo={ExifTags.Base.PhotometricInterpretation: 0}),
    ):
        assert difference(read_photo(content).pixels, PICTURE) == 0


def test_a_pipe_and_a_bytearray_are_read():
    content = png_bytes(PICTURE[:40])
    reader, writer = os.pipe()
    with open(writer, "wb") as file:  # noqa: PTH123
        file.write(content)
    with open(reader, "rb") as pipe:  # noqa: PTH123
        for source in (pipe, bytearray(content)):
            assert np.array_equal(read_photo(source).pixels, PICTURE[:40])


def test_reading_heif_leaves_pillow_as_it_was(tmp_path):
    (tmp_path / "a.heic").write_bytes(encoded(IMAGE, "HEIF"))
    program = """
from PIL import Image
guard = Image.MAX_IMAGE_PIXELS
from facecore.photos.images import read_photo
assert read_photo(__import__("sys").argv[1]).pixels.shape == (128, 160)
assert Image.MAX_IMAGE_PIXELS == guard and "HEIF" not in Image.OPEN
"""
    subprocess.run([sys.executable, "-c", program, tmp_path / "a.heic"], check=True)


def test_paths_files_and_arrays_are_alike(tmp_path):
    path = tmp_path / "사진"
    path.write_bytes(png_bytes(PICTURE))
    used = io.BytesIO(path.read_bytes())
    used.read()
    for source in (path, str(path), used, PICTURE, PICTURE / 255, np.dstack([PICTURE] * 3)):
        assert np.array_equal(read_photo(source).pixels, PICTURE)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not a photo"),
        (encoded(IMAGE, "EPS"), "not a photo"),
        (encoded(IMAGE, "JPEG")[:1500], "cut short"),
        (encoded(IMAGE)[:1500], "cut short"),
        (b"P5 20000 20000 255 ", "megapixels"),
        (b"P5 12000 11000 255 ", "megapixels"),
        ("no/such/file.jpg", "cannot be opened"),
        (np.zeros(5), "shape"),
        (np.full((5, 5), np.nan), "Grey levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_name_the_file_and_the_cause(source, cause):
    with pytest.raises(FacecoreError, match=f"^mine.jpg: .*{cause}"):
        read_photo(source, "mine.jpg")


@pytest.mark.parametrize("kind", KINDS)
@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255))), st.sampled_from([0.3, 1]))
def test_a_damaged_file_gives_a_photo_or_our_error(kind, edits, keep):
    with suppress(FacecoreError):
        pixels = read_photo(damaged(encoded(PICTURE[:32, :32], kind), edits, keep)).pixels
        assert (pixels.ndim, pixels.dtype) == (2, np.uint8)


def test_resizing_trims_instead_of_stretching():
    assert resized(PICTURE, PICTURE.shape) is PICTURE
    middle = cv2.resize(PICTURE[:, 16:144], (64, 64), interpolation=cv2.INTER_AREA)
    assert difference(resized(PICTURE, (64, 64)), middle) < 1
