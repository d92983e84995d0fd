"""Is this a face at all? Its distance from a face space made of the bundled faces.

The spaces hold edge directions instead of grey levels, so that lighting hardly matters. A distance
is the share of the edge pattern that the space cannot express, from 0 to 1.
"""

from collections.abc import Callable, Iterable

import cv2
import numpy as np

from facecore.arrays import Floats, Numbers, Pixels
from facecore.data.bundled import bundled
from facecore.photos.alignment import Pose, aligned
from facecore.photos.refinement import bundled_poses, close_edges
from facecore.threads import once

PATCH = (48, 48)
DIRECTIONS = 8
SURELY_A_FACE, SURELY_NONE = 0.4, 0.6  # distances of a pose
# Data sets crop to the whole head, to the face, or to the features alone. The last is matched
# closely, as it has no outline to go by. Each row: shift, zoom and dimensions.
TIGHT_FRAMINGS = (
    (8j, 0.75, 2),
    (11.5j, 0.62, 3),
    (10j, 0.56, 3),
    (13j, 0.56, 3),
    (11.5j, 0.56, 3),
    (11.5j, 0.51, 3),
)

_EDGES = cv2.HOGDescriptor(PATCH, (8, 8), (8, 8), (4, 4), DIRECTIONS)


def distance_of_crop(pixels: Pixels) -> float:
    """For a whole picture, taken as a face crop in any usual framing."""
    pattern = _crop_edges(pixels)
    return min(space(pattern) for space in _crop_spaces())


def distance_of_pose(pixels: Pixels, pose: Pose) -> float:
    """For the part of a photo at a refined pose."""
    return _pose_space()(close_edges(pixels, pose))


def edges_in_any_light(image: Numbers, edges: cv2.HOGDescriptor) -> Floats:
    """With its shadows lifted and its mirror image added, a face lit from one side is whole."""
    lifted = np.log(image + 0.05 * image.mean() + 0.3)
    patch = (255 * (lifted - lifted.min()) / max(np.ptp(lifted), 1e-3)).astype(np.uint8)
    return np.add(edges.compute(patch), edges.compute(patch[:, ::-1]))


def _crop_edges(pixels: Pixels) -> Floats:
    small = cv2.resize(pixels.astype(np.float32), PATCH, interpolation=cv2.INTER_AREA)
    cells = edges_in_any_light(small, _EDGES).reshape(-1, DIRECTIONS)
    cells -= cells.mean(axis=1, keepdims=True)  # noise has every direction in each cell
    return (cells - cells.mean(axis=0) / 2).ravel()  # stripes have one direction in every cell


def _space(patterns: Iterable[Floats], size: int) -> Callable[[Floats], float]:
    """The distance from the `size` leading directions of some patterns."""
    rows = np.array(list(patterns))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(rows @ rows.T)
    basis = (vectors[:, -size:] / np.sqrt(values[-size:])).T @ rows

    def distance(pattern: Floats) -> float:
        return 1 - float(np.square(basis @ pattern).sum() / (pattern @ pattern + 1e-6))

    return distance


def _examples() -> list[tuple[Pixels, Pose]]:
    return list(zip(bundled().images, bundled_poses(), strict=True))[::3]


@once
def _crop_spaces() -> list[Callable[[Floats], float]]:
    examples = _examples()
    spaces = [_space((_crop_edges(image) for image, _ in examples), 4)]
    for shift, zoom, size in TIGHT_FRAMINGS:
        crops = (aligned(image, pose.moved(shift, zoom), (56, 46)) for image, pose in examples)
        spaces.append(_space(map(_crop_edges, crops), size))
    return spaces


@once
def _pose_space() -> Callable[[Floats], float]:
    return _space((close_edges(image, pose) for image, pose in _examples()), 4)
