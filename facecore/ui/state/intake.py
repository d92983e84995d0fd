"""From a visitor's uploaded files to their crops. It runs as a job, so it draws nothing."""

from collections.abc import Sequence

from streamlit.typing import UploadedFile

from facecore.arrays import Progress
from facecore.errors import FacecoreError
from facecore.explain.wording import counted
from facecore.loading.load import load_files
from facecore.loading.naming import clean_name
from facecore.photos.cropping import Framing, find_faces
from facecore.photos.images import Photo, read_photo, resized
from facecore.ui.state import served_faces
from facecore.ui.state.visitor import Query, Visitor

PREVIEW_SIDE = 640
MOST_MANUAL_CROPS = 10

Files = Sequence[UploadedFile]


def read_queries(visitor: Visitor, files: Files, framing: Framing, progress: Progress) -> None:
    """These photos replace the last ones, unless none of them can be read."""
    queries = []
    for file in files:
        queries.append(_query(file, framing))
        progress(len(queries), len(files))
    unread = sum(bool(query.error) for query in queries)
    kept = [query for query in visitor.queries if not query.error] if unread == len(files) else []
    visitor.set_queries(kept + queries)
    found = f"Found {counted(sum(len(query.faces) for query in queries), 'face')}."
    visitor.toasts.append(found + f" {counted(unread, 'file')} could not be read." * bool(unread))


def add_people(
    visitor: Visitor, files: Files, framing: Framing, person: str | None, progress: Progress
) -> None:
    """Add the files as photos of `person`, or without one, of whom their folders and names say."""
    visitor.skipped = ()
    if person is not None and visitor.people:
        person = next(
            (name for name in visitor.people.people if name.casefold() == person.casefold()), person
        )

    def offer_manual_crops(faceless: Files) -> None:
        if person is not None:
            queries = [_query(file, framing, person) for file in faceless[:MOST_MANUAL_CROPS]]
            visitor.set_queries(visitor.queries + [q for q in queries if q.preview and not q.faces])

    try:
        faces = load_files(
            [(file.name, file) for file in files], person=person, framing=framing, progress=progress
        )
    except FacecoreError:
        waiting = len(visitor.queries)
        offer_manual_crops(files)
        if len(visitor.queries) - waiting == len(files):  # the offers say it all
            return
        raise
    added = visitor.add(faces)
    visitor.skipped, known = faces.skipped, len(faces) - added
    visitor.toasts.append(
        f"Added {counted(added, 'photo')}." + f" {known:,} were here already." * bool(known)
    )
    faceless = {entry.file for entry in faces.skipped if entry.person is not None}
    offer_manual_crops([file for file in files if file.name in faceless])
    if person is None:
        visitor.view.set("faces", served_faces.MINE)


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
