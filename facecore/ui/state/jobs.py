"""Heavy work takes turns, so that memory stays bounded and no visitor holds up the rest."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from functools import cache
from typing import Generic, TypeVar

from streamlit.delta_generator import DeltaGenerator
from threadpoolctl import ThreadpoolController

from facecore.arrays import Progress, silent
from facecore.threads import WORKERS

T = TypeVar("T")

SLICE_SECONDS = 3  # a longer job lets those who wait go first
LONGEST_SLICE_SECONDS = 20  # of the server's processor time, which other programs do not stretch
PATIENCE_SECONDS = 0.4  # a shorter one shows no progress bar
REDRAW_SECONDS = 0.1

_workers = threading.Semaphore(min(max(WORKERS, 2), 4))
_turnstile = threading.Lock()  # without it, a job that gives up its turn would take it right back
# A job that gives way keeps its memory, and on a busy machine even the short ones would.
_pauses = threading.Semaphore(1)
_thread = threading.local()
_sharing, _running = threading.Lock(), 0


def crowded() -> bool:
    """Whether somebody is waiting for a turn."""
    return _turnstile.locked()


def _wait() -> None:
    with _turnstile:
        _workers.acquire()
    _share_cores(+1)
    _thread.since, _thread.used = time.monotonic(), time.process_time()


def _leave() -> None:
    _share_cores(-1)
    _workers.release()


def _share_cores(change: int) -> None:
    """Jobs that each spread their matrix products over every core only get in each other's way."""
    global _running
    with _sharing:
        before, _running = _running, _running + change
        if max(before, _running) > 1:
            _blas().limit(limits=max(WORKERS // _running, 1))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _give_way() -> None:
    _leave()
    _wait()


@contextmanager
def turn(report: Progress) -> Iterator[Progress]:
    """Wait for a turn. The job gives way when it reports its progress."""

    def progress(done: int, total: int) -> None:
        report(done, total)
        spent = time.monotonic() - _thread.since
        if spent > SLICE_SECONDS and _pauses.acquire(blocking=False):
            _give_way()
            _pauses.release()
        elif time.process_time() - _thread.used > LONGEST_SLICE_SECONDS:
            _give_way()

    with one_turn():
        if _thread.since is None:
            _wait()
        yield progress


@contextmanager
def one_turn() -> Iterator[None]:
    """A turn that is taken within is kept to the end.

    A page that queued again for each of its models would hold the earlier ones while it waited.
    """
    if hasattr(_thread, "since"):
        yield
        return
    _thread.since = None
    try:
        yield
    finally:
        if _thread.since is not None:
            _leave()
        del _thread.since


@contextmanager
def bar(status: DeltaGenerator | None, label: str, *, slow: bool = False) -> Iterator[Progress]:
    """A progress bar in `status`, which shows once the work has taken a while."""
    if status is None:
        yield silent
        return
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


class Job(Generic[T]):
    """Work that the next click must not interrupt. It has its own thread, and so draws nothing."""

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self._outcome: Future[T] = Future()
        self._done, self._total, self._cancelled = 0, 0, False
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def result(self, status: DeltaGenerator | None) -> T:
        """Wait for it, showing its progress."""
        with bar(status, "Finding the faces") as draw:
            while wait([self._outcome], timeout=0.1).not_done:
                draw(self._done, self._total)
        return self._outcome.result()

    def cancel(self) -> None:
        self._cancelled = True
        wait([self._outcome])

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            with turn(self._note) as progress:
                self._outcome.set_result(work(progress))
        except Exception as error:
            self._outcome.set_exception(error)

    def _note(self, done: int, total: int) -> None:
        if self._cancelled:
            raise CancelledError
        self._done, self._total = done, total
