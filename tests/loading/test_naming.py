from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore.data.bundled import bundled
from facecore.data.face import Face
from facecore.loading.naming import LONGEST_NAME, clean_name, folder_name, held_out
from facecore.loading.path_readings import path_readings
from facecore.loading.photo_set import FoundPhoto, PhotoSet

LAYOUTS = {
    "Ann/1.jpg|Ann/x_2.jpg|Bo/1.jpg": "Ann|Ann|Bo",
    "a/b/Ann/1.jpg|a/b/Bo/1.jpg": "Ann|Bo",
    "women/Ann/1.jpg|men/Bo/1.jpg": "Ann|Bo",
    "001/1.jpg|002/1.jpg": "001|002",
    "train/Ann/1.jpg|test/Ann/1.jpg|val/Bo/1.jpg": "Ann|Ann|Bo",
    "Ann/train/1.jpg|Ann/Test Images/1.jpg|Bo/photos/1.jpg": "Ann|Ann|Bo",
    "Ann/1.jpg|Ann/holiday/1.jpg|Bo/1.jpg": "Ann|Ann|Bo",
    "club/cover.jpg|club/Ann/1.jpg|club/Bo/1.jpg": "cover|Ann|Bo",
    "Ann/1.jpg|Ann/2.jpg": "Ann|Ann",
    "Ann/me.jpg|Ann/beach.jpg|Ann/IMG_1.jpg": "Ann|Ann|Ann",
    "Ann/1.jpg|Ann/holiday/2.jpg": "Ann|Ann",
    "club/Ann_1.jpg|club/Bo_1.jpg": "Ann|Bo",
    "club/Ann.jpg|club/Bo.jpg": "Ann|Bo",
    "train/Ann_1.jpg|test/Ann_2.jpg": "Ann|Ann",
    "Ann.jpg|Ann (2).jpg|Ann - Copy.JPG|Ann-3.png|Ann4.heic|Ann 5": "Ann|Ann|Ann|Ann|Ann|Ann",
    "Ann_Lee_0001.jpg|Ann_Wu_0001.jpg|李雷1.jpg": "Ann_Lee|Ann_Wu|李雷",
    "subject01.happy|subject01.gif|subject02.sad.gif": "subject01|subject01|subject02",
    "person_1_1.jpg|person_1_2.jpg|User.2.1.jpg": "person_1|person_1|User.2",
    "1_1.jpg|1_2.jpg|2_1.jpg": "1|1|2",
    "1.jpg|2.jpg|2.png": "1|2|2 (2)",
    "my faces/1.jpg|my faces/2.jpg": "1|2",
    "DCIM/100APPLE/IMG_0001.JPG|DCIM/100APPLE/IMG_0002.JPG": "IMG_0001|IMG_0002",
    "20240101_1200.jpg|20240101_1201.jpg|P1010001.JPG": "20240101_1200|20240101_1201|P1010001",
    "Ann.zip/1.jpg|Ann.zip/2.jpg|Bo.tar.gz/1.jpg": "Ann|Ann|Bo",
    "Dev/1.jpg|Dev/2.jpg|Val/1.jpg|Ann/1.jpg": "Dev|Dev|Val|Ann",
    "train/Dev/1.jpg|dev/Dev/1.jpg|train/Ann/1.jpg": "Dev|Dev|Ann",
    "Ann/front.jpg|Ann/left.jpg": "Ann|Ann",
    "Ann/IMG_E1234.jpg|Ann/_DSC0001.jpg|Ann/Photo on 1-2-24 at 10.10.jpg": "Ann|Ann|Ann",
    "IMG_E1234.jpg|IMG_E1235.jpg|_MG_1.jpg|_MG_2.jpg": "IMG_E1234|IMG_E1235|_MG_1|_MG_2",
    "class/Ann_1.jpg|class/Ann_2.jpg|class/Bo_1.jpg|class/IMG_1.jpg": "Ann|Ann|Bo|IMG_1",
    "Ann/holiday/1.jpg|Ann/work/1.jpg|Bo/holiday/1.jpg": "Ann|Ann|Bo",
    "Ann/1.jpg|Bo/1.jpg|Cy/2023/1.jpg|Cy/2024/1.jpg": "Ann|Bo|Cy|Cy",
    "staff/1999/1.jpg|staff/2000/1.jpg": "1999|2000",
    "Ann_20240101_101010.jpg|Ann_2024-01-02.jpg|ann_smile.jpg|Ann.happy|2_Ann.jpg": "Ann|" * 4
    + "Ann",
    "00001_930831_fa.ppm|00001_940128_fb.ppm|20240001_1.jpg": "00001|00001|20240001",
    "सीता1.jpg|सीता2.jpg": "सीता|सीता",
    "train/Ann/1.jpg|test/ann/1.jpg|test/Bo/1.jpg": "Ann|Ann|Bo",
    "Ann/1.jpg|ann/1.jpg": "Ann|ann",
    "Ann West_1.jpg|Ann West_2.jpg|Bo Wright.jpg": "Ann West|Ann West|Bo Wright",
    "EMP001.jpg|EMP002.jpg|EMP003.jpg": "EMP001|EMP002|EMP003",
    "Ann1.jpg|Ann2.jpg|Ann3.jpg": "Ann|Ann|Ann",
    "people/Ann/beach1.jpg|people/Ann/beach2.jpg|people/Ann/office1.jpg": "Ann|Ann|Ann",
    "known/Ann/1.jpg|known/Ann/2.jpg|unknown/a.jpg|unknown/b.jpg": "Ann|Ann|a|b",
    "known_people/Ann.jpg|known_people/Bo.jpg|unknown_pictures/a_1.jpg": "Ann|Bo|a_1",
    "class/1.jpg|class/2.jpg|class/3.jpg|class/4.jpg|class/5.jpg": "1|2|3|4|5",
    "Ann_2.jpg|ann (2).jpg|Ann2.jpg|2_Ann.jpg|Ann_smile.jpg|Ann_2024-01-31.jpg": "Ann|" * 5 + "Ann",
    "test/1.jpg|test/2.jpg|train/1_0.jpg|train/2_0.jpg": "1|2|1|2",
    "test/7.jpg|test/8.jpg|train/7/1.jpg|train/8/1.jpg": "7|8|7|8",
    "old.zip/Ann_1.jpg|new.zip/Ann/2.jpg": "Ann|Ann",
}
WORDS = st.sampled_from(["train", "Photos", "a.zip", "..", "%2F", "IMG_1", "1", " ", "/", "nul"])
TEXT = st.lists(WORDS | st.text(max_size=6), max_size=4).map("".join)


