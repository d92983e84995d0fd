"""Loading that a visitor's next click must not interrupt."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import Generic, TypeVar

from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Progress
from facecore.ui.state import turns

T = TypeVar("T")


class Job(Generic[T]):
    """Runs on a thread of its own, and so must not call Streamlit."""

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self._outcome: Future[T] = Future()
        self._done, self._total, self._cancelled = 0, 0, False
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def result(self, status: DeltaGenerator) -> T:
        """Wait for it, showing its progress."""
        with turns.bar(status, "Finding the faces") as draw:
            while wait([self._outcome], timeout=0.1).not_done:
                draw(self._done, self._total)
        return self._outcome.result()

    def cancel(self) -> None:
        self._cancelled = True
        wait([self._outcome])

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            with turns.turn(self._note) as progress:
                self._outcome.set_result(work(progress))
        except Exception as error:
            self._outcome.set_exception(error)

    def _note(self, done: int, total: int) -> None:
        if self._cancelled:
            raise CancelledError
        self._done, self._total = done, total
