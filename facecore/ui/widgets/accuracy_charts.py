"""The charts of the Accuracy page."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import streamlit as st

from facecore.arrays import Floats
from facecore.evaluation.open_set import Trial
from facecore.evaluation.scores import NO_FACE, Scores
from facecore.ui.widgets.charts import (
    SERIES,
    Spec,
    axis,
    dot,
    draw,
    line,
    literal,
    rule,
    whole_numbers,
)
from facecore.ui.widgets.show import ACCENT, GREY, WARM

MOST_PEOPLE = 40
CLEAR = "rgba(128,128,128,0.08)"


def _shares(title: str, values: Floats) -> Spec:
    """An axis that fits the values and never claims more than 100%."""
    margin = max(np.ptp(values) / 15, 0.004)
    return axis(
        title,
        percent=True,
        range=[min(values.min(), values.max() - 0.04) - margin, values.max() + margin],
    )


def curve(accuracy: Floats, chosen: int, what: str) -> None:
    draw(
        [line(np.arange(1, len(accuracy) + 1), accuracy), dot(chosen, accuracy[chosen - 1])],
        axis(what, **whole_numbers(len(accuracy))),
        _shares("Accuracy", accuracy),
        f"Accuracy against {what.lower()}, from {accuracy.min():.1%} to {accuracy.max():.1%}",
        height=240,
    )


def curves(series: Mapping[str, tuple[Any, Any]], x_title: str, y_title: str) -> None:
    styled = zip(series.items(), SERIES, strict=False)
    draw(
        [line(x, y, *style, name=name) for (name, (x, y)), style in styled],
        axis(x_title, **whole_numbers(max(max(x) for x, _ in series.values()))),
        _shares(y_title, np.concatenate([y for _, y in series.values()])),
        f"{y_title} against {x_title.lower()}, for each method",
        height=330,
    )


def intervals(results: Mapping[str, Scores]) -> None:
    traces = []
    for (name, scores), (colour, _) in zip(results.items(), SERIES, strict=False):
        quiet = {"hovertemplate": "%{x:.1%}<extra></extra>"}
        traces.append(line(scores.interval, [name, name], colour, mode="lines", **quiet))
        point = dot(scores.accuracy, 0, f"{scores.accuracy:.1%}", "top center")
        traces.append(point | quiet | {"y": [name], "marker": {"size": 13, "color": colour}})
    draw(
        traces,
        axis("Accuracy, with its 95% interval", percent=True),
        {"type": "category", "range": [len(results) - 0.5, -0.6]},
        "; ".join(f"{name} {scores.accuracy:.1%}" for name, scores in results.items()),
        height=330,
    )


def spread(scores: Scores, this_split: float) -> None:
    values, counts = np.unique(scores.split_accuracies.round(4), return_counts=True)
    bars = {
        "type": "bar",
        "x": values.tolist(),
        "y": counts.tolist(),
        "width": float(np.diff(values).min()) * 0.8 if len(values) > 1 else 0.002,
        "marker": {"color": ACCENT},
        "hovertemplate": "%{y} at %{x:.1%}<extra></extra>",
    }
    low, high = min(values[0], this_split) - 0.015, max(values[-1], this_split) + 0.015
    draw(
        [bars],
        axis("Accuracy", percent=True, range=[low, min(high, 1.005)]),
        axis("Splits", range=[0, counts.max() * 1.15], **whole_numbers(counts.max())),
        f"Accuracy varies between splits from {values[0]:.1%} to {values[-1]:.1%}",
        shapes=[rule(this_split, " the sidebar's split")],
    )


def confusion(scores: Scores, choose: Callable[[tuple[str, str] | None], None]) -> int:
    """Draws the most confused people where there are many, and tells how many it drew."""
    pairs = scores.confusion()
    everyone = list(dict.fromkeys([*scores.truth.tolist(), *scores.predicted.tolist()]))
    errors = Counter({pair: count for pair, count in pairs.items() if pair[0] != pair[1]})
    worst = dict.fromkeys([*(name for pair, _ in errors.most_common() for name in pair), *everyone])
    shown = set(list(worst)[:MOST_PEOPLE])
    names = [name for name in everyone if name in shown]
    counts = np.array([[pairs[truth, given] for given in names] for truth in names])
    rows, columns = np.nonzero(counts)
    titles = [name if name != NO_FACE else "(no face)" for name in names]

    def cells(z: Any, colour: str) -> dict[str, Any]:
        shades = [[0, CLEAR], [1e-6, f"rgba({colour},0.45)"], [1, f"rgb({colour})"]]
        style = {
            "xgap": 1,
            "ygap": 1,
            "showscale": False,
            "hoverinfo": "skip",
            "zmin": 0,
            "zmax": max(z.max(), 1),
        }
        return {"type": "heatmap", "z": z.tolist(), "colorscale": shades} | style

    # A click on a heat map selects nothing, so unseen points lie on top of it.
    targets = {
        "type": "scatter",
        "x": columns.tolist(),
        "y": rows.tolist(),
        "mode": "markers+text" if len(names) <= 15 else "markers",
        "marker": {
            "symbol": "square",
            "size": max(380 // len(names), 10),
            "color": "rgba(0,0,0,0)",
        },
        "text": counts[rows, columns].tolist(),
        "hovertext": [
            f"{literal(titles[r])} named {literal(titles[c])}: {counts[r, c]}"
            for r, c in zip(rows, columns, strict=True)
        ],
        "hoverinfo": "text",
    }

    def hear() -> None:
        points = st.session_state["private confusion"]["selection"]["points"]
        cell = [point for point in points if point["point_index"] < len(rows)]
        at = cell[0]["point_index"] if cell else None
        choose(None if at is None else (names[rows[at]], names[columns[at]]))

    ticks: dict[str, Any] = {
        "tickvals": list(range(len(names))),
        "ticktext": [literal(title, short=True) for title in titles],
        "tickfont": {"size": 8 if len(names) > 20 else 12},
        "showgrid": False,
        "zeroline": False,
    }
    diagonal = np.eye(len(names), dtype=int)
    draw(
        [
            cells(counts * diagonal, "35,128,196"),
            cells(counts * (1 - diagonal), "224,138,0"),
            targets,
        ],
        axis("Name given", range=[-0.5, len(names) - 0.5], **ticks),
        axis("Right name", range=[len(names) - 0.5, -0.5], **ticks),
        f"Who is taken for whom: {errors.total()} mistakes lie off the diagonal",
        height=560 if len(names) > 15 else 400,
        on_select=hear,
        key="private confusion",
    )
    return len(names)


def distances(trial: Trial) -> None:
    edges, genuine, impostor = trial.histogram(40)
    groups = [("Members (genuine)", genuine, ACCENT), ("Strangers (impostor)", impostor, WARM)]
    draw(
        [
            {
                "type": "bar",
                "name": name,
                "x": ((edges[1:] + edges[:-1]) / 2).tolist(),
                "y": values.tolist(),
                "marker": {"color": colour, "opacity": 0.7},
            }
            for name, values, colour in groups
        ],
        axis("Distance to the nearest person, in thresholds", hoverformat=".2f"),
        axis("Share of photos", percent=True),
        "Distances of members' photos and of strangers' photos, against the threshold",
        height=330,
        barmode="overlay",
        bargap=0.05,
        shapes=[rule(1, " threshold")],
    )


def roc(trial: Trial) -> None:
    strangers, members = map(float, trial.rates())
    hover = "%{x:.1%} of strangers, %{y:.1%} of members<extra></extra>"
    draw(
        [line(*trial.roc(), GREY, hovertemplate=hover), dot(strangers, members, " threshold")],
        axis("Strangers' photos given a name", percent=True, range=[-0.02, 1]),
        axis("Members' photos named rightly", percent=True, range=[0, 1.03]),
        f"ROC curve: at the threshold, {members:.0%} of members and {strangers:.1%} of strangers",
        height=330,
    )
