import streamlit as st

from facecore.methods import METHODS, Settings
from facecore.ui.navigation import open_page
from facecore.ui.views import identify
from facecore.ui.widgets import controls, picker, uploads

workspace = open_page(
    "Identify",
    "A face gets the name of the nearest person, or **unknown** if nobody is near enough.",
)
with st.container():
    workspace = identify.with_names(workspace)
    identify.switched_off(workspace)

left, right = st.columns([3, 2], gap="large")
with left:
    with st.container():
        uploads.mend(workspace)
    verdict, others = st.container(), st.container(gap=None)
    pick = picker.pick(workspace, "A test photo, or one of yours", "identify", training=False)
with right:
    uploads.ask_for_photos(workspace)
table = st.container()

left, right = st.columns([3, 2], gap="large")
with right:
    method = controls.recognizer_choice()
    rate = controls.rate_choice()
    neighbors = controls.neighbours() if METHODS[method].votes else Settings.n_neighbors

asking = identify.Asking(workspace, method, neighbors, rate)
answered = identify.uploads_answered(asking)
# After an upload with no face, a test photo's name would be taken for its answer.
has_answer = not answered or pick.file or "identify" in workspace.visitor.view
if has_answer:
    with verdict:
        identify.group_photo(answered, pick)
        match = identify.verdict(asking, pick)
        identify.fallback()
        if pick.file:
            identify.learn(workspace, pick, match)
    with left:
        identify.nearest_photos(asking, pick, match)
with table:
    identify.table(answered)
    identify.missed_face(workspace, pick)

poor = st.container()
stress = controls.expander("Stress this photo", "stress", icon=":material/flare:")
if has_answer:
    with others:
        identify.other_methods(asking, pick)
with poor:
    identify.poor_gallery(workspace)
if stress.open:
    with stress:
        identify.under_stress(asking, pick)
