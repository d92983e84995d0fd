"""A chart as a PNG or SVG file. Only this module imports Matplotlib."""

import io
import textwrap
import threading
import warnings

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from facecore.explain.chart import (
    GREY,
    INK,
    Cells,
    Chart,
    Series,
    bar_width,
    leans_left,
    shortened,
    whole_numbers,
)

DASHES = {"solid": "-", "dash": "--", "dot": ":", "dashdot": "-."}
# A name is never a formula, and an SVG keeps its text as text.
STYLE = {"text.parse_math": False, "svg.fonttype": "none", "font.size": 11}

_lock = threading.Lock()  # Matplotlib's settings are global


def chart_file(chart: Chart, about: str, kind: str) -> bytes:
    """kind is "png" or "svg". `about` stands under the chart."""
    buffer = io.BytesIO()
    with _lock, mpl.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # it would put a visitor's letters in the log
        figure = Figure((7, chart.height / 80 + 0.9), dpi=200, layout="constrained")
        _draw(figure.subplots(), chart)
        figure.supxlabel(textwrap.fill(about, 110), x=0.01, ha="left", size=8, color="#555")
        figure.savefig(buffer, format=kind)
    return buffer.getvalue()


def _draw(axes: Axes, chart: Chart) -> None:
    axes.set_title(chart.title, loc="left", weight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    axes.set(xlabel=chart.x.title, ylabel=chart.y.title, yscale="log" if chart.y.log else "linear")
    if chart.cells:
        _cells(axes, chart.cells)
    else:
        axes.grid(axis="y", alpha=0.25)
    for series in chart.series:
        _series(axes, chart, series)
    for x, text in chart.rules:
        axes.axvline(x, color=GREY, linestyle="--")
        _label(axes, chart, text, x, 1, xycoords=("data", "axes fraction"))
    axes.set(xlim=chart.x.span, ylim=chart.y.span)
    for line, axis, counts in (
        (axes.xaxis, chart.x, whole_numbers(chart, "x")),
        (axes.yaxis, chart.y, whole_numbers(chart, "y")),
    ):
        if axis.names:
            names = [shortened(name, 24) for name in axis.names]
            turn = 90 * (line is axes.xaxis)
            size = 7 if len(names) > 20 else 10
            line.set_ticks(range(1, len(names) + 1), names, size=size, rotation=turn)
        elif axis.percent:
            line.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
        elif counts:
            line.set_major_locator(MaxNLocator(8, integer=True))
    if any(series.name for series in chart.series):
        axes.legend(frameon=False)


def _cells(axes: Axes, cells: Cells) -> None:
    rows, columns = cells.values.shape
    image = axes.imshow(
        cells.values,
        LinearSegmentedColormap.from_list("", cells.colours),
        vmin=cells.low,
        vmax=cells.high,
        aspect="auto",
        interpolation="nearest",
        origin="lower",
        extent=(0.5, columns + 0.5, 0.5, rows + 0.5),
    )
    if cells.scale:
        percent = FuncFormatter(lambda share, _: f"{100 * share:g}%")
        cut_off = cells.values.min() < cells.low
        axes.figure.colorbar(image, format=percent, extend="min" if cut_off else "neither")


def _series(axes: Axes, chart: Chart, series: Series) -> None:
    x, y, colour = np.asarray(series.x), np.asarray(series.y), series.colour
    if series.kind == "bars":
        axes.bar(x, y, bar_width(series), color=colour, alpha=0.75, label=series.name)
    elif series.kind in ("line", "area"):
        marker = "." if len(x) <= 25 else ""
        axes.plot(x, y, DASHES[series.dash], color=colour, marker=marker, label=series.name)
        if series.kind == "area":
            axes.fill_between(x, y, color=colour, alpha=0.2, linewidth=0)
    elif series.kind == "labels":
        for *point, text in zip(x, y, series.texts, strict=True):
            size = 6 if len(chart.x.names) > 20 else 10
            axes.text(point[0], point[1], text, ha="center", va="center", size=size, color=INK)
    elif series.kind == "dots":
        axes.scatter(x, y, 60, colour, edgecolors="w", zorder=3, clip_on=False, label=series.name)
        _label(axes, chart, series.texts[0], x[0], y[0])


def _label(axes: Axes, chart: Chart, text: str, x: float, y: float, **place: object) -> None:
    left = leans_left(chart, x)
    axes.annotate(
        text,
        (x, y),
        (-6 if left else 6, -6),
        textcoords="offset points",
        ha="right" if left else "left",
        va="top",
        bbox={"color": "white", "alpha": 0.8, "pad": 1} if text else None,
        **place,  # type: ignore[arg-type]
    )
