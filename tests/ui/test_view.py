import pytest

from facecore.ui.state.view import View, one_of, within


def test_a_link_repeats_the_view_but_for_what_is_private():
    view, other = View(), View()
    view.set("log", True)
    view.set("face", "upload 1", private=True)
    view.set("private page", 3)
    other.follow(view.link())
    assert view.link() == {"log": "true"}
    assert other.get("log", False, one_of([False, True])) is True
    view.follow({})
    assert ("log" in view, "face" in view) == (False, True)
    view.forget()
    assert not any(name in view for name in ("face", "private page"))


def test_a_default_stays_out_of_the_link():
    view = View()
    view.follow({"count": "5"})
    assert view.get("count", 100, within(1, 400)) == 5
    view.set("count", 100)
    assert view.link() == {}


@pytest.mark.parametrize("text", ["", "0", "11", "1.5", "nan", "1e3", "<b>", "9" * 5000])
def test_nonsense_gives_the_default_and_is_noted(text):
    view = View()
    view.follow({"count": text})
    assert view.get("count", 3, within(1, 10)) == 3
    assert (view.link(), list(view.refused)) == ({}, ["count"])
