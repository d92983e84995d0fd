"""The album on the People page: groups that wait for a name, and people who have one."""

import io
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from facecore.data.dataset import Dataset
from facecore.explain.wording import counted
from facecore.loading.export import dataset_zip
from facecore.methods import Settings
from facecore.recognition.recognizer import Recognizer
from facecore.ui import models
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import components, controls, keeping
from facecore.ui.widgets.actions import action, name_field, name_menu
from facecore.ui.widgets.face_grid import face_grid
from facecore.ui.workspace import Selection, Workspace

CARDS_A_PAGE = 12
FACES_A_PAGE = 20
CARD_WIDTH = 270
ENOUGH_PHOTOS = 5
MOST_REMARKS = 3
ASKED_OF_A_GROUP = 5  # faces, for a suggestion

Slots = dict[str, DeltaGenerator]


def groups(visitor: Visitor) -> Slots:
    """Gives each group's place for a suggestion, which may take a moment."""
    album, slots = visitor.album, {}
    if not (found := album.groups()):
        return {}
    st.subheader("Who is this?", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{counted(sum(map(len, found.values())), 'face')} without a name**, in "
            f"{counted(len(found), 'group')}. Type a name and press Enter. "
            "Click faces to move them or to split them off.",
            width="stretch",
        )
        once = [ids[0] for ids in found.values() if len(ids) == 1]
        if 1 < len(once) < len(found):
            label = f"Leave out the {len(once):,} seen only once"
            action(label, f"private once {album.revision}", partial(album.remove, once))
    grid = st.grid(min_column_width=CARD_WIDTH)
    shown = list(found)[controls.paged(len(found), CARDS_A_PAGE, "private groups")]
    for group in _in_their_places(shown):
        if group not in shown:
            grid.empty()
            continue
        with grid.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                name_field(
                    "Name",
                    f"private-name-{group}",  # see web/door.js
                    partial(_name_group, visitor, group),
                    placeholder="Name",
                    label_visibility="collapsed",
                )
                leave = partial(_leave_out, visitor, group)
                action("Leave out", f"private leave {group}", leave, type="tertiary")
            _faces(visitor, found[group], group)
            slots[group] = st.container()
    return slots


def suggest(workspace: Workspace, slots: Slots) -> None:
    """A known person, where most of a group's faces would get that name on the Identify page."""
    visitor = workspace.visitor
    if not (slots and visitor.album.people()):
        return
    recognizer, found = _recognizer(workspace), visitor.album.groups()
    for group, slot in slots.items():
        faces = visitor.album.faces(found.get(group, [])[:ASKED_OF_A_GROUP])
        for name, votes in Counter(m.name for m in recognizer.match(faces)).most_common(1):
            if name and votes > len(faces) / 2:
                with slot, st.container(horizontal=True, vertical_alignment="center"):
                    st.text(f"Is this {name}?", width="stretch")
                    agree = partial(_name_group, visitor, group, name)
                    action("Yes", f"private yes {group} {hash(name)}", agree, type="primary")


