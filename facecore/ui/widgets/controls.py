"""Controls that several pages use."""

from collections.abc import Sequence

import streamlit as st

from facecore.methods import METHODS

MOST_NEIGHBOURS = 9


def choice(label: str, options: Sequence[str], key: str, default: str | None = None) -> str:
    """One of a few of our own words, kept in the URL."""
    return st.segmented_control(
        label, options, default=default or options[0], required=True, key=key, bind="query-params"
    )


def method_choice(key: str, default: str) -> str:
    names = {method.title: name for name, method in METHODS.items()}
    name = names[choice("Method", list(names), key, METHODS[default].title)]
    st.caption(METHODS[name].summary)
    return name


def neighbours() -> int:
    return st.slider("Neighbours", 1, MOST_NEIGHBOURS, 3, key="neighbours", bind="query-params")


def rate_choice() -> float:
    rates = ["0.1%", "0.5%", "1%", "2%", "5%", "10%", "20%"]
    about = "The threshold's false-accept rate. A higher one turns fewer members away."
    label = "Strangers who may get a name"
    rate = st.select_slider(label, rates, "1%", key="strangers", help=about, bind="query-params")
    return float(str(rate).removesuffix("%")) / 100


def paged(count: int, per_page: int, key: str) -> slice:
    pages = -(-count // per_page)
    page = st.pagination(pages, key=key, max_visible_pages=7) if pages > 1 else 1
    return slice((page - 1) * per_page, page * per_page)
