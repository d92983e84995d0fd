"""The commands that take a pile of photos: `group`, and `identify` on folders."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from facecore import Recognizer
from facecore.cli import main
from tests.samples import encoded, scene

PHOTOS = {
    "a/1.jpg": [0],
    "b/1.jpg": [1],
    "both.jpg": [2, 50],
    "other.jpg": [51],
    "wall.jpg": [],
}


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def contents(folder):
    return {x.relative_to(folder).as_posix(): x.read_bytes() for x in folder.rglob("*.*")}


@pytest.fixture
def pile(tmp_path, yunet):
    for name, photos in PHOTOS.items():
        (path := tmp_path / "pile" / name).parent.mkdir(parents=True, exist_ok=True)
        placed = [(photo, 200 + 260 * place, 240, 2) for place, photo in enumerate(photos)]
        path.write_bytes(encoded(scene(*placed), "JPEG"))
    (tmp_path / "pile/notes.doc").write_text("not a photo")
    return tmp_path / "pile"


def test_group_lists_every_face_once(pile):
    result = json.loads(run("group", pile).stdout)
    files = [[face["file"] for face in group] for group in result["groups"]]
    assert files == [["a/1.jpg", "b/1.jpg", "both.jpg"], ["both.jpg", "other.jpg"]]
    assert result["groups"][0][2]["box"][0] < 200 < result["groups"][1][0]["box"][0]
    assert {entry["file"] for entry in result["skipped"]} == {"wall.jpg", "notes.doc"}


def test_group_copies_and_never_moves_or_overwrites(pile, tmp_path):
    before = contents(pile)
    run("group", pile, "-o", tmp_path / "out")
    first = contents(tmp_path / "out")
    assert sorted(first.values()) == sorted(
        before[name] for name, photos in PHOTOS.items() for _ in photos
    )
    assert {"person 01/1.jpg", "person 01/1 (2).jpg", "person 02/both.jpg"} < set(first)
    run("group", pile, "-o", tmp_path / "out", "--json")
    second = contents(tmp_path / "out")
    assert {name: second[name] for name in second if name < "person 03"} == first
    assert (len(second), contents(pile)) == (10, before)


def test_group_copies_the_photos_that_a_file_lists(pile, tmp_path):
    (pile / "list.csv").write_text("file,name\na/1.jpg,x\nb/1.jpg,y\n")
    run("group", pile / "list.csv", "-o", tmp_path / "out")
    listed = {(pile / name).read_bytes() for name in ("a/1.jpg", "b/1.jpg")}
    assert set(contents(tmp_path / "out").values()) == listed


def test_identify_takes_a_folder_and_labels_copies(pile, faces, tmp_path):
    Recognizer().fit(faces.subset(range(3, 40))).save(model := tmp_path / "model.npz")
    before = contents(pile)
    for output in (pile / "named", pile / "named"):
        result = run("identify", model, pile, "--json", "-o", output)
        lines = [json.loads(line) for line in result.stdout.splitlines()]
        assert [line["file"] for line in lines] == [str(pile / name) for name in PHOTOS]
        names = [sorted(face["name"] or "?" for face in line["faces"]) for line in lines]
        assert (result.exit_code, names) == (0, [["s1"], ["s1"], ["?", "s1"], ["?"], []])
    assert set(contents(pile / "named")) == set(PHOTOS) - {"wall.jpg"}
    assert np.ptp(np.asarray(Image.open(pile / "named/both.jpg")), axis=2).max() > 50  # a box
    run("identify", model, pile / "both.jpg", "-o", pile)
    assert contents(pile).items() > before.items()


def test_identify_replaces_only_its_own_copies(pile, faces):
    Recognizer("eigenfaces").fit(faces.subset(range(40))).save(model := pile.parent / "model.npz")
    before = contents(pile)
    for _ in range(2):
        run("identify", model, pile / "a/1.jpg", "-o", pile / "b")
    assert contents(pile).items() > before.items()
    assert set(contents(pile / "b")) == {"1.jpg", "1 (2).jpg"}
    lines = run("identify", model, pile, "--json", "-o", pile / "b").stdout.splitlines()
    assert [json.loads(line)["file"] for line in lines] == [str(pile / name) for name in PHOTOS]


def test_a_labelled_copy_is_not_replaced_by_another_photos_nor_learned(pile, faces):
    Recognizer("eigenfaces").fit(faces.subset(range(40))).save(model := pile.parent / "model.npz")
    before = json.loads(run("group", pile).stdout)["groups"]
    for folder in "aba":
        run("identify", model, pile / folder / "1.jpg", "-o", pile / "named")
    assert set(contents(pile / "named")) == {"1.jpg", "1 (2).jpg"}
    assert json.loads(run("group", pile).stdout)["groups"] == before


def test_identify_opens_a_name_as_the_disk_spells_it(pile, faces):
    Recognizer("eigenfaces").fit(faces.subset(range(40))).save(model := pile.parent / "model.npz")
    photo = (pile / "a/1.jpg").rename(pile / "a/Zoe\u0308.jpg")  # as macOS writes it
    line = json.loads(run("identify", model, pile / "a", "--json").stdout)
    assert (line["file"], line["error"], len(line["faces"])) == (str(photo), None, 1)
