"""Everything that belongs to one visitor. It lives in their session, and nowhere else."""

import threading
from dataclasses import dataclass, field, replace
from weakref import WeakSet

import numpy as np
import streamlit as st

from facecore.arrays import Pixels
from facecore.data.dataset import Dataset, Skipped
from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE, MEMORY_PER_PHOTO_BYTE
from facecore.loading.naming import clean_name
from facecore.photos.cropping import Face
from facecore.photos.images import Photo
from facecore.ui.state.cache import Cache
from facecore.ui.state.jobs import Job
from facecore.ui.state.view import View

_lock = threading.Lock()
_visitors: WeakSet["Visitor"] = WeakSet()


@dataclass(frozen=True)
class Query:
    """An uploaded photo to identify or rebuild, or one of `person` that needs a manual crop."""

    file: str
    faces: tuple[Face, ...] = ()
    preview: Photo | None = None  # small and grey, and only where there is not exactly one face
    error: str | None = None
    person: str | None = None

    @property
    def pictures(self) -> list[Pixels]:
        return [face.crop for face in self.faces] + ([self.preview.pixels] if self.preview else [])


@dataclass(eq=False)
class Visitor:
    people: Dataset | None = None
    queries: list[Query] = field(default_factory=list)
    skipped: tuple[Skipped, ...] = ()  # from the last upload of people
    view: View = field(default_factory=View)
    cache: Cache = field(default_factory=Cache)
    page: str = ""
    upload_round: int = 0  # part of every uploader's key, so that a new round empties them
    unsaved: bool = False  # the browser's copy of `people` is out of date
    notices: list[str] = field(default_factory=list)  # Markdown, so never a visitor's own text
    toasts: list[str] = field(default_factory=list)  # the same, in passing
    problem: str = ""  # plain text
    job: Job[None] | None = None  # an upload that is being read
    newest: str = ""  # the person who was added to last
    before_edit: Dataset | None = None  # until the next change, or the next page
    assets: dict[str, str] = field(default_factory=dict)  # what the browser has been sent

    @staticmethod
    def current() -> "Visitor":
        if "visitor" not in st.session_state:
            with _lock:
                st.session_state.visitor = visitor = Visitor()
                _visitors.add(visitor)
        return st.session_state.visitor

    @property
    def memory(self) -> int:
        """The bytes that this visitor may come to need."""
        pictures = [picture for query in self.queries for picture in query.pictures]
        crops = self.people.images.nbytes if self.people else 0
        return sum(picture.nbytes for picture in pictures) + MEMORY_PER_PHOTO_BYTE * crops

    def add(self, faces: Dataset) -> int:
        """Add the photos that their person does not have yet, and tell how many those were."""
        held = _identities(self.people) if self.people else []
        known = set(held)
        new = [i for i, identity in enumerate(_identities(faces)) if identity not in known]
        LIMITS.check("visitor_photos", len(held) + len(new), "The number of your photos")
        check_room(MEMORY_PER_PHOTO_BYTE * len(new) * faces.images[0].nbytes)
        if new:
            self._set_people(self.people + faces.subset(new) if self.people else faces.subset(new))
        self.newest = str(faces.labels[0])
        return len(new)

    def drop(self, indices: list[int]) -> None:
        if self.people:
            kept = np.delete(np.arange(len(self.people)), indices)
            self._set_people(self.people.subset(kept) if len(kept) else None, undoable=True)

    def rename(self, old: str, new: str) -> None:
        """Renaming to a name that is taken joins the two people."""
        if not (new := clean_name(new)):
            raise FacecoreError("A name cannot be empty. Type one and try again.")
        if self.people:
            labels = np.where(self.people.labels == old, new, self.people.labels)
            self._set_people(Dataset(self.people.images, labels, self.people.files), undoable=True)

    def set_queries(self, queries: list[Query]) -> None:
        check_room(sum(picture.nbytes for query in queries for picture in query.pictures))
        self.queries = queries
        self.view.drop("face", "identify")  # so that these choosers turn to the new faces

    def crop_by_hand(self, query: Query, face: Face) -> None:
        if query.person is None:
            done = replace(query, faces=(face,), preview=None)
            self.set_queries([done if other is query else other for other in self.queries])
        else:
            self.add(Dataset([face.crop], [query.person], [query.file]))
            self.leave_out(query)

    def leave_out(self, query: Query) -> None:
        self.queries = [other for other in self.queries if other is not query]

    def forget(self) -> None:
        if self.job:
            self.job.cancel()
        self.job, self.newest, self.problem = None, "", ""
        self._set_people(None)
        self.queries, self.skipped, self.assets = [], (), {}
        self.view.forget()
        self.upload_round += 1

    def undo(self) -> None:
        if self.before_edit:
            self._set_people(self.before_edit)

    def _set_people(self, people: Dataset | None, *, undoable: bool = False) -> None:
        self.before_edit = self.people if undoable else None
        self.people, self.unsaved = people, True
        self.cache.clear()


def check_room(extra_bytes: int) -> None:
    with _lock:
        held = sum(visitor.memory for visitor in _visitors)
    LIMITS.check(
        "memory_megabytes", (held + extra_bytes) / MEGABYTE, "The memory for all visitors' photos"
    )


def _identities(faces: Dataset) -> list[tuple[str, bytes]]:
    return list(zip(faces.labels.tolist(), faces.fingerprints, strict=True))
