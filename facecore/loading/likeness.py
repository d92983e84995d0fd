"""How alike faces look, before any name is known. It decides between readings, and between faces.

A likeness is 0 where one person and two are equally likely, and a typical pair of one person lies
about 1 above a typical pair of two.
"""

from collections.abc import Callable, Sequence
from functools import partial

import cv2
import numpy as np

from facecore.arrays import Floats
from facecore.data.bundled import bundled
from facecore.data.face import Face, resized
from facecore.linalg.neighbors import unit_rows
from facecore.linalg.pca import principal_axes
from facecore.photos import embedding
from facecore.photos.faceness import edges_in_any_light
from facecore.threads import once

Likeness = Callable[[Sequence[Face]], Floats]  # (faces, faces)

PATCH = (60, 48)
MOST_REFERENCES = 6
CLEAR_LEAD = 0.3

_EDGES = cv2.HOGDescriptor(PATCH[::-1], (8, 8), (4, 4), (4, 4), 8)
_edges = partial(edges_in_any_light, edges=_EDGES)


def edge_likeness(faces: Sequence[Face]) -> Floats:
    """Quick and rough: edge directions, less the ways in which one bundled person's photos vary."""
    mean, variations = _variations()
    rows = np.array([_edges(face.image(PATCH)) for face in faces]).reshape(-1, len(mean)) - mean
    rows = unit_rows(rows - rows @ variations.T @ variations)
    return (rows @ rows.T - 0.19) / 0.2


def network_likeness(faces: Sequence[Face]) -> Floats:
    rows = embedding.embeddings(faces)
    return (rows @ rows.T - 0.36) / 0.4


def right_faces(photos: Sequence[Sequence[Face]], known: Sequence[Face] = ()) -> list[int | None]:
    """For one person's photos, the face in each that is theirs, or None where that is unclear.

    Each photo's main face comes first. `known` are faces that are surely the person's.
    """
    sure: list[Sequence[Face]] = [
        (face,) for face in (*known, *(faces[0] for faces in photos if len(faces) == 1))
    ]

    def choose(index: int, faces: Sequence[Face]) -> int | None:
        if len(faces) < 2:
            return 0 if faces else None
        others = sure or [other for i, other in enumerate(photos) if other and i != index]
        if not (others := others[:MOST_REFERENCES]):
            return None
        # Without a sure face, two people who are always together cannot be told apart.
        enough = np.inf if sure else CLEAR_LEAD
        best, lead = _best(faces, others, edge_likeness, enough)
        if (best or lead < CLEAR_LEAD) and embedding.available():
            best, lead = _best(faces, others, network_likeness, enough)
        elif best:
            lead /= 2  # rough evidence must be twice as clear to overrule the main face
        return best if lead >= CLEAR_LEAD else None

    return [choose(index, faces) for index, faces in enumerate(photos)]


def _best(
    faces: Sequence[Face], others: Sequence[Sequence[Face]], likeness: Likeness, enough: float
) -> tuple[int, float]:
    """The face that is most like somebody in each of the other photos, and its lead.

    Likeness beyond `enough` adds nothing to the lead.
    """
    alike = likeness([*faces, *(face for other in others for face in other)])
    starts = np.cumsum([len(faces), *map(len, others)])[:-1]
    scores = np.maximum.reduceat(alike[: len(faces)], starts, axis=1).mean(axis=1)
    second, best = np.sort(scores)[-2:]
    return int(scores.argmax()), float(min(best, enough) - second)


@once
def _variations() -> tuple[Floats, Floats]:
    rows = np.array([_edges(resized(image, PATCH)) for image in bundled().images[::2]])
    by_person = rows.reshape(len(bundled().people), -1, rows.shape[1])
    within = (by_person - by_person.mean(axis=1, keepdims=True)).reshape(rows.shape)
    return rows.mean(axis=0), principal_axes(within, 30).components
