"""What is learned from a workspace's training photos, each thing once."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np

from facecore.arrays import Floats, Pixels, Progress
from facecore.errors import FacecoreError
from facecore.explain import pictures
from facecore.linalg.pca import standardized
from facecore.methods import Settings
from facecore.recognition.recognizer import Recognizer
from facecore.ui.workspace import MOST_COMPONENTS, Workspace

if TYPE_CHECKING:
    from facecore.methods.estimators.eigenfaces import Eigenfaces

BLOCK = 1000  # photos projected at once


def prepared(workspace: Workspace, image: Pixels) -> Pixels:
    """A photo as the model sees it."""
    if not workspace.standardize:
        return image
    return pictures.as_picture(standardized(image.reshape(1, -1)), image.shape)


def mean(workspace: Workspace) -> Floats:
    """The mean face, (pixels,), without waiting for a fit."""

    def compute() -> Floats:
        rows = workspace.faces.vectors[workspace.split().train]
        return (standardized(rows) if workspace.standardize else rows).mean(axis=0)

    return workspace.keep("mean", compute)


def eigenfaces(workspace: Workspace) -> "Eigenfaces":
    """Fitted once on the training photos. Fewer components are a slice of it."""

    def fit(_: Progress) -> "Eigenfaces":
        from facecore.methods.estimators.eigenfaces import (
            Eigenfaces,  # the first page need not wait for this
        )

        model = Eigenfaces(MOST_COMPONENTS, standardize=workspace.standardize)
        model.fit(workspace.faces.vectors[workspace.split().train])
        for array in (model.mean_, model.components_, model.explained_variance_):
            array.flags.writeable = False
        return model

    return workspace.work("Finding the eigenfaces", None, fit)


def face_space(workspace: Workspace) -> "Eigenfaces":
    """The model, for a page that has nothing to show without a component."""
    if not eigenfaces(workspace).n_components_:
        raise FacecoreError(
            "Eigenfaces describe how photos differ, so they need at least two different "
            "training photos. Add photos on the People page, or train on more of them in the "
            "sidebar."
        )
    return eigenfaces(workspace)


def weights(workspace: Workspace) -> Floats:
    """Of every photo, (photos, components)."""

    def project(_: Progress) -> Floats:
        model, rows = eigenfaces(workspace), workspace.faces.vectors
        return np.vstack([model.transform(rows[i : i + BLOCK]) for i in range(0, len(rows), BLOCK)])

    return workspace.work("Projecting the photos", None, project)


def weights_of(workspace: Workspace, image: Pixels) -> Floats:
    return eigenfaces(workspace).transform(image.reshape(1, -1))[0]


def settings(
    workspace: Workspace, method: str, neighbors: int = 3, metric: str = "euclidean", skip: int = 0
) -> Settings:
    """The sidebar's settings are those of eigenfaces. The other methods choose their own."""
    if method != "eigenfaces":
        return Settings(method)
    return Settings(method, workspace.components, neighbors, metric, skip, workspace.standardize)


def recognizer(workspace: Workspace, settings: Settings) -> Recognizer:
    """Its neighbours are numbered within the training photos."""

    def fit(progress: Progress) -> Recognizer:
        return Recognizer(**asdict(settings)).fit(
            workspace.faces.subset(workspace.split().train), progress
        )

    return workspace.work("Learning the people", settings, fit)
