"""SFace (Zhong and others, 2021), a neural network that describes a face by 128 numbers."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from facecore.arrays import Floats, Pixels, Progress, silent
from facecore.data.face import Face
from facecore.linalg.neighbors import unit_rows
from facecore.photos.alignment import Pose, aligned, covering_zoom, middle
from facecore.photos.downloads import SFACE
from facecore.photos.framing import pose_of
from facecore.threads import Pool

SIZE = 128
SHAPE = (112, 112)
# A few faces at once share out better among the cores, but each takes 10 MB for good.
BATCH = 3 if cv2.getVersionMajor() >= 5 else 1  # OpenCV 4 gives random answers for more
WORTH_A_BATCH = 30
HIGHLIGHT, MIDTONE = 210, 0.35  # the least that a picture's brightest level and its face's mean get
# Where the network expects the eyes and the corners of the mouth, and the frame that follows.
LANDMARKS = np.array([38.29 + 51.70j, 73.53 + 51.50j, 41.55 + 92.37j, 70.73 + 92.20j])
_POSE = Pose.from_landmarks(LANDMARKS - middle(SHAPE))
FRAME = Pose(-_POSE.centre / _POSE.step, 1 / covering_zoom(SHAPE) / _POSE.step)


def available(*, wait: bool = True) -> bool:
    """Whether the network's file can be had. Its first download is waited for, if `wait`."""
    return SFACE.content(wait=wait) is not None


def embeddings(faces: Sequence[Face], progress: Progress = silent) -> Floats:
    """Rows of unit length, (faces, SIZE). The network sees each Face once in its life."""
    return unit_rows(raw_embeddings(faces, progress))


def raw_embeddings(faces: Sequence[Face], progress: Progress = silent) -> Floats:
    """The same at their own lengths, which are shorter for poor photos."""
    if new := [face for face in faces if "embedding" not in face.measured]:
        networks, size = _networks(SFACE.required()), BATCH if len(new) >= WORTH_A_BATCH else 1
        # No other thread works meanwhile: it would hold up one of the network's, and so all.
        for start in range(0, len(new), size):
            batch = new[start : start + size]
            pictures = cv2.dnn.blobFromImages([*map(_as_in_training, batch)])
            with networks.borrowed() as network:
                network.setInput(pictures, "data")
                for face, row in zip(batch, network.forward(), strict=True):
                    face.measured["embedding"] = row.copy()
            progress(start + len(batch), len(new))
    return np.array([face.measured["embedding"] for face in faces], np.float32).reshape(-1, SIZE)


def _as_in_training(face: Face) -> Pixels:
    """What a tight crop lacks is black. Any other padding makes all such faces look alike."""
    bordered = cv2.copyMakeBorder(face.levels(colour=True), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    centre, step = pose_of(face).moved(*FRAME)
    return _brightened(aligned(np.asarray(bordered), Pose(centre + 1 + 1j, step), SHAPE))


def _brightened(picture: Pixels) -> Pixels:
    """A dark photo with more exposure, and then its shadows lifted. Others stay as they are."""
    face = picture[30:100:2, 30:82:2]
    levels = (np.arange(256) / 255 * max(HIGHLIGHT / max(picture[::4, ::4].max(), 1), 1)).clip(0, 1)
    mean = np.clip(levels[face].mean(), 0.02, MIDTONE)
    curve = 255 * levels ** (np.log(MIDTONE) / np.log(mean))
    return np.asarray(cv2.LUT(picture, curve.round().astype(np.uint8)), np.uint8)


@cache
def _networks(model: bytes) -> Pool[cv2.dnn.Net]:
    # One is enough: it uses every core, and each copy would take 70 MB.
    return Pool(lambda: cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8)), size=1)
