"""The page, the command, the program on the page and the manual's lab give the same figures."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from facecore import Dataset
from facecore.cli import main
from facecore.loading.load import read_path
from facecore.methods import METHODS
from facecore.photos.downloads import ModelFile
from facecore.ui.views import how_it_works
from facecore.ui.widgets import components
from tests.conftest import ROOT
from tests.ui.test_app import opened, shown, words

# A view, and the command's options for the same.
SETTINGS = [
    ({}, ""),
    ({"components": 1, "distance": "Cosine"}, "--components 1 --metric cosine"),
    ({"components": 2, "distance": "Cosine"}, "--components 2 --metric cosine"),
    (
        {"components": 9, "drop": 2, "distance": "Mahalanobis", "neighbours": 5},
        "--components 9 --skip-components 2 --metric mahalanobis --neighbors 5",
    ),
    ({"split": "Odd photos", "standardize": True}, "--odd-even --standardize"),
    (
        {"split": "A number", "train_each": 2, "seed": 4, "size": "20x30"},
        "--train-per-person 2 --seed 4 --size 20x30",
    ),
]


def command(*arguments):
    result = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


def with_view(app, page, **view):
    app.session_state.visitor.view.follow({"faces": "Mine only"})
    return words(shown(app, page, **view))


@pytest.fixture
def saved(monkeypatch, tmp_path):
    """Presses a download button, and gives the file."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(components, "_save", lambda name, data: (tmp_path / name).write_bytes(data))

    def press(app, name):
        app.button(f"download {name}").click().run()
        return tmp_path / name

    return press


@pytest.fixture(params=["own split", "faceless frames", "floats", "some unnamed"])
def data_set(request, faces, test_data, tmp_path):
    if request.param == "floats":
        return test_data / "course_files/ORL_32x32.mat"
    if request.param == "faceless frames":
        for person in sorted((test_data / "yale_b").glob("*/"))[:3]:
            (tmp_path / person.name).mkdir()
            for photo in [*sorted(person.glob("*.pgm"))[::5], *person.glob("*Ambient.pgm")]:
                (tmp_path / person.name / photo.name).write_bytes(photo.read_bytes())
        return tmp_path
    for index in range(120):
        folder = tmp_path / ("train" if index % 10 < 5 else "test") / faces.labels[index]
        if request.param == "some unnamed":
            folder = tmp_path / ("unknown" if index % 10 < 3 else faces.labels[index])
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(faces.images[index, ::2, ::2]).save(folder / f"{index}.png")
    return tmp_path


def test_page_and_command_agree_over_sets_and_settings(data_set):
    app = opened(read_path(data_set).dataset())
    for view, options in SETTINGS:
        told = command("evaluate", data_set, "--method", "eigenfaces", *options.split())
        right, total = told["correct"], told["total"]
        assert f"right, {right} of {total}," in with_view(app, "accuracy", **view), view
        mistakes = with_view(app, "accuracy", **view, view="Mistakes")
        assert re.search(rf"\*\*{total - right} mistakes?\*\* in {total}\.", mistakes), view
    told = command("evaluate", data_set, "--method", "eigenfaces", "--folds", 5)
    folds = with_view(app, "accuracy", view="Other splits", scheme="Folds")
    assert f"**{told['accuracy']:.1%}** are right, {told['correct']} of {told['total']}" in folds
    assert f"the 5 splits lie from {min(told['splits']):.1%} to" in folds


def test_every_method_scores_on_the_page_as_on_the_command_line(faces, yunet, tmp_path):
    for index in range(40):
        Image.fromarray(faces.images[index]).save(tmp_path / f"{faces.labels[index]}_{index}.png")
    app = opened(read_path(tmp_path).dataset())
    options = ["--train-per-person", "1", "--compare", "--strangers"]
    for name, told in command("evaluate", tmp_path, *options)["methods"].items():
        view = {"split": "A number", "train_each": 1}
        view |= dict.fromkeys(["tested", "method"], METHODS[name].title)
        wrong = told["total"] - told["correct"]
        assert f"**{wrong} mistake" in with_view(app, "accuracy", view="Mistakes", **view)
        named = f"**{told['strangers']['members_right']:.1%}** of"
        assert named in with_view(app, "accuracy", view="Strangers", **view)
    shown(app, "accuracy", view="Methods")
    assert all(row.title in app.get("plotly_chart")[1].proto.spec for row in METHODS.values())


