"""The settings that all pages share. They survive a page switch, and stand in the URL."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from facecore.methods.eigen import DEFAULT_COMPONENTS
from facecore.ui.state import housekeeping, served_faces, streamlit_private
from facecore.ui.state.served_faces import ALL, MINE, SERVED
from facecore.ui.state.visitor import Visitor
from facecore.ui.workspace import MOST_COMPONENTS, Plan, Selection, Workspace

SIZES = {
    f"{w}x{h}": (h, w) for w, h in [(23, 28), (46, 56), (64, 64), (92, 112), (184, 224), (300, 300)]
}
IN_URL: dict[str, Any] = {"bind": "query-params"}


def draw(visitor: Visitor, status: DeltaGenerator, link: dict[str, str]) -> Workspace:
    st.session_state.update(visitor.changes)
    visitor.changes.clear()
    served = served_faces.faces(status)
    with st.sidebar:
        choice = st.selectbox("Faces", [ALL, SERVED, MINE], key="faces", **IN_URL)
        count_slot = st.container()
        with st.expander("Training and test photos"):
            plan = _plan()
        with st.expander("Preparation"):
            standardize = st.toggle("Even out brightness and contrast", key="standardize", **IN_URL)
            size = st.selectbox(
                "Working size",
                list(SIZES),
                index=3,
                key="size",
                help="Width x height. Crops are kept at 92x112, so a larger size adds no detail.",
                **IN_URL,
            )
        if visitor.people or visitor.queries:
            forget_button("sidebar")

    mine = None if choice == SERVED else visitor.people
    if choice == MINE and not mine:
        count_slot.caption(
            f"You have added nobody yet, so these are the {served_faces.NAME} faces."
        )
    selection = Selection(mine, None if mine and choice == MINE else served, SIZES[size])
    workspace = Workspace(selection, plan, standardize, 1, visitor, status)
    with count_slot:
        return replace(workspace, components=_components(workspace.most_components, link))


def change(**settings: object) -> None:
    """Set shared controls from a page, for the next run."""
    Visitor.current().changes.update(settings)


def forget_button(key: str) -> None:
    st.button("Forget my photos", icon=":material/delete:", key=f"forget {key}", on_click=_forget)


def link_problems(link: dict[str, str]) -> list[str]:
    """A notice if a control did not take the value that the link gave it."""
    state = st.session_state
    refused = [
        f"`{key}`"
        for key, text in link.items()
        if key.isidentifier() and key in state and str(state[key]).casefold() != text.casefold()
    ]
    notice = f"This link's {', '.join(refused)} made no sense here, so it was reset."
    return [notice] if refused else []


def _forget() -> None:
    Visitor.current().forget()
    streamlit_private.free_uploads()
    housekeeping.collect_soon()
    for key in [key for key in st.session_state if str(key).startswith("private")]:
        del st.session_state[key]
    change(faces=ALL)


def _plan() -> Plan:
    by = st.radio("Train on", ["A share", "A number"], key="split", horizontal=True, **IN_URL)
    ratio, per_person = 0.7, None
    if by == "A share":
        label = "Of each person's photos"
        ratio = st.slider(label, 10, 100, 70, 5, "%d%%", key="train_percent", **IN_URL) / 100
    else:
        per_person = st.number_input(
            "Photos of each person", 1, 1000, 5, key="train_each", **IN_URL
        )
    seed = st.number_input(
        "Shuffle with seed", 0, 10**6, None, placeholder="None: in order", key="seed", **IN_URL
    )
    return Plan(ratio, per_person, seed)


def _components(most: int, link: dict[str, str]) -> int:
    """The photos cap the count that the visitor chose. It comes back when they allow it."""
    state = st.session_state
    if link.get("components", "") in map(str, range(1, MOST_COMPONENTS + 1)):
        state.wanted_components = int(link.pop("components"))
    elif state.get("components", 0) != state.get("shown_components", 0) and "components" in state:
        state.wanted_components = state.components
    if most < 2:
        return 1
    state.shown_components = count = min(state.get("wanted_components", DEFAULT_COMPONENTS), most)
    default = min(DEFAULT_COMPONENTS, most)
    in_url = st.query_params.get("components", str(default))
    if state.get("components") != count or in_url != str(count):
        state.components = count
    st.slider("Components", 1, most, default, key="components", **IN_URL)
    return count
