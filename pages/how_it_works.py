import streamlit as st

from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.views import how_it_works
from facecore.ui.widgets import picker

workspace = open_page(
    "How it works", "Ten steps from a photo to a name, with the numbers of the faces now loaded."
)
models.face_space(workspace)
left, right = st.columns([7, 2], gap="large")
with right:
    pick = picker.pick(workspace, "Follow this face", "main")
tabs = left.tabs(list(how_it_works.CHAPTERS), key="chapter", on_change="rerun", bind="query-params")
for tab, chapter in zip(tabs, how_it_works.CHAPTERS.values(), strict=True):
    if tab.open:
        with tab:
            chapter(workspace, pick)
