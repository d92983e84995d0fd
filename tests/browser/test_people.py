import io
import random
import re
import shutil

import numpy as np
import pillow_heif
from numpy.testing import assert_array_equal
from PIL import Image
from playwright.sync_api import expect

from facecore import Recognizer, load_dataset
from facecore.loading.load import read_files
from scripts.driver import (
    add_person,
    choose,
    chromium_path,
    dashboard,
    go_to,
    name_group,
    saved,
    settle,
    upload,
    visit,
)
from tests.browser.conftest import as_upload, downloaded
from tests.samples import crop_file, zipped

pillow_heif.register_heif_opener()

NAMES = {1: "Ana María", 2: "Bo", 3: "李雷"}


def as_file(name, path):
    return {"name": name, "mimeType": "image/jpeg", "buffer": path.read_bytes()}


def press(page, button):
    page.get_by_role("button", name=re.compile(rf"(^|\s){button}$")).last.click()
    settle(page)


def select(page, *files):
    for file in files:
        page.get_by_alt_text(file).click()
    expect(page.get_by_text(f"{len(files)} selected")).to_be_visible()
    settle(page)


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
    expect(
        page.get_by_alt_text(re.compile("marked: (Ana María, Bo|Bo, Ana María)"))
    ).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("empty.jpg: The file is empty")
    assert len(downloaded(page, "Answers as CSV").splitlines()) == 4


def test_a_pile_becomes_five_people_who_are_there_after_the_browser_closes(
    browser, yunet, test_data, tmp_path
):
    people = [sorted(folder.iterdir()) for folder in sorted((test_data / "lfw").glob("[E-G]*"))]
    people = [photos for photos in people if len(photos) > 8][:5]
    pile = [(number, photo) for number, photos in enumerate(people) for photo in photos[:8]]
    random.Random(0).shuffle(pile)
    files = [as_file(f"IMG_{n:04}.jpg", photo) for n, (_, photo) in enumerate(pile)]

    def opened(url):
        profile = browser.browser_type.launch_persistent_context(
            tmp_path, executable_path=chromium_path()
        )
        return visit(profile.new_page(), url)

    with dashboard() as server:
        page = opened(f"{server.url}/people")
        upload(page, files)
        for _ in people:
            first = page.get_by_alt_text("Face in").first.get_attribute("alt")
            name_group(page, f"Person {pile[int(re.search('[0-9]{4}', first)[0])][0]}")
        expect(page.get_by_text(re.compile(r"5 people, (38|39|40) photos"))).to_be_visible()
        page.context.close()
    with dashboard(port=int(server.url.rpartition(":")[2])):
        page = opened(f"{server.url}/identify")
        for number, photos in enumerate(people):
            upload(page, as_file("new.jpg", photos[8]))
            expect(page.get_by_role("heading", level=2)).to_have_text(f"Person {number}")
        expect(page.get_by_text("Eigenfaces:")).to_be_visible()
        expect(page.get_by_text("The default method is")).to_have_count(0)

        go_to(page, "People")
        upload(page, as_file("IMG_0100.jpg", people[2][8]))
        expect(page.get_by_text("Is this Person 2?")).to_be_visible()
        (tmp_path / "model.npz").write_bytes(downloaded(page, "Download the model"))
        page.context.close()
    assert Recognizer.load(tmp_path / "model.npz").identify(people[3][8])[0].name == "Person 3"


def test_groups_are_named_one_after_another_from_the_keyboard(server, visitor, photos):
    page = visitor(f"{server.url}/people")
    upload(page, [as_file(f"IMG_{n}.jpg", photos(n, 1)[0]) for n in (1, 2, 3, 4)])
    first = page.get_by_role("textbox", name="Name", exact=True).first
    left = first.bounding_box()["x"]
    first.click()
    names = ["Ann Lee", "Bobby Brown", "Cy Young"]
    page.keyboard.type("".join(f"{name}\n" for name in names), delay=100)
    expect(page.get_by_text("3 people, 3 photos")).to_be_visible()
    for name in names:
        expect(page.get_by_text(name, exact=True)).to_be_visible()
    settle(page)
    expect(first).to_be_focused()
    assert first.bounding_box()["x"] == left


