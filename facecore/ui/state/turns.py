"""Heavy work takes turns, so that memory stays bounded and no visitor holds up the rest."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Progress
from facecore.threads import WORKERS

SLICE_SECONDS = 1.5  # a longer job lets those who wait go first
PATIENCE_SECONDS = 0.4  # a shorter one shows no progress bar
REDRAW_SECONDS = 0.1

_workers = threading.Semaphore(min(max(WORKERS, 2), 4))
_turnstile = threading.Lock()  # without it, a job that gives up its turn would take it right back
_thread = threading.local()


def _wait() -> None:
    with _turnstile:
        _workers.acquire()
    _thread.since = time.monotonic()


@contextmanager
def turn(report: Progress) -> Iterator[Progress]:
    """Wait for a turn. The job gives way when it reports its progress."""

    def progress(done: int, total: int) -> None:
        report(done, total)
        if time.monotonic() - _thread.since > SLICE_SECONDS:
            _workers.release()
            _wait()

    if getattr(_thread, "since", None) is not None:  # a job within a job
        yield progress
        return
    _wait()
    try:
        yield progress
    finally:
        _thread.since = None
        _workers.release()


@contextmanager
def bar(status: DeltaGenerator, label: str, *, slow: bool = False) -> Iterator[Progress]:
    """A progress bar in `status`, which shows once the work has taken a while."""
    next_drawing, drawn = time.monotonic() + PATIENCE_SECONDS, slow

    def draw(done: int, total: int) -> None:
        nonlocal next_drawing, drawn
        if time.monotonic() > next_drawing:
            status.progress(min(done / max(total, 1), 1.0), f"{label}: {done:,} of {total:,}")
            next_drawing, drawn = time.monotonic() + REDRAW_SECONDS, True

    if slow:
        status.progress(0.0, f"{label}…")
    try:
        yield draw
    finally:
        if drawn:
            status.empty()
