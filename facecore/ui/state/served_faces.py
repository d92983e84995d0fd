"""The faces that every visitor starts with: the bundled set, or the one that the host serves."""

import logging
import os
import threading
from typing import cast

from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Progress
from facecore.data.bundled import bundled
from facecore.data.dataset import Dataset
from facecore.errors import FacecoreError
from facecore.loading.load import read_path
from facecore.photos.cropping import Framing
from facecore.ui.state.jobs import Job

PATH = os.environ.get("FACECORE_DATASET")
NAME = "Served" if PATH else "AT&T"
ALL, SERVED, MINE = "All faces", f"{NAME} only", "Mine only"

_lock = threading.Lock()
_job: Job[Dataset | None] | None = None


def _load(progress: Progress) -> Dataset | None:
    try:
        return read_path(
            str(PATH),
            framing=cast(Framing, os.environ.get("FACECORE_FRAMING") or "auto"),
            labels=os.environ.get("FACECORE_LABELS"),
            progress=progress,
        ).dataset(os.environ.get("FACECORE_READ_AS"))
    except FacecoreError as error:  # whose message holds paths of the server
        logging.getLogger("facecore").error("The data set did not load: %s", error)
        return None


def _loading() -> Job[Dataset | None]:
    global _job
    with _lock:  # the first visitor starts it, and all wait for the same one
        _job = _job or Job(_load)
    return _job


def faces(status: DeltaGenerator) -> Dataset:
    if loaded := _loading().result(status) if PATH else bundled():
        return loaded
    raise FacecoreError("The served data set could not be loaded. The host's log has the cause.")
