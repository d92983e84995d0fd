"""Faces and visitors' text on a page: pictures inline and with alt text, and text as plain text."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from typing import NamedTuple

import streamlit as st
from PIL import Image

from facecore.arrays import Pixels
from facecore.data.face import as_bytes
from facecore.explain import chart, pictures
from facecore.explain.wording import number
from facecore.photos.images import png_bytes
from facecore.ui import models
from facecore.ui.workspace import Workspace

ICON, LOGO = (
    (files("facecore.ui.widgets") / f"web/{name}.svg").read_text() for name in ("icon", "logo")
)
ACCENT, WARM, GREY = chart.ACCENT, chart.WARM, chart.GREY
_PICTURE = "display:block;width:100%;border-radius:.4rem"


class Tile(NamedTuple):
    picture: Pixels | str  # or what `uri` made of it
    title: str
    detail: str = ""
    outline: str | None = None
    alt: str = ""


def uri(picture: Pixels, *, exact: bool = True) -> str:
    kind, data = ("png", png_bytes(as_bytes(picture))) if exact else ("jpeg", jpeg(picture))
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def source(tile: Tile) -> str:
    return tile.picture if isinstance(tile.picture, str) else uri(tile.picture)


def eigenface_uri(workspace: Workspace, index: int, colour: bool = False) -> str:
    def draw() -> str:
        component = models.eigenfaces(workspace).components_[index]
        picture = pictures.signed_picture(component, workspace.image_shape, colour=colour)
        return uri(picture, exact=False)

    return workspace.keep(("eigenface", index, colour), draw)


def jpeg(picture: Pixels) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(as_bytes(picture)).save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


def tiles(
    items: Sequence[Tile], columns: int | None = None, *, least: int = 0, most: int = 260
) -> None:
    """Captioned faces, `most` pixels wide at most, in fewer columns if under `least` pixels."""
    st.html(grid(items, columns or len(items), least, most))


def grid(items: Sequence[Tile], columns: int, least: int, most: int, gap: int = 8) -> str:
    share = f"(100% - {(columns - 1) * gap + 1}px) / {max(columns, 1)}"
    style = (
        f"display:grid;gap:{gap}px;max-width:{columns * (most + gap)}px;"
        f"grid-template-columns:repeat(auto-fill,minmax(max({least}px,{share}),1fr))"
    )
    return f'<div style="{style}">{"".join(map(_figure, items))}</div>'


def flanked(left: Tile, middle: Tile, right: Tile) -> None:
    """A large face between two small ones."""
    style = "display:grid;grid-template-columns:1fr 2.2fr 1fr;gap:10px;align-items:center"
    st.html(f'<div style="{style}">{"".join(map(_figure, [left, middle, right]))}</div>')


def equation(result: Tile, terms: Sequence[tuple[str, Tile]], *, goes_on: bool) -> None:
    """Pictures with signs and factors between them. On a phone it takes two lines."""
    width = "clamp(76px,(100cqw - 370px)/5,200px)"

    def term(sign: str, tile: Tile | None) -> str:
        text = f'<b style="white-space:nowrap;font-size:1.15rem">{escape(sign)}</b>'
        picture = f'<div style="width:{width}">{_figure(tile)}</div>' if tile else ""
        style = "display:flex;gap:.6rem;align-items:center"
        return f'<div style="{style}">{text * bool(sign)}{picture}</div>'

    parts = [term("", result), *(term(*pair) for pair in terms), term("+ …", None) * goes_on]
    style = "container-type:inline-size;display:flex;flex-wrap:wrap;gap:.6rem"
    st.html(f'<div style="{style}">{"".join(parts)}</div>')


def contact_sheet(rows: Iterable[tuple[str, Sequence[Tile]]], columns: int) -> None:
    st.html(
        "".join(
            '<div style="margin-bottom:.35rem"><div '
            'style="font-size:.85rem;overflow-wrap:anywhere">'
            f"{escape(name)}</div>{grid(row, columns, 0, 92, gap=4)}</div>"
            for name, row in rows
        )
    )


def verdict(face: Tile, name: str, note: str, distance: float, threshold: float) -> None:
    st.html(
        '<div style="display:grid;grid-template-columns:min(40%,230px) 1fr;gap:1.2rem;'
        f'align-items:center">{_figure(face)}<div style="min-width:0;overflow-wrap:anywhere">'
        f'<h2 style="padding:0;font-size:2.4rem">{escape(name)}</h2><p>{escape(note)}</p>'
        f"{_gauge(distance, threshold)}"
        f"<small>Distance {number(distance)}, threshold {number(threshold)}</small></div></div>"
    )


def brief_verdict(method: str, answer: str, distance: float, threshold: float) -> None:
    st.html(
        f'<div style="overflow-wrap:anywhere"><small>{escape(method)}</small><br>'
        f"<b>{escape(answer)}</b>{_gauge(distance, threshold)}</div>"
    )


def problem(text: str) -> None:
    """An error that may quote a visitor. st.error would read their text as Markdown."""
    st.html(
        f'<div role="alert" style="padding:.8rem 1rem;border-radius:.6rem;background:{WARM}22;'
        f'border-left:4px solid {WARM};overflow-wrap:anywhere">{escape(text)}</div>'
    )


def _figure(tile: Tile) -> str:
    outline = f";outline:3px solid {tile.outline};outline-offset:-3px" if tile.outline else ""
    alt = tile.alt or f"Face: {tile.title} {tile.detail}".strip()
    detail = f'<div style="opacity:.72">{escape(tile.detail)}</div>' if tile.detail else ""
    caption = (
        '<figcaption style="margin-top:.2rem;font-size:.85rem;line-height:1.25;text-align:center;'
        f'overflow-wrap:anywhere">{escape(tile.title)}{detail}</figcaption>'
    )
    return (
        f'<figure style="margin:0;min-width:0"><img src="{source(tile)}" alt="{escape(alt)}" '
        f'style="{_PICTURE}{outline}">{caption if tile.title else ""}</figure>'
    )


def _gauge(distance: float, threshold: float) -> str:
    """A bar as long as the distance, with the threshold marked in the middle."""
    colour = ACCENT if distance < threshold else WARM
    filled = min(max(50 * distance / threshold, 1), 100) if threshold > 0 else 100
    return (
        f'<div role="img" aria-label="Distance {number(distance)} against {number(threshold)}" '
        'style="position:relative;height:10px;margin:.3rem '
        f'0;border-radius:5px;background:{GREY}40">'
        f'<div style="width:{filled:.0f}%;height:100%;border-radius:5px;background:{colour}"></div>'
        '<div style="position:absolute;left:50%;inset-block:-4px;border-left:2px '
        'solid"></div></div>'
    )
