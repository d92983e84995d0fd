"""A visitor's people, as the People page lists them."""

from collections.abc import Sequence

import streamlit as st

from facecore.data.dataset import Dataset, Skipped
from facecore.errors import FacecoreError
from facecore.explain import wording
from facecore.loading.export import csv_bytes
from facecore.ui.state import housekeeping
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import components, controls, show

PHOTOS_A_PAGE = 12
MOST_ROWS = 8


def card(visitor: Visitor, people: Dataset, photos: list[int]) -> None:
    name = str(people.labels[photos[0]])
    # With the digest in every key, a second click on a button that has gone cannot hit another
    # photo.
    key = f"private {people.digest[:12]} {photos[0]}"

    def rename() -> None:
        try:
            visitor.rename(name, st.session_state[f"{key} name"])
        except FacecoreError as error:
            visitor.notices.append(str(error))

    def drop(indices: list[int]) -> None:
        if visitor.people is people:
            visitor.drop(indices)
            housekeeping.collect_soon()

    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(name, width="stretch")
            with st.popover(
                "Rename", type="tertiary", icon=":material/edit:", key=f"{key} popover"
            ):
                st.text_input("New name", name, 80, key=f"{key} name", on_change=rename)
                st.caption("A name that is taken joins the two people.")
            st.button(
                "Remove",
                type="tertiary",
                icon=":material/person_remove:",
                key=f"{key} remove",
                on_click=drop,
                args=(photos,),
            )
        grid = st.grid(min_column_width=76)
        for index in photos[controls.paged(len(photos), PHOTOS_A_PAGE, f"{key} page")]:
            with grid.container(gap=None, horizontal_alignment="center"):
                show.tiles(
                    [show.Tile(people.images[index], "", alt=f"{name}: {people.files[index]}")]
                )
                st.button(
                    "Drop",
                    type="tertiary",
                    key=f"{key} drop {index}",
                    on_click=drop,
                    args=([index],),
                )
        if len(photos) < 5:
            st.caption("More photos help: about five, in different light.")


def skipped(entries: Sequence[Skipped]) -> None:
    if not entries:
        return
    with st.expander(f"{wording.counted(len(entries), 'file')} skipped", expanded=True):
        st.text("\n".join(f"{entry.file}: {entry.reason}" for entry in entries[:MOST_ROWS]))
        components.download(
            "The whole list",
            "skipped.csv",
            lambda: csv_bytes(["file", "reason"], (e[:2] for e in entries)),
        )
