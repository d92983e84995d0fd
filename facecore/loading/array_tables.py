"""The arrays in a CSV file: a block of pixels with the columns beside it, or labels alone."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from facecore.arrays import Numbers
from facecore.errors import FacecoreError
from facecore.loading import tables

FEWEST_PIXELS, FEWEST_FACES = 64, 8  # a smaller table holds labels
EDGE = 3  # columns at either end that may hold text

Arrays = dict[str, Numbers]
Row = list[str]


@dataclass
class _Sheet:
    numbers: list[Numbers] = field(default_factory=list)  # each row that is mostly numbers
    first: Row = field(default_factory=list)  # the first of those, as text
    edges: list[Row] = field(default_factory=list)  # the ends of each, as text
    beside: list[Row] = field(default_factory=list)  # its other cells, where one holds all pixels
    others: list[Row] = field(default_factory=list)  # titles, headings, or all of a narrow table

    def add(self, row: Row) -> None:
        if len(row) < FEWEST_PIXELS <= (pixels := max(row, key=len)).count(" ") + 1:
            self.beside.append([cell for cell in row if cell is not pixels])
            row = pixels.strip("[]").replace(", ", " ").split()
        filled = len(row) - row.count("")
        values = _numbers(row) if filled >= max(FEWEST_FACES, len(row) / 2) else np.array([np.nan])
        if np.isnan(values).mean() > 0.5:
            self.others.append(row)
            return
        if len(bad := np.flatnonzero(np.isnan(values[EDGE : filled - EDGE]))):
            count, column = len(self.numbers) + len(self.others) + 1, int(bad[0]) + EDGE
            raise FacecoreError(
                f"Row {count}, column {column + 1} holds {row[column][:20]!r}. Put a number there."
            )
        self.first = self.first or row
        self.numbers.append(values)
        self.edges.append(row[:EDGE] + row[-EDGE:])

    def block(self) -> Numbers:
        width = Counter(map(len, self.numbers)).most_common(1)[0][0]
        for count, values in enumerate(self.numbers, 1):
            if len(values) != width:
                raise FacecoreError(
                    f"Row {count} of its numbers has {len(values):,} cells, and the others have "
                    f"{width:,}. Mend or remove it."
                )
        return np.array(self.numbers)


def table_arrays(content: bytes, check_size: Callable[[float], None]) -> Arrays:
    """By their names. `check_size` is told the bytes that the numbers take so far."""
    sheet = _Sheet()
    for row in tables.rows_of(content):
        sheet.add(row)
        check_size(8 * len(sheet.numbers) * len(sheet.first))
    if len(sheet.numbers) < 2 or max(len(sheet.numbers), len(sheet.first)) < FEWEST_PIXELS:
        return _label_columns(content)
    return _pixels_and_labels(sheet)


def _pixels_and_labels(sheet: _Sheet) -> Arrays:
    block, edges = sheet.block(), sheet.edges
    width = block.shape[1]
    ends = [*range(EDGE), *range(width - EDGE, width)]
    wordy = {n: row for n, row in enumerate(sheet.others, 1) if len(row) == width}
    headings = next(reversed(wordy.values()), [])
    if _counts_up(block[0, EDGE:-EDGE]):  # headings that number the columns
        block, edges, headings = block[1:], edges[1:], sheet.first
    inner = block[:, EDGE:-EDGE]
    if len(block) > 3 and np.allclose(inner[-1], inner[:-1].sum(axis=0), rtol=0.01):  # totals
        block, edges = block[:-1], edges[:-1]
    odd, usual_step, sides = _odd_headings(headings), np.abs(np.diff(inner)).mean(), {}
    for place, column in enumerate(ends):
        # Labels may be missing, but not in a column that runs along with the pixels beside it.
        gaps = np.isnan(block[:, column])
        step = np.abs(block[:, column] - block[:, column + (1 if place < EDGE else -1)])
        if gaps.any() and (step <= usual_step).mean() > 0.5:
            cell = edges[gaps.argmax()][place]
            raise FacecoreError(f"Column {column + 1} holds {cell[:20]!r}. Put a number there.")
        if gaps.any() or column in odd:
            sides[column] = np.array([row[place] for row in edges])
    counters = {column for column in ends if _counts_up(block[:, column])}
    if headings[:1] == [""] and len(np.unique(block[:, 0])) == len(block):
        counters.add(0)  # pandas' index, shuffled
    kept = [column for column in range(width) if column not in sides and column not in counters]
    return {
        "": block[:, kept],
        **{_title(c, headings): cells for c, cells in sides.items() if c not in counters},
        **{f"other {name or 'column'}": cells for name, cells in _texts(sheet.beside).items()},
        **{f"row {n}": np.array(row)[kept] for n, row in wordy.items()},
    }


def _title(column: int, headings: Row) -> str:
    return f"column {column + 1} {''.join(headings[column : column + 1])[:40]}".strip()


def _label_columns(content: bytes) -> Arrays:
    """An empty line may be a missing label, or mere spacing. The number of faces will tell."""
    rows = [*tables.rows_of(content, gaps=True)]
    spaced = {} if all(map(any, rows)) else _texts(rows)
    spaced = {f"{name or 'lines'}, with gaps": cells for name, cells in spaced.items()}
    return spaced | _texts([*filter(any, rows)])


def _odd_headings(headings: Sequence[str]) -> set[int]:
    """Where the pixels' headings differ only in their numbers, the columns with other ones."""
    forms = [re.sub(r"\d+", "0", heading) for heading in headings]
    inner = {*forms[EDGE:-EDGE]}
    return {column for column, form in enumerate(forms) if len(inner) == 1 and form not in inner}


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


def _texts(rows: list[Row]) -> Arrays:
    if len(rows) == 1:
        return {"": np.array(rows[0])}
    width = min(max(map(len, rows), default=0), FEWEST_PIXELS)
    columns = ([row[c] if c < len(row) else "" for row in rows] for c in range(width))
    return {
        f"column {c}" * (width > 1): np.array([x[:200] for x in cells])
        for c, cells in enumerate(columns, 1)
    }
