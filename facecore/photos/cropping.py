"""From a photo to its face crops: the one path that gallery and query photos both take."""

import cmath
import math
from collections.abc import Iterator
from typing import Literal, get_args

import numpy as np

from facecore.arrays import Pixels
from facecore.data.face import KEPT_SHAPE, MOST_DETAIL, STANDARD_SHAPE, Box, Face
from facecore.errors import FacecoreError
from facecore.photos.alignment import Pose, view, with_margin
from facecore.photos.detection import Detector, detect, detector
from facecore.photos.faceness import distance_of_crop, distance_of_pose
from facecore.photos.framing import pose_of
from facecore.photos.images import Photo, decode

Framing = Literal["auto", "crop", "detect"]

NARROWEST_CROP, TALLEST_CROP = 16, 240  # pixels; no camera takes a photo so small
# A face's width over the picture's shorter side: crops give 0.8 to 1.7, and photos up to 0.65.
FILLING = 0.72
# The distances from face space of a whole picture and of its best pose, added. Crops in good light
# lie below 1.25, and 1 patch of scenery in 200 lies below this.
A_CROP = 1.3
# For the whole picture alone. Crops in the harshest light lie below it, as does some scenery.
MAYBE_A_CROP = 0.85


def find_faces(photo: Photo, framing: Framing = "auto") -> list[Face]:
    """Every face in the photo, the main one first.

    With "auto", a photo that is already a face crop is used as it is. "crop" takes every photo for
    one, and "detect" none.
    """
    if framing not in get_args(Framing):
        raise FacecoreError(f"Framing is auto, crop or detect, not {framing!r}.")
    return list(each_face(photo, framing, detector()))


def each_face(photo: Photo, framing: Framing, finder: Detector) -> Iterator[Face]:
    """As `find_faces`, searching no further than the caller reads."""
    if photo.stored and (framing == "auto" or not photo.stored.ready_made):
        yield photo.stored
        return
    pixels = photo.pixels
    could_be_crop = framing == "auto" and _shaped_like_crop(photo)
    as_research = could_be_crop and _small_and_grey(photo)
    if framing == "crop" or (as_research and looks_like_face(pixels)):
        yield whole_face(photo)
        return
    pose = None
    for pose in detect(pixels, finder):
        yield Face.of_aligned(with_margin(photo.best, pose), _box(photo, pose))
    # It may be too tight for the detector.
    if pose is None and could_be_crop and not as_research and looks_like_face(pixels):
        yield whole_face(photo)


def looks_like_face(pixels: Pixels) -> bool:
    """Whether a whole grey picture is one face, both in its outline and in its features."""
    outline = distance_of_crop(pixels)
    pose = pose_of(Face.of_crop(pixels))
    filling = pose.width > FILLING * min(pixels.shape)
    return filling and outline + distance_of_pose(pixels, pose) < A_CROP


def may_be_crop(photo: Photo) -> bool:
    """A lenient test, for where crops are expected."""
    as_research = _shaped_like_crop(photo) and _small_and_grey(photo)
    return as_research and distance_of_crop(photo.pixels) < MAYBE_A_CROP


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


def _shaped_like_crop(photo: Photo) -> bool:
    height, width = photo.pixels.shape
    return bool(width >= NARROWEST_CROP and 0.7 <= width / height <= 1.05)


def _small_and_grey(photo: Photo) -> bool:
    """As research sets come. People's own small photos are better aligned."""
    return len(photo.pixels) <= TALLEST_CROP and not photo.colour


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
