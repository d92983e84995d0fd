"""The time to train the `local` method and identify 200 crops, beside OpenCV's LBPH.

Run alone with `python -m benchmarks.recognition`.
"""

import time
from collections.abc import Callable

import cv2
import numpy as np

from benchmarks import protocols
from facecore.dataset import Dataset
from facecore.recognizer import Recognizer
from facecore.splits import holdout

QUERIES = 200
REPEATS = 5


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

    return _fastest(peer), _fastest(lambda: Recognizer().fit(training).match(queries))


def _fastest(job: Callable[[], object]) -> float:
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


if __name__ == "__main__":
    for row in (local_on_att, local_on_yale_b):
        theirs, ours = row()
        print(f"{row.__name__}: LBPH {theirs:.3f} s, ours {ours:.3f} s, {theirs / ours:.1f}x")