def people(workspace: Workspace, faces: Dataset) -> None:
    visitor = workspace.visitor
    found = visitor.album.people()
    st.subheader("Your people", anchor=False)
    named = sum(map(len, found.values()))
    st.markdown(
        f"**{counted(len(found), 'person', 'people')}, {counted(named, 'photo')}**, "
        f"{keeping.whereabouts()}."
        if found
        else f"Nobody has a name yet. The faces are {keeping.whereabouts()}."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        components.download("Download as a zip", "people.zip", partial(dataset_zip, faces))
        if found:
            components.download("Download the model", "people.npz", partial(_model, workspace))
        keeping.forget_button(visitor, "page")
        keeping.place_button()
    for first, second in faces.filed_twice()[:MOST_REMARKS]:
        st.text(
            f"One photo has two names: {faces.files[first]} is of {faces.names[first]}, and "
            f"{faces.files[second]} is of {faces.names[second]}. Remove the wrong one."
        )
    if len(found) > CARDS_A_PAGE:
        controls.text("Find a name", "private find", width=CARD_WIDTH)
    names, grid = _listed(visitor), st.grid(min_column_width=CARD_WIDTH)
    for name in names[controls.paged(len(names), CARDS_A_PAGE, "private people")]:
        with grid.container(border=True):
            _card(visitor, name, found[name])


def bar(visitor: Visitor) -> None:
    """At the foot of the window: what can be done with the selected faces, or else Undo."""
    album = visitor.album
    ids, key = (
        sorted(visitor.selected & album.entries.keys()),
        f"private bar {visitor.selection_round}",
    )

    def edit(change: Callable[..., object], *name: str) -> None:
        change(ids, *name)
        visitor.deselect()

    if ids or album.edits:
        with st.bottom, st.container(horizontal=True, vertical_alignment="center"):
            if not ids:
                keeping.undo_button(visitor, "page")
                return
            st.markdown(f"**{len(ids):,} selected**", width="content")
            name_menu(
                "Move to",
                f"{key} move",
                album.people(),
                partial(edit, album.name),
                placeholder="Move to a person, or type a name",
                accept_new_options=True,
                label_visibility="collapsed",
                width=CARD_WIDTH,
            )
            action("Make them a group", f"{key} group", partial(edit, album.regroup))
            action("Remove them", f"{key} remove", partial(edit, album.remove))
            action("Deselect", f"{key} deselect", visitor.deselect, type="tertiary")


def _in_their_places(groups: list[str]) -> list[str]:
    """With those that have gone. A card that moved would lose the name being typed in it."""
    earlier = st.session_state.get("private places", [])
    staying = [group for group in earlier if group in groups]
    in_order = staying and staying == groups[: len(staying)]
    places = earlier + groups[len(staying) :] if in_order else groups
    st.session_state["private places"] = places
    return places


def _card(visitor: Visitor, name: str, ids: list[str]) -> None:
    # A second click on a button that has gone must not hit another person.
    album, key = visitor.album, f"private person {hash(name)}"

    def rename(new: str) -> None:
        new = album.rename(name, new)
        if new not in _listed(visitor):
            visitor.view.drop("private find")
        if new in (names := _listed(visitor)):
            visitor.view.set("private people", names.index(new) // CARDS_A_PAGE + 1)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(name, width="stretch")
        with st.popover("Rename", type="tertiary", key=f"{key} {album.revision} popover"):
            name_field("New name", f"{key} {album.revision} name", rename, name)
            st.caption("A name that is taken joins the two people.")
        action("Remove", f"{key} remove", lambda: album.remove(album.all_of(name)), type="tertiary")
    _faces(visitor, ids, str(hash(name)))
    if len(ids) < ENOUGH_PHOTOS:
        st.caption("More photos help: about five, in different light.")


def _faces(visitor: Visitor, ids: list[str], owner: str) -> None:
    slot = st.container()
    shown = ids[controls.paged(len(ids), FACES_A_PAGE, f"private page of {owner}")]
    with slot:
        face_grid(visitor, shown, f"private faces {owner}")


def _listed(visitor: Visitor) -> list[str]:
    """The latest upload's people first, which a rename does not change."""
    found, sought = visitor.album.people(), visitor.view.get("private find", "", str).casefold()
    names = [name for name in found if len(found) <= CARDS_A_PAGE or sought in name.casefold()]
    return sorted(names, key=lambda name: visitor.album.batch_of(found[name][-1]), reverse=True)


def _name_group(visitor: Visitor, group: str, name: str) -> None:
    visitor.album.name(visitor.album.all_in(group), name)


def _leave_out(visitor: Visitor, group: str) -> None:
    visitor.album.remove(visitor.album.all_in(group))


def _recognizer(workspace: Workspace) -> Recognizer:
    """Of all the visitor's own named photos, whatever the sidebar says."""
    mine = Selection(workspace.visitor.people, None, named_only=True)
    return models.recognizer(replace(workspace, selection=mine).whole(), Settings())


def _model(workspace: Workspace) -> bytes:
    _recognizer(workspace).save(file := io.BytesIO())
    return file.getvalue()
