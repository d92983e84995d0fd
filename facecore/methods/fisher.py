"""Fisherfaces (Belhumeur, Hespanha and Kriegman, 1997): PCA of the pixels, then regularised LDA."""

from facecore.arrays import Indices, Pixels
from facecore.linalg.lda import discriminant_axes, person_means
from facecore.linalg.pca import Numbers, principal_axes, signs
from facecore.methods import Settings, Space

PRINCIPAL_COMPONENTS = 300


def describe(images: Pixels, settings: Settings) -> Numbers:
    return images.reshape(len(images), -1)


def learn(features: Numbers, person: Indices, settings: Settings) -> Space:
    principal = Space(*principal_axes(features, PRINCIPAL_COMPONENTS)[:2])
    weights = principal.project(features)
    means = person_means(weights, person)
    centre = means.mean(axis=0)
    axes = discriminant_axes(means - centre, weights - means[person], settings.n_components)
    components = axes @ principal.components
    components *= signs(components)[:, None]
    return Space(principal.mean + centre @ principal.components, components)
