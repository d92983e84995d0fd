"""The memory that all visitors' faces take together, against the host's limit.

A thing counts once, from when it is admitted until it is freed, however many sessions share it.
"""

import threading
import weakref
from collections.abc import Iterable
from typing import Protocol

from facecore.data.face import STANDARD_SHAPE, Face
from facecore.limits import LIMITS, MEGABYTE, MEMORY_PER_PHOTO_BYTE


class Kept(Protocol):
    @property
    def nbytes(self) -> int: ...


_lock = threading.Lock()
_sizes: dict[int, int] = {}


def admit(things: Iterable[Kept | None]) -> None:
    """Count these in, or refuse them all."""
    with _lock:
        new = {id(thing): thing for thing in things if thing and id(thing) not in _sizes}
        if new:
            check_room(sum(map(_size, new.values())))
        for identity, thing in new.items():
            _sizes[identity] = _size(thing)
            weakref.finalize(thing, _sizes.pop, identity).atexit = False


def check_room(extra_bytes: int) -> None:
    needed = sum(_sizes.copy().values()) + extra_bytes
    LIMITS.check("memory_megabytes", needed / MEGABYTE, "The memory for all visitors' photos")


def _size(thing: Kept) -> int:
    """A face brings its working image, its descriptions and its share of the models."""
    if not isinstance(thing, Face):
        return thing.nbytes
    height, width = thing.shape if thing.ready_made else STANDARD_SHAPE
    return thing.nbytes + MEMORY_PER_PHOTO_BYTE * height * width
