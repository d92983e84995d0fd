"""Tables as CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

FORMULA_MARKS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # noqa: RUF001


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """Text that a spreadsheet would run gets an apostrophe in front."""
    text = io.StringIO()
    # Quoting all text also keeps a semicolon in a name from starting a cell of its own.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        map(_inert, row) for row in [header, *rows]
    )
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel garbles accents


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_MARKS) else cell
