"""Streamlit's controls, each showing one entry of the view. `name` is its name in the URL."""

import itertools
import math
import re
import time
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from facecore.errors import FacecoreError
from facecore.evaluation.exercises import LEAST_THRESHOLD
from facecore.explain import MOST_NEIGHBOURS
from facecore.explain.reconstruction import up_to
from facecore.methods import METHODS, Settings, default_method
from facecore.ui.state.view import View, one_of, within
from facecore.ui.state.visitor import Visitor

T = TypeVar("T")

MOST_COUNTS = 40  # in a typed list
RATES = ["0.1%", "0.5%", "1%", "2%", "5%", "10%", "20%"]

# Not from 0: a browser that outlived a restart still sends the values of the old server's widgets.
_serials = itertools.count(time.time_ns() // 1000)


class _Mounted(NamedTuple):
    key: str
    initial: Any
    bounds: Hashable


def view() -> View:
    return Visitor.current().view


def bound(
    name: str,
    value: object,
    draw: Callable[..., T],
    bounds: Hashable = None,
    write: Callable[[Any], None] | None = None,
    resets: Sequence[str] = (),
) -> T:
    """Draw a widget that shows `value`, and that writes to the view when the visitor uses it.

    Where the value or its bounds have changed by other means, a new widget takes the old one's
    place. Setting the old one instead is lost if the run is interrupted, and the browser would then
    send the stale value back as if the visitor had chosen it.
    """
    state, slot = st.session_state, f"{name} widget"
    old = state.get(slot)
    if not old or old.key not in state or (state[old.key], old.bounds) != (value, bounds):
        state[slot] = _Mounted(f"{name} {next(_serials)}", value, bounds)
    key, initial, _ = state[slot]

    def hear() -> None:
        if getattr(state.get(slot), "key", None) != key:  # a late message from a replaced widget
            return
        view().drop(*resets)
        write(state[key]) if write else view().set(name, state[key])

    return draw(initial, key=key, on_change=hear)


def slider(label: str, name: str, least: Any, most: Any, default: Any, **options: Any) -> Any:
    value = view().get(name, default, within(least, most))
    bound(name, value, lambda v, **own: st.slider(label, least, most, v, **own, **options))
    return value


def number(
    label: str,
    name: str,
    least: int,
    most: int,
    default: Any,
    resets: Sequence[str] = (),
    **options: Any,
) -> Any:
    """A default of None lets the field be empty."""

    def draw(initial: int | None, key: str, **own: Any) -> None:
        if default is None:  # Streamlit lets a field be emptied only if it was made empty
            st.session_state.setdefault(key, initial)
        made = None if default is None else initial
        st.number_input(label, least, most, made, key=key, **own, **options)

    value = view().get(name, default, within(least, most))
    bound(name, value, draw, resets=resets)
    return value


def capped(name: str, most: int, default: int = 1, least: int = 1) -> int:
    """A count whose end depends on the photos. A higher one is kept until they allow it."""
    return min(view().get(name, default, within(least, math.inf)), most)


def count(label: str, name: str, most: int, default: int = 1, **options: Any) -> int:
    """A field for a `capped` count."""
    value = capped(name, most, default)
    bound(name, value, lambda v, **own: st.number_input(label, 1, most, v, **own, **options), most)
    return value


def text(label: str, name: str, default: str = "", **options: Any) -> None:
    """A field for an entry that its caller has read, and so has checked."""
    value = view().get(name, default, str)

    def draw(initial: str, **own: Any) -> None:
        st.text_input(label, initial, **own, **options)

    bound(name, value, draw, write=lambda typed: view().set(name, typed.strip() or None))


def counts(label: str, name: str, default: Sequence[int], least: int, most: int) -> list[int]:
    """A field for a list of counts. One beyond `most` stands for that."""
    chosen = up_to(most, typed_counts(name, least))
    text(label, name, ", ".join(map(str, default)), placeholder="Such as 5, 10, 50")
    return chosen or list(default)


def typed_counts(name: str, least: int) -> tuple[int, ...]:
    def parse(typed: str) -> tuple[int, ...]:
        try:
            numbers = {*map(within(least, math.inf), re.findall(r"[^\s,;]+", typed))}
        except ValueError:
            raise FacecoreError(
                f"Counts are whole numbers from {least}, as in 5, 10, 50."
            ) from None
        return tuple(sorted(numbers)[:MOST_COUNTS])

    return view().get(name, (), parse)


def threshold() -> float:
    """The one that was typed, or else 0."""
    return view().get("threshold", 0.0, within(LEAST_THRESHOLD, 1e12))


def toggle(label: str, name: str, default: bool = False, **options: Any) -> bool:
    value = view().get(name, default, one_of([False, True]))
    bound(name, value, lambda v, **own: st.toggle(label, v, **own, **options))
    return value


def choice(
    label: str,
    options: Sequence[str],
    name: str,
    default: str | None = None,
    resets: Sequence[str] = (),
) -> str:
    """One of a few of our own words. Choosing one returns the entries in `resets` to defaults."""
    value = view().get(name, default or options[0], one_of(options))

    def draw(initial: str, **own: Any) -> None:
        st.segmented_control(label, options, default=initial, required=True, wrap=True, **own)

    bound(name, value, draw, tuple(options), resets=resets)
    return value


def menu(
    label: str, options: Sequence[str], name: str, resets: Sequence[str] = (), **more: Any
) -> str:
    """Like `choice`, in less room."""
    value = view().get(name, options[0], one_of(options))

    def draw(initial: str, **own: Any) -> None:
        st.selectbox(label, options, options.index(initial), **own, **more)

    bound(name, value, draw, tuple(options), resets=resets)
    return value


def tabs(titles: Sequence[str], name: str) -> tuple[str, Any]:
    """The title of the open tab, and its container. The others stay empty."""
    value = view().get(name, titles[0], one_of(titles))
    containers = bound(name, value, lambda v, **own: st.tabs(titles, default=v, **own))
    return value, containers[titles.index(value)]


def expander(label: str, name: str, **options: Any) -> Any:
    """Its `open` tells whether there is any need to fill it."""
    value = view().get(name, False, one_of([False, True]))
    return bound(name, value, lambda v, **own: st.expander(label, v, **own, **options))


def paged(count: int, per_page: int, name: str) -> slice:
    pages = max(-(-count // per_page), 1)
    page = capped(name, pages)
    if pages > 1:
        bound(name, page, lambda v, **own: st.pagination(pages, default=v, **own), pages)
    return slice((page - 1) * per_page, page * per_page)


def method_choice(name: str, default: str, resets: Sequence[str] = ()) -> str:
    methods = {method.title: key for key, method in METHODS.items()}
    method = methods[choice("Method", list(methods), name, METHODS[default].title, resets)]
    st.caption(METHODS[method].summary)
    return method


def recognizer_choice() -> str:
    """Each method has its own scale of distances, so a typed threshold goes with it."""
    return method_choice("method", default_method(), resets=["threshold"])


def neighbours() -> int:
    return slider("Neighbours", "neighbours", 1, MOST_NEIGHBOURS, Settings.n_neighbors)


def rate_choice() -> float:
    rate = view().get("strangers", "1%", one_of(RATES))
    about = "The threshold's false-accept rate. A higher one turns fewer members away."
    label = "Strangers who may get a name"
    bound("strangers", rate, lambda v, **own: st.select_slider(label, RATES, v, help=about, **own))
    return float(rate.removesuffix("%")) / 100
