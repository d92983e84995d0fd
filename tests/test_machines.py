"""Stand-ins for the machines that the tests do not run on."""

import os
import shutil
import subprocess
import sys
import time
from http.client import HTTPConnection
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

from facecore import Eigenfaces, Fisherfaces, LocalFeatures
from facecore.limits import machine_memory
from facecore.photos import cascade
from facecore.photos.detection import detect
from facecore.ui.state import housekeeping
from scripts.driver import dashboard, free_port
from tests.loading.test_load import write
from tests.samples import scene

# Notes every attempt to reach another machine, and stops it before anything is sent.
WATCHED = """
import sys
def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect"):
        host = arguments[1][0] if event == "socket.connect" else arguments[0]
        if host not in ("localhost", "127.0.0.1", "::1", "0.0.0.0"):
            print("OUTSIDE", host, flush=True)
            raise OSError("stopped by the test")
sys.addaudithook(watch)
from facecore.cli import main
main()
"""


@pytest.mark.parametrize(
    ("group", "files"),
    [
        ("0::/", {"memory.max": b"5000\n"}),
        (
            "0::/a.slice/b.service",
            {"a.slice/memory.max": b"5000", "a.slice/b.service/memory.max": b"max"},
        ),
        (
            "3:cpu:/x\n2:memory:/a",
            {"memory/a/memory.limit_in_bytes": b"5000", "memory/memory.limit_in_bytes": b"9" * 18},
        ),
        ("2:memory:/docker/unseen\n0::/", {"memory/memory.limit_in_bytes": b"5000"}),
    ],
)
def test_memory_follows_the_processs_own_control_group(tmp_path, group, files):
    assert machine_memory(tmp_path) > 2**28
    write(files, tmp_path / "sys/fs/cgroup")
    assert machine_memory(write({"proc/self/cgroup": group.encode()}, tmp_path)) == 5000


def test_the_cascade_loads_where_opencv_cannot_open_its_path(tmp_path, monkeypatch):
    (tmp_path / "Zoë").mkdir()
    monkeypatch.setattr(cascade, "CASCADE", tmp_path / "Zoë/cascade.xml")
    shutil.copy(cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml", cascade.CASCADE)
    empty = cv2.CascadeClassifier
    monkeypatch.setattr(cv2, "CascadeClassifier", lambda *path: empty())  # as on Windows
    assert len(list(detect(scene((0, 320, 240, 2)), cascade.Cascade()))) == 1


def test_another_opencv_wheel_is_named():
    program = "import cv2; del cv2.HOGDescriptor; from facecore.cli import main; main(['info'])"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stderr.startswith("Error: Another OpenCV package has replaced")


def test_visitors_are_freed_though_warming_up_fails(monkeypatch):
    sessions = Mock(server_is_running=True)
    sessions.close_after.side_effect = lambda _: setattr(sessions, "server_is_running", False)
    monkeypatch.setattr(housekeeping, "SWEEP_SECONDS", 0)
    monkeypatch.setattr(housekeeping.streamlit_private, "AbsentSessions", lambda: sessions)
    housekeeping._keep_house(Mock(side_effect=cv2.error))
    sessions.close_after.assert_called_once()


def test_an_open_server_asks_nobody_for_its_address_and_advertises_nothing(tmp_path):
    port, command = free_port(), (sys.executable, "-c", WATCHED)
    environment = {name: "" for name in os.environ if name.lower().endswith("_proxy")}
    with (
        (tmp_path / "log").open("w") as log,
        dashboard(
            "--host", "0.0.0.0", command=command, port=port, log=log, environment=environment
        ),
    ):
        headers = {
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Origin": "http://other.invalid",
        }
        headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/_stcore/stream", headers=headers)
        assert connection.getresponse().status == 403
        connection.close()
        while "Ctrl+C" not in (text := (tmp_path / "log").read_text()):
            time.sleep(0.05)
    assert f"http://localhost:{port}/" in text
    # Streamlit finds the local address by aiming a socket there, through which nothing is sent.
    assert "OUTSIDE" not in text.replace("OUTSIDE 8.8.8.8", "")
    assert "Streamlit" not in text


def test_the_estimators_keep_scikit_learns_conventions(faces):
    for method, argument in ("components_for", 0.9), ("reconstruction_errors", faces.vectors[0]):
        with pytest.raises(NotFittedError):
            getattr(Eigenfaces(), method)(argument)
    for estimator in Fisherfaces(), LocalFeatures():
        with pytest.raises(ValueError, match="continuous"):
            estimator.fit(faces.vectors[:30], np.linspace(0, 1, 30))
        assert estimator.fit(faces.vectors[:30], faces.labels[:30]).n_components_ == 2
