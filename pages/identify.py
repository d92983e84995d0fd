import streamlit as st

from facecore.ui import answers, controls, picker, uploads
from facecore.ui.navigation import open_page

space = open_page(
    "Identify",
    "A face gets the name of the nearest person, or **unknown** if nobody is near enough.",
)
left, right = st.columns([3, 2], gap="large")
with left:
    with st.container():
        uploads.mend(space)
    verdict = st.container()
    pick = picker.pick(space, "A test photo, or one of yours", "identify", training=False)
with right:
    uploads.ask_for_photos(space)

left, right = st.columns([3, 2], gap="large")
with right:
    method = controls.method_choice("method", "local")
    rate = controls.rate_choice()
    neighbors = controls.neighbours() if method == "eigenfaces" else 3

asking = answers.Asking(space, method, neighbors, rate)
answered = answers.uploads_answered(asking)
# After an upload with no face, a test photo's name would be taken for its answer.
if not answered or pick.file or "identify" in space.visitor.chosen:
    with verdict:
        answers.group_photo(answered, pick)
        match = answers.verdict(asking, pick)
    with left:
        answers.nearest_photos(asking, pick, match)
answers.table(answered)

stress = st.expander(
    "Stress this photo",
    icon=":material/flare:",
    key="stress",
    on_change="rerun",
    bind="query-params",
)
if stress.open:
    with stress:
        answers.under_stress(asking, pick)
