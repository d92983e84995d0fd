import streamlit as st

from facecore.explain import pictures, reconstruction, sheets, variance_charts, wording
from facecore.explain.reconstruction import SUBJECTS
from facecore.photos.images import png_bytes
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.widgets import canvas, charts, components, controls, picker, show, uploads

workspace = open_page(
    "Reconstruct",
    "Drag the slider, and watch a face grow out of the mean, one eigenface at a time.",
)
model, count = models.face_space(workspace), models.kept_count(workspace)
most, about = model.n_components_, models.about(workspace)
left, right = st.columns([5, 2], gap="large")

with left:
    with st.container():
        uploads.mend(workspace)
    drawing = st.container()
    with st.container(horizontal=True):
        pick = picker.pick(workspace, "Face")
        subject = controls.menu("Rebuild", list(SUBJECTS), "subject")
    photo = SUBJECTS[subject](pick.image)
    with drawing:
        canvas.rebuild(workspace, photo)

    errors = models.mean_errors(workspace)
    own = workspace.unit * model.reconstruction_errors(photo)
    side, usual = list(errors.items())[-1]
    here, typical, least = (
        wording.error(error, workspace.unit) for error in (own[count], usual[count], own[-1])
    )
    limit = "nothing of it is missing" if float(least) == 0 else f"an error of {least} stays"
    st.markdown(
        f"Its **distance from face space** is that error, **{here}**. The {side.lower()} average "
        f"{typical}." + f" With {wording.counted(most, 'component')}, {limit}." * (count < most)
    )

    strip = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = reconstruction.strip_counts(most)
        counts = controls.counts("The same at these counts", "counts", default, 0, most)
        components.download(
            "As one sheet",
            "reconstructions.png",
            lambda: sheets.strip(model, models.prepared(workspace, photo), counts, about),
        )
    rebuilt = pictures.reconstructions(model, photo, counts)
    tiles = [
        show.Tile(show.uri(face, exact=False), f"{number}", alt=f"Rebuilt from {number}")
        for face, number in zip(rebuilt, counts, strict=True)
    ]
    with strip:
        show.tiles(tiles, 8, least=58)

with right:
    uploads.ask_for_photos(workspace)
    with st.container(horizontal=True):
        components.download(
            "Picture",
            "reconstruction.png",
            lambda: png_bytes(pictures.reconstructions(model, photo, [count])[0]),
        )
        components.download(
            "GIF", "reconstruction.gif", lambda: pictures.build_up_gif(model, photo, count)
        )
    st.caption(
        "The error is the root mean square over all pixels. Compression counts the numbers for one "
        "more photo; the eigenfaces are stored once."
    )

every_photo = controls.expander("The error of training photos, and of test photos", "errors")
if every_photo.open:
    with every_photo:
        st.markdown(
            "The eigenfaces were made from the training photos, so they fit those best. The gap "
            "between the curves is what does not carry over to new photos."
            if len(errors) > 1
            else "There are no test photos to compare with. In the sidebar, train on fewer."
        )
        charts.draw(variance_charts.mean_errors(errors, count), about)
st.caption(about)
