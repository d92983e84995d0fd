import csv
import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier

from facecore import (
    Dataset,
    Eigenfaces,
    Recognizer,
    Settings,
    evaluate,
    holdout,
    load_dataset,
    split_at,
)
from facecore.arrays import silent
from facecore.cli import main
from facecore.data.splits import SplitPlan
from facecore.evaluation.exercises import first_people, lda_sweep
from facecore.explain import accuracy_charts, wording
from facecore.explain.bases import BASES
from facecore.explain.chart import style
from facecore.explain.chart_files import chart_file
from facecore.explain.reconstruction import SUBJECTS, mean_errors, weights_table
from facecore.explain.report import Report, Typed

EIGENFACES = Settings("eigenfaces")


@pytest.fixture(scope="module")
def small(faces):
    return faces.subset(range(80)).at_shape((28, 23))


@pytest.fixture(scope="module")
def model(small):
    return Eigenfaces().fit(small.vectors[holdout(small).train])


def test_the_error_curves_are_means_of_each_photos_error(small, model):
    split = holdout(small)
    training, test = mean_errors(model, small, split).values()
    for curve, rows in ((training, small.vectors[split.train]), (test, small.vectors[split.test])):
        errors = rows - model.inverse_transform(model.transform(rows)[:, :7])
        assert curve[7] == pytest.approx(np.sqrt((errors**2).mean(axis=1)).mean(), 1e-4)
    assert training[-1] < 0.01 < 5 < test[-1]


def test_what_is_no_face_lies_further_from_face_space(small, model):
    face, *others = (model.reconstruction_errors(f(small.images[9]))[-1] for f in SUBJECTS.values())
    assert face < min(others)


def test_no_basis_rebuilds_the_training_photos_better_than_eigenfaces(small):
    rows, errors = small.vectors, {}
    for title, kind in BASES.items():
        basis = kind.fit(rows, small.names, 6, silent)
        assert basis.weights.shape == (80, 6)
        assert not basis.additive or min(basis.components.min(), basis.weights.min()) >= 0
        errors[title] = np.mean([(basis.rebuilt(row, 6) - row) ** 2 for row in rows])
    assert errors["ICA"] == pytest.approx(errors["Eigenfaces"], 1e-4)
    assert errors["Eigenfaces"] < min(errors["NMF"], errors["Fisherfaces"])
    assert errors["NMF"] < 1.3 * errors["Eigenfaces"]


def test_lda_after_pca_has_one_axis_fewer_than_people_and_beats_as_many_eigenfaces(small, model):
    split, weights = holdout(small), model.transform(small.vectors)
    accuracy = lda_sweep(small, split, weights[:, :30], 1)[:, 0]
    plain = KNeighborsClassifier(1).fit(weights[split.train, :2], small.labels[split.train])
    assert len(accuracy) == 7
    assert accuracy[1] > plain.score(weights[split.test, :2], small.labels[split.test])


def test_false_accepts_and_rejects_are_those_of_the_nearest_training_photo(small):
    split = holdout(small)
    door = first_people(small, split, 5, Recognizer("eigenfaces", n_components=10, n_neighbors=1))
    train, test = (side[side < 50] for side in (split.train, split.test))
    weights = Eigenfaces(10).fit(small.vectors[train]).transform(small.vectors)
    nearest = np.linalg.norm(weights[:, None] - weights[train], axis=2).min(axis=1)
    threshold = np.median(nearest[50:])
    assert door.errors(threshold)[:2] == (15, np.sum(nearest[test] > threshold))
    assert door.errors(1e-3)[:2] == (0, 15)


def test_a_chart_keeps_every_method_apart_and_names_as_text(small):
    assert len({style(index) for index in range(20)}) == 20
    curves = {f"method {number}": {1: 0.5, 2: 0.6} for number in range(7)}
    assert len(accuracy_charts.by_training_photos(curves).series) == 7
    names = np.where(small.labels == "s1", r"=$\frac<b>$李", small.labels)
    scores = evaluate(small.changed(labels=names), settings=EIGENFACES)
    chart, _ = accuracy_charts.confusion(scores)
    texts = "".join(ElementTree.fromstring(chart_file(chart, "Its source", "svg")).itertext())
    assert r"=$\frac<b>$李" in texts
    assert "Its source" in texts
    assert r""""'=$\frac""" in chart.csv("").decode()


def test_a_share_is_100_percent_only_when_it_is_all():
    assert [wording.share(v) for v in (0.999, 0.9999, 1)] == ["99.9%", "almost 100%", "100.0%"]


