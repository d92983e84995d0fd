"""What is learned from a workspace's training photos, each thing once."""

from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np

from facecore.arrays import Floats, Pixels, Progress
from facecore.errors import FacecoreError
from facecore.explain import TAUGHT, pictures, reconstruction, wording
from facecore.explain.bases import BASES, Basis, eigenface_basis
from facecore.limits import LIMITS, MEGABYTE
from facecore.linalg.pca import principal_axes, standardized
from facecore.methods import METHODS, Settings
from facecore.recognition.recognizer import Recognizer
from facecore.ui.workspace import Workspace

if TYPE_CHECKING:
    from facecore.methods.estimators.eigenfaces import Eigenfaces

MOST_DROPPED = 10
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


def leading(workspace: Workspace, count: int) -> Floats:
    """The first few eigenfaces, (count or fewer, pixels), without waiting for scikit-learn."""

    def fit(_: Progress) -> Floats:
        rows = workspace.faces.vectors[workspace.split().train]
        return principal_axes(
            standardized(rows) if workspace.standardize else rows, count
        ).components

    return workspace.work("Finding the first eigenfaces", count, fit)


def fitted_count(workspace: Workspace) -> int:
    return reconstruction.count_to_fit(
        workspace.components + MOST_DROPPED, workspace.most_components
    )


def eigenfaces(workspace: Workspace) -> "Eigenfaces":
    """Fitted once on the training photos. Fewer components are a slice of it."""
    count = fitted_count(workspace)

    def fit(_: Progress) -> "Eigenfaces":
        from facecore.methods.estimators.eigenfaces import (
            Eigenfaces,  # the first page need not wait for this
        )

        smaller = min(len(workspace.split().train), workspace.faces.images[0].size)
        needed = 4 * count * (workspace.faces.images[0].size + 4 * smaller) / MEGABYTE
        LIMITS.check("memory_megabytes", needed, f"Finding {count:,} components of these photos")
        model = Eigenfaces(count, standardize=workspace.standardize)
        model.fit(workspace.faces.vectors[workspace.split().train])
        for array in (model.mean_, model.components_, model.explained_variance_):
            array.flags.writeable = False
        return model

    return workspace.work("Finding the eigenfaces", count, fit)


def face_space(workspace: Workspace) -> "Eigenfaces":
    """The model, for a page that has nothing to show without a component."""
    if not eigenfaces(workspace).n_components_:
        raise FacecoreError(
            "Eigenfaces describe how photos differ, so they need at least two different "
            "training photos. Add photos on the People page, or train on more of them in the "
            "sidebar."
        )
    return eigenfaces(workspace)


def kept_count(workspace: Workspace) -> int:
    """The components in use. Photos that depend on each other give fewer than their number."""
    return min(workspace.components, eigenfaces(workspace).n_components_)


def rank(workspace: Workspace) -> int:
    """How many components the training photos have, whether or not all are found yet."""
    found = eigenfaces(workspace).n_components_
    return found if found < fitted_count(workspace) else workspace.most_components


def count_for(workspace: Workspace, percent: int) -> int | None:
    """The fewest components that hold so much of the variance; None if more must be found."""
    model = eigenfaces(workspace)
    complete = model.n_components_ == rank(workspace)
    return model.components_for(percent / 100) or (model.n_components_ if complete else None)


def weights(workspace: Workspace) -> Floats:
    """Of every photo, (photos, components)."""

    def project(_: Progress) -> Floats:
        model, rows = eigenfaces(workspace), workspace.faces.vectors
        return np.vstack([model.transform(rows[i : i + BLOCK]) for i in range(0, len(rows), BLOCK)])

    return workspace.work("Projecting the photos", fitted_count(workspace), project)


def mean_errors(workspace: Workspace) -> dict[str, Floats]:
    """Of the training photos and of the test photos, at each count of components."""

    def rebuild(_: Progress) -> dict[str, Floats]:
        model = eigenfaces(workspace)
        return reconstruction.mean_errors(model, workspace.faces, workspace.split(), workspace.unit)

    return workspace.work("Rebuilding every photo", fitted_count(workspace), rebuild)


def weights_of(workspace: Workspace, image: Pixels) -> Floats:
    return eigenfaces(workspace).transform(image.reshape(1, -1))[0]


def basis(workspace: Workspace, title: str, count: int | None) -> Basis:
    """Of the training photos. Only a basis without an order needs the count."""
    kind, train = BASES[title], workspace.split().train
    if kind.fit is eigenface_basis:  # which every page has fitted already
        model = face_space(workspace)
        return Basis(model.mean_, model.components_, weights(workspace)[train])
    count = fitted_count(workspace) if kind.ordered or count is None else count

    def fit(progress: Progress) -> Basis:
        rows, names = workspace.faces.vectors[train], workspace.faces.names[train]
        return kind.fit(
            standardized(rows) if workspace.standardize else rows, names, count, progress
        )

    return workspace.work(f"Fitting {title}", count, fit)


def bases(workspace: Workspace, count: int) -> dict[str, Basis]:
    """All that these photos allow."""
    found = {}
    for title in BASES:
        with suppress(FacecoreError):
            found[title] = basis(workspace, title, count)
    return found


def about(workspace: Workspace) -> str:
    """The source of a figure that shows the eigenfaces, and no vote."""
    taught = Settings(TAUGHT, standardize=workspace.standardize)
    return workspace.about(wording.method(taught, **wording.WITHOUT_VOTE))


def settings(
    workspace: Workspace,
    method: str,
    neighbors: int = Settings.n_neighbors,
    metric: str = Settings.metric,
    skip: int = 0,
) -> Settings:
    """The sidebar's settings are those of the eigenfaces. The others choose their own."""
    if not METHODS[method].exact_pca:
        return Settings(method)
    # Not the capped count: a recognizer fills up a small face space, as it does for the command.
    count = max(workspace.asked_components, 1)
    return Settings(method, count, neighbors, metric, skip, workspace.standardize)


def recognizer(workspace: Workspace, settings: Settings) -> Recognizer:
    """Its neighbours are numbered within the training photos."""

    def fit(progress: Progress) -> Recognizer:
        return Recognizer(**asdict(settings)).fit(
            workspace.faces.subset(workspace.split().train), progress
        )

    return workspace.work("Learning the people", settings, fit)
