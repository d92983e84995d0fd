from itertools import combinations, product

import numpy as np
from hypothesis import given, strategies

from facecore.explain.labelled_photo import labelled, places

CORNERS, SIDES = strategies.integers(0, 500), strategies.integers(10, 140)


def overlap(a, b):
    return min(a[2], b[2]) > max(a[0], b[0]) and min(a[3], b[3]) > max(a[1], b[1])


@given(strategies.lists(strategies.tuples(CORNERS, CORNERS, SIDES, SIDES), max_size=30))
def test_labels_cover_no_face_and_no_other_label(crowd):
    faces = [(x, y, x + side, y + side) for x, y, side, _ in crowd]
    labels = places(faces, [(2 * wide, 22) for *_, wide in crowd], 640)
    assert len(labels) == len(faces)
    assert not any(overlap(*pair) for pair in [*product(labels, faces), *combinations(labels, 2)])
    assert all(left >= 0 and top >= 0 and right <= 640 for left, top, right, _ in labels)


def test_a_face_that_fills_its_photo_is_labelled_below_it():
    photo = np.full((640, 640), 90, np.uint8)
    drawn = np.asarray(labelled(photo, [((0, 0, 1280, 1280), "Ana María 李雷 " * 20)], scale=2))
    assert (drawn[4:636, 4:636] == 90).all()
    assert (drawn[640:].max(axis=2) < 60).any()


def test_nothing_is_drawn_on_a_face_in_a_crowd():
    boxes = [(x, y, 90, 90) for x in range(0, 540, 100) for y in range(0, 300, 100)]
    photo = np.full((300, 640), 90, np.uint8)
    drawn = np.asarray(labelled(photo, [(box, "A rather long name") for box in boxes]))
    assert all((drawn[y + 3 : y + 87, x + 3 : x + 87] == 90).all() for x, y, _, _ in boxes)
    assert len(drawn) > 400
