"""From a data set to a gallery: the one fit that a recognizer keeps and an evaluation scores."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Names, Numbers, Progress, silent
from facecore.data.dataset import Dataset
from facecore.linalg.pca import completed
from facecore.methods import METHODS, Settings, Space
from facecore.methods.eigen import DEFAULT_COMPONENTS
from facecore.methods.features import Seen, viewing_for
from facecore.recognition.gallery import Gallery, numbered
from facecore.recognition.reference_people import Reference, reference_for


class Training:
    """The photos as a method describes them, with the reference people that they need."""

    def __init__(self, faces: Dataset, settings: Settings, progress: Progress = silent) -> None:
        self.faces = faces.at_shape(faces.shape, colour=faces.colour)  # from 0 to 255
        self.settings, self.method = settings, METHODS[settings.method]
        self.viewing = viewing_for(self.faces, self.method)
        seen = Seen.of(self.faces, self.viewing)
        self.features = self.method.steps.describe(seen, settings, progress)

    @cached_property
    def reference(self) -> Reference:
        return reference_for(self.faces, self.viewing, self.settings)

    def gallery(self) -> Gallery:
        space = self._exact_space() if self.method.exact_pca else self._space_from_names()
        points = space.project(self.features)
        return Gallery(self.settings, self.viewing, space, points, self.faces.labels)

    def with_reference(self, photos: NDArray[np.bool_]) -> tuple[Numbers, Names]:
        """The features and the labels of these photos, and then of the reference people's."""
        rows = self.features if photos.all() else self.features[photos]
        if len(self.reference.labels):
            rows = np.concatenate([rows, self.reference.features])
        return rows, np.append(self.faces.labels[photos], self.reference.labels.astype(str))

    def _space_from_names(self) -> Space:
        """Photos without a name teach nothing, since any two of them may be one person."""
        named = self.faces.named
        if self.method.features == 0:  # it has nothing to learn, so it needs no company
            return self.method.steps.learn(self.features, np.arange(len(named)), self.settings)
        enough = named.any() or len(self.reference.labels)
        rows, labels = self.with_reference(named if enough else ~named)
        return self.method.steps.learn(rows, numbered(labels)[1], self.settings)

    def _exact_space(self) -> Space:
        """Of the photos alone. If they are too few to fill it, reference people add directions.

        No known photo lies along those, so they change no answer to "who is nearest?". But they
        show how far away a stranger is.
        """
        settings = self.settings
        space = self.method.steps.learn(self.features, numbered(self.faces.labels)[1], settings)
        lacking = (settings.n_components or DEFAULT_COMPONENTS) - len(space.components)
        if lacking <= 0 or not len(self.reference.labels):
            return space
        more = completed(self.features, self.reference.features, lacking)
        spreads = np.sqrt(more.variances)[:, None] if settings.metric == "mahalanobis" else 1
        return Space(space.mean, np.vstack([space.components, more.components / spreads]))
