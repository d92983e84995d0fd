"""The tabs of the Accuracy page."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from facecore.arrays import Indices
from facecore.evaluation.closed_set import by_training_photos
from facecore.evaluation.exercises import first_people, member_counts
from facecore.evaluation.open_set import Trial, try_strangers
from facecore.evaluation.scores import NO_FACE, Scores
from facecore.explain import MOST_NEIGHBOURS, TAUGHT, accuracy_charts, wording
from facecore.explain.chart import table_csv
from facecore.explain.reconstruction import most_alike
from facecore.explain.wording import counted
from facecore.linalg.neighbors import METRICS
from facecore.methods import METHODS, Settings, usable_methods
from facecore.recognition.recognizer import Recognizer
from facecore.ui import models
from facecore.ui.state.view import one_of, within
from facecore.ui.study import Study
from facecore.ui.widgets import canvas, charts, components, controls, show
from facecore.ui.widgets.show import Tile
from facecore.ui.workspace import Workspace

MOST_EXAMPLES = 6
MOST_ROWS = 100
FEW_PHOTOS = 600


def study(workspace: Workspace, *, with_controls: bool = False) -> Study:
    """With the settings of the eigenfaces' vote."""
    metrics, view = [metric.title() for metric in METRICS], controls.view()
    if with_controls:
        with st.container(horizontal=True, vertical_alignment="bottom", width=600, wrap=False):
            controls.neighbours()
            controls.menu("Distance", metrics, "distance", resets=["threshold"], width=115)
            about = "For eigenfaces. The first components often hold the light, and not the person."
            most = models.MOST_DROPPED
            controls.number("Drop first", "drop", 0, most, 0, help=about, width=90)
    return Study(
        workspace,
        view.get("neighbours", Settings.n_neighbors, within(1, MOST_NEIGHBOURS)),
        view.get("distance", metrics[0], one_of(metrics)).lower(),
        view.get("drop", 0, within(0, models.MOST_DROPPED)),
    )


def settings(study: Study) -> None:
    grid, neighbours = study.grid(), study.neighbors
    count, total = min(study.workspace.components, len(grid)), study.tested
    accuracy, best = grid[count - 1, neighbours - 1], accuracy_charts.best_setting(grid)
    st.markdown(
        f"Eigenfaces get **{accuracy:.1%}** right, {round(accuracy * total):,} of {total:,}, with "
        f"{wording.setting(count, neighbours)}. The best here is {grid.max():.1%}, with "
        f"{wording.setting(*best)}"
        "; that is partly the luck of one split. Select a cell to choose its setting."
    )
    about = study.about(TAUGHT, n_components=None, n_neighbors=None)
    chart = accuracy_charts.every_setting(grid)
    canvas.heat_map(chart, best, count, neighbours)
    with st.container(horizontal=True, gap="medium"):
        charts.downloads(chart, about, "Every setting")
        curve = accuracy_charts.curve(grid[:, neighbours - 1], count, "Components")
        charts.downloads(curve, study.about(TAUGHT, n_components=None), "Against components")
        curve = accuracy_charts.curve(grid[count - 1], neighbours, "Neighbours")
        charts.downloads(curve, study.about(TAUGHT, n_neighbors=None), "Against neighbours")

    if counts := controls.counts("Accuracy at these component counts", "at", [], 1, len(grid)):
        table = accuracy_charts.at_counts(grid[:, neighbours - 1], counts, total)
        shares = table["accuracy"]
        _table(table, "Accuracy at each count", "accuracy")
        st.markdown(f"Of these, **{counted(counts[shares.argmax()], 'component')}** did best.")
        source = study.about(TAUGHT, n_components=None)
        components.download("As CSV", "counts.csv", lambda: table_csv(table, source))
    st.caption(about)


def _table(columns: Mapping[str, ArrayLike], alt: str, *shares: str, **options: int) -> None:
    st.dataframe(
        columns,
        hide_index=True,
        placeholder="–",
        column_config={name: st.column_config.NumberColumn(format="percent") for name in shares},
        alt=alt,
        **options,  # type: ignore[call-overload]
    )


