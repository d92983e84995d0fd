"""The saved model: plain arrays in an .npz file, written atomically and checked on reading."""

import json
import os
import zipfile
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from facecore.arrays import Floats, Shape
from facecore.data.face import BYTE_SPAN
from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE
from facecore.loading.outputs import replacing
from facecore.methods import METHODS, Settings, Space
from facecore.photos.alignment import Pose
from facecore.photos.framing import Viewing
from facecore.recognition.calibration import checked_rate
from facecore.recognition.gallery import Gallery

FORMAT = 2
MARK = "facecore_format"
Arrays = dict[str, NDArray[Any]]
# What format 1 took for granted: grey levels, the standard frame, and crops as they are.
_FORMAT_1: Arrays = {
    "ready_made": np.array(False),
    "span": np.array(BYTE_SPAN),
    "frame": np.array([0.0, 0, 1, 0]),
    "colour": np.array(False),
}


class Model(NamedTuple):
    """All that fitting finds."""

    gallery: Gallery
    shape: Shape  # of the working images
    ready_made: bool  # they were crops that came in this size
    span: tuple[float, float]  # the black and white of an array file
    strangers: Floats  # the calibration: how near strangers come, ascending


def write(
    target: str | os.PathLike[str] | BinaryIO, model: Model, false_accept_rate: float
) -> None:
    gallery = model.gallery
    arrays: dict[str, Any] = {
        MARK: FORMAT,
        "settings": json.dumps(asdict(gallery.settings)),
        "false_accept_rate": false_accept_rate,
        "shape": model.shape,
        "ready_made": model.ready_made,
        "span": np.array(model.span, float),
        "frame": np.array(gallery.viewing.frame or (), complex).view(float),
        "colour": gallery.viewing.colour,
        "mean": gallery.space.mean,
        "components": gallery.components,
        "points": gallery.points,
        "labels": gallery.labels,
        "strangers": model.strangers,
    }
    with (
        replacing(Path(target))
        if isinstance(target, str | os.PathLike)
        else nullcontext(target) as file
    ):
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
    if version == 1:
        arrays = _FORMAT_1 | arrays
    text = str(field("settings", "U"))
    try:
        settings = Settings(**{"method": None} | json.loads(text))
    except (ValueError, TypeError, RecursionError) as error:
        raise _damaged(f"its settings are invalid: {error}") from error
    height, width = field("shape", "iu", 2).tolist()
    if min(height, width) < 1:
        raise _damaged("its crops have no size")
    LIMITS.check("megapixels", height * width / 1e6, "The size of its crops")
    method, colour = METHODS[settings.method], bool(field("colour", "b"))
    frame, (black, white) = field("frame", "f", None), field("span", "f", 2).tolist()
    pose = Pose(*frame.astype(float).view(complex).tolist()) if len(frame) == 4 else None
    if not (0.1 < abs(pose.step) < 10 if pose else not len(frame)) or black >= white:
        raise _damaged("its frame or its span is impossible")
    viewing = Viewing((height, width), pose, colour and method.pixels)
    viewing = viewing if pose or method.pixels else Viewing()
    pixels = height * width * (3 if colour else 1)
    mean = field("mean", "f", pixels if method.pixels else method.features)
    components = field("components", "f", None, len(mean))
    points = field("points", "f", None, len(components) + method.carried)
    labels = field("labels", "U", len(points))
    strangers = field("strangers", "f", None)
    if not len(labels) or not labels.itemsize:
        raise _damaged("it knows nobody")
    gallery = Gallery(settings, viewing, Space(mean, components), points, labels)
    rate = checked_rate(float(field("false_accept_rate", "f")))
    ready_made = bool(field("ready_made", "b"))
    return Model(gallery, (height, width), ready_made, (black, white), strangers), rate


def _damaged(cause: str) -> FacecoreError:
    return FacecoreError(f"It is damaged: {cause}. Copy or train it again.")
