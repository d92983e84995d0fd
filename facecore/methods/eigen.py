"""Eigenfaces (Turk and Pentland, 1991): exact PCA of the pixels."""

from facecore.arrays import Floats, Indices, Numbers, Progress
from facecore.linalg import neighbors
from facecore.linalg.pca import principal_axes, standardized
from facecore.methods import Settings, Space
from facecore.methods.features import Seen

DEFAULT_COMPONENTS = 100


def describe(seen: Seen, settings: Settings, progress: Progress) -> Numbers:
    return standardized(seen.rows) if settings.standardize else seen.rows


def learn(features: Numbers, person: Indices, settings: Settings) -> Space:
    count = (settings.n_components or DEFAULT_COMPONENTS) + settings.skip_components
    axes = principal_axes(features, count)
    skipped = min(settings.skip_components, max(len(axes.components) - 1, 0))  # one always stays
    return Space(axes.mean, axes.components[skipped:])


def distances(queries: Floats, points: Floats, settings: Settings) -> Floats:
    return neighbors.distances(queries, points, settings.metric)
