"""Charts of what the eigenfaces hold, and of what they miss."""

from collections.abc import Mapping

import numpy as np

from facecore.arrays import Floats
from facecore.explain.chart import ACCENT, GREY, WARM, Axis, Chart, Series, dot
from facecore.explain.wording import counted, share


def scree(eigenvalues: Floats, shares: Floats, chosen: int, log: bool = False) -> Chart:
    numbers = np.arange(1, len(shares) + 1)
    return Chart(
        "eigenvalues",
        "Each component's share of the variance",
        f"The first component holds {shares[0]:.0%} of the variance, and later ones ever less",
        Axis("Component"),
        Axis("Its share of the variance", True, None if log else (0, 1.05 * shares[0]), log),
        [*_up_to(chosen, shares), dot(chosen, shares[chosen - 1])],
        {"component": numbers, "eigenvalue": eigenvalues, "share": shares},
    )


def cumulative(shares: Floats, chosen: int, target: float | None = None) -> Chart:
    held = np.cumsum(shares, dtype=float)
    text = f"{share(held[chosen - 1])} with {counted(chosen, 'component')}"
    goal = [Series([1, len(shares)], [target] * 2, colour=WARM, dash="dot")] if target else []
    return Chart(
        "cumulative_variance",
        "The variance that the first components hold",
        f"The variance held grows to {text}",
        Axis("Components kept"),
        Axis("Variance that they hold", True, (0, 1.03)),
        [*_up_to(chosen, held), *goal, dot(chosen, held[chosen - 1])._replace(name=text)],
        {"components": np.arange(1, len(shares) + 1), "share": held},
    )


def weights(values: Floats) -> Chart:
    numbers = np.arange(1, len(values) + 1)
    return Chart(
        "weights",
        "One photo's weights",
        "The photo's weight on each component",
        Axis("Component"),
        Axis("Weight"),
        [Series(numbers, values, "bars")],
        {"component": numbers, "weight": values},
        height=220,
    )


def mean_errors(errors: Mapping[str, Floats], chosen: int) -> Chart:
    """errors : for the training photos and any test photos, the mean error from 0 components on."""
    counts = np.arange(len(next(iter(errors.values()))))
    styles = zip(errors.items(), (ACCENT, WARM), ("solid", "dash"), strict=False)
    return Chart(
        "reconstruction_error",
        "Mean reconstruction error",
        "The mean error falls as components are added",
        Axis("Components"),
        Axis("Mean error", span=(0, 1.05 * max(curve[0] for curve in errors.values()))),
        [Series(counts, y, "line", colour, dash, name) for (name, y), colour, dash in styles],
        {"components": counts, **{name.lower(): curve for name, curve in errors.items()}},
        rules=[(chosen, f"{chosen}")],
    )


def _up_to(chosen: int, values: Floats) -> list[Series]:
    numbers = np.arange(1, len(values) + 1)
    return [Series(numbers, values, colour=GREY), Series(numbers[:chosen], values[:chosen], "area")]
