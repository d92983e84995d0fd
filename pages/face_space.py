import streamlit as st

from facecore.explain import reconstruction, walkthrough, wording
from facecore.explain.chart import table_csv
from facecore.linalg.neighbors import distances, nearest
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.widgets import canvas, components, controls, picker, show, uploads
from facecore.ui.widgets.show import Tile

NEIGHBOURS = 6

workspace = open_page(
    "Face space",
    "A face's weights are its coordinates. Similar faces lie close, and every point is a face.",
)
faces, model = workspace.faces, models.face_space(workspace)
kept = wording.counted(models.kept_count(workspace), "component")
title, tab = controls.tabs(["Map", "Mixer", "Morph"], "explore")

if title == "Map":
    left, right = tab.columns([5, 2], gap="large")
    with right:
        pick = picker.pick(workspace, "Selected face")
        weights = models.weights_of(workspace, pick.image)[None, : workspace.components]
        everyone = models.weights(workspace)[:, : workspace.components]
        gaps = distances(weights, everyone)[0]
        near = [i for i in nearest(gaps, NEIGHBOURS + 1).tolist() if i != pick.photo][:NEIGHBOURS]
        show.tiles([Tile(pick.image, "", outline=show.ACCENT, alt=pick.label)], most=130)
        st.caption(f"Its neighbours, with their distances on {kept}")
        tiles = [
            Tile(faces.images[i], faces.labels[i], wording.number(workspace.unit * gaps[i]))
            for i in near
        ]
        show.tiles(tiles, 3, most=84)
    with left:
        plot = st.container()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            solid = controls.choice("View", ["2D", "3D"], "map") == "3D"
            axes = [
                controls.count(name.title(), name, model.n_components_, start, width=125) - 1
                for start, name in enumerate(["across", "up", "depth"][: 2 + solid], 1)
            ]
            marks = controls.choice("Faces as", ["Thumbnails", "Points"], "marks")
        with plot:
            own = picker.uploads(workspace)
            canvas.face_map(workspace, axes, own, pick, near, marks == "Thumbnails")
        st.caption(
            "Select a face. Photos of the same person are blue, and uploads orange."
            + f" The map shows {canvas.MAP_PHOTOS} of the photos."
            * (len(faces) > canvas.MAP_PHOTOS)
        )

        components.download(
            "Every photo's weights as CSV",
            "weights.csv",
            lambda: table_csv(
                reconstruction.weights_table(faces, workspace.split(), workspace.unit * everyone),
                models.about(workspace),
            ),
        )

if title == "Mixer":
    with tab:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            starts = ["The mean", "A photo", "A random face"]
            start = controls.choice("Start from", starts, "start", resets=["mix"])
            weights = 0 * model.explained_variance_
            if start == "A photo":
                pick = picker.pick(workspace, "Face", resets=["mix"])
                weights = models.weights_of(workspace, pick.image)
            if start == "A random face":
                seed = controls.number("Number", "random", 1, 10**6, 1, width=140, resets=["mix"])
                weights = walkthrough.random_weights(model.explained_variance_, seed)
        canvas.mixer(workspace, weights[: max(workspace.components, canvas.MIXER_SLIDERS)])

if title == "Morph":
    left, right = tab.columns([5, 2], gap="large")
    with right:
        ends = [picker.pick(workspace, "From"), picker.pick(workspace, "To", "to", start=70)]
        detail = controls.toggle("Add back what the eigenfaces miss", "detail")
        st.caption(
            "With the rest added back, any number of components gives the same picture: one photo "
            "fading into the other."
            if detail
            else f"Two faces are two points on {kept}. The morph walks the line between them."
        )
    with left:
        canvas.morph(workspace, ends, detail)

with st.expander("Put your own face in", icon=":material/add_a_photo:"):
    uploads.ask_for_photos(workspace)
uploads.mend(workspace)
