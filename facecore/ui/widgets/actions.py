"""Controls that change a visitor's photos. A refusal is shown on the page, and loses nothing."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from facecore.errors import FacecoreError
from facecore.loading.naming import LONGEST_NAME
from facecore.ui.state import housekeeping
from facecore.ui.state.visitor import Visitor


def action(label: str, key: str, act: Callable[[], object], **options: Any) -> None:
    st.button(label, key=key, on_click=_attempt, args=(act,), **options)


def name_field(
    label: str, key: str, act: Callable[[str], object], value: str = "", **options: Any
) -> None:
    def hear() -> None:
        if (name := st.session_state[key].strip()) or value:
            _attempt(lambda: act(name))

    st.text_input(label, value, LONGEST_NAME, key=key, on_change=hear, **options)


def name_menu(
    label: str, key: str, names: Iterable[str], act: Callable[[str], object], **options: Any
) -> None:
    def hear() -> None:
        if name := st.session_state[key]:
            _attempt(lambda: act(name))

    st.selectbox(label, sorted(names, key=str.casefold), None, key=key, on_change=hear, **options)


def _attempt(act: Callable[[], object]) -> None:
    try:
        act()
    except FacecoreError as error:
        Visitor.current().problem = str(error)
    housekeeping.collect_soon()
