"""Where a visitor's people are kept, and the ways to undo, download and forget."""

from functools import partial

import streamlit as st

from facecore.loading.export import dataset_zip
from facecore.ui.state import browser_store
from facecore.ui.state.browser_store import Copy, Place
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import components, show
from facecore.ui.widgets.actions import action

PLACES: dict[Place, str] = {"device": "On this device", "tab": "For this tab alone"}
KEPT = {
    "device": "kept in this browser, across tabs and restarts",
    "tab": "kept until this tab closes",
}


def loading() -> None:
    st.info("Opening the people kept in this browser…", icon="spinner")


def news(visitor: Visitor) -> None:
    """What any page must say: that people are not kept or not opened, or the question of where."""
    copy = Copy.current()
    if copy.refusal:
        show.problem(
            "Your people are safe in this browser, but cannot be opened now. Whatever you add "
            f"will join them. {copy.refusal}"
        )
        st.button("Try again", icon=":material/refresh:", on_click=browser_store.try_again)
    if copy.failed:
        show.problem(
            "This browser will not store your last change, so a reload would lose it. "
            "Download your people on the People page."
        )
    elif visitor.people and copy.opened and copy.place is None:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                "**Where should this browser keep your people?** If others use this device, "
                "choose the tab.",
                width="stretch",
            )
            for place, label in PLACES.items():
                st.button(label, key=f"keep {place}", on_click=browser_store.keep_on, args=[place])


def whereabouts() -> str:
    copy = Copy.current()
    return "not kept" if copy.failed else KEPT[copy.place or browser_store.first_place() or "tab"]


def place_button() -> None:
    copy = Copy.current()
    if copy.place:
        other: Place = "tab" if copy.place == "device" else "device"
        label = f"Keep {PLACES[other].lower()}"
        st.button(label, type="tertiary", on_click=browser_store.keep_on, args=[other])


def undo_button(visitor: Visitor, place: str) -> None:
    def undo() -> None:
        visitor.album.undo()
        visitor.deselect()

    if edits := visitor.album.edits:
        action(f"Undo {edits[-1].title}", f"undo {place}", undo, icon=":material/undo:")


def forget_button(visitor: Visitor, place: str) -> None:
    key = f"forget {place} {visitor.upload_round}"
    popover = st.popover("Forget my photos", icon=":material/delete:", key=key, on_change="rerun")
    if not popover.open:
        return
    with popover:
        st.markdown(
            "This erases your people and photos from the server, and from every tab of this "
            "browser. **It cannot be undone.**"
        )
        if people := visitor.people:
            build = partial(dataset_zip, people)
            components.download("Download them first", "people.zip", build, key=key)
        st.button(
            "Yes, forget them", type="primary", key=f"{key} yes", on_click=browser_store.forget
        )


def sidebar_controls(visitor: Visitor) -> None:
    undo_button(visitor, "sidebar")
    if visitor.album.revision or visitor.queries or visitor.upload or Copy.current().opened:
        forget_button(visitor, "sidebar")
