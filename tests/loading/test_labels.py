import pytest

from facecore import load_dataset
from facecore.loading.load import read_path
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
        {"a.csv": b"file,who,is_train\n1,A,1\n2,A,0\n3,B,1"},
        {"a.csv": b"file,who,train,test\n1,A,TRUE,FALSE\n2,A,FALSE,TRUE\n3,B,TRUE,FALSE"},
        {"a.csv": b"filename, A, B, part\n1, 1, 0, train\n2, 1, 0, test\n3, 0, 1, train\n4, 0, 0,"},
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


@pytest.mark.parametrize(
    "files",
    [
        {"parts.csv": b"file,part\nA/1.png,Training\nA/2.png,PublicTest\nB/1.png,Training"},
        {"parts.csv": b"A/1.png,92,train\nA/2.png,92,test\nB/1.png,92,train"},
        {"train.txt": b"A/1.png\nB/1.png", "test.txt": b"A/2.png"},
    ],
)
def test_a_table_gives_the_split_where_folders_give_the_names(tmp_path, files):
    photos = {"A/1.png": crop_file(0), "A/2.png": crop_file(1), "B/1.png": crop_file(10)}
    faces = load_dataset(write(photos | files, tmp_path), read_as="folder")
    assert faces.files[faces.held_out].tolist() == ["A/2.png"]


def test_names_that_sound_like_a_split_are_names(tmp_path):
    content = b"1,Dev Rao\n2,Dev Rao\n3,Val Lee\n4,Val Lee"
    assert len(load_dataset(write(PHOTOS | {"who.csv": content}, tmp_path)).people) == 2


@pytest.mark.parametrize("row", ["{}.png {} {}\n", "{}.png,{},{}\n"])
def test_two_columns_can_make_one_name(tmp_path, row):
    people = [(first, last) for first in ("Ann", "Bo") for last in ("Lee", "Wu")]
    photos = [10 * person + n for person in range(4) for n in range(4)]
    files = {f"{i}.png": crop_file(i) for i in photos}
    files["who.txt"] = "".join(row.format(i, *people[i // 10]) for i in photos).encode()
    assert read_path(write(files, tmp_path)).dataset().people == {" ".join(x): 4 for x in people}


def test_the_library_states_a_close_reading(tmp_path):
    write({f"{'AB'[n % 2]}/x{n}y.png": crop_file(10 * n) for n in range(8)}, tmp_path)
    assert "Nearly as likely" in load_dataset(tmp_path).reading
    assert "Nearly as likely" not in load_dataset(tmp_path, read_as="folder").reading


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": b"1,A,Dev\n2,A,Dev\n3,B,\n4,B,"},
        {"a.csv": b"1,A,a test photo\n2,A,\n3,B,\n4,B,"},
        {"dev_team.csv": b"1,A\n2,A", "sales_team.csv": b"3,B\n4,B"},
    ],
)
def test_a_split_needs_a_training_side(tmp_path, files):
    assert not load_dataset(write(PHOTOS | files, tmp_path)).held_out.any()


def test_an_age_is_no_name_and_a_city_is_asked_about(tmp_path):
    people = [("Ann", 20, "Rome"), ("Bo", 31, "Oslo"), ("Cy", 45, "Lima")]
    photos = {f"{people[i // 10][0]}/{i}.png": i for i in (0, 1, 2, 10, 11, 12, 20, 21, 22)}
    write({file: crop_file(i) for file, i in photos.items()}, tmp_path)

    def read(row):
        rows = (file + row.format(*people[i // 10]) for file, i in photos.items())
        return read_path(write({"about.csv": "\n".join(rows).encode()}, tmp_path))

    assert [*read(",{1},92").dataset().people] == ["Ann", "Bo", "Cy"]
    found = read(",{2},{0}")
    assert found.close
    assert [reading.names[0] for reading in found.readings[:2]] == ["Rome", "Ann"]
