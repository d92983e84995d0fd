"""The two pretrained networks' files: finding them, checking them, and downloading them once."""

import hashlib
import logging
import os
import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from facecore.errors import FacecoreError

ANSWER_SECONDS = 8  # for the hub to answer, its own retries included
TRANSFER_SECONDS = 120
RETRY_SECONDS = 60


class ModelFile(NamedTuple):
    title: str
    repository: str
    name: str
    sha256: str

    def content(self, *, wait: bool = True) -> bytes | None:
        """The file, if it can be had. Only its first download is waited for."""
        if found := _read(_folder() / self.name, self.sha256):
            return found
        if os.environ.get("FACECORE_MODELS"):
            return None
        with _lock:
            last = _downloads.get(self)
            if last is None or last.failed_long_ago:
                _downloads[self] = _Download(self, first=last is None)
            download = _downloads[self]
        if wait and download.first:
            download.wait()
        return download.content

    def required(self) -> bytes:
        if found := self.content():
            return found
        raise FacecoreError(self.remedy())

    def remedy(self) -> str:
        """Why it is missing, and what to do. It names no path, as a visitor may read it."""
        source = f"{self.name} from https://huggingface.co/{self.repository}"
        if os.environ.get("FACECORE_MODELS"):
            return f"{self.title} is not in the FACECORE_MODELS folder. Put {source} there."
        cause = _downloads[self].cause if self in _downloads else "not tried yet"
        return (
            f"{self.title} could not be downloaded ({cause}). Try again when online, or put "
            f"{source} in a folder, and set FACECORE_MODELS to that folder."
        )


YUNET = ModelFile(
    "The face detector YuNet",
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)
SFACE = ModelFile(
    "The network SFace",
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)


class _Download:
    """In a thread of its own, since the hub's library can take minutes to give up."""

    def __init__(self, file: ModelFile, first: bool) -> None:
        self.first, self.started = first, time.monotonic()
        self.content: bytes | None = None
        self.cause = "the hub is slow to answer"
        self.answered, self.ended = threading.Event(), threading.Event()
        threading.Thread(target=self._run, args=(file,), daemon=True).start()

    @property
    def failed_long_ago(self) -> bool:
        late = time.monotonic() > self.started + RETRY_SECONDS
        return late and self.ended.is_set() and self.content is None

    def wait(self) -> None:
        # A hub that kept silent about one file is not waited for again for the other.
        silent = [d.started for d in [*_downloads.values()] if not d.answered.is_set()]
        if self.answered.wait(min([self.started, *silent]) + ANSWER_SECONDS - time.monotonic()):
            self.ended.wait(self.started + TRANSFER_SECONDS - time.monotonic())

    def _run(self, file: ModelFile) -> None:
        try:
            self.content = _read(self._from_hub(file), file.sha256)
            self.cause = "the file has the wrong SHA-256"
            # A copy of our own spares later commands the slow import of the hub's library.
            with suppress(OSError):
                if self.content:
                    _folder().mkdir(parents=True, exist_ok=True)
                    (_folder() / file.name).write_bytes(self.content)
        except Exception as error:  # the network, the hub and the disk each have their own
            logging.getLogger(__name__).info("%s was not downloaded: %s", file.name, error)
            status = getattr(getattr(error.__cause__ or error, "response", None), "status_code", 0)
            self.cause = f"the hub answered {status}" if status else type(error).__name__
        finally:
            self.ended.set()
            self.answered.set()

    def _from_hub(self, file: ModelFile) -> Path:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from tqdm import tqdm

        answered = self.answered

        class Bar(tqdm):
            def __init__(self, **options: Any) -> None:
                answered.set()
                super().__init__(**options | {"desc": file.title, "disable": None, "leave": False})

        cached = try_to_load_from_cache(file.repository, file.name)
        if isinstance(cached, str) and _read(Path(cached), file.sha256):
            return Path(cached)
        return Path(
            hf_hub_download(
                file.repository,
                file.name,
                token=False,
                headers={"user-agent": "facecore"},
                force_download=isinstance(cached, str),
                tqdm_class=Bar,
            )
        )


_lock = threading.Lock()
_downloads: dict[ModelFile, _Download] = {}


def _folder() -> Path:
    chosen = os.environ.get("FACECORE_MODELS")
    return Path(chosen).expanduser() if chosen else user_cache_path("facecore", appauthor=False)


def _read(path: Path, sha256: str) -> bytes | None:
    try:
        status = path.stat()
        return _verified(path, sha256, status.st_mtime_ns, status.st_size)
    except OSError:
        return None


@lru_cache(maxsize=4)
def _verified(path: Path, sha256: str, *version: int) -> bytes | None:
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() == sha256:
        return content
    logging.getLogger(__name__).warning("%s has the wrong SHA-256, so it is not used.", path)
    return None
