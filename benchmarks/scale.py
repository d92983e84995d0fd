"""Time and peak memory as the data set grows. Each figure comes from a process of its own."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.timing import duration, peak_megabytes, seconds, shifted_copies, table
from facecore import Eigenfaces, Recognizer

SETS = [
    (14, (112, 92)),
    (400, (112, 92)),
    (4000, (112, 92)),
    (13000, (112, 92)),
    (400, (300, 300)),
]
JOBS = {
    "`Eigenfaces(150).fit`": lambda faces: Eigenfaces(150).fit(faces.vectors),
    "`Recognizer`, eigenfaces": lambda faces: Recognizer("eigenfaces").fit(faces),
    "fisherfaces": lambda faces: Recognizer("fisherfaces").fit(faces),
    "local": lambda faces: Recognizer("local").fit(faces),
}


def measure(job: str, count: int, shape: tuple[int, int]) -> str:
    faces = shifted_copies(count, shape)
    taken = seconds(lambda: JOBS[job](faces))
    return f"{duration(taken)}, {peak_megabytes(os.getpid()):,.0f} MB"


def scale_table() -> str:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = [
            [
                f"{count:,} at {shape[1]}x{shape[0]}",
                *(pool.submit(measure, job, count, shape).result() for job in JOBS),
            ]
            for count, shape in SETS
        ]
    return table(["photos", *JOBS], rows)