def test_the_report_holds_the_commands_figures_and_needs_no_network(small, tmp_path):
    np.savez(tmp_path / "set.npz", images=small.images, labels=small.labels)
    options = [str(tmp_path / "set.npz"), "--components", "5", "--seed", "2", "--json"]
    run = CliRunner().invoke
    told = json.loads(run(main, ["evaluate", "--method", "eigenfaces", *options]).stdout)
    files = json.loads(run(main, ["report", "-o", str(tmp_path / "out"), *options]).stdout)["files"]
    page = (tmp_path / "out/index.html").read_text("utf-8")
    assert f"{told['correct']} of {told['total']}." in page
    assert all(url.startswith("data:") for url in re.findall(r'(?:src|href)="(.*?)"', page))
    assert page.count("<img") == sum(name.endswith(".png") for name in files) > 15
    for path in (tmp_path / "out").glob("*.csv"):
        first = next(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
        assert "set.npz: 80 photos of 8 people, 23x28" in first["source"]
        assert "seed 2" in first["source"]
    with Image.open(tmp_path / "out/eigenfaces.png") as sheet:
        assert sheet.width > 600


def test_a_report_leaves_nothing_of_an_earlier_one_and_keeps_other_files(small, tmp_path):
    def report(count):
        np.savez(tmp_path / "set.npz", images=small.images[:count], labels=small.labels[:count])
        line = ["report", str(tmp_path / "set.npz"), "-o", str(tmp_path / "out"), "--json"]
        return {*json.loads(CliRunner().invoke(main, line).stdout)["files"]}

    of_two_people = report(20)
    (tmp_path / "out/mine.png").touch()
    of_one = report(10)
    assert {"confusion.png", "confusion.csv"} <= of_two_people - of_one
    assert {path.name for path in (tmp_path / "out").iterdir()} == of_one | {"mine.png"}


def test_a_report_replaces_no_other_page(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "is not a report" in CliRunner().invoke(main, ["report", "-o", str(tmp_path)]).stderr
    assert (tmp_path / "index.html").read_text() == "mine"


def test_the_report_follows_what_was_typed_and_a_threshold_is_in_the_sets_own_values(
    small, tmp_path
):
    values = small.vectors / 255
    np.savez(tmp_path / "set.npz", images=values.reshape(small.images.shape), labels=small.labels)
    faces = load_dataset(tmp_path / "set.npz").at_shape(small.shape)
    known = values[:50][np.arange(50) % 10 < 7]
    pca = PCA(5, svd_solver="full").fit(known)
    nearest = cdist(pca.transform(values), pca.transform(known)).min(axis=1)
    threshold = float(np.median(nearest[50:]).round(3))
    typed = Typed(rebuilt_at=(2, 3), tested_at=(4, 9), members=5, threshold=threshold)
    report = Report("x", faces, SplitPlan(), Settings("eigenfaces", 5), ["eigenfaces"], typed)
    files, plain = report.files(), replace(report, typed=Typed()).files()
    assert f"gave {(nearest[50:] <= threshold).sum()} false accepts" in files["index.html"].decode()
    rows = csv.DictReader(io.StringIO(files["counts.csv"].decode("utf-8-sig")))
    assert [row["components"] for row in rows] == ["4", "9"]
    assert files["test_photo_rebuilt.png"] != plain["test_photo_rebuilt.png"]


def test_a_report_on_one_person_says_what_it_leaves_out(small):
    alone = Dataset(small.images[:4], ["<Bo>"] * 4)
    page = Report("<x>", alone, SplitPlan(), EIGENFACES, ["eigenfaces"]).files()["index.html"]
    assert b"two people or more" in page
    assert b"<x>" not in page
    assert b"100.0% are right" not in page


def test_a_report_shows_photos_without_a_name_and_tests_without_them(small):
    partly = small.changed(labels=np.where(np.arange(80) % 10 < 6, small.names, ""))
    plan, settings = SplitPlan(seed=1), Settings("eigenfaces", 3)
    ours, named = (
        Report("set", x, plan, settings, ["eigenfaces"]).files()
        for x in (partly, partly.subset(partly.named))
    )
    assert ours["weights.csv"] != named["weights.csv"]
    tables = [name for name in named if name.startswith(("accuracy", "confusion"))]
    assert len(tables) >= 4
    assert [ours[name] for name in tables] == [named[name] for name in tables]


def test_a_report_says_that_every_component_was_dropped(small):
    settings = Settings("eigenfaces", skip_components=5)
    report = Report("set", small.subset([0, 1, 10, 11]), SplitPlan(), settings, ["eigenfaces"])
    assert b"Left out. That drops every component" in report.files()["index.html"]


def test_a_report_does_not_count_dropped_components(small):
    settings = Settings("eigenfaces", skip_components=3)
    report = Report("set", small.subset(range(20)), SplitPlan(), settings, ["eigenfaces"])
    assert b"Eigenfaces, 10 components" in report.files()["index.html"]


def test_a_photo_on_neither_side_is_no_test_photo(small):
    table = weights_table(small, split_at(small, [0], [2]), np.zeros((80, 1)))
    assert list(table["side"][:3]) == ["training", "", "test"]
