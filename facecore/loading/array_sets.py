"""Array files as a set: which array holds the faces, and which their labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from facecore.arrays import Numbers
from facecore.data.dataset import Skipped, check_shape, label_text
from facecore.data.face import BYTE_SPAN, Face
from facecore.errors import FacecoreError
from facecore.limits import LIMITS
from facecore.loading.array_files import FEWEST_PIXELS, arrays_in
from facecore.loading.array_layouts import MOST_ROUGHNESS, Layout, layouts
from facecore.loading.labels import name_in
from facecore.loading.naming import clean_name, is_test
from facecore.loading.photo_set import FoundPhoto, PhotoSet
from facecore.loading.readings import Reading

MOST_TRIED = 4  # arrays, from the largest down
MOST_LABELLINGS = 12
OTHER_LAYOUTS = 4
CLOSE = 0.001  # in a layout's faults
LONGEST_RUN = 100  # photos of one person in a row

Names = tuple[str | None, ...]


class Variable(NamedTuple):
    file: str
    name: str
    array: Numbers

    def __str__(self) -> str:
        file = self.file.rpartition("/")[2]
        return clean_name(f"{self.name} in {file}" if self.name else file)

    @property
    def test(self) -> bool | None:
        """As in X_test, trainX and Xtrain."""
        words = re.findall(r"[A-Z]?[a-z]+", f"{self.name} {self.file}")
        roles = (is_test(part) for word in words for part in (word, word[1:], word[:-1]))
        return next((role for role in roles if role is not None), None)


def array_set(
    files: Iterable[tuple[str, bytes]], title: str, unread: list[Skipped], beside: Sequence[Skipped]
) -> PhotoSet | None:
    """None if no array holds faces. Why a file is of no use is added to `unread`."""
    variables = []
    for file, content in files:
        try:
            arrays = arrays_in(file, content)
        except FacecoreError as error:
            unread.append(Skipped(file, str(error)))
            continue
        if not arrays:
            unread.append(Skipped(file, "It is empty, or holds no array of numbers."))
        kinds = {
            n: np.squeeze(a) if len(a.shape) != 3 or len(a) > 1 else a for n, a in arrays.items()
        }
        variables += [Variable(file, n, a) for n, a in kinds.items() if a.dtype.kind in "buifSU"]
    large = [
        v
        for v in variables
        if v.array.ndim > 1 and v.array.size >= FEWEST_PIXELS and v.array.dtype.kind in "uif"
    ]
    large.sort(key=lambda v: (-v.array.size, -v.array.ndim))
    for main in large[:MOST_TRIED]:
        if not np.isfinite(main.array).all():
            raise FacecoreError(f"{main} holds missing or infinite values. Replace them.")
        if found := layouts(main.array):
            return _Arrays(variables, large, main, found, title, (*unread, *beside)).laid_out(0)
    for file in dict.fromkeys(variable.file for variable in variables):
        sizes = [
            " x ".join(map(str, v.array.shape))
            for v in variables
            if v.file == file and v.array.ndim
        ]
        unread.append(
            Skipped(
                file,
                f"It lists no photos, and none of its arrays ({', '.join(sizes[:5])}) shows faces. "
                "Give a stack of images, or each face's pixels in a row or a column.",
            )
        )
    return None


class _Arrays(NamedTuple):
    variables: list[Variable]
    large: list[Variable]
    main: Variable
    layouts: list[tuple[float, Layout]]
    title: str
    skipped: tuple[Skipped, ...]

    def relaid(self, key: str) -> PhotoSet | None:
        """In the best layout that has every part of the key, or from the array of that name."""
        for number, (_, layout) in enumerate(self.layouts):
            if layout.key == key or (
                key not in {x.key for _, x in self.layouts}
                and {*key.split("-")} <= {*layout.key.split("-")}
            ):
                return replace(self.laid_out(number), close=False)
        for other in self.large:
            if other.name == key and (found := layouts(other.array)):
                return self._replace(main=other, layouts=found).laid_out(0)
        return None

    def laid_out(self, number: int) -> PhotoSet:
        faults, layout = self.layouts[number]
        parts = self._parts(layout)
        rows = [layout.rows(part.array) for part in parts]
        images = np.concatenate([layout.images(part) for part in rows])
        LIMITS.check("archive_members", len(images), "The number of faces")
        check_shape(images.shape[1:3], len(images))
        values, span = _with_span(images)
        places = [(part, n) for part, own in zip(parts, rows, strict=True) for n in range(len(own))]
        photos = [
            FoundPhoto(f"{part}/{n + 1}", (Face.of_crop(image, span),), bool(part.test))
            for (part, n), image in zip(places, values, strict=True)
        ]
        unused = [
            Skipped(str(other), f"It is another array. To use it, read the set as {other.name!r}.")
            for other in self.large
            if other.name
            and other.array.size * 20 > self.main.array.size
            and not any(other is part for part in parts)
        ]
        doubt = " They do not look like faces." * (faults > MOST_ROUGHNESS + 0.1)
        framing = f"{' and '.join(map(str, parts[:3]))}: {len(photos):,} {layout.phrase}.{doubt}"
        readings = list(self._labellings(layout, parts, rows))[:MOST_LABELLINGS]
        found = PhotoSet.of(
            photos,
            (*self.skipped, *unused),
            readings or _runs(len(photos)),
            self.title,
            framing,
            True,
        )
        others = [pair for pair in self.layouts if pair[1] != layout]
        # The other ways up of this shape, then the next shapes.
        shown = (
            others[:3] + [pair for pair in others[3:] if not pair[1].flipped][: OTHER_LAYOUTS - 2]
        )
        offers = [Reading(x.key, "array", x.phrase, found.readings[0].names) for _, x in shown]
        close = others[0][0] - faults < CLOSE
        first, *rest = found.readings
        listed = (first, *offers, *rest) if close else (first, *rest, *offers)
        return replace(found, readings=listed, close=found.close or close, relaid=self.relaid)

    def _parts(self, layout: Layout) -> list[Variable]:
        """Arrays of equal faces belong together: the parts of a split, or one for each person."""
        equal = [
            v for v in self.variables if v.array.dtype.kind in "uif" and layout.photo_axes(v.array)
        ]
        if self.main.test is not None:
            return sorted((v for v in equal if v.test is not None), key=lambda v: bool(v.test))
        return equal if len(equal) > 2 else [self.main]

    def _labellings(
        self, layout: Layout, parts: list[Variable], rows: list[Numbers]
    ) -> Iterator[Reading]:
        each = [list(self._labels(layout, *pair)) for pair in zip(parts, rows, strict=True)]
        trained = [found for found, part in zip(each, parts, strict=True) if not part.test]
        for number in range(min(map(len, trained or each))):
            # A test part may come without labels.
            chosen = [
                found[number] if found[number:] else ("", (None,) * len(own))
                for found, own in zip(each, rows, strict=True)
            ]
            source = " and ".join(dict.fromkeys(source for source, _ in chosen[:3] if source))
            names = tuple(name for _, names in chosen for name in names)
            yield Reading(
                f"labels-{number + 1}" if number else "labels", "labels", source, names, 0.95
            )
        if len(parts) > 2 and parts[0].test is None:
            stems = [
                clean_name(part.name or part.file.rpartition("/")[2].rpartition(".")[0])
                for part in parts
            ]
            names = tuple(stem for stem, own in zip(stems, rows, strict=True) for _ in own)
            yield Reading("arrays", "labels", "the arrays' names", names, 0.5)

    def _labels(self, layout: Layout, part: Variable, rows: Numbers) -> Iterator[tuple[str, Names]]:
        """Everything that gives one label for each of a part's faces, and where it is."""
        count = len(rows)
        if layout.label:
            yield (
                f"each face's {layout.label} value",
                _names(rows[:, 0 if layout.label == "first" else -1]),
            )
        for other in self.variables:
            array = other.array
            if array.ndim == 2 and count in array.shape and array.dtype.kind in "buif":
                array = array if len(array) == count else array.T
                if ((array != 0).sum(axis=1) == 1).all():  # one-hot
                    array = array.argmax(axis=1)
            if (
                array.dtype.kind == "U"
                and array.shape == (count + 1,)
                and (array[0] == "0" or array[0] not in array[1:])
            ):
                array = array[1:]  # a heading
            if array.shape != (count,) or (
                other.test is not None and part.test is not None and other.test != part.test
            ):
                continue
            names = self._spelt_out(_names(array))
            # Row numbers and measurements are no labels.
            measured = array.dtype.kind == "f" and (np.nan_to_num(array) % 1).any()
            if not measured and (
                len({*names}) < count or not all(str(n).isdecimal() for n in names)
            ):
                yield str(other), names
        axes = layout.photo_axes(part.array) or ()
        for axis, places in enumerate(np.indices(axes) if len(axes) > 1 else ()):
            yield (
                f"axis {axis + 1 + len(layout.pixel_axes) * (not layout.photos_first)} of {part}",
                _names(places.ravel() + 1),
            )

    def _spelt_out(self, names: Names) -> Names:
        """Numbers, replaced from a list of as many names, such as scikit-learn's `target_names`."""
        numbers = {*names}
        for array in (v.array for v in self.variables if v.array.dtype.kind in "SU"):
            for start in (0, 1) if array.shape == (len(numbers),) else ():
                spelt = {str(n): name for n, name in enumerate(_names(array), start)}
                if spelt.keys() == numbers and len({*spelt.values()}) == len(spelt):
                    return tuple(spelt[str(name)] for name in names)
        return names


