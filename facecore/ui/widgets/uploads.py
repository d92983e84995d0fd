"""The uploader, the camera and the manual crop. A file is dropped as soon as it has been read."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.typing import UploadedFile

from facecore.arrays import Progress
from facecore.errors import FacecoreError
from facecore.limits import LIMITS
from facecore.photos.cropping import STANDARD_SHAPE, Framing, looks_like_face, manual_face
from facecore.photos.detection import detector
from facecore.ui.state import intake, served_faces, streamlit_private
from facecore.ui.state.jobs import Job
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import show
from facecore.ui.workspace import Workspace

FRAMINGS: dict[str, Framing] = {
    "Decide for me": "auto",
    "Find the faces": "detect",
    "Use as they are": "crop",
}
WHERE_IT_GOES = (
    ":material/lock: Photos go to this server, which keeps only small grey pictures, in memory and "
    f"for you alone, until you forget them or {LIMITS.idle_seconds} seconds after you close this "
    "tab."
)


def uploader(workspace: Workspace, label: str, *, folder: bool = False) -> list[UploadedFile]:
    return st.file_uploader(
        label,
        accept_multiple_files="directory" if folder else True,
        key=f"{label} {workspace.visitor.upload_round}",
        max_upload_size=LIMITS.upload_megabytes,
    )


def camera(workspace: Workspace) -> list[UploadedFile]:
    shot = st.camera_input(
        "Take a photo", key=f"camera {workspace.visitor.upload_round}", resolution="720p"
    )
    return [shot] if shot else []


def footnote() -> Framing:
    """What stands beside every uploader: where photos go, and how their faces are found."""
    st.caption(WHERE_IT_GOES)
    with st.expander(f"Face detector: {detector().name}", type="compact"):
        choice = st.radio(
            "What to do with the next photos",
            list(FRAMINGS),
            key="framing",
            persist_state="session",
            help="Face crops are used as they are. In other photos the faces are found.",
        )
    return FRAMINGS[choice]


def ask_for_photos(workspace: Workspace) -> None:
    """Take photos to look at, from files or the camera. They replace the last ones."""
    files = (
        camera(workspace)
        if st.session_state.get("camera on")
        else uploader(workspace, "Your own photos")
    )
    st.toggle("Use the camera", key="camera on")
    framing = footnote()

    if files:
        _start(workspace, partial(intake.read_queries, workspace.visitor, files, framing))


def add_people(
    workspace: Workspace, files: intake.Files, framing: Framing, person: str | None
) -> None:
    if files:
        if workspace.visitor.view.get("faces", served_faces.ALL, str) == served_faces.SERVED:
            workspace.visitor.view.drop("faces")
        _start(workspace, partial(intake.add_people, workspace.visitor, files, framing, person))


def mend(workspace: Workspace, *, of_people: bool = False) -> None:
    """Say which photos could not be read, and offer to crop the first one that showed no face."""
    queries = [query for query in workspace.visitor.queries if bool(query.person) == of_people]
    for query in [query for query in queries if query.error][:5]:
        show.problem(str(query.error))
    faceless = [query for query in queries if query.preview and not query.faces]
    if not faceless or faceless[0].preview is None:
        return
    query, photo = faceless[0], faceless[0].preview
    show.problem(
        f"No face was found in {query.file}, so it gets no name. If there is one, frame it below."
    )
    picture, controls = st.columns([3, 2])
    height, width = (side * photo.scale for side in photo.pixels.shape)
    aspect = STANDARD_SHAPE[1] / STANDARD_SHAPE[0]
    with controls:
        tall = (
            min(height, width / aspect)
            * st.slider("Size of the frame", 5, 100, 60, format="%d%%")
            / 100
        )
        left = (width - tall * aspect) * st.slider("Left to right", 0, 100, 50, format="%d%%") / 100
        top = (height - tall) * st.slider("Top to bottom", 0, 100, 50, format="%d%%") / 100
        box = round(left), round(top), max(round(tall * aspect), 1), max(round(tall), 1)
        face = manual_face(photo, box)
        st.caption(
            "This frame looks like a face."
            if looks_like_face(face.crop)
            else "This frame lies far from face space."
        )
        with st.container(horizontal=True):
            if st.button("Use this crop", type="primary"):
                workspace.visitor.crop_by_hand(query, face)
                workspace.visitor.upload_round += 1
                st.rerun()
            if st.button("Leave it out"):
                workspace.visitor.leave_out(query)
                st.rerun()
    with picture:
        show.boxed(photo, [(box, "hair to chin")], "The photo, with the frame to crop")


def finish(visitor: Visitor, status: DeltaGenerator) -> None:
    """Wait for the visitor's upload, on whichever page they are by now."""
    if visitor.job:
        try:
            visitor.job.result(status)
        except FacecoreError as error:
            visitor.problem = str(error)
        except Exception:
            visitor.job = None
            raise
        visitor.job = None


def _start(workspace: Workspace, work: Callable[[Progress], None]) -> None:
    workspace.visitor.job = Job(work)
    workspace.visitor.upload_round += 1
    streamlit_private.free_uploads()
    finish(workspace.visitor, workspace.status)
    st.rerun()
