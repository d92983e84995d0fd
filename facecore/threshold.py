"""How near a face must be to get a name, from how near strangers come."""

from numbers import Real

import numpy as np

from facecore.arrays import Floats, Indices, Progress, silent
from facecore.errors import FacecoreError
from facecore.gallery import Background, enrol
from facecore.methods import METHODS, Settings
from facecore.pca import Numbers

FOLDS = 3
PHOTOS_EACH = 5
TAIL = 0.2


def checked_rate(rate: object) -> float:
    if not (isinstance(rate, Real) and 0 < float(rate) < 1):
        raise FacecoreError(
            f"The false-accept rate must lie between 0 and 1, such as 0.01 for 1%, not {rate!r}."
        )
    return float(rate)


def stranger_distances(
    features: Numbers,
    person: Indices,
    settings: Settings,
    background: Background | None = None,
    progress: Progress = silent,
) -> Floats:
    """Distances to the nearest person, ascending, of people left out of the gallery in turn."""
    if background is not None:
        features = np.concatenate([features, background.features])
        person = np.concatenate([person, background.person + person.max() + 1])
    order = np.argsort(person, kind="stable")
    rank = np.arange(len(person)) - np.searchsorted(person[order], person[order])
    used = order[rank < PHOTOS_EACH]
    found = [np.empty(0)]
    for fold in range(min(FOLDS, person.max() + 1) if person.any() else 0):
        out = person[used] % FOLDS == fold
        gallery = enrol(features[used[~out]], person[used[~out]], settings)
        found.append(gallery.person_distances(features[used[out]]).min(axis=1))
        progress(fold + 1, FOLDS)
    return np.sort(np.concatenate(found)) * METHODS[settings.method].margin


def threshold_at(strangers: Floats, rate: float) -> float:
    """The distance within which this share of the strangers come."""
    strangers = strangers[strangers > 0]
    if not len(strangers):
        return 0.0
    if rate >= TAIL:
        return float(np.quantile(strangers, rate))
    edge = np.quantile(strangers, TAIL)
    steepness = np.log(edge / strangers[strangers <= edge]).mean()
    return float(edge * (rate / TAIL) ** steepness)
