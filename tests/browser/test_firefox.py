"""The main journeys in Firefox as Debian ships it, which Playwright cannot drive."""

import shutil
import subprocess
import zipfile

import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from facecore.ui.navigation import PAGES
from scripts.driver import PATIENCE_MILLISECONDS, dashboard, free_port, listening
from tests.conftest import require

SHARED = "faces.test"
DRAWN = """document.querySelector('[data-test-script-state=notRunning]')
    && document.querySelector('[data-testid=stPageLink], [data-testid=stImage]')
    && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')"""
# Also what lies within components, which have shadow roots.
EVERYTHING = """const within = (root) => [...root.querySelectorAll('*')]
    .flatMap((each) => [each, ...(each.shadowRoot ? within(each.shadowRoot) : [])]);
    const all = (selector) => within(document).filter((each) => each.matches(selector));"""


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def until(self, condition):
        return Wait(self.driver, PATIENCE_MILLISECONDS / 1000).until(condition)

    def wait(self, expression):
        """The expression's value, once the page is drawn and it has one."""
        script = f"{EVERYTHING} return {DRAWN} && ({expression})"
        return self.until(lambda driver: driver.execute_script(script, sandbox=None))

    def find(self, selector, text=""):
        return self.wait(f"all({selector!r}).findLast((each) => each.innerText.includes({text!r}))")

    def upload(self, paths):
        self.wait("window.facecoreStore?.idle")
        self.find("input[type=file]:enabled").send_keys("\n".join(map(str, paths)))

    def go_to(self, title):
        self.find("[data-testid=stSidebarNav] a", title).click()
        self.wait(f"document.title == {title!r}")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    require(shutil.which("firefox-esr"), "no firefox-esr on PATH")
    profile, downloads = tmp_path_factory.mktemp("profile"), tmp_path_factory.mktemp("downloads")
    preferences = {
        "marionette.port": (port := free_port()),
        "network.dns.localDomains": SHARED,
        # Firefox's own calls home go to a closed port of this machine.
        "network.proxy.type": 1,
        "network.proxy.no_proxies_on": SHARED,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": free_port(),
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
    }
    lines = (f"user_pref({name!r}, {value!r});" for name, value in preferences.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile]
    with listening(command, port, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        driver = Marionette("127.0.0.1", port)
        driver.start_session()
        driver.set_window_rect(width=1400, height=1000)
        yield Firefox(driver, downloads)
        driver.delete_session()


@pytest.fixture(scope="module")
def address(no_models):
    with dashboard(environment={"STREAMLIT_SERVER_ALLOWED_HOSTS": f"{SHARED} 127.0.0.1"}) as server:
        yield server.url


def test_every_page_draws_and_the_face_follows_its_slider(firefox, address):
    firefox.driver.navigate(address)
    for page in PAGES:
        firefox.go_to(page.title)
        assert firefox.wait(
            "!all('[data-testid=stAlertContentError], [data-testid=stException]').length"
        )
    firefox.go_to("Reconstruct")
    picture = "all('canvas[aria-label*=rebuilt]')[0]?.toDataURL()"
    slider = firefox.find("input[aria-label*='in the reconstruction']")
    before = firefox.wait(picture)
    slider.send_keys(Keys.LEFT * 30)
    firefox.wait("location.search.includes('components=70')")
    assert firefox.wait(picture) != before
    firefox.driver.refresh()
    firefox.wait(f"{picture} != {before!r} && all('input').some((each) => each.value == 70)")
    firefox.driver.go_back()
    firefox.wait("!location.search.includes('components=70')")


@pytest.mark.parametrize("host", ["127.0.0.1", SHARED])
def test_people_are_added_kept_recognised_and_downloaded(firefox, address, photos, tmp_path, host):
    for name, person in ("Ann", 1), ("Bo", 2):
        for number, photo in enumerate(photos(person, 1, 2, 3)):
            shutil.copy(photo, tmp_path / f"{name}_{number}.jpg")
    firefox.driver.navigate(f"{address.replace('127.0.0.1', host)}/people")
    assert firefox.wait("`${isSecureContext}`") == str(host != SHARED).lower()
    firefox.upload(sorted(tmp_path.iterdir()))
    firefox.find("p", "2 people, 6 photos")
    if host == SHARED:
        firefox.find("button", "On this device").click()
        firefox.find("p", "across tabs and restarts")
    firefox.wait("facecoreStore.idle")
    firefox.driver.refresh()
    firefox.find("p", "2 people, 6 photos")
    firefox.find("button", "Download as a zip").click()
    kept = firefox.until(lambda _: [*filter(zipfile.is_zipfile, firefox.downloads.glob("*.zip"))])
    with zipfile.ZipFile(kept[0]) as archive:
        assert len(archive.namelist()) == 6
    kept[0].unlink()
    firefox.go_to("Identify")
    firefox.upload(photos(2, 4))
    firefox.find("p, label, span, div", "04.jpg")
    firefox.find("h2, h3", "Bo")
