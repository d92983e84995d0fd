import os
import re
import shutil
import subprocess
import sys

from playwright.sync_api import expect

from scripts.driver import ROOT, add_person, dashboard, free_port, go_to, listening, upload
from tests.conftest import require
from tests.samples import crop_file

ACCENT = "rgb(11, 111, 179)"


def assert_themed(page):
    expect(page.get_by_role("button", name="Use 89 components")).to_have_css(
        "background-color", ACCENT
    )


def test_a_wheel_serves_the_themed_dashboard_from_anywhere(visitor, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    (tmp_path / "elsewhere").mkdir()
    environment = {"PYTHONPATH": str(tmp_path / "site")}
    where = [sys.executable, "-c", "import facecore; print(facecore.__file__)"]
    found = subprocess.check_output(
        where, cwd=tmp_path / "elsewhere", env=os.environ | environment, text=True
    )
    assert found.startswith(str(tmp_path))
    with dashboard(environment=environment, folder=tmp_path / "elsewhere") as server:
        assert_themed(visitor(f"{server.url}/variance"))
        expect(visitor(f"{server.url}/reconstruct").get_by_text("100 components")).to_be_visible()


def test_plain_streamlit_run_serves_it_too(visitor):
    port = free_port()
    line = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"]
    line += [f"--server.port={port}", "--server.address=127.0.0.1"]
    with listening(line, port, cwd=ROOT, stdout=subprocess.DEVNULL) as server:
        assert_themed(visitor(f"{server.url}/variance"))


def test_a_served_data_set_takes_the_place_of_the_bundled_one(visitor, tmp_path):
    for index in (0, 1, 2, 10, 11):
        (tmp_path / f"{'Ann' if index < 10 else 'Bo'}_{index}.png").write_bytes(crop_file(index))
    (tmp_path / "Bo_12.png").touch()
    with dashboard(str(tmp_path)) as server:
        page = visitor(server.url)
        expect(page.get_by_text("1 file gave no face")).to_be_visible()
        expect(page.get_by_text("3 + 2")).to_be_visible()
        expect(page.get_by_text("2 people, named from the file names")).to_be_visible()
        assert tmp_path.name not in page.content()


def test_uploads_stop_at_the_hosts_limit(visitor, photos):
    with dashboard(environment={"FACECORE_MAX_VISITOR_PHOTOS": "3"}) as server:
        page = visitor(f"{server.url}/people")
        add_person(page, "Bo", photos(2, 1, 2))
        upload(page, photos(1, 1, 2))
        expect(page.get_by_role("alert")).to_contain_text("FACECORE_MAX_VISITOR_PHOTOS")
        expect(page.get_by_text("1 person, 2 photos")).to_be_visible()
        go_to(page, "Identify")
        upload(page, photos(1, 1, 2, 3, 4))
        expect(page.get_by_role("alert")).to_contain_text("Only 3 files got through")


def test_the_manuals_nginx_configuration_serves_replicas_under_a_sub_path(
    visitor, photos, tmp_path, yunet
):
    require(shutil.which("nginx"), "no nginx on PATH")
    front, first, second = free_port(), free_port(), free_port()
    (site,) = re.findall(r"(?s)```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"))
    for old, new in {
        "listen 80": f"listen 127.0.0.1:{front}",
        ":8501": f":{first}",
        ":8502": f":{second}",
    }.items():
        site = site.replace(old, new)
    folders = "".join(
        f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http "
        f"{{ access_log off; {folders} {site} }}"
    )
    under = {
        "STREAMLIT_SERVER_BASE_URL_PATH": "faces",
        "STREAMLIT_SERVER_ALLOWED_HOSTS": "faces.localhost",
    }
    with (
        dashboard(port=first, environment=under),
        dashboard(port=second, environment=under),
        listening(["nginx", "-p", tmp_path, "-e", "stderr", "-c", "nginx.conf"], front) as proxy,
    ):
        address = proxy.url.replace("127.0.0.1", "faces.localhost")
        page = visitor(f"{address}/faces/people")
        add_person(page, "Bo", photos(2, 1, 2, 3))
        go_to(page, "Identify")
        page.reload()
        expect(page.get_by_role("heading", name="Bo")).to_be_visible()
        assert page.url == f"{address}/faces/identify"
