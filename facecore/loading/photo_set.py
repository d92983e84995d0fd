"""What was found in some files. Any reading of it becomes a Dataset without decoding them again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from facecore.arrays import Shape
from facecore.data.dataset import Dataset, Skipped, own_shape
from facecore.data.face import Face
from facecore.errors import FacecoreError
from facecore.loading.likeness import right_faces
from facecore.loading.naming import natural_key, stem_of
from facecore.loading.readings import ONLY_OFFERED, Reading, ranked

NO_FACE = "No face was found. Use a clearer photo, or crop it by hand."
MOST_LISTED = 6  # readings, besides one person and no names


class FoundPhoto(NamedTuple):
    file: str
    faces: tuple[Face, ...]  # the main one first
    held_out: bool = False


@dataclass(frozen=True)
class PhotoSet:
    """photos : in order, faceless ones included.
    readings : those worth offering, the one in force first.
    close : whether the second is nearly as good, so that the user should be asked.
    framing : a sentence on how the faces were cut out, or laid out in an array.
    """

    photos: tuple[FoundPhoto, ...]
    skipped: tuple[Skipped, ...]
    readings: tuple[Reading, ...]
    close: bool
    framing: str
    ready_made: bool
    possible: Mapping[str, Reading] = field(repr=False)
    files: tuple[Path, ...] = field(default=(), repr=False)  # those on a disk that were read
    # An array's other layouts give other faces. Its photos keep their order.
    relaid: Callable[[str], "PhotoSet | None"] | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls,
        photos: Sequence[FoundPhoto],
        skipped: Sequence[Skipped],
        readings: Sequence[Reading],
        title: str,
        framing: str,
        ready_made: bool,
    ) -> "PhotoSet":
        """With the readings ranked. `title` names the person, if all photos are of one."""
        none = Reading("none", "none", "no names", (None,) * len(photos))
        one = Reading("one", "one", "all one person", (title,) * len(photos))
        # In a photo of several people, the main face need not be the one that is named.
        faces = [photo.faces[0] if len(photo.faces) == 1 else None for photo in photos]
        order, close = ranked([*readings, none], faces)
        listed = order[:MOST_LISTED]
        listed += [one] if none in listed else [one, none]
        possible = {reading.key: reading for reading in (*readings, one, none)}
        return cls((*photos,), (*skipped,), (*listed,), close, framing, ready_made, possible)

    @property
    def nbytes(self) -> int:
        return sum(face.nbytes for photo in self.photos for face in photo.faces)

    def naming(self, known: Collection[str]) -> "PhotoSet":
        """In the reading that finds the most of these people, as a test set must."""

        def found(reading: Reading) -> int:
            return len({*reading.names} & {*known})

        best = max((one for one in self.possible.values() if one.odds > ONLY_OFFERED), key=found)
        if found(best) > 2 * found(self.readings[0]):
            return self.read_as(best.key)
        return replace(self, close=False) if found(best) else self

    def read_as(self, key: str | None) -> "PhotoSet":
        """With another reading in force. A layout and names are joined by a comma."""
        if not key:
            return self
        first, _, rest = key.partition(",")
        if reading := self.possible.get(first):
            others = (other for other in self.readings if other.key != first)
            changed = replace(self, readings=(reading, *others), close=False)
            return changed.read_as(rest)
        if self.relaid and (other := self.relaid(first)):
            return replace(other, files=self.files).read_as(rest)
        keys = ", ".join(reading.key for reading in self.readings)
        raise FacecoreError(f"This set cannot be read as {first!r}. Use one of {keys}.")

    @cached_property
    def choices(self) -> list[int | None]:
        """For each photo, which of its faces is the named person's. None: that is unclear."""
        people: defaultdict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(self.readings[0].names):
            if name:
                people[name].append(index)
        chosen: list[int | None] = [0] * len(self.photos)
        # A group photo may be filed under each of its people. Those who are also seen alone choose
        # first, and the others choose among the faces that are left.
        taken: set[bytes] = set()
        for indices in sorted(people.values(), key=lambda x: not self._seen_alone(x)):
            left = [_without(self.photos[index].faces, taken) for index in indices]
            for index, faces, choice in zip(indices, left, right_faces(left), strict=True):
                chosen[index] = (
                    choice if choice is None else self.photos[index].faces.index(faces[choice])
                )
                if choice is not None and len(faces) > 1:
                    taken.add(faces[choice].file_bytes())
        return chosen

    def _seen_alone(self, indices: Sequence[int]) -> bool:
        return any(len(self.photos[index].faces) == 1 for index in indices)

    def remarks(self) -> list[str]:
        """A line for each photo of several people whose main face may not be the named one."""
        lines = []
        for photo, name, choice in zip(
            self.photos, self.readings[0].names, self.choices, strict=True
        ):
            if len(photo.faces) > 1 and choice != 0:
                took = "the main one, which may not be" if choice is None else "the one most like"
                lines.append(f"{photo.file} shows {len(photo.faces)} faces. Took {took} {name}.")
        return lines

    def dataset(
        self, key: str | None = None, *, shape: Shape | None = None, colour: bool = False
    ) -> Dataset:
        """One face for each photo, at the set's own size unless `shape` is given."""
        if key:
            return self.read_as(key).dataset(shape=shape, colour=colour)
        reading, order = self.readings[0], list(range(len(self.photos)))
        tested = [photo.held_out for photo in self.photos]
        if all(tested):  # a test folder that is loaded alone is simply a set
            tested = [False] * len(tested)
        if not self.relaid:
            labels = [n or stem_of(p.file) for n, p in zip(reading.names, self.photos, strict=True)]
            order.sort(key=lambda i: (natural_key(labels[i]), labels[i], tested[i]))
        kept: list[int] = []
        faceless = []
        for index in order:
            if self.photos[index].faces:
                kept.append(index)
            else:
                name, file = reading.names[index], self.photos[index].file
                faceless.append(Skipped(file, NO_FACE, name, len(kept), tested[index]))
        if not kept:
            raise nothing_usable([*faceless, *self.skipped])
        faces = [self.photos[index].faces[self.choices[index] or 0] for index in kept]
        split = f" The set keeps {sum(tested):,} of them for testing." if any(tested) else ""
        return Dataset.of(
            faces,
            [reading.names[index] or "" for index in kept],
            [self.photos[index].file for index in kept],
            [*faceless, *self.skipped],
            shape=shape or own_shape(faces),
            colour=colour,
            held_out=[tested[index] for index in kept],
            reading=f"{reading.sentence} {self.framing}{split}",
        )


def _without(faces: Sequence[Face], taken: Collection[bytes]) -> Sequence[Face]:
    return [face for face in faces if len(faces) > 1 and face.file_bytes() not in taken] or faces


def nothing_usable(skipped: Sequence[Skipped]) -> FacecoreError:
    reasons = " ".join(f"{entry.file}: {entry.reason}" for entry in skipped[:3])
    more = f" And {len(skipped) - 3:,} more." if len(skipped) > 3 else ""
    return FacecoreError(f"No usable photo. {reasons or 'There are no files. Add some.'}{more}")
