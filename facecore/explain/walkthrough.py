"""What the explanation of the method computes: a toy in two dimensions, and a live check."""

from typing import NamedTuple

import numpy as np

from facecore.arrays import Floats, Pixels, Shape
from facecore.linalg.pca import Axes, centred, principal_axes, signs
from facecore.photos.cropping import STANDARD_SHAPE


class Agreement(NamedTuple):
    by_gram: Axes
    by_svd: Axes
    eigenvalue_gap: float  # the largest difference, relative
    pixel_gap: float  # the largest difference between entries of the eigenfaces


def gram_against_svd(rows: Pixels, count: int) -> Agreement:
    """The leading components by our route, and by NumPy's SVD in float64."""
    ours = principal_axes(rows, count)
    count = len(ours.variances)
    vectors, singular, _ = np.linalg.svd(centred(rows.astype(float))[0].T, full_matrices=False)
    components = vectors.T[:count] * signs(vectors.T[:count])[:, None]
    variances = singular[:count] ** 2 / (len(rows) - 1)
    return Agreement(
        ours,
        ours._replace(components=components, variances=variances),
        np.abs(ours.variances / variances - 1).max(initial=0),
        np.abs(ours.components - components).max(initial=0),
    )


def two_pixels(images: Pixels, most: int = 120) -> Floats:
    """Photos as centred points in a plane, (photos, 2): two pixels of the forehead."""
    height, width = images.shape[1:]
    sample = images[:: -(-len(images) // most)]
    return centred(sample[:, height // 3, [width * 4 // 10, width * 6 // 10]].astype(float))[0]


def variance_by_angle(points: Floats) -> Floats:
    """The share of centred points' variance along an axis at each whole degree, (180,)."""
    angles = np.radians(np.arange(180))
    along = points @ np.array([np.cos(angles), np.sin(angles)])
    return np.square(along).sum(axis=0) / np.square(points).sum()


def random_weights(variances: Floats, seed: int) -> Floats:
    """A face that belongs to nobody: each weight is drawn with its component's variance."""
    return np.random.default_rng(seed).normal(0, np.sqrt(variances))


def snippet(
    path: str | None, shape: Shape, split: str, components: int, standardize: bool, photo: int
) -> str:
    """A program that finds the three neighbours of one photo, and their vote."""
    source = [repr(path)] * bool(path) + [f"shape={shape}"] * (shape != STANDARD_SHAPE)
    options = ", standardize=True" * standardize
    return f"""\
import facecore
import numpy as np

faces = facecore.load_dataset({", ".join(source)})
train = facecore.holdout(faces, {split}).train
model = facecore.Eigenfaces({components}{options}).fit(faces.vectors[train])

weights = model.transform(faces.vectors)
distances = np.linalg.norm(weights[train] - weights[{photo}], axis=1)
voters = faces.labels[train][distances.argsort()[:3]].tolist()
print(voters, "vote for", max(voters, key=voters.count))
"""
