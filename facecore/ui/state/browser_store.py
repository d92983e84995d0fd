"""Keeps the album and the browser's copy of it in step.

Each exchange with web/browser_store.js writes the entries that changed here, and reads those that
changed there since the last one. No exchange replaces the whole copy, so neither another tab's
edits nor people who could not be opened are ever overwritten.
"""

import base64
import secrets
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

import streamlit as st

from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE
from facecore.ui.state import browser_format, housekeeping, room, streamlit_private
from facecore.ui.state.album import Album, Entry
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import components

PIECE = 6 * MEGABYTE  # a reply may hold two, and Streamlit takes no message over 25 MB
HINT = "facecore_people"  # a cookie: this browser may hold people
LOOPBACK = ("localhost", "127.0.0.1", "::1")

Place = Literal["device", "tab"]

_STORE = components.component("browser_store")


@dataclass
class Copy:
    """What this session knows of the browser's copy."""

    vault: str = field(default_factory=lambda: secrets.token_hex(16))
    key: str = field(default_factory=browser_format.new_key)
    opened: bool = False  # the browser has this vault
    place: Place | None = None  # None until the visitor says; meanwhile it is the tab
    cursor: int = 0  # the browser's changes are numbered, and these have been read
    loading: bool = False
    refusal: str = ""  # why its people could not be opened
    failed: bool = False  # the browser would not store the last change

    # For the next exchange
    due: bool = True
    move: Place | None = None
    forget: bool = False
    revision: int = -1  # of the album, at the last one

    # Under way
    stamp: int = 0
    order: bytes = b""
    sent: dict[str, Entry | None] = field(default_factory=dict)
    incoming: dict[str, Entry | None] = field(default_factory=dict)
    old: bytearray | None = field(default_factory=bytearray)  # of format 1; None once it is read
    migrated: bool = False
    news: bool = False  # for the page

    @staticmethod
    def current() -> "Copy":
        if "browser_copy" not in st.session_state:
            st.session_state.browser_copy = Copy(loading=st.context.cookies.get(HINT) == "1")
        return st.session_state.browser_copy


def keep() -> bool:
    """Start an exchange if one is due. False while the browser's people are on their way."""
    Copy.current().news = False  # this run draws the whole page anyway
    _exchange()
    return not Copy.current().loading


def keep_on(place: Place) -> None:
    copy = Copy.current()
    copy.place, copy.move, copy.due = place, place, True


def try_again() -> None:
    copy = Copy.current()
    copy.refusal, copy.loading, copy.due = "", True, True


def forget() -> None:
    """Erase the visitor's photos here, in the browser, and in each of its other tabs."""
    _start_anew(Copy(forget=True))


def first_place() -> Place | None:
    """On one's own machine, people stay. On a shared server, the visitor is asked."""
    opened_as = urlsplit(st.context.url or "").hostname
    own_machine = st.get_option("server.address") in LOOPBACK and opened_as in LOOPBACK
    return "device" if own_machine else None


def _start_anew(copy: Copy) -> None:
    Visitor.current().forget()
    streamlit_private.free_uploads()
    for key in [key for key in st.session_state if str(key).startswith("private")]:
        del st.session_state[key]
    st.session_state.browser_copy = copy
    housekeeping.collect_soon()


@st.fragment
def _exchange() -> None:
    streamlit_private.redraw_for_controls()
    copy, album = Copy.current(), Visitor.current().album
    if copy.news:
        st.rerun()
    if copy.due or copy.revision != album.revision:
        _order(copy, album)
    _STORE(key="store", data=copy.order, height=0, on_reply_change=_hear, on_nudge_change=_nudge)


def _order(copy: Copy, album: Album) -> None:
    """It takes the place of an order that is still under way, and repeats that one's changes."""
    copy.due, copy.revision, copy.stamp, copy.sent = False, album.revision, components.stamp(), {}
    records, size = {}, 0
    for entry_id in sorted(album.unsaved):
        entry = copy.sent[entry_id] = album.entries.get(entry_id)
        worth_keeping = entry and (entry.face or entry.person or entry.candidates)
        records[entry_id] = (
            browser_format.seal(copy.key, entry_id, entry) if entry and worth_keeping else b""
        )
        if (size := size + len(records[entry_id])) > PIECE:
            break
    shared = ("stamp", "vault", "key", "opened", "cursor", "move", "forget", "migrated")
    fields = {name: getattr(copy, name) for name in shared} | {
        "place": copy.place or first_place(),
        "writes": [(entry_id, len(record)) for entry_id, record in records.items()],
        "read": not copy.refusal,
        "old_from": None if copy.old is None or copy.refusal else len(copy.old),
        "piece": PIECE,
    }
    copy.order = components.pack(fields, b"".join(records.values()))


