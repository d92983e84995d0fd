"""Where the face lies in a Face's picture, and images of it in a chosen frame.

A frame is a pose in the standard crop, from its middle: the part of a face that an image shows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from facecore.arrays import Numbers, Pixels, Shape
from facecore.data.face import KEPT_SHAPE, STANDARD_SHAPE, WIDTH, Face
from facecore.photos.alignment import Pose, aligned, covering_zoom, middle, overview
from facecore.photos.detection import built_in, detect
from facecore.photos.faceness import SURELY_A_FACE, distance_of_pose
from facecore.photos.refinement import refined

STANDARD = Pose(0, 1)
# Crops show the whole head, the face, or the features alone.
USUAL_FRAMES = (STANDARD, Pose(8j, 0.8), Pose(11j, 0.62))
SEARCH_SIDE = 120
SAMPLE = 24  # faces that tell a set's frame


class Viewing(NamedTuple):
    """How a gallery sees every face, its own and those that it is asked about.

    frame : that of a gallery of ready-made crops. Such crops are then taken as they are, and other
        faces are cut to match. With None, every face is aligned.
    """

    shape: Shape = STANDARD_SHAPE
    frame: Pose | None = None
    colour: bool = False

    def image(self, face: Face) -> Numbers:
        as_kept = self.frame is not None if face.ready_made else self.frame in (None, STANDARD)
        if as_kept:
            return face.image(self.shape, colour=self.colour, exact=True)
        return self.cut(face)

    def cut(self, face: Face) -> Pixels:
        return framed(face, self.frame or STANDARD, self.shape, colour=self.colour)


def pose_of(face: Face) -> Pose:
    """In `face.pixels()`. A ready-made crop is searched once, and needs no download."""
    if "pose" not in face.measured:
        kept = Pose(middle(shape := face.shape), shape[0] / KEPT_SHAPE[0])
        face.measured["pose"] = _searched(face.levels()) if face.ready_made else kept
    return Pose(*face.measured["pose"])


def framed(face: Face, frame: Pose, shape: Shape, *, colour: bool = False) -> Pixels:
    """The part of the face in this frame. What its picture lacks is padded."""
    return aligned(face.levels(colour=colour), pose_of(face).moved(*frame), shape)


def frame_of(faces: Sequence[Face], shape: Shape) -> Pose:
    """The typical frame of these faces' working images."""

    def frame(face: Face) -> Pose:
        if not face.ready_made:
            return STANDARD
        pose, size = pose_of(face), face.shape
        step = min(size[0] / shape[0], size[1] / shape[1]) / covering_zoom(shape)
        return Pose((middle(size) - pose.centre) / pose.step, step / pose.step)

    frames = np.array([frame(face) for face in _sample(faces)], complex)
    centre, step = np.median(frames.real, axis=0) + 1j * np.median(frames.imag, axis=0)
    return Pose(complex(centre), complex(step))


def clear_faces(faces: Sequence[Face]) -> bool:
    """Whether most of them show clearly enough where the face lies."""
    clear = [
        not face.ready_made or distance_of_pose(face.levels(), pose_of(face)) < SURELY_A_FACE
        for face in _sample(faces)
    ]
    return bool(np.mean(clear) > 0.5)


def _sample(faces: Sequence[Face]) -> Sequence[Face]:
    return faces[:: 1 + len(faces) // SAMPLE]


def _searched(pixels: Pixels) -> Pose:
    small, to_original = overview(pixels, min(SEARCH_SIDE, max(pixels.shape)))
    whole = Pose(middle(small.shape), min(small.shape) / WIDTH)
    tried = {}
    for frame in USUAL_FRAMES:
        pose = refined(small, whole.moved(zoom=1 / frame.step).moved(-frame.centre))
        if (distance := distance_of_pose(small, pose)) < SURELY_A_FACE:
            return to_original.moved(*pose)
        tried[distance] = pose
    # It may be a whole photo, and no crop.
    searches = 2 if max(pixels.shape) < 2 * SEARCH_SIDE else None
    found = next(detect(pixels, built_in(), searches), None)
    if found and found.width < 0.75 * min(pixels.shape):
        return found
    return to_original.moved(*tried[min(tried)])
