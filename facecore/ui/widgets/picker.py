"""Choosing one face: an upload, a test photo or a training photo."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress, islice
from typing import Any, NamedTuple

import streamlit as st

from facecore.arrays import Pixels
from facecore.data.face import Face
from facecore.ui.widgets import controls
from facecore.ui.workspace import Workspace

MOST_OPTIONS = 500


class Pick(NamedTuple):
    label: str
    image: Pixels  # the working image
    face: Face
    token: str  # how the view names it
    photo: int | None = None  # its index in the data set; None for an upload
    person: str | None = None
    file: str | None = None  # of an upload


def uploads(workspace: Workspace) -> list[Pick]:
    """Every face in the photos that the visitor uploaded last."""
    found = [
        (query.file + (f", face {number}" if len(query.faces) > 1 else ""), face, query.file)
        for query in workspace.visitor.queries
        for number, face in enumerate(query.faces, 1)
    ]
    shape, colour = workspace.faces.shape, workspace.faces.colour
    return [
        Pick(
            f"Upload {number}: {label}",
            face.image(shape, colour=colour),
            face,
            f"upload {number}",
            file=file,
        )
        for number, (label, face, file) in enumerate(found, 1)
    ]


def photo_tokens(workspace: Workspace) -> list[str]:
    """A name for each photo that outlasts a change of split, size, people or names.

    A served photo has its number, which a link may carry. A visitor's own has a hash.
    """

    def compute() -> list[str]:
        mine, served = workspace.selection.mine, workspace.selection.served
        tokens, seen = [], Counter[str]()
        for photo in zip(mine.files, mine.fingerprints, strict=True) if mine else ():
            digest = hashlib.sha256(repr(photo).encode()).hexdigest()[:16]
            seen[digest] += 1  # one photo may be filed under two names
            tokens.append(f"own {digest} {seen[digest]}")
        tokens += map(str, range(1, len(served or ()) + 1))
        named = chain.from_iterable(part.named for part in workspace.selection.parts)
        return tokens if len(tokens) == len(workspace.faces) else list(compress(tokens, named))

    return workspace.keep("tokens", compute)


def pick(
    workspace: Workspace,
    label: str,
    name: str = "face",
    *,
    training: bool = True,
    start: int | None = None,
    resets: Sequence[str] = (),
) -> Pick:
    """A chooser that lists uploads first. Choosers with one name share their choice.

    Until a face is chosen it is on photo `start`, or else on the first that it lists.
    Without `training` it lists test photos, and a training photo only if that was chosen before.
    """
    own = {upload.token: upload for upload in uploads(workspace)}
    labels, tokens, test = workspace.photo_labels(), photo_tokens(workspace), workspace.split().test
    photos = {token: index for index, token in enumerate(tokens)}
    options = [*own, *(photos if training or not len(test) else (tokens[i] for i in test))]

    def title(token: str) -> str:
        return own[token].label if token in own else labels[photos[token]]

    chosen = controls.view().get(name, "", str)
    if chosen not in own and chosen not in photos:
        chosen = options[0] if start is None else tokens[min(start, len(tokens) - 1)]
    with st.container(horizontal=True):
        if len(options) > MOST_OPTIONS:
            key, everything = f"private search {name}", options

            def found() -> list[str]:
                sought = st.session_state[key].casefold()
                matches = (token for token in everything if sought in title(token).casefold())
                return list(islice(matches, MOST_OPTIONS))

            def search() -> None:
                if st.session_state[key] and (matches := found()):
                    choose(name, matches[0])

            st.text_input("Find a name", key=key, width=130, on_change=search)
            options = found()
        options = options if chosen in options else [chosen, *options]

        def draw(initial: str, **widget: Any) -> None:
            st.selectbox(label, options, options.index(initial), title, **widget)

        titles = hash(tuple((token, title(token)) for token in options))
        controls.bound(
            f"private {name}", chosen, draw, titles, lambda token: choose(name, token), resets
        )
    if chosen in own:
        return own[chosen]
    index, faces = photos[chosen], workspace.faces
    return Pick(
        labels[index],
        faces.images[index].copy(),  # a view would keep the whole set alive
        faces.faces[index],
        chosen,
        index,
        str(faces.labels[index]),
    )


def choose(name: str, token: object) -> None:
    controls.view().set(name, token, private=not str(token).isdecimal())
