"""Eigenfaces (Turk and Pentland, 1991) as a scikit-learn transformer."""

from copy import copy
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from facecore.arrays import Floats, Numbers
from facecore.errors import FacecoreError
from facecore.linalg.pca import principal_axes, standardized
from facecore.methods.estimators.transformer import DTYPES, Transformer


class Eigenfaces(Transformer):
    """Exact PCA of photos given as rows. Pixels (uint8) are worked on in float32.

    Parameters
    ----------
    n_components : the most components to keep. Negligible ones are always dropped, so n photos
        give at most n - 1; `n_components_` tells how many there are.
    standardize : first give every photo the same brightness and contrast.

    Attributes
    ----------
    mean_ : (pixels,) the mean face.
    components_ : (components, pixels) orthonormal eigenfaces, each with its largest entry positive.
    explained_variance_ : (components,) descending eigenvalues of the covariance, which uses n - 1.
    explained_variance_ratio_ : (components,) their shares of the whole variance.
    """

    def __init__(self, n_components: int | None = None, *, standardize: bool = False) -> None:
        self.n_components = n_components
        self.standardize = standardize

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn face space from X, (photos, pixels)."""
        _check_count(self.n_components)
        axes = principal_axes(self._rows(X, reset=True), self.n_components)
        self.mean_, self.components_, self.explained_variance_, self.total_variance_ = axes
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The weights of each photo, (photos, components)."""
        check_is_fitted(self)
        return (self._rows(X, reset=False) - self.mean_) @ self.components_.T

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The photos that weights stand for, (photos, pixels).

        The leading weights alone will do.
        """
        check_is_fitted(self)
        weights = check_array(X, dtype=DTYPES[:2], ensure_min_features=0)
        if weights.shape[1] > self.n_components_:
            raise FacecoreError(
                f"There are {weights.shape[1]} weights for {self.n_components_} components. "
                "Pass what `transform` returned."
            )
        return weights @ self.components_[: weights.shape[1]] + self.mean_

    def truncated(self, n_components: int) -> Self:
        """The model with its leading components only. It is a slice, not a new fit."""
        check_is_fitted(self)
        _check_count(n_components)
        model = copy(self)
        model.n_components = n_components
        model.components_ = self.components_[:n_components]
        model.explained_variance_ = self.explained_variance_[:n_components]
        return model

    def components_for(self, share: float) -> int | None:
        """The fewest components that hold this share of the variance; None if all hold less."""
        check_is_fitted(self)
        reached = np.cumsum(self.explained_variance_ratio_, dtype=float) >= share - 1e-6
        return int(reached.argmax()) + 1 if reached.any() else None

    def reconstruction_errors(self, photo: ArrayLike) -> Floats:
        """Root mean square error of one photo, (pixels,), rebuilt from 0, 1, ... all components."""
        return self.error_curves(np.reshape(photo, (1, -1)))[0]

    def error_curves(self, X: ArrayLike) -> Floats:
        """`reconstruction_errors` of each photo, (photos, 1 + components)."""
        check_is_fitted(self)
        offsets = self._rows(X, reset=False) - self.mean_
        weights = offsets @ self.components_.T
        residuals = offsets - weights @ self.components_
        # By Pythagoras, each component left out adds its squared weight.
        squares = np.c_[np.square(weights, dtype=float), np.vecdot(residuals, residuals)]
        return np.sqrt(np.cumsum(squares[:, ::-1], axis=1)[:, ::-1] / offsets.shape[1])

    @property
    def explained_variance_ratio_(self) -> Floats:
        return self.explained_variance_ / self.total_variance_

    def _rows(self, X: ArrayLike, reset: bool) -> Numbers:
        rows = validate_data(self, X, dtype=DTYPES, reset=reset)
        return standardized(rows) if self.standardize else rows

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _check_count(count: object) -> None:
    if count is not None and not (isinstance(count, Integral) and int(count) >= 1):
        raise FacecoreError(
            f"n_components must be a whole number from 1, or None, not {count!r}. "
            "For a share of the variance, fit all and use `components_for`."
        )
