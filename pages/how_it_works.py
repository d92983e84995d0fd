import streamlit as st

from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.views import how_it_works
from facecore.ui.widgets import controls, picker

workspace = open_page(
    "How it works", "Ten steps from a photo to a name, with the numbers of the faces now loaded."
)
models.face_space(workspace)
left, right = st.columns([7, 2], gap="large")
with right:
    test = workspace.split().test
    start = int(test[0]) if len(test) and not picker.uploads(workspace) else None
    pick = picker.pick(workspace, "Follow this face", start=start)
with left:
    chapter, tab = controls.tabs(list(how_it_works.CHAPTERS), "chapter")
with tab:
    how_it_works.CHAPTERS[chapter](workspace, pick)
