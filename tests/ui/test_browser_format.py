import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies
from numpy.testing import assert_array_equal

from facecore.data.face import Face
from facecore.ui.state import browser_format
from facecore.ui.state.album import Entry
from facecore.ui.state.browser_format import seal, unseal, unseal_format_1

FORMAT_1 = Path(__file__).parent / "format_1"  # written by f43c64b, from bundled faces 0, 1 and 10
NOISE = np.random.default_rng(0).integers(0, 256, (32, 28, 3), np.uint8)
ALIGNED, GREY = Face.of_aligned(NOISE, (1, 2, 3, 4)), Face.of_crop(NOISE[..., 0])


def described(entry):
    faces = [f and (f.pixels().tobytes(), f.box, f.span) for f in (entry.face, *entry.candidates)]
    return entry.file, entry.person, entry.group, entry.held_out, faces


@pytest.mark.parametrize(
    "entry",
    [
        Entry("é/1.jpg", ALIGNED, "李雷", held_out=True),
        Entry("2.png", GREY, group="g"),
        Entry("3.jpg", None, "=Bo"),
        Entry("4.jpg", None, "Bo", candidates=(ALIGNED, GREY)),
        Entry("5.jpg", GREY, "Bo", candidates=(ALIGNED, GREY)),
    ],
)
def test_an_entry_comes_back_whole(entry):
    record = seal("key", "id", entry)
    assert unseal("key", "id", record) == entry  # with the very faces that are still in memory
    browser_format._in_memory.clear()
    assert described(unseal("key", "id", record)) == described(entry)


def test_no_changed_byte_goes_unnoticed():
    record = seal("key", "id", Entry("secret.jpg", ALIGNED, "Ann"))
    assert b"secret" not in record
    for place in range(len(record)):
        damaged = record[:place] + bytes([record[place] ^ 1]) + record[place + 1 :]
        assert unseal("key", "id", damaged) is None
        assert unseal("key", "id", record[:place]) is None
    assert unseal("other key", "id", record) is None
    assert unseal("key", "other id", record) is None


def test_another_key_gets_a_face_of_its_own():
    record = seal("theirs", "id", Entry("1.jpg", Face(ALIGNED.picture, ALIGNED.box)))
    seal("mine", "id", Entry("1.jpg", ALIGNED))
    assert unseal("theirs", "id", record).face is not ALIGNED


def test_a_copy_of_format_1_opens(faces):
    key, record = (FORMAT_1 / "key.txt").read_text(), (FORMAT_1 / "people.bin").read_bytes()
    entries = unseal_format_1(key, record)
    assert [(entry.person, entry.file) for entry in entries] == [
        ("Ana María", "1.jpg"),
        ("Ana María", "é.png"),
        ("李雷", "a/3.jpg"),
    ]
    assert_array_equal([entry.face.crop for entry in entries], faces.images[[0, 1, 10]])
    assert unseal_format_1(key + "x", record) == []


@given(
    strategies.recursive(
        strategies.none() | strategies.integers(0, 2) | strategies.text(max_size=3),
        lambda inner: strategies.lists(inner, max_size=2),
        max_leaves=3,
    ),
    strategies.sampled_from([0, 5, 10304, 20608]),
)
def test_any_copy_of_format_1_gives_all_its_faces_or_none(labels, size):
    plain = (
        json.dumps({"format": 1, "labels": labels, "files": labels}).encode() + b"\n" + bytes(size)
    )
    masked = bytes(
        a ^ b for a, b in zip(plain, hashlib.shake_256(b"key").digest(len(plain)), strict=True)
    )
    assert len(unseal_format_1("key", masked)) in (0, size / 10304)
