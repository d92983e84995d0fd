"""Each job of the library beside its peer, in one run."""

import os
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

from benchmarks import fitting, recognition
from benchmarks.timing import duration, table

SOLVER = "scikit-learn's fastest solver, float32"
# The job, its peer, the target ratio, and a function that gives the peer's seconds and ours.
RACES = [
    ("fit, 280 x 10,304, 100 components", SOLVER, 10, fitting.small_fit),
    ("the same", "OpenCV's EigenFaceRecognizer", 40, fitting.fit_beside_opencv),
    ("fit, 2,400 x 10,304, 150 components", SOLVER, 5, fitting.large_fit),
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
    ("`local`: train, then name 200 crops, AT&T", "OpenCV's LBPH", 2, recognition.local_on_att),
    (
        "learn a folder of 400 photos",
        "a plain loop over YuNet and SFace",
        1,
        recognition.folder_beside_opencv,
    ),
    (
        "learn a folder of 200 photos",
        "`face_recognition`, on every core",
        4,
        recognition.folder_beside_dlib,
    ),
    (
        "a 12-megapixel JPEG to a name",
        "a reduced decode, YuNet and SFace",
        1.5,
        recognition.photo_to_name,
    ),
]


def peers_table() -> str:
    rows = [_row(*race) for race in RACES]
    adding = recognition.add_a_person()
    verdict = "1 s" if adding <= 1 else "1 s, missed"
    rows.append(["add a person to 4,935 known photos", "", "", duration(adding), "", verdict])
    header = ["job", "peer", "its time", "ours", "ratio", "target"]
    return f"{table(header, rows)}\n\n{_machine()}"


def _row(job: str, peer: str, target: float, race: Callable[[], tuple[float, float]]) -> list[str]:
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