def test_a_selection_whose_message_is_lost_still_reaches_the_server(server, visitor, photos):
    page = visitor(f"{server.url}/people")
    upload(page, [as_file(f"IMG_{n}.jpg", photos(n, 1)[0]) for n in (1, 2)])
    saved(page)
    select(page, "IMG_1.jpg")
    page.get_by_alt_text("IMG_2.jpg").evaluate(
        """face => {
            const grid = face.closest(".faces"), { send } = grid;
            grid.send = () => {};
            face.click();
            grid.send = send;
        }"""
    )
    expect(page.get_by_text("2 selected")).to_be_visible()


def test_a_folder_can_be_edited_undone_and_downloaded(server, visitor, photos, tmp_path):
    for person, name in NAMES.items():
        (tmp_path / name).mkdir()
        for photo in photos(person, 1, 2, 3):
            shutil.copyfile(photo, tmp_path / name / photo.name)
    (tmp_path / "README").write_text("Our faces")
    page = visitor(f"{server.url}/people")
    with page.expect_file_chooser() as picker:
        page.get_by_role("button", name="Choose a folder").click()
    picker.value.set_files(tmp_path)
    expect(page.get_by_text("1 file skipped")).to_be_visible()
    expect(page.get_by_text("The photos show 3 people")).to_be_visible()
    choose(page, "Read them as", "No names")
    expect(page.get_by_text("9 faces without a name")).to_be_visible()
    press(page, "Undo the new reading")
    expect(page.get_by_text("The photos show 3 people")).to_be_visible()

    select(page, "Ana María/01.jpg", "Bo/01.jpg")
    press(page, "Make them a group")
    expect(page.get_by_text("2 faces without a name, in 1 group")).to_be_visible()
    select(page, "Bo/01.jpg")
    choose(page, "Move to", "Bo")
    press(page, "Leave out")
    expect(page.get_by_text("3 people, 8 photos")).to_be_visible()
    press(page, "Remove")
    go_to(page, "Overview")
    press(page, "Undo the removal")
    go_to(page, "People")
    expect(page.get_by_text("3 people, 8 photos")).to_be_visible()
    press(page, "Remove")
    press(page, "Rename")
    page.get_by_label("New name").fill("Bob")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Bob", exact=True)).to_be_visible()
    saved(page)
    page.reload()
    expect(page.get_by_text("Bob", exact=True)).to_be_visible()
    settle(page)
    archive = downloaded(page, "Download as a zip")
    again = read_files([("people.zip", io.BytesIO(archive))]).dataset()
    assert again.people == {"Ana María": 2, "Bob": 3}
    assert_array_equal(again.images, load_dataset(tmp_path).images[1:6])

    upload(page, {"name": "people.zip", "mimeType": "a/b", "buffer": archive})
    press(page, "Join")
    expect(page.get_by_text("5 were here already")).to_be_visible()
    expect(page.get_by_text("2 people, 5 photos")).to_be_visible()


