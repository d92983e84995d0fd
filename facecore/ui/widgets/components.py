"""The way from Python to the components in web/. Nothing sent this way gets a URL."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from typing import Any

import streamlit as st

WEB = files("facecore.ui.widgets") / "web"


def component(*scripts: str, css: str | None = None) -> Any:
    """A component made of these scripts in web/, and named after the last."""
    source = "\n".join((WEB / f"{name}.js").read_text("utf-8") for name in ("unpack", *scripts))
    style = (WEB / f"{css}.css").read_text("utf-8") if css else None
    return st.components.v2.component(f"facecore_{scripts[-1]}", js=source, css=style)


def pack(fields: Mapping[str, Any], payload: bytes = b"") -> bytes:
    """A line of JSON and then raw bytes, as web/unpack.js reads them."""
    return json.dumps(fields, default=lambda array: array.tolist()).encode() + b"\n" + payload


def stamp() -> int:
    """Tells the browser which of two messages is the newer. Microseconds fit in its numbers."""
    return time.time_ns() // 1000


_SAVER, _PAGE = component("saver"), component("page")
_STYLE = f"<style>{(WEB / 'page.css').read_text('utf-8')}</style>"


def mend_streamlit(preload: Sequence[str], to_top: int) -> None:
    """What every page needs, and Streamlit has no setting for.

    `preload` names scripts of its. A new stamp in `to_top` scrolls the page to its start.
    """
    st.html(_STYLE)
    _PAGE(key="page", data=pack({"scripts": preload, "toTop": to_top}), height=0)


def download(label: str, file_name: str, build: Callable[[], bytes], key: str = "") -> None:
    """A download button. Streamlit's own would serve the file to anyone who has its address."""
    with st.container(width="content", gap=None):
        if st.button(label, icon=":material/download:", key=f"download {file_name}{key}"):
            _save(file_name, build())


def download_menu(label: str, stem: str, builds: Mapping[str, Callable[[], bytes]]) -> None:
    """The same, for a thing that comes in several formats, which the keys name by their suffix."""
    with st.container(width="content", gap=None):
        suffix = st.menu_button(
            label,
            list(builds),
            key=f"download {stem}",
            format_func=str.upper,
            type="tertiary",
            icon=":material/download:",
        )
        if suffix:
            _save(f"{stem}.{suffix}", builds[suffix]())


def _save(file_name: str, content: bytes) -> None:
    _SAVER(data=pack({"name": file_name, "stamp": stamp()}, content), height=0, width=1)
