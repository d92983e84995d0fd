"""Testing the answer "unknown", on people who were really left out."""

from copy import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Floats, Progress, silent
from facecore.data.dataset import Dataset
from facecore.data.splits import Split
from facecore.errors import FacecoreError
from facecore.evaluation.scores import check_testable
from facecore.recognition.recognizer import Recognizer

ROUNDS = 3


@dataclass(frozen=True)
class Trial:
    """Distances to the nearest person, each divided by its round's threshold: up to 1 is named."""

    genuine: Floats  # members' test photos
    right: NDArray[np.bool_]  # for each of those, whether the name, or else the nearest, was right
    impostor: Floats  # strangers' photos

    def rates(self, thresholds: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The share of strangers' photos that get a name, and of members' named rightly."""
        strangers = np.searchsorted(np.sort(self.impostor), thresholds, side="right")
        members = np.searchsorted(np.sort(self.genuine[self.right]), thresholds, side="right")
        return np.divide(strangers, len(self.impostor)), np.divide(members, len(self.genuine))

    def histogram(self, bins: int) -> tuple[Floats, Floats, Floats]:
        """Edges, one of them at the threshold, and the genuine and impostor shares between them."""
        everything = np.concatenate([self.genuine, self.impostor, [0.9, 1.1]])
        width = np.ptp(everything) / bins
        steps = np.arange(
            np.floor((everything.min() - 1) / width), (everything.max() - 1) / width + 1
        )
        edges = 1 + width * steps
        genuine, impostor = (
            np.histogram(d, edges)[0] / len(d) for d in (self.genuine, self.impostor)
        )
        return edges, genuine, impostor

    def roc(self) -> tuple[Floats, Floats]:
        """`rates` over the whole range of thresholds, most finely where few strangers get in."""
        shares = np.concatenate([np.linspace(0, 0.1, 100), np.linspace(0.1, 1, 60)])
        everything = np.concatenate([self.genuine, self.impostor])
        return self.rates(np.sort([-1, 1, everything.max(), *np.quantile(self.impostor, shares)]))


def try_strangers(
    faces: Dataset, split: Split, recognizer: Recognizer, progress: Progress = silent
) -> Trial:
    """A third of the people in turn are strangers, and a copy of `recognizer` learns the rest."""
    learned = np.unique(faces.labels[split.train[faces.named[split.train]]])
    if len(learned) < 2:
        raise FacecoreError("This test needs two people or more, so that one can be a stranger.")
    check_testable(faces, [split._replace(faceless=split.faceless[:0])])
    rounds = min(ROUNDS, len(learned))
    genuine, right, impostor = [], [], []
    for number in range(rounds):
        progress(number, rounds)
        # Somebody who has only test photos is a stranger in every round.
        members = np.setdiff1d(learned, learned[number::rounds])
        absent = faces.named & ~np.isin(faces.labels, members)
        train = split.train[(faces.named & ~absent)[split.train]]
        fitted = copy(recognizer).fit(faces.subset(train))
        unseen = ~np.isin(faces.originals, faces.originals[train])
        tested = np.union1d(split.test, np.flatnonzero(absent & unseen))
        for index, match in zip(tested, fitted.match(faces.subset(tested)), strict=True):
            distance = match.distance / max(match.threshold, 1e-9)
            if absent[index]:
                impostor.append(distance)
            else:
                genuine.append(distance)
                right.append((match.name or match.nearest) == faces.labels[index])
    return Trial(np.array(genuine), np.array(right), np.array(impostor))
