import io

import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat
from scipy.sparse import csc_array

from facecore import Eigenfaces, FacecoreError, Settings, evaluate, holdout, load_dataset
from facecore.data.bundled import bundled
from facecore.limits import Limits
from facecore.loading import array_files
from facecore.loading.load import read_files, read_path

IMAGES = bundled().at_shape((28, 23)).images[:60]
LABELS = np.arange(60) // 10 + 1
BY_ROWS, BY_COLUMNS = IMAGES.reshape(60, -1), IMAGES.swapaxes(1, 2).reshape(60, -1)
RGB = (IMAGES[..., None] * [1, 0.8, 0.6]).astype(np.uint8)


def saved(folder, kind, **arrays):
    path = folder / f"faces.{kind}"
    if kind == "mat":
        savemat(path, arrays, do_compression=True)
    elif kind == "npz":
        np.savez(path, **arrays)
    else:
        np.save(path, *arrays.values())
    return path


def assert_is_the_set(faces, images=IMAGES, labels=LABELS):
    assert_array_equal(faces.images, images)
    assert faces.names.tolist() == [str(label) for label in labels]


@pytest.mark.parametrize(
    ("file", "each", "first", "counts", "right"),
    [
        ("face.mat", 8, 938_645, (64, 119), (70, 104)),
        ("ORL_32x32.mat", 7, 0.0083446, (81, 134), (103, 120)),
    ],
)
def test_the_reference_values(test_data, file, each, first, counts, right):
    faces = load_dataset(test_data / "course_files" / file)
    split = holdout(faces, per_person=each)
    model = Eigenfaces().fit(faces.vectors[split.train] if each == 8 else faces.vectors)
    assert model.n_components_ == (415 if each == 8 else 399)
    assert model.explained_variance_[0] == pytest.approx(first, rel=1e-5)
    assert (model.components_for(0.9), model.components_for(0.95)) == counts
    scores = evaluate(faces, split, Settings("eigenfaces", 100, 1))
    assert (scores.correct, scores.total) == right


@pytest.mark.parametrize(
    "array",
    [
        *(IMAGES, IMAGES.T, IMAGES.swapaxes(1, 2), np.moveaxis(IMAGES, 0, 2), IMAGES[..., None]),
        *(IMAGES[:, None], IMAGES[:, ::-1], BY_ROWS, BY_ROWS.T, BY_COLUMNS, BY_COLUMNS.T),
    ],
)
def test_every_layout(tmp_path, array):
    assert_is_the_set(load_dataset(saved(tmp_path, "npz", x=array, y=LABELS * 1.0)))


@pytest.mark.parametrize(
    "array",
    [
        RGB,
        np.moveaxis(RGB, 3, 1),
        np.moveaxis(RGB, 0, 3),
        RGB.reshape(60, -1),
        RGB.T.reshape(-1, 60),
    ],
)
def test_colour(tmp_path, array):
    assert_is_the_set(load_dataset(saved(tmp_path, "npz", x=array, y=LABELS), colour=True), RGB)


@pytest.mark.parametrize("scale", [lambda x: x / 255, lambda x: x / 9e3 - 0.01, lambda x: x * 16.0])
def test_values_are_unchanged_and_still_show(tmp_path, scale):
    path = saved(tmp_path, "npz", x=scale(BY_COLUMNS), y=LABELS)
    assert_is_the_set(load_dataset(path), scale(IMAGES))
    shown = read_path(path).dataset().images
    assert 0 <= shown.min() < 30 < 200 < shown.max() < 255.01


@pytest.mark.parametrize("columns", [(LABELS, BY_ROWS), (BY_COLUMNS, LABELS)])
@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_labels_among_the_pixels(tmp_path, columns, turn):
    assert_is_the_set(load_dataset(saved(tmp_path, "npy", x=turn(np.column_stack(columns)))))


def test_labels_in_a_second_file_or_absent(tmp_path):
    path = saved(tmp_path, "npy", x=IMAGES)
    assert not load_dataset(path).named.any()
    assert_is_the_set(load_dataset(path, read_as="each-10"))
    pd.DataFrame({"who": LABELS}).to_csv(tmp_path / "y.csv")
    assert_is_the_set(load_dataset(path, labels=tmp_path / "y.csv"))
    assert_is_the_set(load_dataset(tmp_path))
    np.save(tmp_path / "faces_target.npy", np.eye(6, dtype=np.uint8)[LABELS - 1])
    assert_is_the_set(load_dataset(path), labels=LABELS - 1)
    np.save(tmp_path / "short.npy", LABELS[1:])
    with pytest.raises(FacecoreError, match="each of the 60 faces"):
        load_dataset(path, labels=tmp_path / "short.npy")


