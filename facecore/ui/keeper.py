"""Keeps a visitor's people in their browser tab, and brings them back after a reload."""

import base64

import streamlit as st

from facecore.errors import FacecoreError
from facecore.ui import backup, browser
from facecore.ui.visitor import Visitor

_KEEPER = browser.component("keeper")


@st.fragment
def keep() -> None:
    """Order the browser to "restore" in a new session, and to "save" or "erase" on a change."""
    state, visitor = st.session_state, Visitor.current()
    if visitor.unsaved:
        visitor.unsaved = False
        order = {"order": "erase", "stamp": browser.stamp()}
        sealed = b""
        if visitor.people:
            key, sealed = backup.seal(visitor.people)
            order |= {"order": "save", "key": key}
        state.keeper_order = order["stamp"], browser.pack(order, sealed)
    elif "keeper_order" not in state:
        order = {"order": "restore", "stamp": browser.stamp()}
        state.keeper_order = order["stamp"], browser.pack(order)
    _KEEPER(key="keeper", data=state.keeper_order[1], height=0, on_reply_change=_hear)
    if state.pop("keeper_news", False):
        st.rerun()


def _hear() -> None:
    state, visitor = st.session_state, Visitor.current()
    reply = state.keeper.get("reply")
    if not isinstance(reply, dict) or reply.get("stamp") != state.keeper_order[0]:
        return
    state.keeper_order = None, browser.pack({"stamp": browser.stamp()})
    if reply.get("failed"):
        visitor.notices.append(
            "This browser will not store your people, so a reload would lose them. "
            "Download them on the People page."
        )
        state.keeper_news = True
    elif "sealed" in reply:
        state.keeper_news = True
        _restore(visitor, str(reply.get("key")), str(reply["sealed"]))


def _restore(visitor: Visitor, key: str, sealed: str) -> None:
    was_empty = visitor.people is None
    try:
        people = backup.unseal(key, base64.b64decode(sealed))
    except ValueError:
        visitor.notices.append("The people kept in this tab could not be read. Add them again.")
        visitor.unsaved = True
        return
    try:
        visitor.add(people)
        visitor.unsaved = not was_empty
    except FacecoreError as error:
        visitor.notices.append(f"Your people are still in this tab, but cannot be opened. {error}")
