"""The arrays in a .mat, .npy, .npz or .csv file, read within the limits and never with pickle."""

import io
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from itertools import chain

import numpy as np

from facecore.arrays import Numbers
from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE
from facecore.loading import matlab, tables

SUFFIXES = (".mat", ".npy", ".npz")
FEWEST_PIXELS, FEWEST_FACES = 64, 8  # a smaller table holds labels
EDGE = 3  # columns at either end that may hold text
COPIES = 4  # of an array, that exist at once while it becomes faces
MATLAB_SECONDS = 120

Arrays = dict[str, Numbers]


def check_size(size: float) -> None:
    LIMITS.check("memory_megabytes", COPIES * size / MEGABYTE, "The room that its arrays need")


def arrays_in(path: str, content: bytes) -> Arrays:
    """By their names. One that cannot be read without pickle is left out."""
    try:
        if path.lower().endswith(tables.SUFFIXES):
            return _table(content)
        if content.startswith(b"\x93NUMPY"):
            return {"": np.load(io.BytesIO(content), allow_pickle=False)}
        return _npz(content if content.startswith(b"PK") else _from_matlab(content))
    except FacecoreError:
        raise
    except Exception as error:  # each parser has errors of its own
        if "allow_pickle" in str(error):
            raise FacecoreError(
                "It holds Python objects, which could run code. Save arrays of numbers or of "
                "text, as in `labels.astype(str)`."
            ) from None
        raise FacecoreError("It is cut short, damaged, or no array file. Save it again.") from error


def _npz(content: bytes) -> Arrays:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        check_size(sum(member.file_size for member in members))
        if {x.compress_type for x in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise ValueError("NumPy packs in no other way")
        return {
            member.filename[:-4].strip(): np.lib.format.read_array(archive.open(member), False)
            for member in members
        }


def _from_matlab(content: bytes) -> bytes:
    if matlab.is_hdf5(content) and not find_spec("h5py"):
        raise FacecoreError("MATLAB 7.3 files need h5py. Run pip install h5py, or save with -v7.")
    most = LIMITS.memory_megabytes * MEGABYTE // COPIES
    command = [sys.executable, "-P", matlab.__file__, str(most)]
    done = subprocess.run(command, input=content, capture_output=True, timeout=MATLAB_SECONDS)
    if done.returncode == matlab.TOO_LARGE:
        check_size(np.inf)
    done.check_returncode()
    return done.stdout


def _table(content: bytes) -> Arrays:
    """The block of numbers, and each row or column of text beside it."""
    numbers: list[Numbers] = []
    edges: list[list[str]] = []
    others: list[list[str]] = []  # titles, headings, or the whole of a narrow table
    for count, row in enumerate(tables.rows_of(content), 1):
        # Some sets keep all of a face's pixels in one cell.
        if len(row) < FEWEST_PIXELS:
            cells = (x.split() if x.count(" ") >= FEWEST_PIXELS - 1 else [x] for x in row)
            row = [*chain.from_iterable(cells)]
        filled = len(row) - row.count("")
        values = _numbers(row) if filled >= max(FEWEST_FACES, len(row) / 2) else np.array([np.nan])
        if np.isnan(values).mean() > 0.5:
            others.append(row)
            continue
        if len(bad := np.flatnonzero(np.isnan(values[EDGE : filled - EDGE]))):
            column = int(bad[0]) + EDGE
            raise FacecoreError(
                f"Row {count}, column {column + 1} holds {row[column][:20]!r}. Put a number there."
            )
        numbers.append(values)
        edges.append(row[:EDGE] + row[-EDGE:])
        check_size(len(numbers) * values.nbytes)
    if len(numbers) < 2 or max(len(numbers), len(numbers[0])) < FEWEST_PIXELS:
        return _texts(list(tables.rows_of(content)))
    width = Counter(map(len, numbers)).most_common(1)[0][0]
    for count, values in enumerate(numbers, 1):
        if len(values) != width:
            raise FacecoreError(
                f"Row {count} of its numbers has {len(values):,} cells, and the others have "
                f"{width:,}. Mend or remove it."
            )
    block = np.array(numbers)
    ends = [*range(EDGE), *range(width - EDGE, width)]
    if _counts_up(block[0, EDGE:-EDGE]):  # headings that number the columns
        block, edges = block[1:], edges[1:]
    inner = block[:, EDGE:-EDGE]
    if len(block) > 3 and np.allclose(inner[-1], inner[:-1].sum(axis=0), rtol=0.01):  # totals
        block, edges = block[:-1], edges[:-1]
    for place, column in enumerate(ends):
        # Labels may be missing, but not in a column that runs along with the pixels beside it.
        gaps = np.isnan(block[:, column])
        step = np.abs(block[:, column] - block[:, column + (1 if place < EDGE else -1)])
        alike = (step <= np.abs(np.diff(inner)).mean()).mean() > 0.5
        if gaps.any() and alike:
            cell = edges[gaps.argmax()][place]
            raise FacecoreError(f"Column {column + 1} holds {cell[:20]!r}. Put a number there.")
    text = {column: i for i, column in enumerate(ends) if np.isnan(block[:, column]).any()}
    kept = [c for c in range(width) if c not in ends or not (c in text or _counts_up(block[:, c]))]
    found = {f"column {c + 1}": np.array([row[i] for row in edges]) for c, i in text.items()}
    headings = {
        f"row {n}": np.array(row)[kept] for n, row in enumerate(others, 1) if len(row) == width
    }
    return {"": block[:, kept]} | found | headings


def _numbers(row: Sequence[str]) -> Numbers:
    """NaN for a cell that is no number. A comma within a cell is a decimal mark."""
    with suppress(ValueError):
        return np.array(row, float)
    values = np.full(len(row), np.nan)
    for index, cell in enumerate(row):
        with suppress(ValueError):
            values[index] = float(cell.replace(",", ".").replace("−", "-"))
    return values


def _counts_up(values: Numbers) -> bool:
    return len(values) > 2 and bool((np.diff(values) == 1).all())


def _texts(rows: list[list[str]]) -> Arrays:
    if len(rows) == 1:
        return {"": np.array(rows[0])}
    width = min(max(map(len, rows), default=0), FEWEST_PIXELS)
    columns = ([row[c] if c < len(row) else "" for row in rows] for c in range(width))
    return {
        f"column {c}" * (width > 1): np.array([x[:200] for x in cells])
        for c, cells in enumerate(columns, 1)
    }