def test_fourteen_uploads_at_300x300_give_the_commands_eigenfaces(test_data, tmp_path, saved):
    photos = tmp_path / "photos"
    photos.mkdir()
    app = shown(opened(), "people")
    for number in range(1, 15):
        content = (test_data / f"georgia_tech/s{number:02}/01.jpg").read_bytes()
        (photos / f"{number}.jpg").write_bytes(content)
        app.file_uploader[0].upload(f"{number}.jpg", content)
    app.run()
    with_view(app, "eigenfaces", size="300x300", train_percent=100)
    command("eigenfaces", photos, "-o", tmp_path / "command", "--size", "300x300")
    page = np.load(saved(app, "eigenfaces.zip"))
    assert len(page.files) == 14
    for name in page.files:
        ours, theirs = Image.open(page.zip.open(name)), Image.open(tmp_path / "command" / name)
        assert ours.size == (300, 300)
        assert np.abs(np.asarray(ours, int) - theirs).max() <= 1


@pytest.mark.parametrize(
    ("name", "view", "eigenvalue", "counts", "right"),
    [
        ("face.mat", {"train_each": 8}, "938,645", (64, 119), "70 of 104"),
        ("ORL_32x32.mat", {"train_each": 10}, "0.0083446", (81, 134), None),
        ("ORL_32x32.mat", {"train_each": 7}, None, (), "103 of 120"),
    ],
)
def test_course_files_give_numpys_values(test_data, name, view, eigenvalue, counts, right):
    app = opened(read_path(test_data / "course_files" / name).dataset(), split="A number", **view)
    for target, count in zip((90, 95), counts, strict=False):
        assert f"**{count} components**" in words(shown(app, "variance", target=target))
        assert app.metric[2].value == eigenvalue
    if right:
        assert right in words(shown(app, "accuracy", neighbours=1))
    if name == "face.mat":
        assert shown(app, "variance", components=999).metric[0].value == "415 of 415"


@pytest.mark.parametrize("case", ["bundled", "settings", "with a person", "an upload", "floats"])
def test_the_program_prints_what_the_steps_show(case, faces, test_data, saved, capsys):
    app = opened()
    if case == "settings":
        shown(app, "overview", seed=4, components=5, size="46x56", standardize=True, face=50)
    if case == "with a person":
        app = opened(Dataset(faces.images[:5, :, ::-1], ["s1"] * 5), faces="All faces", face=400)
    if case == "an upload":
        upload = (test_data / "georgia_tech/s01/01.jpg").read_bytes()
        shown(app, "reconstruct").file_uploader[0].upload("me.jpg", upload).run()
    if case == "floats":
        app = opened(read_path(test_data / "course_files/ORL_32x32.mat").dataset())
    page = ""
    for chapter in list(how_it_works.STEPS)[:3]:
        page += words(shown(app, "how_it_works", chapter=chapter))
        page += " ".join(formula.value for formula in app.latex)
    assert "finds itself" not in page or case == "settings"
    program = shown(app, "how_it_works", chapter="In Python").code[0].value
    if "faces.npz" in program:
        saved(app, "faces.npz")
    exec(program, {})
    printed = capsys.readouterr().out
    figures = re.findall(r"[dnm] = [\d,]+|\(.*(?=, \.\.\.)|\S+%|(?<=error )\S+|They.*", printed)
    assert len(figures) == 8
    figures += [f">{gap}<" for gap in re.search(r"\] at (.*)", printed)[1].split(", ")]
    assert [figure for figure in figures if figure not in page] == []


def test_the_labs_links_give_its_answers():
    lab = (ROOT / "docs/lab.md").read_text("utf-8").partition("## Answers")
    links = re.findall(r"\]\((http://localhost:8501/.*?)\)", lab[0])
    answers = re.findall(r"(?m)^\d\. .*", lab[2])
    assert len(links) == len(answers) == 8
    app = opened()
    for link, answer in zip(map(urlsplit, links), answers, strict=True):
        app.session_state.visitor.view.follow(dict(parse_qsl(link.query)))
        page = words(shown(app, link.path[1:] or "overview")).replace("**", "")
        page += " ".join(metric.value for metric in app.metric)
        page += " ".join(table.value.to_csv() for table in app.dataframe)
        figures = re.findall(r"\*\*(.*?)\*\*", answer)
        assert figures
        assert [figure for figure in figures if figure not in page] == [], link.geturl()


def test_pages_that_need_no_network_never_wait_for_one(monkeypatch):
    waited = []
    monkeypatch.setattr(ModelFile, "content", lambda _, wait=True: waited.append(wait))
    app = opened()
    for page in ("eigenfaces", "variance", "accuracy", "reconstruct", "face_space", "people"):
        assert "went wrong" not in words(shown(app, page))
        assert True not in waited, page
    shown(app, "accuracy", view="Mistakes")
    shown(app, "how_it_works", chapter="Beyond pixels")
    assert True not in waited
