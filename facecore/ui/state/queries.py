"""Uploaded photos to identify or rebuild. They teach nothing, and the next upload replaces them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

from facecore.arrays import Progress
from facecore.data.face import Face
from facecore.errors import FacecoreError
from facecore.loading.naming import clean_name
from facecore.photos.cropping import Framing, find_faces
from facecore.photos.images import read_photo
from facecore.ui.state import room
from facecore.ui.state.previews import MOST_PREVIEWS, Preview

Files = Sequence[tuple[str, BinaryIO]]


@dataclass(frozen=True, eq=False)
class Query:
    file: str  # no two of an upload have the same
    faces: tuple[Face, ...] = ()
    preview: Preview | None = None
    error: str | None = None

    def with_face(self, face: Face) -> "Query":
        room.admit([face])
        return replace(self, faces=(*self.faces, face))


def told_apart(files: Files) -> Files:
    """Phones call every photo image.jpg. The second becomes "image (2).jpg"."""
    taken, counts, renamed = {name for name, _ in files}, Counter[str](), []
    for name, file in files:
        counts[name] += 1
        stem, dot, ending = name.rpartition(".") if "." in name else (name, "", "")
        new = name
        while counts[name] > 1 and (new := f"{stem} ({counts[name]}){dot}{ending}") in taken:
            counts[name] += 1
        taken.add(new)
        renamed.append((new, file))
    return renamed


def read_queries(files: Files, framing: Framing, progress: Progress) -> list[Query]:
    queries: list[Query] = []
    for name, file in told_apart([(clean_name(name), file) for name, file in files]):
        try:
            photo = read_photo(file, name)
        except FacecoreError as error:
            queries.append(Query(name, error=str(error)))
        else:
            faces = tuple(find_faces(photo, framing))
            wanted = len(faces) != 1 or len(queries) < MOST_PREVIEWS
            queries.append(Query(name, faces, Preview.of(photo) if wanted else None))
            room.admit([*faces, queries[-1].preview])
        progress(len(queries), len(files))
    return queries
