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
# How the host asked for it to be read, as `load_dataset` names those options.
OPTIONS = {
    name: value
    for name in ("framing", "labels", "read_as")
    if (value := os.environ.get(f"FACECORE_{name.upper()}"))
}
NAME = "Served" if PATH else "AT&T"
ALL, SERVED, MINE = "All faces", f"{NAME} only", "Mine only"

_lock = threading.Lock()
_job: Job[Dataset | None] | None = None


def _load(progress: Progress) -> Dataset | None:
    try:
        return read_path(
            str(PATH),
            framing=cast(Framing, OPTIONS.get("framing", "auto")),
            labels=OPTIONS.get("labels"),
            progress=progress,
        ).dataset(OPTIONS.get("read_as"))
    except FacecoreError as error:  # whose message holds paths of the server
        logging.getLogger("facecore").error("The data set did not load: %s", error)
        return None


def _loading() -> Job[Dataset | None]:
    global _job
    with _lock:  # the first visitor starts it, and all wait for the same one
        _job = _job or Job(_load)
    return _job


def faces(status: DeltaGenerator | None) -> Dataset:
    if loaded := _loading().result(status) if PATH else bundled():
        return loaded
    raise FacecoreError("The served data set could not be loaded. The host's log has the cause.")
