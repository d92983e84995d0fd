"""Costly objects, shared between threads."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Generic, TypeVar

import cv2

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
