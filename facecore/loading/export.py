"""Files to take away: zips, and tables that are safe to open in a spreadsheet."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from facecore.data.dataset import Dataset
from facecore.loading.naming import NAMELESS_FOLDER, folder_name

FORMULA_MARKS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # noqa: RUF001


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return buffer.getvalue()


def dataset_zip(dataset: Dataset) -> bytes:
    """Files such as Ann/Ann_1.jpg, which load back to the same faces, names and split."""

    def files() -> Iterator[tuple[str, bytes]]:
        counts: Counter[str] = Counter()
        for face, name, test in zip(dataset.faces, dataset.names, dataset.held_out, strict=True):
            part = ("test/" if test else "train/") * bool(dataset.held_out.any())
            folder = folder_name(str(name)) if name else NAMELESS_FOLDER
            counts[folder] += 1
            yield f"{part}{folder}/{folder}_{counts[folder]}.{face.suffix}", face.file_bytes()

    return zipped(files())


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
