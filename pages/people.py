import streamlit as st

from facecore.ui.navigation import open_page
from facecore.ui.views import people, upload
from facecore.ui.widgets import uploads

workspace = open_page(
    "People", "Add your own people, and every page works on them. Please ask them first."
)
visitor = workspace.visitor

door, outcome = st.columns(2, gap="large")
with door:
    uploads.door(visitor, "Drop photos, folders or archives, named or not", upload.read)
with outcome:
    if visitor.upload:
        upload.reading(visitor, visitor.upload)
    elif not visitor.people:
        st.info(
            "Nobody here yet. Add about five photos of each person, from different days, in one "
            "pile if you like. The faces are sorted into people, and you name each once.",
            icon=":material/group_add:",
        )

# Each part has its own container, so that one that comes or goes does not redraw the others.
with st.container():
    upload.which_face(visitor)
    upload.left_over(visitor)
with st.container():
    slots = people.groups(visitor)
with st.container():
    if faces := visitor.people:
        people.people(workspace, faces)
people.bar(visitor)
people.suggest(workspace, slots)
