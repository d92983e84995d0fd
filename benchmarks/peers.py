"""Each job of the library beside its peer, in one run."""

import os
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

from benchmarks import fitting, intake, recognition
from benchmarks.protocols import DETECTORS, using
from benchmarks.timing import duration, table

SOLVER = "scikit-learn's fastest solver, float32"
# The job, its peer, the target ratio, and a function that gives the peer's seconds and ours.
RACES = [
    ("fit, 280 x 10,304, 100 components", SOLVER, 10, fitting.small_fit),
    ("the same", "OpenCV's EigenFaceRecognizer", 40, fitting.fit_beside_opencv),
    ("fit, 2,400 x 10,304, 150 components", SOLVER, 4, fitting.large_fit),
    (
        "accuracy for 200 component counts x 5 neighbour counts",
        "one PCA and a KNeighborsClassifier loop",
        30,
        fitting.accuracy_sweep,
    ),
    (
        "5-fold cross-validation of eigenfaces",
        "`cross_val_score` on a pipeline",
        10,
        fitting.cross_validation,
    ),
    ("`local`: train, then identify 200 crops, AT&T", "OpenCV's LBPH", 2, recognition.local_on_att),
    ("the same, Yale B", "OpenCV's LBPH", 2, recognition.local_on_yale_b),
]
RACES_FOR_EACH_DETECTOR = [
    (
        "a 12-megapixel JPEG to a name",
        "`imread`, a cascade at full size, LBPH",
        10,
        intake.photo_to_name,
    ),
    (
        "find the faces in 4,936 photos",
        "a plain loop with the same detector",
        2,
        intake.load_folder,
    ),
]


def peers_table() -> str:
    rows = [_row(*race) for race in RACES]
    for job, *rest in RACES_FOR_EACH_DETECTOR:
        for detector in DETECTORS:
            with using(detector):
                rows.append(_row(f"{job}, {detector}", *rest))
    header = ["job", "peer", "its time", "ours", "ratio", "target"]
    return f"{table(header, rows)}\n\n{_machine()}"


def _row(job: str, peer: str, target: int, race: Callable[[], tuple[float, float]]) -> list[str]:
    theirs, ours = race()
    verdict = f"{target}x" if theirs / ours >= target else f"{target}x, missed"
    return [job, peer, duration(theirs), duration(ours), f"{theirs / ours:.1f}x", verdict]


def _machine() -> str:
    processor = next(
        line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line
    )
    blas = next(library for library in threadpool_info() if "numpy" in library["filepath"])
    return (
        f"Measured on {os.cpu_count()} cores of an {processor.partition(': ')[2]}, with NumPy "
        f"{version('numpy')} on "
        f"OpenBLAS's {blas['architecture']} kernel, scikit-learn {version('scikit-learn')} and "
        f"OpenCV {version('opencv-contrib-python-headless')}."
    )
