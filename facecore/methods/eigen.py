"""Eigenfaces (Turk and Pentland, 1991): exact PCA of the pixels."""

from facecore.arrays import Indices, Pixels
from facecore.linalg.pca import Numbers, principal_axes, standardized
from facecore.methods import Settings, Space

DEFAULT_COMPONENTS = 100


def describe(images: Pixels, settings: Settings) -> Numbers:
    rows = images.reshape(len(images), -1)
    return standardized(rows) if settings.standardize else rows


def learn(features: Numbers, person: Indices, settings: Settings) -> Space:
    count = (settings.n_components or DEFAULT_COMPONENTS) + settings.skip_components
    axes = principal_axes(features, count)
    skipped = min(settings.skip_components, max(len(axes.components) - 1, 0))  # one always stays
    return Space(axes.mean, axes.components[skipped:])
