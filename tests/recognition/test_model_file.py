import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from facecore.data.dataset import Dataset
from facecore.data.face import resized
from facecore.errors import FacecoreError
from facecore.photos.images import png_bytes
from facecore.recognition.recognizer import Recognizer
from tests.samples import assert_same_answers

# Format 1, for ever: the first five photos of the first twelve bundled people, at 23x28.
MODELS = Path(__file__).parent / "format_1"
SHAPE = (28, 23)
FIELDS = {path.stem: dict(np.load(path)) for path in sorted(MODELS.iterdir())}


@pytest.fixture(scope="module")
def small(faces):
    return Dataset([resized(image, SHAPE) for image in faces.images[:130]], faces.labels[:130])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.npz"


def works_or_is_refused(path):
    try:
        recognizer = Recognizer.load(path)
    except FacecoreError:
        return None
    (match,) = recognizer.match(np.full((1, *recognizer.shape), 9, np.uint8))
    assert match.nearest in recognizer.gallery.people
    assert np.isfinite([match.distance, match.threshold]).all()
    return match


def test_a_saved_model_gives_the_same_answers(small, tmp_path, method):
    named = Dataset(small.images[:30], np.repeat(["Sánchez 사진", "../x", "=1"], 10))
    saved = Recognizer(method, false_accept_rate=0.05, n_neighbors=np.int64(2), standardize=True)
    saved.fit(named).save(tmp_path / "no extension")
    loaded = Recognizer.load(tmp_path / "no extension")
    assert (loaded.settings, loaded.false_accept_rate) == (saved.settings, 0.05)
    assert_same_answers(loaded.match(small.images[25:35]), saved.match(small.images[25:35]))
    assert [file.name for file in tmp_path.iterdir()] == ["no extension"]


@pytest.mark.parametrize(
    ("method", "distance"), [("eigenfaces", 209), ("fisherfaces", 0.0242), ("local", 0.06726)]
)
def test_format_1_opens_and_answers_as_it_did(small, method, distance):
    member, stranger = Recognizer.load(MODELS / f"{method}.npz").match(small.images[[16, 125]])
    assert (member.name, stranger.name) == ("s2", None)
    assert member.distance == pytest.approx(distance, rel=0.02)


def test_a_model_says_how_to_get_the_file_that_it_needs(faces, path, yunet, request):
    Recognizer().fit(faces.subset(range(20))).save(buffer := io.BytesIO())
    path.write_bytes(buffer.getvalue())
    request.getfixturevalue("builtin")
    with pytest.raises(FacecoreError, match=r"sface.*huggingface\.co/opencv"):
        Recognizer.load(path)


def test_checking_a_model_describes_no_face(monkeypatch):
    monkeypatch.setattr("facecore.methods.local.describe", None)
    assert len(Recognizer.load(MODELS / "local.npz").gallery.people) == 12


def test_identifying_imports_nothing_slow(faces, tmp_path):
    (tmp_path / "face.png").write_bytes(png_bytes(np.pad(faces.images[10], 120)))
    code = """if True:
        import sys, facecore
        for model in sys.argv[2:]:
            assert facecore.Recognizer.load(model).identify(sys.argv[1])
        assert not {"sklearn", "scipy", "pandas", "huggingface_hub"} & set(sys.modules)
    """
    subprocess.run(
        [sys.executable, "-c", code, tmp_path / "face.png", *MODELS.iterdir()], check=True
    )


def test_an_interrupted_write_leaves_the_old_file_whole(path, monkeypatch):
    def interrupted(file, **_):
        file.write(b"half")
        raise KeyboardInterrupt

    path.write_bytes(b"old")
    monkeypatch.setattr(np, "savez", interrupted)
    with pytest.raises(KeyboardInterrupt):
        Recognizer.load(MODELS / "local.npz").save(path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


@pytest.mark.parametrize("name", ["missing/model.npz", "."])
def test_paths_that_cannot_be_used(tmp_path, name):
    with pytest.raises(FacecoreError, match="Cannot write"):
        Recognizer.load(MODELS / "local.npz").save(tmp_path / name)
    with pytest.raises(FacecoreError, match="Check the path"):
        Recognizer.load(tmp_path / name)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"facecore_format": 3, "mean": "other"}, "newer facecore"),
        ({"settings": json.dumps({"method": "neural"})}, "no method 'neural'"),
        ({"settings": "[]"}, "settings"),
        ({"labels": np.array([{}], object)}, "damaged"),
        ({"labels": ["Ann"]}, "labels array has the wrong size"),
        ({"shape": [10**6, 10**6]}, "over the limit"),
        ({"shape": [28, 24]}, "mean array has the wrong size"),
        ({"frame": [0.0, 0, 0, 0]}, "frame"),
        ({"facecore_format": 2}, "colour array is missing"),
        ({"strangers": [np.nan]}, "impossible numbers"),
        ({"false_accept_rate": 2.0}, "between 0 and 1"),
    ],
)
def test_a_bad_model_is_refused_with_the_cause(path, change, cause):
    np.savez(path, **FIELDS["eigenfaces"] | change)
    with pytest.raises(FacecoreError, match=cause):
        Recognizer.load(path)


def test_other_files_are_foreign(path, faces):
    np.savez(path, weights=np.ones(3))
    for content in (path.read_bytes(), b"", png_bytes(faces.images[0])):
        path.write_bytes(content)
        with pytest.raises(FacecoreError, match="not a facecore model"):
            Recognizer.load(path)


def test_a_header_that_promises_terabytes_is_refused(path):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**14,)}
    with zipfile.ZipFile(path, "w") as archive, archive.open("facecore_format.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(FacecoreError, match="damaged"):
        Recognizer.load(path)


@settings(max_examples=150)
@given(place=st.integers(-1500, 1500), flip=st.integers(1, 255), cut=st.booleans())
def test_altered_bytes_never_alter_an_answer(path, place, flip, cut):
    content = bytearray((MODELS / "fisherfaces.npz").read_bytes())
    content[place] ^= flip
    path.write_bytes(content[:place] if cut else content)
    assert works_or_is_refused(path) in (None, works_or_is_refused(MODELS / "fisherfaces.npz"))


@settings(max_examples=200)
@given(name_of=st.sampled_from(list(FIELDS)), data=st.data())
def test_any_arrays_work_or_are_refused(path, name_of, data):
    name = data.draw(st.sampled_from(list(FIELDS[name_of])))
    old = FIELDS[name_of][name]
    dtype = data.draw(st.just(old.dtype) | arrays.scalar_dtypes())
    shape = data.draw(st.just(old.shape) | arrays.array_shapes(min_dims=0, min_side=0, max_dims=2))
    np.savez(path, **FIELDS[name_of] | {name: data.draw(arrays.arrays(dtype, shape))})
    works_or_is_refused(path)
