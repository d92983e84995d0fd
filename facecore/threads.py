"""Sharing work and costly objects between threads."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Generic, TypeVar

import cv2

from facecore.arrays import Progress

T = TypeVar("T")

WORKERS = min(cv2.getNumberOfCPUs(), 8)  # OpenCV's count honours a container's quota


class Pool(Generic[T]):
    """Lends each object to one thread at a time, and makes no more than `size`."""

    def __init__(self, make: Callable[[], T], size: int = WORKERS) -> None:
        self._make = make
        self._idle: list[T] = []
        self._places = threading.Semaphore(size)

    @contextmanager
    def borrowed(self) -> Iterator[T]:
        with self._places:
            try:
                item = self._idle.pop()
            except IndexError:
                item = self._make()
            try:
                yield item
            finally:
                self._idle.append(item)


def once(make: Callable[[], T]) -> Callable[[], T]:
    """As `functools.cache`, but threads that ask together wait for one result."""
    cached, lock = cache(make), threading.Lock()

    def result() -> T:
        with lock:
            return cached()

    return result


def in_parallel(work: Callable[[T], object], items: Sequence[T], progress: Progress) -> None:
    """Share the items out among the cores. An error from `progress` stops the rest."""
    workers = ThreadPoolExecutor(WORKERS)
    try:
        for done, _ in enumerate(workers.map(work, items), 1):
            progress(done, len(items))
    finally:
        workers.shutdown(cancel_futures=True)
