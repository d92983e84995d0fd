"""See, understand and use eigenfaces.

Names are imported when first used, so that a command loads only the libraries it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from facecore.dataset import Dataset as Dataset
    from facecore.eigenfaces import Eigenfaces as Eigenfaces
    from facecore.errors import FacecoreError as FacecoreError
    from facecore.evaluation import evaluate as evaluate
    from facecore.fisherfaces import Fisherfaces as Fisherfaces
    from facecore.loading import load_dataset as load_dataset
    from facecore.local_features import LocalFeatures as LocalFeatures
    from facecore.methods import Settings as Settings
    from facecore.recognizer import Match as Match
    from facecore.recognizer import Recognizer as Recognizer
    from facecore.splits import folds as folds
    from facecore.splits import holdout as holdout
    from facecore.splits import leave_one_out as leave_one_out
    from facecore.splits import shuffles as shuffles

_MODULES = {
    "Dataset": "dataset",
    "Eigenfaces": "eigenfaces",
    "FacecoreError": "errors",
    "Fisherfaces": "fisherfaces",
    "LocalFeatures": "local_features",
    "Match": "recognizer",
    "Recognizer": "recognizer",
    "Settings": "methods",
    "evaluate": "evaluation",
    "folds": "splits",
    "holdout": "splits",
    "leave_one_out": "splits",
    "load_dataset": "loading",
    "shuffles": "splits",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'facecore' has no attribute {name!r}")
    return getattr(import_module(f"facecore.{_MODULES[name]}"), name)
