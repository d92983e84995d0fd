import numpy as np
import streamlit as st

from facecore.data.bundled import CREDIT
from facecore.explain import pictures
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.state import served_faces
from facecore.ui.widgets import controls, picker, show
from facecore.ui.widgets.show import Tile

PEOPLE_A_PAGE, PHOTOS_A_ROW = 5, 10

workspace = open_page(
    "Eigenfaces, from the photos up",
    "Every face is the **mean face** plus a mix of a few ghostly patterns, the **eigenfaces**. "
    "Here you can see them, rebuild a face from them, and use them to recognise people.",
)
faces, split = workspace.faces, workspace.split()
left, right = st.columns([4, 6], gap="large")

with left:
    equation = st.container()
    pick = picker.pick(workspace, "Face")
    photo = models.prepared(workspace, pick.image)
    difference = pictures.signed_picture(
        photo.ravel() - models.mean(workspace), workspace.image_shape
    )
    with equation:
        show.tiles(
            [
                Tile(photo, "A face"),
                Tile(
                    pictures.as_picture(models.mean(workspace), workspace.image_shape),
                    "− the mean face",
                ),
                Tile(difference, "= what is its own"),
            ]
        )
    st.markdown(
        "The mean face is what all the training photos share. Take it away, and what is left "
        "tells this face from the others. Eigenfaces describe that part."
    )
    with st.grid(2, min_column_width=120):
        st.metric("People", f"{len(faces.people):,}", border=True)
        st.metric("Photos", f"{len(faces):,}", border=True)
        st.metric("Training and test", f"{len(split.train):,} + {len(split.test):,}", border=True)
        st.metric("Pixels in each", f"{faces.shape[1]} × {faces.shape[0]}", border=True)

with right:
    st.markdown("**The photos.** Plain ones train; those :orange[**framed**] are kept for testing.")
    sheet = st.container()
    names = list(faces.people)
    if len(names) == len(faces):
        st.caption("No two photos share a name, so each is its own person.")
        shown = range(len(faces))[controls.paged(len(faces), 24, "sheet")]
        with sheet:
            show.tiles([Tile(faces.images[i], faces.labels[i]) for i in shown], 6, least=70)
    else:
        rows = []
        for name in names[controls.paged(len(names), PEOPLE_A_PAGE, "sheet")]:
            own = np.flatnonzero(faces.labels == name)
            spread = np.unique(np.linspace(0, len(own) - 1, PHOTOS_A_ROW).round().astype(int))
            row = [
                Tile(
                    show.uri(faces.images[i], exact=False),
                    "",
                    outline=show.WARM if i in split.test else None,
                    alt=workspace.photo_labels()[i],
                )
                for i in own[spread]
            ]
            rows.append(
                (name if len(own) == len(row) else f"{name} ({len(row)} of {len(own)})", row)
            )
        with sheet:
            show.contact_sheet(rows, PHOTOS_A_ROW)
    if not served_faces.PATH:
        st.caption(f"Bundled photos: {CREDIT}.")
    elif faces.skipped:
        st.caption(f"{len(faces.skipped):,} files gave no face. `facecore info` lists them.")
