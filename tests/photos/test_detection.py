import hashlib
import os
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from facecore.photos import downloads
from facecore.photos.detection import detector
from facecore.threads import Pool

FAKE_HUB = """
import pathlib, time

def hf_hub_download(repository, name, local_dir, force_download):
    while not pathlib.Path(local_dir, "online").exists():
        time.sleep(0.01)
    pathlib.Path(local_dir, name).write_text(repository)
"""


@pytest.fixture
def fetches(monkeypatch, tmp_path):
    """The download processes started. Their hub is a stand-in that waits for a file `online`."""
    (tmp_path / "huggingface_hub.py").write_text(FAKE_HUB)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("FACECORE_MODELS")
    started, popen = [], subprocess.Popen

    def recorded(*arguments, **options):
        started.append(popen(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", recorded)
    yield started
    for process in started:
        process.kill()
        process.wait()


def test_the_folder_is_honoured_at_each_call(request):
    assert detector().name == "built-in"
    request.getfixturevalue("yunet")
    assert detector().name == "YuNet"
    assert detector() is detector()


def test_a_wrong_file_is_not_used_and_nothing_is_fetched(fetches, monkeypatch, tmp_path, caplog):
    (tmp_path / downloads.FILE_NAME).write_bytes(b"something else")
    monkeypatch.setenv("FACECORE_MODELS", str(tmp_path))
    assert detector().name == "built-in"
    assert "SHA-256" in caplog.text
    assert fetches == []


def test_nobody_waits_for_the_one_download(fetches, monkeypatch, tmp_path):
    content = downloads.REPOSITORY.encode()
    monkeypatch.setattr(downloads, "SHA256", hashlib.sha256(content).hexdigest())
    assert [downloads.yunet_model() for _ in range(3)] == [None] * 3
    (tmp_path / "facecore/online").touch()
    assert [process.wait(30) for process in fetches] == [0]
    assert downloads.yunet_model() == content


def test_a_failed_download_is_tried_again_later(fetches, tmp_path):
    downloads.yunet_model()
    os.utime(tmp_path / "facecore/last_attempt", (0, 0))
    downloads.yunet_model()
    assert len(fetches) == 2


def test_an_unwritable_cache_leaves_the_built_in_detector(fetches, tmp_path):
    (tmp_path / "facecore").touch()
    assert detector().name == "built-in"
    assert fetches == []


def test_a_pool_lends_few_objects_to_one_thread_each():
    pool = Pool(threading.Lock, size=2)

    def use(_):
        with pool.borrowed() as lock:
            assert lock.acquire(blocking=False)
            time.sleep(0.001)
            lock.release()
            return lock

    with ThreadPoolExecutor(30) as threads:
        assert len(set(threads.map(use, range(90)))) <= 2
