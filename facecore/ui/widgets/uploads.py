"""The one door for photos: files, folders and the camera. A file is dropped once it is read."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Progress
from facecore.data.face import Face
from facecore.errors import FacecoreError
from facecore.explain.wording import counted
from facecore.limits import LIMITS
from facecore.photos.cropping import Framing
from facecore.photos.detection import detector
from facecore.ui.state import streamlit_private
from facecore.ui.state.jobs import Job
from facecore.ui.state.queries import Files, Query, read_queries
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import components, controls, show
from facecore.ui.widgets.manual_frame import manual_frame
from facecore.ui.workspace import Workspace

FRAMINGS: dict[Framing, str] = {
    "auto": "Decide for me",
    "detect": "Find the faces",
    "crop": "Use as they are",
}
WHERE_IT_GOES = (
    "Photos go to this server. It keeps each face, in colour, and a smaller copy of your latest "
    "photos: in memory, for you alone, and until you forget them or "
    f"{LIMITS.idle_seconds} seconds after you close this tab."
)
CAMERA_FILE = "Camera.jpg"
MOST_ERRORS = 5

Reader = Callable[[Visitor, Files, Framing, Progress], None]

_DOOR = components.component("door", css="people")


def door(visitor: Visitor, label: str, read: Reader) -> None:
    """Take files or a camera shot, and have `read` work on them as a job."""
    key = f"door-{visitor.session}-{visitor.upload_round}"  # see web/door.js
    whole = st.container(gap="xsmall")
    slot = whole.container()
    with whole.container(horizontal=True, vertical_alignment="center"):
        _DOOR(key="door", width="content")
        camera = controls.toggle("Use the camera", "private camera")
        _options(visitor)
    whole.caption(":material/lock: Photos go to this server, for you alone.", help=WHERE_IT_GOES)
    if camera:
        shot = slot.camera_input("Take a photo", key=f"camera {key}", resolution="720p")
        files = [(CAMERA_FILE, shot)] if shot else []
    else:
        chosen = slot.file_uploader(
            label, accept_multiple_files=True, key=key, max_upload_size=LIMITS.upload_megabytes
        )
        files = [(file.name, file) for file in chosen]
    if files:
        if refusal := streamlit_private.refused_upload():
            visitor.problem = f"Only {counted(len(files), 'file')} got through. {refusal}"
        start(visitor, partial(read, visitor, files, visitor.framing))
        visitor.upload_round, visitor.framing = visitor.upload_round + 1, "auto"
        streamlit_private.free_uploads()
        st.rerun()


def start(visitor: Visitor, work: Callable[[Progress], None]) -> None:
    """The next run waits for it, before it draws a page."""
    visitor.job = Job(work)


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


def ask_for_photos(workspace: Workspace) -> None:
    """Take photos to look at. They replace the last ones, unless none of them can be read."""
    door(workspace.visitor, "Your own photos", _read_queries)


def mend(workspace: Workspace) -> None:
    """Say which photos could not be read, and offer to frame the first one that showed no face."""
    visitor = workspace.visitor
    for query in [query for query in visitor.queries if query.error][:MOST_ERRORS]:
        show.problem(str(query.error))
    for query in [query for query in visitor.queries if query.preview and not query.faces][:1]:
        show.problem(
            f"No face was found in {query.file}, so it gets no name. "
            "If there is one, frame it below."
        )
        frame_in(visitor, query)


def frame_in(visitor: Visitor, query: Query) -> None:
    """Offer to add a face to an uploaded photo by hand."""

    def replace_by(*new: Query) -> None:
        visitor.set_queries(
            [one for old in visitor.queries for one in (new if old is query else [old])]
        )

    def use(face: Face) -> None:
        replace_by(framed := query.with_face(face))
        if framed in visitor.queries:
            faces = [one for each in visitor.queries for one in each.faces]
            for chooser in ("face", "identify"):
                visitor.view.set(chooser, f"upload {faces.index(face) + 1}", private=True)

    if query.preview:
        manual_frame(visitor, query.preview, use, None if query.faces else replace_by)


def _read_queries(visitor: Visitor, files: Files, framing: Framing, progress: Progress) -> None:
    queries = read_queries(files, framing, progress)
    unread = sum(bool(query.error) for query in queries)
    kept = [query for query in visitor.queries if not query.error] if unread == len(files) else []
    visitor.set_queries(kept + queries)
    found = f"Found {counted(sum(len(query.faces) for query in queries), 'face')}."
    visitor.toasts.append(found + f" {counted(unread, 'file')} could not be read." * bool(unread))


def _options(visitor: Visitor) -> None:
    label = "Framing" if visitor.framing == "auto" else FRAMINGS[visitor.framing]
    key = f"framing {visitor.upload_round}"
    with (popover := st.popover(label, type="tertiary", key=f"{key} open", on_change="rerun")):
        if popover.open:
            st.radio(
                "For the next upload",
                list(FRAMINGS),
                list(FRAMINGS).index(visitor.framing),
                FRAMINGS.__getitem__,
                key=key,
                on_change=lambda: setattr(visitor, "framing", st.session_state[key]),
            )
            st.caption(
                "Left to decide, it uses ready-made crops as they are, and finds the faces in "
                f"other photos. Face detector: {detector(wait=False).name}."
            )
