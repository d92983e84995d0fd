"""What all charts share, and the charts of variance. Figures are written as plain dictionaries."""

from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure

from facecore.arrays import Floats
from facecore.ui.widgets.show import ACCENT, GREY, WARM

Spec = dict[str, Any]

SERIES = [(GREY, "dot"), (WARM, "dash"), (ACCENT, "solid"), ("#cc79a7", "dashdot")]
LONGEST_NAME = 16


def draw(
    traces: list[Spec],
    x: Spec,
    y: Spec,
    alt: str,
    *,
    height: int = 300,
    on_select: Callable[[], None] | None = None,
    key: str | None = None,
    **layout: Any,
) -> None:
    layout = {
        "xaxis": {"fixedrange": True, "automargin": True} | x,
        "yaxis": {"fixedrange": True, "automargin": True} | y,
        "margin": {"l": 8, "r": 12, "t": 12, "b": 8},
        "showlegend": any("name" in trace for trace in traces),
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        "template": {"layout": {}},
    } | layout
    st.plotly_chart(
        # Plotly's validation would take longer than the rest of the page.
        Figure({"data": traces, "layout": layout}, _validate=False),
        height=height,
        config={"displayModeBar": False},
        alt=alt,
        key=key,
        on_select=on_select or "ignore",
        selection_mode="points",
    )


def axis(title: str, *, percent: bool = False, **options: Any) -> Spec:
    return {"title": {"text": title}} | ({"tickformat": ".3~%"} if percent else {}) | options


def line(x: Any, y: Any, colour: str = ACCENT, dash: str = "solid", **options: Any) -> Spec:
    return {
        "type": "scatter",
        "x": np.asarray(x).tolist(),
        "y": np.asarray(y).tolist(),
        "mode": "lines+markers" if len(x) <= 25 else "lines",
        "line": {"color": colour, "dash": dash, "width": 2.5},
        "hovertemplate": "%{x}: %{y:.2%}<extra></extra>",
    } | options


def dot(x: float, y: float, text: str = "", position: str = "bottom right") -> Spec:
    marker = {"size": 11, "color": WARM}
    return line(
        [x],
        [y],
        mode="markers+text",
        marker=marker,
        text=[text],
        textposition=position,
        showlegend=False,
        cliponaxis=False,
    )


def rule(x: float, text: str = "") -> Spec:
    """A vertical line, for a layout's shapes."""
    label = {
        "text": text,
        "textposition": "end",
        "textangle": 0,
        "xanchor": "left",
        "yanchor": "top",
    }
    style = {"color": GREY, "dash": "dash", "width": 1.5}
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": style,
        "label": label,
    }


def whole_numbers(count: int) -> Spec:
    return {"dtick": 1} if count <= 12 else {}


def literal(name: str, *, short: bool = False) -> str:
    """A visitor's text for a chart. Plotly reads HTML, and %{...} in templates."""
    if short and len(name) > LONGEST_NAME:
        name = name[: LONGEST_NAME - 1] + "…"
    return escape(name, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def scree(shares: Floats, chosen: int, log: bool) -> None:
    numbers = np.arange(1, len(shares) + 1)
    scale = {"type": "log", "dtick": 1} if log else {"rangemode": "tozero"}
    draw(
        [
            line(numbers, shares, GREY),
            line(numbers[:chosen], shares[:chosen], fill="tozeroy"),
            dot(chosen, float(shares[chosen - 1])),
        ],
        axis("Component", **whole_numbers(len(shares))),
        axis("Its share of the variance", percent=True, **scale),
        f"The first component holds {shares[0]:.0%} of the variance, and later ones ever less",
        height=360,
    )


def cumulative(shares: Floats, chosen: int, target: float | None = None) -> None:
    numbers, held = np.arange(1, len(shares) + 1), np.cumsum(shares, dtype=float)
    text = f"{held[chosen - 1]:.1%} with {chosen}"
    traces = [line(numbers, held, GREY), line(numbers[:chosen], held[:chosen], fill="tozeroy")]
    if target:
        traces.append(line([1, len(shares)], [target, target], WARM, "dot", mode="lines"))
    side = "right" if chosen < len(shares) / 2 else "left"
    draw(
        [*traces, dot(chosen, held[chosen - 1], text, f"bottom {side}")],
        axis("Components kept", **whole_numbers(len(shares))),
        axis("Variance that they hold", percent=True, range=[0, 1.03]),
        f"The variance held grows to {text} components",
        height=360,
    )


def weights(values: Floats) -> None:
    bars = {"type": "bar", "x0": 1, "y": values.tolist(), "marker": {"color": ACCENT}}
    draw(
        [bars | {"hovertemplate": "%{x}: %{y:.0f}<extra></extra>"}],
        axis("Component", **whole_numbers(len(values))),
        axis("Weight"),
        "The photo's weights, which shrink towards the later components",
        height=220,
    )
