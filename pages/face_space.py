from functools import partial

import streamlit as st

from facecore.explain import walkthrough
from facecore.linalg.neighbors import distances, nearest
from facecore.ui.navigation import open_page
from facecore.ui.widgets import canvas, controls, picker, show, uploads
from facecore.ui.widgets.show import Tile

NEIGHBOURS = 6

space = open_page(
    "Face space",
    "A face's weights are its coordinates. Similar faces lie close, and every point is a face.",
)
faces, model = space.faces, space.face_space()
map_tab, mixer_tab, morph_tab = st.tabs(
    ["Map", "Mixer", "Morph"], key="explore", on_change="rerun", bind="query-params"
)

if map_tab.open:
    left, right = map_tab.columns([5, 2], gap="large")
    with right:
        pick = picker.pick(space, "Selected face", "main")
        weights = space.weights_of(pick.image)[None, : space.components]
        gaps = distances(weights, space.weights()[:, : space.components])[0]
        near = [i for i in nearest(gaps, NEIGHBOURS + 1).tolist() if i != pick.photo][:NEIGHBOURS]
        show.tiles([Tile(pick.image, "", outline=show.ACCENT, alt=pick.label)], most=130)
        st.caption(
            f"Its neighbours, with their distances on {show.counted(space.components, 'component')}"
        )
        show.tiles(
            [Tile(faces.images[i], faces.labels[i], show.number(gaps[i])) for i in near], 3, most=84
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
                space,
                axes,
                picker.uploads(space),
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
                weights = space.weights_of(picker.pick(space, "Face", "main").image)
            if start == "A random face":
                st.session_state.draws = st.session_state.get("draws", 0) + st.button("Another")
                weights = walkthrough.random_weights(
                    model.explained_variance_, st.session_state.draws
                )
        canvas.mixer(space, weights[: max(space.components, canvas.MIXER_SLIDERS)])

if morph_tab.open:
    left, right = morph_tab.columns([5, 2], gap="large")
    with right:
        ends = [picker.pick(space, "From", "main"), picker.pick(space, "To", "other", start=70)]
        detail = st.toggle(
            "Add back what the eigenfaces miss", True, key="detail", bind="query-params"
        )
        st.caption("Two faces are two points. The morph walks the straight line between them.")
    with left:
        canvas.morph(space, ends, detail)

with st.expander("Put your own face in", icon=":material/add_a_photo:"):
    uploads.ask_for_photos(space)
uploads.mend(space)
