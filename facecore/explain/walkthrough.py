"""What the explanation of the method computes: a toy in two dimensions, and a live check."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.data.dataset import Dataset
from facecore.data.splits import SplitPlan
from facecore.explain.wording import error_digits
from facecore.linalg.pca import Axes, centred, principal_axes, signs
from facecore.methods import Settings

VOTERS = Settings.n_neighbors
FROM_ARRAYS = """\
with np.load("faces.npz") as saved:  # the training photos, and the one to follow
    rows, names, photo = saved["rows"], saved["names"], saved["photo"]"""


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


def digits(unit: float) -> str:
    """The format of pixels, weights and distances, where `unit` is one grey level."""
    return ".0f" if unit >= 0.5 else error_digits(unit)


def from_data_set(source: Mapping[str, object], faces: Dataset, plan: SplitPlan, photo: int) -> str:
    """The program's opening, for a set that `load_dataset` reads with the arguments in `source`."""
    arguments = ", ".join(f"{name}={value!r}" for name, value in source.items() if value)
    if plan.odd_even:
        split = "odd_and_even(faces)"
    elif plan.is_own(faces):
        split = "own_split(faces)"
    else:
        amount = f"per_person={plan.per_person}" if plan.per_person else plan.ratio
        split = f"holdout(faces, {amount}{f', seed={plan.seed}' * (plan.seed is not None)})"
    return f"""\
faces = facecore.load_dataset({arguments})
train = facecore.{split}.train
rows, names, photo = faces.vectors[train], faces.labels[train], faces.vectors[{photo}]"""


def program(opening: str, components: int, standardize: bool, unit: float) -> str:
    """A program that prints the numbers of the ten steps for one photo."""
    return f"""\
import facecore
import numpy as np

{opening}


def listed(values):
    return ", ".join(f"{{value:{digits(unit)}}}" for value in values)


print(f"1. d = {{photo.size:,}} and x = ({{listed(photo[:4])}}, ...)")
print(f"2. n = {{len(rows):,}}")

model = facecore.Eigenfaces({components}{", standardize=True" * standardize}).fit(rows)
print(f"7. m = {{model.n_components_}} hold {{model.explained_variance_ratio_.sum():.2%}}")

weights = model.transform([photo])[0]
print(f"8. w = ({{listed(weights[:3])}}, ...)")
print(f"9. error {{model.reconstruction_errors(photo)[-1]:{error_digits(unit)}}}")

distances = np.linalg.norm(model.transform(rows) - weights, axis=1)
nearest = distances.argsort(kind="stable")[:{VOTERS}]
voters = names[nearest].tolist()
print("10.", voters, "at", listed(distances[nearest]))
print(f"They vote for {{max(voters, key=voters.count)}}.")
"""
