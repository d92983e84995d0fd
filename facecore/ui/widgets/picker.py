"""Choosing one face: an upload, a test photo or a training photo."""

from itertools import islice
from typing import NamedTuple

import streamlit as st

from facecore.arrays import Pixels
from facecore.photos.images import resized
from facecore.ui.state.visitor import Visitor
from facecore.ui.workspace import Workspace

MOST_OPTIONS = 500


class Pick(NamedTuple):
    label: str
    image: Pixels
    photo: int | None = None  # its index in the data set; None for an upload
    person: str | None = None
    file: str | None = None  # of an upload


def uploads(workspace: Workspace) -> list[Pick]:
    """Every face in the photos that the visitor uploaded last."""
    found = [
        (query.file + (f", face {number}" if len(query.faces) > 1 else ""), face.crop, query.file)
        for query in workspace.visitor.queries
        for number, face in enumerate(query.faces, 1)
    ]
    return [
        Pick(f"Upload {number}: {label}", resized(crop, workspace.faces.shape), file=file)
        for number, (label, crop, file) in enumerate(found, 1)
    ]


def pick(
    workspace: Workspace, label: str, name: str, *, training: bool = True, start: int = 0
) -> Pick:
    """A chooser that lists uploads first.

    Choosers with one name share their choice across pages.
    """
    key, state = f"private face {name}", st.session_state
    own = {upload.label: upload for upload in uploads(workspace)}
    labels, split = workspace.photo_labels(), workspace.split()
    indices = range(len(labels)) if training or not len(split.test) else split.test.tolist()
    photos = {labels[index]: index for index in indices}
    options = [*own, *photos]

    chosen = workspace.visitor.chosen.get(name, "")
    if chosen not in own and chosen not in photos:
        chosen = options[min(start, len(options) - 1)]
    with st.container(horizontal=True):
        if len(options) > MOST_OPTIONS:
            sought = st.text_input("Find a name", key=f"{key} search", width=130).casefold()
            options = list(islice((o for o in options if sought in o.casefold()), MOST_OPTIONS))
            if options and sought not in chosen.casefold():
                chosen = options[0]
            options = options if chosen in options else [chosen, *options]
        state[key] = chosen
        st.selectbox(label, options, key=key, on_change=lambda: choose(name, state[key]))
    if chosen in own:
        return own[chosen]
    index = photos[chosen]
    return Pick(chosen, workspace.faces.images[index], index, str(workspace.faces.labels[index]))


def choose(name: str, label: object) -> None:
    """Set a chooser from a callback. `pick` checks the label."""
    Visitor.current().chosen[name] = str(label)
    st.session_state[f"private face {name} search"] = ""
