"""From a photo to its face crops: the one path that gallery and query photos both take."""

import cmath
import math
from collections.abc import Iterator
from typing import Literal, get_args

import numpy as np

from facecore.arrays import Pixels, Shape
from facecore.data.face import KEPT_SHAPE, MOST_DETAIL
from facecore.data.face import STANDARD_SHAPE as STANDARD_SHAPE
from facecore.data.face import Box as Box
from facecore.data.face import Face as Face
from facecore.errors import FacecoreError
from facecore.photos.alignment import Pose, view, with_margin
from facecore.photos.detection import Detector, detect, detector
from facecore.photos.faceness import SURELY_A_FACE, distance_of_crop, distance_of_pose
from facecore.photos.images import Photo, decode

Framing = Literal["auto", "crop", "detect"]

LARGEST_SIDE = 300
NARROWEST_CROP, TALLEST_CROP = 16, 240  # pixels; no camera takes a photo so small
# Distances from face space. Light from one side hides half a face and casts edges of its own.
SURELY_A_CROP, MAYBE_A_CROP, MAYBE_A_SIDE_LIT_CROP = 0.72, 0.85, 0.91


def find_faces(photo: Photo, framing: Framing = "auto") -> list[Face]:
    """Every face in the photo, the main one first.

    With "auto", a photo that is already a face crop is used as it is. "crop" takes every photo for
    one, and "detect" none.
    """
    check_options(STANDARD_SHAPE, framing)
    return list(each_face(photo, framing, detector()))


def each_face(photo: Photo, framing: Framing, finder: Detector) -> Iterator[Face]:
    """As `find_faces`, searching no further than the caller reads."""
    if photo.stored and (framing == "auto" or not photo.stored.ready_made):
        yield photo.stored
        return
    pixels = photo.pixels
    height, width = pixels.shape
    could_be_crop = framing == "auto" and width >= NARROWEST_CROP and 0.7 <= width / height <= 1.05
    small = height <= TALLEST_CROP
    # Research sets come as small grey crops. People's own small photos are better aligned.
    as_research = could_be_crop and small and not photo.colour
    if framing == "crop" or (as_research and _is_crop(pixels, finder)):
        yield whole_face(photo)
        return
    pose = None
    for pose in detect(pixels, finder):
        yield Face.of_aligned(with_margin(photo.best, pose), _box(photo, pose))
    if pose is None and could_be_crop and not as_research:  # it may be too tight for the detector
        strict = photo.colour and not small
        if distance_of_crop(pixels) < SURELY_A_CROP if strict else looks_like_face(pixels):
            yield whole_face(photo)


def whole_face(photo: Photo) -> Face:
    """The photo as a ready-made crop."""
    return Face(photo.best, (0, 0, *_original_size(photo)))


def manual_face(photo: Photo, box: Box, degrees: float = 0) -> Face:
    """The part of the photo inside `box`, which is turned clockwise about its middle, as a crop."""
    x, y, width, height = box if degrees else _inside(photo, *box)
    if min(width, height, *_inside(photo, *box)[2:]) < 1:
        raise FacecoreError("The box holds none of the photo. Draw it around the face.")
    step = max(max(width, height) / photo.scale / (KEPT_SHAPE[0] * MOST_DETAIL), 1)
    rows, columns = (max(round(side / photo.scale / step), 1) for side in (height, width))
    centre = complex(x + width / 2, y + height / 2) / photo.scale - (0.5 + 0.5j)
    pose = Pose(centre, cmath.rect(step, math.radians(degrees)))
    return Face(view(photo.best, pose, (rows, columns)), _inside(photo, *box))


def stored_face(content: bytes) -> Face:
    """The face that `Face.file_bytes` saved."""
    if face := decode(content).stored:
        return face
    raise FacecoreError("It is not a face that facecore saved.")


def check_options(shape: Shape, framing: Framing = "auto") -> None:
    if len(shape) != 2 or not all(1 <= side <= LARGEST_SIDE for side in shape):
        raise FacecoreError(f"Choose a height and a width from 1 to {LARGEST_SIDE}, not {shape}.")
    if framing not in get_args(Framing):
        raise FacecoreError(f"Framing is auto, crop or detect, not {framing!r}.")


def _is_crop(pixels: Pixels, finder: Detector) -> bool:
    if distance_of_crop(pixels) < SURELY_A_CROP:
        return True
    if not looks_like_face(pixels):
        return False
    # In doubt, it is a crop unless it shows a clear face with room around it.
    face = next(detect(pixels, finder, searches=2), None)
    if face is None or face.width > 0.75 * pixels.shape[1]:
        return True
    return distance_of_pose(pixels, face) > SURELY_A_FACE


def looks_like_face(crop: Pixels) -> bool:
    """Whether a whole picture lies near face space. It is lenient, so that dark faces pass."""
    darker, brighter = sorted(half.mean() for half in np.array_split(crop, 2, axis=1))
    return distance_of_crop(crop) < (
        MAYBE_A_SIDE_LIT_CROP if brighter > 3 * darker else MAYBE_A_CROP
    )


def _original_size(photo: Photo) -> tuple[int, int]:
    height, width = photo.pixels.shape
    return round(width * photo.scale), round(height * photo.scale)


def _box(photo: Photo, pose: Pose) -> Box:
    centre = (pose.centre + 0.5 + 0.5j) * photo.scale
    height, width = (side * abs(pose.step) * photo.scale for side in STANDARD_SHAPE)
    return _inside(photo, centre.real - width / 2, centre.imag - height / 2, width, height)


def _inside(photo: Photo, x: float, y: float, width: float, height: float) -> Box:
    corners = np.nan_to_num(np.array([[x, y], [x + width, y + height]], float))
    (left, top), (right, bottom) = corners.clip(0, _original_size(photo)).round().astype(int)
    return int(left), int(top), int(right - left), int(bottom - top)
