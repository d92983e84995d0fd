"""How well face space holds photos that it has seen, that it has not, and that are no face."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from facecore.arrays import Floats, Numbers
from facecore.data.dataset import Dataset
from facecore.data.splits import Split
from facecore.linalg.neighbors import distances
from facecore.recognition.gallery import blocks

if TYPE_CHECKING:
    from facecore.methods.estimators.eigenfaces import Eigenfaces

FIRST_FIT = 400  # components. A large set gets more only when they are asked for.
STRIP_COUNTS = (1, 5, 10, 25, 50, 100, 200)


def count_to_fit(asked: int, most: int) -> int:
    """How many components to find. It grows in steps, so that a slider seldom needs a new fit."""
    count = FIRST_FIT
    while count < asked:
        count *= 2
    return max(most, 1) if most <= 1.5 * count else count


def weights_table(faces: Dataset, split: Split, weights: Floats) -> dict[str, ArrayLike]:
    """The columns of a file with a row for each photo."""
    sides = np.full(len(faces), "", object)  # a copy of a training photo may be on neither
    sides[split.train], sides[split.test] = "training", "test"
    numbered = {f"w{number}": column for number, column in enumerate(weights.T, 1)}
    return {"file": faces.files, "person": faces.names, "side": sides, **numbered}


def most_alike(faces: Dataset, split: Split, photo: int, person: str) -> int:
    """That person's training photo whose pixels are nearest to this photo's."""
    theirs = split.train[faces.labels[split.train] == person]
    return theirs[distances(1.0 * faces.vectors[[photo]], 1.0 * faces.vectors[theirs]).argmin()]


def mean_errors(
    model: "Eigenfaces", faces: Dataset, split: Split, unit: float = 1
) -> dict[str, Floats]:
    """For each side of the split, the mean of its photos' errors from 0, 1, ... all components."""
    sides = {"Training photos": split.train, "Test photos": split.test}
    return {
        name: unit * np.vstack([*map(model.error_curves, blocks(faces.vectors[side]))]).mean(0)
        for name, side in sides.items()
        if len(side)
    }


def strip_counts(most: int) -> list[int]:
    return [*(count for count in STRIP_COUNTS if count < most), most]


def up_to(most: int, counts: Iterable[int]) -> list[int]:
    """In order and once each. A count beyond `most` stands for that."""
    return sorted({min(count, most) for count in counts})


def _chequered(photo: Numbers) -> Numbers:
    rows, columns = np.indices(photo.shape)[:2] * 6 // photo.shape[1]
    return np.where((rows + columns) % 2, 215, 40).astype(np.uint8)


def _shuffled(photo: Numbers) -> Numbers:
    pixels = photo.reshape(photo.shape[0] * photo.shape[1], -1)
    return np.random.default_rng(0).permutation(pixels).reshape(photo.shape)


# What to rebuild in place of a photo, at its size.
SUBJECTS: dict[str, Callable[[Numbers], Numbers]] = {
    "The face": lambda photo: photo,
    "The face upside down": lambda photo: np.ascontiguousarray(photo[::-1]),
    "Its pixels shuffled": _shuffled,
    "A chessboard": _chequered,
}
