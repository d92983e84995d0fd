"""The faces and settings in force, and everything computed from them, each computed once."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Floats, Pixels, Progress
from facecore.data.dataset import Dataset
from facecore.data.splits import Split, holdout
from facecore.errors import FacecoreError
from facecore.explain import pictures
from facecore.linalg.pca import standardized
from facecore.methods import Settings
from facecore.recognition.recognizer import Recognizer
from facecore.ui.selection import Selection
from facecore.ui.state import turns
from facecore.ui.state.cache import PUBLIC, Cache
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import show

if TYPE_CHECKING:
    from facecore.methods.estimators.eigenfaces import Eigenfaces

T = TypeVar("T")

MOST_COMPONENTS = 400
MANY_PIXELS = 10_000_000  # from here on, work is announced before it starts
BLOCK = 1000  # photos projected at once


class Plan(NamedTuple):
    ratio: float
    per_person: int | None = None
    seed: int | None = None


@dataclass(frozen=True)
class Workspace:
    selection: Selection
    plan: Plan
    standardize: bool
    components: int
    visitor: Visitor
    status: DeltaGenerator

    @property
    def faces(self) -> Dataset:
        """Only the cache holds them, since callbacks keep a workspace alive between runs."""
        return self.cache.get(self.selection.key, self.selection.faces)

    @property
    def cache(self) -> Cache:
        return self.visitor.cache if self.private else PUBLIC

    @property
    def key(self) -> Hashable:
        return self.selection.key, self.plan, self.standardize

    @property
    def private(self) -> bool:
        return self.selection.mine is not None

    @property
    def most_components(self) -> int:
        distinct = len(np.unique(self.faces.originals[self.split().train]))
        return min(distinct - 1, self.faces.images[0].size, MOST_COMPONENTS)

    def whole(self) -> "Workspace":
        """The same faces with every photo as a training photo."""
        return replace(self, plan=Plan(1.0))

    def keep(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something quick that follows from the faces, the split and `key`, and from no upload."""
        return self.cache.get((self.key, key), compute, self.selection.pixels)

    def work(self, label: str, key: Hashable, compute: Callable[[Progress], T]) -> T:
        """Like `keep`, for something slow. It waits for its turn, and shows its progress."""

        def in_turn() -> T:
            slow = self.selection.pixels > MANY_PIXELS
            with turns.bar(self.status, label, slow=slow) as draw, turns.turn(draw) as progress:
                # Another visitor may have done it while this one waited.
                return self.keep((label, key), lambda: compute(progress))

        return self.keep((label, key), in_turn)

    def split(self) -> Split:
        ratio, per_person, seed = self.plan
        return self.keep(
            "split", lambda: holdout(self.faces, ratio, per_person=per_person, seed=seed)
        )

    def photo_labels(self) -> list[str]:
        """A different label for each photo."""

        def compute() -> list[str]:
            seen: Counter[str] = Counter()
            tested = set(self.split().test.tolist())
            labels = []
            for index, name in enumerate(self.faces.labels.tolist()):
                seen[name] += 1
                labels.append(
                    f"{name}, photo {seen[name]} ({'test' if index in tested else 'training'})"
                )
            return labels

        return self.keep("labels", compute)

    def prepared(self, image: Pixels) -> Pixels:
        """A photo as the model sees it."""
        if not self.standardize:
            return image
        return pictures.as_picture(standardized(image.reshape(1, -1)), image.shape)

    def mean(self) -> Floats:
        """The mean face, (pixels,), without waiting for a fit."""

        def compute() -> Floats:
            rows = self.faces.vectors[self.split().train]
            return (standardized(rows) if self.standardize else rows).mean(axis=0)

        return self.keep("mean", compute)

    def model(self) -> "Eigenfaces":
        """Fitted once on the training photos. Fewer components are a slice of it."""

        def fit(_: Progress) -> "Eigenfaces":
            from facecore.methods.estimators.eigenfaces import (
                Eigenfaces,  # the first page need not wait for this
            )

            model = Eigenfaces(MOST_COMPONENTS, standardize=self.standardize)
            model.fit(self.faces.vectors[self.split().train])
            for array in (model.mean_, model.components_, model.explained_variance_):
                array.flags.writeable = False
            return model

        return self.work("Finding the eigenfaces", None, fit)

    def face_space(self) -> "Eigenfaces":
        """The model, for a page that has nothing to show without a component."""
        if not self.model().n_components_:
            raise FacecoreError(
                "Eigenfaces describe how photos differ, so they need at least two different "
                "training photos. Add photos on the People page, or train on more of them in the "
                "sidebar."
            )
        return self.model()

    def weights(self) -> Floats:
        """Of every photo, (photos, components)."""

        def project(_: Progress) -> Floats:
            model, rows = self.model(), self.faces.vectors
            return np.vstack(
                [model.transform(rows[i : i + BLOCK]) for i in range(0, len(rows), BLOCK)]
            )

        return self.work("Projecting the photos", None, project)

    def weights_of(self, image: Pixels) -> Floats:
        return self.model().transform(image.reshape(1, -1))[0]

    def eigenface_uri(self, index: int, colour: bool = False) -> str:
        def draw() -> str:
            component = self.model().components_[index]
            return show.uri(
                pictures.signed_picture(component, self.faces.shape, colour=colour), exact=False
            )

        return self.keep(("eigenface", index, colour), draw)

    def settings(
        self, method: str, neighbors: int = 3, metric: str = "euclidean", skip: int = 0
    ) -> Settings:
        """The sidebar's settings are those of eigenfaces. The other methods choose their own."""
        if method != "eigenfaces":
            return Settings(method)
        return Settings(method, self.components, neighbors, metric, skip, self.standardize)

    def recognizer(self, settings: Settings) -> Recognizer:
        """Its neighbours are numbered within the training photos."""

        def fit(progress: Progress) -> Recognizer:
            return Recognizer(**asdict(settings)).fit(
                self.faces.subset(self.split().train), progress
            )

        return self.work("Learning the people", settings, fit)
