import io
import socket
import sys
import time
import zipfile

import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from scripts.driver import add_person, choose, dashboard, go_to, settle, upload
from tests.browser.conftest import as_upload, downloaded, forget, in_storage

PAGES = ["Overview", "Eigenfaces", "Reconstruct", "Face space", "Identify", "Accuracy", "People"]
HOSTILE = "=![x](/pixel.png) <img src=/pixel.png> <a href='/x'>www.x.test</a> ../*b*"


class Observed:
    def __init__(self, server, folder):
        self.url, self.folder = server.url, folder

    def holders(self, text):
        (self.folder / "asking").write_text(text)
        (self.folder / "asking").replace(self.folder / "question")
        while not (answer := self.folder / "answer").exists():
            time.sleep(0.05)
        count = int(answer.read_text())
        answer.unlink()
        return count

    def lets_go_of(self, text):
        return any(time.sleep(2) or not self.holders(text) for _ in range(12))


@pytest.fixture(scope="module")
def observed(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("observed")
    (folder / "temporary").mkdir()
    environment = {
        "CENSUS": str(folder),
        "TMPDIR": str(folder / "temporary"),
        "FACECORE_MAX_IDLE_SECONDS": "8",
    }
    command = [sys.executable, "-m", "tests.browser.observed"]
    with (
        (folder / "log").open("w") as log,
        dashboard(command=command, environment=environment, log=log) as server,
    ):
        yield Observed(server, folder)


def tagged(path, tag):
    """The photo with a tag in its file name, and another in its metadata."""
    return as_upload(
        f"{tag}-file{path.stem}.jpg", Image.open(path), "JPEG", comment=f"{tag}-metadata"
    )


def bring(page, tag, photos):
    add_person(page, f"{tag}-name", [tagged(photo, tag) for photo in photos[:-1]])
    go_to(page, "Identify")
    upload(page, tagged(photos[-1], tag))


def test_two_visitors_never_meet_and_forgetting_frees_everything(observed, visitor, photos):
    first, second = (visitor(f"{observed.url}/people") for _ in range(2))
    bring(first, "marker~1", photos(1, 1, 2, 3, 4, 5, 1))
    bring(second, "marker~2", [*photos(2, 1, 2, 3), *photos(1, 1)])
    expect(first.get_by_role("heading", name="marker~1-name")).to_be_visible()
    expect(second.get_by_role("heading", name="Unknown")).to_be_visible()
    for title in PAGES:
        for page, other in ((first, "marker~2"), (second, "marker~1")):
            go_to(page, title)
            assert other not in page.content()
            assert "marker" not in page.url
    downloaded(first, "Download as a zip")
    for url in first.requests + second.requests:
        assert url.startswith((observed.url, "data:", "blob:"))
        assert not url.startswith(f"{observed.url}/media/")
    assert observed.holders("marker~1-name")
    assert observed.lets_go_of("marker~1-metadata")
    keys, records = in_storage(first)
    assert keys
    assert any(records)
    assert "marker~1" not in "".join(records)

    # So are faces that are selected, that wait for a name, or that only Undo still holds.
    upload(first, tagged(photos(4, 6)[0], "marker~1"))
    choose(first, "Read them as", "No names")
    first.get_by_role("button", name="Remove", exact=True).click()
    settle(first)
    first.get_by_alt_text("Face in").first.click()
    forget(first)
    expect(first.get_by_text("Nobody here yet")).to_be_visible()
    assert observed.lets_go_of("marker~1")
    assert in_storage(first) == ([], [])
    expect(second.get_by_text("marker~2-name", exact=True)).to_be_visible()
    assert "marker~" not in (observed.folder / "log").read_text()
    assert not [path for path in (observed.folder / "temporary").rglob("*") if path.is_file()]


def test_a_closed_tab_is_freed_though_nobody_else_comes(observed, visitor, photos):
    page = visitor(f"{observed.url}/people")
    bring(page, "marker~3", photos(3, 1, 2, 3))
    assert observed.holders("marker~3")
    page.close()
    assert observed.lets_go_of("marker~3")


def test_text_stays_text(server, visitor, photos):
    page = visitor(f"{server.url}/people?faces=Mine+only")
    add_person(page, HOSTILE, photos(1, 1, 2, 3))
    add_person(page, "Bo", photos(2, 1, 2, 3))
    members = zipfile.ZipFile(io.BytesIO(downloaded(page, "Download as a zip"))).namelist()
    assert all(name.count("/") == 1 and not name.startswith(("/", "../")) for name in members)
    main = page.get_by_test_id("stMain")
    for title in PAGES:
        go_to(page, title)
        if title == "Identify":
            expect(page.get_by_role("heading", level=2)).to_be_visible()
            expect(main).to_contain_text(HOSTILE)
            upload(page, {"name": "![x](pixel.png) www.x.test", "mimeType": "a/b", "buffer": b"x"})
            expect(page.get_by_role("alert")).to_contain_text("![x](pixel.png) www.x.test")
        elif title == "Accuracy":
            page.get_by_role("tab", name="Mistakes").click()
            expect(page.locator(".ytick text").first).to_contain_text(HOSTILE[:15])
            settle(page)
            assert f'"\'{HOSTILE}"' in downloaded(page, "Each person as CSV").decode()
        elif title != "Reconstruct":
            expect(main).to_contain_text(HOSTILE)
        assert main.locator("a:visible").count() == 1  # the way to the next page
    assert not [url for url in page.requests if "pixel.png" in url]


def test_only_this_computer_can_connect(server):
    port = int(server.url.rpartition(":")[2])
    listening = [c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert [c.laddr.ip for c in listening] == ["127.0.0.1"]

    def handshake(host):
        local = socket.create_connection(("127.0.0.1", port))
        with local, connect(f"ws://{host}:{port}/_stcore/stream", sock=local) as stream:
            return stream.response.status_code

    assert handshake("localhost") == 101
    with pytest.raises(InvalidStatus):
        handshake("other.test")
