"""Text files of rows and columns, as spreadsheets save them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator

import charset_normalizer

from facecore.errors import FacecoreError

SUFFIXES = (".csv", ".tsv", ".txt")
_CODECS = ["utf_8", "utf_16", "cp1252"]  # almost any bytes pass for the last
_LINES_TRIED = 50


def text_of(content: bytes) -> str:
    readable = charset_normalizer.from_bytes(content, threshold=9, cp_isolation=_CODECS)
    if not readable:
        raise FacecoreError("It is not text. Save it as CSV in UTF-8.")
    return str(min(readable, key=lambda text: _CODECS.index(text.encoding)))


def rows_of(content: bytes, *, gaps: bool = False) -> Iterator[list[str]]:
    """The rows that hold something, with their cells trimmed. With `gaps`, those between too."""
    lines = text_of(content).strip("\r\n").splitlines(keepends=True)
    tried = [line for line in lines if line.strip()][-_LINES_TRIED:]

    def regularity(delimiter: str) -> tuple[bool, int]:
        """Whether it parts most lines, and in how many it gives the same number of cells."""
        widths = Counter(len(row) for row in _cells(tried, delimiter) if len(row) > 1)
        return widths.total() > len(tried) / 2, max(widths.values(), default=0)

    try:
        # In a tie the comma yields, since it may be a decimal mark or part of a name.
        delimiter = max("\t;|,", key=regularity)
        if not regularity(delimiter)[0] and regularity(" ")[0]:
            delimiter = " "
        rows = ([cell.strip() for cell in row] for row in _cells(lines, delimiter))
        yield from (row for row in rows if gaps or any(row))
    except csv.Error as error:
        raise FacecoreError(f"It is no table ({error}). Save it as CSV.") from None


def _cells(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        lines = map(str.strip, lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
