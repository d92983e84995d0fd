"""The time to train the `local` method and identify 200 crops, beside OpenCV's LBPH."""

import cv2
import numpy as np

from benchmarks import protocols
from benchmarks.timing import fastest
from facecore.data.dataset import Dataset
from facecore.data.splits import holdout
from facecore.recognition.recognizer import Recognizer

QUERIES = 200


def local_on_att() -> tuple[float, float]:
    """The peer's seconds and ours, with 5 training photos of each of 40 people."""
    return _race(protocols.att(), per_person=5)


def local_on_yale_b() -> tuple[float, float]:
    """The peer's seconds and ours, with 7 training photos of each of 19 people."""
    return _race(protocols.yale_b(), per_person=7)


def _race(faces: Dataset, per_person: int) -> tuple[float, float]:
    """Ours includes calibrating the threshold, which the peer does not do."""
    split = holdout(faces, per_person=per_person)
    training, queries = faces.subset(split.train), faces.images[split.test[:QUERIES]]
    person = np.unique(training.labels, return_inverse=True)[1]

    def peer() -> None:
        model = cv2.face.LBPHFaceRecognizer.create()
        model.train(list(training.images), person)
        for query in queries:
            model.predict(query)

    return fastest(peer), fastest(lambda: Recognizer().fit(training).match(queries))
