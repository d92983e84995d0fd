"""The methods as scikit-learn transformers. Nothing else in the library imports scikit-learn."""

from facecore.methods.estimators.eigenfaces import Eigenfaces
from facecore.methods.estimators.fisherfaces import Fisherfaces
from facecore.methods.estimators.local_features import LocalFeatures

__all__ = ["Eigenfaces", "Fisherfaces", "LocalFeatures"]
