import streamlit as st

from facecore.explain import wording
from facecore.ui import models
from facecore.ui.navigation import open_page
from facecore.ui.widgets import charts, controls

workspace = open_page(
    "Variance",
    "The first few components hold most of what differs between faces. The rest is fine detail.",
)
model = models.face_space(workspace)
shares = model.explained_variance_ratio_
chosen = min(workspace.components, len(shares))

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    target = controls.slider("Variance target", "target", 50, 100, 90, format="%d%%")
    needed = model.components_for(target / 100)
    count = needed or len(shares)
    st.button(
        f"Use {wording.counted(count, 'component')}",
        type="primary",
        disabled=count == chosen,
        on_click=workspace.visitor.view.set,
        args=("components", count),
    )
st.markdown(
    f"**{target}%** of the variance takes **{wording.counted(count, 'component')}**."
    if needed
    else f"The {count} components computed here hold {shares.sum():.1%}, short of {target}%."
)

left, right = st.columns(2, gap="large")
with left:
    charts.cumulative(shares, chosen, target / 100)
with right:
    chart = st.container()
    log = controls.toggle("Logarithmic scale", "log")
    with chart:
        charts.scree(shares, chosen, log)

with st.container(horizontal=True):
    st.metric("Components in use", f"{chosen} of {len(shares)}", border=True)
    st.metric("Variance that they hold", f"{shares[:chosen].sum():.1%}", border=True)
    st.metric("First eigenvalue", f"{model.explained_variance_[0]:,.0f}", border=True)

with st.expander("What is being measured?"):
    st.markdown(
        "Each component is a direction in the space of all pictures. Its **eigenvalue** is the "
        "variance of the training photos along it, in squared grey levels. The scree plot shows "
        "each eigenvalue as a share of their sum. With $n$ photos, at most $n - 1$ are above zero."
    )
