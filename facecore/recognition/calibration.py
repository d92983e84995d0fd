"""How near a face must be to get a name, from how near strangers come.

The strangers are the gallery's own people and its background, left out in turn. Those who were
photographed elsewhere than the members are too easy to refuse, and two corrections make up for it.
"""

from numbers import Real

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Floats, Indices, Progress, silent
from facecore.errors import FacecoreError
from facecore.linalg.lda import person_means
from facecore.linalg.pca import Numbers
from facecore.methods import METHODS, Settings
from facecore.recognition.gallery import Background, enrol

FOLDS = 4
NEVER = -1
PHOTOS_EACH = 5  # so that nobody's hundred photos outweigh the other people
ENOUGH_STRANGERS = 500  # photos, after which no further fold is tried
TAIL = 0.2  # the share of nearest strangers that the curve for rarer ones is fitted to


def checked_rate(rate: object) -> float:
    if not (isinstance(rate, Real) and 0 < float(rate) < 1):
        raise FacecoreError(
            f"The false-accept rate must lie between 0 and 1, such as 0.01 for 1%, not {rate!r}."
        )
    return float(rate)


def stranger_distances(
    features: Numbers,
    person: Indices,
    is_bundled: NDArray[np.bool_],
    settings: Settings,
    background: Background,
    progress: Progress = silent,
) -> Floats:
    """How far strangers' photos are expected to be from the nearest person, ascending.

    features, person, is_bundled : the gallery's photos, whose each is, and which are bundled ones.
    """
    own = np.bincount(person, is_bundled) < np.bincount(person) / 2  # by person
    person = np.concatenate([person, background.person])
    own = np.pad(own, (0, person.max() + 1 - len(own)))
    if len(own) < 2:
        return np.empty(0)
    used = _ranks(person) < PHOTOS_EACH
    first, rest = np.split(used, [len(features)])
    features, person = np.concatenate([features[first], background.features[rest]]), person[used]

    stands_in = ~own[person] & own.any()  # by photo
    room = _room(features, person, own) if stands_in.any() else np.zeros(1, np.float32)
    # Strangers stay further from one photo than from a mean, so nobody has more than the members.
    learned = _ranks(person) < np.bincount(person[~stands_in]).max()
    fold = _folds(own)[person]
    found = np.empty(0)
    for number in np.setdiff1d(fold, NEVER).tolist():
        out = fold == number
        gallery = enrol(features[learned & ~out], person[learned & ~out], settings)
        distances = gallery.person_distances(features[out] + stands_in[out, None] * room)
        found = np.append(found, distances.min(axis=1))
        progress(number + 1, FOLDS)
        if len(found) >= ENOUGH_STRANGERS:
            break
    return np.sort(found) * np.interp(stands_in.mean(), (0, 1), METHODS[settings.method].margins)


def threshold_at(strangers: Floats, rate: float) -> float:
    """The distance within which this share of strangers come.

    A few hundred photos cannot show one in a thousand, so below `TAIL` a power law is followed.
    """
    # One photo under two names is at no distance, which says nothing about strangers.
    strangers = strangers[strangers > 1e-3 * strangers.max(initial=0)]
    if not len(strangers):
        return 0.0
    edge = np.quantile(strangers, max(rate, TAIL))
    steepness = np.log(edge / strangers[strangers <= edge]).mean()  # Hill's estimate
    return float(edge * min(rate / TAIL, 1) ** steepness)


def _folds(own: NDArray[np.bool_]) -> Indices:
    """When each person is left out. Own people are dealt evenly, and the only one always stays."""
    fold = np.argsort(~own, kind="stable").argsort() % FOLDS
    return np.where(own & (own.sum() == 1), NEVER, fold)


def _ranks(person: Indices) -> Indices:
    """How many photos of the same person come before each."""
    order = np.argsort(person, kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(person[order], person[order])
    return rank[order.argsort()]


def _room(features: Numbers, person: Indices, own: NDArray[np.bool_]) -> Floats:
    """What camera, light and framing add to the own people's photos, (features,).

    It is their offset from the bundled people, less the share that other faces would have by
    chance (the James-Stein estimate).
    """
    means, counts = person_means(features, person), np.bincount(person)
    changes = (features - means[person])[~own[person]]
    within = np.vdot(changes, changes) / max((counts[~own] - 1).sum(), 1)
    between = means[~own].var(axis=0).sum() - within * np.mean(1 / counts[~own])
    chance = (between + within * np.mean(1 / counts[own])) / own.sum()
    offset = means[own].mean(axis=0) - means[~own].mean(axis=0)
    return offset * float(np.clip(1 - chance / (offset @ offset or 1), 0, 1))