def found_in(paths, people, exported=False):
    """The paths as a set, in which each of `people` has a bundled person's face."""
    seen, order, photos = Counter(), list(dict.fromkeys(people)), []
    for path, person in zip(paths, people, strict=True):
        image = bundled().images[10 * order.index(person) + seen[person]]
        photos.append(FoundPhoto(path, (Face.of_crop(image),)))
        seen[person] += 1
    return PhotoSet.of(photos, [], list(path_readings(paths, exported)), "me", "", True)


def people_of(paths, people, exported=False):
    faces = found_in(paths, people, exported).dataset()
    return [dict(zip(faces.files, faces.labels, strict=True))[path] for path in paths]


@pytest.fixture(params=["builtin", "yunet"])
def either_likeness(request):
    request.getfixturevalue(request.param)


@pytest.mark.parametrize(("paths", "people"), LAYOUTS.items())
def test_layouts(paths, people, either_likeness):
    assert people_of(paths.split("|"), people.split("|")) == people.split("|")


# A path and its person. n counts a person's photos, p the people, and i all photos.
PATTERNS = {
    "{name}/{two}/{n}.jpg": "{name}",
    "{two}/{name}/{n}.jpg": "{name}",
    "{mood}/{name}/1.jpg": "{name}",
    "S{p:03}/{half:03}/x{n}.png": "S{p:03}",
    "{name}/{name} in {two}/{n}.jpg": "{name}",
    "team {side}/{name}/{n}.jpg": "{name}",
    "team {side}/{name}_{n}.jpg": "{name}",
    "{mood}/{name}.jpg": "{name}",
    "pose{n}/{p}.jpg": "{p}",
    "{p}/{n}.jpg": "{p}",
    "people/{name}/{two}{n}.jpg": "{name}",
    "2024/class B/{name}/IMG_{i:04}.JPG": "{name}",
    "CS2021_{p:03}_{n}.jpg": "CS2021_{p:03}",
    "subject{p:02}{mood}.gif": "subject{p:02}",
    "{i}_{p}.jpg": "{p}",
    "{p}_{i}.jpg": "{p}",
    "{name}.{mood}1.{i}.tiff": "{name}",
    "an{p}i_{two}_{mood}_open_4.pgm": "an{p}i",
    "{mood}_{name}.jpg": "{name}",
    "img_{name}_{n}.jpg": "img_{name}",
    "m-{p:03}-{n:02}.bmp": "m-{p:03}",
    "{p:02}-{n}m.jpg": "{p:02}",
    "{i:03}_{name}_Lee.jpg": "{name}_Lee",
    "face{p}/{n}.jpg": "face{p}",
    "img_{p}_{n}.jpg": "img_{p}",
    "IMG_{i:04}_{name}.jpg": "{name}",
    "2023-{n:02}-1{n} {name}.jpg": "{name}",
}
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
MOODS = ["calm", "cross", "glad", "glum", "tired", "wry"]


