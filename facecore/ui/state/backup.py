"""A visitor's people as sealed bytes, for their browser to keep.

Format 1 is one line of JSON, {"format": 1, "labels": [...], "files": [...]}, and then the pixels of
the crops. Each copy is sealed with a new key. The browser keeps that key for as long as the tab
lives, so what a closed tab leaves on a shared computer cannot be read.
"""

import hashlib
import json
import secrets

import numpy as np

from facecore.data.dataset import Dataset
from facecore.errors import FacecoreError
from facecore.loading.naming import clean_name
from facecore.photos.cropping import STANDARD_SHAPE

FORMAT = 1


def seal(people: Dataset) -> tuple[str, bytes]:
    """A new key, and the people sealed with it."""
    header = {"format": FORMAT, "labels": people.labels.tolist(), "files": people.files.tolist()}
    key = secrets.token_hex(32)
    return key, _masked(json.dumps(header).encode() + b"\n" + people.images.tobytes(), key)


def unseal(key: str, sealed: bytes) -> Dataset:
    """The people that `seal` sealed. Both arguments come from a browser, and may be anything."""
    try:
        line, _, pixels = _masked(sealed, key).partition(b"\n")
        header = json.loads(line)
        labels, files = (
            [clean_name(text) for text in header[part]] for part in ("labels", "files")
        )
        if header["format"] == FORMAT and all(labels):
            return Dataset(
                np.frombuffer(pixels, np.uint8).reshape(-1, *STANDARD_SHAPE), labels, files
            )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise FacecoreError("The people kept in this browser tab could not be read. Add them again.")


def _masked(data: bytes, key: str) -> bytes:
    stream = hashlib.shake_256(key.encode()).digest(len(data))
    return (np.frombuffer(data, np.uint8) ^ np.frombuffer(stream, np.uint8)).tobytes()
