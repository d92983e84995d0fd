"""The bundled people, who keep a small gallery company and are never named.

One person's photos cannot show how people differ, nor how close a stranger comes. But bundled
photos as they are would be too easy to tell from the gallery's, by light and focus alone. So each
is first put into one of the gallery's photos.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Floats, Indices, Names, Numbers, Shape, silent
from facecore.data.bundled import PHOTOS_EACH, bundled
from facecore.data.dataset import Dataset
from facecore.data.face import HEIGHT, WIDTH, Face, as_bytes, resized
from facecore.linalg.neighbors import unit_rows
from facecore.methods import METHODS, Settings
from facecore.methods.features import Seen
from facecore.photos.framing import STANDARD, Viewing
from facecore.photos.looks import Look

ENOUGH_PEOPLE = 40
# With this many bundled people in the gallery, the others are likely to be tried as its strangers.
BUNDLED_GALLERY = 10
FEWEST_PHOTOS = 5  # of each reference person; more where the gallery's people have more
MOST_LOOKS = 47  # a prime, so that each reference person gets different ones
THUMBNAIL = (23, 28)  # width, height
COPY = 0.93  # thumbnails of different people correlate by up to 0.88
NO_COPY = -1


class Reference(NamedTuple):
    features: Numbers  # (photos, features)
    labels: Names  # (photos,) a member's name, or one that no member has
    peers: NDArray[np.bool_]  # (gallery photos,) those that the reference people stand in for


def reference_for(faces: Dataset, viewing: Viewing, settings: Settings) -> Reference:
    """As many bundled people as the gallery lacks of `ENOUGH_PEOPLE`."""
    method, originals = METHODS[settings.method], bundled_originals(faces)
    who = np.where(originals == NO_COPY, NO_COPY, originals // PHOTOS_EACH)
    peers = faces.named if faces.named.any() else ~faces.named
    person = np.unique(faces.labels, return_inverse=True)[1]
    own = (np.bincount(person, who == NO_COPY) > np.bincount(person) / 2)[person]
    if method.fooled_by_looks and (own & peers).any():  # bundled members then need dressing too
        peers = own & peers
    counts = np.unique(faces.names[peers], return_counts=True)[1]
    present = np.setdiff1d(who[peers], NO_COPY)
    wanted = max(ENOUGH_PEOPLE - len(counts), 0) if len(present) < BUNDLED_GALLERY else 0
    people = np.setdiff1d(np.arange(len(bundled().people)), present)[:wanted]
    each = np.clip(counts.max(), FEWEST_PHOTOS, PHOTOS_EACH)
    chosen = [bundled().faces[i] for i in (people[:, None] * PHOTOS_EACH + np.arange(each)).flat]
    members = dict(zip(who[faces.named].tolist(), faces.labels[faces.named].tolist(), strict=True))
    longest = max(faces.people, key=len)
    labels = np.repeat([members.get(x, f"{longest} {x}") for x in people.tolist()], each)
    if not chosen:
        return Reference(np.empty((0, 0), np.float32), labels, peers)
    if method.fooled_by_looks:
        models = [faces.faces[index] for index in np.flatnonzero(peers)]
        seen = _dressed(chosen, models, viewing, closely=not method.pixels)
    elif viewing.frame is None:
        seen = Seen(chosen, viewing)
    else:
        seen = Seen.as_they_are(np.stack([viewing.cut(face) for face in chosen]))
        for cut, face in zip(seen.faces, chosen, strict=True):
            cut.measured.update({name: face.measured[name] for name in ("embedding", "quality")})
    features = method.steps.describe(seen, settings, silent)
    return Reference(features, labels, peers)


def bundled_originals(faces: Dataset) -> Indices:
    """For each photo, the index of the bundled photo that it copies, or `NO_COPY`.

    A copy may be stretched, trimmed to another shape, or saved in another format.
    """
    if new := [i for i, face in enumerate(faces.faces) if "original" not in face.measured]:
        likeness = _thumbnails(faces.images[new]) @ _bundled_thumbnails(faces.shape).T
        for index, row in zip(new, likeness, strict=True):
            original = int(row.argmax()) % len(bundled()) if row.max() > COPY else NO_COPY
            faces.faces[index].measured["original"] = original
    return np.array([face.measured["original"] for face in faces.faces])


def _dressed(
    strangers: Sequence[Face], own: Sequence[Face], viewing: Viewing, closely: bool
) -> Seen:
    """Each stranger in the look of one of these photos.

    To a method of pixels, strangers who wore it closely would all be one face.
    """
    height, width = viewing.shape
    scale = min(HEIGHT / height, WIDTH / width)
    grey = Viewing((max(round(height * scale), 8), max(round(width * scale), 8)), viewing.frame)
    sample = np.unique(np.linspace(0, len(own) - 1, MOST_LOOKS).round().astype(int))
    looks = [Look(grey.image(own[i]), viewing.frame or STANDARD) for i in sample]
    random = np.random.default_rng(0)
    images = [
        resized(look.worn_by(grey.cut(stranger), random, closely=closely), viewing.shape)
        for stranger, look in zip(strangers, cycle(looks))
    ]
    if viewing.colour:  # each also borrows its photo's colours
        photos = [viewing.image(own[i]).astype(np.float32) for i in sample]
        tints = [photo - photo.mean(axis=2, keepdims=True) for photo in photos]
        images = [as_bytes(x[..., None] + tint) for x, tint in zip(images, cycle(tints))]
    return Seen.as_they_are(np.stack(images))


@lru_cache(maxsize=4)
def _bundled_thumbnails(shape: Shape) -> Floats:
    """Of the whole photos, of what is left of them in this shape, and of them aligned."""
    small = max(round(40 * shape[0] / shape[1]), 1), 40
    trimmed = [resized(image, small) for image in bundled().images]
    aligned = [Viewing(small).cut(face) for face in bundled().faces]
    return _thumbnails([*bundled().images, *trimmed, *aligned])


def _thumbnails(images: Numbers | list[Numbers]) -> Floats:
    small = [cv2.resize(image, THUMBNAIL, interpolation=cv2.INTER_AREA) for image in images]
    grey = np.array(small, np.float32).reshape(len(images), THUMBNAIL[0] * THUMBNAIL[1], -1)
    rows = grey.mean(axis=2)
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))
