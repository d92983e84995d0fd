"""The pages without a browser, on every kind of data set."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from streamlit.testing.v1 import AppTest

from facecore import Dataset, load_dataset
from facecore.data.face import Face
from facecore.explain.bases import BASES
from facecore.explain.reconstruction import SUBJECTS
from facecore.methods import METHODS
from facecore.ui.state import cache
from facecore.ui.state.cache import Cache
from facecore.ui.views import accuracy, how_it_works
from tests.samples import crop_file

APP = Path(__file__).parents[2] / "app.py"
TITLES = [method.title for method in METHODS.values()]
VIEWS = [
    ("overview", {}),
    ("variance", {"log": True}),
    *(
        ("eigenfaces", {"basis": basis, "colours": "Diverging", "count": 3, "compare": True})
        for basis in BASES
    ),
    *(("reconstruct", {"subject": subject, "errors": True}) for subject in SUBJECTS),
    *(
        ("face_space", {"explore": tab, "map": "3D", "start": "A random face"})
        for tab in ("Map", "Mixer", "Morph")
    ),
    *(("identify", {"method": title, "stress": True}) for title in TITLES),
    ("people", {}),
    *(("accuracy", {"view": view, "at": "1, 5, 999", "shuffles": 3}) for view in accuracy.TABS),
    ("accuracy", {"view": "Strangers", "left_out": "All but the first people"}),
    *(
        ("accuracy", {"view": "Other splits", "scheme": scheme})
        for scheme in ("Folds", "Leave one out")
    ),
    *(("how_it_works", {"chapter": chapter}) for chapter in how_it_works.CHAPTERS),
]
SETS = {
    "one photo": [0],
    "one photo twice": [0, 0],
    "one person": [0, 1, 2, 3],
    "one photo each": [0, 10, 20],
    "two people": [0, 1, 10, 11],
    "uneven": [*range(11), 20, 21],
}


def opened(people=None, **settings):
    app = AppTest.from_file(APP, default_timeout=120).run()
    if people:
        app.session_state.visitor.add(people)
        settings["faces"] = settings.get("faces", "Mine only")
    return shown(app, "overview", **settings)


def shown(app, page, **settings):
    app.switch_page(f"pages/{page}.py")
    view = app.session_state.visitor.view
    for name, value in settings.items():
        view.set(name, value)
    app.run()
    assert "made no sense" not in words(app)
    return app


def words(app):
    kinds = (app.markdown, app.text, app.caption, app.info)
    html = (element.proto.body for element in app.get("html"))
    return " ".join([*(element.value for kind in kinds for element in kind), *html])


@pytest.mark.parametrize(
    ("photos", "settings"),
    [
        *((photos, {}) for photos in SETS.values()),
        (range(20), {"size": "300x300", "standardize": True}),
    ],
    ids=[*SETS, "large and standardised"],
)
def test_every_view_gives_a_result_or_says_why_not(faces, photos, settings):
    app = opened(faces.subset(photos), **settings)
    for page, view in VIEWS:
        shown(app, page, **view)
        assert app.title, (page, view)
        assert not app.exception, (page, view)
        assert "Something went wrong" not in words(app), (page, view)
        if len(photos) > 10:
            assert 'role="alert"' not in words(app), (page, view)


def test_unlabelled_photos_work_and_accuracy_says_what_it_needs(faces, tmp_path):
    for number in range(1, 15):
        photo = Image.fromarray(faces.images[10 * number]).convert("RGB")
        photo.resize((92 + number, 112 + number)).save(tmp_path / f"{number}.jpg")
    app = opened(load_dataset(tmp_path))
    assert "each is its own person" in words(app)
    assert shown(app, "variance").metric[0].value == "13 of 13"
    assert "folder with their name" in words(shown(app, "accuracy"))


def test_the_component_count_comes_back_with_the_photos_that_allow_it(faces):
    app = opened(components=150)
    app.session_state.visitor.add(faces.subset(range(10)))
    assert shown(app, "variance", faces="Mine only").metric[0].value == "6 of 6"
    assert shown(app, "variance", faces="AT&T only").metric[0].value == "150 of 279"


def partly_named(faces):
    few = faces.subset([*range(4), *range(10, 14), 20, 21, 22, 30])
    return few.changed(labels=[*few.names[:8], *[""] * 4])


def test_accuracy_quotes_the_components_that_the_named_photos_give(faces):
    app = shown(opened(partly_named(faces)), "accuracy", view="PCA and LDA")
    assert "On 3 eigenfaces" in words(app)
    assert "Eigenfaces, 3 components" in words(app)
    assert app.sidebar.slider[0].value == 3
    shown(app, "accuracy", view="Other splits", scheme="Leave one out")
    assert "Eigenfaces, 6 components" in words(app)


def test_with_no_names_the_pages_say_who_stands_in_and_where_to_give_them(faces):
    app = opened(Dataset(faces.images[:4]))
    assert "People page" in shown(app, "accuracy").info[0].value
    assert "The AT&T faces stand in" in words(shown(app, "identify"))
    assert "stand in" not in words(shown(app, "identify", faces="All faces"))
    assert "stand in" not in words(shown(opened(partly_named(faces)), "identify"))


def test_dropped_components_are_not_quoted():
    page = words(shown(opened(), "accuracy", components=279, drop=3, view="PCA and LDA"))
    assert "On 276 eigenfaces" in page
    assert "Eigenfaces, 276 components" in page


def test_a_visitors_s1_is_not_the_bundled_s1(faces):
    app = opened(Dataset(faces.images[:3, :, ::-1], ["s1"] * 3), faces="All faces")
    assert app.metric[0].value == "41"


def test_figures_say_when_a_files_own_values_became_grey_levels(faces):
    app = opened(Dataset.of([Face.of_crop(image / 255, (0, 1)) for image in faces.images[:4]]))
    assert "scales differ" not in words(shown(app, "variance"))
    app.session_state.visitor.add(faces.subset([10]))
    assert "from 0 to 255 because their own scales differ" in words(shown(app, "variance"))


@pytest.mark.parametrize(("split", "tested"), [("Odd photos", 2 + 5), ("The set's own", 4 + 1)])
def test_shuffles_test_as_many_photos_as_the_chosen_split(faces, split, tested):
    few = faces.subset([*range(5), *range(10, 20)]).changed(held_out=[0, *[1] * 5, *[0] * 9])
    app = shown(opened(few), "accuracy", split=split)
    assert f" of {tested}, with" in words(app)
    shown(app, "accuracy", view="Other splits", shuffles=5)
    assert f" of {5 * tested}, and" in words(app)
    assert "as many of each person's photos as in the" in words(app)


def test_a_typed_threshold_may_have_a_comma_and_goes_with_its_method(faces):
    door = {"view": "Strangers", "left_out": "All but the first people", "method": "Eigenfaces"}
    app = shown(opened(faces.subset(range(40))), "accuracy", **door)
    assert "made no sense" in words(app.text_input[0].input("0,500").run())
    assert "a threshold of 2500," in words(app.text_input[0].input("2,500").run())
    for page in ("accuracy", "identify"):
        shown(app, page, method="Eigenfaces", threshold=2500)
        (method,) = (one for one in app.segmented_control if one.label == "Method")
        method.set_value("Fisherfaces").run()
        assert "threshold" not in app.session_state.visitor.view


def test_the_report_outlasts_a_pages_error_and_gives_its_own_beside_its_button(faces):
    app = shown(opened(faces.subset([0, 1])), "variance")
    assert 'role="alert"' in words(app.main)
    app.sidebar.button("download report.html").click().run()
    assert "two different training photos" in words(app.sidebar)


def test_the_chosen_face_outlasts_a_rename(faces):
    app = shown(opened(faces.subset([0, 1, 10, 11])), "reconstruct")
    app.main.selectbox[0].select_index(2).run()
    app.session_state.visitor.album.rename("s2", "Bob")
    chooser = app.run().main.selectbox[0]
    assert chooser.options[chooser.proto.default].startswith("Bob, photo 1")


def test_the_compression_in_colour_counts_three_numbers_a_pixel(faces, monkeypatch):
    drawn = {}
    monkeypatch.setattr(
        "facecore.ui.widgets.canvas._mount", lambda _, fixed, *__: drawn.update(fixed)
    )
    tinted = [Face.of_crop(np.dstack([image, image, image // 2])) for image in faces.images[:8]]
    shown(opened(Dataset.of(tinted)), "reconstruct", colour=True)
    assert "10,304 pixels × 3 colours to 7 weights, a compression of 4,416" in drawn["readouts"][7]


def test_a_bad_upload_loses_nothing():
    app = shown(opened(), "identify")
    app.file_uploader[0].upload("new.png", crop_file(17)).run()
    app.file_uploader[0].upload("bad.png", b"<html>").run()
    assert "bad.png: It is not a photo" in words(app)
    assert ">s2</h2>" in words(app)


def test_a_fault_shows_and_logs_nothing_private(faces, monkeypatch, caplog):
    app = opened(Dataset(faces.images[:3], ["Secret"] * 3))
    monkeypatch.setattr(
        "facecore.explain.variance_charts.scree",
        lambda *_: {}[app.session_state.visitor.people.labels[0]],
    )
    assert "Something went wrong" in words(shown(app, "variance"))
    assert "variance.py" not in words(app)
    assert "variance.py" in caplog.text
    assert "Secret" not in caplog.text


def test_all_caches_share_one_budget_and_the_oldest_entry_goes(monkeypatch):
    monkeypatch.setattr(cache, "BASE_BUDGET", 2_500_000)
    monkeypatch.setattr(cache, "MEMORY_PER_PHOTO_BYTE", 0)
    first, second = Cache(), Cache()
    for owner, key in [(first, "a"), (second, "b"), (first, "a"), (second, "c")]:
        for _ in range(2):
            owner.get(key, lambda: np.zeros(1_000_000, np.uint8))
    assert (list(first._entries), list(second._entries)) == (["a"], ["c"])


@pytest.mark.parametrize(
    "cause",
    [("facecore.ui.state.jobs.crowded", lambda: True), ("facecore.ui.workspace.MANY_PIXELS", 0)],
)
def test_where_it_is_slow_the_other_methods_are_asked_only_on_request(monkeypatch, cause):
    monkeypatch.setattr(*cause)
    app = shown(opened(), "identify")
    assert "Eigenfaces:" not in words(app)
    (switch,) = (one for one in app.toggle if one.label == "Ask the other methods too")
    assert "Eigenfaces:" in words(switch.set_value(True).run())