def _nudge() -> None:
    """Another tab has changed the copy."""
    Copy.current().due = True


def _hear() -> None:
    copy, visitor = Copy.current(), Visitor.current()
    reply = st.session_state.store.get("reply")
    if not isinstance(reply, dict) or reply.get("stamp") != copy.stamp:
        return
    if reply.get("forgotten"):
        _start_anew(Copy(news=True))
        return
    shown = _shown(copy, visitor)
    copy.stamp = components.stamp()
    copy.order = components.pack({"stamp": copy.stamp})  # which ends the reply's repetition
    if reply.get("failed"):
        copy.failed, copy.loading = copy.failed or bool(copy.sent), False
    else:
        _take(copy, visitor, reply)
    copy.sent = {}
    now = _shown(copy, visitor)
    copy.news = now != shown or bool(visitor.notices)


def _shown(copy: Copy, visitor: Visitor) -> tuple[object, ...]:
    """What a page shows of the copy. The question of where to keep it follows `opened`."""
    return copy.loading, copy.opened, copy.place, copy.refusal, copy.failed, visitor.album.revision


def _take(copy: Copy, visitor: Visitor, reply: dict[str, Any]) -> None:
    album, unread = visitor.album, False
    if reply.get("vault") and (reply["vault"], reply.get("key")) != (copy.vault, copy.key):
        # The browser had a vault already, and wrote nothing. All that is here goes into that one.
        copy.vault, copy.key, copy.cursor = str(reply["vault"]), str(reply.get("key")), 0
        copy.sent = {}
        album.unsaved |= album.entries.keys()
    elif reply.get("place") == copy.move:
        copy.move = None
    copy.opened, copy.forget, copy.failed = bool(reply.get("vault")), False, False
    copy.place = copy.move or (reply["place"] if reply.get("place") in ("device", "tab") else None)
    try:
        if not copy.refusal:
            unread = _read(copy, visitor, reply) | _read_format_1(copy, visitor, reply)
    except FacecoreError as error:
        copy.refusal, copy.cursor, copy.incoming = str(error), 0, {}
        copy.old = copy.old and bytearray()
    album.unsaved -= {key for key, sent in copy.sent.items() if album.entries.get(key) is sent}
    copy.loading = unread and (copy.loading or not album.entries)
    copy.due = unread or bool(album.unsaved) or (copy.migrated and bool(copy.sent))
    copy.migrated = copy.migrated and copy.due


def _read(copy: Copy, visitor: Visitor, reply: dict[str, Any]) -> bool:
    """Open a piece of records, and tell whether more follow. The album gets them all at once."""
    sealed, start, opened, damaged = base64.b64decode(reply["sealed"]), 0, [], set()
    for entry_id, size in reply["records"]:
        entry_id, record = str(entry_id), sealed[start : (start := start + size)]
        entry = browser_format.unseal(copy.key, entry_id, record) if record else None
        if entry:
            opened += entry.parts
        if entry or not record:
            copy.incoming[entry_id] = entry
        else:
            damaged.add(entry_id)
    LIMITS.check("visitor_photos", sum(map(bool, copy.incoming.values())), "Their number")
    room.admit(opened)
    copy.cursor = int(reply.get("cursor", 0))
    if not reply.get("more"):
        visitor.album.receive(copy.incoming)
        copy.incoming = {}
    if damaged:
        visitor.notices.append(
            f"{len(damaged):,} of the faces kept in this browser could not be read. "
            "Add their photos again."
        )
        if opened:  # so the key is sound, and these records are beyond repair
            visitor.album.unsaved |= damaged
    return bool(reply.get("more"))


def _read_format_1(copy: Copy, visitor: Visitor, reply: dict[str, Any]) -> bool:
    """Its people join the album, and are saved as any addition is. Then its key is dropped."""
    if copy.old is None or reply.get("old") is None:
        return False
    copy.old += (piece := base64.b64decode(reply["old"]))
    room.check_room(len(copy.old))
    if len(piece) == PIECE:
        return True
    entries = browser_format.unseal_format_1(str(reply.get("old_key")), bytes(copy.old))
    if visitor.album.add(entries):
        visitor.album.edits.pop()  # it is no edit of the visitor's
    if not entries:
        visitor.notices.append("The people kept in this tab could not be read. Add them again.")
    copy.old, copy.migrated = None, True
    return True
