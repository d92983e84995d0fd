import streamlit as st

from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.views import how_it_works
from facecore.ui.widgets import controls, picker

workspace = open_page(
    "How it works", "Ten steps from a photo to a name, with the numbers of the faces now loaded."
)
models.face_space(workspace)
titles, test = list(how_it_works.CHAPTERS), workspace.split().test
# A training photo would find itself, and vote for itself.
start = int(test[0]) if len(test) and not picker.uploads(workspace) else None

title, tab = controls.tabs(titles, "chapter")
with tab:
    if title == titles[0]:
        how_it_works.toy(workspace)
    else:
        with st.container(width=420):
            pick = picker.pick(workspace, "Follow this face", start=start)
        how_it_works.STEPS[title](workspace, pick)
    for following in titles[titles.index(title) + 1 :][:1]:
        st.button(
            f"Read on: {following}",
            type="primary",
            icon=":material/arrow_forward:",
            icon_position="right",
            on_click=how_it_works.read_on,
            args=(workspace.visitor, following),
        )
