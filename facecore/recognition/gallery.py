"""The people who are known, in the space that a method learned from their photos."""

from functools import cached_property

import numpy as np

from facecore.arrays import Floats, Indices, Names, Numbers, Progress, silent
from facecore.linalg.lda import person_means
from facecore.linalg.neighbors import nearest, vote
from facecore.methods import METHODS, Settings, Space
from facecore.methods.features import Seen
from facecore.photos.framing import Viewing

BLOCK = 512  # photos handled at a time, which bounds memory


class Gallery:
    """Known photos as points in a space, read-only.

    labels : (photos,) who each one is.
    points : (photos, components) their weights.
    people : (people,) the names, in order of first appearance.
    person : (photos,) each photo's place in `people`.
    """

    def __init__(
        self, settings: Settings, viewing: Viewing, space: Space, points: Floats, labels: Names
    ) -> None:
        self.settings, self.viewing, self.space = settings, viewing, space
        self.points, self.labels = points, labels
        self.people, self.person = numbered(labels)
        self.method = METHODS[settings.method]
        for array in (*space, points, labels, self.people, self.person):
            array.flags.writeable = False

    @property
    def components(self) -> Floats:
        """The basis, (components, features). Where the features are pixels, its rows are faces."""
        return self.space.components

    def weights(self, seen: Seen, progress: Progress = silent) -> Floats:
        """Faces as points of this space, (faces, components)."""
        return self.space.project(self.method.steps.describe(seen, self.settings, progress))

    def to_photos(self, weights: Floats) -> Floats:
        """Distances from projected queries to each known photo, (queries, photos)."""
        return self.method.steps.distances(weights, self.points, self.settings)

    def to_people(self, weights: Floats) -> Floats:
        """To each person's mean or, where photos vote, their nearest photo, (queries, people)."""
        return np.concatenate([self._to_people(block) for block in blocks(weights)])

    def predict(self, weights: Floats) -> Names:
        """The name for each projected query, (queries,), taking it to be somebody known."""
        if not self.method.votes:
            return self.people[self.to_people(weights).argmin(axis=1)]
        seats = [nearest(self.to_photos(x), self.settings.n_neighbors) for x in blocks(weights)]
        return self.people[vote(self.person[np.concatenate(seats)])]

    def _to_people(self, weights: Floats) -> Floats:
        if not self.method.votes:
            return self.method.steps.distances(weights, self._means, self.settings)
        order = np.argsort(self.person, kind="stable")
        starts = np.searchsorted(self.person[order], np.arange(len(self.people)))
        return np.minimum.reduceat(self.to_photos(weights)[:, order], starts, axis=1)

    @cached_property
    def _means(self) -> Floats:
        return person_means(self.points, self.person)


def enrol(features: Numbers, labels: Names, settings: Settings) -> Gallery:
    """A gallery of described photos alone, which is asked about described photos too."""
    space = METHODS[settings.method].steps.learn(features, numbered(labels)[1], settings)
    return Gallery(settings, Viewing(), space, space.project(features), labels)


def blocks(rows: Floats) -> list[Floats]:
    return np.array_split(rows, 1 + len(rows) // BLOCK)


def numbered(labels: Names) -> tuple[Names, Indices]:
    """The distinct names in order of first appearance, and each label's place among them."""
    names, first, place = np.unique(labels, return_index=True, return_inverse=True)
    order = first.argsort()
    return names[order], order.argsort()[place]
