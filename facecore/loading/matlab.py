"""Turns a MATLAB file on standard input into an .npz file on standard output.

It runs as a process of its own, because a damaged file can crash the parsers, which are written in
C. Its argument is the most bytes that the file may unpack to.
"""

import io
import math
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

TOO_LARGE = 3  # an exit status
_COMPRESSED = 15


def classic(content: bytes, most: int) -> Iterator[tuple[str, Any]]:
    from scipy.io import loadmat

    place = 128
    while content[126:128] == b"IM" and place + 8 <= len(content):
        kind, size = struct.unpack_from("<II", content, place)
        if kind == _COMPRESSED:  # it starts with its unpacked size
            start = zlib.decompressobj().decompress(content[place + 8 : place + 4096], 8)
            if (most := most - struct.unpack("<II", start)[1]) < 0:
                sys.exit(TOO_LARGE)
        place += 8 + size
    variables = loadmat(io.BytesIO(content), simplify_cells=True)
    for name, value in variables.items():
        if not name.startswith("__"):
            yield from _plain(name, value, most // len(variables))


def _plain(name: str, value: Any, most: int) -> Iterator[tuple[str, Any]]:
    """Structs become their fields, cells of equal things a stack, and other cells stay apart."""
    if hasattr(value, "toarray"):  # a sparse matrix
        if 8 * math.prod(value.shape) > most:
            sys.exit(TOO_LARGE)
        value = value.toarray()
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = {key: [item[key] for item in value] for key in value[0]}
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _plain(f"{name}.{key}", part, most // len(value))
    elif len(shapes := {np.shape(item) for item in _cells(value)}) < 2:
        yield name, np.array(np.asarray(value).tolist() if shapes else value)
    else:
        for number, cell in enumerate(cells := [*_cells(value)], 1):
            yield from _plain(f"{name}{{{number}}}", cell, most // len(cells))


def _cells(value: Any) -> Any:
    if isinstance(value, list):
        return value
    return value.flat if np.asarray(value).dtype == object and np.ndim(value) else ()


def is_hdf5(content: bytes) -> bool:
    return b"\x89HDF" in (content[:4], content[512:516])


def hdf5(content: bytes, most: int) -> Iterator[tuple[str, Any]]:
    """Version 7.3, which stores the axes in reverse."""
    import h5py

    def values(item: Any) -> Any:
        nonlocal most
        if item.external or item.is_virtual:  # these would read other files
            raise ValueError("it refers to another file")
        if (most := most - item.nbytes) < 0:
            sys.exit(TOO_LARGE)
        array = np.asarray(item[()]).T
        if h5py.check_ref_dtype(item.dtype):
            return np.array([values(file[cell]) for cell in array.flat])
        if item.attrs.get("MATLAB_class") == b"char":
            return np.array(["".join(map(chr, row)) for row in array]).squeeze()
        return array

    with h5py.File(io.BytesIO(content)) as file:
        items: dict[str, Any] = {}
        file.visititems(items.__setitem__)
        for name, item in items.items():
            if isinstance(item, h5py.Dataset) and not name.startswith("#"):
                with suppress(ValueError):  # as are cells of different sizes
                    yield name.replace("/", "."), values(item)


if __name__ == "__main__":
    given, packed = sys.stdin.buffer.read(), io.BytesIO()
    read = hdf5 if is_hdf5(given) else classic
    found = {name: array for name, array in read(given, int(sys.argv[1])) if array.dtype != object}
    np.savez(packed, **{f"{name} ": array for name, array in found.items()})  # never an argument's
    sys.stdout.buffer.write(packed.getvalue())
