from functools import partial

import numpy as np
import streamlit as st

from facecore.explain import wording
from facecore.loading.export import dataset_zip
from facecore.loading.naming import clean_name
from facecore.ui import sidebar
from facecore.ui.navigation import open_page
from facecore.ui.views.people import card, skipped
from facecore.ui.widgets import components, controls, uploads

PEOPLE_A_PAGE = 4

workspace = open_page(
    "People", "Add your own people, and every page works on them. Please ask them first."
)
visitor = workspace.visitor
left, right = st.columns([2, 3], gap="large")

with left:
    source = controls.choice("Add from", ["Photos", "Camera", "Archive", "Folder"], "source")
    name = None
    if source in ("Photos", "Camera"):
        # A batch of files clears the name, so that the next batch cannot join this person.
        batch = visitor.upload_round if source == "Photos" else "camera"
        name = clean_name(st.text_input("Name", key=f"private name {batch}", max_chars=80))
        if source == "Camera":
            files = uploads.camera(workspace)
        else:
            files = uploads.uploader(workspace, "Photos of this person")
        if files and not name:
            st.info("Type the person's name above, and press Enter.", icon=":material/edit:")
    else:
        label = "A folder of people" if source == "Folder" else "A zip or tar, or named photos"
        files = uploads.uploader(workspace, label, folder=source == "Folder")
        st.caption(
            "Give each person a folder, or name the photos like `Ann_1.jpg` and `Ann (2).jpg`."
        )
    framing = uploads.footnote()
    if name != "":
        uploads.add_people(workspace, files, framing, name)
    skipped(visitor.skipped)

with right:
    with st.container():
        uploads.mend(workspace, of_people=True)
        if visitor.before_edit:
            st.button("Undo that change", icon=":material/undo:", on_click=visitor.undo)
    if people := visitor.people:
        st.markdown(
            f"**{wording.counted(len(people.people), 'person', 'people')}, "
            f"{wording.counted(len(people), 'photo')}**, "
            "kept in this browser tab. Under **Faces** in the sidebar, use them alone or with the "
            "others."
        )
        with st.container(horizontal=True):
            components.download("Download as a zip", "people.zip", partial(dataset_zip, people))
            sidebar.forget_button("people")
        names = sorted(people.people, key=lambda name: name != visitor.newest)
        page = controls.paged(len(names), PEOPLE_A_PAGE, f"private page {visitor.upload_round}")
        for person in names[page]:
            card(visitor, people, np.flatnonzero(people.labels == person).tolist())
    else:
        st.info(
            "Nobody here yet. Add about five photos of each person, from different moments and in "
            "different light. Then try a new photo on the Identify page.",
            icon=":material/group_add:",
        )