def test_matlab_cells_structs_and_axes(tmp_path):
    names, cells = np.array([f"P{n}" for n in LABELS], object), np.empty(60, object)
    cells[:] = list(IMAGES)
    assert_is_the_set(
        load_dataset(saved(tmp_path, "mat", s={"x": cells, "y": names})), labels=names
    )
    assert_is_the_set(
        load_dataset(saved(tmp_path, "mat", x=np.moveaxis(IMAGES, 0, 2).reshape(28, 23, 6, 10)))
    )
    with h5py.File(tmp_path / "new.mat", "w", userblock_size=512) as file:
        file["fea"], file["gnd"] = BY_COLUMNS.T, LABELS[None] * 1.0
    assert_is_the_set(load_dataset(tmp_path / "new.mat"))


def test_a_list_of_names_and_a_file_for_each_person(tmp_path):
    names = np.array(["Ann", "Bo", "Cy", "Di", "Ed", "Flo"])
    path = saved(
        tmp_path, "npz", data=BY_ROWS, images=IMAGES, target=LABELS - 1, target_names=names
    )
    assert_is_the_set(load_dataset(path), labels=names[LABELS - 1])
    path.unlink()
    for name, images in zip(names, np.split(IMAGES, 6), strict=True):
        np.save(tmp_path / name, images)
    assert_is_the_set(load_dataset(tmp_path), labels=names[LABELS - 1])


def test_arrays_for_training_and_testing_are_a_split(tmp_path):
    parts = {
        "Xtest": BY_ROWS[1::2],
        "ytest": LABELS[1::2],
        "trainX": BY_ROWS[::2],
        "trainY": LABELS[::2],
    }
    faces = load_dataset(saved(tmp_path, "npz", **parts))
    order = np.r_[0:60:2, 1:60:2]
    assert_is_the_set(faces, IMAGES[order], LABELS[order])
    assert faces.held_out.tolist() == [False] * 30 + [True] * 30


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"index": False, "header": False},
        {"sep": ";", "decimal": ","},
        {"sep": "\t", "encoding": "utf-16"},
    ],
)
@pytest.mark.parametrize("labels", [LABELS, [f"Zoë, {n}" for n in LABELS]])
def test_csv_as_spreadsheets_save_it(tmp_path, options, labels):
    pd.DataFrame(BY_ROWS / 4).assign(person=labels).to_csv(tmp_path / "a.csv", **options)
    assert_is_the_set(load_dataset(tmp_path / "a.csv"), IMAGES / 4, labels)


def test_a_row_of_totals_is_no_face_and_a_gap_is_no_label(tmp_path):
    table = pd.DataFrame(BY_ROWS.astype(float))
    pd.concat([table, table.sum().to_frame("Total").T]).to_csv(tmp_path / "a.csv")
    assert_array_equal(load_dataset(tmp_path / "a.csv").images, IMAGES)
    for column in 0, 99:
        table.mask((table.index == 5)[:, None] & (table.columns == column)).to_csv(
            tmp_path / "a.csv", index=False
        )
        with pytest.raises(FacecoreError, match=f"olumn {column + 1} holds ''"):
            load_dataset(tmp_path / "a.csv")


def test_a_layout_is_stated_and_can_be_corrected(tmp_path):
    found = read_files([("a.npy", io.BytesIO(saved(tmp_path, "npy", x=BY_ROWS).read_bytes()))])
    assert (
        "a.npy gave 60 faces of 23x28, one in each row, stored row by row."
        in found.dataset().reading
    )
    assert_array_equal(found.dataset("28x23-columns").images, IMAGES.swapaxes(1, 2))
    assert found.dataset("flipped,one").people == {"a.npy": 60}
    assert all(len(found.dataset(reading.key)) for reading in found.readings)


