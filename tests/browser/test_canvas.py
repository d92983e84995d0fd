import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from facecore import Eigenfaces, holdout, load_dataset
from scripts.driver import dashboard, go_to, saved, settle, upload
from tests.browser.conftest import as_upload


@pytest.fixture(scope="module")
def model(faces):
    return Eigenfaces().fit(faces.vectors[holdout(faces).train])


def pixels(page, description):
    read = "c => [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]"
    return np.array(page.get_by_role("img", name=description).evaluate(read)).reshape(-1, 4)


def assert_shows(page, description, expected):
    assert np.abs(pixels(page, description)[:, 0] - expected.clip(0, 255).ravel()).max() <= 2


def test_the_face_follows_a_drag_without_the_server_and_release_shares_the_count(
    server, visitor, faces, model
):
    page = visitor(server.url)
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.goto(f"{server.url}/reconstruct")
    saved(page)  # until then the browser's store has things to tell the server
    slider = page.get_by_role("slider", name="Components in the reconstruction")
    box, weights = slider.bounding_box(), model.transform(faces.vectors[:1])
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    before, counts = len(sent), []
    page.mouse.down()
    for share in (0.9, 0.02, 0.2):
        page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2, steps=5)
        counts.append(int(slider.input_value()))
        rebuilt = model.inverse_transform(weights[:, : counts[-1]])
        assert_shows(page, "rebuilt from its components", rebuilt)
        assert_shows(page, "still lacks", 128 + 2 * (faces.vectors[0] - rebuilt))
        error = np.sqrt(np.mean((faces.vectors[0] - rebuilt) ** 2))
        expect(page.get_by_text(f"Error {error:.1f} grey levels")).to_be_visible()
    assert len(set(counts)) == 3
    assert len(sent) == before > 0
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"components={counts[-1]}$"))
    settle(page)

    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(f"components={counts[-1] + 3}$"))
    settle(page)
    expect(slider).to_be_focused()
    page.get_by_test_id("stSidebar").get_by_role("slider").first.press("ArrowLeft")
    expect(slider).to_have_value(str(counts[-1] + 2))


def test_play_builds_the_face_up_from_the_mean(server, visitor):
    page = visitor(f"{server.url}/reconstruct?components=20")
    page.get_by_role("button", name="Play", exact=True).last.click()
    expect(page.get_by_role("slider", name="in the reconstruction")).not_to_have_value("20")
    expect(page.get_by_text("20 components", exact=True)).to_be_visible()


def test_the_mixer_follows_touch(server, visitor, model):
    page = visitor(f"{server.url}/face_space?explore=Mixer", 390, 844, has_touch=True)
    assert_shows(page, "The mixed face", model.mean_)
    slider = page.get_by_role("slider", name="Component 2")
    slider.tap(position={"x": 12, "y": 15})
    deviations = float(slider.input_value())
    assert deviations < -2
    weights = [[0, deviations * np.sqrt(model.explained_variance_[1])]]
    assert_shows(page, "The mixed face", model.inverse_transform(weights))


def test_the_morph_walks_from_one_face_to_the_other(server, visitor, faces, model):
    page = visitor(f"{server.url}/reconstruct")
    upload(page, as_upload("me.png", faces.images[399]))
    go_to(page, "Face space")
    page.get_by_role("tab", name="Morph").click()
    slider = page.get_by_role("slider", name="How far")
    expect(slider).to_have_value("50")
    weights = model.transform(faces.vectors[[399, 70]])
    assert_shows(page, "between the two", model.inverse_transform([weights.mean(axis=0)[:100]]))
    slider.press("Home")
    assert_shows(page, "between the two", model.inverse_transform(weights[:1, :100]))
    page.get_by_text("Add back what").click()
    expect(page).to_have_url(re.compile("detail=true.*morph=0"))
    settle(page)
    assert_shows(page, "between the two", faces.vectors[399])


@pytest.mark.parametrize("view", ["2D", "3D"])
def test_selecting_on_the_map_shows_that_photo(server, visitor, view):
    page = visitor(f"{server.url}/face_space?map={view}")
    chooser, canvas = (
        page.get_by_role("combobox", name="Selected face"),
        page.get_by_role("application"),
    )
    canvas.press("ArrowRight")
    expect(page.get_by_alt_text("s1, photo 2 (training)")).to_be_visible()
    canvas.click()
    label = page.locator(".legend output").inner_text()
    assert not label.startswith("s1,")
    expect(page.get_by_alt_text(label)).to_be_visible()
    expect(chooser).to_have_value(label)


def test_the_best_axis_of_the_toy_holds_the_first_components_share(server, visitor, faces):
    page = visitor(f"{server.url}/how_it_works?chapter=Try+it+in+2D")
    page.get_by_role("button", name="Best").click()
    points = faces.images[holdout(faces).train][::3, 37, [36, 55]]
    share = Eigenfaces().fit(points).explained_variance_ratio_[0]
    expect(page.get_by_text(f"holds {share:.1%} of the variance. No axis")).to_be_visible()


def test_the_canvas_rebuilds_a_face_in_colour(visitor, photos, tmp_path):
    for person in (1, 2):
        (tmp_path / f"person {person}").mkdir()
        for photo in photos(person, 1, 2, 3, 4):
            shutil.copy(photo, tmp_path / f"person {person}")
    faces = load_dataset(tmp_path, colour=True)
    model = Eigenfaces(3).fit(faces.vectors[holdout(faces).train])
    with dashboard(str(tmp_path)) as server:
        page = visitor(f"{server.url}/reconstruct?components=3&face=4")
        page.get_by_text("In colour").click()
        expect(page.get_by_text("92x112 in colour")).to_be_visible()
        settle(page)
        drawn = pixels(page, "rebuilt from its components")[:, :3].ravel()
    expected = model.inverse_transform(model.transform(faces.vectors[[3]])).clip(0, 255)
    assert np.abs(drawn - expected).max() <= 2