def _names(values: Numbers) -> Names:
    return tuple(name_in(label_text(value)) for value in values.tolist())


def _runs(count: int) -> list[Reading]:
    """Without labels, each person's photos may still stand together. That is only ever offered."""
    return [
        Reading(
            f"each-{n}",
            "labels",
            f"the order, {n} photos each",
            _names(np.arange(count) // n + 1),
            -1.5,
        )
        for n in range(2, min(count // 2, LONGEST_RUN) + 1)
        if count % n == 0
    ][:MOST_LABELLINGS]


def _with_span(images: Numbers) -> tuple[Numbers, tuple[float, float]]:
    """The same values as bytes or as floats, and which of them are black and white."""
    darkest, brightest = float(images.min()), float(images.max())
    if (
        darkest >= 0
        and 1 < brightest <= 255
        and (images.dtype.kind != "f" or not (images % 1).any())
    ):
        values, span = images.astype(np.uint8, order="C"), BYTE_SPAN
    else:
        values = images.astype(
            np.result_type(images.dtype.newbyteorder("="), np.float32), order="C"
        )
        usual = (white for white in (1.0, 255.0) if darkest >= 0 and white / 2 < brightest <= white)
        span = (
            min(darkest, 0),
            next(usual, brightest if brightest > min(darkest, 0) else brightest + 1),
        )
    values.flags.writeable = False
    return values, span
