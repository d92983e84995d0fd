"""How near a face must be to get a name, from how near strangers come.

The strangers are the gallery's own people and its reference people, left out in turn.
"""

import math
from numbers import Real
from typing import NamedTuple

import numpy as np

from facecore.arrays import Floats, Progress, silent
from facecore.errors import FacecoreError
from facecore.linalg.lda import ranks
from facecore.methods import Settings
from facecore.recognition.gallery import enrol, numbered
from facecore.recognition.training import Training

DEFAULT_RATE = 0.01
FOLDS = 4
NEVER = -1
PHOTOS_EACH = 5  # as strangers, so that nobody's hundred photos outweigh the other people
ENOUGH_STRANGERS = 500  # photos, after which no further fold is tried
TAIL = 0.2  # the share of nearest strangers that the curve for rarer ones is fitted to
PAIRS = 40  # as many pairs of the gallery's own people count as much as the reference people
PRIOR = 40  # as many photos in that share count as much as the method's usual curve


class Sightings(NamedTuple):
    distances: Floats  # of strangers' photos from the nearest person
    among_peers: Floats  # the same with no reference people on either side
    people: int  # of the gallery, not counting bundled ones beside people of one's own
    photos: int  # the most that one of them has


def checked_rate(rate: object) -> float:
    if not (isinstance(rate, Real) and 0 < float(rate) < 1):
        raise FacecoreError(
            f"The false-accept rate must lie between 0 and 1, such as 0.01 for 1%, not {rate!r}."
        )
    return float(rate)


def stranger_distances(training: Training, progress: Progress = silent) -> Floats:
    """How far real strangers' photos are expected to be from the nearest person, ascending."""
    margins = training.method.margins
    if isinstance(margins, str):
        return stranger_distances(Training(training.faces, Settings(margins)), progress)
    distances, among_peers, people, photos = _leave_people_out(training, progress)
    expected, own = (_steadied(seen, margins.steepness) for seen in (distances, among_peers))
    if len(own):  # a few reference people among many others only resemble each other
        trust = 1 - PAIRS / (PAIRS + math.comb(people, 2))
        expected = own**trust * expected ** (1 - trust)
    return expected * margins.factor(people, photos)


def _leave_people_out(training: Training, progress: Progress) -> Sightings:
    named, peers = training.faces.named, training.reference.peers
    usable = named if named.any() else ~named
    features, labels = training.with_reference(usable)
    people, person = numbered(labels)
    if len(people) < 2:
        return Sightings(np.empty(0), np.empty(0), 1, 1)
    is_peer = np.isin(people, training.faces.labels[peers])
    turn = np.argsort(~is_peer, kind="stable").argsort() % FOLDS  # peers are dealt evenly
    fold = np.where(is_peer & (is_peer.sum() == 1), NEVER, turn)[person]  # the only one stays
    # Strangers stay further from one photo than from a mean, so nobody has more than the peers.
    batch = 2 * person + (np.arange(len(person)) >= usable.sum())  # bundled members have two
    rank, counts = ranks(batch), np.bincount(batch)[batch]
    most = int(counts[is_peer[person]].max())
    learned, tried = rank < most, rank % np.ceil(counts / PHOTOS_EACH) == 0
    found = own = np.empty(0)
    for number in np.setdiff1d(fold, NEVER).tolist():
        known, out = learned & (fold != number), tried & (fold == number)
        gallery = enrol(features[known], person[known].astype(str), training.settings)
        distances = gallery.to_people(gallery.space.project(features[out]))
        found = np.append(found, distances.min(axis=1))
        between_peers = distances[np.ix_(is_peer[person[out]], is_peer[gallery.people.astype(int)])]
        own = np.append(own, between_peers.min(axis=1, initial=np.inf))
        progress(number + 1, FOLDS)
        if len(found) >= ENOUGH_STRANGERS:
            break
    return Sightings(found, own[np.isfinite(own)], int(is_peer.sum()), most)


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


def _steadied(distances: Floats, usual_steepness: float) -> Floats:
    """Their quantiles, with the nearest fifth smoothed into a power law.

    A small gallery has only a few photos there, so the law leans on the method's usual one. It is
    fitted by a median, since one person under two names comes nearer than any stranger.
    """
    if not distances.any():
        return np.empty(0)
    shares = (np.arange(ENOUGH_STRANGERS) + 0.5) / ENOUGH_STRANGERS
    edge, half = np.quantile(distances[distances > 0], [TAIL, TAIL / 2])
    seen, weight = min(np.log2(edge / half), 2 * usual_steepness), TAIL * len(distances)
    steepness = np.average([seen, usual_steepness], weights=[weight, PRIOR])
    law = edge * (shares / TAIL) ** steepness
    return np.where(shares < TAIL, law, np.quantile(distances, shares).clip(edge))
