"""Every figure for one data set and its settings, as one page that needs no network."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from html import escape
from typing import NamedTuple

import numpy as np

from facecore.arrays import Floats, Progress, silent
from facecore.data.dataset import Dataset
from facecore.data.splits import Split, SplitPlan
from facecore.errors import FacecoreError
from facecore.evaluation.closed_set import by_training_photos, evaluate
from facecore.evaluation.exercises import first_people, lda_sweep, member_counts
from facecore.evaluation.open_set import try_strangers
from facecore.evaluation.scores import NO_FACE, Scores
from facecore.evaluation.sweep import sweep
from facecore.explain import (
    MOST_NEIGHBOURS,
    accuracy_charts,
    reconstruction,
    sheets,
    variance_charts,
    wording,
)
from facecore.explain.chart import Chart, table_csv
from facecore.explain.chart_files import chart_file
from facecore.explain.wording import counted
from facecore.methods import METHODS, Settings
from facecore.methods.eigen import DEFAULT_COMPONENTS
from facecore.methods.estimators.eigenfaces import Eigenfaces
from facecore.recognition.recognizer import Recognizer

FIRST_EIGENFACES = 15
STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;color:#1f2429;max-width:50rem;margin:2rem auto;"
    "padding:0 1rem}h1,h2{font-family:serif}img{max-width:100%}figure{margin:1.5rem 0}"
    "a{color:#0b6fb3;margin-right:1rem}"
)


class Figure(NamedTuple):
    name: str
    alt: str
    png: bytes | None
    csv: bytes | None = None


Parts = Iterator[str | Figure]


@dataclass(frozen=True)
class Typed:
    """What a student may ask for. Empty or 0 leaves the default."""

    rebuilt_at: tuple[int, ...] = ()  # counts of components
    tested_at: tuple[int, ...] = ()
    members: int = 0
    threshold: float = 0


@dataclass(frozen=True)
class Report:
    """faces : with grey levels from 0 to 255. settings : those of eigenfaces.

    methods : those to compare them with, and so the ones whose model files are at hand.
    """

    name: str
    faces: Dataset
    plan: SplitPlan
    settings: Settings
    methods: Sequence[str]
    typed: Typed = field(default_factory=Typed)

    def files(self, progress: Progress = silent) -> dict[str, bytes]:
        """index.html, which holds everything, and each of its pictures and tables as a file."""
        named = self.faces.without_unnamed()
        tests = self if named is self.faces else replace(self, faces=named)
        sections: dict[str, Callable[[], Parts]] = {
            "The eigenfaces": self._eigenfaces,
            "Reconstruction": self._reconstruction,
            "Accuracy": tests._accuracy,
            "Mistakes": tests._mistakes,
            "Other splits": tests._other_splits,
            "PCA against LDA": tests._pca_and_lda,
            "The methods side by side": tests._methods,
            "Training photos": tests._training_photos,
            "Strangers": tests._strangers,
            "False accepts and false rejects": tests._first_people,
        }
        if not self._model.n_components_:
            raise FacecoreError("Eigenfaces need at least two different training photos.")
        files: dict[str, bytes] = {}
        body = [f"<h1>Eigenfaces report</h1><p>{escape(self._about())}</p>"]
        for number, (title, section) in enumerate(sections.items()):
            progress(number, len(sections))
            try:
                parts = list(section())
            except FacecoreError as error:  # as where there are no test photos
                parts = [f"Left out. {error}"]
            body += [f"<h2>{title}</h2>", *map(_html, parts)]
            for figure in (part for part in parts if isinstance(part, Figure)):
                kinds = {"png": figure.png, "csv": figure.csv}
                files |= {f"{figure.name}.{kind}": data for kind, data in kinds.items() if data}
        head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        head += f"<title>Eigenfaces report</title><style>{STYLE}</style>"
        page = f'<!doctype html><html lang="en">{head}{"".join(body)}</html>'
        return {"index.html": page.encode(errors="replace"), **files}

    @cached_property
    def _split(self) -> Split:
        return self.plan.split(self.faces)

    @cached_property
    def _model(self) -> Eigenfaces:
        asked = (self.settings.n_components or DEFAULT_COMPONENTS) + self.settings.skip_components
        count = reconstruction.count_to_fit(asked, len(self._split.train) - 1)
        model = Eigenfaces(count, standardize=self.settings.standardize)
        return model.fit(self.faces.vectors[self._split.train])

    @cached_property
    def _weights(self) -> Floats:
        return self._model.transform(self.faces.vectors)

    @cached_property
    def _scores(self) -> Scores:
        return evaluate(self.faces, self._split, self._own(self.settings.method))

    @cached_property
    def _grid(self) -> Floats:
        _ = self._scores  # refuses a set that cannot be tested
        split, weights = self._split, self._weights[:, self.settings.skip_components :]
        train, test, most = weights[split.train], weights[split.test], self._most_neighbours
        return sweep(self.faces, split, train, test, most, self.settings.metric)

    @property
    def _most_neighbours(self) -> int:
        return max(MOST_NEIGHBOURS, self.settings.n_neighbors)

    @property
    def _count(self) -> int:
        return min(self.settings.n_components or DEFAULT_COMPONENTS, self._model.n_components_)

    @property
    def _unit(self) -> float:
        return 1 if self.settings.standardize else self.faces.unit

    def _own(self, method: str) -> Settings:
        left = max(self._model.n_components_ - self.settings.skip_components, 1)
        taught = replace(self.settings, n_components=min(self._count, left))
        return taught if method == self.settings.method else Settings(method)

    def _about(self, plan: SplitPlan | None = None, **varied: object) -> str:
        method = wording.method(self._own(self.settings.method), **varied)
        return f"{method}. {wording.provenance(self.name, self.faces, plan or self.plan.once())}"

    def _eigenfaces(self) -> Parts:
        model, about = self._model, self._about(**wording.WITHOUT_VOTE)
        eigenvalues = model.explained_variance_ * self._unit**2
        shares = model.explained_variance_ratio_
        needs = {target: model.components_for(target / 100) for target in (90, 95)}
        yield (
            f"{counted(len(shares), 'component')} computed. The first eigenvalue is "
            f"{wording.eigenvalue(eigenvalues[0])}. "
            + " ".join(
                f"{target}% of the variance takes {counted(count, 'component')}."
                for target, count in needs.items()
                if count
            )
        )
        first, shape = model.components_[:FIRST_EIGENFACES], self.faces.images.shape[1:]
        sheet = sheets.basis_sheet(model.mean_, first, shape, "Eigenface", about, False)
        yield Figure("eigenfaces", "The mean face and the first eigenfaces", sheet)
        yield _figure(variance_charts.scree(eigenvalues, shares, self._count), about)
        yield _figure(variance_charts.cumulative(shares, self._count), about)
        weights = self._unit * self._weights[:, : self._count]
        table = reconstruction.weights_table(self.faces, self._split, weights)
        yield Figure("weights", "", None, table_csv(table, about))

    def _reconstruction(self) -> Parts:
        model, about = self._model, self._about(**wording.WITHOUT_VOTE)
        most = model.n_components_
        typed = reconstruction.up_to(most, self.typed.rebuilt_at)
        counts = typed or reconstruction.strip_counts(most)
        for side, photos in (("training", self._split.train), ("test", self._split.test)):
            for photo in photos[:1]:
                strip = sheets.strip(
                    model, self.faces.images[photo], counts, f"A {side} photo. {about}"
                )
                yield Figure(f"{side}_photo_rebuilt", f"A {side} photo, rebuilt", strip)
        errors = reconstruction.mean_errors(model, self.faces, self._split, self._unit)
        yield _figure(variance_charts.mean_errors(errors, self._count), about)

    def _accuracy(self) -> Parts:
        grid, scores, neighbours = self._grid, self._scores, self.settings.n_neighbors
        count, best = min(self._count, len(grid)), accuracy_charts.best_setting(grid)
        yield (
            f"{scores.accuracy:.1%} are right, {scores.correct:,} of {scores.total:,}. The best "
            f"setting on this split gets {grid.max():.1%}, with {wording.setting(*best)}."
        )
        everything = self._about(n_components=None, n_neighbors=None)
        yield _figure(accuracy_charts.every_setting(grid), everything)
        curve = accuracy_charts.curve(grid[:, neighbours - 1], count, "Components")
        yield _figure(curve, self._about(n_components=None))
        curve = accuracy_charts.curve(grid[count - 1], neighbours, "Neighbours")
        yield _figure(curve, self._about(n_neighbors=None))
        if counts := reconstruction.up_to(len(grid), self.typed.tested_at):
            table = accuracy_charts.at_counts(grid[:, neighbours - 1], counts, scores.total)
            for count, share in zip(counts, table["accuracy"], strict=True):
                yield f"With {wording.setting(count, neighbours)}, {share:.1%} are right."
            yield Figure("counts", "", None, table_csv(table, self._about(n_components=None)))

    def _mistakes(self) -> Parts:
        scores, faces = self._scores, self.faces
        yield _figure(accuracy_charts.confusion(scores)[0], self._about())
        for title, right in (("success", 1), ("failure", 0)):
            answered = (scores.right == right) & (scores.predicted != NO_FACE)
            for entry in np.flatnonzero(answered)[:1]:
                photo, given = scores.photo[entry], str(scores.predicted[entry])
                alike = reconstruction.most_alike(faces, self._split, photo, given)
                yield f"A {title}: a test photo of {scores.truth[entry]} was named {given}."
                tiles = [(faces.images[photo], "Tested"), (faces.images[alike], "The name given")]
                yield Figure(title, f"A {title}", sheets.sheet(tiles, 2, self._about()))

    def _other_splits(self) -> Parts:
        plan = self.plan if self.plan.folds or self.plan.shuffles else replace(self.plan, folds=5)
        scores = evaluate(self.faces, plan.splits(self.faces), self._own(self.settings.method))
        yield f"In all, {scores.accuracy:.1%} are right, and {scores.spread_text}."
        yield _figure(accuracy_charts.spread(scores, self._scores.accuracy), self._about(plan))

    def _pca_and_lda(self) -> Parts:
        settings, column = self.settings, self.settings.n_neighbors - 1
        eigen = self._grid[: self._count, column]
        weights = self._weights[:, settings.skip_components :][:, : self._count]
        fisher = lda_sweep(self.faces, self._split, weights, self._most_neighbours, settings.metric)
        chart = accuracy_charts.pca_against_lda(eigen, fisher[:, column])
        yield _figure(chart, self._about(then=wording.THEN_LDA))

    def _methods(self) -> Parts:
        results = {
            METHODS[name].title: evaluate(self.faces, self._split, self._own(name))
            for name in self.methods
        }
        about = self._about(then=wording.AND_OTHERS)
        yield wording.missing_methods(self.methods)
        yield _figure(accuracy_charts.intervals(results), about)
        yield _figure(accuracy_charts.ranks(results, len(self.faces.people)), about)

    def _training_photos(self) -> Parts:
        faces, seed = self.faces, self.plan.seed
        curves = {
            METHODS[name].title: by_training_photos(faces, self._own(name), seed)
            for name in self.methods
        }
        about = wording.growing(self._own(self.settings.method), self.name, faces, seed)
        yield _figure(accuracy_charts.by_training_photos(curves), about)

    def _strangers(self) -> Parts:
        recognizer = Recognizer(**asdict(self.settings))
        trial = try_strangers(self.faces, self._split, recognizer)
        yield wording.trial(trial, recognizer.false_accept_rate).replace("**", "")
        yield _figure(accuracy_charts.distances(trial), self._about())
        yield _figure(accuracy_charts.roc(trial), self._about())

    def _first_people(self) -> Parts:
        most, usual = member_counts(self.faces)
        count = min(self.typed.members or usual, most)
        door = first_people(self.faces, self._split, count, Recognizer(**asdict(self.settings)))
        yield wording.door(door, self.typed.threshold or door.calibrated).replace("**", "")


def _figure(chart: Chart, about: str) -> Figure:
    return Figure(chart.name, chart.alt, chart_file(chart, about, "png"), chart.csv(about))


def files_of(page: bytes) -> list[str]:
    """The names of the pictures and tables that were written beside this index.html."""
    return [name.decode() for name in re.findall(rb' data-file="(\w+\.(?:png|csv))"', page)]


def _html(part: str | Figure) -> str:
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    picture = link = ""
    if part.png:
        source, alt = _uri("image/png", part.png), escape(part.alt)
        picture = f'<img data-file="{part.name}.png" src="{source}" alt="{alt}"><br>'
    if part.csv:
        name, source = f"{part.name}.csv", _uri("text/csv", part.csv)
        link = f'<a data-file="{name}" download="{name}" href="{source}">{name}</a>'
    return f"<figure>{picture}{link}</figure>"


def _uri(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
