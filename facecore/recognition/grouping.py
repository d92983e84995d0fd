"""Sorting faces without names into likely people, by average linkage."""

from collections.abc import Sequence

import numpy as np

from facecore.arrays import Floats, Progress, silent
from facecore.data.dataset import Dataset
from facecore.data.face import Face
from facecore.limits import LIMITS, MEGABYTE
from facecore.methods import METHODS, Settings, usable_methods
from facecore.recognition.gallery import BLOCK, Gallery
from facecore.recognition.training import Training

USUAL_PILE = 300  # faces, for which a method's `together` holds
CROWDING = 0.04  # in a pile 10 times as large, chance look-alikes come 10 ** -0.04 times as near


def group(faces: Sequence[Face], progress: Progress = silent) -> list[list[int]]:
    """The indices of each likely person, most photos first. Each face is in one group."""
    if len(faces) < 2:
        return [[index] for index in range(len(faces))]
    from scipy.cluster.hierarchy import fcluster, linkage

    # SciPy holds 8 bytes for each pair, twice.
    LIMITS.check("memory_megabytes", 8 * len(faces) ** 2 / MEGABYTE, "Grouping so many faces")
    *_, (method, together) = ((x, t) for x in usable_methods() if (t := METHODS[x].together))
    gallery = Training(Dataset.of(faces), Settings(method), progress).gallery()
    tree = linkage(_pair_distances(gallery), "average")
    labels = fcluster(tree, together * min(USUAL_PILE / len(faces), 1) ** CROWDING, "distance")
    order = np.argsort(labels, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    return sorted((members.tolist() for members in groups), key=lambda x: (-len(x), x[0]))


def _pair_distances(gallery: Gallery) -> Floats:
    """From each photo to each later one, in one row."""
    count, filled = len(gallery.points), 0
    pairs = np.empty(count * (count - 1) // 2)
    for start in range(0, count, BLOCK):
        rows = gallery.to_photos(gallery.points[start : start + BLOCK])
        for index, row in enumerate(rows, start):
            later = row[index + 1 :]
            pairs[filled : filled + len(later)] = later
            filled += len(later)
    return pairs
