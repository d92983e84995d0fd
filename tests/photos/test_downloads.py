"""Downloads, in a fresh process each, against a mock hub on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from facecore import FacecoreError
from facecore.photos.downloads import SFACE

CONTENT = b"weights" * 1000
PROGRAM = f"""
import json, sys
from facecore.photos import downloads
downloads.ANSWER_SECONDS = float(sys.argv[1])
file = downloads.SFACE._replace(sha256={hashlib.sha256(CONTENT).hexdigest()!r})
found = [file.content(wait=sys.argv[2] == "wait") is not None for _ in range(2)]
print(json.dumps([found, file.remedy(), "huggingface_hub" in sys.modules]))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        hub.requests.append((self.command, self.path, dict(self.headers)))
        if hub.hanging:
            hub.over.wait()
            return False
        self.send_response(hub.failures.pop() if hub.failures else 200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(hub.content).hexdigest()}"')
        self.send_header("Content-Length", str(len(hub.content)))
        self.end_headers()
        return True

    def do_GET(self):
        if self.do_HEAD():
            self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.failures, server.content = [], [], CONTENT
        server.hanging, server.over = False, threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def ask(patience=60, wait="wait", **variables):
            own = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "FACECORE_"))}
            own |= {
                "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
                "HF_HOME": str(tmp_path / "hub"),
                "HF_TOKEN": "hf_secret",
                "HOME": str(tmp_path),
                "XDG_CACHE_HOME": str(tmp_path / "cache"),
                "no_proxy": "127.0.0.1",
            }
            line = [sys.executable, "-c", PROGRAM, str(patience), wait]
            return json.loads(subprocess.check_output(line, env=own | variables, timeout=120))

        server.ask = ask
        yield server
        server.over.set()
        server.shutdown()


def test_the_first_use_waits_and_later_ones_need_no_hub(hub):
    assert hub.ask()[0] == [True, True]
    path = f"/{SFACE.repository}/resolve/main/{SFACE.name}"
    assert [request[:2] for request in hub.requests] == [("HEAD", path), ("GET", path)]
    for *_, headers in hub.requests:
        assert "hf_secret" not in str(headers)
        assert {k.lower(): v for k, v in headers.items()}["user-agent"] == "facecore"
    found, _, imported = hub.ask()
    assert (found, imported, len(hub.requests)) == ([True, True], False, 2)


def test_a_busy_hub_is_asked_again(hub):
    hub.failures = [503]
    assert hub.ask()[0] == [True, True]


def test_a_copy_in_the_hubs_own_cache_serves_offline_and_without_our_cache(hub, tmp_path):
    (tmp_path / "cache").touch()  # so that no folder can be made there
    assert hub.ask()[0] == [True, True]
    hub.hanging = True
    assert hub.ask()[0] == [True, True]
    assert len(hub.requests) == 2


def test_a_hanging_hub_is_given_up(hub):
    hub.hanging = True
    found, remedy, _ = hub.ask(patience=1)
    assert found == [False, False]
    assert "slow to answer" in remedy
    assert hub.ask(wait="not at all")[0] == [False, False]


@pytest.mark.parametrize(
    ("change", "cause"), [({"failures": [403] * 9}, "403"), ({"content": b"other"}, "SHA-256")]
)
def test_a_failure_names_its_cause_and_the_remedy(hub, change, cause):
    vars(hub).update(change)
    found, remedy, _ = hub.ask()
    assert found == [False, False]
    assert cause in remedy
    assert "FACECORE_MODELS" in remedy


def test_with_a_folder_of_models_nothing_is_downloaded(hub, tmp_path):
    assert hub.ask(FACECORE_MODELS=str(tmp_path))[0] == [False, False]
    (tmp_path / SFACE.name).write_bytes(CONTENT)
    assert hub.ask(FACECORE_MODELS=str(tmp_path))[0] == [True, True]
    assert hub.requests == []


def test_a_wrong_file_is_not_used(monkeypatch, tmp_path, caplog):
    (tmp_path / SFACE.name).write_bytes(b"something else")
    monkeypatch.setenv("FACECORE_MODELS", str(tmp_path))
    with pytest.raises(FacecoreError, match=f"Put {SFACE.name} from"):
        SFACE.required()
    assert "SHA-256" in caplog.text
