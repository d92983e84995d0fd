"""Ways to part each person's photos into training and test photos.

Copies of a photo count once and stay on one side. A photo in which no face was found keeps its
place. Everybody keeps at least one training photo, so a person with one photo is never tested.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def split_at(faces: Dataset, train: ArrayLike, test: ArrayLike) -> Split:
    """Your own split, as indices from 0 or as masks."""
    try:
        train, test = (np.unique(np.arange(len(faces))[np.asarray(part)]) for part in (train, test))
    except IndexError:
        raise FacecoreError(
            f"Give some whole indices from 0 to {len(faces) - 1}, or a mask of {len(faces)}."
        ) from None
    if len(both := np.intersect1d(train, test)):
        raise FacecoreError(f"Photo {both[0]} is on both sides. Test only on photos not learned.")
    if not len(train):
        raise FacecoreError("There are no training photos. Choose some.")
    return Split(train, test, np.array([], str))


def with_test_set(training: Dataset, test: Dataset) -> Dataset:
    """One set, whose own split learns from `training`, less its test folder, and tests `test`."""
    if not training.people.keys() & {*test.names.tolist()}:
        ours, theirs = (", ".join([*faces.people][:3]) for faces in (training, test))
        raise FacecoreError(
            f"The test set ({theirs}) names nobody of the training set ({ours}). Name its photos "
            "in the same way."
        )
    if training.held_out.any():
        training = training.subset(~training.held_out)
    if training.span != test.span and 0.25 < training.unit / test.unit < 4:
        # Two files of one kind of values differ only in their brightest pixel.
        test = test.changed(faces=[replace(face, span=training.span) for face in test.faces])
    faceless = [entry._replace(held_out=True) for entry in test.skipped]
    test = test.changed(held_out=True, skipped=faceless)
    first, second = (x.at_shape(training.shape, colour=training.colour) for x in (training, test))
    return first + second


def own_split(faces: Dataset) -> Split:
    """The split that the set came with. A copy of a training photo is not tested."""
    if not faces.has_split:
        raise FacecoreError("This set has no split of its own. Make one with `holdout`.")
    train = np.flatnonzero(~faces.held_out)
    unseen = ~np.isin(faces.originals, faces.originals[train])
    if not unseen.any():
        raise FacecoreError("Every test photo is a copy of a training photo. Test on other photos.")
    faceless = [entry.person for entry in faces.skipped if entry.person and entry.held_out]
    return Split(
        train, np.flatnonzero(faces.held_out & faces.named & unseen), np.array(faceless, str)
    )


def odd_and_even(faces: Dataset) -> Split:
    """Train on each person's 1st, 3rd, 5th ... photo, and test on the 2nd, 4th, 6th ..."""
    places = _Places(faces, None)
    return places.split(places.rank % 2 == 1)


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


def _shuffled_like(faces: Dataset, split: Split, seed: int) -> Split:
    """A shuffle that tests as many of each person's photos as `split` does."""
    tested = Counter([*faces.labels[np.unique(faces.originals[split.test])], *split.faceless])
    places = _Places(faces, seed)
    return places.split(places.rank >= places.count - [tested[name] for name in places.names])


@dataclass(frozen=True)
class SplitPlan:
    """How to split any set: the one choice that page and command both make.

    Give at most one of the first five. With none, and no seed, a set's own split is used where
    it has one, and otherwise the default ratio.
    """

    ratio: float | None = None
    per_person: int | None = None
    odd_even: bool = False
    folds: int | None = None
    leave_one_out: bool = False
    shuffles: int | None = None  # of the one split, with as many photos on each side
    seed: int | None = None

    def once(self) -> "SplitPlan":
        """The plan without its repeats."""
        return replace(self, folds=None, leave_one_out=False, shuffles=None)

    def is_own(self, faces: Dataset) -> bool:
        return self == SplitPlan() and faces.has_split

    def split(self, faces: Dataset) -> Split:
        """The one split, for work that has no use for repeats."""
        return self.once().splits(faces)[0]

    def splits(self, faces: Dataset) -> Sequence[Split]:
        """Folds and leave-one-out outrank the rest, so `replace` can add them to any plan."""
        if self.leave_one_out:
            return leave_one_out(faces)
        if self.folds:
            return folds(faces, self.folds, self.seed)
        if self.shuffles and self._fixed_split(faces):
            split, first = self.split(faces), self.seed or 0
            return [_shuffled_like(faces, split, first + i) for i in range(self.shuffles)]
        if self.shuffles:
            return shuffles(
                faces, self.shuffles, self._ratio, per_person=self.per_person, seed=self.seed or 0
            )
        if self.odd_even:
            return [odd_and_even(faces)]
        if self.is_own(faces):
            return [own_split(faces)]
        return [holdout(faces, self._ratio, per_person=self.per_person, seed=self.seed)]

    def describe(self, faces: Dataset) -> str:
        """A phrase to quote beside a figure."""
        shuffled = "" if self.seed is None else f", shuffled with seed {self.seed}"
        share = f"{self.per_person or format(self._ratio, '.0%')} of each person's photos"
        if self.is_own(faces):
            copies = (faces.held_out & faces.named).sum() - len(own_split(faces).test)
            left_out = f", less {copies:,} of its test photos that copy a training photo"
            return f"the set's own split{left_out if copies else ''}"
        if self.leave_one_out:
            return "each photo left out in turn"
        if self.folds:
            return f"{len(self.splits(faces))} folds{shuffled}"
        if self.shuffles:
            if fixed := self._fixed_split(faces):
                share = f"as many of each person's photos as in {fixed}"
            return f"training on {share}, in {self.shuffles} shuffles from seed {self.seed or 0}"
        if self.odd_even:
            return "training on each person's odd photos, testing on the even ones"
        return f"training on {'' if shuffled else 'the first '}{share}{shuffled}"

    def _fixed_split(self, faces: Dataset) -> str:
        """What the one split is called, if no ratio or number gives it."""
        if self.odd_even:
            return "the odd-and-even split"
        return "the set's own split" if self.once().is_own(faces) else ""

    @property
    def _ratio(self) -> float:
        return DEFAULT_RATIO if self.ratio is None else self.ratio


class _Places:
    """The distinct photos and then the faceless ones, each ranked among its person's photos."""

    def __init__(self, faces: Dataset, seed: int | None) -> None:
        distinct, self.place_of_photo = np.unique(faces.originals, return_inverse=True)
        faceless = [entry for entry in faces.skipped if entry.person is not None]
        self.faceless = np.array([entry.person for entry in faceless], str)
        order = np.concatenate([distinct, [entry.position - 0.5 for entry in faceless]])
        if seed is not None:
            order = np.random.default_rng(seed).random(len(order))
        self.names = np.concatenate([faces.labels[distinct], self.faceless])
        _, self.person, counts = np.unique(self.names, return_inverse=True, return_counts=True)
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
