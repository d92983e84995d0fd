"""Two experiments that courses set: LDA after a chosen PCA, and a threshold of one's own."""

from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Floats, Progress, silent
from facecore.data.dataset import Dataset
from facecore.data.splits import Split
from facecore.errors import FacecoreError
from facecore.evaluation.open_set import Trial
from facecore.evaluation.sweep import sweep
from facecore.linalg.lda import discriminant_axes, person_means
from facecore.methods import METHODS
from facecore.recognition.recognizer import Recognizer

LEAST_THRESHOLD = 1e-9


def lda_sweep(
    faces: Dataset,
    split: Split,
    weights: Floats,
    neighbors: int,
    metric: str = "euclidean",
    progress: Progress = silent,
) -> Floats:
    """Like `sweep`, for the Fisherfaces within these PCA weights of every photo."""
    _, person = np.unique(faces.labels[split.train], return_inverse=True)
    means = person_means(weights[split.train], person)
    centre = means.mean(axis=0)
    axes = discriminant_axes(means - centre, weights[split.train] - means[person])
    if not len(axes):
        raise FacecoreError("Fisherfaces need training photos of two people who look different.")
    points = (weights - centre) @ axes.T
    return sweep(faces, split, points[split.train], points[split.test], neighbors, metric, progress)


class Errors(NamedTuple):
    false_accepts: int  # strangers' photos within the threshold
    false_rejects: int  # members' photos beyond it
    wrong_names: int  # members' photos within it, but nearest to somebody else


class Door(NamedTuple):
    """Distances to the nearest member, before any threshold is chosen."""

    members: Floats  # of their test photos
    right: NDArray[np.bool_]  # for each of those, whether the nearest member is the right one
    strangers: Floats  # of everybody else's photos
    calibrated: float  # the threshold that the recognizer would choose, in four digits
    people: int  # how many are members

    def errors(self, threshold: float) -> Errors:
        accepted = self.members <= threshold
        return Errors(
            int(np.sum(self.strangers <= threshold)),
            int(np.sum(~accepted)),
            int(np.sum(accepted & ~self.right)),
        )

    def trial(self, threshold: float) -> Trial:
        return Trial(self.members / threshold, self.right, self.strangers / threshold)


def member_counts(faces: Dataset) -> tuple[int, int]:
    """The most people who can be members, and how many are by default."""
    people = len({*faces.names[faces.named]})
    return people - 1, max(3 * people // 4, 1)


def first_people(
    faces: Dataset, split: Split, count: int, recognizer: Recognizer, progress: Progress = silent
) -> Door:
    """A copy of `recognizer` learns the first `count` people. The others are strangers.

    A distance between pixels is in the set's own values, as its weights are.
    """
    people = list(dict.fromkeys(faces.names[faces.named].tolist()))
    member = np.isin(faces.names, people[:count])
    train, test = split.train[member[split.train]], split.test[member[split.test]]
    others = np.flatnonzero(
        faces.named & ~member & ~np.isin(faces.originals, faces.originals[train])
    )
    if not (len(train) and len(test) and len(others)):
        raise FacecoreError(
            "This needs members with training and test photos, and somebody left as a stranger. "
            "Choose another number of people."
        )
    fitted = copy(recognizer).fit(faces.subset(train), progress)
    matches = fitted.match(faces.subset(np.concatenate([test, others])))
    settings = recognizer.settings
    in_levels = METHODS[settings.method].exact_pca and settings.metric == "euclidean"
    unit = faces.unit if in_levels and not settings.standardize else 1
    distances = unit * np.array([match.distance for match in matches])
    right = np.array([match.nearest for match in matches[: len(test)]]) == faces.labels[test]
    calibrated = max(float(f"{unit * fitted.threshold:.4g}"), LEAST_THRESHOLD)
    return Door(distances[: len(test)], right, distances[len(test) :], calibrated, count)
