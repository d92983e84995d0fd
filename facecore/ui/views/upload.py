"""The last upload on the People page: how it was read, and what in it needs the visitor's help."""

from functools import partial

import streamlit as st

from facecore.arrays import Progress
from facecore.data.face import Face
from facecore.explain.wording import counted
from facecore.loading.export import csv_bytes
from facecore.loading.photo_set import NO_FACE, PhotoSet
from facecore.photos.cropping import Framing
from facecore.ui.state import intake
from facecore.ui.state.album import Entry
from facecore.ui.state.intake import Upload
from facecore.ui.state.queries import Files
from facecore.ui.state.served_faces import MINE, SERVED
from facecore.ui.state.visitor import Visitor
from facecore.ui.widgets import components, show, uploads
from facecore.ui.widgets.actions import action
from facecore.ui.widgets.face_grid import thumbnail
from facecore.ui.widgets.manual_frame import manual_frame

MOST_ROWS = 8


def read(visitor: Visitor, files: Files, framing: Framing, progress: Progress) -> None:
    """The upload goes into the album at once, unless there is a question to ask first."""
    upload = Upload.read(files, framing, progress)
    if files[0][0] == uploads.CAMERA_FILE:
        upload.read_as(upload.found, "none")
    if visitor.upload and not visitor.upload.filings:
        visitor.notices.append(
            "Your earlier upload was still waiting for an answer, and was not added. "
            "To add it, upload it again."
        )
    visitor.upload = upload
    if not (upload.is_unsure or upload.meets_a_first_set(visitor.album)):
        _file(visitor, upload, False, progress)


def reading(visitor: Visitor, upload: Upload) -> None:
    """One sentence on how it was read, and one choice to change that."""
    filing = upload.filing
    found = filing.found if filing else upload.found
    key = f"private reading {id(found)} {len(upload.filings)} {upload.answered}"

    def read_as(reading: str) -> None:
        if visitor.upload is upload and not visitor.job:
            upload.read_as(found, reading)
            if filing or not upload.meets_a_first_set(visitor.album):
                uploads.start(visitor, partial(_file, visitor, upload, False))

    def file(alone: bool) -> None:
        if visitor.upload is upload and not (upload.filing or visitor.job):
            uploads.start(visitor, partial(_file, visitor, upload, alone))

    with st.container(border=True):
        if asking := upload.is_unsure and not filing:
            st.markdown("**These photos can be read in more than one way. Which do you mean?**")
            for one in found.readings[:2]:
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    st.text(one.title, width="stretch")
                    action(
                        "This way", f"{key} {one.key}", partial(read_as, one.key), type="primary"
                    )
        else:
            st.text(_sentence(found))
        titles = {one.key: one.title for one in found.readings}
        st.selectbox(
            "Read them as",
            titles,
            None if asking else 0,
            titles.__getitem__,
            key=key,
            help="What you have named, framed or removed by hand stays so.",
            on_change=lambda: read_as(st.session_state[key]),
        )
        if filing:
            return
        second = not asking and upload.meets_a_first_set(visitor.album)
        if second:
            st.markdown(
                "**Should this set join the faces that are here, or replace them?** "
                "In joining, equal names become one person."
            )
        with st.container(horizontal=True):
            if not asking:
                label = "Join" if second else "Add them"
                action(label, f"{key} add", partial(file, False), type="primary")
            if second:
                action("Replace", f"{key} replace", partial(file, True))
            action(
                "Cancel", f"{key} no", partial(setattr, visitor, "upload", None), type="tertiary"
            )


def which_face(visitor: Visitor) -> None:
    """Ask of one photo with several people which of them is meant."""
    album = visitor.album
    unclear = album.unclear()
    for key, entry in list(unclear.items())[:1]:
        with st.container(border=True):
            rest = f" {counted(len(unclear) - 1, 'more photo')} to go." * (len(unclear) > 1)
            st.text(
                f"{entry.file} shows {len(entry.candidates)} faces. "
                f"Which is {entry.person or 'the one that you mean'}?{rest}"
            )
            with st.container(horizontal=True, vertical_alignment="bottom"):
                for number, face in enumerate(entry.candidates, 1):
                    with st.container(width=96, gap="xsmall"):
                        note = "Taken for now" * (face is entry.face)
                        show.tiles([show.Tile(thumbnail(face), note, alt=f"Face {number}")])
                        choose = partial(album.settle, key, face)
                        action("This one", f"private which {key} {number}", choose, width="stretch")
                action("None of them", f"private which {key}", partial(album.remove, [key]))


