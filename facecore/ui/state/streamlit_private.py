"""Every use of Streamlit's private parts, each with the reason why nothing public will do."""

import asyncio
import re
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException
from streamlit.file_util import get_static_dir
from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from facecore.errors import FacecoreError
from facecore.limits import LIMITS
from facecore.ui.state import room

_refusals: dict[str, str] = {}  # by session


def came_through_history() -> bool:
    """Whether Back or Forward asked for this run.

    `st.query_params` looks the same then as when a quick second click still carries the old URL.
    """
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def redraw_for_controls() -> None:
    """In a fragment's run, draw the whole page if one of the page's controls was used too.

    The browser sends all that happens in one moment together, and then asks for the fragment alone.
    `st.rerun` would forget which button was pressed.
    """
    context: Any = get_script_run_ctx()
    if not context.fragment_ids_this_run:
        return
    state = context.session_state._state
    widgets = state._new_widget_state
    used = [
        widgets.get_serialized(name)
        for name, widget in widgets.widget_metadata.items()
        if not widget.fragment_id and name in widgets.states and state._widget_changed(name)
    ]
    if used:
        whole, pressed = state._build_full_app_rerun(context), WidgetStates(widgets=used)
        context.script_requests.request_rerun(replace(whole, replay_trigger_states=pressed))


def free_uploads() -> None:
    """Drop this visitor's uploaded files. Streamlit keeps them even when their uploader is gone."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def refused_upload() -> str:
    """Why a file was turned away. The uploader gives only the others, and says nothing."""
    context = get_script_run_ctx()
    return _refusals.pop(context.session_id, "") if context else ""


def has_uploads() -> bool:
    """An uploader tells of its files only once the script has reached it."""
    context: Any = get_script_run_ctx()
    return bool(context.uploaded_file_mgr.file_storage.get(context.session_id))


def drop_private_widgets() -> None:
    """Streamlit keeps the options and callbacks of every widget that a session has ever shown.

    Deleting a key from `st.session_state` drops only its value. Widgets that hold a visitor's data
    have keys that start with "private", and go here once they have left the page. So do those
    whose keys end in a serial number, which are never shown again.
    """
    context: Any = get_script_run_ctx()
    known = context.session_state._state._new_widget_state.widget_metadata
    passing = re.compile(r"-private| \d{16}$").search
    shown = list(filter(passing, context.shared.widget_ids_this_run.snapshot()))
    for name in list(filter(passing, known)):
        if not any(widget in name for widget in shown):
            del known[name]


@cache
def plotly_scripts() -> list[str]:
    """The names of Streamlit's copy of Plotly, which it offers no way to load ahead."""
    return [path.name for path in Path(get_static_dir()).glob("static/js/PlotlyChart.*.js")]


def has_server() -> bool:
    """Under AppTest, `streamlit.runtime.exists` is true of a stand-in."""
    return Runtime.exists() and type(Runtime.instance()) is Runtime


def bound_uploads() -> None:
    """Streamlit's configuration limits each file, but neither their number nor their total."""
    manager: Any = Runtime.instance()._uploaded_file_mgr
    add_file = manager.add_file

    def add_within_limits(session_id: str, file: UploadedFileRec) -> None:
        try:
            count = len(manager.file_storage.get(session_id, ())) + 1
            LIMITS.check("visitor_photos", count, "The number of files")
            room.check_room(manager._total_bytes + len(file.data))
        except FacecoreError as error:
            _refusals[session_id] = str(error)
            raise HTTPException(413, str(error)) from None
        add_file(session_id, file)

    manager.add_file = add_within_limits


class AbsentSessions:
    """The sessions of closed tabs.

    `server.disconnectedSessionTTL` lets them expire only when some later visitor leaves.
    """

    def __init__(self) -> None:
        self._runtime = Runtime.instance()
        self._loop = self._runtime._get_async_objs().eventloop
        self._absent_since: dict[str, float] = {}

    @property
    def server_is_running(self) -> bool:
        return not self._loop.is_closed()

    def close_after(self, seconds: float) -> bool:
        """Close those that have been absent so long, and tell whether there were any."""
        return asyncio.run_coroutine_threadsafe(self._close(seconds), self._loop).result()

    async def _close(self, seconds: float) -> bool:
        manager: Any = self._runtime._session_mgr
        closed, now = bool(manager._session_storage._cache.expire()), time.monotonic()
        absent = {info.session.id: info.session for info in manager._session_storage.list()}
        self._absent_since = {name: self._absent_since.get(name, now) for name in absent}
        for name, session in absent.items():
            if now - self._absent_since[name] >= seconds:
                self._runtime.close_session(name)
                _refusals.pop(name, None)
                # The server's loop may still refer to the session, so empty it.
                session.session_state._new_widget_state.widget_metadata.clear()
                session.session_state.clear()
                session._fragment_storage.clear()
                session._client_state.Clear()
                session._browser_queue.clear()
                closed = True
        return closed