def test_what_is_refused(tmp_path, monkeypatch):
    def refused(path, cause):
        with pytest.raises(FacecoreError, match=cause):
            load_dataset(path)

    refused(saved(tmp_path, "npy", x=np.array([{}, {}])), "Python objects")
    refused(saved(tmp_path, "npy", x=np.random.default_rng(0).random((150, 64))), "150 x 64")
    refused(saved(tmp_path, "npy", x=np.where(IMAGES > 200, np.nan, IMAGES)), "missing or infinite")
    (tmp_path / "cut.mat").write_bytes(saved(tmp_path, "mat", x=IMAGES).read_bytes()[:999])
    refused(tmp_path / "cut.mat", "cut short")
    monkeypatch.setattr(array_files, "LIMITS", Limits(memory_megabytes=1))
    refused(saved(tmp_path, "mat", x=np.zeros((999, 999))), "FACECORE_MAX_MEMORY")


@pytest.mark.parametrize("parts", [("train", "val", "test"), ("TRAIN", "VAL", "TEST")])
def test_parts_of_one_length_keep_their_own_labels(tmp_path, parts):
    order = np.random.default_rng(0).permutation(60)
    arrays = {}
    for part, photos in zip(parts, np.split(order, 3), strict=True):
        arrays |= {f"X_{part}": IMAGES[photos], f"y_{part}": LABELS[photos]}
    faces = load_dataset(saved(tmp_path, "npz", **arrays))
    assert_is_the_set(faces, IMAGES[order], LABELS[order])
    assert faces.held_out.sum() == 40


def test_files_of_one_length_keep_their_own_labels(tmp_path):
    for number, photos in enumerate(np.split(np.arange(60), 3)):
        np.savez(tmp_path / f"batch{number}", X=IMAGES[photos], y=LABELS[photos])
    assert_is_the_set(load_dataset(tmp_path))


def test_a_second_file_of_faces_is_listed_and_can_be_chosen(tmp_path):
    np.save(tmp_path / "a.npy", IMAGES[:40])
    np.save(tmp_path / "b.npy", IMAGES[40:])
    assert [entry.file for entry in load_dataset(tmp_path).skipped] == ["b.npy"]
    assert_array_equal(load_dataset(tmp_path, read_as="b.npy").images, IMAGES[40:])


def test_faces_with_room_around_them_are_turned_upright(tmp_path, test_data):
    images = load_dataset(test_data / "course_files/face.mat").images
    faces = load_dataset(saved(tmp_path, "npy", x=images[:, ::-1].T.reshape(-1, len(images))))
    assert_array_equal(faces.images, images)
    assert "upside down" in faces.reading


SHUFFLED = np.random.default_rng(0).permutation(60)
TABLE = pd.DataFrame(BY_ROWS)
PACKED = [" ".join(map(str, row)) for row in BY_ROWS]


@pytest.mark.parametrize(
    "table",
    [
        TABLE.assign(person=LABELS),
        TABLE.add_prefix("pixel").assign(person=LABELS, shot=np.arange(60) % 10),
        pd.DataFrame({"a": 1, "b": 2, "person": LABELS, "file": "x.jpg", "pixels": PACKED}),
        pd.DataFrame({"person": LABELS, "pixels": BY_ROWS.tolist()}),
    ],
)
def test_a_shuffled_table_with_its_index_and_a_column_for_the_split(tmp_path, table):
    table = table.assign(usage=np.where(np.arange(60) % 2, "PublicTest", "Training"))
    table.iloc[SHUFFLED].to_csv(tmp_path / "a.csv")
    faces = load_dataset(tmp_path / "a.csv")
    assert_is_the_set(faces, IMAGES[SHUFFLED], LABELS[SHUFFLED])
    assert_array_equal(faces.held_out, SHUFFLED % 2)


def test_an_index_is_no_label(tmp_path):
    TABLE.iloc[SHUFFLED].to_csv(tmp_path / "a.csv")
    assert_is_the_set(load_dataset(tmp_path / "a.csv"), IMAGES[SHUFFLED], [""] * 60)


@pytest.mark.parametrize("order", [np.arange(60), SHUFFLED])
def test_the_faces_tell_whether_a_labels_file_goes_by_its_index(tmp_path, order):
    pd.Series(LABELS).iloc[SHUFFLED].to_csv(tmp_path / "y.csv")
    faces = load_dataset(saved(tmp_path, "npy", x=IMAGES[order]), labels=tmp_path / "y.csv")
    assert_is_the_set(faces, IMAGES[order], LABELS[order])


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_empty_line_can_be_a_missing_label(tmp_path, end):
    labels = ["" if n == 40 else f"P{label}" for n, label in enumerate(LABELS[SHUFFLED])]
    (tmp_path / "y.csv").write_bytes(end.join(["name", *labels, ""]).encode())
    faces = load_dataset(saved(tmp_path, "npy", x=IMAGES[SHUFFLED]), labels=tmp_path / "y.csv")
    assert_is_the_set(faces, IMAGES[SHUFFLED], labels)


