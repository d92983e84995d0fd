import streamlit as st

from facecore.data.splits import UNTESTABLE
from facecore.linalg.neighbors import METRICS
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
    left, right = st.columns([5, 1], gap="medium")
    tabs = left.tabs(list(VIEWS), key="view", on_change="rerun", bind="query-params")
    with right:
        st.markdown("**For eigenfaces**")
        neighbors = controls.neighbours()
        metric = st.selectbox(
            "Distance", [m.title() for m in METRICS], key="distance", bind="query-params"
        )
        skip = st.number_input(
            "Drop the first components",
            0,
            10,
            key="drop",
            bind="query-params",
            help="They often hold the lighting, and not the person.",
        )
    study = accuracy.Study(workspace, neighbors, metric.lower(), skip)
    for tab, view in zip(tabs, VIEWS.values(), strict=True):
        if tab.open:
            with tab:
                view(study)