def mistakes(study: Study) -> None:
    method, view = controls.method_choice("tested", TAUGHT), controls.view()
    scores, about = study.scores(method), study.about(method)
    pairs = {json.dumps(pair): pair for pair in scores.confusion()}
    if not (cell := pairs.get(view.get("cell", "", str))):
        view.drop("cell")
    chart, selectable = accuracy_charts.confusion(scores, cell)

    def choose(label: int | None) -> None:
        text = None if label is None else json.dumps(selectable[label])
        view.set("cell", text, private=study.workspace.private)
        view.drop("mistakes_page")

    left, right = st.columns([5, 3])
    with left:
        # With the cell in its key, the chart keeps no selection of its own.
        charts.draw(chart, about, choose, f"private confusion {hash(cell)}")
    with right:
        if cell:
            entries = np.flatnonzero((scores.truth == cell[0]) & (scores.predicted == cell[1]))
            st.text(f"{cell[0]} named {cell[1] or 'nobody'}: {counted(len(entries), 'photo')}")
            st.button("Show all mistakes", icon=":material/close:", on_click=choose, args=[None])
        else:
            entries = np.flatnonzero(1 - scores.right)
            st.markdown(
                f"**{counted(len(entries), 'mistake')}** in {scores.total:,}. Select a cell to see "
                "its photos; the blue ones are successes."
            )
        _examples(study, scores, entries[scores.predicted[entries] != NO_FACE], 2 if cell else 4)
    if len(chart.x.names) < len({*scores.truth, *scores.predicted}):
        st.caption(f"The {len(chart.x.names)} most confused people. The CSV has everybody.")

    rows = sorted(scores.per_person(), key=lambda row: 1 if row[3] is None else row[3])
    header = ["Person", "Test photos", "Precision", "Recall"]
    table = dict(zip(header, zip(*rows, strict=True), strict=True))
    alt = "Precision and recall for each person, the worst recall first"
    _table(
        {name: column[:MOST_ROWS] for name, column in table.items()}, alt, *header[2:], height=250
    )
    components.download("Each person as CSV", "people.csv", lambda: table_csv(table, about))
    st.caption(about)


def _examples(study: Study, scores: Scores, entries: Indices, columns: int) -> None:
    """Each test photo beside the most alike training photo of the name that it was given."""
    faces, split = study.workspace.faces, study.workspace.split()
    listing, tiles = st.container(), []
    for entry in entries[controls.paged(len(entries), MOST_EXAMPLES, "mistakes_page")]:
        photo, given = scores.photo[entry], scores.predicted[entry]
        alike = most_alike(faces, split, photo, given)
        outline = show.ACCENT if scores.right[entry] else show.WARM
        tiles.append(Tile(faces.images[photo], scores.truth[entry], "tested", outline))
        tiles.append(Tile(faces.images[alike], given, "name given"))
    with listing:
        show.tiles(tiles, columns, least=64, most=130)


def other_splits(study: Study) -> None:
    with st.container(horizontal=True, gap="medium"):
        scheme = controls.choice("Splits", ["Shuffles", "Folds", "Leave one out"], "scheme")
        amount = st.container()
    method, plan = controls.method_choice("tested", TAUGHT), study.workspace.plan
    with amount:
        if scheme == "Shuffles":
            quick = METHODS[method].exact_pca and len(study.workspace.faces) <= FEW_PHOTOS
            count = controls.slider("Shuffles", "shuffles", 2, 200, 200 if quick else 5)
            plan = replace(plan, shuffles=count)
        elif scheme == "Folds":
            plan = replace(plan, folds=controls.slider("Folds", "folds", 2, 10, 5))
        else:
            plan = replace(plan, leave_one_out=True)
    scores, about = study.scores(method, plan), study.about(method, plan)
    total = f"With a new fit for each, **{scores.accuracy:.1%}** are right"
    total += f", {scores.correct:,} of {scores.total:,}"
    if plan.leave_one_out:
        low, high = scores.interval
        interval = f"The 95% interval is {low:.1%} to {high:.1%}."
        st.markdown(f"Every photo is left out in turn. {total}. {interval}")
        table = {"split": scores.split + 1, "accuracy": scores.right}
        components.download("As CSV", "splits.csv", lambda: table_csv(table, about))
    else:
        st.markdown(f"{total}, and {scores.spread_text}. A single figure can be a lucky split.")
        charts.draw(accuracy_charts.spread(scores, study.scores(method).accuracy), about)
    st.caption(about)


