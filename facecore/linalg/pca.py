"""Exact principal component analysis, on plain arrays."""

from typing import NamedTuple

import numpy as np

from facecore.arrays import Floats, Indices, Numbers
from facecore.linalg.eigensolvers import gram_eigenpairs, leading_eigenpairs


class Axes(NamedTuple):
    mean: Floats  # (features,)
    components: Floats  # (components, features), orthonormal rows
    variances: Floats  # (components,), descending
    total_variance: float


class Projection(NamedTuple):
    """Photos in the face space of the training ones."""

    train: Floats  # (training photos, components)
    test: Floats  # (test photos, components)
    variances: Floats  # (components,)


def principal_axes(X: Numbers, n_components: int | None = None) -> Axes:
    """The leading axes of the rows of X, (n, features), or as many as are not negligible."""
    A, mean = centred(X)
    n, features = A.shape
    if n <= features:
        # If u is an eigenvector of A Aᵀ, then Aᵀu is one of AᵀA, with the same eigenvalue.
        components = gram_eigenpairs(A, n_components)[1].T @ A
        # These squared lengths are Rayleigh quotients: their error is the square of the solver's.
        scatter = np.vecdot(components, components)
        components *= (signs(components) / np.sqrt(scatter))[:, None]
        scatter = np.minimum.accumulate(scatter)  # rounding must not unsort equal values
    else:
        scatter, vectors = gram_eigenpairs(A.T, n_components)
        components = np.ascontiguousarray((vectors * signs(vectors.T)).T)
    degrees = max(n - 1, 1)
    return Axes(
        mean, components, scatter / degrees, float(np.vecdot(A, A).sum(dtype=float)) / degrees
    )


def completed(X: Numbers, others: Numbers, count: int) -> Axes:
    """Up to `count` leading axes of the other rows, at right angles to all that X varies along."""
    own, (A, _) = principal_axes(X).components, centred(others)
    return principal_axes(A - A @ own.T @ own, count)


def centred(X: Numbers) -> tuple[Floats, Floats]:
    """A copy of X less its mean row, and that mean. Pixels become float32."""
    # Measuring from the first row keeps a large offset out of the sum, and equal rows exactly zero.
    origin = X[0].astype(np.result_type(X.dtype, np.float32))
    A = X - origin
    offset = np.full(len(A), 1 / len(A), A.dtype) @ A
    A -= offset
    return A, origin + offset


def signs(components: Floats) -> Floats:
    """An axis has no direction, so choose one: each row's largest entry becomes positive."""
    flipped = -components.min(axis=1, initial=0) > components.max(axis=1, initial=0)
    return np.where(flipped, -1, 1).astype(components.dtype)


def standardized(X: Numbers) -> Floats:
    """Each row with one brightness and contrast, chosen so that it still shows as a picture."""
    rows = X.astype(np.result_type(X.dtype, np.float32))
    rows -= rows.mean(axis=1, keepdims=True)
    spread = np.sqrt(np.vecdot(rows, rows) / rows.shape[1])[:, None]
    rows *= 48 / np.where(spread > 0, spread, 1)
    rows += 128
    return rows


def gram_matrix(X: Numbers) -> Floats:
    """Dot products between all rows, (n, n), for `project_by_gram`."""
    A, _ = centred(X)
    return A @ A.T


def project_by_gram(
    gram: Floats, train: Indices, test: Indices, n_components: int | None = None
) -> Projection:
    """Fit on some rows and project others, from dot products alone, so that folds share them.

    The products are centred again on the training rows, so the test rows leave no trace in the fit.
    The result is that of `principal_axes`, up to each component's sign.
    """
    products = gram[np.ix_(np.concatenate([train, test]), train)]
    products -= products[: len(train)].mean(axis=0, dtype=float).astype(gram.dtype)
    products -= products.mean(axis=1, keepdims=True)
    scatter, vectors = leading_eigenpairs(products[: len(train)], n_components)
    weights = products @ (vectors / np.sqrt(scatter))
    return Projection(
        weights[: len(train)], weights[len(train) :], scatter / max(len(train) - 1, 1)
    )
