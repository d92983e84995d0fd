"""The views of the Accuracy page."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import streamlit as st

from facecore.arrays import Floats, Progress
from facecore.data.splits import SplitPlan
from facecore.errors import FacecoreError
from facecore.evaluation.closed_set import by_training_photos, evaluate
from facecore.evaluation.open_set import try_strangers
from facecore.evaluation.scores import NO_FACE, Scores
from facecore.evaluation.sweep import sweep
from facecore.explain import wording
from facecore.linalg.neighbors import distances
from facecore.loading.export import csv_bytes
from facecore.methods import METHODS, Settings
from facecore.recognition.recognizer import Recognizer
from facecore.ui import models
from facecore.ui.widgets import accuracy_charts as charts
from facecore.ui.widgets import canvas, components, controls, show
from facecore.ui.widgets.show import Tile
from facecore.ui.workspace import Workspace

MOST_MISTAKES = 6
MOST_RANKS = 10
MOST_ROWS = 100
FEW_PHOTOS = 600


@dataclass(frozen=True)
class Study:
    workspace: Workspace
    neighbors: int
    metric: str
    skip: int

    def settings(self, method: str) -> Settings:
        return models.settings(self.workspace, method, self.neighbors, self.metric, self.skip)

    def scores(self, method: str, plan: SplitPlan | None = None) -> Scores:
        workspace, settings = self.workspace, self.settings(method)
        faces, chosen = workspace.faces, plan or workspace.plan
        return workspace.work(
            f"Testing {METHODS[method].title.lower()}",
            (settings, chosen),
            lambda progress: evaluate(faces, chosen.splits(faces), settings, progress),
        )

    def grid(self) -> Floats:
        workspace, split = self.workspace, self.workspace.split()
        if self.skip >= models.face_space(workspace).n_components_:
            raise FacecoreError("That drops every component that these photos have. Drop fewer.")

        def compute(progress: Progress) -> Floats:
            weights = models.weights(workspace)[:, self.skip :]
            train, test = weights[split.train], weights[split.test]
            return sweep(
                workspace.faces, split, train, test, controls.MOST_NEIGHBOURS, self.metric, progress
            )

        return workspace.work(
            "Trying every setting",
            (self.metric, self.skip, models.fitted_count(workspace)),
            compute,
        )


def settings_view(study: Study) -> None:
    grid, split = study.grid(), study.workspace.split()
    components, neighbors = min(study.workspace.components, len(grid)), study.neighbors
    accuracy, total = grid[components - 1, neighbors - 1], len(split.test) + len(split.faceless)
    st.markdown(
        f"Eigenfaces get **{accuracy:.1%}** right, {round(accuracy * total):,} of {total:,}, with "
        f"{wording.counted(components, 'component')} and "
        f"{wording.counted(neighbors, 'neighbour')}. "
        "That is one split, and the brightest cell is partly luck: see **Other splits**."
    )
    best = [int(index) + 1 for index in np.unravel_index(grid.argmax(), grid.shape)]
    canvas.heat_map(grid, (best[0], best[1]), components, neighbors)
    left, right = st.columns(2)
    with left:
        charts.curve(grid[:, neighbors - 1], components, "Components")
    with right:
        charts.curve(grid[components - 1], neighbors, "Neighbours")
    rows = ((i + 1, j + 1, float(value)) for (i, j), value in np.ndenumerate(grid))
    _csv("Every setting", "accuracy", ["components", "neighbours", "accuracy"], rows)


def mistakes_view(study: Study) -> None:
    faces, train = study.workspace.faces, study.workspace.split().train
    scores = study.scores(controls.method_choice("tested", "eigenfaces"))
    left, right = st.columns([5, 3])
    with left:
        drawn = charts.confusion(
            scores, lambda cell: st.session_state.update({"private cell": cell})
        )
        if drawn == charts.MOST_PEOPLE < len(set(scores.truth)):
            st.caption(f"The {drawn} most confused people. The download has everybody.")
    with right:
        cell = st.session_state.get("private cell")
        if cell is None or cell not in scores.confusion():
            cell, chosen = None, np.flatnonzero(1 - scores.right)
            st.markdown(
                f"**{wording.counted(len(chosen), 'mistake')}** in {scores.total:,}. Select a cell "
                "to see its photos."
            )
        else:
            chosen = np.flatnonzero((scores.truth == cell[0]) & (scores.predicted == cell[1]))
            st.text(
                f"{cell[0]} named {cell[1] or 'nobody'}: {wording.counted(len(chosen), 'photo')}"
            )
        chosen = chosen[scores.predicted[chosen] != NO_FACE]
        listing, tiles = st.container(), []
        for entry in chosen[controls.paged(len(chosen), MOST_MISTAKES, "mistakes_page")]:
            photo, given = scores.photo[entry], scores.predicted[entry]
            theirs = train[faces.labels[train] == given]
            likest = theirs[
                distances(1.0 * faces.vectors[[photo]], 1.0 * faces.vectors[theirs]).argmin()
            ]
            tiles += [
                Tile(faces.images[photo], scores.truth[entry], "tested", show.WARM),
                Tile(faces.images[likest], given, "name given"),
            ]
        with listing:
            show.tiles(tiles, 2 if cell else 4, most=130)

    header = ["Person", "Test photos", "Precision", "Recall"]
    people = sorted(scores.per_person(), key=lambda row: 1 if row[3] is None else row[3])
    percent = st.column_config.NumberColumn(format="percent")
    st.dataframe(
        [dict(zip(header, row, strict=True)) for row in people[:MOST_ROWS]],
        hide_index=True,
        height=250,
        placeholder="–",
        column_config={"Precision": percent, "Recall": percent},
        alt="Precision and recall for each person, the worst recall first",
    )
    with st.container(horizontal=True):
        _csv("Each person", "people", header, people)
        pairs = ((*pair, count) for pair, count in scores.confusion().items())
        _csv("Confusion", "confusion", ["right name", "name given", "photos"], pairs)


def splits_view(study: Study) -> None:
    left, right = st.columns(2)
    with left:
        method = controls.method_choice("tested", "eigenfaces")
    with right:
        quick = method == "eigenfaces" and len(study.workspace.faces) <= FEW_PHOTOS
        scheme = controls.choice("Splits", ["Shuffles", "Folds", "Leave one out"], "scheme")
        plan = study.workspace.plan
        if scheme == "Shuffles":
            count = controls.slider("Shuffles", "shuffles", 2, 200, 200 if quick else 5)
            plan = replace(plan, shuffles=count)
        elif scheme == "Folds":
            plan = replace(plan, folds=controls.slider("Folds", "folds", 2, 10, 5))
        else:
            plan = replace(plan, leave_one_out=True)
    scores = study.scores(method, plan)
    each = scores.split_accuracies
    low, high = scores.interval if scheme == "Leave one out" else scores.spread
    if scheme == "Leave one out":
        st.metric("Right, with a new fit for every photo", f"{scores.accuracy:.1%}")
        st.markdown(
            f"{scores.correct:,} of {scores.total:,}. The 95% interval is {low:.1%} to {high:.1%}."
        )
    else:
        st.markdown(
            f"Over {len(each)} {scheme.lower()}, each with a new fit, the average is "
            f"**{each.mean():.1%}**, "
            f"and 95% of them lie between **{low:.1%}** and **{high:.1%}**. A single figure can "
            "be a lucky split."
        )
        charts.spread(scores, study.scores(method).accuracy)
    _csv("Every split", "splits", ["split", "accuracy"], enumerate(each.tolist(), 1))


def methods_view(study: Study) -> None:
    scheme = controls.choice("The same splits for all", ["This split", "Five folds"], "compared")
    plan = replace(study.workspace.plan, folds=5 if scheme == "Five folds" else None)
    results = {method.title: study.scores(name, plan) for name, method in METHODS.items()}
    most = min(MOST_RANKS, len(study.workspace.faces.people))
    left, right = st.columns(2)
    with left:
        charts.intervals(results)
    with right:
        series = {
            name: (range(1, most + 1), scores.within_rank(most)) for name, scores in results.items()
        }
        charts.curves(series, "Nearest people", "Right person among them")
    st.caption(
        "Where intervals overlap much, these photos cannot tell the methods apart. The curve asks "
        "only who is nearest, so where several neighbours vote it starts off their accuracy."
    )
    rows = ((name, s.correct, s.total, s.accuracy, *s.interval) for name, s in results.items())
    _csv("Methods", "methods", ["method", "correct", "total", "accuracy", "low", "high"], rows)


def training_view(study: Study) -> None:
    workspace = study.workspace

    def curve(method: str) -> dict[int, float]:
        settings = study.settings(method)
        return workspace.work(
            f"Training {METHODS[method].title.lower()} on ever more photos",
            settings,
            lambda progress: by_training_photos(
                workspace.faces, settings, workspace.plan.seed, progress
            ),
        )

    st.markdown("Each person's first photos train, and the rest test.")
    curves = {method.title: curve(name) for name, method in METHODS.items()}
    series = {name: (list(points), list(points.values())) for name, points in curves.items()}
    charts.curves(series, "Training photos of each person", "Accuracy")
    rows = ((name, *point) for name, points in curves.items() for point in points.items())
    _csv("Curves", "training_photos", ["method", "training photos", "accuracy"], rows)


def strangers_view(study: Study) -> None:
    workspace = study.workspace
    left, right = st.columns(2)
    with left:
        settings = study.settings(controls.method_choice("method", "local"))
    with right:
        rate = controls.rate_choice()
    recognizer = Recognizer(**asdict(settings), false_accept_rate=rate)
    trial = workspace.work(
        "Leaving people out as strangers",
        (settings, rate),
        lambda progress: try_strangers(workspace.faces, workspace.split(), recognizer, progress),
    )
    strangers, members = trial.rates()
    st.markdown(
        f"With a third of the people left out in turn, **{strangers:.1%}** of these strangers' "
        f"photos got a name, and **{members:.1%}** of members' test photos got the right one."
    )
    left, right = st.columns(2)
    with left:
        charts.distances(trial)
    with right:
        charts.roc(trial)
    rows = zip(*(rates.tolist() for rates in trial.roc()), strict=True)
    _csv("ROC curve", "roc", ["strangers named", "members named rightly"], rows)


def _csv(label: str, name: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    components.download(f"{label} as CSV", f"{name}.csv", lambda: csv_bytes(header, rows))
