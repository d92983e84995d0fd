"""The settings that all pages share."""

from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Shape
from facecore.data.dataset import check_shape
from facecore.data.splits import DEFAULT_RATIO, SplitPlan
from facecore.explain.wording import counted
from facecore.methods.eigen import DEFAULT_COMPONENTS
from facecore.ui.state import served_faces
from facecore.ui.state.served_faces import ALL, MINE, SERVED
from facecore.ui.state.view import within
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import controls, keeping
from facecore.ui.workspace import Selection, Workspace

OWN_SIZE = "Their own"
SIZES = [OWN_SIZE, "23x28", "46x56", "64x64", "92x112", "184x224", "300x300"]
SHARE, NUMBER, ODD, OWN_SPLIT = "A share", "A number", "Odd photos", "The set's own"


class Needs(NamedTuple):
    """What a page can work with."""

    least_components: int = 1
    takes_colour: bool = True
    named_only: bool = False


def draw(visitor: Visitor, status: DeltaGenerator, needs: Needs) -> Workspace:
    served = served_faces.faces(status)
    with st.sidebar:
        choice = controls.menu("Faces", [ALL, SERVED, MINE], "faces")
        components = st.container()
        split = st.expander("Training and test photos")
        preparation = st.expander("Preparation")
        keeping.sidebar_controls(visitor)

    mine = None if choice == SERVED else visitor.people
    if choice == MINE and not mine:
        components.caption(
            f"You have added nobody yet, so these are the {served_faces.NAME} faces."
        )
    selection = Selection(mine, None if mine and choice == MINE else served)
    with split:
        plan = _plan(any(part.has_split for part in selection.parts))
    with preparation:
        standardize = controls.toggle("Even out brightness and contrast", "standardize")
        selection = selection._replace(size=_size(selection))
    if needs.takes_colour and any(part.has_colour for part in selection.parts):
        with components:
            selection = selection._replace(colour=controls.toggle("In colour", "colour"))
    asked = controls.view().get("components", DEFAULT_COMPONENTS, within(0, 10**6))
    workspace = Workspace(
        selection, plan, standardize, asked, visitor, status, needs.least_components
    )
    with components:
        _components(workspace.named() if needs.named_only else workspace)
    return workspace


def _plan(has_own_split: bool) -> SplitPlan:
    ways = [OWN_SPLIT] * has_own_split + [SHARE, NUMBER, ODD]
    if controls.view().get("split", "", str) == OWN_SPLIT and not has_own_split:
        controls.view().drop("split")
    way = controls.menu("Train on", ways, "split")
    if way == OWN_SPLIT:
        st.caption("The set came with training and test photos apart.")
        return SplitPlan()
    if way == ODD:
        st.caption("Each person's 1st, 3rd, 5th … photo trains, and the others test.")
        return SplitPlan(odd_even=True)
    if way == SHARE:
        label, default = "Of each person's photos", round(100 * DEFAULT_RATIO)
        percent = controls.slider(label, "train_percent", 10, 100, default, step=5, format="%d%%")
        plan = SplitPlan(ratio=percent / 100)
    else:
        each = controls.number("Photos of each person", "train_each", 1, 1000, 5)
        plan = SplitPlan(per_person=each)
    seed = controls.number(
        "Shuffle with seed", "seed", 0, 10**6, None, placeholder="None: in order"
    )
    return replace(plan, seed=seed)


def _size(selection: Selection) -> Shape | None:
    def shape_of(text: str) -> Shape:
        width, height = map(within(1, 10**5), text.lower().replace("×", "x").split("x"))
        check_shape((height, width), selection.planes)
        return height, width

    shape = controls.view().get("size", None, shape_of)
    text = f"{shape[1]}x{shape[0]}" if shape else OWN_SIZE
    options = SIZES if text in SIZES else [*SIZES, text]

    def menu(initial: str, **widget: Any) -> None:
        st.selectbox(
            "Working size",
            options,
            options.index(initial),
            accept_new_options=True,
            help="Width x height. Type any other, such as 120x150.",
            **widget,
        )

    def write(chosen: str) -> None:
        controls.view().set("size", None if chosen == OWN_SIZE else chosen)

    controls.bound("size", text, menu, tuple(options), write)
    height, width = selection.shape
    st.caption(f"Their own size is {width}x{height}.")
    return shape


def _components(workspace: Workspace) -> None:
    """The view keeps the count that was asked for, so it comes back when the photos allow it."""
    asked, count = workspace.asked_components, workspace.components
    least, most = workspace.least_components, workspace.most_components
    if most > least:
        controls.bound(
            "components",
            count,
            lambda initial, **widget: st.slider("Components", least, most, initial, **widget),
            (least, most),
        )
    if asked < count:
        st.caption("This page needs at least 1 component.")
    elif asked > most and "components" in controls.view():
        st.caption(f"These training photos give {counted(most, 'component')}, and not {asked:,}.")
