"""The server's one background thread. It warms up, and then frees what visitors leave behind."""

import ctypes
import gc
import logging
import platform
import threading
import time
from collections.abc import Callable
from functools import cache

from facecore.limits import LIMITS
from facecore.ui.state import streamlit_private

SWEEP_SECONDS = 2

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_untidy = threading.Event()


def collect_soon() -> None:
    """Have what was just dropped freed, even where it sits in a reference cycle."""
    _untidy.set()


@cache
def start(warm_up: Callable[[], None]) -> None:
    if not streamlit_private.has_server():
        return
    if _GLIBC:  # Left alone, it keeps the arrays that each thread has freed: 400 MB with a class.
        _GLIBC.mallopt(M_MMAP_THRESHOLD, 2**20)
        _GLIBC.mallopt(M_ARENA_MAX, 2)
    streamlit_private.bound_uploads()
    threading.Thread(target=_keep_house, args=[warm_up], name="housekeeping", daemon=True).start()


def _keep_house(warm_up: Callable[[], None]) -> None:
    try:
        warm_up()
    except Exception:  # visitors' data must be freed all the same
        logging.getLogger("facecore").exception("Warming up failed.")
    absent = streamlit_private.AbsentSessions()
    patience = LIMITS.idle_seconds - 3 * SWEEP_SECONDS  # one to notice, to close and to collect
    while absent.server_is_running:
        if absent.close_after(patience):
            collect_soon()
        time.sleep(SWEEP_SECONDS)
        if _untidy.is_set():
            _untidy.clear()
            gc.collect()
        if _GLIBC:  # a class at work leaves 60 MB of freed pages behind
            _GLIBC.malloc_trim(0)