@pytest.mark.parametrize("count", [3, 8])
@pytest.mark.parametrize(("path", "person"), PATTERNS.items())
def test_the_faces_decide_between_readings(path, person, count, either_likeness):
    facts = [
        {"p": p + 1, "n": n + 1, "i": 6 * p + n + 11, "name": NAMES[p], "mood": MOODS[n]}
        | {"two": ("paris", "phone")[n // 3], "half": n // 3 + 1, "side": "AB"[p % 2]}
        for p in range(count)
        for n in range(6)
    ]
    paths, people = ([text.format(**fact) for fact in facts] for text in (path, person))
    assert people_of(paths, people) == people


@pytest.mark.parametrize("count", [3, 10])
def test_masks_do_not_make_two_people_of_everybody(faces, count, either_likeness):
    photos = []
    for index in (10 * person + n for person in range(count) for n in range(6)):
        image = faces.images[index].copy()
        image[62:108, 14:78] = 225 if index % 2 else image[62:108, 14:78]
        path = f"{faces.labels[index]}/{'mask' if index % 2 else 'no_mask'}/{index % 10 // 2}.jpg"
        photos.append(FoundPhoto(path, (Face.of_crop(image),)))
    readings = list(path_readings([photo.file for photo in photos]))
    assert PhotoSet.of(photos, [], readings, "me", "", True).readings[0].key == "folder-1"


def test_equal_folder_names_in_two_groups_can_be_two_people(either_likeness):
    paths = [f"Class {c}/0{p}/{n}.jpg" for c in "AB" for p in (1, 2, 3) for n in range(5)]
    people = [path.rpartition("/")[0] for path in paths]
    assert people_of(paths, people) == people


@pytest.mark.parametrize(
    "path",
    [
        *("IMG_2024010{p}_12{n}0.jpg", "{camera}_{p}{n}.jpg", "10{p}APPLE/IMG_{p}{n}.jpg"),
        *("photos{half}/IMG_{p}{n}.jpg", "IMG_10{p}{half} ({n}).jpg"),
    ],
)
def test_days_cameras_batches_and_copies_are_not_people(path, either_likeness):
    facts = [(p, n) for p in (1, 2) for n in range(6)]
    paths = [path.format(p=p, n=n, camera=("IMG", "DSC")[p - 1], half=n // 3) for p, n in facts]
    assert found_in(paths, [p for p, _ in facts]).readings[0].key == "none"


def test_the_numbers_of_test_photos_are_not_the_numbers_of_people():
    paths = [f"train/{p}/{n}.jpg" for p in (1, 2) for n in (1, 2)]
    paths += ["test/1.jpg", "test/2.jpg", "test/3.jpg"]
    faces = found_in(paths, "AABBBAA").dataset("folder")
    assert faces.named.tolist() == ["train" in file for file in faces.files]


def test_another_reading_is_one_key_away():
    found = found_in(["Ann/a/1.jpg", "Ann/b/1.jpg", "Bo/a/1.jpg", "Bo/b/1.jpg"], "AABB")
    assert found.readings[0].sentence == (
        "The photos show 2 people, named from the folders at level 1 (Ann, Bo)."
    )
    assert found.dataset("folder-2").people == {"a": 2, "b": 2}
    assert found.dataset("one").people == {"me": 4}
    assert not found.dataset("none").named.any()
    assert found.dataset("none").faces[0] is found.dataset().faces[0]


def test_folders_whose_faces_are_unlike_are_put_to_the_user():
    paths = [f"{folder}/{folder}{n}x.jpg" for folder in "AB" for n in range(6)]
    assert found_in(paths, range(12)).close
    assert not found_in(paths, "AAAAAABBBBBB").close


@pytest.mark.parametrize(
    ("paths", "tested"),
    [
        ("train/Ann/1.jpg|Test Images/Ann/1.jpg|Ann/val/1.jpg|Ann/train/1.jpg", "0110"),
        ("att_train/Ann/1.jpg|att_test/Ann/1.jpg", "01"),
        ("FACES_TRAIN/Ann/1.jpg|FACES_VAL/Ann/1.jpg", "01"),
        ("train.zip/Ann/1.jpg|test.zip/Ann/1.jpg", "01"),
        ("Val/1.jpg|Dev/1.jpg|Ann Test/1.jpg", "000"),
        ("test/train/Ann/1.jpg|test/test/Ann/1.jpg", "01"),
    ],
)
def test_test_folders(paths, tested):
    assert held_out(paths.split("|")) == [digit == "1" for digit in tested]


def test_names_have_one_spelling():
    assert clean_name(" Mari\u0301a\0\u202e\nLee ") == "María Lee"
    assert len(clean_name("x" * 10_000)) == LONGEST_NAME


@given(TEXT)
def test_cleaning_twice_changes_nothing(text):
    assert clean_name(clean_name(text)) == clean_name(text)


@given(st.lists(TEXT, min_size=1, max_size=9))
def test_any_paths_give_clean_names(paths):
    for reading in found_in(paths, paths).readings:
        assert len(reading.names) == len(paths)
        assert all(name is None or name == clean_name(name) != "" for name in reading.names)


@given(st.lists(TEXT.map(clean_name).filter(bool), min_size=1, max_size=3))
def test_folder_names_read_back(names):
    folders = [folder_name(name) for name in names]
    assert people_of([f"{folder}/{folder}_1.png" for folder in folders], names, True) == names
