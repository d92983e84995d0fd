"""Local features: Gabor edge maps, weighted by how well they tell people apart, then LDA."""

import numpy as np

from facecore.arrays import Floats, Indices, Pixels
from facecore.linalg.lda import discriminant_axes, person_means
from facecore.methods import Settings, Space
from facecore.methods.gabor import CHANNELS, COLUMNS, GRID, ROWS, edge_maps, mirrored, window_rows

DEFAULT_COMPONENTS = 1000
HALF = COLUMNS // 2
MOVED_PEOPLE = 300  # more than these add nothing to what is known about misalignment
DROP, SLIDE, TILT = 0.7, 1.4, 0.15  # the misalignment to allow for, in cells, cells and radians
RIM = 0.6  # the weight of hair and background, where the middle of the face has 1
WHITENING = 0.7  # 1 would leave the channels uncorrelated, and 0 as they are

# Each cell's place, in cells from the centre.
_DOWN, _ACROSS = np.meshgrid(
    *(np.arange(size, dtype=np.float32) - (size - 1) / 2 for size in GRID), indexing="ij"
)


def describe(images: Pixels, settings: Settings) -> Floats:
    return edge_maps(images).reshape(len(images), -1)


def learn(features: Floats, person: Indices, settings: Settings) -> Space:
    maps = features.reshape(-1, CHANNELS, *GRID)
    faces = person_means(maps, person)
    centre = faces.mean(axis=0)
    means, motions = _folded(faces), _motions(faces[:: 1 + len(faces) // MOVED_PEOPLE])
    repeated = np.bincount(person)[person] > 1
    changes = _folded(maps)[repeated] - means[person[repeated]]
    means -= means.mean(axis=0)

    mixing = _channel_whitening(changes if changes.any() else means)
    means, changes = mixing @ means, mixing @ changes
    weights = _oval() * _relevance(means, changes, len(maps))
    variations = np.concatenate([changes, mixing @ motions])
    variations *= weights
    axes = discriminant_axes(
        (means * weights).reshape(len(means), -1),
        variations.reshape(len(variations), -1),
        settings.n_components or DEFAULT_COMPONENTS,
    )
    # Every step was linear, so together they are one matrix.
    components = _unfolded(mixing @ (axes.reshape(-1, *means.shape[1:]) * weights))
    return Space(centre.ravel(), components.reshape(-1, centre.size))


def _folded(maps: Floats) -> Floats:
    """Each face plus its mirror image, which cancels most of a turn or a light from one side.

    (faces, CHANNELS, ROWS, COLUMNS) -> (faces, CHANNELS, ROWS * HALF)
    """
    both = mirrored(maps[..., HALF:])
    both += maps[..., :HALF]
    return both.reshape(len(maps), CHANNELS, -1)


def _unfolded(axes: Floats) -> Floats:
    """Axes that give from whole maps what these give from folded ones."""
    left = axes.reshape(len(axes), CHANNELS, ROWS, HALF)
    return np.concatenate([left, mirrored(left)], axis=-1)


def _motions(faces: Floats) -> Floats:
    """How each face's folded maps change as it slides or tilts, as if it had such photos too."""
    down, across = np.gradient(faces, axis=(2, 3))
    tilt = across * _DOWN - down * _ACROSS
    return _folded(np.concatenate([DROP * down, SLIDE * across, TILT * tilt]))


def _channel_whitening(changes: Floats) -> Floats:
    """A symmetric mix of the channels that damps what neighbouring filters say twice."""
    values, vectors = np.linalg.eigh((changes @ changes.mT).sum(axis=0))
    gains = (values / (values.mean() or 1) + 0.1) ** (-WHITENING / 2)
    return (vectors * gains) @ vectors.T


def _relevance(means: Floats, changes: Floats, photos: int) -> Floats:
    """For each cell, how much more people differ there than one person's photos do."""
    people = len(means)
    between, within = (_smoothed(np.einsum("ncp,ncp->p", x, x)) for x in (means, changes))
    if not within.all():
        return np.ones_like(within)
    # Means of a few photos differ by chance too, which the last term takes off.
    ratio = (between / people) / (within / (photos - people)) - people / photos
    spread = np.sqrt(np.maximum(ratio, 0.01))
    return spread / spread.mean()


def _smoothed(cells: Floats) -> Floats:
    down, across = window_rows(ROWS, 1)[0], window_rows(HALF, 1)[0]
    return (down @ cells.reshape(ROWS, HALF) @ across.T).ravel()


def _oval() -> Floats:
    radius = np.hypot(_DOWN / (0.65 * ROWS), _ACROSS / (0.42 * COLUMNS))[:, :HALF]
    return RIM + (1 - RIM) * np.exp(-(radius.ravel() ** 4))
