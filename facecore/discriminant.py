"""Regularised linear discriminant analysis, on plain arrays."""

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.spectrum import leading_eigenpairs

# Added to the scatter within people in every direction, as a share of a mean's squared length.
SHRINKAGE = 0.1
# An axis is scaled down once people spread along it by more than this times the average.
LEVELLING = 2.0


def person_means(rows: Floats, person: Indices) -> Floats:
    """The mean row of each person, numbered from 0 without gaps, (people, ...)."""
    groups = np.split(np.argsort(person, kind="stable"), np.cumsum(np.bincount(person))[:-1])
    return np.stack([rows[group].mean(axis=0) for group in groups])


def discriminant_axes(means: Floats, variations: Floats, count: int | None = None) -> Floats:
    """Up to `count` axes along which people differ and their own photos do not, best first.

    means : (people, features), centred.
    variations : (any, features) changes that leave a person the same, such as photo less mean.

    With B and W the scatter of each, the axes solve B a = λ (W + ridge I) a.
    """
    ridge = SHRINKAGE * float(np.vecdot(means, means).mean())
    if ridge == 0:
        return means[:0]
    steady = _discounted(means, variations, ridge)
    spreads, vectors = leading_eigenpairs(steady @ means.T, count)
    # Levelling keeps one strong contrast, such as between two cameras, from drowning the others.
    scales = np.sqrt(spreads * (spreads + LEVELLING * spreads.sum() / max(len(spreads), 1)))
    return (vectors / scales).T @ steady


def _discounted(means: Floats, variations: Floats, ridge: float) -> Floats:
    """means (I + W / ridge)⁻¹, through the smaller of the two Gram matrices."""
    if len(variations) < variations.shape[1]:
        shares = _solve(variations @ variations.T, ridge, variations @ means.T)  # Woodbury
        return means - shares.T @ variations
    return ridge * _solve(variations.T @ variations, ridge, means.T).T


def _solve(gram: Floats, ridge: float, right: Floats) -> Floats:
    gram[np.diag_indices_from(gram)] += ridge
    return np.linalg.solve(gram, right)
