import numpy as np
import streamlit as st

from facecore.data.bundled import CREDIT
from facecore.explain import pictures, wording
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.state import served_faces
from facecore.ui.widgets import controls, picker, show
from facecore.ui.widgets.show import Tile

PEOPLE_A_PAGE, PHOTOS_A_ROW = 5, 10
TERMS = 3

workspace = open_page(
    "Eigenfaces, from the photos up",
    "Every face is the **mean face** plus a mix of a few ghostly patterns, the **eigenfaces**. "
    "Here you can see them, rebuild a face from them, and use them to recognise people.",
)
faces, split = workspace.faces, workspace.split()

unnamed = int((~faces.named).sum())
equation = st.container()
left, right = st.columns([4, 6], gap="large")

with left:
    pick = picker.pick(workspace, "Face")
    st.markdown(
        "The mean face is what all the training photos share. The numbers are this face's "
        "**weights**: they tell it from the others. Choose another face, and only they change."
    )
    with st.grid(2, min_column_width=120):
        st.metric(
            "People",
            f"{len(faces.people) - unnamed:,}" if unnamed < len(faces) else "No names",
            border=True,
        )
        st.metric("Photos", f"{len(faces):,}", border=True)
        st.metric("Training and test", f"{len(split.train):,} + {len(split.test):,}", border=True)
        st.metric("Pixels in each", f"{faces.shape[1]} × {faces.shape[0]}", border=True)

with right:
    st.markdown(
        "**The photos.** Plain ones train; those :orange[**framed**] are kept for testing."
        if len(split.test)
        else "**The photos.** All of them train."
    )
    sheet = st.container()
    names = list(faces.people)
    if len(names) == len(faces) > 1:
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
    served = workspace.selection.served
    if served and not served_faces.PATH:
        st.caption(f"The {served_faces.NAME} faces: {CREDIT}.")
    elif served:
        st.text(served.reading)
        if served.skipped:
            left_out = wording.counted(len(served.skipped), "file")
            st.caption(f"{left_out} gave no face. `facecore info` lists them.")

# Last, so that with a large set the photos do not wait for the fit.
mean, leading = models.mean(workspace), models.leading(workspace, TERMS)
photo = models.prepared(workspace, pick.image)
weights = workspace.unit * (leading @ (photo.ravel() - mean))
terms = [("=", Tile(pictures.as_picture(mean, photo.shape), "the mean face"))]
for number, (weight, row) in enumerate(zip(weights, leading, strict=True), 1):
    factor = f"{'−' if weight < 0 else '+'} {wording.number(abs(weight))} ×"
    terms.append((factor, Tile(pictures.signed_picture(row, photo.shape), f"eigenface {number}")))
with equation:
    show.equation(Tile(photo, "this face"), terms, goes_on=workspace.most_components > TERMS)
