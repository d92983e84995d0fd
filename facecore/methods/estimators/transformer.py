"""What all the scikit-learn transformers have in common."""

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin

from facecore.arrays import Floats

DTYPES = (np.float64, np.float32, np.uint8)


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    components_: Floats

    @property
    def n_components_(self) -> int:
        return len(self.components_)

    _n_features_out = n_components_
