import gc
import io

import numpy as np
import pytest
from hypothesis import given, strategies

from facecore import FacecoreError
from facecore.data.face import Face
from facecore.limits import Limits
from facecore.ui.state import album as album_module
from facecore.ui.state import room
from facecore.ui.state.album import Album, Entry
from facecore.ui.state.queries import told_apart


def face(level):
    return Face.of_crop(np.full((8, 8), level, np.uint8))


def album_of(*people):
    album = Album()
    album.add(
        Entry(f"{n}.jpg", face(n), name, "" if name else "g") for n, name in enumerate(people)
    )
    return album


def names(album):
    return [entry.person for entry in album.entries.values()]


@given(strategies.lists(strategies.tuples(strategies.integers(0, 5), strategies.integers(0, 9))))
def test_any_edits_are_undone_one_by_one(steps):
    album = album_of("Ann", "Ann", "Bo", "", "")
    history = []
    for kind, number in steps:
        before, ids, name = album.entries, list(album.entries)[number % 3 :: 3], f"P{number % 2}"
        [
            lambda n=number, name=name: album.add([Entry("new.jpg", face(n), name)]),
            lambda n=number, name=name: album.learn("new.jpg", face(n), name),
            lambda ids=ids, name=name: album.name(ids, name),
            lambda ids=ids: album.regroup(ids),
            lambda ids=ids: album.remove(ids),
            lambda n=number: album.add([Entry("set.jpg", face(n), "Cy")], list(album.entries)),
        ][kind]()
        history += [before] * (album.entries != before)
    for before in reversed(history):
        album.undo()
        assert list(album.entries.items()) == list(before.items())


def test_undo_keeps_what_another_tab_did_since():
    album = album_of("Ann", "Ann")
    first, _ = album.entries
    album.rename("Ann", "Bo")
    album.unsaved.clear()
    album.receive({first: Entry("0.jpg", face(0), "Cy"), "z": Entry("9.jpg", face(9), "Di")})
    album.undo()
    assert names(album) == ["Cy", "Ann", "Di"]


def test_an_edit_that_is_not_saved_yet_beats_the_browsers_copy():
    album = album_of("Ann")
    assert not album.receive(dict.fromkeys(album.entries))
    assert names(album) == ["Ann"]


def test_names_ignore_case_except_to_correct_it():
    album = album_of("ann", "Bo")
    assert album.rename("ann", "Ann") == "Ann"
    album.add([Entry("2.jpg", face(2), "ANN")])
    assert album.rename("Bo", " aNN ") == "Ann"
    assert names(album) == ["Ann"] * 3
    with pytest.raises(FacecoreError, match="cannot be empty"):
        album.rename("Ann", " ")


def test_the_same_photo_is_added_once_and_gains_a_name():
    album = album_of("Ann", "")
    assert not album.add([Entry("copy.jpg", face(0), "ann"), Entry("copy.jpg", face(0))])
    album.add([Entry("a.jpg", face(1), "Bo"), Entry("b.jpg", face(1), "Bo")])
    assert names(album) == ["Ann", "Bo"]
    album.learn("again.jpg", face(0), "Bo")
    assert names(album) == ["Bo", "Bo"]


def test_a_waiting_crop_follows_a_rename_and_takes_its_place():
    album = Album()
    album.add(
        [
            Entry("1.jpg", face(1), "Ann"),
            Entry("2.jpg", None, "Ann"),
            Entry("3.jpg", face(3), "Ann"),
        ]
    )
    album.rename("Ann", "Bo")
    assert [(s.file, s.person, s.position) for s in album.dataset().skipped] == [("2.jpg", "Bo", 1)]
    album.settle(*album.faceless(), face(2))
    faces = album.dataset()
    assert (faces.people, faces.images[:, 0, 0].tolist(), faces.skipped) == (
        {"Bo": 3},
        [1, 2, 3],
        (),
    )


def test_edits_keep_the_face_records_and_unnamed_faces_are_no_people():
    album = album_of("Ann", "", "")
    before = album.dataset()
    album.rename("Ann", "Bo")
    assert album.dataset().faces == before.faces
    assert album.dataset().named.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [(album_module, "visitor_photos", 2), (room, "memory_megabytes", 0)],
)
def test_past_a_limit_nothing_is_added_or_lost_and_editing_goes_on(
    monkeypatch, module, limit, value
):
    album = album_of("Ann", "Bo")
    monkeypatch.setattr(module, "LIMITS", Limits(**{limit: value}))
    with pytest.raises(FacecoreError, match=f"FACECORE_MAX_{limit.upper()}"):
        album.add([Entry("new.jpg", face(7), "Cy")])
    album.rename("Bo", "Di")
    assert names(album) == ["Ann", "Di"]


def test_a_face_counts_once_with_its_real_size_until_it_is_freed():
    gc.collect()
    before, large = sum(room._sizes.values()), Face(bytes(500_000), (0, 0, 1, 1))
    room.admit([large, large])
    room.admit([large])
    assert 500_000 < sum(room._sizes.values()) - before < 1_000_000
    del large
    assert sum(room._sizes.values()) <= before


def test_files_with_one_name_stay_apart():
    given_names = ["a.jpg", "a.jpg", "a (2).jpg", "b", "b", "a.jpg"]
    renamed = [name for name, _ in told_apart([(name, io.BytesIO()) for name in given_names])]
    assert renamed == ["a.jpg", "a (3).jpg", "a (2).jpg", "b", "b (2)", "a (4).jpg"]
