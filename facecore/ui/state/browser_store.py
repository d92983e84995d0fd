"""Keeps a visitor's people in their browser tab, and brings them back after a reload."""

import base64

import streamlit as st

from facecore.errors import FacecoreError
from facecore.limits import MEGABYTE, MEMORY_PER_PHOTO_BYTE
from facecore.ui.state import backup
from facecore.ui.state.visitor import Visitor, check_room
from facecore.ui.widgets import components

PIECE = 8 * MEGABYTE  # Streamlit takes no message over 25 MB from a browser

_KEEPER = components.component("keeper")


@st.fragment
def keep() -> None:
    """Order the browser to "restore" in a new session, and to "save" or "erase" on a change."""
    state, visitor = st.session_state, Visitor.current()
    if visitor.unsaved and not visitor.people:
        state.pop("keeper_pieces", None)
        _order(order="erase")
    elif visitor.unsaved and visitor.people and "keeper_pieces" not in state:
        key, sealed = backup.seal(visitor.people)
        _order(sealed, order="save", key=key)
    elif "keeper_order" not in state:
        _order(order="restore", start=0, length=PIECE)
    visitor.unsaved = False  # a change during a restore is saved at its end
    _KEEPER(key="keeper", data=state.keeper_order[1], height=0, on_reply_change=_hear)
    if state.pop("keeper_news", False):
        st.rerun()


def _order(payload: bytes = b"", **fields: object) -> None:
    stamp = components.stamp()
    st.session_state.keeper_order = stamp, components.pack(fields | {"stamp": stamp}, payload)


def _hear() -> None:
    state, visitor = st.session_state, Visitor.current()
    reply = state.keeper.get("reply")
    if not isinstance(reply, dict) or reply.get("stamp") != state.keeper_order[0]:
        return
    _order()
    if reply.get("failed"):
        _tell(
            "This browser will not store your people, so a reload would lose them. "
            "Download them on the People page."
        )
    elif "sealed" in reply:
        try:
            _restore(visitor, str(reply.get("key")), str(reply["sealed"]))
        except FacecoreError as error:
            _tell(f"Your people are still in this tab, but cannot be opened now. {error}")


def _restore(visitor: Visitor, key: str, piece: str) -> None:
    state = st.session_state
    sealed = state.pop("keeper_pieces", bytearray())
    check_room(MEMORY_PER_PHOTO_BYTE * len(sealed))
    try:
        sealed += (new := base64.b64decode(piece))
        if len(new) == PIECE:
            state.keeper_pieces = sealed
            _order(order="restore", start=len(sealed), length=PIECE)
            return
        people = backup.unseal(key, bytes(sealed))
    except ValueError:
        _tell("The people kept in this tab could not be read. Add them again.")
        visitor.unsaved = True
        return
    changed = visitor.people is not None
    visitor.add(people)
    visitor.unsaved, state.keeper_news = changed, True


def _tell(notice: str) -> None:
    Visitor.current().notices.append(notice)
    st.session_state.keeper_news = True
