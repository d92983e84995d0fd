"""What the commands do with a set's names, split and files."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from facecore.cli.terminal import printable
from tests.cli.test_commands import answer, run
from tests.loading.test_load import write
from tests.samples import crop_file, encoded, zipped

EIGENFACES = ("--method", "eigenfaces")


@pytest.fixture(scope="module")
def halves(faces, tmp_path_factory):
    files = {
        f"{'train' if i % 10 < 5 else 'test'}/{faces.files[i]}": crop_file(i) for i in range(400)
    }
    return write(files, tmp_path_factory.mktemp("halves"))


def test_a_sets_own_split_is_the_split(halves, tmp_path):
    for where in [halves], [halves / "train", "--test", halves / "test"]:
        report = answer("evaluate", *where, *EIGENFACES)
        assert (report["correct"], report["total"], report["split"]) == (
            175,
            200,
            "the set's own split",
        )
    assert answer("evaluate", halves, *EIGENFACES, "--train-ratio", 0.7)["total"] == 120
    assert answer("evaluate", *EIGENFACES, "--odd-even")["total"] == 200
    result = run("train", halves, *EIGENFACES, "-o", tmp_path / "model")
    assert "Photos: 200" in result.stdout
    assert "40 people, named from the folders (s1, s2, s3, ...)" in result.stderr
    assert "Left out the set's 200 test photos" in result.stderr


def test_two_array_files_share_one_scale(faces, tmp_path):
    first = np.arange(400) % 10 < 5
    for name, part in ("a", first), ("b", ~first):
        np.savez(tmp_path / name, x=faces.images[part] / 999, y=faces.labels[part])
    assert (
        answer("evaluate", tmp_path / "a.npz", "--test", tmp_path / "b.npz", *EIGENFACES)["correct"]
        == 175
    )


def test_a_list_of_counts_names_the_best():
    report = answer("evaluate", "--neighbors", 1, "--components", "100,1,10")
    shares = report["by_components"]
    assert (list(shares), shares["100"], report["best_components"]) == (
        ["1", "10", "100"],
        115 / 120,
        100,
    )
    assert shares["10"] == answer("evaluate", "--neighbors", 1, "--components", 10)["accuracy"]
    assert answer("evaluate", "--components", "1,10")["method"] == "eigenfaces"


def test_no_option_is_passed_over_in_silence():
    assert "strangers" in answer("evaluate", *EIGENFACES, "--false-accept-rate", 0.1)
    assert "--seed does not" in run("evaluate", *EIGENFACES, "--odd-even", "--seed", 1).stderr


def test_few_splits_give_their_whole_range():
    line = ("evaluate", *EIGENFACES, "--folds", 5)
    report = answer(*line)
    assert report["spread"] == [min(report["splits"]), max(report["splits"])]
    assert "  the 5 splits lie from" in run(*line).stdout


def test_copies_do_not_leak_and_one_under_two_names_is_reported(faces, tmp_path):
    files = {faces.files[i]: crop_file(i) for i in range(50)}
    plain = answer("evaluate", write(files, tmp_path), *EIGENFACES, "--train-per-person", 2)
    write(
        {f"{faces.files[i]} copy.jpg": encoded(faces.images[i], "JPEG") for i in range(0, 50, 10)},
        tmp_path,
    )
    assert (
        answer("evaluate", tmp_path, *EIGENFACES, "--train-per-person", 2)["total"]
        == plain["total"]
    )
    write({"s2/stray.jpg": encoded(faces.images[0], "JPEG")}, tmp_path)
    assert "s1/1.pgm and s2/stray.jpg are one photo" in run("info", tmp_path).stdout


def test_a_close_reading_is_named_and_can_be_chosen(tmp_path):
    write({f"{'AB'[n % 2]}/x{n}y.png": crop_file(10 * n) for n in range(8)}, tmp_path / "set")
    assert "--read-as" in run("eigenfaces", tmp_path / "set", "-o", tmp_path / "out").stderr
    assert answer("info", tmp_path / "set", "--read-as", "one")["people"] == {"set": 8}
    assert "Use one of folder" in run("info", tmp_path / "set", "--read-as", "x", status=1).stderr


def test_no_command_overwrites_what_it_reads(tmp_path, monkeypatch):
    photos = {f"people/{'AB'[n // 10]}/{n}.png": crop_file(n) for n in (0, 1, 10, 11)}
    files = photos | {"people.zip": zipped(photos), "me.png": crop_file(2)}
    files["list/a.csv"] = "".join(f"../{file};{file[7]}\n" for file in photos).encode()
    monkeypatch.chdir(write(files, tmp_path))
    for line in (
        "train people.zip -o ./people.zip",
        "train people -o people/A/0.png",
        "train list/a.csv -o people/A/0.png",
        "reconstruct me.png -o me.png",
        "reconstruct me.png --dataset people -o people/B/10.png",
    ):
        assert "would be lost" in run(*line.split(), status=1).stderr
    for line in (
        "eigenfaces people -o people",
        "eigenfaces list/a.csv -o people/A",
        "report people -o people/report",
        "group people -o people/sorted",
    ):
        assert "beside the set" in run(*line.split(), status=1).stderr
    assert all((tmp_path / name).read_bytes() == content for name, content in files.items())


def test_eigenfaces_in_colour_replace_an_earlier_sets(faces, tmp_path):
    tinted = (faces.images[:4, ..., None] * [1, 0.7, 0.4]).astype(np.uint8)
    write({f"set/{n}.png": encoded(image) for n, image in enumerate(tinted)}, tmp_path)
    out = write({"eigenface_009.png": b"old", "eigenface_10_v2.png": b"mine"}, tmp_path / "out")
    run("eigenfaces", tmp_path / "set", "--colour", "-o", out)
    assert len(list(out.iterdir())) == 5 and (out / "eigenface_10_v2.png").exists()  # noqa: PT018
    with Image.open(out / "mean.png") as mean:
        assert np.abs(mean - tinted.mean(axis=0)).max() <= 0.51
    shutil.copy(tmp_path / "set/1.png", tmp_path)
    run(
        "reconstruct",
        tmp_path / "1.png",
        "--dataset",
        tmp_path / "set",
        "--colour",
        "-o",
        out / "a.png",
    )
    with Image.open(out / "a.png") as rebuilt:
        assert np.array_equal(rebuilt, tinted[1])


def test_names_print_as_they_are_but_steer_nothing():
    assert printable("山田\u3000花子 می\u200cرود") == "山田\u3000花子 می\u200cرود"
    assert printable("a\x1b[2J\r\u202e") == "a\ufffd[2J\ufffd\ufffd"


def test_a_name_outside_the_code_page_is_escaped(tmp_path):
    write({"李/1.png": crop_file(0), "Zoë/1.png": crop_file(10)}, tmp_path)
    command = [sys.executable, "-m", "facecore", "info", tmp_path]
    text = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"1  Zo\xeb" in text
    assert rb"1  \u674e" in text


def test_labels_for_a_test_set_need_that_set(tmp_path):
    assert "Give that too" in run("evaluate", "--test-labels", tmp_path, status=2).stderr


def test_an_array_file_has_no_photos_to_copy(faces, tmp_path):
    np.save(tmp_path / "a.npy", faces.images[:10])
    assert "has none" in run("group", tmp_path / "a.npy", "-o", tmp_path / "out", status=2).stderr
