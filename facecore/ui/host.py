"""The faces that every visitor starts with: the bundled set, or the one that the host serves."""

import logging
import os
import threading
from concurrent.futures import Future, wait

from streamlit.delta_generator import DeltaGenerator

from facecore.dataset import Dataset, bundled
from facecore.errors import FacecoreError
from facecore.loading import load_dataset

PATH = os.environ.get("FACECORE_DATASET")
NAME = "Served" if PATH else "AT&T"


class _Loading:
    """Loads on a thread of its own, so that no visitor's click or leaving starts it again."""

    def __init__(self) -> None:
        self.faces: Future[Dataset] = Future()
        self.done, self.total = 0, 0
        threading.Thread(target=self._load, daemon=True).start()

    def _load(self) -> None:
        try:
            self.faces.set_result(load_dataset(PATH, progress=self._note))
        except Exception as error:
            logging.getLogger("facecore").error("The data set did not load: %s", error)
            message = "The served data set could not be loaded. The host's log has the cause."
            self.faces.set_exception(FacecoreError(message))

    def _note(self, done: int, total: int) -> None:
        self.done, self.total = done, total


_loading = _Loading() if PATH else None


def faces(status: DeltaGenerator) -> Dataset:
    if _loading is None:
        return bundled()
    while wait([_loading.faces], timeout=0.2).not_done:
        share = min(_loading.done / max(_loading.total, 1), 1.0)
        status.progress(share, f"Finding the faces: {_loading.done:,} of {_loading.total:,} files")
    status.empty()
    return _loading.faces.result()
