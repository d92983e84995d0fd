import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from facecore.cli import main


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def answer(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


@pytest.fixture(scope="module")
def folder(faces, tmp_path_factory):
    """Four people with seven photos each, a README, a new photo of s2 and one of a stranger."""
    root = tmp_path_factory.mktemp("cli")
    for index in [i for i in range(40) if i % 10 < 7]:
        (root / "people" / faces.labels[index]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(faces.images[index]).save(root / "people" / faces.files[index])
    (root / "people/README").write_text("Four people")
    Image.fromarray(faces.images[17]).save(root / "new.png")
    Image.fromarray(faces.images[300]).save(root / "stranger.png")
    Image.new("L", (92, 112), 128).save(root / "blank.png")
    return root


def test_info(folder):
    assert answer("info")["photos"] == 400
    report = answer("info", folder / "people")
    assert report["people"] == {"s1": 7, "s2": 7, "s3": 7, "s4": 7}
    assert [entry["file"] for entry in report["skipped"]] == ["README"]
    assert "Skipped README" in run("info", folder / "people").stdout


@pytest.mark.parametrize(("neighbors", "correct"), [(1, 115), (3, 112), (5, 109), (7, 108)])
def test_evaluate_gives_the_reference_values(neighbors, correct):
    report = answer("evaluate", "--method", "eigenfaces", "--neighbors", neighbors)
    assert (report["correct"], report["total"], report["accuracy"]) == (correct, 120, correct / 120)


def test_an_option_of_eigenfaces_chooses_them():
    assert answer("evaluate", "--neighbors", 1)["correct"] == 115


def test_evaluate_in_full(folder):
    line = [
        "evaluate",
        folder / "people",
        "--folds",
        3,
        "--compare",
        "--learning-curve",
        "--strangers",
    ]
    report = answer(*line)
    assert report["method"] == "local"
    assert [method["total"] for method in report["methods"].values()] == [28, 28, 28]
    assert (len(report["splits"]), list(report["learning_curve"])) == (3, list("12345"))
    assert run(*line).stdout.count("- threshold -") == 3


def test_train_and_identify(folder, tmp_path):
    run("train", folder / "people", "-o", tmp_path / "model")
    photos = [folder / name for name in ("new.png", "missing.png", "stranger.png", "blank.png")]
    result = run("identify", tmp_path / "model", *photos, "--json", status=1)
    new, missing, stranger, blank = lines = list(map(json.loads, result.stdout.splitlines()))
    assert [line["file"] for line in lines] == list(map(str, photos))
    assert (new["faces"][0]["name"], new["faces"][0]["box"]) == ("s2", [0, 0, 92, 112])
    assert stranger["faces"][0]["name"] is None
    assert stranger["faces"][0]["nearest"] in {"s1", "s2", "s3", "s4"}
    assert (blank["faces"], blank["error"], missing["faces"]) == ([], None, [])
    assert "missing.png" in missing["error"]
    assert ": s2 (distance" in run("identify", tmp_path / "model", photos[0]).stdout


def test_eigenfaces_and_reconstruct(folder, faces, tmp_path):
    run("eigenfaces", folder / "people", "-o", tmp_path / "basis", "--size", "46x56")
    assert len(list((tmp_path / "basis").iterdir())) == 28
    with Image.open(tmp_path / "basis/mean.png") as mean:
        assert mean.size == (46, 56)
    run(
        "reconstruct",
        folder / "people/s1/1.pgm",
        "--dataset",
        folder / "people",
        "-o",
        tmp_path / "a.png",
    )
    with Image.open(tmp_path / "a.png") as rebuilt:
        assert np.array_equal(rebuilt, faces.images[0])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evaluate --folds 5 --train-ratio 0.5", "Choose one"),
        ("evaluate --train-ratio 0", "ratio above 0"),
        ("evaluate --train-per-person 10", "no test photos"),
        ("evaluate --method magic", "no method 'magic'"),
        ("info --size 99999x99999", "FACECORE_MAX_MEMORY"),
        ("info nowhere", "does not exist"),
        ("identify new.png new.png", "model"),
        ("reconstruct blank.png -o out.png", "No face"),
        ("reconstruct new.png -o out.txt", "Try out.png"),
        ("eigenfaces people -o new.png", "is a file"),
    ],
)
def test_bad_input_gets_its_cause(folder, monkeypatch, line, cause):
    monkeypatch.chdir(folder)
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code
    assert cause in result.stderr
    assert not result.stdout


def test_help_imports_no_numerical_library():
    program = "import sys, facecore.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
