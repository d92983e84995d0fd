"""Which detector is at work, and the faces that it finds in a photo."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Protocol

from facecore.arrays import Pixels
from facecore.photos.alignment import Pose, middle
from facecore.photos.cascade import Cascade
from facecore.photos.downloads import YUNET
from facecore.photos.yunet import YuNet
from facecore.threads import once


class Detector(Protocol):
    """Safe to share between threads."""

    name: str

    def searches(self, pixels: Pixels) -> Iterator[list[Pose]]:
        """Rough poses of possible faces, from ever more thorough searches."""

    def confirmed(self, pixels: Pixels, rough: Pose) -> Pose | None:
        """The exact pose after a closer look, or None if that shows no face."""


def detector(*, wait: bool = True) -> Detector:
    """YuNet where its file can be had, and otherwise the built-in detector."""
    model = YUNET.content(wait=wait)
    return built_in() if model is None else _yunet(model)


built_in = once(Cascade)
_yunet = cache(YuNet)


def detect(pixels: Pixels, finder: Detector, searches: int | None = None) -> Iterator[Pose]:
    """Every face, the main one first. A caller who takes only that is spared the slow search.

    `searches` stops after so many, which leaves out the small faces.
    """

    def off_centre(pose: Pose) -> float:
        offset = pose.centre - middle(pixels.shape)
        return abs(complex(offset.real / pixels.shape[1], offset.imag / pixels.shape[0]))

    def prominence(pose: Pose) -> float:
        return pose.width / (1 + (off_centre(pose) / 0.25) ** 2)

    found: list[Pose] = []
    main = None
    for candidates in islice(finder.searches(pixels), searches):
        for rough in sorted(candidates, key=prominence, reverse=True):
            if any(map(rough.overlaps, found)):
                continue
            pose = finder.confirmed(pixels, rough)
            if pose is None or any(map(pose.overlaps, found)):
                continue
            found.append(pose)
            if main is None and off_centre(pose) < 0.2:
                yield (main := max(found, key=prominence))
    yield from (pose for pose in sorted(found, key=prominence, reverse=True) if pose is not main)
