"""A visitor's people through reloads, restarts, other tabs, busy servers and lost connections."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from facecore import Dataset
from facecore.loading.export import dataset_zip
from facecore.loading.load import read_files
from scripts.driver import (
    add_person,
    choose,
    dashboard,
    free_port,
    go_to,
    saved,
    settle,
    upload,
    visit,
)
from tests.browser.conftest import downloaded, forget, in_storage
from tests.samples import crop_file

FORMAT_1 = Path(__file__).parents[1] / "ui/format_1"
STDERR = 2
SHARED = "faces.test"  # which the tests' browser takes for this machine, but not for a safe origin


@pytest.fixture(scope="module")
def shared(browser, no_models):
    with dashboard(environment={"STREAMLIT_SERVER_ALLOWED_HOSTS": SHARED}) as server:
        yield server.url.replace("127.0.0.1", SHARED) + "/people"


def crops(*indices):
    return [{"name": f"{i}.png", "mimeType": "image/png", "buffer": crop_file(i)} for i in indices]


def add(page, name, *indices):
    """As a folder with their name, which is quicker than typing it."""
    upload(page, [file | {"name": f"{name}/{file['name']}"} for file in crops(*indices)])
    if page.get_by_role("button", name="This way").count():
        choose(page, "Read them as", "Names from the folders")
    saved(page)


def as_zip(faces):
    return {"name": "set.zip", "mimeType": "a/b", "buffer": dataset_zip(faces)}


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
    settle(page)


def new_tab(page):
    return visit(page.context.new_page(), page.url)


def duplicate(page):
    with page.expect_popup() as popup:
        page.evaluate("void window.open(location.href)")
    return popup.value


def test_on_ones_own_machine_every_tab_has_the_people_and_forgets_them(server, visitor):
    first = visitor(f"{server.url}/people")
    second = new_tab(first)  # before there is anything to share
    add_person(first, "Ann", crops(0, 1))
    shows(first, "1 person, 2 photos, kept in this browser, across tabs and restarts")
    expect(first.get_by_text("Where should this browser keep")).to_have_count(0)
    shows(second, "1 person, 2 photos")
    add(second, "Bo", 10)
    shows(first, "2 people, 3 photos")
    first.get_by_role("button", name="Undo the naming").last.click()
    shows(second, "1 person, 1 photo")

    third = new_tab(first)
    go_to(third, "Identify")
    upload(third, crops(11))
    first.get_by_role("button", name="Forget my photos").last.click()
    kept = read_files(
        [("people.zip", io.BytesIO(downloaded(first, "Download them first")))]
    ).dataset()
    assert (len(kept), kept.named.sum()) == (3, 1)
    first.get_by_role("button", name="Yes, forget them").click()
    for page in (first, second):
        shows(page, "Nobody here yet")
    expect(third.get_by_text("Upload 1")).to_have_count(0)
    assert [in_storage(page) for page in (first, second, third)] == [([], [])] * 3
    add(second, "Cy", 20)
    shows(first, "1 person, 1 photo")


def test_a_shared_server_asks_once_and_obeys(shared, visitor):
    page = visitor(shared)
    assert page.evaluate("isSecureContext") is False
    add(page, "Ann", 0)
    page.get_by_role("button", name="For this tab alone").click()
    add(page, "Bo", 10)
    page.reload()
    shows(page, "2 people, 2 photos, kept until this tab closes")
    expect(page.get_by_text("Where should this browser keep")).to_have_count(0)

    other = new_tab(page)
    shows(other, "Nobody here yet")
    add(other, "Cy", 20)
    other.get_by_role("button", name="On this device").click()
    saved(other)
    shows(new_tab(page), "1 person, 1 photo, kept in this browser")
    shows(page, "2 people, 2 photos")
    page.get_by_role("button", name="Keep on this device").click()
    for tab in (page, other, new_tab(page)):
        shows(tab, "3 people, 3 photos, kept in this browser")


def test_the_tabs_of_one_album_move_onto_the_device_together(server, visitor):
    first = visitor(f"{server.url}/people")
    add(first, "Ann", 0)
    add(first, "Bo", 10)
    second = new_tab(first)
    second.get_by_role("button", name="Keep for this tab alone").click()
    shows(first, "kept until this tab closes")
    add(new_tab(first), "Cy", 20)
    second.get_by_role("button", name="Keep on this device").click()
    for page in (second, first):
        shows(page, "3 people, 3 photos, kept in this browser")
    second.get_by_role("button", name="Remove", exact=True).last.click()
    shows(first, "2 people, 2 photos")


def test_duplicated_tabs_keep_each_others_edits_over_plain_http(shared, visitor):
    first = visitor(shared)
    add(first, "Ann", 0, 1)
    add(first, "Bo", 10)
    second = duplicate(first)
    shows(second, "2 people, 3 photos")
    for page in (first, second):  # as if the other were asleep, so that each edits an old album
        page.evaluate("facecoreStore.channel.onmessage = null")
    second.get_by_role("button", name="Remove", exact=True).first.click()
    saved(second)
    add(first, "Cy", 20)
    for page in (first, second):
        page.reload()
        shows(page, "2 people, 3 photos")
        expect(page.get_by_test_id("stText")).to_have_text(["Cy", "Ann"])


def test_a_busy_server_loses_nobody_and_an_old_connection_does_not_count(visitor, faces):
    port = free_port()
    with dashboard(port=port, environment={"FACECORE_MAX_MEMORY_MEGABYTES": "50"}) as server:
        page = visitor(f"{server.url}/people")
        upload(page, as_zip(faces.subset(range(300))))  # over half of all the room
        saved(page)
        page.reload()
        shows(page, "30 people, 300 photos")
        page.goto("about:blank")
    with dashboard(port=port, environment={"FACECORE_MAX_MEMORY_MEGABYTES": "50"}) as server:
        other = visitor(f"{server.url}/people")
        upload(other, as_zip(faces.subset(range(100, 400))))
        visit(page, f"{server.url}/people")
        shows(page, "Your people are safe in this browser")
        add(page, "Bo", 399)
        forget(other)
        while page.get_by_text("Your people are safe").count():  # until the memory is freed
            page.get_by_role("button", name="Try again").click()
            settle(page)
        shows(page, "31 people, 301 photos")


def test_a_reload_shows_that_people_are_loading_and_never_others(server, visitor, faces):
    images = np.concatenate([np.roll(faces.images, shift, axis=2) for shift in range(4)])
    page = visitor(f"{server.url}/people")
    upload(page, as_zip(Dataset(images, np.tile(faces.labels, 4))))  # more than one message holds
    saved(page)
    page.add_init_script(
        "new MutationObserver(() => (window.seen ??= new Set()).add(document.body?.innerText))"
        ".observe(document, {childList: true, subtree: true})"
    )
    page.goto(f"{server.url}/?faces=Mine+only")
    shows(page, "1,600")
    seen = " ".join(filter(None, page.evaluate("[...seen]")))
    assert "Opening the people" in seen
    assert not re.search(r"added nobody|^400$", seen, re.MULTILINE)
    assert "faces=Mine" in page.url


def test_a_damaged_face_is_reported_and_the_others_open(server, visitor):
    page = visitor(f"{server.url}/people")
    add(page, "Bo", 10, 11, 12)
    page.evaluate(
        """async () => {
            const result = request => new Promise(r => request.onsuccess = () => r(request.result));
            const database = await result(indexedDB.open('facecore'));
            const store = database.transaction('records', 'readwrite').objectStore('records');
            const record = (await result(store.getAll())).find(({sealed}) => sealed.length);
            record.sealed[record.sealed.length >> 1] ^= 1;
            await result(store.put(record));
            database.close();
        }"""
    )
    page.reload()
    shows(page, "1 of the faces kept in this browser could not be read")
    shows(page, "1 person, 2 photos")
    page.reload()
    shows(page, "1 person, 2 photos")
    expect(page.get_by_text("could not be read")).to_have_count(0)


def test_a_copy_of_format_1_is_migrated(server, visitor, faces):
    page = visitor(f"{server.url}/variance").context.new_page()
    page.goto(f"{server.url}/_stcore/health")
    page.evaluate(
        """async ([key, bytes]) => {
            const result = request => new Promise(r => request.onsuccess = () => r(request.result));
            await result(indexedDB.deleteDatabase('facecore'));
            const request = indexedDB.open('facecore');
            request.onupgradeneeded = () => request.result.createObjectStore('people');
            const [database, time] = [await result(request), Date.now() + 0.5];
            const store = database.transaction('people', 'readwrite').objectStore('people');
            await result(store.put(new Uint8Array(bytes), time));
            database.close();
            sessionStorage['facecore.people'] = `${time}:${key}`;
        }""",
        [(FORMAT_1 / "key.txt").read_text(), list((FORMAT_1 / "people.bin").read_bytes())],
    )
    page.goto(f"{server.url}/people")
    shows(page, "2 people, 3 photos")
    page.wait_for_function("!sessionStorage['facecore.people']")
    other = new_tab(page)
    shows(other, "2 people, 3 photos")
    again = read_files(
        [("people.zip", io.BytesIO(downloaded(other, "Download as a zip")))]
    ).dataset()
    assert again.people == {"Ana María": 2, "李雷": 1}
    np.testing.assert_array_equal(again.images, faces.images[[0, 1, 10]])


def test_a_restart_keeps_the_people_the_typed_name_and_the_chosen_files(visitor):
    port = free_port()
    with dashboard(port=port) as server:
        page = visitor(f"{server.url}/people")
        add(page, "Ann", 0, 1)
        upload(page, crops(10))
        saved(page)
        asking = visit(page.context.new_page(), f"{server.url}/identify?faces=Mine+only")
        upload(asking, crops(2))
        expect(asking.get_by_role("heading", name="Ann")).to_be_visible()
        with page.expect_file_chooser() as picker:
            page.get_by_role("button", name="Upload").last.click()
        page.get_by_role("textbox", name="Name", exact=True).press_sequentially("B")
        page.evaluate(
            "document.activeElement.addEventListener('focusout', e => e.stopPropagation())"
        )
    expect(page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    picker.value.set_files(crops(25))
    with dashboard(port=port, log=STDERR):
        shows(page, "2 faces without a name")
        expect(page.get_by_role("textbox", name="Name", exact=True).first).to_have_value("B")
        shows(page, "1 person, 2 photos")
        expect(asking.get_by_text("Upload 1")).to_have_count(0)
        upload(asking, crops(2))
        expect(asking.get_by_role("heading", name="Ann")).to_be_visible()
        expect(asking.get_by_text("That is right")).to_have_count(0)


def test_files_chosen_during_a_short_drop_arrive_once(server, visitor):
    page, sockets, cut = visitor("about:blank", drawn=False), [], []
    page.route_web_socket(
        "**/stream", lambda s: s.close() if cut else (s.connect_to_server(), sockets.append(s))
    )
    visit(page, f"{server.url}/identify")
    with page.expect_file_chooser() as picker:
        page.get_by_role("button", name="Upload").last.click()
    cut.append(True)
    sockets[0].close()
    expect(page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    picker.value.set_files(crops(17))
    cut.clear()
    shows(page, "Upload 1: 17.png")
    expect(page.get_by_text("Every answer")).to_have_count(0)
