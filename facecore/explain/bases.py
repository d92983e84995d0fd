"""The table of bases: sets of pictures that faces can be mixed from."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from facecore.arrays import Floats, Names, Numbers, Progress
from facecore.errors import FacecoreError
from facecore.linalg.pca import principal_axes

NMF_ROUNDS, NMF_STEPS = 20, 10


class Basis(NamedTuple):
    mean: Floats  # (pixels,)
    components: Floats  # (components, pixels)
    weights: Floats  # of the training photos, (photos, components)
    additive: bool = False  # a face is a sum of its parts, with no mean and nothing taken away

    def rebuilt(self, row: Numbers, count: int) -> Floats:
        """The nearest picture, (pixels,), that the first components can make."""
        parts = self.components[:count].T.astype(float)
        if self.additive:
            from scipy.optimize import nnls

            return parts @ nnls(parts, row.astype(float))[0]
        return self.mean + parts @ np.linalg.lstsq(parts, row - self.mean)[0]


class Kind(NamedTuple):
    noun: str
    summary: str
    fit: Callable[[Numbers, Names, int, Progress], Basis]  # rows, their names or "", and a count
    ordered: bool = True  # so that fewer components are the first ones of more


def eigenface_basis(rows: Numbers, names: Names, count: int, progress: Progress) -> Basis:
    axes = principal_axes(rows, count)
    return Basis(axes.mean, axes.components, (rows - axes.mean) @ axes.components.T)


def fisherfaces(rows: Numbers, names: Names, count: int, progress: Progress) -> Basis:
    from facecore.methods.estimators.fisherfaces import Fisherfaces

    named = names != ""
    if len(set(names[named].tolist())) < 2:
        raise FacecoreError("Fisherfaces tell people apart, so they need photos of two or more.")
    axes = Fisherfaces(count).fit(rows[named], names[named]).components_
    if not len(axes):
        raise FacecoreError("These people's photos are the same, so no direction parts them.")
    axes, mean = axes / np.linalg.norm(axes, axis=1, keepdims=True), rows.mean(axis=0, dtype="f4")
    return Basis(mean, axes, (rows - mean) @ axes.T)


def parts(rows: Numbers, names: Names, count: int, progress: Progress) -> Basis:
    from sklearn.decomposition import non_negative_factorization as factorized

    rows, weights, found = rows.astype(np.float32).clip(0), None, None
    for number in range(NMF_ROUNDS):  # each goes on from the last, so that progress can be told
        progress(number, NMF_ROUNDS)
        start = "custom" if number else "nndsvd"
        weights, found, _ = factorized(
            rows, weights, found, count, init=start, tol=0, max_iter=NMF_STEPS, random_state=0
        )
    return Basis(rows.mean(axis=0), np.asarray(found), np.asarray(weights), additive=True)


def independent(rows: Numbers, names: Names, count: int, progress: Progress) -> Basis:
    """Mixes of the first eigenfaces whose pixels are as independent as can be."""
    from sklearn.decomposition import FastICA
    from sklearn.exceptions import ConvergenceWarning

    mean, axes, weights, _ = eigenface_basis(rows, names, count, progress)
    progress(1, 2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # any mix spans the same space
        # Orthonormal axes are white already, so what it finds is a rotation of them.
        turn = FastICA(whiten=False, random_state=0).fit(axes.T * axes.shape[1] ** 0.5).components_
    return Basis(mean, turn @ axes, weights @ turn.T)


BASES = {
    "Eigenfaces": Kind(
        "Eigenface",
        "The directions in which the photos differ most, the largest first.",
        eigenface_basis,
    ),
    "Fisherfaces": Kind(
        "Fisherface",
        "The directions that part the people best. There is one fewer than there are people.",
        fisherfaces,
    ),
    "NMF": Kind(
        "Part",
        "Non-negative matrix factorisation: parts that are only ever added. They have no order.",
        parts,
        ordered=False,
    ),
    "ICA": Kind(
        "Component",
        "Independent components: the space of as many eigenfaces, on axes that each light up one "
        "place. They have no order.",
        independent,
        ordered=False,
    ),
}
