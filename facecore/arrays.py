"""Names for the kinds of array that move through the package."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Numbers = NDArray[Any]
Indices = NDArray[np.intp]
Names = NDArray[np.str_]
Shape = tuple[int, int]  # height, width
Progress = Callable[[int, int], None]  # told how many steps are done, and of how many


def silent(done: int, total: int) -> None:
    """The progress report for callers who want none."""
