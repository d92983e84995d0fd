"""Photos and archives for tests, made from the bundled faces."""

import io
import tarfile
import zipfile

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from facecore.data.bundled import bundled

pillow_heif.register_heif_opener()  # for writing HEIF


def encoded(image, kind="PNG", **options):
    buffer = io.BytesIO()
    picture = image if isinstance(image, Image.Image) else Image.fromarray(image)
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def crop_file(index):
    return encoded(bundled().images[index])


def scene(*placed, size=(640, 480), degrees=0):
    """Bundled faces on a wall. Each is (index, x and y of its middle, enlargement)."""
    wall = Image.new("L", size, 70)
    for index, x, y, zoom in placed:
        face = Image.fromarray(bundled().images[index])
        face = face.resize((round(92 * zoom), round(112 * zoom)), Image.Resampling.BICUBIC)
        face = face.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=70)
        wall.paste(face, (x - face.width // 2, y - face.height // 2))
    return np.asarray(wall)


def difference(first, second):
    return np.abs(first.astype(float) - second).mean()


def assert_same_answers(first, second):
    """BLAS sums in an order that depends on its threads, so distances agree only to rounding."""
    assert [(m.name, m.nearest) for m in first] == [(m.name, m.nearest) for m in second]
    assert [m.distance for m in first] == pytest.approx([m.distance for m in second], 1e-4, 1e-5)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def damaged(content, edits, keep):
    """The first `keep` share of a file, with some (place, byte) overwritten."""
    data = bytearray(content)
    for place, byte in edits:
        data[place % len(data)] = byte
    return bytes(data[: round(len(data) * keep)])
