"""Accuracy beside OpenCV's recognisers, and how well strangers are refused."""

from collections.abc import Iterator

import cv2
import numpy as np

from benchmarks import protocols
from benchmarks.timing import table
from facecore.arrays import Names
from facecore.data.bundled import bundled
from facecore.data.dataset import Dataset
from facecore.data.splits import Split, holdout
from facecore.evaluation import evaluate
from facecore.methods import METHODS, Settings
from facecore.recognition.recognizer import Recognizer

PEERS = {
    "OpenCV Eigen": lambda: cv2.face.EigenFaceRecognizer.create(100),
    "OpenCV Fisher": cv2.face.FisherFaceRecognizer.create,
    "OpenCV LBPH": cv2.face.LBPHFaceRecognizer.create,
}
GALLERIES = 25
Row = list[str]


def accuracy_table() -> str:
    att = protocols.att()
    sets = [
        *((f"AT&T, {count}", att, count) for count in (7, 5, 1)),
        *((f"Georgia Tech, 5, {detector}", faces, 5) for detector, faces in _rooms().items()),
        ("Yale B, 7", protocols.yale_b(), 7),
        ("LFW, 5, YuNet", protocols.lfw(), 5),
    ]
    ours = [*(f"`{name}`" for name in METHODS), "`local`, other people"]
    header = ["set, training photos each", "tested", *PEERS, *ours]
    return table(header, (accuracy_row(*entry) for entry in sets))


def strangers_table() -> str:
    results = ["strangers named", "members right", "the same, other people"]
    return table(["method", "detector", "gallery", *results], stranger_rows(_rooms()))


def _rooms() -> dict[str, Dataset]:
    return {detector: protocols.georgia_tech(detector) for detector in protocols.DETECTORS}


def accuracy_row(title: str, faces: Dataset, per_person: int) -> Row:
    split = holdout(faces, per_person=per_person)
    truth = np.concatenate([faces.labels[split.test], split.faceless])
    answers = {name: _peer_answers(name, faces, split) for name in PEERS}
    answers |= {name: _our_answers(name, faces, split) for name in METHODS}
    right = {
        name: np.pad(names == faces.labels[split.test], (0, len(split.faceless)))
        for name, names in answers.items()
    }
    others = _percent(right["local"][_other_people(faces, truth)])
    return [title, str(len(truth)), *map(_percent, right.values()), others]


def stranger_rows(rooms: dict[str, Dataset]) -> Iterator[Row]:
    cases = [("local", detector, added) for detector in rooms for added in (False, True)]
    cases += [(method, "YuNet", False) for method in METHODS if method != "local"]
    for method, detector, added in cases:
        for size in (1, 3, 10):
            truth, answer, member = stranger_trial(rooms[detector], method, size, added)
            named, right, others = (
                answer != "",
                answer == truth,
                _other_people(rooms[detector], truth),
            )
            yield [
                f"`{method}`",
                detector,
                f"{size} + AT&T" if added else str(size),
                _percent(named[~member]),
                _percent(right[member]),
                f"{_percent(named[~member & others])} and {_percent(right[member & others])}",
            ]


def stranger_trial(
    faces: Dataset, method: str, size: int, added: bool, galleries: int = GALLERIES
) -> tuple[Names, Names, np.ndarray]:
    """For each gallery and test photo: who it shows, its name or "", and if it is a member's."""
    split = holdout(faces, per_person=5)
    truth = np.concatenate([faces.labels[split.test], split.faceless])
    people, random = list(faces.people), np.random.default_rng(size)
    answers, members = [], []
    for first in people[:galleries]:  # everybody is a member at least once
        chosen = [first, *random.choice(np.setdiff1d(people, first), size - 1, replace=False)]
        gallery = faces.subset(split.train[np.isin(faces.labels[split.train], chosen)])
        recognizer = Recognizer(method).fit(_renamed(bundled()) + gallery if added else gallery)
        answers += [match.name or "" for match in recognizer.match(faces.subset(split.test))]
        answers += [""] * len(split.faceless)
        members.append(np.isin(truth, chosen))
    return np.tile(truth, len(members)), np.array(answers), np.concatenate(members)


def _renamed(faces: Dataset) -> Dataset:
    """Georgia Tech has an s10 too."""
    return Dataset(faces.images, np.char.add("AT&T ", faces.labels))


def _our_answers(method: str, faces: Dataset, split: Split) -> Names:
    return evaluate(faces, split, Settings(method, n_neighbors=1)).predicted[: len(split.test)]


def _peer_answers(peer: str, faces: Dataset, split: Split) -> Names:
    people, person = np.unique(faces.labels[split.train], return_inverse=True)
    model = PEERS[peer]()
    model.train(list(faces.images[split.train]), person)
    return people[[model.predict(image)[0] for image in faces.images[split.test]]]


def _other_people(faces: Dataset, names: Names) -> np.ndarray:
    """Whether each is not among the first, fourth, seventh ... people, who served development."""
    return ~np.isin(names, list(faces.people)[::3])


def _percent(flags: np.ndarray) -> str:
    return f"{100 * flags.mean():.1f}"
