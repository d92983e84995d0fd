"""The People page without a browser: how an upload is read, and what it asks."""

import io

import numpy as np
import pytest
from PIL import Image

from facecore import Recognizer
from facecore.data.bundled import bundled
from facecore.data.face import Face
from facecore.loading.load import read_files
from tests.samples import crop_file, encoded, scene, zipped
from tests.ui.test_app import opened, shown, words


@pytest.fixture
def app():
    return shown(opened(), "people")


def drop(app, files):
    for name, content in files.items():
        app.file_uploader[0].upload(name, content)
    return app.run()


def press(app, label, index=0):
    [button for button in app.button if button.label == label][index].click().run()
    assert "went wrong" not in words(app)


def counts(app):
    return {name: len(ids) for name, ids in app.session_state.visitor.album.people().items()}


def a_set(*people, photos=3):
    return zipped({f"s{p}/{n}.png": crop_file(10 * p + n) for p in people for n in range(photos)})


def photo_of(*indices):
    """The first is the largest."""
    placed = zip(indices, (170, 470), (240, 240), (2.6, 1.9), strict=False)
    return encoded(scene(*placed))


def test_a_second_set_asks_whether_it_joins_or_replaces(app):
    drop(app, {"a.zip": a_set(1, 2)})
    drop(app, {"b.zip": a_set(3, 4)})
    assert counts(app) == {"s1": 3, "s2": 3}
    press(app, "Replace")
    assert counts(app) == {"s3": 3, "s4": 3}
    press(app, "Undo the replacement")
    press(app, "Join")
    assert counts(app) == {"s1": 3, "s2": 3, "s3": 3, "s4": 3}
    press(app, "Undo the addition")
    drop(app, {"b.zip": a_set(2, 3, photos=4)})
    press(app, "Join")
    assert counts(app) == {"s1": 3, "s2": 4, "s3": 4}


def test_an_upload_that_is_passed_over_is_not_dropped_in_silence(app):
    drop(app, {"a.zip": a_set(1, 2)})
    drop(app, {"b.zip": a_set(3, 4)})
    assert "was not added" not in words(app)
    drop(app, {"IMG_1.png": crop_file(90)})
    assert "was not added" in words(app)


def test_identify_offers_to_undo_only_what_touched_its_face(app):
    drop(app, {"a.zip": a_set(1, 2)})
    drop(app, {"IMG_1.png": crop_file(90)})
    drop(shown(app, "identify"), {"again.png": crop_file(10)})
    assert "It is one of the photos of s1" in words(app)
    assert not [button for button in app.main.button if "Undo" in button.label]
    app.main.text_input[0].input("Cy").run()
    assert [x.label for x in app.main.button if "Undo" in x.label] == ["Undo the naming"]


@pytest.mark.parametrize(("way", "people"), [(0, {"beach": 1, "party": 1}), (1, {})])
def test_lone_words_are_names_only_if_the_visitor_says_so(app, way, people):
    drop(app, {"beach.png": crop_file(0), "party.png": crop_file(10)})
    assert app.session_state.visitor.people is None
    press(app, "This way", way)
    assert (counts(app), len(app.session_state.visitor.people)) == (people, 2)


def test_lone_words_among_camera_files_are_asked_about_too(app):
    stems = ["IMG_2041", "IMG_2042", "birthday", "IMG_2050", "IMG_2051", "beach"]
    photos = zip(stems, (0, 2, 6, 10, 11, 12), strict=True)
    drop(app, {f"{stem}.png": crop_file(index) for stem, index in photos})
    assert "Which do you mean?" in words(app)
    assert counts(app) == {}


def read_as(app, key):
    next(menu for menu in app.selectbox if menu.label == "Read them as").set_value(key).run()


def test_another_reading_keeps_the_names_that_the_visitor_gave(app):
    drop(app, {"a.zip": a_set(1, 2)})
    visitor = app.session_state.visitor
    first = visitor.upload.found.readings[0].key
    visitor.album.rename("s1", "Ann")
    for reading, others in [("none", {}), ("one", {}), (first, {"s2": 3})]:
        read_as(app, reading)
        assert (counts(app), len(visitor.people)) == ({"Ann": 3} | others, 6)
    press(app, "Undo the new reading")
    read_as(app, "none")
    assert counts(app) == {"Ann": 3}


def test_another_reading_keeps_what_was_framed_and_leaves_out_what_was_removed(app):
    files = {f"s{p}/{n}.png": crop_file(10 * p + n) for p in (1, 2) for n in range(3)}
    drop(app, {"a.zip": zipped(files | {"s1/dark.png": encoded(np.zeros((112, 92), np.uint8))})})
    visitor, framed = app.session_state.visitor, Face.of_crop(bundled().images[15])
    album, first = visitor.album, visitor.upload.found.readings[0].key
    album.settle(*album.faceless(), framed)
    album.remove(album.all_of("s2")[:1])
    for reading in "none", "one", first:
        read_as(app, reading)
        assert (len(visitor.people), album.faceless()) == (6, {})
        assert framed in visitor.people.faces
    assert counts(app) == {"s1": 4, "s2": 2}


