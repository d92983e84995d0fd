import streamlit as st

from facecore.explain import pictures
from facecore.loading.export import zipped
from facecore.methods.features import describe
from facecore.recognition.gallery import enrol
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.widgets import controls, show
from facecore.ui.widgets.components import download
from facecore.ui.widgets.show import Tile

A_PAGE = 18
DEVIATIONS = range(-3, 4)

workspace = open_page(
    "Eigenfaces",
    "Each one is a way in which faces differ. The first are about light and hair; later ones, "
    "details.",
)
faces, train, model = workspace.faces, workspace.split().train, models.face_space(workspace)
shares = model.explained_variance_ratio_
left, right = st.columns([1, 1], gap="large")

with right:
    with st.container(horizontal=True):
        basis = controls.choice("Basis", ["Eigenfaces", "Fisherfaces"], "basis")
        colour = controls.choice("Colours", ["Grey", "Diverging"], "colours") == "Diverging"
    if basis == "Eigenfaces":
        components = model.components_[: workspace.components]
    else:
        st.caption("These directions part the people best, where eigenfaces part the photos.")
        settings = models.settings(workspace, "fisherfaces")
        components = workspace.work(
            "Finding the Fisherfaces",
            None,
            lambda _: enrol(describe(faces.images[train], settings), faces.labels[train], settings),
        ).components

    def tile(i: int) -> Tile:
        number, alt = f"{i + 1}", f"{basis[:-1]} {i + 1}"
        if basis == "Eigenfaces":
            return Tile(
                show.eigenface_uri(workspace, i, colour), number, f"{shares[i]:.2%}", alt=alt
            )
        picture = pictures.signed_picture(components[i], workspace.image_shape, colour=colour)
        return Tile(picture, number, alt=alt)

    gallery = st.container()
    page = controls.paged(len(components), A_PAGE, f"{basis.lower()}_page")
    with gallery:
        show.tiles([tile(i) for i in range(len(components))[page]], 6, least=54)
    download(
        f"All {len(components)} as a zip of PNGs",
        f"{basis.lower()}.zip",
        lambda: zipped(
            pictures.basis_files(
                model.mean_,
                components,
                workspace.image_shape,
                colour=colour,
                stem=basis.lower()[:-1],
            )
        ),
    )

with left:
    index = controls.count("Eigenface", "eigenface", len(shares)) - 1
    order = train[models.weights(workspace)[train, index].argsort()]
    enlarged = pictures.signed_picture(
        model.components_[index], workspace.image_shape, colour=colour
    )
    show.flanked(
        Tile(faces.images[order[0]], "Least of it", faces.labels[order[0]]),
        Tile(enlarged, f"Eigenface {index + 1}", f"{shares[index]:.2%} of the variance"),
        Tile(faces.images[order[-1]], "Most of it", faces.labels[order[-1]]),
    )
    st.markdown("**The mean face, moved along it** by standard deviations")
    moved = pictures.along(
        model.mean_,
        model.explained_variance_[index] ** 0.5 * model.components_[index],
        DEVIATIONS,
        workspace.image_shape,
    )
    show.tiles(
        [
            Tile(face, f"{step:+} σ" if step else "mean")
            for face, step in zip(moved, DEVIATIONS, strict=True)
        ]
    )
    st.caption(
        f"{'Orange' if colour else 'Light'} parts grow brighter with the weight, and "
        f"{'blue' if colour else 'dark'} parts darker."
    )
