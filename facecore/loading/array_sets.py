"""Array files as a set: which arrays hold the faces, and in which layout."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from facecore.arrays import Numbers
from facecore.data.dataset import Skipped, check_shape
from facecore.data.face import BYTE_SPAN, Face
from facecore.errors import FacecoreError
from facecore.limits import LIMITS
from facecore.loading.array_files import arrays_in
from facecore.loading.array_labels import Variable, columns_for, label_readings, tested_in
from facecore.loading.array_layouts import MOST_ROUGHNESS, Layout, layouts
from facecore.loading.array_tables import FEWEST_PIXELS
from facecore.loading.photo_set import FoundPhoto, PhotoSet
from facecore.loading.readings import Reading

MOST_TRIED = 4  # arrays, from the largest down
OTHER_SHAPES = 2
CLOSE = 0.001  # in a layout's faults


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
        variables += [Variable(file, name, _plain(array)) for name, array in arrays.items()]
    large = [v for v in variables if v.numeric and v.array.size >= FEWEST_PIXELS]
    large.sort(key=lambda v: (-v.array.size, -v.array.ndim))
    for main in large[:MOST_TRIED]:
        if not np.isfinite(main.array).all():
            raise FacecoreError(f"{main} holds missing or infinite values. Replace them.")
        if found := layouts(main.array):
            return _Arrays(variables, large, main, found, title, (*unread, *beside)).laid_out(0)
    for file in dict.fromkeys(variable.file for variable in variables):
        shapes = [v.array.shape for v in variables if v.file == file and v.array.ndim]
        sizes = ", ".join(" x ".join(map(str, shape)) for shape in shapes[:5])
        reason = (
            f"It lists no photos, and none of its arrays ({sizes}) shows faces. Give a stack of "
            "images, or each face's pixels in a row or a column."
        )
        unread.append(Skipped(file, reason))
    return None


def _plain(array: Numbers) -> Numbers:
    """Without axes of one, and without the alpha channel of opaque pictures."""
    array = array.squeeze()
    opaque = array.ndim == 4 and array.shape[3] == 4 and (array[..., 3] == array.flat[3:4]).all()
    return array[..., :3] if opaque else array


class _Arrays(NamedTuple):
    variables: list[Variable]
    large: list[Variable]
    main: Variable
    layouts: list[tuple[float, Layout]]
    title: str
    skipped: tuple[Skipped, ...]

    def relaid(self, key: str) -> PhotoSet | None:
        """In the best layout that has every part of the key, or from the array with that key."""
        keys = [layout.key for _, layout in self.layouts]
        if fitting := [other for other in keys if {*key.split("-")} <= {*other.split("-")}]:
            number = keys.index(key if key in keys else fitting[0])
            return replace(self.laid_out(number), close=False)
        for other in self.large:
            if other.key == key and (found := layouts(other.array)):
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
        faces, photos = (Face.of_crop(image, span) for image in values), []
        for part in parts:
            name, tested = str(part), tested_in(self.variables, layout, part)
            photos += [
                FoundPhoto(f"{name}/{n}", (next(faces),), x) for n, x in enumerate(tested, 1)
            ]
        unused = [
            Skipped(str(other), f"It is another array. To use it, read the set as {other.key!r}.")
            for other in self.large
            if other.array.size * 20 > self.main.array.size
            and not any(other is part for part in parts)
        ]
        doubt = " They do not look like faces." * (faults > MOST_ROUGHNESS + 0.1)
        sources = " and ".join(map(str, parts[:3]))
        framing = f"{sources} gave {len(photos):,} {layout.phrase}.{doubt}"
        readings = label_readings(self.variables, layout, parts)
        skipped = (*self.skipped, *unused)
        found = PhotoSet.of(photos, skipped, readings, self.title, framing, ready_made=True)
        others = [pair for pair in self.layouts if pair[1] != layout]
        # The other ways up of this shape, then the next shapes.
        upright = [pair for pair in others[3:] if not pair[1].flipped]
        shown = others[:3] + upright[:OTHER_SHAPES]
        offers = [Reading(x.key, "array", x.phrase, found.readings[0].names) for _, x in shown]
        close = others[0][0] - faults < CLOSE
        first, *rest = found.readings
        listed = (first, *offers, *rest) if close else (first, *rest, *offers)
        return replace(found, readings=listed, close=found.close or close, relaid=self.relaid)

    def _parts(self, layout: Layout) -> list[Variable]:
        """Arrays of equal faces belong together: the parts of a split, or one for each person."""
        equal = [v for v in self.variables if v.numeric and layout.photo_axes(v.array)]
        if self.main.test is not None:
            return sorted((v for v in equal if v.test is not None), key=lambda v: bool(v.test))

        def is_labelled(part: Variable) -> bool:
            return any(len({*x}) < len(x) for _, x in columns_for(self.variables, layout, part))

        # Beside labelled faces, an array without labels is some result, such as their eigenfaces.
        apart = len(equal) < 3 or (is_labelled(self.main) and not all(map(is_labelled, equal)))
        return [self.main] if apart else equal


def _with_span(images: Numbers) -> tuple[Numbers, tuple[float, float]]:
    """The same values as bytes or as floats, and which of them are black and white."""
    darkest, brightest = float(images.min()), float(images.max())
    whole = images.dtype.kind != "f" or not (images % 1).any()
    if whole and darkest >= 0 and 1 < brightest <= 255:
        values, span = images.astype(np.uint8, order="C"), BYTE_SPAN
    else:
        floats = np.result_type(images.dtype.newbyteorder("="), np.float32)
        black = min(darkest, 0)
        usual = (white for white in (1.0, 255.0) if not black and white / 2 < brightest <= white)
        white = next(usual, brightest if brightest > black else brightest + 1)
        values, span = images.astype(floats, order="C"), (black, white)
    values.flags.writeable = False
    return values, span