def test_one_photo_of_each_person_keeps_its_label(tmp_path):
    order = np.r_[0:60:10, 1:60:10]
    arrays = {"X_train": IMAGES[::10], "X_test": IMAGES[1::10]}
    path = saved(tmp_path, "npz", y_train=LABELS[::10], y_test=LABELS[::10], **arrays)
    assert_is_the_set(load_dataset(path), IMAGES[order], LABELS[order])


def test_a_test_set_without_labels_is_given_none(tmp_path):
    found = read_path(saved(tmp_path, "npy", x=IMAGES)).naming(["1", "2", "3"])
    assert not found.dataset().named.any()


@pytest.mark.parametrize(
    "more",
    [
        {"y": csc_array(np.eye(7)[LABELS])},
        {"y": 2 * np.eye(7)[LABELS] - 1},
        {"photos_each": np.full(6, 10), "height": 28},
        {"y": LABELS, "first": BY_ROWS[:20], "mirrored": BY_ROWS[:30, ::-1]},
    ],
)
def test_other_things_that_matlab_files_hold(tmp_path, more):
    assert_is_the_set(load_dataset(saved(tmp_path, "mat", x=BY_ROWS, **more)))


def test_a_cell_for_each_person(tmp_path):
    cells = np.empty(3, object)
    cells[:] = BY_ROWS[:10], BY_ROWS[10:19], BY_ROWS[20:28]
    faces = load_dataset(saved(tmp_path, "mat", who=cells))
    assert faces.people == {"who{1}": 10, "who{2}": 9, "who{3}": 8}


def test_an_alpha_channel_is_left_out(tmp_path):
    opaque = np.pad(RGB, [(0, 0)] * 3 + [(0, 1)], constant_values=255)
    assert_is_the_set(load_dataset(saved(tmp_path, "npz", x=opaque, y=LABELS), colour=True), RGB)


TESTED = np.arange(60) % 10 >= 7


@pytest.mark.parametrize(
    "split",
    [
        {"isTest": TESTED.astype(float)},
        {"train_mask": ~TESTED},
        {"trainIdx": np.flatnonzero(~TESTED)[::-1] + 1.0, "testIdx": np.flatnonzero(TESTED) + 1.0},
        {"train": np.flatnonzero(~TESTED), "val": np.flatnonzero(TESTED)},
    ],
)
@pytest.mark.parametrize("kind", ["mat", "npz"])
def test_a_mask_or_lists_of_indices_are_a_split(tmp_path, kind, split):
    faces = load_dataset(saved(tmp_path, kind, **split, fea=BY_COLUMNS, gnd=LABELS))
    assert_is_the_set(faces)
    assert_array_equal(faces.held_out, TESTED)


@pytest.mark.parametrize("apart", [False, True])
def test_a_column_of_yes_and_no_in_a_table_is_a_split(tmp_path, apart):
    about = pd.DataFrame({"who": LABELS, "is_train": ~TESTED})
    pixels = pd.DataFrame(BY_ROWS).add_prefix("pixel")
    (pixels if apart else pixels.join(about)).to_csv(tmp_path / "faces.csv", index=False)
    if apart:
        about.to_csv(tmp_path / "faces_labels.csv", index=False)
    faces = load_dataset(tmp_path / "faces.csv")
    assert_is_the_set(faces)
    assert_array_equal(faces.held_out, TESTED)


def test_the_labels_of_two_people_are_no_mask(tmp_path):
    images, labels, tested = IMAGES[:20], LABELS[:20] - 1, TESTED[:20]
    parts = {"X_train": images[~tested], "y_train": labels[~tested]}
    faces = load_dataset(
        saved(tmp_path, "npz", **parts, X_test=images[tested], y_test=labels[tested])
    )
    assert faces.people == {"0": 10, "1": 10}
    assert faces.held_out.tolist() == [False] * 14 + [True] * 6