def test_a_dropped_folder_keeps_its_names(server, visitor, tmp_path):
    for index in (0, 1, 10, 11):
        (folder := tmp_path / "set" / ("Ann" if index < 10 else "Bo")).mkdir(
            parents=True, exist_ok=True
        )
        (folder / f"{index % 10}.png").write_bytes(crop_file(index))
    page = visitor(f"{server.url}/people")
    zone, mouse = (
        page.get_by_test_id("stFileUploaderDropzone").bounding_box(),
        page.context.new_cdp_session(page),
    )
    data = {"items": [], "files": [str(tmp_path / "set")], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        place = {"x": zone["x"] + 200, "y": zone["y"] + 20}
        mouse.send("Input.dispatchDragEvent", {"type": kind, "data": data, **place})
    expect(page.get_by_text("2 people, 4 photos")).to_be_visible()
    expect(page.get_by_text("Ann", exact=True)).to_be_visible()


def test_an_import_finishes_though_the_visitor_turns_the_page(server, visitor, test_data):
    folder = test_data / "georgia_tech"
    archive = zipped({f"{p.parent.name}/{p.name}": p.read_bytes() for p in folder.glob("s0*/*")})
    page = visitor(f"{server.url}/people")
    page.locator("input[type=file]").set_input_files(
        {"name": "set.zip", "mimeType": "a/b", "buffer": archive}
    )
    expect(page.get_by_text("Finding the faces")).to_be_visible()
    go_to(page, "Overview")
    expect(page.get_by_text("135", exact=True)).to_be_visible()


def test_a_reload_ends_on_the_visitors_own_faces_and_count(server, visitor, photos):
    page = visitor(f"{server.url}/people", 390, 844)
    add_person(page, "Bo", photos(2, *range(1, 11)))
    for link, count in [("faces=Mine+only", 6)] * 5 + [("components=284", 284)]:
        visit(page, f"{server.url}/reconstruct?{link}")
        expect(page.get_by_text(f"pixels to {count} weights")).to_be_visible()


def test_identify_learns_from_its_table(server, visitor, photos):
    page = visitor(f"{server.url}/people")
    add_person(page, "Ann", photos(1, 1, 2, 3, 4, 5))
    go_to(page, "Identify")
    upload(page, [as_file("image.jpg", photo) for photo in (*photos(1, 6), *photos(2, 1))])
    expect(page.get_by_text("Put face_recognition_sface")).to_be_visible()
    press(page, "Yes, add it")
    expect(page.get_by_text("It is one of the photos of Ann")).to_be_visible()
    table, second_row = page.get_by_test_id("stDataFrame"), {"x": 100, "y": 140}
    table.hover(position=second_row)  # it heeds no click in the moment that it scrolls into view
    settle(page)
    table.click(position=second_row)
    expect(page.get_by_alt_text("Upload 2: image (2).jpg")).to_be_visible()
    expect(page.get_by_role("heading", name="Unknown")).to_be_visible()
    settle(page)
    press(page, "A new person")
    page.get_by_label("Their name").fill("Bo")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Bo")).to_be_visible()
    settle(page)
    press(page, "It is someone else")
    choose(page, "Who is it?", "Ann")
    expect(page.get_by_text("It is one of the photos of Ann")).to_be_visible()
    press(page, "Undo the naming")
    choose(page, "Faces", "AT&T only")
    expect(page.get_by_text("Your own 2 people are switched off")).to_be_visible()
    press(page, "Include mine")
    expect(page.get_by_role("heading", name="Bo")).to_be_visible()


def test_a_photo_without_a_face_shows_no_name(server, visitor, photos):
    page = visitor(f"{server.url}/identify")
    upload(page, as_upload("wall.png", Image.open(photos(1, 1)[0]).crop((0, 0, 150, 200))))
    expect(page.get_by_role("alert")).to_contain_text("No face was found in wall.png")
    expect(page.get_by_role("heading", level=2)).to_have_count(0)
    page.get_by_role("button", name="Use this crop").click()
    expect(page.get_by_role("heading", name="Unknown")).to_be_visible()


def test_a_camera_shot_without_a_face_is_offered_a_manual_crop(server, visitor):
    page = visitor(f"{server.url}/people")
    page.get_by_text("Use the camera").click()
    page.wait_for_function("document.querySelector('video')?.currentTime > 0.2")
    page.get_by_role("button", name="Take Photo").click()
    press(page, "Use this crop")
    name_group(page, "Bo")
    expect(page.get_by_text("1 person, 1 photo")).to_be_visible()
    expect(page.get_by_text("More photos help")).to_be_visible()
    expect(page.get_by_text("skipped")).to_have_count(0)
