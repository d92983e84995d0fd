import numpy as np
import streamlit as st

from facecore.explain import pictures, sheets, wording
from facecore.explain.bases import BASES
from facecore.loading.export import zipped
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.widgets import canvas, components, controls, picker, show
from facecore.ui.widgets.show import Tile

A_PAGE = 18
DEVIATIONS = range(-3, 4)
FIRST_COUNT = 18  # of a basis without an order, which is fitted anew for each count
FIRST_ON_SHEET, MOST_ON_SHEET = 15, 399

workspace = open_page(
    "Eigenfaces",
    "Each one is a way in which faces differ. The first tend to be about light and hair, "
    "and later ones about details.",
)
faces, train, model = workspace.faces, workspace.split().train, models.face_space(workspace)
shape = workspace.image_shape


def fitted_count() -> int:
    return controls.count("How many", "count", model.n_components_, FIRST_COUNT, width=130)


with st.container(horizontal=True, vertical_alignment="bottom"):
    title = controls.choice("Basis", list(BASES), "basis", resets=["eigenface"])
    kind = BASES[title]
    diverging = not faces.colour and (
        controls.choice("Colours", ["Grey", "Diverging"], "colours") == "Diverging"
    )
    count = None if kind.ordered else fitted_count()
    basis = models.basis(workspace, title, count)
    chosen = controls.count(kind.noun, "eigenface", len(basis.components), width=130)
is_taught = basis.components is model.components_
shown = basis.components[: workspace.components] if is_taught else basis.components
about = workspace.about(f"{title}, {wording.counted(len(shown), 'component')}")
left, right = st.columns(2, gap="large")


def share(index: int) -> str:
    return f"{model.explained_variance_ratio_[index]:.2%}" if is_taught else ""


with left:
    component, weights = basis.components[chosen - 1], basis.weights[:, chosen - 1]
    least, most = train[weights.argmin()], train[weights.argmax()]
    show.flanked(
        Tile(faces.images[least], "Least of it", faces.labels[least]),
        Tile(
            pictures.signed_picture(component, shape, colour=diverging),
            f"{kind.noun} {chosen}",
            f"{share(chosen - 1)} of the variance" * is_taught,
        ),
        Tile(faces.images[most], "Most of it", faces.labels[most]),
    )
    st.markdown("**The mean face, moved along it** by standard deviations")
    moved = pictures.along(basis.mean, np.std(weights, ddof=1) * component, DEVIATIONS, shape)
    steps = [f"{step:+} σ" if step else "mean" for step in DEVIATIONS]
    show.tiles([Tile(face, step) for face, step in zip(moved, steps, strict=True)])
    st.caption(
        f"{'Orange' if diverging else 'Light'} parts grow brighter with the weight"
        + f", and {'blue' if diverging else 'dark'} parts darker" * (not basis.additive)
        + "."
    )


def tile(index: int) -> Tile:
    picture = (
        show.eigenface_uri(workspace, index, diverging)
        if is_taught
        else pictures.signed_picture(shown[index], shape, colour=diverging)
    )
    return Tile(picture, f"{index + 1}", share(index), alt=f"{kind.noun} {index + 1}")


with right:
    gallery = st.container()
    page = range(len(shown))[controls.paged(len(shown), A_PAGE, f"{title.lower()}_page")]
    with gallery:
        canvas.gallery({index + 1: tile(index) for index in page}, "eigenface", chosen)
    st.caption(f"{kind.summary} Select one to enlarge it.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = controls.count(
            "The first", "sheet_of", min(len(shown), MOST_ON_SHEET), FIRST_ON_SHEET, width=120
        )
        components.download(
            "As one sheet",
            f"{title.lower()}.png",
            lambda: sheets.basis_sheet(
                basis.mean, shown[:first], shape, kind.noun, about, diverging
            ),
        )
        files = pictures.basis_files(
            basis.mean, shown, shape, colour=diverging, stem=kind.noun.lower()
        )
        components.download("All as a zip of PNGs", f"{title.lower()}.zip", lambda: zipped(files))

comparison = controls.expander("Rebuild one face from each basis", "compare")
if comparison.open:
    with comparison:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            photo = models.prepared(workspace, picker.pick(workspace, "Face").image)
            count = count or fitted_count()
        tiles = [Tile(photo, "The photo")]
        for name, other in models.bases(workspace, count).items():
            rebuilt = other.rebuilt(photo.ravel(), count)
            error = workspace.unit * np.sqrt(np.mean((rebuilt - photo.ravel()) ** 2))
            used = min(count, len(other.components))
            detail = f"{used}, error {wording.error(error, workspace.unit)}"
            tiles.append(Tile(pictures.as_picture(rebuilt, shape), name, detail))
        show.tiles(tiles, least=90)
        st.caption(
            "Over the training photos, no basis of that size has less squared error than the "
            "eigenfaces. ICA spans the same space, and so gives the same picture."
        )
st.caption(about)
