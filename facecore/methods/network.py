"""The network: the direction of SFace's embedding. Nothing is learned from the gallery."""

import math

import numpy as np

from facecore.arrays import Floats, Indices, Progress
from facecore.linalg.neighbors import unit_rows
from facecore.methods import Settings, Space
from facecore.methods.features import Seen
from facecore.photos.embedding import raw_embeddings
from facecore.photos.quality import qualities

# The embedding of a clear photo is about 12 long, and that of a blurred or harshly lit one 8.
CLEAR_LENGTH, POOR_LENGTH = 12, 8
# A shaken camera hardly shortens it, though the network takes the streaks for a likeness.
STILL_EVENNESS, SHAKEN_EVENNESS = 0.35, 0.16
DOUBT = 0.2  # added to the distance between two poor photos, which look alike to the network


def describe(seen: Seen, settings: Settings, progress: Progress) -> Floats:
    """The embedding at unit length, and then the photo's poorness, from 0 to about 1."""
    raw = raw_embeddings(seen.faces, progress)
    evenness = np.array([quality.evenness for quality in qualities(seen.faces)], np.float32)
    short = (CLEAR_LENGTH - np.linalg.norm(raw, axis=1)) / (CLEAR_LENGTH - POOR_LENGTH)
    shaken = np.log(STILL_EVENNESS / evenness) / math.log(STILL_EVENNESS / SHAKEN_EVENNESS)
    return np.column_stack([unit_rows(raw), short.clip(0) + shaken.clip(0, 1.5)])


def learn(features: Floats, person: Indices, settings: Settings) -> Space:
    return Space(np.empty(0, np.float32), np.empty((0, 0), np.float32))


def distances(queries: Floats, points: Floats, settings: Settings) -> Floats:
    """One less the cosine, and more between poor photos."""
    cosines = unit_rows(queries[:, :-1]) @ unit_rows(points[:, :-1]).T
    doubts = np.sqrt(np.outer(queries[:, -1], points[:, -1]).clip(0))
    return (1 - cosines).clip(0) + DOUBT * doubts
