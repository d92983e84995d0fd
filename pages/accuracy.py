import streamlit as st

from facecore.data.splits import UNTESTABLE
from facecore.linalg.neighbors import METRICS
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.views import accuracy
from facecore.ui.widgets import controls

VIEWS = {
    "Settings": accuracy.settings_view,
    "Mistakes": accuracy.mistakes_view,
    "Other splits": accuracy.splits_view,
    "Methods": accuracy.methods_view,
    "Training photos": accuracy.training_view,
    "Strangers": accuracy.strangers_view,
}

workspace = open_page(
    "Accuracy", "How often the name is right, on photos that the method has never seen."
)

if max(workspace.faces.people.values()) < 2:
    st.info(UNTESTABLE, icon=":material/folder_shared:")
elif not len(workspace.split().test):
    st.info(
        "Every photo is a training photo. In the sidebar, train on fewer.", icon=":material/tune:"
    )
else:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        neighbors = controls.neighbours()
        metric = controls.menu("Distance", [m.title() for m in METRICS], "distance", width=130)
        about = "They often hold the lighting, and not the person."
        skip = controls.number(
            "Drop the first", "drop", 0, models.MOST_DROPPED, 0, help=about, width=130
        )
    title, tab = controls.tabs(list(VIEWS), "view")
    with tab:
        VIEWS[title](accuracy.Study(workspace, neighbors, metric.lower(), skip))
