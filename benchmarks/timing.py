"""What the benchmarks share: a stopwatch, larger data sets, and writing a table into the docs."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from facecore import Dataset, load_dataset

DOCS = Path(__file__).parents[1] / "docs"
REST_SECONDS = 0.3  # a BLAS's threads spin for a while, and would slow the next library down


def fastest(job: Callable[[], object], repeats: int = 5) -> float:
    """Seconds for the fastest of several runs."""
    time.sleep(REST_SECONDS)
    return min(seconds(job) for _ in range(repeats))


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def peak_megabytes(pid: int) -> float:
    """The most memory that a process has held so far, as Linux records it."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def duration(value: float) -> str:
    return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.1f} s"


def shifted_copies(count: int, shape: tuple[int, int] = (112, 92)) -> Dataset:
    """The bundled faces again and again, each round moved differently and counted as new people."""
    faces = load_dataset(shape=shape)
    rounds = range(-(-count // len(faces)))
    images = [np.roll(faces.images, (2 * (i % 6), 2 * (i // 6)), axis=(1, 2)) for i in rounds]
    labels = [np.char.add(faces.labels, f"-{i}") for i in rounds]
    return Dataset(np.concatenate(images)[:count], np.concatenate(labels)[:count])


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def publish(page: str, marker: str, text: str) -> None:
    """Put the text between <!-- marker --> and <!-- /marker --> in a page of the docs."""
    print(text, end="\n\n", flush=True)
    path, pattern = DOCS / page, rf"(?s)(<!-- {marker} -->).*?(<!-- /{marker} -->)"
    path.write_text(
        re.sub(pattern, lambda m: f"{m[1]}\n{text}\n{m[2]}", path.read_text("utf-8")), "utf-8"
    )
