"""Where the face lies in a Face's picture, and views of it in a chosen framing.

A frame is a pose in the standard crop, from its middle: the part of a face that a picture shows.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from facecore.arrays import Pixels, Shape
from facecore.data.face import KEPT_SHAPE, WIDTH, Face
from facecore.photos.alignment import Pose, middle, overview, view
from facecore.photos.faceness import distance_of_pose
from facecore.photos.refinement import refined

STANDARD = Pose(0, 1)
# Crops show the whole head, the face, or the features alone.
USUAL_FRAMES = (STANDARD, Pose(8j, 0.8), Pose(11j, 0.62))
SEARCH_SIDE = 120
SAMPLE = 24  # faces that tell a set's frame


def pose_of(face: Face) -> Pose:
    """In `face.pixels()`. A ready-made crop is searched once, and needs no detector."""
    if "pose" not in face.measured:
        pixels = face.pixels()
        if face.ready_made:
            face.measured["pose"] = _searched(face.levels())
        else:
            face.measured["pose"] = Pose(middle(pixels.shape), len(pixels) / KEPT_SHAPE[0])
    return face.measured["pose"]


def framed(face: Face, frame: Pose, shape: Shape, *, colour: bool = False) -> Pixels:
    """The part of the face in this frame, `shape` wide and high. What is missing is padded."""
    pixels = face.levels(colour=colour)
    pose = pose_of(face).moved(frame.centre, frame.step * WIDTH / shape[1])
    return view(pixels, pose, shape)


def frame_of(faces: Sequence[Face], shape: Shape) -> Pose:
    """The typical frame of these faces' working images."""

    def frame(face: Face) -> tuple[complex, complex]:
        pose, size = pose_of(face), face.pixels().shape
        width = min(size[1], size[0] * shape[1] / shape[0])
        return (middle(size) - pose.centre) / pose.step, width / WIDTH / pose.step

    frames = np.array([frame(face) for face in faces[:: 1 + len(faces) // SAMPLE]])
    centre, step = np.median(frames.real, axis=0) + 1j * np.median(frames.imag, axis=0)
    return Pose(complex(centre), complex(step))


def _searched(pixels: Pixels) -> Pose:
    small, to_original = overview(pixels, min(SEARCH_SIDE, max(pixels.shape)))
    width = min(small.shape[1], small.shape[0])
    whole = Pose(middle(small.shape), width / WIDTH)
    starts = (whole.moved(zoom=1 / frame.step).moved(-frame.centre) for frame in USUAL_FRAMES)
    best = min((refined(small, start) for start in starts), key=partial(distance_of_pose, small))
    return to_original.moved(best.centre, best.step)
