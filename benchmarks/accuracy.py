"""Rank-1 accuracy of every method, beside OpenCV's classic recognisers."""

import cv2
import numpy as np

from benchmarks import protocols
from benchmarks.timing import table
from facecore import Dataset, Settings, evaluate, holdout
from facecore.arrays import Names
from facecore.data.face import STANDARD_SHAPE
from facecore.data.splits import Split
from facecore.methods import BEST, METHODS

PEERS = {
    "OpenCV Eigen": lambda: cv2.face.EigenFaceRecognizer.create(100),
    "OpenCV Fisher": cv2.face.FisherFaceRecognizer.create,
    "OpenCV LBPH": lambda: cv2.face.LBPHFaceRecognizer.create(radius=2),  # far better than 1
}


def accuracy_table() -> str:
    att = protocols.att()
    sets = [
        *((f"AT&T, {count}", att, count) for count in (7, 5, 1)),
        ("Georgia Tech, 5", protocols.georgia_tech("YuNet"), 5),
        ("the same, built-in detector", protocols.georgia_tech("built-in"), 5),
        ("Yale B, 7", protocols.yale_b(), 7),
        ("LFW, 5", protocols.lfw(), 5),
    ]
    ours = [*(f"`{name}`" for name in METHODS), f"`{BEST}`, other people"]
    return table(["set, training photos each", "tested", *PEERS, *ours], (_row(*x) for x in sets))


def _row(title: str, faces: Dataset, per_person: int) -> list[str]:
    split = holdout(faces, per_person=per_person)
    truth = np.concatenate([faces.labels[split.test], split.faceless])
    missed = [""] * len(split.faceless)
    right = {name: np.append(_answers(name, faces, split), missed) == truth for name in PEERS}
    right |= {name: evaluate(faces, split, Settings(name, n_neighbors=1)).right for name in METHODS}
    others = right[BEST][np.isin(truth, list(protocols.part(faces, development=False).people))]
    return [title, str(len(truth)), *(f"{100 * x.mean():.1f}" for x in (*right.values(), others))]


def _answers(peer: str, faces: Dataset, split: Split) -> Names:
    faces = faces.at_shape(STANDARD_SHAPE)  # which suits LBPH better than Yale B's own
    people, person = np.unique(faces.labels[split.train], return_inverse=True)
    model = PEERS[peer]()
    model.train(list(faces.images[split.train]), person)
    return people[[model.predict(image)[0] for image in faces.images[split.test]]]
