"""A visitor's faces, in colour, which a click selects."""

import streamlit as st

from facecore.data.face import Face
from facecore.photos.quality import poor_photos
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import components, show

THUMBNAIL_HEIGHT = 140

_GRID = components.component("face_grid", css="people")


def thumbnail(face: Face) -> str:
    if "thumbnail" not in face.measured:
        face.measured["thumbnail"] = show.uri(face.portrait(THUMBNAIL_HEIGHT), exact=False)
    return face.measured["thumbnail"]


def face_grid(visitor: Visitor, ids: list[str], key: str) -> None:
    def select() -> None:
        if isinstance(reply := st.session_state[key].get("selected"), dict):
            visitor.selected -= set(ids)
            visitor.selected |= {one for one in ids if one in reply["ids"]}

    entries = visitor.album.entries
    shown = [(one, e.file, e.face) for one in ids if (e := entries.get(one)) and e.face]
    flaws = poor_photos([face for *_, face in shown])
    faces = [
        {"id": one, "src": thumbnail(face), "alt": f"Face in {file}", "flaw": flaws.get(index)}
        for index, (one, file, face) in enumerate(shown)
    ]
    selected = [one for one in ids if one in visitor.selected]
    data = {"faces": faces, "selected": selected, "round": visitor.selection_round}
    _GRID(key=key, data=components.pack(data), on_selected_change=select)
