"""Find each method's `margins` again, on the development people of the benchmarks' grid.

Run from the checkout, with the networks and the research sets in place:
python -m scripts.fit_margins [METHOD]...
"""

import sys
from collections.abc import Sequence
from itertools import product

import numpy as np

from benchmarks.protocols import using
from benchmarks.strangers import Cell, grid
from facecore.methods import METHODS
from facecore.recognition.calibration import DEFAULT_RATE
from facecore.recognition.reference_people import ENOUGH_PEOPLE

# The manual promises at most 2% in any cell with the network, and 4% without. Other people will
# differ from these, so the margins keep some way below that.
WORST_WITH_NETWORK, WORST_WITHOUT = 0.014, 0.025
CHOICES = np.arange(0.3, 1.5, 0.01).round(2).tolist()


def best_margins(
    cells: Sequence[Cell], used: tuple[float, float], worst: float
) -> tuple[float, float]:
    """The pair that names most members, while no cell is over `worst` nor the mean over 1%."""
    standing_in = [max(1 - cell.people / ENOUGH_PEOPLE, 0) for cell in cells]
    # For each cell, the shares of strangers and of members who are named at each margin.
    curves = [
        np.transpose([cell.named(margin / np.interp(share, (0, 1), used)) for margin in CHOICES])
        for cell, share in zip(cells, standing_in, strict=True)
    ]
    large = np.equal(standing_in, 0)

    def members_named(margins: tuple[float, float]) -> float:
        places = np.searchsorted(CHOICES, np.interp(standing_in, (0, 1), margins) - 1e-9)
        strangers, members = np.transpose([x[:, i] for x, i in zip(curves, places, strict=True)])
        allowed = strangers.max() <= worst and strangers[large].mean() <= DEFAULT_RATE
        return members[large].mean() + members[~large].mean() if allowed else -1

    return max(product(CHOICES, CHOICES), key=members_named)


def main() -> None:
    for name in sys.argv[1:] or METHODS:
        method = METHODS[name]
        if not isinstance(method.margins, str):
            with using("YuNet"):
                cells = grid(name, development=True)
            worst = WORST_WITH_NETWORK if method.file else WORST_WITHOUT
            print(name, best_margins(cells, method.margins, worst), flush=True)


if __name__ == "__main__":
    main()
