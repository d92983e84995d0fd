"""The network and local features together. The poorer the photos, the more the latter count."""

import numpy as np

from facecore.arrays import Floats, Indices, Progress, silent
from facecore.linalg.lda import ranks
from facecore.methods import METHODS, Settings, Space, local, network
from facecore.methods.features import Seen

CARRIED = METHODS["network"].carried
WEIGHT = 0.25  # of local features, for a poor photo. For a clear one it is 0.
# As mere advisers, local features learn from a sample, so that a large gallery is quick to change.
MOST_PEOPLE, MOST_PHOTOS = 150, 900


def describe(seen: Seen, settings: Settings, progress: Progress) -> Floats:
    by_network = network.describe(seen, settings, progress)
    return np.hstack([local.describe(seen, settings, silent), by_network])


def learn(features: Floats, person: Indices, settings: Settings) -> Space:
    counts = np.bincount(person)
    taught = np.argsort(-counts, kind="stable")[:MOST_PEOPLE]
    chosen = np.isin(person, taught) & (ranks(person) < MOST_PHOTOS / len(taught))
    renumbered = np.unique(person[chosen], return_inverse=True)[1]
    return local.learn(features[chosen, :-CARRIED], renumbered, settings)


def distances(queries: Floats, points: Floats, settings: Settings) -> Floats:
    """The network's, and more for each point that local features find further than their nearest.

    So local features help to say who it is, but never let in a stranger whom the network refuses.
    """
    by_network = network.distances(queries[:, -CARRIED:], points[:, -CARRIED:], settings)
    by_edges = local.distances(queries[:, :-CARRIED], points[:, :-CARRIED], settings)
    poorness = np.maximum(queries[:, -1:], points[:, -1].mean())
    return by_network + WEIGHT * poorness * (by_edges - by_edges.min(axis=1, keepdims=True))
