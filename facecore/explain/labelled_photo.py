"""A photo with a box around each face, and labels that cover no face and no other label."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import count

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from facecore.arrays import Pixels

Rectangle = tuple[float, float, float, float]  # left, top, right, bottom
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

INK, MARK, PAPER = "black", "#f0a030", "#f2efea"
NARROWEST = 640  # pixels; a smaller photo is enlarged, so that its labels are sharp
LINES_ACROSS = 40  # the photo's longer side, in heights of a letter
# Pillow's own font has little beyond ASCII. These come with Linux, macOS or Windows.
FONTS = ("DejaVuSans", "Arial Unicode", "arial", "NotoSansCJK-Regular.ttc", "msyh.ttc", "malgun")


def labelled(
    pixels: Pixels, marks: Sequence[tuple[Sequence[float], str]], scale: float = 1.0
) -> Image.Image:
    """The photo, grey or RGB, with each (box, text) drawn on it.

    A box is x, y, width and height in the original, which has `scale` pixels for each of these.
    Labels that find no room on the photo go in a strip below it.
    """
    photo = Image.fromarray(pixels).convert("RGB")
    zoom = max(NARROWEST / max(photo.size), 1)
    photo = photo.resize((round(photo.width * zoom), round(photo.height * zoom)))
    unit, size = zoom / scale, max(photo.size) // LINES_ACROSS
    faces = [(x * unit, y * unit, (x + w) * unit, (y + h) * unit) for (x, y, w, h), _ in marks]
    texts = [_fitted(text, size, photo.width - size) for _, text in marks]
    sizes = [(font.getlength(text) + size / 2, 1.4 * size) for text, font in texts]
    labels = places(faces, sizes, photo.width)

    height = max([photo.height, *(int(label[3]) + 1 for label in labels)])
    sheet = Image.new("RGB", (photo.width, height), PAPER)
    sheet.paste(photo)
    draw, stroke = ImageDraw.Draw(sheet), max(size // 8, 2)
    for face, label in zip(faces, labels, strict=True):
        draw.rectangle(face, outline=MARK, width=stroke)
        start = _nearest_point(face, _middle(label))
        draw.line([start, _nearest_point(label, start)], MARK, stroke)
    for label, (text, font) in zip(labels, texts, strict=True):
        draw.rectangle(label, MARK)
        draw.text(_middle(label), text, INK, font, anchor="mm")
    return sheet


def places(
    faces: Sequence[Rectangle], sizes: Sequence[tuple[float, float]], width: float
) -> list[Rectangle]:
    """For each face, the nearest free place for a label of that width and height."""
    taken = np.array(faces, float).reshape(-1, 4)
    for face, size in zip(faces, sizes, strict=True):
        for place in _outwards(face, *size, width):
            apart = (taken[:, :2] >= place[2:]) | (taken[:, 2:] <= place[:2])
            if place[1] >= 0 and apart.any(axis=1).all():
                taken = np.vstack([taken, place])
                break
    return [tuple(place) for place in taken[len(faces) :].tolist()]


def _outwards(face: Rectangle, wide: float, high: float, width: float) -> Iterator[Rectangle]:
    """Places below and above a face, ever farther from it."""
    left, top, right, bottom = face
    for step in count():
        gap = step * (high + 2) / 2
        for y in (bottom + gap, top - high - gap):
            for x in ((left + right - wide) / 2, left, right - wide):
                x = max(min(x, width - wide), 0)
                yield x, y, x + wide, y + high


def _fitted(text: str, size: int, width: float) -> tuple[str, Font]:
    """The text, cut to the width, and the font that lacks the fewest of its letters."""
    text = " ".join(text.split())

    def lacking(font: Font) -> int:
        blank = bytes(font.getmask("\U0010ffff"))
        return sum(bytes(font.getmask(letter)) == blank for letter in text if not letter.isascii())

    font = min(_fonts(size), key=lacking)
    while len(text) > 1 and font.getlength(text) > width:
        text = text[:-2] + "…"
    return text, font


@cache
def _fonts(size: int) -> list[Font]:
    fonts: list[Font] = []
    for name in FONTS:
        with suppress(OSError):
            fonts.append(ImageFont.truetype(name, size))
    return [*fonts, ImageFont.load_default(size)]


def _middle(area: Rectangle) -> tuple[float, float]:
    return (area[0] + area[2]) / 2, (area[1] + area[3]) / 2


def _nearest_point(area: Rectangle, point: tuple[float, float]) -> tuple[float, float]:
    return min(max(point[0], area[0]), area[2]), min(max(point[1], area[1]), area[3])