def test_a_reading_of_one_face_a_photo_keeps_both_that_were_named(yunet, app):
    drop(app, {"IMG_1.png": photo_of(0, 50), "IMG_2.png": photo_of(51, 2)})
    for name in ("Ann", "Bob"):
        app.text_input[0].input(name).run()
    read_as(app, "one")
    assert (counts(app), len(app.session_state.visitor.people)) == ({"Ann": 2, "Bob": 2}, 4)


@pytest.mark.parametrize("removed", [0, 1, 2])
def test_the_faces_of_a_group_photo_stay_named_or_removed_in_any_reading(yunet, app, removed):
    drop(app, {"IMG_1.png": photo_of(100), "IMG_2.png": photo_of(0, 50)})
    album = app.session_state.visitor.album
    names = {"Ann": 1, "Bo": 1, "Cy": 1}
    for key, name in zip(list(album.entries), names, strict=True):
        album.name([key], name)
    for name in ["Bo", "Cy"][:removed]:
        album.remove(album.all_of(name))
        del names[name]
    for reading in "one", "none":
        read_as(app, reading)
        assert "went wrong" not in words(app)
        assert (counts(app), len(album.entries)) == (names, len(names))


def test_a_photo_of_none_of_them_stays_out(yunet, app):
    drop(app, {"IMG_1.png": photo_of(100), "IMG_2.png": photo_of(0, 50)})
    read_as(app, "one")
    press(app, "None of them")
    read_as(app, "none")
    assert app.session_state.visitor.people.files.tolist() == ["IMG_1.png"]


def test_one_photo_with_and_without_a_name_is_added_once(app):
    files = {"unknown/1.png": 0, "Zed/1.png": 0, "Zed/2.png": 1, "Bo/1.png": 10, "Bo/2.png": 11}
    drop(app, {"a.zip": zipped({file: crop_file(index) for file, index in files.items()})})
    assert "went wrong" not in words(app)
    assert (counts(app), len(app.session_state.visitor.people)) == ({"Bo": 2, "Zed": 2}, 4)


def test_the_page_holds_a_set_as_the_loader_gives_it(app, faces):
    files = {
        f"{part}/s{i // 10}/{i}.png": encoded(faces.images[i, ::2, ::2])
        for i in range(30)
        for part in ["train" if i % 10 < 6 else "test"]
    }
    content = zipped(files | {"test/s1/blank.png": encoded(np.zeros((56, 46), np.uint8))})
    ours = drop(app, {"set.zip": content}).session_state.visitor.people
    assert (ours.shape, ours.held_out.sum(), len(ours.skipped)) == ((56, 46), 12, 1)
    assert ours.digest == read_files([("set.zip", io.BytesIO(content))]).dataset().digest
    assert "keeps 13 of them for testing" in words(app)


def test_framing_belongs_to_one_upload(app):
    visitor = app.session_state.visitor
    visitor.framing = "crop"
    drop(app, {"IMG_1.png": photo_of(0)})
    drop(app, {"IMG_2.png": photo_of(10)})
    assert [face.ready_made for face in visitor.people.faces] == [True, False]


def test_every_face_of_a_group_photo_is_sorted_and_none_is_named_by_its_file(yunet, app):
    drop(app, {"IMG_1.png": photo_of(0, 50), "IMG_2.png": photo_of(51, 2)})
    assert "**4 faces without a name**, in 2 groups" in words(app)
    app.text_input[0].input("Ann").run()
    drop(shown(app, "identify"), {"new.png": photo_of(52, 6)})
    assert sorted(app.dataframe[0].value["Name"]) == ["Ann", "unknown"]


def test_of_two_people_under_one_name_the_known_one_is_filed(yunet, app):
    drop(app, {"Ann/1.png": photo_of(0), "Ann/2.png": photo_of(2)})
    drop(app, {"ann/3.png": photo_of(50, 6)})
    assert counts(app) == {"Ann": 3}
    assert app.session_state.visitor.people.faces[-1].box[0] > 320


def test_of_two_strangers_under_one_name_the_visitor_chooses(yunet, app):
    drop(app, {"Ann/1.png": photo_of(50, 6)})
    assert "Which is Ann?" in words(app)
    assert counts(app) == {}
    press(app, "This one", 1)
    (face,) = app.session_state.visitor.people.faces
    assert (counts(app), face.box[0] > 320) == ({"Ann": 1}, True)


def test_a_sideways_photo_waits_and_is_framed_upright(app, faces):
    sideways = Image.fromarray(scene((7, 240, 240, 3), size=(480, 480))).rotate(-90)
    drop(app, {"Ann/1.png": encoded(sideways)})
    assert "1 file skipped" in [expander.label for expander in app.expander]
    drop(shown(app, "identify"), {"other.png": crop_file(20)})
    shown(app, "people", **{"private frame turn": 90, "private frame size": 70})
    press(app, "Use this crop")
    assert "1 file skipped" not in [expander.label for expander in app.expander]
    framed = app.session_state.visitor.people
    assert framed.people == {"Ann": 1}
    assert Recognizer("local").fit(faces).match(framed.faces)[0].name == "s1"


def test_a_rename_keeps_the_card_in_view(app):
    drop(app, {"a.zip": a_set(*range(14), photos=2)})
    shown(app, "people", **{"private people": 2})
    app.text_input[-1].input("S0").run()
    assert counts(app)["s0"] == 4
    assert "s0" in [text.value for text in app.text]
