"""The table of recognition methods, and their settings.

A method is a module of this package with the two functions of `Steps`, and a row in `METHODS`.
The modules are imported when first used, so that reading the table costs nothing.
"""

from dataclasses import dataclass
from importlib import import_module
from numbers import Integral
from typing import NamedTuple, Protocol, cast

import numpy as np

from facecore.arrays import Floats, Indices, Pixels
from facecore.errors import FacecoreError
from facecore.linalg.neighbors import METRICS
from facecore.linalg.pca import Numbers


class Space(NamedTuple):
    """What a method learns: a linear map from features to the weights that are compared."""

    mean: Floats  # (features,)
    components: Floats  # (components, features)

    def project(self, features: Numbers) -> Floats:
        """(photos, features) -> (photos, components)"""
        blocks = np.array_split(features, 1 + len(features) // 128)  # bounds the centred copy
        return np.concatenate([(block - self.mean) @ self.components.T for block in blocks])


class Steps(Protocol):
    def describe(self, images: Pixels, settings: "Settings") -> Numbers:
        """Each photo on its own, (photos, height, width) -> (photos, features)."""

    def learn(self, features: Numbers, person: Indices, settings: "Settings") -> Space:
        """The space for these photos, whose people are numbered from 0 without gaps."""


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    module: str
    # How near real strangers come, over how near calibration sees them come: where it leaves out
    # the gallery's own people, and where bundled faces stand in for them.
    margins: tuple[float, float]
    # With "n_neighbors" the nearest photos vote. Without, the person with the nearest mean wins.
    settings: tuple[str, ...] = ("n_components",)

    @property
    def votes(self) -> bool:
        return "n_neighbors" in self.settings

    @property
    def steps(self) -> Steps:
        return cast(Steps, import_module(f"{__name__}.{self.module}"))


METHODS = {
    "eigenfaces": Method(
        "Eigenfaces",
        "Keeps the directions in which the pixels vary most, and lets the nearest photos vote.",
        module="eigen",
        margins=(0.9, 0.7),
        settings=("n_components", "n_neighbors", "metric", "skip_components", "standardize"),
    ),
    "fisherfaces": Method(
        "Fisherfaces",
        "Keeps the directions in which people differ more than one person's photos do.",
        module="fisher",
        margins=(1.1, 0.8),
    ),
    "local": Method(
        "Local features",
        "Measures small edges, which light hardly changes, and then proceeds as Fisherfaces do.",
        module="local",
        margins=(0.9, 1.14),
    ),
}


@dataclass(frozen=True)
class Settings:
    """A method and its choices. It ignores those that its row in `METHODS` does not list.

    n_components : the most components to keep; None is the method's default.
    n_neighbors : how many of the nearest photos vote.
    skip_components : how many to pass over before those, as the first ones hold the light.
    standardize : first give every photo the same brightness and contrast.
    """

    method: str = "local"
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
