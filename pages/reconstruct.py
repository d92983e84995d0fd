import streamlit as st

from facecore.explain import pictures
from facecore.photos.images import png_bytes
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.widgets import canvas, components, picker, show, uploads

STRIP = (1, 5, 10, 25, 50, 100, 200)

workspace = open_page(
    "Reconstruct",
    "Drag the slider, and watch a face grow out of the mean, one eigenface at a time.",
)
model = models.face_space(workspace)
left, right = st.columns([5, 2], gap="large")

with right:
    pick = picker.pick(workspace, "Face")
    trained = pick.photo is not None and pick.photo in workspace.split().train
    st.caption(
        "The eigenfaces were made from this photo, so enough of them bring it back exactly."
        if trained
        else "The eigenfaces have never seen this photo, so some error always stays."
    )
    uploads.ask_for_photos(workspace)
    with st.container(horizontal=True):
        components.download(
            "Picture",
            "reconstruction.png",
            lambda: png_bytes(
                pictures.reconstructions(model, pick.image, [workspace.components])[0]
            ),
        )
        components.download(
            "GIF",
            "reconstruction.gif",
            lambda: pictures.build_up_gif(model, pick.image, workspace.components),
        )

with left:
    with st.container():
        uploads.mend(workspace)
    canvas.rebuild(workspace, pick)
    counts = [*(count for count in STRIP if count < model.n_components_), model.n_components_]
    rebuilt = pictures.reconstructions(model, pick.image, counts)
    strip = [
        show.Tile(show.uri(face, exact=False), f"{count}", alt=f"The face from {count} components")
        for face, count in zip(rebuilt, counts, strict=True)
    ]
    show.tiles(strip, 8, least=70)
    st.caption(
        "The same face at fixed numbers of components. The error is the root mean square over all "
        "pixels. Compression counts numbers for one more photo; the eigenfaces are stored once."
    )
