"""Faces with their names, the bundled set, and ways to split a set."""

from facecore.data.dataset import Dataset
from facecore.data.splits import (
    folds,
    holdout,
    leave_one_out,
    odd_and_even,
    own_split,
    shuffles,
    split_at,
)

__all__ = [
    "Dataset",
    "folds",
    "holdout",
    "leave_one_out",
    "odd_and_even",
    "own_split",
    "shuffles",
    "split_at",
]
