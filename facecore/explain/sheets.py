"""Labelled pictures on one sheet, as a written report wants them."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw

from facecore.arrays import Floats, Numbers
from facecore.data.face import as_bytes
from facecore.explain import pictures
from facecore.explain.labelled_photo import font_for
from facecore.explain.wording import counted
from facecore.photos.images import png_bytes

if TYPE_CHECKING:
    from facecore.methods.estimators.eigenfaces import Eigenfaces

TILE_WIDTH, GAP, LINE = 184, 12, 22
LETTER_WIDTH = 8  # at most, on average


def sheet(tiles: Sequence[tuple[Numbers, str]], columns: int, about: str) -> bytes:
    """A PNG of pictures of one size, each above its label, with `about` at the foot."""
    columns = min(columns, len(tiles))
    size = pictures.fitting(tiles[0][0].shape, TILE_WIDTH, 2 * TILE_WIDTH)
    height = size[1]
    across, down = TILE_WIDTH + GAP, height + LINE + GAP
    width, foot = max(columns, 3) * across + GAP, -(-len(tiles) // columns) * down + GAP
    lines = textwrap.wrap(about, width // LETTER_WIDTH)
    page = Image.new("RGB", (width, foot + LINE * len(lines) + GAP), "white")
    pen = ImageDraw.Draw(page)
    for index, (picture, label) in enumerate(tiles):
        x, y = GAP + index % columns * across, GAP + index // columns * down
        tile = Image.fromarray(as_bytes(picture))
        page.paste(tile.resize(size, Image.Resampling.BICUBIC), (x, y))
        pen.text((x + TILE_WIDTH / 2, y + height + 4), label, "black", anchor="ma", font_size=16)
    for index, line in enumerate(lines):
        pen.text((GAP, foot + LINE * index), line, "#555555", font_for(about, 14))
    return png_bytes(np.asarray(page))


def basis_sheet(
    mean: Floats, components: Floats, shape: Sequence[int], noun: str, about: str, colour: bool
) -> bytes:
    """The mean face, and then the components, on a grid that is about square."""
    tiles = [(pictures.as_picture(mean, shape), "The mean face")]
    for number, component in enumerate(components, 1):
        tiles.append((pictures.signed_picture(component, shape, colour=colour), f"{noun} {number}"))
    return sheet(tiles, int(np.ceil(len(tiles) ** 0.5)), about)


def strip(model: "Eigenfaces", photo: Numbers, counts: Sequence[int], about: str) -> bytes:
    """A photo, and its reconstruction from each of these numbers of components."""
    rebuilt = pictures.reconstructions(model, photo, counts)
    labels = [counted(count, "component") if count else "The mean face" for count in counts]
    return sheet([(photo, "The photo"), *zip(rebuilt, labels, strict=True)], 9, about)
