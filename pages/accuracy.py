import streamlit as st

from facecore.data.splits import UNTESTABLE
from facecore.ui.navigation import open_page
from facecore.ui.views import accuracy, identify
from facecore.ui.widgets import controls

workspace = open_page(
    "Accuracy", "How often the name is right, on photos that the method has never seen."
)
if workspace.faces.named.any():
    workspace = identify.with_names(workspace)
faces = workspace.faces

if max(faces.people.values()) < 2:
    remedy = " Or give the faces their names on the People page." * workspace.private
    st.info(UNTESTABLE + remedy, icon=":material/folder_shared:")
elif len(set(faces.names.tolist()) - {""}) < 2:
    st.info(
        "With one person, every answer would be right. Measuring accuracy needs two people or "
        "more.",
        icon=":material/group_add:",
    )
elif not len(workspace.split().test):
    st.info(
        "Every photo is a training photo. In the sidebar, train on fewer.", icon=":material/tune:"
    )
else:
    study = accuracy.study(workspace, with_controls=True)
    title, tab = controls.tabs(list(accuracy.TABS), "view")
    with tab:
        accuracy.TABS[title](study)
