"""Ways to part each person's photos into training and test photos.

Exact duplicates count once and stay on one side. A photo in which no face was found keeps its
place. Everybody keeps at least one training photo, so a person with one photo is never tested.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Indices, Names
from facecore.data.dataset import Dataset
from facecore.errors import FacecoreError

DEFAULT_RATIO = 0.7
UNTESTABLE = (
    "Measuring accuracy needs somebody with at least two different photos: one to learn from and "
    "one to test. Put each person's photos in a folder with their name, or name them like "
    "Ann_1.jpg."
)


class Split(NamedTuple):
    train: Indices
    test: Indices
    faceless: Names  # whose test photos showed no face; they count as wrong


def holdout(
    faces: Dataset,
    ratio: float = DEFAULT_RATIO,
    *,
    per_person: int | None = None,
    seed: int | None = None,
) -> Split:
    """Train on each person's first photos: a ratio of them, rounded down, or `per_person`.

    With a seed, each person's photos are shuffled first.
    """
    if not 0 < ratio <= 1 or (per_person is not None and per_person < 1):
        raise FacecoreError("Train on a ratio above 0 and up to 1, or on 1 or more photos each.")
    places = _Places(faces, seed)
    rounded_down = np.floor(places.count * ratio + 1e-9)  # 100 * 0.29 is 28.999...
    return places.split(places.rank >= (per_person or np.maximum(rounded_down, 1)))


def folds(faces: Dataset, count: int, seed: int | None = None) -> list[Split]:
    """Stratified folds: each photo is tested once, and each person is spread evenly over them."""
    if count < 2:
        raise FacecoreError("Cross-validation needs at least 2 folds.")
    places = _Places(faces, seed)
    testable = np.flatnonzero(places.count > 1)
    in_turn = testable[np.lexsort((places.rank[testable], places.person[testable]))]
    dealt = np.arange(len(in_turn)) % count
    fold = np.full(len(places.rank), -1)
    fold[in_turn] = dealt[np.lexsort((dealt, places.person[in_turn]))]
    return [places.split(fold == number) for number in range(min(count, len(in_turn)))]


def leave_one_out(faces: Dataset) -> Sequence[Split]:
    """One split for each photo."""
    return _EachPhoto(_Places(faces, None))


def shuffles(
    faces: Dataset,
    count: int,
    ratio: float = DEFAULT_RATIO,
    *,
    per_person: int | None = None,
    seed: int = 0,
) -> list[Split]:
    """Holdout splits shuffled with `seed`, `seed + 1` and so on."""
    return [holdout(faces, ratio, per_person=per_person, seed=seed + i) for i in range(count)]


class _Places:
    """The distinct photos and then the faceless ones, each ranked among its person's photos."""

    def __init__(self, faces: Dataset, seed: int | None) -> None:
        distinct, self.place_of_photo = np.unique(faces.originals, return_inverse=True)
        faceless = [entry for entry in faces.skipped if entry.person is not None]
        self.faceless = np.array([entry.person for entry in faceless], str)
        order = np.concatenate([distinct, [entry.position - 0.5 for entry in faceless]])
        if seed is not None:
            order = np.random.default_rng(seed).random(len(order))
        names = np.concatenate([faces.labels[distinct], self.faceless])
        _, self.person, counts = np.unique(names, return_inverse=True, return_counts=True)
        self.count = counts[self.person]
        starts = np.cumsum(counts) - counts
        self.rank = np.lexsort((order, self.person)).argsort() - starts[self.person]

    def split(self, tested: NDArray[np.bool_]) -> Split:
        photos = tested[self.place_of_photo]
        if photos.all():
            raise FacecoreError("No face was found in any training photo. Train on more photos.")
        faceless = self.faceless[tested[len(tested) - len(self.faceless) :]]
        return Split(np.flatnonzero(~photos), np.flatnonzero(photos), faceless)


class _EachPhoto(Sequence[Split]):
    """Makes each split when asked, since together they grow with the square of the photos."""

    def __init__(self, places: _Places) -> None:
        self.places, self.testable = places, np.flatnonzero(places.count > 1)

    def __len__(self) -> int:
        return len(self.testable)

    def __getitem__(self, index: Any) -> Any:
        return self.places.split(np.arange(len(self.places.rank)) == self.testable[index])
