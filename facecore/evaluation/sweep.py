"""Eigenfaces at many settings, or on many splits, for little more than the price of one fit."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np

from facecore.arrays import Floats, Indices, Progress, silent
from facecore.data.dataset import Dataset
from facecore.data.splits import Split
from facecore.evaluation.scores import check_testable
from facecore.linalg.neighbors import in_metric, nearest, running_votes
from facecore.linalg.pca import (
    Projection,
    gram_matrix,
    principal_axes,
    project_by_gram,
    standardized,
)
from facecore.threads import in_parallel

MOST_SHARED_PHOTOS = 6000  # their Gram matrix takes 144 MB
BLOCK = 2**18  # distances at once: few for the processor's cache, and many for Python's lock


def projections(
    faces: Dataset, splits: Sequence[Split], n_components: int, *, standardize: bool = False
) -> Iterator[Projection]:
    """Each split's photos in the face space of its own training photos."""
    rows = standardized(faces.vectors) if standardize else faces.vectors
    if len(splits) > 1 and len(faces) <= MOST_SHARED_PHOTOS:
        gram = gram_matrix(rows)
        for train, test, _ in splits:
            yield project_by_gram(gram, train, test, n_components)
    else:
        for train, test, _ in splits:
            axes = principal_axes(rows[train], n_components)
            weights = (rows - axes.mean) @ axes.components.T
            yield Projection(weights[train], weights[test], axes.variances)


def sweep(
    faces: Dataset,
    split: Split,
    train: Floats,
    test: Floats,
    neighbors: int,
    metric: str = "euclidean",
    progress: Progress = silent,
) -> Floats:
    """Accuracy at every component count and neighbour count, (components, neighbors).

    train and test are the PCA weights of the split's photos, which all have names. Entry [i, j] is
    for the first i + 1 of their columns and j + 1 neighbours.
    """
    check_testable(faces, [split])
    _, person = np.unique(faces.labels, return_inverse=True)
    voters = person[split.train]
    test, train = in_metric(test, train, metric)
    seats = np.minimum(np.arange(neighbors), len(train) - 1)
    step, right = max(BLOCK // len(train), 1), np.zeros((train.shape[1], neighbors))
    counting = threading.Lock()

    def count_right(start: int) -> None:
        block = slice(start, start + step)
        found = _nearest_as_components_grow(test[block], train, neighbors, metric)
        winners = running_votes(voters[found])[..., seats]
        with counting:
            right[:] += (winners == person[split.test[block], None]).sum(axis=1)

    in_parallel(count_right, range(0, len(test), step), progress)
    return right / (len(split.test) + len(split.faceless))


def _nearest_as_components_grow(
    queries: Floats, gallery: Floats, count: int, metric: str
) -> Indices:
    """(components, queries, count), from sums that take one more component at each step."""
    sums = np.zeros((len(queries), len(gallery)), gallery.dtype)
    term = np.empty_like(sums)
    lengths = np.sqrt(np.cumsum(np.square(gallery.T), axis=0)).clip(1e-12)
    found = np.empty((gallery.shape[1], len(queries), min(count, len(gallery))), np.intp)
    for i, (ours, theirs) in enumerate(zip(queries.T.copy(), gallery.T.copy(), strict=True)):
        if metric == "cosine":  # a query's own length does not change the order
            sums -= np.multiply(ours[:, None], theirs, out=term)
            # On one component there are only two directions. Rounding must not break those ties.
            found[i] = nearest(sums / lengths[i] if i else np.sign(sums), count)
        else:
            sums += np.square(np.subtract(ours[:, None], theirs, out=term), out=term)
            found[i] = nearest(sums, count)
    return found
