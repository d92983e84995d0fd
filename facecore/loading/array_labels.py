"""The labels of an array's faces: everything that gives one name for each is a reading."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import permutations
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from facecore.arrays import Numbers
from facecore.data.dataset import label_text
from facecore.loading.array_layouts import Layout
from facecore.loading.labels import ODDS, name_in, odds_of
from facecore.loading.naming import clean_name, is_test, split_column
from facecore.loading.readings import ONLY_OFFERED, Reading

MOST_READINGS = 12
LONGEST_RUN = 100  # photos of one person in a row

Names = tuple[str | None, ...]


class Variable(NamedTuple):
    file: str
    name: str
    array: Numbers

    def __str__(self) -> str:
        file = self.file.rpartition("/")[2]
        return clean_name(f"'{self.name}' in {file}" if self.name else file)

    @property
    def key(self) -> str:
        return self.name or self.file

    @property
    def numeric(self) -> bool:
        """Whether it could hold faces."""
        return self.array.ndim > 1 and self.array.dtype.kind in "uif"

    @property
    def test(self) -> bool | None:
        """As in X_test, trainX, Xtrain and TRAIN."""
        words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", f"{self.name} {self.file}")
        roles = (is_test(part) for word in words for part in (word, word[1:], word[:-1]))
        return next((role for role in roles if role is not None), None)


def label_readings(
    variables: Sequence[Variable], layout: Layout, parts: Sequence[Variable]
) -> list[Reading]:
    """For the faces of `parts`, one after the other. A test part may come without labels."""
    counts = [len(layout.rows(part.array)) for part in parts]
    each = [list(_labels(variables, layout, part)) for part in parts]
    if len(parts) > 1:  # parts of one length fit each other's labels, so y_val goes with X_val
        for found, part in zip(each, parts, strict=True):
            found.sort(key=lambda pair: -SequenceMatcher(None, pair[0], str(part)).ratio())
    trained = [found for found, part in zip(each, parts, strict=True) if not part.test]
    readings = []
    for n in range(min(MOST_READINGS, *map(len, trained or each))):
        pairs = zip(each, counts, strict=True)
        chosen = [found[n] if n < len(found) else ("", (None,) * count) for found, count in pairs]
        source = " and ".join(dict.fromkeys(source for source, _ in chosen[:3] if source))
        names = tuple(name for _, names in chosen for name in names)
        key = f"labels-{n + 1}" if n else "labels"
        row_numbers = len({*names}) == len(names) and all(str(x).isdecimal() for x in names)
        odds = ODDS / 2 if row_numbers else odds_of(names, among_others=False)
        readings.append(Reading(key, "labels", source, names, odds))
    if len(parts) > 2 and parts[0].test is None:
        stems = [part.name or PurePosixPath(part.file).stem for part in parts]
        names = _names(np.repeat(stems, counts))
        readings.append(Reading("arrays", "labels", "the arrays' names", names, ODDS / 2))
    return readings or list(_runs(sum(counts)))[:MOST_READINGS]


def columns_for(
    variables: Sequence[Variable], layout: Layout, part: Variable
) -> list[tuple[Variable, Names]]:
    """Each array that has one value for each face of the part, with those values."""
    count = len(layout.rows(part.array))
    same_part = (v for v in variables if None in (v.test, part.test) or v.test == part.test)
    return [(other, names) for other in same_part if (names := _one_each(other.array, count))]


def tested_in(variables: Sequence[Variable], layout: Layout, part: Variable) -> list[bool]:
    """For each face of the part, whether the set keeps it for testing."""
    count = len(layout.rows(part.array))
    splits = (_split(*pair, part) for pair in columns_for(variables, layout, part))
    return (
        next(filter(None, splits), None) or _listed(variables, count) or [bool(part.test)] * count
    )


def _split(column: Variable, cells: Names, part: Variable) -> list[bool] | None:
    """Beside X_train, the 0 and 1 in y_train are two people, and not a no and a yes."""
    heading = column.array[0] if column.array.shape == (len(cells) + 1,) else column.name
    return split_column(cells, str(heading) if part.test is None else "")


def _listed(variables: Sequence[Variable], count: int) -> list[bool] | None:
    """The split in arrays such as trainIdx and testIdx, which together number each face once."""
    lists = [v for v in variables if v.test is not None and v.array.dtype.kind in "uif"]
    lists = [v for v in lists if v.array.ndim == 1 and len(v.array) < count]
    numbers = np.concatenate([[], *(v.array for v in lists)])
    if not any(np.array_equal(np.sort(numbers), np.arange(count) + first) for first in (0, 1)):
        return None
    sides = np.repeat([bool(v.test) for v in lists], [len(v.array) for v in lists])
    return list(sides[numbers.argsort()].tolist())


def _labels(
    variables: Sequence[Variable], layout: Layout, part: Variable
) -> Iterator[tuple[str, Names]]:
    rows = layout.rows(part.array)
    if layout.label:
        column = rows[:, 0 if layout.label == "first" else -1]
        yield f"each face's {layout.label} value", _names(column)
    columns = [pair for pair in columns_for(variables, layout, part) if not _split(*pair, part)]
    for other, names in columns:
        yield str(other), _spelt_out(names, variables)
    for (index, numbers), (other, names) in permutations(columns[:MOST_READINGS], 2):
        if index.file == other.file != part.file and (order := _row_order(numbers)):
            source = f"{other}, in the order of {index}"
            yield source, _spelt_out(tuple(names[row] for row in order), variables)
    if len(axes := layout.photo_axes(part.array) or ()) > 1:
        first = 1 if layout.photos_first else 1 + len(layout.pixel_axes)
        for axis, places in enumerate(np.indices(axes), first):
            yield f"axis {axis} of {part}", _names(places.ravel() + 1)


def _one_each(array: Numbers, count: int) -> Names | None:
    """The array as so many labels, if it is that."""
    kind = array.dtype.kind
    if kind in "buif" and array.ndim == 2 and count in array.shape:
        array = array if len(array) == count else array.T
        if ((array > 0).sum(axis=1) == 1).all():  # one-hot
            return _names(array.argmax(axis=1))
    if kind in "uif" and array.ndim == 1 and 2 < len(array) < count == array.sum():
        sizes = array.astype(int)  # how many photos each person has
        if (sizes == array).all() and sizes.min() > 0:
            return _names(np.repeat(np.arange(len(sizes)) + 1, sizes))
    one_more = kind == "U" and array.shape == (count + 1,)
    if one_more and (array[0] == "0" or array[0] not in array[1:]):
        array = array[1:]  # under a heading, which pandas may have numbered
    if kind not in "buifSU" or array.shape != (count,):
        return None
    if kind == "f" and (np.nan_to_num(array) % 1).any():  # measurements
        return None
    return _names(array)


def _row_order(numbers: Names) -> list[int] | None:
    """The rows in the order of these numbers, if they are the rows' own numbers, shuffled."""
    values = [int(number) for number in numbers if number and number.isdecimal()]
    order = sorted(range(len(values)), key=values.__getitem__)
    complete = len({*values}) == len(numbers) and max(values) <= len(numbers)
    return order if complete and values != sorted(values) else None


def _spelt_out(names: Names, variables: Sequence[Variable]) -> Names:
    """Numbers, replaced from a list of as many names, such as scikit-learn's `target_names`."""
    numbers = {*names}
    for array in (v.array for v in variables if v.array.dtype.kind in "SU"):
        for start in (0, 1) if array.shape == (len(numbers),) else ():
            spelt = {str(n): name for n, name in enumerate(_names(array), start)}
            if spelt.keys() == numbers and len({*spelt.values()}) == len(spelt):
                return tuple(spelt[str(name)] for name in names)
    return names


def _names(values: Numbers) -> Names:
    distinct, which = np.unique(values, return_inverse=True)
    names = [name_in(label_text(value)) for value in distinct.tolist()]
    return tuple(names[index] for index in which)


def _runs(count: int) -> Iterator[Reading]:
    """Without labels, each person's photos may still stand together. That is only ever offered."""
    for n in range(2, min(count // 2, LONGEST_RUN) + 1):
        if count % n == 0:
            names = _names(np.arange(count) // n + 1)
            yield Reading(f"each-{n}", "labels", f"the order, {n} photos each", names, ONLY_OFFERED)
