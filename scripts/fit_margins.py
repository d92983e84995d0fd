"""Find each method's `margins` again, on the development people of the benchmarks' grid.

Run from the checkout, with the networks and the research sets in place:
python -m scripts.fit_margins [METHOD]...
If the steepness that it prints is off by more than 0.01, enter that first and run it again.
"""

import sys
from collections.abc import Sequence
from itertools import product, starmap

import numpy as np

from benchmarks.protocols import using
from benchmarks.strangers import Cell, grid
from facecore.methods import METHODS, Margins
from facecore.recognition.calibration import DEFAULT_RATE
from facecore.recognition.reference_people import ENOUGH_PEOPLE

# The aim is at most 2% in any cell with the network, and 4% without. Other people will
# differ from these, so the margins keep some way below that, and furthest for the methods of
# pixels, whose rate varies most from one gallery to the next.
WORST_WITH_NETWORK, WORST_WITHOUT, WORST_BY_PIXELS = 0.0165, 0.025, 0.016
FACTORS = np.geomspace(0.1, 4, 700)
MARGINS = np.arange(0.3, 2.2, 0.01).round(2).tolist()
TENFOLDS = [0.88, 0.92, 0.96, 1.0]  # less would turn away the members of large galleries


def best_margins(cells: Sequence[Cell], used: Margins, worst: float) -> Margins:
    """Those that name most members, with no cell over `worst`, nor large galleries over 1%."""
    people, photos = np.transpose([(cell.people, cell.photos) for cell in cells])
    large, applied = people >= ENOUGH_PEOPLE, used.factor(people, photos)
    # (cells, factors, 2): the shares of strangers and of members who are named at each factor
    curves = np.array(
        [[cell.named(x) for x in FACTORS / now] for cell, now in zip(cells, applied, strict=True)]
    )

    def members_named(margins: Margins) -> float:
        places = np.searchsorted(FACTORS, margins.factor(people, photos))
        strangers, members = curves[np.arange(len(cells)), places].T
        allowed = strangers.max() <= worst and strangers[large].mean() <= DEFAULT_RATE
        return members.mean() if allowed else -1

    steepness = round(float(np.median([x for cell in cells for x in cell.steepness])), 2)
    choices = product(MARGINS, MARGINS, TENFOLDS, [steepness])
    return max(starmap(Margins, choices), key=members_named)


def main() -> None:
    for name in sys.argv[1:] or METHODS:
        method = METHODS[name]
        if not isinstance(method.margins, str):
            with using("YuNet"):
                cells = grid(name, development=True)
            without = WORST_BY_PIXELS if method.pixels else WORST_WITHOUT
            worst = WORST_WITH_NETWORK if method.file else without
            print(name, best_margins(cells, method.margins, worst), flush=True)


if __name__ == "__main__":
    main()
