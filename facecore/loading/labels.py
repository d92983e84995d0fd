"""A labels file: a table in which one column lists photos. Every other column is a reading."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import PurePosixPath

from facecore.data.dataset import Skipped
from facecore.loading.naming import FLAGS, clean_name, is_test, part_in, split_column, stem_of
from facecore.loading.readings import Reading

MOST_COLUMNS = 50
MOST_PEOPLE = 500  # with a column each
ODDS = 0.95  # a little above those of folders
# In capitals or in small letters alone where they are also names, as Na and Nan are.
_MISSING = re.compile(r"NA|na|NaN|NAN|nan|(?i:#?n/a|null|none|unknown)|[-?]?")

Table = tuple[str, list[list[str]]]  # a file's path, and its rows


def name_in(cell: str) -> str | None:
    """As spreadsheets and pandas write a label: 1.0 is 1, and NA is none."""
    name = clean_name(re.sub(r"^(-?\d+)[.,]0+$", r"\1", re.sub("[ \xa0]+", " ", cell)))
    return None if _MISSING.fullmatch(name) else name


def label_readings(
    tables: Sequence[Table], paths: Sequence[str], skipped: list[Skipped]
) -> tuple[list[Reading], list[bool]]:
    """The readings and, where the tables have a split, whether each photo is a test photo.

    Tables that list different photos, such as train.csv and test.csv, are read as one.
    What is of no use in them is added to `skipped`.
    """
    index = _Index(paths if tables else ())
    sides = _sides([file for file, _ in tables])
    merged: list[tuple[list[str], list[str], dict[int, list[str]], set[int]]] = []
    for file, rows in tables:
        header, listed, absent = _listing(rows, index, file.rpartition("/")[0])
        if not listed or (file not in sides and not any(map(any, listed.values()))):
            reason = "It is not a photo, nor a table of these photos' files and their names."
            skipped.append(Skipped(file, reason))
            continue
        if absent:
            reason = f"{len(absent):,} of its rows fit no photo, or several: {absent[0][:100]}"
            skipped.append(Skipped(file, reason))
        free = (entry for entry in merged if not entry[2].keys() & listed.keys())
        if (entry := next(free, None)) is None:
            merged.append(entry := ([], header, {}, set()))
        entry[0].append(file.rpartition("/")[2])
        entry[2].update(listed)
        if sides.get(file):
            entry[3].update(listed)
    readings: list[Reading] = []
    split: list[bool] = []
    for files, header, listed, tested in merged:
        columns = []
        for heading, cells in _columns(header, [listed.get(n, []) for n in range(len(paths))]):
            if in_test := split_column(cells, heading):
                tested |= {photo for photo, test in enumerate(in_test) if test}
            else:
                columns.append((f"the column {heading} of ", _names(cells)))
        if tested and not split:
            split = [photo in tested for photo in range(len(paths))]
        several = len(columns) > 1
        choices = [(where * several, names, odds_of(names, several)) for where, names in columns]
        # As with a first and a last name, or a name in a file whose cells are parted by spaces.
        if len(worded := [names for _, names in columns if _in_words(names)]) > 1:
            joined = [" ".join(filter(None, words)) for words in zip(*worded, strict=True)]
            choices.append(("the words of ", _names(joined), ODDS - 0.15))
        for where, names, odds in choices:
            key = f"labels-{len(readings) + 1}" if readings else "labels"
            odds = odds if len({*names} - {None}) > 1 else ODDS / 2
            readings.append(Reading(key, "labels", where + " and ".join(files[:3]), names, odds))
    return readings, split


def _columns(header: list[str], rows: list[list[str]]) -> list[tuple[str, list[str]]]:
    """Those that hold something. A column of yes and no for each person makes one of names."""
    turned = islice(zip_longest(header, *rows, fillvalue=""), MOST_PEOPLE)
    columns = [
        (clean_name(heading) or str(number), cells)
        for number, (heading, *cells) in enumerate(turned, 1)
        if any(cells)
    ]
    flagged = [pair for pair in columns if all(x.lower() in FLAGS for x in {*pair[1]} if x)]
    ticked = [
        [heading for heading, cells in flagged if FLAGS.get(cells[photo].lower())]
        for photo in range(len(rows))
    ]
    if header and len(flagged) > 1 and max(map(len, ticked)) == 1:
        others = [pair for pair in columns if pair not in flagged]
        columns = [("headings", [*map("".join, ticked)]), *others]
    return columns[:MOST_COLUMNS]


def _sides(files: Sequence[str]) -> dict[str, bool]:
    """The tables that list one side of a split, and whether that is the test side."""
    stems = {file: PurePosixPath(file).stem for file in files}
    sides = {file: side for file, stem in stems.items() if (side := part_in(stem)) is not None}
    # Without a list for training, dev_team.csv is no list for testing.
    return {f: side for f, side in sides.items() if False in sides.values() or is_test(stems[f])}


def _names(cells: Sequence[str]) -> tuple[str | None, ...]:
    """Each in its first spelling, whatever the case."""
    first: dict[str, str] = {}
    spelt = {cell: name_in(cell) for cell in dict.fromkeys(cells)}
    spelt = {cell: name and first.setdefault(name.casefold(), name) for cell, name in spelt.items()}
    return tuple(map(spelt.get, cells))


def odds_of(names: Sequence[str | None], among_others: bool) -> float:
    """Numbers beside other columns may be ages, say, and so count a little less than folders."""
    return ODDS + 0.05 if _in_words(names) else ODDS - 0.17 * among_others


def _in_words(names: Sequence[str | None]) -> bool:
    return not any(name and name.isdecimal() for name in {*names})


def _listing(
    rows: list[list[str]], index: "_Index", folder: str
) -> tuple[list[str], dict[int, list[str]], list[str]]:
    """The header, each listed photo's row without its file, and the files that were not found."""
    widest = min(max(map(len, rows), default=0), MOST_COLUMNS)
    found = [
        index.find([row[column] if column < len(row) else "" for row in rows], folder)
        for column in range(widest)
    ]

    def worth(column: int) -> tuple[int, int]:
        """Row numbers can pass for photos called 1.jpg, but a column with extensions is surer."""
        cells = (row[column] for row in rows if column < len(row))
        return len({*found[column]} - {None}), sum(not cell.isdecimal() for cell in cells)

    if not widest or not worth(key := max(range(widest), key=worth))[0]:
        return [], {}, []
    listed: dict[int, list[str]] = {}
    for photo, row in zip(found[key], rows, strict=True):
        if photo is not None:
            # What two rows say differently of one photo is not known.
            pairs = zip(row, listed.get(photo, row), strict=False)
            listed[photo] = [a if a == b and i != key else "" for i, (a, b) in enumerate(pairs)]
    start = next(number for number, photo in enumerate(found[key]) if photo is not None)
    below = zip(rows[start:], found[key][start:], strict=True)
    absent = [
        row[key]
        for row, photo in below
        if photo is None and any(row[key + 1 :] + row[:key]) and key < len(row)
    ]
    return rows[start - 1] if start else [], listed, absent


