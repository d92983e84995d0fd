"""Charts of how often a method is right."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from facecore.arrays import Floats, Numbers
from facecore.evaluation.open_set import Trial
from facecore.evaluation.scores import MOST_RANKS, NO_FACE, Scores
from facecore.explain.chart import ACCENT, GREY, WARM, Axis, Cells, Chart, Series, dot, style
from facecore.explain.wording import counted

MOST_PEOPLE = 40
BLUE_TO_YELLOW = ("#00224e", "#424e6c", "#7c7b78", "#bcaf6f", "#fee838")
WRONG_TO_RIGHT = ("#f0a030", "#fbd9a0", "#ffffff", "#cfe5f6", "#7dbbe8")  # light, under dark counts

Pair = tuple[str, str]


def best_setting(accuracy: Floats) -> tuple[int, int]:
    """Components and neighbours. Of equals, the one with the fewest."""
    components, neighbours = np.unravel_index(accuracy.argmax(), accuracy.shape)
    return int(components) + 1, int(neighbours) + 1


def every_setting(accuracy: Floats) -> Chart:
    """accuracy : (components, neighbours)"""
    high, (components, neighbours) = float(accuracy.max()), np.indices(accuracy.shape) + 1
    # The few worst settings would take all the colours.
    low = max(min(float(np.quantile(accuracy, 0.08)), high - 0.05), 0)
    return Chart(
        "accuracy",
        "Accuracy at every setting",
        f"Accuracy at every setting, {high:.1%} at best",
        Axis("Components", span=(0.5, len(accuracy) + 0.5)),
        Axis("Neighbours", span=(0.5, accuracy.shape[1] + 0.5)),
        [dot(*best_setting(accuracy), f"best, {high:.1%}", "#000000")],
        {
            "components": components.ravel(),
            "neighbours": neighbours.ravel(),
            "accuracy": accuracy.ravel(),
        },
        cells=Cells(accuracy.T, BLUE_TO_YELLOW, low, max(high, 0.05), scale=True),
        height=270,
    )


def at_counts(accuracy: Floats, counts: Sequence[int], tested: int) -> dict[str, Numbers]:
    """A table of some places on a curve against components."""
    shares = accuracy[np.array(counts) - 1]
    right, total = (shares * tested).round().astype(int), np.full(len(counts), tested)
    return {"components": np.array(counts), "right": right, "of": total, "accuracy": shares}


def curve(accuracy: Floats, chosen: int, what: str) -> Chart:
    counts, lower = np.arange(1, len(accuracy) + 1), what.lower()
    return Chart(
        f"accuracy_by_{lower}",
        f"Accuracy against {lower}",
        f"Accuracy against {lower}, from {accuracy.min():.1%} to {accuracy.max():.1%}",
        Axis(what),
        _shares("Accuracy", accuracy),
        [Series(counts, accuracy), dot(chosen, accuracy[chosen - 1])],
        {lower: counts, "accuracy": accuracy},
        height=240,
    )


def by_training_photos(curves: Mapping[str, Mapping[int, float]]) -> Chart:
    return _curves("training_photos", curves, "Training photos of each person", "Accuracy")


def pca_against_lda(eigen: Floats, fisher: Floats) -> Chart:
    accuracies = {"Eigenfaces": eigen, "Fisherfaces": fisher}
    curves = {name: dict(enumerate(values.tolist(), 1)) for name, values in accuracies.items()}
    return _curves("pca_against_lda", curves, "Components", "Accuracy")


def ranks(results: Mapping[str, Scores], people: int) -> Chart:
    curves = {
        name: dict(enumerate(scores.within_rank(min(MOST_RANKS, people)).tolist(), 1))
        for name, scores in results.items()
    }
    chart = _curves("ranks", curves, "Nearest people", "Right person among them")
    return replace(chart, title="How often the right person is among the nearest")


def intervals(results: Mapping[str, Scores]) -> Chart:
    series = []
    for row, scores in enumerate(results.values(), 1):
        colour, _ = style(row - 1)
        series.append(Series(scores.interval, [row, row], colour=colour))
        series.append(dot(scores.accuracy, row, f"{scores.accuracy:.1%}", colour))
    rows = [(name, s.correct, s.total, s.accuracy, *s.interval) for name, s in results.items()]
    header = ("method", "correct", "total", "accuracy", "low", "high")
    return Chart(
        "methods",
        "The methods side by side",
        "; ".join(f"{name} {scores.accuracy:.1%}" for name, scores in results.items()),
        Axis("Accuracy, with its 95% interval", percent=True),
        Axis("", span=(len(results) + 0.6, 0.5), names=list(results)),
        series,
        dict(zip(header, zip(*rows, strict=True), strict=True)),
    )


def spread(scores: Scores, this_split: float) -> Chart:
    each = scores.split_accuracies
    values, counts = np.unique(each.round(4), return_counts=True)
    low, high = min(values[0], this_split) - 0.015, max(values[-1], this_split) + 0.015
    return Chart(
        "splits",
        "Accuracy on other splits",
        f"Accuracy varies between splits from {values[0]:.1%} to {values[-1]:.1%}",
        Axis("Accuracy", True, (low, min(high, 1.005))),
        Axis("Splits", span=(0, counts.max() * 1.2)),
        [Series(values, counts, "bars")],
        {"split": np.arange(1, len(each) + 1), "accuracy": each},
        rules=[(this_split, "the chosen split")],
    )


def confusion(scores: Scores, marked: Pair | None = None) -> tuple[Chart, list[Pair]]:
    """Of the most confused people, where there are many. Its labels stand for these pairs."""
    pairs = scores.confusion()
    everyone = list(dict.fromkeys([*scores.truth.tolist(), *scores.predicted.tolist()]))
    errors = Counter({pair: count for pair, count in pairs.items() if pair[0] != pair[1]})
    worst = dict.fromkeys([*(name for pair, _ in errors.most_common() for name in pair), *everyone])
    shown = set(list(worst)[:MOST_PEOPLE])
    names = [name for name in everyone if name in shown]
    titles = [name if name != NO_FACE else "(no face)" for name in names]
    counts = np.array([[pairs[truth, given] for given in names] for truth in names])
    rows, columns = np.nonzero(counts)
    filled = [(names[row], names[column]) for row, column in zip(rows, columns, strict=True)]

    right = np.eye(len(names), dtype=bool)
    most = np.where(right, counts[right].max(), -counts[~right].max(initial=0))
    shades = np.where(counts, np.sign(most) * (1 + counts / np.abs(most).clip(1)) / 2, np.nan)
    hints = [
        f"{titles[row]} named {titles[column]}: {counts[row, column]}"
        for row, column in zip(rows, columns, strict=True)
    ]
    texts = [str(count) for count in counts[rows, columns]]
    series = [Series(columns + 1, rows + 1, "labels", texts=texts, hints=hints)]
    if marked in filled:
        at = filled.index(marked)
        series.append(Series([columns[at] + 1], [rows[at] + 1], "ring"))
    truth, given = zip(*pairs, strict=True)
    chart = Chart(
        "confusion",
        "Who is taken for whom"
        + f": the {len(names)} most confused people" * (len(names) < len(everyone)),
        f"Who is taken for whom, with {counted(errors.total(), 'mistake')} off the diagonal",
        Axis("Name given", span=(0.5, len(names) + 0.5), names=titles),
        Axis("Right name", span=(len(names) + 0.5, 0.5), names=titles),
        series,
        {"right name": truth, "name given": given, "photos": list(pairs.values())},
        cells=Cells(shades, WRONG_TO_RIGHT, -1, 1),
        height=560 if len(names) > 15 else 400,
    )
    return chart, filled


def distances(trial: Trial) -> Chart:
    edges, genuine, impostor = trial.histogram(40)
    middles = (edges[1:] + edges[:-1]) / 2
    return Chart(
        "distances",
        "Members and strangers against the threshold",
        "Distances of members' photos and of strangers' photos, against the threshold",
        Axis("Distance, as a multiple of the threshold"),
        Axis("Share of photos", True, (0, 1.2 * max(genuine.max(), impostor.max()))),
        [
            Series(middles, genuine, "bars", ACCENT, name="Members (genuine)"),
            Series(middles, impostor, "bars", WARM, name="Strangers (impostor)"),
        ],
        {"distance over threshold": middles, "members": genuine, "strangers": impostor},
        rules=[(1, "threshold")],
    )


def roc(trial: Trial) -> Chart:
    (strangers, members), (x, y) = map(float, trial.rates()), trial.roc()
    return Chart(
        "roc",
        "ROC curve",
        f"ROC curve: at the threshold, {members:.0%} of members and {strangers:.1%} of strangers",
        Axis("Strangers' photos given a name", True, (-0.02, 1)),
        Axis("Members' photos named rightly", True, (0, 1.03)),
        [Series(x, y, colour=GREY), dot(strangers, members, "threshold")],
        {"strangers named": x, "members named rightly": y},
    )


def _curves(name: str, curves: Mapping[str, Mapping[int, float]], x: str, y: str) -> Chart:
    rows = [(title, *point) for title, points in curves.items() for point in points.items()]
    titles, counts, shares = zip(*rows, strict=True)
    return Chart(
        name,
        f"{y} against {x.lower()}",
        f"{y} against {x.lower()}, for each method",
        Axis(x),
        _shares(y, np.array(shares)),
        [
            Series(list(points), list(points.values()), "line", *style(index), title)
            for index, (title, points) in enumerate(curves.items())
        ],
        {"method": titles, x.lower(): counts, y.lower(): shares},
        height=360,
    )


def _shares(title: str, values: Floats) -> Axis:
    """An axis that fits the values."""
    margin = max(np.ptp(values) / 15, 0.004)
    return Axis(
        title, True, (min(values.min(), values.max() - 0.04) - margin, values.max() + margin)
    )