def left_over(visitor: Visitor) -> None:
    """The files that gave no face, and the frame with which one can be added by hand."""
    album, upload = visitor.album, visitor.upload
    faceless, filing = album.faceless(), upload and upload.filing
    rows = [(entry.file, NO_FACE) for entry in faceless.values()]
    rows += [entry[:2] for entry in filing.found.skipped] if filing else []
    if rows:
        with st.expander(f"{counted(len(rows), 'file')} skipped", expanded=len(rows) <= MOST_ROWS):
            st.text("\n".join(f"{file}: {reason}" for file, reason in rows[:MOST_ROWS]))
            with st.container(horizontal=True):
                if len(rows) > MOST_ROWS:
                    build = partial(csv_bytes, ["file", "reason"], rows)
                    components.download("The whole list", "skipped.csv", build)
                if faceless:
                    label = f"Leave out {counted(len(faceless), 'photo')} without a face"
                    action(label, "private faceless", partial(album.remove, list(faceless)))

    waiting = {key: entry for key, entry in faceless.items() if entry.preview}
    asked = {entry.preview for entry in waiting.values()}
    previews = upload.previews.items() if upload and filing else ()
    others = {file: Entry(file, None, preview=one) for file, one in previews if one not in asked}
    if waiting or others:
        urgent = (
            any(key in waiting for key in filing.ids) and not album.faces(filing.ids)
            if filing
            else False
        )
        label, key = "Frame a face by hand", f"frame by hand {visitor.upload_round} {urgent}"
        expander = st.expander(label, urgent, key=key, icon=":material/crop:", on_change="rerun")
        if expander.open:
            with expander:
                _by_hand(visitor, waiting | dict(sorted(others.items())))


def _by_hand(visitor: Visitor, photos: dict[str, Entry]) -> None:
    album = visitor.album
    titles = {
        key: entry.file
        + f", of {entry.person}" * bool(entry.person)
        + " (no face was found)" * (key in album.entries)
        for key, entry in photos.items()
    }
    widget = f"private photo to frame {hash(tuple(titles.values()))}"
    key = st.selectbox("Photo", titles, 0, titles.__getitem__, key=widget)
    entry, waits = photos[key], key in album.entries

    def use(face: Face) -> None:
        if waits:
            album.settle(key, face)
        else:
            album.add(intake.grouped([Entry(entry.file, face)], album))

    if entry.preview:
        manual_frame(visitor, entry.preview, use, partial(album.remove, [key]) if waits else None)


def _sentence(found: PhotoSet) -> str:
    faces, reading = sum(len(photo.faces) for photo in found.photos), found.readings[0]
    read = counted(len(found.photos), "photo")
    if not faces:
        return f"No face was found in {read}."
    who = {
        "none": f"{read} without names, showing {counted(faces, 'face')}.",
        "one": f"{read} of one person.",
    }.get(reading.kind, reading.sentence)
    tested = sum(photo.held_out for photo in found.photos)
    split = f" The set keeps {tested:,} of them for testing." * (0 < tested < len(found.photos))
    return f"{who} {found.framing}{split}"


def _file(visitor: Visitor, upload: Upload, alone: bool, progress: Progress) -> None:
    brought, new = upload.file(visitor.album, progress, alone=alone)
    if brought:
        known = f" {brought - new:,} {'was' if brought - new == 1 else 'were'} here already."
        visitor.toasts.append(f"Added {counted(new, 'face')}." + known * (brought > new))
    visitor.view.drop("private groups", "private people", "private find")
    several = intake.is_a_set(upload.found) or len(visitor.album.groups()) > 1
    if several:
        visitor.view.set("faces", MINE)
    elif visitor.view.link().get("faces") == SERVED:
        visitor.view.drop("faces")
