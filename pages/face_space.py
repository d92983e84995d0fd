from functools import partial

import streamlit as st

from facecore.explain import walkthrough, wording
from facecore.linalg.neighbors import distances, nearest
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.widgets import canvas, controls, picker, show, uploads
from facecore.ui.widgets.show import Tile

NEIGHBOURS = 6

workspace = open_page(
    "Face space",
    "A face's weights are its coordinates. Similar faces lie close, and every point is a face.",
)
faces, model = workspace.faces, models.face_space(workspace)
map_tab, mixer_tab, morph_tab = st.tabs(
    ["Map", "Mixer", "Morph"], key="explore", on_change="rerun", bind="query-params"
)

if map_tab.open:
    left, right = map_tab.columns([5, 2], gap="large")
    with right:
        pick = picker.pick(workspace, "Selected face", "main")
        weights = models.weights_of(workspace, pick.image)[None, : workspace.components]
        gaps = distances(weights, models.weights(workspace)[:, : workspace.components])[0]
        near = [i for i in nearest(gaps, NEIGHBOURS + 1).tolist() if i != pick.photo][:NEIGHBOURS]
        show.tiles([Tile(pick.image, "", outline=show.ACCENT, alt=pick.label)], most=130)
        st.caption(
            "Its neighbours, with their distances on "
            + wording.counted(workspace.components, "component")
        )
        show.tiles(
            [Tile(faces.images[i], faces.labels[i], wording.number(gaps[i])) for i in near],
            3,
            most=84,
        )
    with left:
        plot = st.container()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            names = ["across", "up", "depth"][
                : int(controls.choice("View", ["2D", "3D"], "map")[0])
            ]
            axes = [
                st.number_input(
                    name.title(),
                    1,
                    model.n_components_,
                    min(start, model.n_components_),
                    key=name,
                    bind="query-params",
                    width=125,
                )
                - 1
                for start, name in enumerate(names, 1)
            ]
            thumbnails = (
                controls.choice("Faces as", ["Thumbnails", "Points"], "marks") == "Thumbnails"
            )
        with plot:
            canvas.face_map(
                workspace,
                axes,
                picker.uploads(workspace),
                pick,
                near,
                thumbnails,
                partial(picker.choose, "main"),
            )
        st.caption(
            "Select a face. Photos of the same person are blue, and uploads orange."
            + (
                f" The map shows {canvas.MAP_PHOTOS} of the photos."
                if len(faces) > canvas.MAP_PHOTOS
                else ""
            )
        )

if mixer_tab.open:
    with mixer_tab:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            start = controls.choice("Start from", ["The mean", "A photo", "A random face"], "start")
            weights = 0 * model.explained_variance_
            if start == "A photo":
                weights = models.weights_of(workspace, picker.pick(workspace, "Face", "main").image)
            if start == "A random face":
                st.session_state.draws = st.session_state.get("draws", 0) + st.button("Another")
                weights = walkthrough.random_weights(
                    model.explained_variance_, st.session_state.draws
                )
        canvas.mixer(workspace, weights[: max(workspace.components, canvas.MIXER_SLIDERS)])

if morph_tab.open:
    left, right = morph_tab.columns([5, 2], gap="large")
    with right:
        ends = [
            picker.pick(workspace, "From", "main"),
            picker.pick(workspace, "To", "other", start=70),
        ]
        detail = st.toggle(
            "Add back what the eigenfaces miss", True, key="detail", bind="query-params"
        )
        st.caption("Two faces are two points. The morph walks the straight line between them.")
    with left:
        canvas.morph(workspace, ends, detail)

with st.expander("Put your own face in", icon=":material/add_a_photo:"):
    uploads.ask_for_photos(workspace)
uploads.mend(workspace)
