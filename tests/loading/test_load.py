import gzip
import io
import os
import re
import shutil
import struct
import tarfile
import threading
import unicodedata
import zipfile
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore.data.dataset import Dataset
from facecore.errors import FacecoreError
from facecore.limits import MEGABYTE, Limits
from facecore.loading import load, sources
from facecore.loading.export import dataset_zip
from facecore.loading.load import load_dataset, read_files
from tests.samples import crop_file, damaged, encoded, scene, tarred, zipped

NAMES = ("Ana María", "Bo", "李雷")
FILES = {f"{name}/{n}.png": crop_file(10 * i + n) for i, name in enumerate(NAMES) for n in (10, 2)}
ORDER = [2, 10, 12, 20, 22, 30]


def upload(files, shape=None, **options):
    opened = [(name, io.BytesIO(data)) for name, data in files.items()]
    return read_files(opened, **options).dataset(shape=shape)


def write(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def assert_is_the_set(loaded, faces):
    assert loaded.people == dict.fromkeys(NAMES, 2)
    assert np.array_equal(loaded.images, faces.images[ORDER])


def test_the_default_is_the_bundled_set(faces):
    assert load_dataset() is faces
    assert load_dataset(shape=(50, 40)).images.shape == (400, 50, 40)


def test_a_folder_and_its_upload_are_alike(tmp_path, faces):
    assert_is_the_set(load_dataset(write(FILES, tmp_path)), faces)
    assert_is_the_set(upload(FILES), faces)


@pytest.mark.parametrize("kind", ["zip", "w", "w:gz", "w:bz2", "w:xz"])
def test_archives_under_any_name(tmp_path, faces, kind):
    files = {"set": zipped(FILES) if kind == "zip" else tarred(FILES, kind)}
    assert_is_the_set(load_dataset(write(files, tmp_path) / "set"), faces)
    assert_is_the_set(upload(files), faces)


def test_zips_from_macos_and_windows(faces, monkeypatch):
    assert_is_the_set(upload({"a": zipped({k.replace("/", "\\"): FILES[k] for k in FILES})}), faces)
    # Finder writes decomposed UTF-8, and does not set the flag that says so.
    files = {unicodedata.normalize("NFD", f"set/{name}"): data for name, data in FILES.items()}
    files |= {"__MACOSX/set/Bo/._2.png": b"\0\5", "set/.DS_Store": b"\0"}
    monkeypatch.setattr(zipfile.ZipInfo, "_encodeFilenameFlags", lambda m: (m.filename.encode(), 0))
    assert_is_the_set(upload({"a.zip": zipped(files)}), faces)


def test_a_split_and_unnamed_faces_are_read_and_survive_an_export():
    paths = ["test/Bo/1.png", "train/Bo/2.png", "train/unknown/3.png"]
    loaded = upload(dict(zip(paths, map(crop_file, (0, 1, 10)), strict=True)))
    for faces in loaded, upload({"again.zip": dataset_zip(loaded)}):
        rows = sorted(zip(faces.names, faces.held_out, faces.fingerprints, strict=True))
        assert [row[:2] for row in rows] == [("", False), ("Bo", False), ("Bo", True)]
        assert {row[2] for row in rows} == {*loaded.fingerprints}


def test_equal_crops_are_used_whole_at_their_own_size(test_data):
    crops = load_dataset(test_data / "course_files/face.mat")
    files = {f"{name}/{n}.png": encoded(crops.images[n]) for n, name in enumerate(crops.labels)}
    assert np.array_equal(upload(files).images, crops.images)
    yale = load_dataset(test_data / "yale_b")
    assert (len(yale), yale.shape, len(set(yale.originals))) == (1198, (192, 168), 1198)


def test_equal_photos_with_room_around_the_face_are_no_crops():
    files = {f"Bo/{n}.png": encoded(scene((n, 100, 100, 1), size=(200, 200))) for n in range(3)}
    assert not any(face.ready_made for face in upload(files).faces)
    assert upload(files, framing="crop").shape == (200, 200)


def test_a_photo_of_two_gives_the_named_persons_face(yunet):
    files = {f"Bo/{n}.png": encoded(scene((10 + n, 320, 240, 2))) for n in range(3)}
    files["Bo/both.png"] = encoded(scene((0, 250, 240, 2.5), (15, 520, 240, 1.6)))
    found = read_files([(name, io.BytesIO(data)) for name, data in files.items()])
    assert found.photos[3].faces[0].box[0] < 300 < found.dataset().faces[3].box[0]
    assert found.remarks() == ["Bo/both.png shows 2 faces. Took the one most like Bo."]


def together(folder):
    """The first person is the larger in each."""
    pairs = (scene((n, 250, 240, 2), (10 + n, 520, 240, 1.6)) for n in (4, 5, 6))
    return {f"{folder}/both{n}.png": encoded(photo) for n, photo in enumerate(pairs)}


def test_somebody_who_is_never_alone_gets_the_face_that_is_left(yunet):
    files = {f"Mum/{n}.png": encoded(scene((n, 320, 240, 2))) for n in range(3)}
    faces = upload(together("Kid") | files | together("Mum"))
    on_the_right = np.array([face.box[0] > 350 for face in faces.faces])
    assert faces.names[on_the_right].tolist() == ["Kid"] * 3
    assert faces.people == {"Kid": 3, "Mum": 6}


def test_of_two_who_are_always_together_neither_is_taken_in_silence(yunet):
    found = read_files([(name, io.BytesIO(data)) for name, data in together("Kid").items()])
    assert found.read_as("folder").choices == [None] * 3


def test_names_in_a_zips_unicode_field_stay_apart():
    members = {}
    for number, name in enumerate(["李雷/1.png", "韩梅/2.png"], 1):
        member = zipfile.ZipInfo(f"??/{number}.png")
        field = struct.pack("<BI", 1, zlib.crc32(member.filename.encode())) + name.encode()
        member.extra = struct.pack("<HH", 0x7075, len(field)) + field
        members[member] = crop_file(10 * number)
    assert upload({"a.zip": zipped(members)}).people == {"李雷": 1, "韩梅": 1}


def test_archives_that_cannot_be_read_are_to_be_unpacked():
    deflate64 = re.sub(rb"(PK\x01\x02.{6})\x08", b"\\1\x09", zipped(FILES), flags=re.DOTALL)
    for content in deflate64, b"7z\xbc\xaf\x27\x1c" + bytes(99):
        with pytest.raises(FacecoreError, match="Unpack"):
            upload({"a": content})


def test_an_unreadable_folder_is_listed(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("Bo"):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    write(FILES, tmp_path)
    monkeypatch.setattr(os, "scandir", scandir)  # permissions do not hold the superuser
    (entry,) = load_dataset(tmp_path).skipped
    assert (entry.file, "Permission denied" in entry.reason) == ("Bo", True)


def test_what_is_skipped_says_why():
    clutter = {
        "README": (b"Our faces", "not a photo"),
        "Bo/3.png": (encoded(scene()), "No face"),
        "Bo/4.png": (crop_file(0)[:500], "cut short"),
        "Bo/5.png": (b"", "empty"),
        "Bo/6.pgm.bad": (crop_file(0), "bad photo"),
        "Bo/yaleB01_P00_Ambient.pgm": (crop_file(0), "ambient"),
        "Bo/Thumbs.db": (b"x", "system file"),
        "inner.zip": (zipped(FILES), "archive"),
    }
    loaded = upload({"a.zip": zipped(FILES | {name: x[0] for name, x in clutter.items()})})
    assert len(loaded.skipped) == len(clutter)
    assert all(clutter[entry.file][1] in entry.reason for entry in loaded.skipped)
    assert [(x.person, x.position) for x in loaded.skipped if x.person] == [("Bo", 3)]


def test_one_photo_is_one_person(tmp_path):
    assert load_dataset(write(FILES, tmp_path) / "Bo/2.png").people == {"2": 1}


def test_a_damaged_archive_does_not_spoil_the_other_uploads(faces):
    loaded = upload(FILES | {"more.zip": zipped(FILES)[:900]})
    assert_is_the_set(loaded, faces)
    assert [entry.file for entry in loaded.skipped] == ["more.zip"]


def test_nothing_usable_is_an_error_with_reasons(tmp_path):
    with pytest.raises(FacecoreError, match=r"a\.jpg: The file is empty"):
        upload({"a.jpg": b""})
    with pytest.raises(FacecoreError, match="no files"):
        load_dataset(tmp_path)
    with pytest.raises(FacecoreError, match="cannot be opened"):
        load_dataset(tmp_path / "missing")


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_are_followed_but_loops_and_pipes_are_not(tmp_path, faces):
    folder = write(FILES, tmp_path / "set")
    (folder / "Bo").rename(tmp_path / "elsewhere")
    (folder / "Bo").symlink_to(tmp_path / "elsewhere")
    (folder / "李雷/loop").symlink_to(folder)
    os.mkfifo(folder / "pipe")
    assert_is_the_set(load_dataset(folder), faces)


def test_progress_comes_on_the_calling_thread():
    calls = []
    upload(FILES, progress=lambda *step: calls.append((*step, threading.get_ident())))
    assert calls == [(done, 6, threading.get_ident()) for done in range(7)]


def test_an_exception_from_progress_cancels_the_work(monkeypatch):
    decoded, decode = [], load.decode
    monkeypatch.setattr(load, "decode", lambda data: decoded.append(1) or decode(data))

    def cancel(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        upload(dict.fromkeys(map(str, range(1000)), crop_file(0)), progress=cancel)
    assert len(decoded) < 200


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    ("limit", "files"),
    [
        ({"archive_members": 5}, FILES),
        ({"unpacked_megabytes": 1}, {"a": bytes(2 * MEGABYTE)}),
        ({"nesting": 2}, {"a/b/c/d.png": b"x"}),
        ({"unpacking_ratio": 200}, {"a": bytes(33 * MEGABYTE)}),
    ],
)
def test_archives_past_a_limit_are_refused(monkeypatch, pack, limit, files):
    monkeypatch.setattr(sources, "LIMITS", Limits(**limit))
    with pytest.raises(FacecoreError, match=f"FACECORE_MAX_{next(iter(limit)).upper()}"):
        upload({"a": pack(files)})


def test_a_tar_cannot_ask_for_a_huge_name():
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 2 * MEGABYTE
    content = header.tobuf(tarfile.GNU_FORMAT) + b"n" * header.size + tarred(FILES, "w")
    with pytest.raises(FacecoreError, match="damaged"):
        upload({"a": gzip.compress(content)})


@pytest.mark.parametrize("content", [zipped(FILES), tarred(FILES), tarred(FILES, "w")], ids=len)
@given(st.lists(st.tuples(st.integers(-400, 400), st.integers(0, 255))), st.sampled_from([0.5, 1]))
def test_a_damaged_archive_gives_faces_or_our_error(content, edits, keep):
    with suppress(FacecoreError):
        assert 1 <= len(upload({"a": damaged(content, edits, keep)})) <= len(FILES)


@given(st.dictionaries(st.text(), st.binary() | st.just(crop_file(0)), max_size=4))
def test_any_upload_gives_faces_or_our_error(files):
    with suppress(FacecoreError):
        loaded = upload(files)
        assert len(loaded) + len(loaded.skipped) == len(files)


AWKWARD = ["../up", "a/b\\c", "=1+1", "**[x](y)**", "train", "Photos", ".x", "50%41", "李雷", "7"]
AWKWARD += ["__MACOSX", "x.zip", "my faces", "Ann", "ann", "IMG_1", "Ann (2)", "NUL", "é" * 100]


@pytest.mark.parametrize("names", [AWKWARD, *([name] for name in AWKWARD)], ids=str)
def test_an_export_loads_back_exactly(names, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (2 * len(names), 112, 92), np.uint8)
    original = Dataset(noise, names * 2)
    content = dataset_zip(original)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        archive.extractall(tmp_path)
        assert all((tmp_path / path).is_file() for path in archive.namelist())
        assert {path.count("/") for path in archive.namelist()} == {1}
    for loaded in (upload({"people.zip": content}), load_dataset(tmp_path)):
        assert len(loaded) == len(original)
        for name in names:
            assert np.array_equal(
                loaded.images[loaded.labels == name], noise[original.labels == name]
            )


def test_hard_links_in_a_tar_load_and_symbolic_ones_are_listed(tmp_path):
    (tmp_path / "Ann").mkdir()
    (tmp_path / "Ann/1.png").write_bytes(crop_file(0))
    (tmp_path / "Ann/2.png").hardlink_to(tmp_path / "Ann/1.png")
    (tmp_path / "Ann/3.png").symlink_to("nowhere")
    faces = load_dataset(shutil.make_archive(tmp_path / "set", "tar", tmp_path, "Ann"))
    assert (faces.people, [entry.file for entry in faces.skipped]) == ({"Ann": 2}, ["Ann/3.png"])


@pytest.mark.parametrize("name", ["face1", "Photo 1", "IMG_0001", "Probe", "Unknown"])
def test_the_first_releases_zip_keeps_names_that_it_did_not_escape(faces, name):
    people = ["Ann", "Ann", "Known", name, name]
    files = {
        f"{person}/{person}_{n}.png": faces.faces[10 * people.index(person) + n].file_bytes()
        for n, person in enumerate(people)
    }
    loaded = read_files([("people.zip", io.BytesIO(zipped(files)))]).dataset()
    assert loaded.people == {"Ann": 2, "Known": 1, name: 2}
    assert not loaded.held_out.any()
