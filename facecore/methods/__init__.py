"""The table of recognition methods, and their settings.

A method is a module of this package with the three functions of `Steps`, and a row in `METHODS`.
The modules are imported when first used, so that reading the table costs nothing.
"""

from dataclasses import dataclass, field
from importlib import import_module
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

import numpy as np

from facecore.arrays import Floats, Indices, Numbers, Progress
from facecore.errors import FacecoreError
from facecore.linalg.neighbors import METRICS
from facecore.photos.downloads import SFACE, ModelFile

if TYPE_CHECKING:
    from facecore.methods.features import Seen


class Space(NamedTuple):
    """What a method learns: a linear map of its first features. Any others are carried along."""

    mean: Floats  # (features,)
    components: Floats  # (components, features)

    def project(self, features: Numbers) -> Floats:
        """(photos, features + carried) -> (photos, components + carried)"""
        mapped, carried = np.hsplit(features, [len(self.mean)])
        blocks = np.array_split(mapped, 1 + len(features) // 128)  # bounds the centred copy
        weights = np.concatenate([(block - self.mean) @ self.components.T for block in blocks])
        return np.hstack([weights, carried])


class Steps(Protocol):
    def describe(self, seen: "Seen", settings: "Settings", progress: Progress) -> Numbers:
        """Each face on its own, (photos, features)."""

    def learn(self, features: Numbers, person: Indices, settings: "Settings") -> Space:
        """The space for these photos, whose people are numbered from 0 without gaps."""

    def distances(self, queries: Floats, points: Floats, settings: "Settings") -> Floats:
        """Between projected faces, (queries, points)."""


class Margins(NamedTuple):
    """How near real strangers come, over how near calibration sees them come.

    `scripts.fit_margins` finds them, for people with one photo each.
    """

    many: float  # for a gallery of many people, who are each other's strangers
    one: float  # for one person, whose strangers are all reference people
    tenfold: float  # what ten times the photos make of both, as they bring a mean nearer everybody
    steepness: float  # the usual power in the law of the nearest strangers' distances

    def factor(self, people: Any, photos: Any) -> Any:
        """For a gallery of so many people, with up to so many photos each."""
        return (self.many + (self.one - self.many) / people) * self.tenfold ** np.log10(photos)


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    module: str
    # A method that is never more lenient than another names that one, and takes its threshold.
    margins: Margins | str
    # With "n_neighbors" the nearest photos vote. Without, the person with the nearest mean wins.
    settings: tuple[str, ...] = ("n_components",)
    features: int | None = None  # how many it maps; None for the working image's pixels
    carried: int = 0  # how many more it compares as they are
    exact_pca: bool = False  # its space is the PCA of the photos alone, so that fits can share one
    together: float | None = None  # the mean distance within which faces are grouped as one
    file: ModelFile | None = None  # the pretrained network that it needs

    @property
    def pixels(self) -> bool:
        """Whether its components can be shown as faces."""
        return self.features is None

    @property
    def votes(self) -> bool:
        return "n_neighbors" in self.settings

    @property
    def fooled_by_looks(self) -> bool:
        """Whether it finds two people alike for sharing a light, a focus or a background."""
        return self.file is None

    def usable(self, *, wait: bool = True) -> bool:
        """Whether its file can be had. The first download is waited for, if `wait`."""
        return self.file is None or self.file.content(wait=wait) is not None

    @property
    def steps(self) -> Steps:
        return cast(Steps, import_module(f"{__name__}.{self.module}"))


EDGES, EMBEDDING = 5376, 129  # the numbers that `local` and `network` describe a face by
METHODS = {
    "eigenfaces": Method(
        "Eigenfaces",
        "Keeps the directions in which the pixels vary most, and lets the nearest photos vote.",
        module="eigen",
        margins=Margins(1.06, 1.23, 0.88, 0.12),
        settings=("n_components", "n_neighbors", "metric", "skip_components", "standardize"),
        exact_pca=True,
    ),
    "fisherfaces": Method(
        "Fisherfaces",
        "Keeps the directions in which people differ more than one person's photos do.",
        module="fisher",
        margins=Margins(1.0, 0.47, 1.0, 0.17),
    ),
    "local": Method(
        "Local features",
        "Measures small edges, which light hardly changes, and then proceeds as Fisherfaces do.",
        module="local",
        margins=Margins(1.14, 0.87, 0.88, 0.14),
        features=EDGES,
        together=0.25,
    ),
    "network": Method(
        "Network",
        "Compares what a neural network, SFace, has learned to see in many other people's photos.",
        module="network",
        margins=Margins(0.94, 1.08, 0.96, 0.04),
        settings=(),
        features=0,
        carried=EMBEDDING,
        together=0.6,
        file=SFACE,
    ),
    "hybrid": Method(
        "Hybrid",
        "Follows the network, and asks local features too where light or focus is poor.",
        module="hybrid",
        margins="network",
        features=EDGES,
        carried=EMBEDDING,
        file=SFACE,
    ),
}
BEST, BEST_WITHOUT_A_FILE = "hybrid", "local"


def default_method(*, wait: bool = True) -> str:
    """The best method that can run here."""
    return BEST if METHODS[BEST].usable(wait=wait) else BEST_WITHOUT_A_FILE


def usable_methods(*, wait: bool = True) -> list[str]:
    return [name for name, method in METHODS.items() if method.usable(wait=wait)]


def fallback_note() -> str | None:
    """Where the default is not the best method, why, and the remedy."""
    if default_method(wait=False) == BEST:
        return None
    return (
        f"The default method is {BEST_WITHOUT_A_FILE}, which often misses people in photos from "
        f"other days. {SFACE.remedy()}"
    )


@dataclass(frozen=True)
class Settings:
    """A method and its choices. It ignores those that its row in `METHODS` does not list.

    n_components : the most components to keep; None is the method's default.
    n_neighbors : how many of the nearest photos vote.
    skip_components : how many to pass over before those, as the first ones hold the light.
    standardize : first give every photo the same brightness and contrast.
    """

    method: str = field(default_factory=default_method)
    n_components: int | None = None
    n_neighbors: int = 3
    metric: str = "euclidean"
    skip_components: int = 0
    standardize: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("method", tuple(METHODS)), ("metric", METRICS)):
            value = getattr(self, name)
            if not isinstance(value, str) or value not in choices:
                raise FacecoreError(f"There is no {name} {value!r}. Use {', '.join(choices)}.")
        for name, least in (("n_components", 1), ("n_neighbors", 1), ("skip_components", 0)):
            value = getattr(self, name)
            if value is None and name == "n_components":
                continue
            if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
                raise FacecoreError(f"{name} must be a whole number from {least}, not {value!r}.")
            object.__setattr__(self, name, int(value))  # NumPy's integers do not go into JSON
        if not isinstance(self.standardize, bool):
            raise FacecoreError(f"standardize must be True or False, not {self.standardize!r}.")
