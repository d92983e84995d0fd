import streamlit as st

from facecore.explain import variance_charts, wording
from facecore.explain.wording import counted
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.widgets import canvas, charts, controls

workspace = open_page(
    "Variance",
    "The first few components hold most of what differs between faces. The rest is fine detail.",
)
model, chosen = models.face_space(workspace), models.kept_count(workspace)
shares, eigenvalues = model.explained_variance_ratio_, model.explained_variance_ * workspace.unit**2
rank, about = models.rank(workspace), models.about(workspace)

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    target = controls.slider("Variance target", "target", 50, 100, 90, format="%d%%")
    needed = models.count_for(workspace, target)
    count = needed or min(2 * len(shares), rank)
    st.button(
        f"Use {counted(count, 'component')}",
        type="primary",
        disabled=count == chosen,
        on_click=workspace.visitor.view.set,
        args=("components", count),
    )
st.markdown(
    f"**{target}%** of the variance takes **{counted(count, 'component')}**."
    if needed
    else f"The {len(shares):,} components found so far hold {wording.share(shares.sum())}. "
    f"{target}% takes more, which are found once you use them."
)

drawing = st.container()
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    log = controls.toggle("Logarithmic scale", "log")
    held = variance_charts.cumulative(shares, chosen, target / 100)
    scree = variance_charts.scree(eigenvalues, shares, chosen, log)
    charts.downloads(held, about, "Cumulative curve")
    charts.downloads(scree, about, "Scree plot and eigenvalues")
with drawing:
    canvas.variance(workspace, held, scree, target, log)

with st.container(horizontal=True):
    st.metric("Components in use", f"{chosen:,} of {rank:,}", border=True)
    st.metric("Variance that they hold", wording.share(shares[:chosen].sum()), border=True)
    st.metric("First eigenvalue", wording.eigenvalue(eigenvalues[0]), border=True)

with st.expander("What is being measured?"):
    st.markdown(
        "Each component is a direction in the space of all pictures. Its **eigenvalue** is the "
        "variance of the training photos along it, in squared pixel values, with $n - 1$ as the "
        "divisor. The scree plot shows each eigenvalue as a share of their sum. With $n$ photos, "
        "at most $n - 1$ are above zero, and their number is the **rank**"
        + (f": here {rank:,}." if rank == len(shares) else ".")
    )
st.caption(about)
