"""A chart as plain data. The dashboard draws it with Plotly, and files with Matplotlib."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from facecore.arrays import Floats
from facecore.loading.export import csv_bytes

ACCENT, WARM, GREY = "#2380c4", "#e08a00", "#8b9097"  # apart for colour-blind eyes, in both themes
INK = "#14171b"  # on cells, which are light in both themes
_COLOURS = (GREY, WARM, ACCENT, "#cc79a7", "#009e73")
_DASHES = ("dot", "dash", "solid", "dashdot")


class Axis(NamedTuple):
    title: str
    percent: bool = False
    span: tuple[float, float] | None = None
    log: bool = False
    names: Sequence[str] = ()  # for 1, 2, 3 ...; they may be a user's text


class Series(NamedTuple):
    """A dot is named by its text. A label is its text alone, and can be selected."""

    x: ArrayLike
    y: ArrayLike
    kind: Literal["line", "area", "bars", "dots", "labels", "ring"] = "line"
    colour: str = ACCENT
    dash: str = "solid"
    name: str = ""  # in the legend
    texts: Sequence[str] = ()
    hints: Sequence[str] = ()  # under the pointer


class Cells(NamedTuple):
    """values : (rows, columns) at y and x of 1, 2, 3 ...; NaN is empty."""

    values: Floats
    colours: Sequence[str]  # evenly spread from `low` to `high`
    low: float
    high: float
    scale: bool = False  # whether to show what the colours mean


@dataclass(frozen=True)
class Chart:
    name: str  # of its files
    title: str
    alt: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    columns: Mapping[str, ArrayLike]  # its numbers
    rules: Sequence[tuple[float, str]] = ()  # vertical lines, with their labels
    cells: Cells | None = None
    height: int = 320

    def csv(self, about: str) -> bytes:
        return table_csv(self.columns, about)


def table_csv(columns: Mapping[str, ArrayLike], about: str) -> bytes:
    """The source stands in a last column, where it disturbs no program that reads the others."""
    rows = zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True)
    return csv_bytes(
        [*columns, "source"], ((*row, "" if number else about) for number, row in enumerate(rows))
    )


def style(index: int) -> tuple[str, str]:
    """A colour and a dash for each of any number of lines. No two of the first 20 are alike."""
    return _COLOURS[index % len(_COLOURS)], _DASHES[index % len(_DASHES)]


def dot(x: float, y: float, text: str = "", colour: str = WARM) -> Series:
    return Series([x], [y], "dots", colour, texts=[text])


def whole_numbers(chart: Chart, axis: Literal["x", "y"]) -> bool:
    """Whether this axis counts something, so that a tick at 1.5 would be nonsense."""
    return all(np.asarray(getattr(series, axis)).dtype.kind in "iu" for series in chart.series)


def leans_left(chart: Chart, x: float) -> bool:
    """Whether a label at x has more room on its left."""
    spread = chart.x.span or np.concatenate([np.ravel(series.x) for series in chart.series])
    return bool(x > (np.min(spread) + np.max(spread)) / 2)


def bar_width(series: Series) -> float:
    steps = np.diff(np.asarray(series.x, float))
    return 0.85 * float(steps.min()) if len(steps) else 0.5 if np.ravel(series.x)[0] > 1 else 0.004


def shortened(name: str, most: int = 16) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