class _Index:
    """Finds a photo by any ending of its path that is its alone, with or without its extension."""

    def __init__(self, paths: Sequence[str]) -> None:
        pairs = [(end, i) for i, path in enumerate(paths) for end in dict.fromkeys(_endings(path))]
        counts = Counter(ending for ending, _ in pairs)
        self._photos = {ending: photo for ending, photo in pairs if counts[ending] == 1}

    def find(self, cells: Sequence[str], folder: str) -> list[int | None]:
        """A photo goes to the cells that fit it best: the row of a lost b/1.jpg is not a/1.jpg."""
        fits = [self._fit(f"{folder}/{cell}") if cell else (0, None) for cell in cells]
        best = {photo: depth for depth, photo in sorted(fits, key=lambda fit: fit[0])}
        return [photo if depth == best[photo] else None for depth, photo in fits]

    def _fit(self, path: str) -> tuple[int, int | None]:
        """How many folders the path shares with a photo, and that photo."""
        fits = (
            (end.count("/"), self._photos[end]) for end in _endings(path) if end in self._photos
        )
        return next(fits, (0, None))


def _endings(path: str) -> Iterator[str]:
    """Longest first. A spreadsheet turns 007 into 7."""
    tidy = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    *folders, file = [part for part in tidy.split("/") if part not in ("", ".", "..")] or [""]
    stem = stem_of(file)
    for start in range(len(folders) + 1):
        for name in file, stem.lstrip("0") or "0" if stem.isdecimal() else stem:
            yield "/".join([*folders[start:], name])
