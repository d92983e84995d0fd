"""Freeing and bounding what Streamlit holds. Every use of its private parts is in this file."""

import asyncio
import ctypes
import gc
import platform
import threading
import time
from functools import cache
from importlib import import_module
from typing import Any

from starlette.exceptions import HTTPException
from streamlit import Page, config
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from facecore.data.bundled import bundled
from facecore.errors import FacecoreError
from facecore.limits import LIMITS
from facecore.photos.cropping import find_faces
from facecore.photos.images import Photo
from facecore.ui.state import visitor

SWEEP_SECONDS = 2
SLOW_IMPORTS = [
    "facecore.methods.estimators.eigenfaces",
    "plotly.graph_objects",
    "pandas",
    "pyarrow",
]

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_untidy = threading.Event()


def run_page(page: Page) -> None:
    """A page may run once for each call of st.navigation, but in a fragment it runs again."""
    page._can_be_called = True
    page.run()


def free_uploads() -> None:
    """Drop this visitor's uploaded files. Streamlit keeps them even when their uploader is gone."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def has_uploads() -> bool:
    context: Any = get_script_run_ctx()
    return bool(context.uploaded_file_mgr.file_storage.get(context.session_id))


def drop_private_widgets() -> None:
    """Streamlit keeps the options and callbacks of every widget that a session has ever shown.

    Those that hold a visitor's data have keys that start with "private", and go once they are gone.
    """
    context: Any = get_script_run_ctx()
    known = context.session_state._state._new_widget_state.widget_metadata
    shown = [name for name in context.shared.widget_ids_this_run.snapshot() if "-private" in name]
    for name in [name for name in known if "-private" in name]:
        if not any(widget in name for widget in shown):
            del known[name]


def collect_soon() -> None:
    """Have what was just dropped freed, even where it sits in a reference cycle."""
    _untidy.set()


@cache
def start_housekeeping() -> None:
    if not Runtime.exists() or type(Runtime.instance()) is not Runtime:  # as under AppTest
        return
    if _GLIBC:  # Left alone, it keeps the arrays that each thread has freed: 400 MB with a class.
        _GLIBC.mallopt(M_MMAP_THRESHOLD, 2**20)
        _GLIBC.mallopt(M_ARENA_MAX, 2)
    runtime = Runtime.instance()
    config.set_option("server.maxUploadSize", LIMITS.upload_megabytes)
    _bound_uploads(runtime._uploaded_file_mgr)
    threading.Thread(target=_keep_house, args=[runtime], name="housekeeping", daemon=True).start()


def _bound_uploads(manager: Any) -> None:
    """Streamlit limits each file, but neither their number nor their total."""
    add_file = manager.add_file

    def add_within_limits(session_id: str, file: UploadedFileRec) -> None:
        try:
            count = len(manager.file_storage.get(session_id, ())) + 1
            LIMITS.check("visitor_photos", count, "The number of files")
            visitor.check_room(manager._total_bytes + len(file.data))
        except FacecoreError as error:
            raise HTTPException(413, str(error)) from None
        add_file(session_id, file)

    manager.add_file = add_within_limits


def _keep_house(runtime: Runtime) -> None:
    # The first page is drawn by now. These load while the visitor reads it.
    for module in SLOW_IMPORTS:
        import_module(module)
    find_faces(Photo(bundled().images[0]), framing="detect")
    find_faces(Photo(bundled().images[0]))
    absent_since: dict[str, float] = {}
    loop = runtime._get_async_objs().eventloop
    while not loop.is_closed():
        asyncio.run_coroutine_threadsafe(_close_absent(runtime, absent_since), loop)
        time.sleep(SWEEP_SECONDS)
        if _untidy.is_set():
            _untidy.clear()
            gc.collect()
            if _GLIBC:
                _GLIBC.malloc_trim(0)


async def _close_absent(runtime: Runtime, absent_since: dict[str, float]) -> None:
    """Close the sessions of closed tabs. Streamlit would wait until another visitor leaves."""
    manager: Any = runtime._session_mgr
    if manager._session_storage._cache.expire():
        collect_soon()
    now = time.monotonic()
    patience = LIMITS.idle_seconds - 3 * SWEEP_SECONDS  # one to notice, to close and to collect
    absent = {info.session.id: info.session for info in manager._session_storage.list()}
    for session_id in absent_since.keys() - absent.keys():
        del absent_since[session_id]
    for session_id, session in absent.items():
        if now - absent_since.setdefault(session_id, now) >= patience:
            runtime.close_session(session_id)
            # The server's loop may still refer to the session, so empty it.
            session.session_state._new_widget_state.widget_metadata.clear()
            session.session_state.clear()
            session._fragment_storage.clear()
            session._client_state.Clear()
            session._browser_queue.clear()
            collect_soon()
