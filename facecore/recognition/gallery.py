"""The people who are known, in the space that a method learned from their photos."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from facecore.arrays import Floats, Indices, Names
from facecore.errors import FacecoreError
from facecore.linalg.lda import person_means, relative_distances
from facecore.linalg.neighbors import distances, nearest, vote
from facecore.linalg.pca import Numbers
from facecore.methods import METHODS, Settings, Space

BLOCK = 512  # photos handled at a time, which bounds memory and paces progress


class Background(NamedTuple):
    """More photos for a method to learn from, which do not become known photos."""

    features: Numbers  # (photos, features)
    person: Indices  # (photos,) a place in the gallery's people or, for others, the numbers after


class Gallery:
    """Known photos as points in a space, read-only.

    labels : (photos,) who each one is.
    points : (photos, components) their weights.
    people : (people,) the names, in order of first appearance.
    person : (photos,) each photo's place in `people`.
    """

    def __init__(self, settings: Settings, space: Space, points: Floats, labels: Names) -> None:
        self.settings, self.space, self.points, self.labels = settings, space, points, labels
        self.people, self.person = numbered(labels)
        self.votes = METHODS[settings.method].votes
        for array in (*space, points, labels, self.people, self.person):
            array.flags.writeable = False

    @property
    def components(self) -> Floats:
        """The basis, (components, features). Where the features are pixels, its rows are faces."""
        return self.space.components

    def to_photos(self, weights: Floats) -> Floats:
        """Distances from projected queries to each known photo, (queries, photos)."""
        if self.votes:
            return distances(weights, self.points, self.settings.metric)
        return relative_distances(weights, self.points)

    def to_people(self, weights: Floats) -> Floats:
        """To each person's mean or, where photos vote, their nearest photo, (queries, people)."""
        if not self.votes:
            return relative_distances(weights, self._means)
        order = np.argsort(self.person, kind="stable")
        starts = np.searchsorted(self.person[order], np.arange(len(self.people)))
        return np.minimum.reduceat(self.to_photos(weights)[:, order], starts, axis=1)

    def person_distances(self, features: Numbers) -> Floats:
        """From each described photo to each person, (queries, people). Lower is closer."""
        return np.concatenate([self.to_people(weights) for weights in self._projected(features)])

    def predict(self, features: Numbers) -> Names:
        """The name for each described photo, (queries,), taking it to be somebody known."""
        winners = [self._winners(weights) for weights in self._projected(features)]
        return self.people[np.concatenate(winners)]

    def _projected(self, features: Numbers) -> list[Floats]:
        return np.array_split(self.space.project(features), 1 + len(features) // BLOCK)

    def _winners(self, weights: Floats) -> Indices:
        if self.votes:
            return vote(self.person[nearest(self.to_photos(weights), self.settings.n_neighbors)])
        return self.to_people(weights).argmin(axis=1)

    @cached_property
    def _means(self) -> Floats:
        return person_means(self.points, self.person)


def enrol(
    features: Numbers, labels: ArrayLike, settings: Settings, background: Background | None = None
) -> Gallery:
    """Learn a space from described photos, (photos, features), and their names, (photos,)."""
    names = np.array(labels, str)
    if names.shape != (len(features),) or not len(features):
        raise FacecoreError("A gallery needs at least one photo, and one name for each.")
    rows, person = features, numbered(names)[1]
    if background is not None and len(background.person):
        rows = np.concatenate([features, background.features])
        person = np.concatenate([person, background.person])
    space = METHODS[settings.method].steps.learn(rows, person, settings)
    return Gallery(settings, space, space.project(features), names)


def numbered(labels: Names) -> tuple[Names, Indices]:
    """The distinct names in order of first appearance, and each label's place among them."""
    names, first, place = np.unique(labels, return_index=True, return_inverse=True)
    order = first.argsort()
    return names[order], order.argsort()[place]
