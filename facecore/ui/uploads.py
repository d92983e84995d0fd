"""Photos on their way in. Each is turned into crops at once, and the upload is then dropped."""

from collections.abc import Callable, Sequence
from typing import BinaryIO

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from facecore.arrays import Progress
from facecore.cropping import STANDARD_SHAPE, Framing, find_faces, manual_face
from facecore.detection import detector
from facecore.errors import FacecoreError
from facecore.images import Photo, read_photo, resized
from facecore.limits import LIMITS
from facecore.loading import load_files
from facecore.naming import clean_name
from facecore.ui import runtime, show, sidebar, turns
from facecore.ui.visitor import Query
from facecore.ui.workspace import Workspace

FRAMINGS: dict[str, Framing] = {
    "Decide for me": "auto",
    "Find the faces": "detect",
    "Use as they are": "crop",
}
PREVIEW_SIDE = 640
MOST_MANUAL_CROPS = 10
WHERE_IT_GOES = (
    ":material/lock: Photos go to this server, which keeps only small grey pictures, in memory and "
    f"for you alone, until you forget them or {LIMITS.idle_seconds} seconds after you close this "
    "tab."
)


def uploader(space: Workspace, label: str, *, folder: bool = False) -> list[UploadedFile]:
    return st.file_uploader(
        label,
        accept_multiple_files="directory" if folder else True,
        key=f"{label} {space.visitor.upload_round}",
        max_upload_size=LIMITS.upload_megabytes,
    )


def camera(space: Workspace) -> list[UploadedFile]:
    shot = st.camera_input(
        "Take a photo", key=f"camera {space.visitor.upload_round}", resolution="720p"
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
    if message := st.session_state.pop("private upload problem", None):
        show.problem(message)
    return FRAMINGS[choice]


def ask_for_photos(space: Workspace) -> None:
    """Take photos to look at, from files or the camera. They replace the last ones."""
    files = (
        camera(space) if st.session_state.get("camera on") else uploader(space, "Your own photos")
    )
    st.toggle("Use the camera", key="camera on")
    framing = footnote()

    def read(progress: Progress) -> None:
        queries = []
        for file in files:
            queries.append(_query(file, framing))
            progress(len(queries), len(files))
        # A batch that is all errors takes nothing away.
        kept = [] if any(not query.error for query in queries) else space.visitor.queries
        space.visitor.set_queries([query for query in kept if not query.error] + queries)

    _consume(space, files, read)


def add_people(
    space: Workspace, files: Sequence[UploadedFile], framing: Framing, person: str | None
) -> None:
    """Add the files as photos of `person`, or without one, of whom their folders and names say."""
    visitor = space.visitor

    def load(progress: Progress) -> None:
        visitor.skipped = ()
        named: list[tuple[str, BinaryIO]] = [(file.name, file) for file in files]
        try:
            faces = load_files(named, person=person, framing=framing, progress=progress)
        except FacecoreError:
            offer_manual_crops(files)
            raise
        added = visitor.add(faces)
        visitor.skipped = faces.skipped
        known = len(faces) - added
        visitor.notices.append(
            f"Added {show.counted(added, 'photo')}."
            + (f" {known:,} were here already." if known else "")
        )
        faceless = {entry.file for entry in faces.skipped if entry.person is not None}
        offer_manual_crops([file for file in files if file.name in faceless])
        if person is None:
            sidebar.change(faces=sidebar.MINE)
        elif st.session_state.faces == sidebar.HOSTED:
            sidebar.change(faces=sidebar.ALL)

    def offer_manual_crops(faceless: Sequence[UploadedFile]) -> None:
        if person is not None:
            queries = [_query(file, framing, person) for file in faceless[:MOST_MANUAL_CROPS]]
            visitor.set_queries(visitor.queries + [q for q in queries if q.preview and not q.faces])

    _consume(space, files, load)


def mend(space: Workspace, *, of_people: bool = False) -> None:
    """Say which photos could not be read, and offer to crop the first one that showed no face."""
    queries = [query for query in space.visitor.queries if bool(query.person) == of_people]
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
        with st.container(horizontal=True):
            if st.button("Use this crop", type="primary"):
                space.visitor.crop_by_hand(query, manual_face(photo, box, STANDARD_SHAPE))
                space.visitor.upload_round += 1
                st.rerun()
            if st.button("Leave it out"):
                space.visitor.queries = [
                    other for other in space.visitor.queries if other is not query
                ]
                st.rerun()
    with picture:
        show.boxed(photo, [(box, "hair to chin")], "The photo, with the frame to crop")


def _consume(
    space: Workspace, files: Sequence[UploadedFile], use: Callable[[Progress], None]
) -> None:
    if not files:
        return
    try:
        with turns.turn(space.status, "Finding the faces") as progress:
            use(progress)
    except FacecoreError as error:
        st.session_state["private upload problem"] = str(error)
    runtime.free_uploads()
    space.visitor.upload_round += 1
    st.rerun()


def _query(file: UploadedFile, framing: Framing, person: str | None = None) -> Query:
    name = clean_name(file.name)
    try:
        photo = read_photo(file.getvalue(), name)
    except FacecoreError as error:
        return Query(name, error=str(error))
    faces = tuple(find_faces(photo, framing=framing))
    return Query(name, faces, None if len(faces) == 1 else _preview(photo), person=person)


def _preview(photo: Photo) -> Photo:
    shrink = max(max(photo.pixels.shape) / PREVIEW_SIDE, 1)
    height, width = (max(round(side / shrink), 1) for side in photo.pixels.shape)
    return Photo(resized(photo.pixels, (height, width)), photo.scale * shrink)
