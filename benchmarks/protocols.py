"""The research sets as the benchmarks use them: each person's first photos train, the rest test."""

import io
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from facecore.data.dataset import Dataset
from facecore.linalg import lda
from facecore.loading.load import load_dataset, read_files

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("FACECORE_TEST_DATA", ROOT / "../shared/data")).resolve()
MODELS = Path(os.environ.get("FACECORE_MODELS", ROOT / ".models")).resolve()
DETECTORS = ("YuNet", "built-in")


@contextmanager
def using(detector: str) -> Iterator[None]:
    """Put one of `DETECTORS` to work, in this process and in those that it starts."""
    if detector == "YuNet" and not any(MODELS.glob("*.onnx")):
        raise SystemExit(f"YuNet is not in {MODELS}. Point FACECORE_MODELS at its folder.")
    with TemporaryDirectory() as empty:
        folder = str(MODELS) if detector == "YuNet" else empty
        with patch.dict(os.environ, FACECORE_MODELS=folder):
            yield


def att() -> Dataset:
    return load_dataset(folder("att_faces"))


@cache
def georgia_tech(detector: str) -> Dataset:
    return _load("georgia_tech", lambda person: sorted(person.glob("*.jpg")), detector)


@cache
def yale_b() -> Dataset:
    """From the most frontal light to light from behind."""

    def turn_of_light(photo: Path) -> tuple[float, str]:
        angles = re.findall(r"[AE]([+-]\d+)", photo.name)
        return -round(math.prod(math.cos(math.radians(int(a))) for a in angles), 9), photo.name

    def photos(person: Path) -> list[Path]:
        return sorted(person.glob("*_P00A*.pgm"), key=turn_of_light)

    return _load("yale_b", photos, "built-in")


@cache
def lfw() -> Dataset:
    """The first ten photos of everybody who has ten."""

    def first_ten(person: Path) -> list[Path]:
        photos = sorted(person.glob("*.jpg"))
        return photos[:10] if len(photos) >= 10 else []

    return _load("lfw", first_ten, "YuNet")


@cache
def whole_lfw() -> Dataset:
    return _load("lfw", lambda person: sorted(person.glob("*.jpg")), "YuNet")


def part(faces: Dataset, development: bool) -> Dataset:
    """The first, fourth, seventh ... people, on whom settings are chosen, or all the others."""
    return faces.subset(np.isin(faces.labels, list(faces.people)[::3]) == development)


def ranks(faces: Dataset) -> np.ndarray:
    """How many photos of the same person come before each."""
    return lda.ranks(np.unique(faces.labels, return_inverse=True)[1])


def folder(name: str) -> Path:
    if not (DATA / name).is_dir():
        raise SystemExit(f"{DATA / name} is missing. Point FACECORE_TEST_DATA at the face sets.")
    return DATA / name


def _load(name: str, photos_of: Callable[[Path], list[Path]], detector: str) -> Dataset:
    files = [
        (f"{person.name}/{number}{photo.suffix}", io.BytesIO(photo.read_bytes()))
        for person in sorted(folder(name).iterdir())
        for number, photo in enumerate(photos_of(person), 1)
    ]
    with using(detector):
        return read_files(files).dataset()
