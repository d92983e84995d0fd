"""What the scikit-learn transformers of the methods that learn from names have in common."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from facecore.arrays import Floats, Numbers
from facecore.errors import FacecoreError
from facecore.methods import METHODS, Settings, Space
from facecore.methods.estimators.transformer import DTYPES, Transformer


class SupervisedTransformer(Transformer):
    """Runs the steps of the method named `_method` on photos given as rows."""

    _method: str
    n_components: int | None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from X, (photos, pixels), and who is in each, (photos,)."""
        settings = Settings(self._method, self.n_components)
        rows, labels = validate_data(self, X, y, dtype=DTYPES)
        if labels.dtype.kind == "f" and (labels % 1).any():
            raise FacecoreError("Unknown label type: continuous. Give who is in each photo.")
        self.classes_, person = np.unique(labels, return_inverse=True)
        space = METHODS[self._method].steps.learn(self._features(rows), person, settings)
        self.mean_, self.components_ = space
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The weights of each photo, (photos, components). Compare them by direction."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=DTYPES, reset=False)
        return Space(self.mean_, self.components_).project(self._features(rows))

    def _features(self, rows: Numbers) -> Numbers:
        return rows

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
