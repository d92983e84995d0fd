"""Fisherfaces (Belhumeur, Hespanha and Kriegman, 1997): PCA of the pixels, then regularised LDA."""

from facecore.arrays import Floats, Indices, Numbers, Progress
from facecore.linalg.lda import discriminant_axes, person_means, relative_distances
from facecore.linalg.pca import principal_axes, signs
from facecore.methods import Settings, Space
from facecore.methods.features import Seen

PRINCIPAL_COMPONENTS = 300


def describe(seen: Seen, settings: Settings, progress: Progress) -> Numbers:
    return seen.rows


def learn(features: Numbers, person: Indices, settings: Settings) -> Space:
    principal = Space(*principal_axes(features, PRINCIPAL_COMPONENTS)[:2])
    weights = principal.project(features)
    means = person_means(weights, person)
    centre = means.mean(axis=0)
    axes = discriminant_axes(means - centre, weights - means[person], settings.n_components)
    components = axes @ principal.components
    components *= signs(components)[:, None]
    return Space(principal.mean + centre @ principal.components, components)


def distances(queries: Floats, points: Floats, settings: Settings) -> Floats:
    return relative_distances(queries, points)
