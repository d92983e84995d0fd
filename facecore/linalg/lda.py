"""Regularised linear discriminant analysis, on plain arrays."""

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.linalg.eigensolvers import SMALL, leading_eigenpairs

# Added to the scatter within people in every direction, as a share of a mean's squared length.
SHRINKAGE = 0.1
# An axis is scaled down once people spread along it by more than this times the average.
LEVELLING = 3.0


def person_means(rows: Floats, person: Indices) -> Floats:
    """The mean row of each person, numbered from 0 without gaps, (people, ...)."""
    groups = np.split(np.argsort(person, kind="stable"), np.cumsum(np.bincount(person))[:-1])
    dtype = np.result_type(rows.dtype, np.float32)
    return np.stack([rows[group].mean(axis=0, dtype=dtype) for group in groups])


def ranks(person: Indices) -> Indices:
    """How many photos of the same person come before each."""
    order = np.argsort(person, kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(person[order], person[order])
    return rank[order.argsort()]


def discriminant_axes(means: Floats, variations: Floats, count: int | None = None) -> Floats:
    """Up to `count` axes along which people differ and their own photos do not, best first.

    means : (people, features), centred.
    variations : (any, features) changes that leave a person the same, such as photo less mean.

    With B and W the scatter of each, the axes solve B a = λ (W + ridge I) a.
    """
    ridge = SHRINKAGE * float(np.vecdot(means, means).mean())
    if ridge == 0:
        return means[:0]
    ridge += 1e-5 * float(np.vdot(variations, variations))  # keeps look-alikes solvable in float32
    steady = _discounted(means, variations, ridge)
    gram = steady @ means.T
    average = float(gram.trace()) / max(min(len(means) - 1, means.shape[1]), 1)
    spreads, vectors = leading_eigenpairs(gram, count)
    # Levelling keeps one strong contrast, such as between two cameras, from drowning the others.
    scales = np.sqrt(spreads * (spreads + LEVELLING * average))
    return (vectors / scales).T @ steady


def relative_distances(queries: Floats, points: Floats) -> Floats:
    """|q - p|² / (|q|² + |p|²), (queries, points): 0 if equal, 1 if unrelated, 2 if opposite.

    For equal lengths it is the cosine distance. Unlike that, it keeps a nondescript face, which
    lies near the centre in a chance direction, far from everybody.
    """
    squares = np.vecdot(queries, queries)[:, None] + np.vecdot(points, points)
    return np.clip(1 - 2 * (queries @ points.T) / np.where(squares > 0, squares, 1), 0, 2)


def _discounted(means: Floats, variations: Floats, ridge: float) -> Floats:
    """means (I + W / ridge)⁻¹, through the smaller of the two Gram matrices."""
    if len(variations) < variations.shape[1]:
        shares = _solve(variations @ variations.T, ridge, variations @ means.T)  # Woodbury
        return means - shares.T @ variations
    return ridge * _solve(variations.T @ variations, ridge, means.T).T


def _solve(gram: Floats, ridge: float, right: Floats) -> Floats:
    gram[np.diag_indices_from(gram)] += ridge
    if len(gram) <= SMALL:
        return np.linalg.solve(gram, right)
    from scipy.linalg import cho_factor, cho_solve

    return cho_solve(cho_factor(gram.T, overwrite_a=True), right)
