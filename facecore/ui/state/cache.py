"""Results kept for reuse: one cache for public faces, one for each visitor, one budget for all.

Streamlit's own caches will not do. They hash large arrays from a sample, any visitor can clear the
global ones, and a dropped connection empties the private ones.
"""

import itertools
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np

from facecore.limits import LIMITS, MEGABYTE, MEMORY_PER_PHOTO_BYTE

T = TypeVar("T")

BASE_BUDGET = 16 * MEGABYTE
SMALLEST_ENTRY = 20_000

_lock = threading.RLock()
_clock = itertools.count()
_caches: WeakSet["Cache"] = WeakSet()


@dataclass
class _Entry:
    value: Any
    size: int
    photo_bytes: int
    used: int


class Cache:
    """When the budget is spent, large and long unused entries go first, from whichever cache."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        with _lock:
            _caches.add(self)

    def get(self, key: Hashable, compute: Callable[[], T], photo_bytes: int = 0) -> T:
        """The value for key. `photo_bytes` is the size of the set that it is computed from."""
        if entry := self._entries.get(key):
            entry.used = next(_clock)
            return entry.value
        value = compute()
        size = max(size_of(value), SMALLEST_ENTRY)
        with _lock:
            self._entries[key] = _Entry(value, size, photo_bytes, next(_clock))
            _trim()
        return value

    def clear(self) -> None:
        with _lock:
            self._entries.clear()


def size_of(value: object, seen: set[int] | None = None) -> int:
    """The bytes of the arrays and strings within a value."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, bytes | str):
        return len(value)
    if isinstance(value, dict):
        value = list(value.values())
    elif type(value).__module__.startswith("facecore") and hasattr(value, "__dict__"):
        value = list(vars(value).values())
    return sum(size_of(part, seen) for part in value) if isinstance(value, list | tuple) else 0


def _trim() -> None:
    held = [(entry, key, cache) for cache in _caches for key, entry in cache._entries.items()]
    # A large set needs room for its models, or every click would fit them again.
    largest = max(entry.photo_bytes for entry, _, _ in held)
    budget = min(BASE_BUDGET + MEMORY_PER_PHOTO_BYTE * largest, LIMITS.memory_megabytes * MEGABYTE)
    excess = sum(entry.size for entry, _, _ in held) - budget
    # A split is as slow to make as a model, and takes a thousandth of the room.
    now = max(entry.used for entry, _, _ in held)
    held.sort(key=lambda item: (item[0].used - now) * item[0].size)
    for entry, key, cache in held[:-1]:
        if excess <= 0:
            break
        excess -= entry.size
        del cache._entries[key]


PUBLIC = Cache()
