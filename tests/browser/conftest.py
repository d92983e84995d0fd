import pytest

from scripts import driver
from tests.conftest import require
from tests.samples import encoded


@pytest.fixture(scope="package")
def browser():
    require(driver.chromium_path(), "no Chromium on PATH")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, no_models):
    with driver.dashboard() as server:
        yield server


@pytest.fixture
def visitor(browser):
    """Opens an address in a browser profile of its own. An error in any script fails the test."""
    contexts, errors = [], []

    def open_page(url, width=1400, height=900, drawn=True, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.requests = []
        page.on("pageerror", errors.append)
        page.on("request", lambda request: page.requests.append(request.url))
        return driver.visit(page, url) if drawn else page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def photos(test_data):
    """Georgia Tech photos of one person, by their numbers."""
    return lambda person, *numbers: [
        test_data / "georgia_tech" / f"s{person:02}" / f"{number:02}.jpg" for number in numbers
    ]


def as_upload(name, image, kind="PNG", **options):
    content = encoded(image, kind, **options)
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def forget(page):
    page.get_by_role("button", name="Forget my photos").last.click()
    page.get_by_role("button", name="Yes, forget them").click()
    driver.saved(page)


def in_storage(page):
    """The keys that this tab can reach, and the browser's records as text."""
    keys, records = page.evaluate(
        """async () => {
            const result = request => new Promise(r => request.onsuccess = () => r(request.result));
            const database = await result(indexedDB.open('facecore'));
            const all = name => result(database.transaction(name).objectStore(name).getAll());
            const [vaults, records] = [await all('vaults'), await all('records')];
            database.close();
            return [
                [sessionStorage['facecore.vault'], ...vaults.map(({key}) => key)].filter(Boolean),
                records.map(({sealed}) => new TextDecoder().decode(sealed)),
            ];
        }"""
    )
    return keys, records
