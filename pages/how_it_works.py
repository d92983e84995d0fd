import streamlit as st

from facecore.ui import lesson, picker
from facecore.ui.navigation import open_page

space = open_page(
    "How it works", "Ten steps from a photo to a name, with the numbers of the faces now loaded."
)
space.face_space()
left, right = st.columns([7, 2], gap="large")
with right:
    pick = picker.pick(space, "Follow this face", "main")
tabs = left.tabs(list(lesson.CHAPTERS), key="chapter", on_change="rerun", bind="query-params")
for tab, chapter in zip(tabs, lesson.CHAPTERS.values(), strict=True):
    if tab.open:
        with tab:
            chapter(space, pick)
