import streamlit as st

from facecore.ui.navigation import open_page
from facecore.ui.views import identify
from facecore.ui.widgets import controls, picker, uploads

workspace = open_page(
    "Identify",
    "A face gets the name of the nearest person, or **unknown** if nobody is near enough.",
)
left, right = st.columns([3, 2], gap="large")
with left:
    with st.container():
        uploads.mend(workspace)
    verdict = st.container()
    pick = picker.pick(workspace, "A test photo, or one of yours", "identify", training=False)
with right:
    uploads.ask_for_photos(workspace)

left, right = st.columns([3, 2], gap="large")
with right:
    method = controls.method_choice("method", "local")
    rate = controls.rate_choice()
    neighbors = controls.neighbours() if method == "eigenfaces" else 3

asking = identify.Asking(workspace, method, neighbors, rate)
answered = identify.uploads_answered(asking)
# After an upload with no face, a test photo's name would be taken for its answer.
if not answered or pick.file or "identify" in workspace.visitor.view:
    with verdict:
        identify.group_photo(answered, pick)
        match = identify.verdict(asking, pick)
    with left:
        identify.nearest_photos(asking, pick, match)
identify.table(answered)

stress = controls.expander("Stress this photo", "stress", icon=":material/flare:")
if stress.open:
    with stress:
        identify.under_stress(asking, pick)
