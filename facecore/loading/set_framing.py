"""Whether a set consists of ready-made crops: decided once, from a sample of its photos."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from facecore.arrays import Pixels, Shape
from facecore.data.face import Face
from facecore.photos.alignment import Pose
from facecore.photos.cropping import FILLING, Framing, each_face, looks_like_face
from facecore.photos.detection import Detector, detect, detector
from facecore.photos.images import Photo

SAMPLE = 15
LARGEST_CROP = 512  # pixels
LARGE_FACE = 0.4  # of the photo's long side


class SetFraming(NamedTuple):
    chosen: Framing
    common: Shape | None = None  # the size that most photos share
    crops: bool = False  # whether those are ready-made crops

    @classmethod
    def of(cls, sample: Sequence[Photo], chosen: Framing) -> "SetFraming":
        photos = [photo for photo in sample if not photo.stored]
        sizes = Counter(photo.pixels.shape for photo in photos if photo.scale == 1)
        for shape, count in sizes.most_common(chosen == "auto"):
            if count > max(len(photos) / 2, 1) and max(shape) <= LARGEST_CROP:
                votes = [_fills_frame(p.pixels) for p in photos if p.pixels.shape == shape]
                if votes.count(True) != votes.count(False):
                    return cls(chosen, shape, votes.count(True) > votes.count(False))
        return cls(chosen)

    def faces(self, photo: Photo, every_face: bool) -> tuple[Face, ...]:
        """The main face and those that show as readily, or else every one."""
        framing = self.chosen
        if photo.pixels.shape == self.common and not photo.stored:
            blank = photo.pixels.min() == photo.pixels.max()
            framing = "crop" if self.crops and not blank else "detect"
        finder = _Stoppable()
        found = []
        for face in each_face(photo, framing, finder):
            found.append(face)
            if not every_face:  # beside a large face, any rival shows in the first search
                large = found[0].box[2] / photo.scale > LARGE_FACE * max(photo.pixels.shape)
                finder.most = 1 if large else 2
        return tuple(found)


def framing_sentence(faces: Sequence[Face]) -> str:
    whole = [face.box[2:] for face in faces if face.ready_made]
    if not whole:
        return "The faces were found and aligned."
    if len(whole) < len(faces):
        return f"The faces were found and aligned, but for {len(whole):,} that came as crops."
    size = " of {}x{}".format(*whole[0]) if len(set(whole)) == 1 else ""
    return f"They are crops{size}, used whole."


def _fills_frame(pixels: Pixels) -> bool | None:
    """None where no face shows, as in a dark frame."""
    if pose := next(detect(pixels, detector(), searches=2), None):
        return pose.width > FILLING * min(pixels.shape)
    return looks_like_face(pixels) or None  # it may be too tight for the detector


class _Stoppable:
    """The detector, which is spared its slow searches for small faces once `most` is set."""

    name, most = "", math.inf

    def searches(self, pixels: Pixels) -> Iterator[list[Pose]]:
        self._finder: Detector = detector()
        for number, poses in enumerate(self._finder.searches(pixels), 1):
            yield poses
            if number >= self.most:
                return

    def confirmed(self, pixels: Pixels, rough: Pose) -> Pose | None:
        return self._finder.confirmed(pixels, rough)
