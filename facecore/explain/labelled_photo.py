"""A photo with a box around each face, and labels that cover no face and no other label."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from typing import NamedTuple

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


class Label(NamedTuple):
    place: Rectangle
    text: str
    font: Font


def labelled(
    pixels: Pixels, marks: Sequence[tuple[Sequence[float], str]], scale: float = 1.0
) -> Image.Image:
    """The photo, grey or RGB, with each (box, text) drawn on it.

    A box is x, y, width and height in the original, which has `scale` pixels for each of these.
    Several faces are numbered. In a crowd they get only the number, and a list stands below.
    """
    photo = Image.fromarray(pixels).convert("RGB")
    zoom = max(NARROWEST / max(photo.size), 1)
    photo = photo.resize((round(photo.width * zoom), round(photo.height * zoom)))
    unit, size = zoom / scale, max(photo.size) // LINES_ACROSS
    line = 1.4 * size
    faces = [(x * unit, y * unit, (x + w) * unit, (y + h) * unit) for (x, y, w, h), _ in marks]

    def laid_out(anchors: Sequence[Rectangle], words: Iterable[str]) -> list[Label]:
        texts = [_fitted(text, size, photo.width - size) for text in words]
        sizes = [(font.getlength(text) + size / 2, line) for text, font in texts]
        spots = places(anchors, sizes, photo.width)
        return [Label(spot, *text) for spot, text in zip(spots, texts, strict=True)]

    names = [f"{n}. " * (len(marks) > 1) + text for n, (_, text) in enumerate(marks, 1)]
    labels, listed = laid_out(faces, names), []
    if any(
        math.dist(*_link(face, label.place)) > line
        for face, label in zip(faces, labels, strict=True)
    ):
        labels = laid_out(faces, map(str, range(1, len(faces) + 1)))
        listed = _in_rows(laid_out(faces, names), max(photo.height, _bottom(labels)), photo.width)

    sheet = Image.new("RGB", (photo.width, max(photo.height, _bottom(labels + listed))), PAPER)
    sheet.paste(photo)
    draw, stroke = ImageDraw.Draw(sheet), max(size // 8, 2)
    for face, label in zip(faces, labels, strict=True):
        draw.line(_link(face, label.place), MARK, stroke)
    for face in faces:  # so that the lines pass behind them
        left, top, right, bottom = map(round, face)
        sheet.paste(photo.crop((left, top, right, bottom)), (left, top))
    for face in faces:
        draw.rectangle(face, outline=MARK, width=stroke)
    for label in labels + listed:
        draw.rectangle(label.place, MARK, PAPER)
        draw.text(_middle(label.place), label.text, INK, label.font, anchor="mm")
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
    """Places below, above and beside a face, ever farther from it."""
    left, top, right, bottom = face
    for step in count():
        gap = step * (high + 2) / 2
        for y in (bottom + gap, top - high - gap):
            for x in ((left + right - wide) / 2, left, right - wide):
                x = max(min(x, width - wide), 0)
                yield x, y, x + wide, y + high
        for x in (right + gap, left - wide - gap):
            if 0 <= x <= width - wide:
                yield x, top, x + wide, top + high


def _in_rows(labels: Sequence[Label], y: float, width: float) -> list[Label]:
    """The labels one after another, as words are on a page."""
    moved, x = [], 0.0
    for label in labels:
        left, top, right, bottom = label.place
        if x + right - left > width:
            x, y = 0, y + bottom - top
        moved.append(label._replace(place=(x, y, x + right - left, y + bottom - top)))
        x += right - left
    return moved


def _bottom(labels: Sequence[Label]) -> int:
    return math.ceil(max((label.place[3] for label in labels), default=0))


def _link(face: Rectangle, label: Rectangle) -> list[tuple[float, float]]:
    start = _nearest_point(face, _middle(label))
    return [start, _nearest_point(label, start)]


def font_for(text: str, size: int) -> Font:
    """The one that lacks the fewest of the text's letters."""

    def lacking(font: Font) -> int:
        blank = bytes(font.getmask("\U0010ffff"))
        return sum(bytes(font.getmask(letter)) == blank for letter in text if not letter.isascii())

    return min(_fonts(size), key=lacking)


def _fitted(text: str, size: int, width: float) -> tuple[str, Font]:
    """The text, cut to the width, and its font."""
    text = " ".join(text.split())
    font = font_for(text, size)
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
