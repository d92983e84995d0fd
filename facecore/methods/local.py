"""Local features: Gabor edge maps, weighted by how well they tell people apart, then LDA."""

import numpy as np

from facecore.arrays import Floats, Indices, Pixels
from facecore.discriminant import discriminant_axes, person_means
from facecore.gabor import CHANNELS, COLUMNS, ROWS, edge_maps, gaussian_rows
from facecore.methods import Settings, Space

GRID = (ROWS, COLUMNS // 2)
DEFAULT_COMPONENTS = 500
SLIDE = 2.0  # how far a misaligned face is taken to slide, in cells
RIM = 0.3  # the weight of hair and background, where the middle of the face has 1
WHITENING = 0.75
RELEVANCE = 0.5


def describe(images: Pixels, settings: Settings) -> Floats:
    return edge_maps(images).reshape(len(images), -1)


def learn(features: Floats, person: Indices, settings: Settings) -> Space:
    maps = features.reshape(len(features), CHANNELS, -1)
    means = person_means(maps, person)
    centre = means.mean(axis=0)
    repeated = np.bincount(person)[person] > 1
    changes = maps[repeated] - means[person[repeated]]
    slides = _slides(means)
    means -= centre

    mixing = _channel_whitening(changes if len(changes) else means)
    means, changes = mixing @ means, mixing @ changes
    weights = _oval() * _relevance(means, changes, len(features) - len(means))
    variations = np.concatenate([changes, mixing @ slides]) * weights
    axes = discriminant_axes(
        (means * weights).reshape(len(means), -1),
        variations.reshape(len(variations), -1),
        settings.n_components or DEFAULT_COMPONENTS,
    )
    # Every step was linear, so together they are one matrix.
    components = mixing @ (axes.reshape(-1, *centre.shape) * weights)
    return Space(centre.ravel(), components.reshape(-1, centre.size))


def _slides(means: Floats) -> Floats:
    """How each person's maps change as the face slides down or grows wider."""
    slopes = np.gradient(means.reshape(-1, CHANNELS, *GRID), axis=(2, 3))
    return SLIDE * np.concatenate(slopes).reshape(-1, *means.shape[1:])


def _channel_whitening(changes: Floats) -> Floats:
    """A symmetric mix of the channels that damps what neighbouring filters say twice."""
    values, vectors = np.linalg.eigh((changes @ changes.mT).sum(axis=0))
    gains = (values / (values.mean() or 1) + 0.1) ** (-WHITENING / 2)
    return (vectors * gains) @ vectors.T


def _relevance(means: Floats, changes: Floats, repeats: int) -> Floats:
    """For each cell, how much more people differ there than one person's photos do."""
    between, within = (_smoothed(np.einsum("ncp,ncp->p", x, x)) for x in (means, changes))
    if not (within.all() and between.all()):
        return np.ones_like(between)
    ratio = between / within
    return (ratio / ratio.mean()) ** RELEVANCE


def _smoothed(cells: Floats) -> Floats:
    down, across = (gaussian_rows(size, 1)[..., 0] for size in GRID)
    return (down @ cells.reshape(GRID) @ across.T).ravel()


def _oval() -> Floats:
    y, x = (np.indices(GRID, np.float32) + 0.5).reshape(2, -1)
    radius = np.hypot((y / ROWS - 0.55) / 0.5, (x / COLUMNS - 0.5) / 0.45)
    return RIM + (1 - RIM) * np.exp(-(radius**4))
