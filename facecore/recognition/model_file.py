"""The saved model: plain arrays in an .npz file, written atomically and checked on reading."""

import json
import os
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Floats, Shape
from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE
from facecore.loading.outputs import replacing
from facecore.methods import Settings, Space
from facecore.methods.features import describe
from facecore.recognition.calibration import checked_rate
from facecore.recognition.gallery import Gallery

FORMAT = 1
MARK = "facecore_format"
Arrays = dict[str, NDArray[Any]]


class Model(NamedTuple):
    """All that fitting finds."""

    gallery: Gallery
    shape: Shape
    strangers: Floats  # the calibration: how near strangers come, ascending


def write(path: str | os.PathLike[str], model: Model, false_accept_rate: float) -> None:
    gallery = model.gallery
    arrays: dict[str, Any] = {
        MARK: FORMAT,
        "settings": json.dumps(asdict(gallery.settings)),
        "false_accept_rate": false_accept_rate,
        "shape": model.shape,
        "mean": gallery.space.mean,
        "components": gallery.components,
        "points": gallery.points,
        "labels": gallery.labels,
        "strangers": model.strangers,
    }
    with replacing(Path(path)) as file:
        np.savez(file, allow_pickle=False, **arrays)


def read(path: str | os.PathLike[str]) -> tuple[Model, float]:
    """The model and its false-accept rate."""
    try:
        return _model(_arrays(Path(path)))
    except FacecoreError as error:
        raise FacecoreError(f"Cannot use the model {path}. {error}") from error


def _arrays(path: Path) -> Arrays:
    try:
        file = path.open("rb")
    except OSError as error:
        raise FacecoreError(f"{error.strerror}. Check the path.") from error
    foreign = FacecoreError("It is not a facecore model. Make one with `facecore train`.")
    with file:
        if file.read(2) != b"PK":
            raise foreign
        try:
            with zipfile.ZipFile(file) as archive:
                if f"{MARK}.npy" not in archive.namelist():
                    raise foreign
                size = sum(member.file_size for member in archive.infolist())
                LIMITS.check("memory_megabytes", size / MEGABYTE, "Its unpacked size")
                return {Path(name).stem: _array(archive, name) for name in archive.namelist()}
        except FacecoreError:
            raise
        except Exception as error:  # zipfile, its codecs and NumPy's parser each have their own
            raise _damaged("it is cut short or altered") from error


def _array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        if member.read(1):  # the checksum is only tested at a member's end
            raise _damaged(f"{name} is too long")
    return array


def _model(arrays: Arrays) -> tuple[Model, float]:
    def field(name: str, kinds: str, *shape: int | None) -> NDArray[Any]:
        array = arrays.get(name)
        if array is None or array.dtype.kind not in kinds or array.ndim != len(shape):
            raise _damaged(f"its {name} array is missing or of the wrong kind")
        if any(size not in (None, found) for size, found in zip(shape, array.shape, strict=True)):
            raise _damaged(f"its {name} array has the wrong size")
        if kinds == "f" and (array.itemsize < 4 or not (abs(array) < 1e9).all()):
            raise _damaged(f"its {name} array holds impossible numbers")
        return array

    version = int(field(MARK, "iu"))
    if version > FORMAT:
        raise FacecoreError(f"It has format {version}, from a newer facecore. Upgrade facecore.")
    if version < 1:
        raise _damaged(f"there is no format {version}")
    text = str(field("settings", "U"))
    try:
        settings = Settings(**json.loads(text))
    except (ValueError, TypeError, RecursionError) as error:
        raise _damaged(f"its settings are invalid: {error}") from error
    height, width = field("shape", "iu", 2).tolist()
    if min(height, width) < 1:
        raise _damaged("its crops have no size")
    LIMITS.check("megapixels", height * width / 1e6, "The size of its crops")
    mean = field("mean", "f", describe(np.zeros((1, height, width), np.uint8), settings).shape[1])
    components = field("components", "f", None, len(mean))
    points = field("points", "f", None, len(components))
    labels = field("labels", "U", len(points))
    strangers = field("strangers", "f", None)
    if not len(labels) or not labels.itemsize:
        raise _damaged("it knows nobody")
    gallery = Gallery(settings, Space(mean, components), points, labels)
    rate = checked_rate(float(field("false_accept_rate", "f")))
    return Model(gallery, (height, width), strangers), rate


def _damaged(cause: str) -> FacecoreError:
    return FacecoreError(f"It is damaged: {cause}. Copy or train it again.")
