"""The caches that the pages really use."""

import pytest

from facecore import Dataset, Eigenfaces
from facecore.ui.state import cache
from facecore.ui.state.cache import PUBLIC
from tests.ui.test_app import opened, shown


@pytest.fixture
def fits(monkeypatch):
    """How many photos each fit of the eigenfaces had."""
    counts, fit = [], Eigenfaces.fit
    monkeypatch.setattr(Eigenfaces, "fit", lambda self, X: counts.append(len(X)) or fit(self, X))
    PUBLIC.clear()
    return counts


def test_visitors_share_one_fit_of_the_served_faces(fits):
    for page in ("variance", "reconstruct", "accuracy"):
        shown(opened(), page, components=len(page))
    assert fits == [280]
    PUBLIC.clear()
    shown(opened(), "variance")
    assert fits == [280, 280]


def test_a_visitors_fit_is_their_own_and_their_photos_outlast_it(fits, faces, monkeypatch):
    app = opened(Dataset(faces.images[:5, :, ::-1], ["Bo"] * 5), faces="All faces")
    PUBLIC.clear()
    for page in ("identify", "variance", "face_space", "accuracy"):
        shown(app, page)
    assert (fits, PUBLIC._entries) == ([283], {})

    with monkeypatch.context() as patch:  # another visitor's work spends the whole budget
        patch.setattr(cache, "BASE_BUDGET", 0)
        patch.setattr(cache, "MEMORY_PER_PHOTO_BYTE", 0)
        PUBLIC.get("anything", bytes)
    assert not app.session_state.visitor.cache._entries
    assert shown(app, "variance").metric[0].value == "100 of 282"
    assert fits == [283, 283]


def test_a_small_result_outlasts_the_large_ones_that_come_after_it(monkeypatch):
    monkeypatch.setattr(cache, "BASE_BUDGET", 5_000_000)
    monkeypatch.setattr(cache, "MEMORY_PER_PHOTO_BYTE", 0)
    own = cache.Cache()
    own.get("split", bytes)
    for model in range(5):
        own.get(model, lambda: bytes(2_000_000))
    assert list(own._entries) == ["split", 3, 4]
