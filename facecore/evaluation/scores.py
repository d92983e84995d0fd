"""What an evaluation found, and the figures that follow from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facecore.arrays import Floats, Indices, Names
from facecore.data.dataset import Dataset
from facecore.data.splits import UNTESTABLE, Split
from facecore.errors import FacecoreError

Z_95 = 1.959964
ONE_IN_A_TAIL = 40  # 2.5%
MOST_RANKS = 10  # that are reported
NO_FACE = ""


@dataclass(frozen=True)
class Scores:
    """One entry for each time that a photo was tested."""

    split: Indices
    photo: Indices  # in the data set; negative where no face was found
    truth: Names
    predicted: Names  # NO_FACE where none was found
    rank: Floats  # of the right person, from 1 for the nearest; infinite if they were not learned

    @property
    def right(self) -> Indices:
        return (self.truth == self.predicted).astype(np.intp)

    @property
    def total(self) -> int:
        return len(self.truth)

    @property
    def correct(self) -> int:
        return int(self.right.sum())

    @property
    def accuracy(self) -> float:
        return self.correct / self.total

    @property
    def split_accuracies(self) -> Floats:
        _, split = np.unique(self.split, return_inverse=True)
        return np.bincount(split, self.right) / np.bincount(split)

    @property
    def spread(self) -> tuple[float, float]:
        """The accuracies of two splits, between which at least 95% of all splits lie.

        With fewer than 40 splits, none can be left out: they are the worst and the best.
        """
        ordered = np.sort(self.split_accuracies)
        tail = len(ordered) // ONE_IN_A_TAIL
        return float(ordered[tail]), float(ordered[-1 - tail])

    @property
    def spread_text(self) -> str:
        return spread_text(self.spread, len(self.split_accuracies))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, for as many independent photos as these are worth.

        A photo counts once however often it was tested, and less where mistakes gather on people.
        """
        n, share = float(len(np.unique(self.photo))), self.accuracy
        by_person = np.bincount(np.unique(self.truth, return_inverse=True)[1], self.right - share)
        if (variance := float(by_person @ by_person) / self.total**2) > 1e-12:
            n = min(n, share * (1 - share) / variance)
        centre = share + Z_95**2 / (2 * n)
        reach = Z_95 * (share * (1 - share) / n + (Z_95 / (2 * n)) ** 2) ** 0.5
        scale = 1 + Z_95**2 / n
        return max((centre - reach) / scale, 0.0), min((centre + reach) / scale, 1.0)

    def within_rank(self, most: int) -> Floats:
        """How often the right person is among the nearest 1, 2, ... `most` people."""
        return (self.rank <= np.arange(1, most + 1)[:, None]).mean(axis=1)

    def confusion(self) -> Counter[tuple[str, str]]:
        """How often each (right name, given name) occurred.

        With many people, most pairs never do.
        """
        return Counter(zip(self.truth.tolist(), self.predicted.tolist(), strict=True))

    def per_person(self) -> list[tuple[str, int, float | None, float | None]]:
        """Name, test photos, precision and recall. A share of nothing is None."""
        tested, named = Counter(self.truth.tolist()), Counter(self.predicted.tolist())
        pairs = self.confusion()
        return [
            (
                name,
                tested[name],
                pairs[name, name] / named[name] if named[name] else None,
                pairs[name, name] / tested[name] if tested[name] else None,
            )
            for name in tested | named
            if name != NO_FACE
        ]


def check_testable(faces: Dataset, splits: Sequence[Split]) -> None:
    if not any(len(split.test) or len(split.faceless) for split in splits):
        remedy = "Train on fewer." if len(faces.people) < len({*faces.originals}) else UNTESTABLE
        raise FacecoreError(f"There are no test photos. {remedy}")
    names = faces.names
    if not any({*names[x.train]} & {*names[x.test], *x.faceless} - {""} for x in splits):
        raise FacecoreError(
            "No test photo shows a person of the training photos. Name both in the same way, or "
            "choose another split."
        )


def spread_text(spread: tuple[float, float], splits: int) -> str:
    most = "the" if splits < ONE_IN_A_TAIL else "95% of the"
    return f"{most} {splits} splits lie from {spread[0]:.1%} to {spread[1]:.1%}"
