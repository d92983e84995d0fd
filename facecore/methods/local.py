"""Local features: Gabor edge maps, weighted by how well they tell people apart, then LDA."""

import numpy as np

from facecore.arrays import Floats, Indices, Progress
from facecore.linalg.lda import discriminant_axes, person_means, relative_distances
from facecore.methods import EDGES, Settings, Space
from facecore.methods.features import Seen
from facecore.methods.gabor import CHANNELS, COLUMNS, GRID, ROWS, edge_maps, mirrored, window_rows
from facecore.photos.framing import STANDARD
from facecore.threads import in_parallel

DEFAULT_COMPONENTS = 1000
BATCH = 16  # photos at a time, so that their maps stay in the processor's cache
HALF = COLUMNS // 2
MOVED_PEOPLE = 300  # more than these add nothing to what is known about misalignment
DROP, SLIDE, TILT = 0.7, 1.4, 0.15  # the misalignment to allow for, in cells, cells and radians
RIM = 0.6  # the weight of hair and background, where the middle of the face has 1
WHITENING = 0.7  # 1 would leave the channels uncorrelated, and 0 as they are

# Each cell's place, in cells from the centre.
_DOWN, _ACROSS = np.meshgrid(
    *(np.arange(size, dtype=np.float32) - (size - 1) / 2 for size in GRID), indexing="ij"
)


def describe(seen: Seen, settings: Settings, progress: Progress) -> Floats:
    """Each Face remembers its maps, at half precision, for the last way that it was viewed."""
    faces, viewing = seen.faces, seen.viewing
    as_it_is = viewing._replace(frame=viewing.frame and STANDARD)  # a crop ignores the frame
    keys = [as_it_is if face.ready_made else viewing for face in faces]
    features, new = np.empty((len(faces), EDGES), np.float32), []
    for index, face in enumerate(faces):
        key, maps = face.measured.get("edges", (None, None))
        if key == keys[index]:
            features[index] = maps
        else:
            new.append(index)

    def measure(batch: Indices) -> None:
        images = np.stack([viewing.image(faces[index]) for index in batch])
        for index, maps in zip(batch, edge_maps(images).astype(np.float16), strict=True):
            faces[index].measured["edges"] = keys[index], maps.ravel().copy()
            features[index] = maps.ravel()

    # Each product is too small for BLAS to share out, so the photos are shared out instead.
    batches = np.array_split(np.array(new), 1 + len(new) // BATCH) if new else []
    in_parallel(measure, batches, progress)
    return features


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


def distances(queries: Floats, points: Floats, settings: Settings) -> Floats:
    return relative_distances(queries, points)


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
