"""The headline: how many members get their name, and how many strangers get one, by default."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks import conditions, protocols
from benchmarks.opencv_pipeline import FIXED_THRESHOLD, Pipeline
from benchmarks.timing import table
from facecore import Dataset, Recognizer
from facecore.arrays import Floats, Names
from facecore.data.face import Face
from facecore.linalg.lda import person_means
from facecore.linalg.neighbors import unit_rows
from facecore.photos.cropping import each_face
from facecore.photos.detection import detector
from facecore.photos.framing import Viewing
from facecore.photos.images import read_photo

METHODS = ("hybrid", "local", "eigenfaces")
MOST_STRANGERS = 1000
ROOM = 6  # members, among Georgia Tech's people


class Shot(NamedTuple):
    path: Path
    tight: bool = False

    @property
    def person(self) -> str:
        return self.path.parent.name


class Trial(NamedTuple):
    gallery: list[Shot]
    asked: list[Shot]


# For each photo asked about: the nearest person, and their distance. Infinite without a face.
Scorer = Callable[[Trial], tuple[Names, Floats]]


def named_table() -> str:
    rows = {
        "LFW, 1 photo each": lambda part: _lfw(1, part),
        "LFW, 5 photos each": lambda part: _lfw(5, part),
        "Georgia Tech, 5 photos each": lambda part: _rooms(False, part),
        "the same from tight grey boxes": lambda part: _rooms(True, part),
    }
    peers = ["YuNet and SFace", "the same, calibrated", "LBPH, calibrated"]
    header = ["gallery", "people", *(f"`{method}`" for method in METHODS), *peers]
    return table(header, ([title, *_row(trials)] for title, trials in rows.items()))


def _row(trials_of: Callable[[bool], list[Trial]]) -> list[str]:
    development, trials = trials_of(True), trials_of(False)
    cells = [_figures(trials, _ours(method), 1) for method in METHODS]
    cells.append(_figures(trials, _sface, FIXED_THRESHOLD))
    for peer in (_sface, _lbph):  # each gets the threshold that names 1% of development strangers
        strangers = np.concatenate([peer(x)[1][~_is_member(x)] for x in development])
        cells.append(_figures(trials, peer, np.quantile(strangers, 0.01, method="lower")))
    return [str(len({shot.person for shot in trials[0].gallery})), *cells]


def _figures(trials: list[Trial], scorer: Scorer, threshold: float) -> str:
    members, strangers = [], []
    for trial in trials:
        (nearest, distances), member = scorer(trial), _is_member(trial)
        right = nearest == [shot.person for shot in trial.asked]
        members += [*((distances < threshold) & right)[member]]
        strangers += [*(distances < threshold)[~member]]
    return f"{100 * np.mean(members):.1f} / {100 * np.mean(strangers):.1f}"


def _is_member(trial: Trial) -> np.ndarray:
    return np.isin([shot.person for shot in trial.asked], [shot.person for shot in trial.gallery])


def _albums(name: str, development: bool) -> list[list[Path]]:
    folders = sorted(protocols.folder(name).iterdir())
    return [sorted(x.glob("*.jpg")) for i, x in enumerate(folders) if (i % 3 == 0) == development]


def _lfw(photos: int, development: bool) -> list[Trial]:
    """Members have six photos or more. Each stranger is asked about once."""
    albums = _albums("lfw", development)
    regulars = [album for album in albums if len(album) > 5]
    asked = [path for album in regulars for path in album[5:15]]
    asked += [album[0] for album in albums if len(album) <= 5][:MOST_STRANGERS]
    return [Trial([Shot(x) for album in regulars for x in album[:photos]], [*map(Shot, asked)])]


def _rooms(tight: bool, development: bool) -> list[Trial]:
    """Everybody is a member in turn, and a stranger to the other galleries."""
    albums = _albums("georgia_tech", development)
    asked = [Shot(path) for album in albums for path in album[5:]]
    rings = [(albums * 2)[start : start + ROOM] for start in range(0, len(albums), 2)]
    return [Trial([Shot(x, tight) for album in ring for x in album[:5]], asked) for ring in rings]


@cache
def _picture(shot: Shot) -> np.ndarray:
    """RGB or grey."""
    whole = read_photo(shot.path).best
    if not shot.tight:
        return whole
    return conditions.tight(whole, _face(Shot(shot.path)).box, np.random.default_rng(0))


@cache
def _face(shot: Shot) -> Face | None:
    return next(each_face(read_photo(_picture(shot)), "auto", detector()), None)


def _found(shots: list[Shot]) -> tuple[Dataset, np.ndarray]:
    found = np.array([_face(shot) is not None for shot in shots])
    kept = [shot for shot in shots if _face(shot)]
    return Dataset.of([*map(_face, kept)], [shot.person for shot in kept]), found


def _spread(found: np.ndarray, answers: list[tuple[str, float]]) -> tuple[Names, Floats]:
    nearest, distances = np.full(len(found), "", object), np.full(len(found), np.inf)
    nearest[found], distances[found] = zip(*answers, strict=True)
    return nearest, distances


def _ours(method: str) -> Scorer:
    def score(trial: Trial) -> tuple[Names, Floats]:
        asked, found = _found(trial.asked)
        matches = Recognizer(method).fit(_found(trial.gallery)[0]).match(asked)
        return _spread(found, [(x.name or x.nearest, x.distance / x.threshold) for x in matches])

    return score


def _lbph(trial: Trial) -> tuple[Names, Floats]:
    """On our own aligned crops, with radius 2."""
    (gallery, _), (asked, found) = _found(trial.gallery), _found(trial.asked)
    people, person = np.unique(gallery.labels, return_inverse=True)
    model = cv2.face.LBPHFaceRecognizer.create(radius=2)
    model.train([Viewing().image(face) for face in gallery.faces], person)
    return _spread(found, [(people[i], far) for i, far in map(model.predict, asked.images)])


def _sface(trial: Trial) -> tuple[Names, Floats]:
    known, asked = (np.array([*map(_embedding, shots)]) for shots in trial)
    people, person = np.unique([shot.person for shot in trial.gallery], return_inverse=True)
    distances = 1 - asked @ unit_rows(person_means(known, person)).T
    return people[distances.argmin(axis=1)], distances.min(axis=1)


@cache
def _embedding(shot: Shot) -> np.ndarray:
    picture = _picture(shot)
    if shot.tight:  # its detector needs room around a face
        picture = np.pad(picture, len(picture) // 4, "edge")
    code = cv2.COLOR_GRAY2BGR if picture.ndim == 2 else cv2.COLOR_RGB2BGR
    return _pipeline().embedding(cv2.cvtColor(picture, code))


_pipeline = cache(Pipeline)
