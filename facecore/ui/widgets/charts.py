"""A chart on a page, drawn by Plotly, with its downloads."""

from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from facecore.explain.chart import (
    GREY,
    INK,
    Axis,
    Cells,
    Chart,
    Series,
    bar_width,
    leans_left,
    shortened,
    whole_numbers,
)
from facecore.ui.widgets import components

Spec = dict[str, Any]


def draw(
    chart: Chart, about: str, on_select: Callable[[int], None] | None = None, key: str | None = None
) -> None:
    """`about` goes into its files. `on_select` hears which of the chart's labels was selected."""

    from plotly.graph_objects import Figure  # most pages draw no chart with it

    def hear() -> None:
        points = st.session_state[str(key)]["selection"]["points"]
        if on_select and points:
            on_select(points[0]["point_index"])

    traces = [_cells(chart.cells)] if chart.cells else []
    layout = {
        "xaxis": _axis(chart.x, _few_counts(chart, "x")),
        "yaxis": _axis(chart.y, _few_counts(chart, "y")),
        "shapes": [_rule(chart, *rule) for rule in chart.rules],
        "barmode": "overlay",
        "margin": {"l": 8, "r": 12, "t": 12, "b": 8},
        "showlegend": any(series.name for series in chart.series),
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        "template": {"layout": {}},
    }
    data = [*traces, *(_trace(chart, series) for series in chart.series)]
    with st.container(gap=None, horizontal_alignment="right"):
        st.plotly_chart(
            # Plotly's validation would take longer than the rest of the page.
            Figure({"data": data, "layout": layout}, _validate=False),
            height=chart.height,
            config={"displayModeBar": False},
            alt=chart.alt,
            key=key,
            on_select=hear if on_select else "ignore",
            selection_mode="points",
        )
        downloads(chart, about)


def downloads(chart: Chart, about: str, label: str = "Download") -> None:
    def picture(kind: str) -> bytes:
        from facecore.explain.chart_files import chart_file  # Matplotlib is slow to load

        return chart_file(chart, about, kind)

    components.download_menu(
        label,
        chart.name,
        {
            "png": lambda: picture("png"),
            "svg": lambda: picture("svg"),
            "csv": lambda: chart.csv(about),
        },
    )


def literal(name: str) -> str:
    """A visitor's text for a chart. Plotly reads HTML, and %{...} in templates."""
    return escape(name, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def _few_counts(chart: Chart, axis: Any) -> bool:
    largest = max(np.max(getattr(series, axis)) for series in chart.series)
    return whole_numbers(chart, axis) and largest <= 12


def _axis(axis: Axis, few_counts: bool) -> Spec:
    spec: Spec = {"title": {"text": axis.title}, "fixedrange": True, "automargin": True}
    if axis.span:
        spec["range"] = [float(end) for end in axis.span]
    if axis.percent:
        spec["tickformat"] = ".3~%"
    if axis.names:
        spec["tickvals"] = list(range(1, len(axis.names) + 1))
        spec["ticktext"] = [literal(shortened(name)) for name in axis.names]
        spec |= {"showgrid": True, "tickfont": {"size": 8 if len(axis.names) > 20 else 12}}
    elif axis.log or few_counts:
        spec |= {"dtick": 1, "type": "log" if axis.log else "linear"}
    return spec


def _cells(cells: Cells) -> Spec:
    stops = np.linspace(0, 1, len(cells.colours)).tolist()
    return {
        "type": "heatmap",
        "z": np.where(np.isnan(cells.values), None, cells.values).tolist(),  # type: ignore[call-overload]
        "colorscale": list(zip(stops, cells.colours, strict=True)),
        "zmin": cells.low,
        "zmax": cells.high,
        "x0": 1,
        "y0": 1,
        "xgap": 1,
        "ygap": 1,
        "showscale": cells.scale,
        "hoverinfo": "skip",
    }


def _trace(chart: Chart, series: Series) -> Spec:
    x, y = np.asarray(series.x).tolist(), np.asarray(series.y).tolist()
    across, up = (":.2%" if axis.percent else ":.4~r" for axis in (chart.x, chart.y))
    trace: Spec = {
        "type": "scatter",
        "x": x,
        "y": y,
        "name": series.name,
        "showlegend": bool(series.name),
        "hovertemplate": f"%{{x{across}}}"
        + f": %{{y{up}}}" * (not chart.y.names)
        + "<extra></extra>",
    }
    cell = max(380 // max(len(chart.x.names), 1), 10)
    match series.kind:
        case "bars":
            marker = {"color": series.colour, "opacity": 0.75}
            return trace | {"type": "bar", "width": bar_width(series), "marker": marker}
        case "dots":
            return trace | {
                "mode": "markers+text",
                "marker": {"size": 11, "color": series.colour},
                "text": list(series.texts),
                "textposition": "bottom left" if leans_left(chart, x[0]) else "bottom right",
                "cliponaxis": False,
            }
        case "labels":  # a click on a heat map selects nothing, so unseen points lie on top of it
            return trace | {
                "mode": "markers+text",
                "marker": {"symbol": "square", "size": cell, "color": "rgba(0,0,0,0)"},
                "text": list(series.texts),
                "textfont": {"color": INK, "size": 8 if cell < 19 else 13},
                "unselected": {"textfont": {"color": INK}},
                "hovertemplate": [f"{literal(hint)}<extra></extra>" for hint in series.hints],
            }
        case "ring":
            size, line = min(cell + 10, 44), {"width": 3}
            marker = {"symbol": "circle-open", "size": size, "color": series.colour, "line": line}
            return trace | {"marker": marker, "hoverinfo": "skip", "hovertemplate": ""}
    return trace | {
        "mode": "lines+markers" if len(x) <= 25 else "lines",
        "line": {"color": series.colour, "dash": series.dash, "width": 2.5},
        "fill": "tozeroy" if series.kind == "area" else "none",
    }


def _rule(chart: Chart, x: float, text: str) -> Spec:
    side = "right" if leans_left(chart, x) else "left"
    label = {"text": text, "textposition": "end", "textangle": 0, "xanchor": side, "yanchor": "top"}
    line = {"color": GREY, "dash": "dash", "width": 1.5}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1} | {
        "line": line,
        "label": label,
    }
