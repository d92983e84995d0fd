"""From a rough pose to an exact one, by supervised descent (Xiong and De la Torre, 2013).

The bundled faces are knocked out of line by known amounts, and a ridge regression learns the way
back from their edge directions. Both detectors end here, so they frame a face alike.
"""

import cmath
from importlib.resources import files

import cv2
import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.data.bundled import bundled
from facecore.photos.alignment import Pose, view
from facecore.threads import once

NOSE = 8j  # patches centre here, so that hair and background have no say
PATCH = (48, 48)
WIDE, CLOSE = 76, 64  # how many pixels of the standard crop a patch spans
ERRORS = np.array([3.5, 3.5, 0.08, 0.13])  # typical: x, y, log of size, tilt in radians
MIRRORED = np.array([-1, 1, 1, -1])
RIDGE = 2  # times the mean variance
STEPS = 3

_EDGES = cv2.HOGDescriptor(PATCH, (12, 12), (12, 12), (6, 6), 12, 1, -1, 0, 0.2, True, 64, True)


def refined(pixels: Pixels, pose: Pose) -> Pose:
    pose = pose.moved(NOSE)
    for stage in _stages():
        for _ in range(STEPS):
            pose = stage.corrected(pixels, pose)
    return pose.moved(-NOSE)


def close_edges(pixels: Pixels, pose: Pose) -> Floats:
    """The edge directions from brows to mouth, (768,)."""
    return np.asarray(_EDGES.compute(_patch(pixels, pose.moved(NOSE), CLOSE)))


def bundled_poses() -> list[Pose]:
    with (files("facecore") / "data/att_landmarks.csv").open() as file:
        return [Pose.from_landmarks(row) for row in np.loadtxt(file, delimiter=",").view(complex)]


class _Stage:
    """Sees `span` pixels of the standard crop, and mends errors of `spread` times the typical."""

    def __init__(self, poses: list[Pose], span: int, spread: float, copies: int) -> None:
        self.span = span
        random = np.random.default_rng(0)
        rows, corrections = [], []
        for image, pose in zip(bundled().images, poses, strict=True):
            for correction in random.normal(0, spread * ERRORS, (copies, 4)):
                shift, zoom = _motion(correction)
                patch = _patch(image, pose.moved(NOSE, 1 / zoom).moved(-shift), span)
                rows += [_EDGES.compute(patch), _EDGES.compute(patch[:, ::-1])]
                corrections += [correction, correction * MIRRORED]
        edges = np.array(rows)
        self.mean = edges.mean(axis=0)
        edges -= self.mean
        scatter = edges.T @ edges
        scatter[np.diag_indices_from(scatter)] += RIDGE * scatter.diagonal().mean()
        self.weights = np.linalg.solve(scatter, edges.T @ np.array(corrections, np.float32))

    def corrected(self, pixels: Pixels, pose: Pose) -> Pose:
        edges = _EDGES.compute(_patch(pixels, pose, self.span))
        return pose.moved(*_motion((edges - self.mean) @ self.weights))


def _patch(pixels: Pixels, pose: Pose, span: int) -> Pixels:
    return view(pixels, pose.moved(zoom=span / PATCH[0]), PATCH)


def _motion(correction: Floats) -> tuple[complex, complex]:
    x, y, growth, tilt = correction.tolist()
    return complex(x, y), cmath.exp(complex(growth, tilt))


@once
def _stages() -> tuple[_Stage, _Stage]:
    poses = bundled_poses()
    return _Stage(poses, WIDE, spread=1.4, copies=1), _Stage(poses, CLOSE, spread=0.6, copies=2)
