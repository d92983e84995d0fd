import io
import shutil

import numpy as np
import pillow_heif
from numpy.testing import assert_array_equal
from PIL import Image
from playwright.sync_api import expect

from facecore import Dataset, load_dataset
from facecore.loading.export import dataset_zip
from facecore.loading.load import load_files
from scripts.driver import add_person, dashboard, free_port, go_to, settle, upload, visit
from tests.browser.conftest import as_upload, downloaded
from tests.samples import zipped

pillow_heif.register_heif_opener()

NAMES = {1: "Ana María", 2: "Bo", 3: "李雷"}


def test_three_people_survive_a_reload_and_a_sideways_heic_gets_its_name(server, visitor, photos):
    page = visitor(f"{server.url}/people")
    for person, name in NAMES.items():
        add_person(page, name, photos(person, 1, 2, 3, 4, 5))
    page.reload()
    expect(page.get_by_text("3 people, 15 photos")).to_be_visible()
    go_to(page, "Identify")

    sideways = Image.open(photos(3, 6)[0]).transpose(Image.Transpose.ROTATE_90)
    exif = Image.Exif()
    exif[0x0112] = 6
    upload(page, as_upload("IMG_0001.HEIC", sideways, "HEIF", exif=exif.tobytes()))
    expect(page.get_by_role("heading", name="李雷")).to_be_visible()
    upload(page, photos(9, 1))
    expect(page.get_by_role("heading", name="Unknown")).to_be_visible()

    pair = np.hstack([Image.open(photos(person, 2)[0]) for person in (1, 2)])
    empty = {"name": "empty.jpg", "mimeType": "image/jpeg", "buffer": b""}
    upload(page, [as_upload("pair.png", pair), empty])
    boxes = page.get_by_alt_text("pair.png, with 2 faces marked").locator("..")
    expect(boxes).to_contain_text("Ana María")
    expect(boxes).to_contain_text("Bo")
    expect(page.get_by_role("alert")).to_contain_text("empty.jpg: The file is empty")
    assert len(downloaded(page, "Answers as CSV").splitlines()) == 4


def test_people_survive_a_restart_of_the_server(visitor, photos):
    port = free_port()
    with dashboard(port=port) as server:
        page = visitor(f"{server.url}/people")
        add_person(page, "Bo", photos(2, 1, 2))
    with dashboard(port=port):
        expect(page.locator("[data-test-connection-state=CONNECTED]")).to_be_visible()
        settle(page)
        go_to(page, "Overview")
        expect(page.get_by_text("402", exact=True)).to_be_visible()


def test_a_folder_can_be_edited_and_downloaded(server, visitor, photos, tmp_path):
    for person, name in NAMES.items():
        (tmp_path / name).mkdir()
        for photo in photos(person, 1, 2, 3):
            shutil.copyfile(photo, tmp_path / name / photo.name)
    (tmp_path / "README").write_text("Our faces")
    page = visitor(f"{server.url}/people?source=Folder")
    upload(page, tmp_path)
    expect(page.get_by_text("1 file skipped")).to_be_visible()
    page.get_by_role("button", name="Drop").first.click()
    expect(page.get_by_text("3 people, 8 photos")).to_be_visible()
    page.get_by_role("button", name="Remove").first.click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("3 people, 8 photos")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Remove").last.click()
    expect(page.get_by_text("2 people, 5 photos")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Rename").last.click()
    page.get_by_label("New name").fill("Bob")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Bob", exact=True)).to_be_visible()
    settle(page)
    page.reload()
    expect(page.get_by_text("Bob", exact=True)).to_be_visible()
    settle(page)
    again = load_files([("people.zip", io.BytesIO(downloaded(page, "Download as a zip")))])
    assert again.people == {"Ana María": 2, "Bob": 3}
    assert_array_equal(again.images, load_dataset(tmp_path).images[1:6])
    go_to(page, "Variance")
    expect(page.get_by_text("2 of 2")).to_be_visible()


def test_an_import_finishes_though_the_visitor_turns_the_page(server, visitor, test_data):
    folder = test_data / "georgia_tech"
    archive = zipped({f"{p.parent.name}/{p.name}": p.read_bytes() for p in folder.glob("*/*.jpg")})
    page = visitor(f"{server.url}/people?source=Archive")
    page.locator("input[type=file]").set_input_files(
        {"name": "set.zip", "mimeType": "a/b", "buffer": archive}
    )
    expect(page.get_by_text("Finding the faces")).to_be_visible()
    go_to(page, "Overview")
    expect(page.get_by_text("375", exact=True)).to_be_visible()


def test_more_people_than_one_message_holds_survive_a_reload(server, visitor, faces):
    images = np.concatenate([np.roll(faces.images, shift, axis=2) for shift in range(7)])
    archive = dataset_zip(Dataset(images, np.tile(faces.labels, 7)))
    page = visitor(f"{server.url}/people?source=Archive")
    upload(page, {"name": "set.zip", "mimeType": "a/b", "buffer": archive})
    page.wait_for_function("sessionStorage['facecore.people']")
    page.reload()
    expect(page.get_by_text("40 people, 2,800 photos")).to_be_visible(timeout=60_000)


def test_a_reload_ends_on_the_visitors_own_faces_and_count(server, visitor, photos):
    page = visitor(f"{server.url}/people", 390, 844)
    add_person(page, "Bo", photos(2, *range(1, 11)))
    for link, count in [("faces=Mine+only", 6)] * 5 + [("components=284", 284)]:
        visit(page, f"{server.url}/reconstruct?{link}")
        expect(page.get_by_text(f"pixels to {count} weights")).to_be_visible()


def test_a_photo_without_a_face_shows_no_name(server, visitor, photos):
    page = visitor(f"{server.url}/identify")
    upload(page, as_upload("wall.png", Image.open(photos(1, 1)[0]).crop((0, 0, 150, 200))))
    expect(page.get_by_role("alert")).to_contain_text("No face was found in wall.png")
    expect(page.get_by_role("heading", level=2)).to_have_count(0)
    page.get_by_role("button", name="Use this crop").click()
    expect(page.get_by_text("probably no face at all")).to_be_visible()


def test_a_camera_shot_without_a_face_is_offered_a_manual_crop(server, visitor):
    page = visitor(f"{server.url}/people?source=Camera")
    page.get_by_role("textbox", name="Name").fill("Bo")
    page.keyboard.press("Enter")
    settle(page)
    page.wait_for_function("document.querySelector('video')?.currentTime > 0.2")
    page.get_by_role("button", name="Take Photo").click()
    page.get_by_role("button", name="Use this crop").click()
    expect(page.get_by_text("1 person, 1 photo")).to_be_visible()
    expect(page.get_by_text("More photos help")).to_be_visible()


def test_damaged_browser_storage_gets_a_notice(server, visitor, photos):
    page = visitor(f"{server.url}/people")
    add_person(page, "Bo", photos(2, 1))
    page.evaluate("sessionStorage['facecore.people'] += 'x'")
    page.reload()
    expect(page.get_by_text("could not be read")).to_be_visible()
    expect(page.get_by_text("Nobody here yet")).to_be_visible()
