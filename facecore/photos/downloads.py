"""Finding YuNet's file, and fetching it once without making anybody wait."""

import hashlib
import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

REPOSITORY = "opencv/face_detection_yunet"
FILE_NAME = "face_detection_yunet_2023mar.onnx"
SHA256 = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4"
RETRY_SECONDS = 3600

_FETCH = (
    "import sys, huggingface_hub as hub; "
    "hub.hf_hub_download(*sys.argv[1:3], local_dir=sys.argv[3], force_download=True)"
)
_one_fetch = threading.Lock()


def yunet_model() -> bytes | None:
    """The file's content, if it is there and whole. With FACECORE_MODELS nothing is fetched."""
    if folder := os.environ.get("FACECORE_MODELS"):
        return _read(Path(folder).expanduser() / FILE_NAME)
    with suppress(OSError, RuntimeError):  # no home folder, or a read-only one
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "facecore"
        if model := _read(cache / FILE_NAME):
            return model
        _start_fetching(cache)
    return None


def _read(path: Path) -> bytes | None:
    try:
        status = path.stat()
        return _verified(path, status.st_mtime_ns, status.st_size)
    except OSError:
        return None


@lru_cache(maxsize=4)
def _verified(path: Path, *version: int) -> bytes | None:
    model = path.read_bytes()
    if hashlib.sha256(model).hexdigest() == SHA256:
        return model
    logging.getLogger(__name__).warning("%s has the wrong SHA-256, so it is not used.", path)
    return None


def _start_fetching(folder: Path) -> None:
    """Fetch in a process of its own, which a short command neither waits for nor cuts off."""
    stamp = folder / "last_attempt"
    with _one_fetch:
        if stamp.exists() and time.time() - stamp.stat().st_mtime < RETRY_SECONDS:
            return
        folder.mkdir(parents=True, exist_ok=True)
        stamp.touch()
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _FETCH, REPOSITORY, FILE_NAME, folder],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    threading.Thread(target=process.wait, daemon=True).start()
