import pytest

from facecore import load_dataset
from tests.loading.test_load import write
from tests.samples import crop_file

NAMES = ["Zoë", "Zoë", "Lee, Bo", "Lee, Bo"]
PHOTOS = {f"img/{n:03}.png": crop_file(index) for n, index in enumerate((0, 1, 10, 11), 1)}


def table(row, header="", encoding="utf-8"):
    return (header + "".join(row.format(n, name) for n, name in enumerate(NAMES, 1))).encode(
        encoding
    )


@pytest.mark.parametrize(
    "content",
    [
        table('{:03}.png,"{}"\n'),
        table("/home/else/img/{:03}.png;{}\r\n", encoding="cp1252"),
        table("{1}\tC:\\img\\{0:03}.PNG\tf\n\n", "Our class\n\nname\tfile\tsex\n", "utf-16"),
        table("{0};{1};{0}5\n", "sep=;\nphoto;who;age\n", "utf-8-sig"),
        table('{0}, img/{0:03}.png, "{1}"\n', ",file,name\n"),
    ],
)
def test_a_labels_file_beside_the_photos(tmp_path, content):
    faces = load_dataset(write(PHOTOS | {"who.csv": content}, tmp_path))
    assert dict(zip(faces.files, faces.labels, strict=True)) == dict(
        zip(PHOTOS, NAMES, strict=True)
    )
    assert "who.csv" in faces.reading
    assert not faces.skipped


def test_a_list_stands_for_its_photos_and_reports_missing_ones(tmp_path):
    content = b"/else/img/001.png;0\nimg/002.png;0.0\n003.png;1\nimg/9.png;1\n"
    faces = load_dataset(write(PHOTOS | {"at.txt": content}, tmp_path) / "at.txt")
    assert faces.people == {"0": 2, "1": 1}
    assert "img/9.png" in faces.skipped[0].reason


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": b"1,A,train\n2,A,test\n3,B,train\n4,NA,train"},
        {"train.txt": b"001.png A\n003.png B", "test.txt": b"002.png A"},
    ],
)
def test_a_split_and_missing_names(tmp_path, files):
    faces = load_dataset(write(PHOTOS | files, tmp_path))
    assert faces.names.tolist() == ["", "A", "A", "B"]
    assert faces.files[faces.held_out].tolist() == ["img/002.png"]


def test_the_row_of_a_lost_photo_is_not_given_to_its_namesake(tmp_path):
    photos = {"a/1.png": crop_file(0), "a/2.png": crop_file(1), "b/1.png": crop_file(10)}
    content = b"a/1.png,Ann\na/2.png,Ann\nb/1.png,Bo\nb/2.png,Bo"
    faces = load_dataset(write(photos | {"who.csv": content}, tmp_path), read_as="labels")
    assert faces.people == {"Ann": 2, "Bo": 1}
    assert "b/2.png" in faces.skipped[0].reason


def test_na_and_nan_are_also_names(tmp_path):
    content = b"001.png,Na\n002.png,NA\n003.png,Nan\n004.png,NaN"
    faces = load_dataset(write(PHOTOS | {"who.csv": content}, tmp_path), read_as="labels")
    assert faces.names.tolist() == ["", "", "Na", "Nan"]