def _usable() -> list[str]:
    names = usable_methods()
    if missing := wording.missing_methods(names):
        st.caption(missing)
    return names


def methods(study: Study) -> None:
    scheme = controls.choice("The same splits for all", ["This split", "Five folds"], "compared")
    plan = replace(study.workspace.plan, folds=5 if scheme == "Five folds" else None)
    results = {METHODS[name].title: study.scores(name, plan) for name in _usable()}
    about = study.about(TAUGHT, plan, then=wording.AND_OTHERS)
    left, right = st.columns(2)
    with left:
        charts.draw(accuracy_charts.intervals(results), about)
    with right:
        charts.draw(accuracy_charts.ranks(results, len(study.workspace.faces.people)), about)
    st.caption(
        "Where intervals overlap much, these photos cannot tell the methods apart. The curves ask "
        "only who is nearest, so a method whose neighbours vote may start off its accuracy."
    )
    st.caption(about)


def pca_and_lda(study: Study) -> None:
    eigen = study.grid()[: study.workspace.components, study.neighbors - 1]
    fisher = study.lda_grid()[:, study.neighbors - 1]
    st.markdown(
        f"On {counted(len(eigen), 'eigenface')}, the vote is right for **{eigen[-1]:.1%}**. On the "
        f"{counted(len(fisher), 'Fisherface')} that LDA finds among them, it is right for "
        f"**{fisher[-1]:.1%}**. **Components** in the sidebar sets the size of that PCA."
    )
    about = study.about(TAUGHT, then=wording.THEN_LDA)
    charts.draw(accuracy_charts.pca_against_lda(eigen, fisher), about)
    st.caption(about)


def training_photos(study: Study) -> None:
    workspace, seed = study.workspace, study.workspace.plan.seed

    def curve(settings: Settings) -> dict[int, float]:
        return workspace.work(
            f"Training on ever more photos: {METHODS[settings.method].title}",
            settings,
            lambda progress: by_training_photos(workspace.faces, settings, seed, progress),
        )

    curves = {METHODS[name].title: curve(study.settings(name)) for name in _usable()}
    about = wording.growing(study.quoted(TAUGHT), workspace.selection.name, workspace.faces, seed)
    charts.draw(accuracy_charts.by_training_photos(curves), about)
    st.caption(about)


def strangers(study: Study) -> None:
    method = controls.recognizer_choice()
    settings, about = study.settings(method), study.about(method)
    ways = ["A third in turn", "All but the first people"]
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        in_turn = controls.choice("The strangers are", ways, "left_out") == ways[0]
        trial, words = (_in_turn if in_turn else _first_people)(study, settings)
    st.markdown(words)
    about = f"{words.replace('**', '')} {about}"
    left, right = st.columns(2)
    with left:
        charts.draw(accuracy_charts.distances(trial), about)
    with right:
        charts.draw(accuracy_charts.roc(trial), about)
    st.caption(study.about(method))


def _in_turn(study: Study, settings: Settings) -> tuple[Trial, str]:
    workspace, rate = study.workspace, controls.rate_choice()
    recognizer = Recognizer(**asdict(settings), false_accept_rate=rate)
    trial = workspace.work(
        "Leaving people out as strangers",
        (settings, rate),
        lambda progress: try_strangers(workspace.faces, workspace.split(), recognizer, progress),
    )
    return trial, wording.trial(trial, rate)


def _first_people(study: Study, settings: Settings) -> tuple[Trial, str]:
    workspace, recognizer = study.workspace, Recognizer(**asdict(settings))
    count = controls.count("Members", "members", *member_counts(workspace.faces), width=130)
    door = workspace.work(
        "Learning the first people",
        (settings, count),
        lambda progress: first_people(
            workspace.faces, workspace.split(), count, recognizer, progress
        ),
    )
    threshold = controls.threshold() or door.calibrated
    controls.text("Threshold", "threshold", width=170, placeholder=f"{door.calibrated:g}")
    return door.trial(threshold), wording.door(door, threshold)


TABS: dict[str, Callable[[Study], None]] = {
    "Settings": settings,
    "Mistakes": mistakes,
    "Other splits": other_splits,
    "PCA and LDA": pca_and_lda,
    "Methods": methods,
    "Training photos": training_photos,
    "Strangers": strangers,
}
