"""Everything that belongs to one visitor. It lives in their session, and nowhere else."""

from dataclasses import dataclass, field

import streamlit as st

from facecore.data.dataset import Dataset
from facecore.photos.cropping import Framing
from facecore.ui.state.album import Album, Entry, new_id
from facecore.ui.state.cache import Cache
from facecore.ui.state.intake import Upload
from facecore.ui.state.jobs import Job
from facecore.ui.state.queries import Query
from facecore.ui.state.view import View


@dataclass(eq=False)
class Visitor:
    album: Album = field(default_factory=Album)
    upload: Upload | None = None  # the last one on the People page
    queries: list[Query] = field(default_factory=list)  # the last one anywhere else
    job: Job[None] | None = None  # an upload that is being read
    framing: Framing = "auto"  # for the next upload alone
    session: str = field(default_factory=new_id)
    upload_round: int = 0  # part of every uploader's key, so that a new round empties them

    view: View = field(default_factory=View)
    page: str = ""
    sent_to_top: int = 0  # a stamp; a newer one scrolls the page up
    selected: set[str] = field(default_factory=set)  # faces of the album
    selection_round: int = 0  # a new one clears the selection in the browser too
    cache: Cache = field(default_factory=Cache)
    assets: dict[str, str] = field(default_factory=dict)  # what the browser has been sent

    notices: list[str] = field(default_factory=list)  # Markdown, so never a visitor's own text
    toasts: list[str] = field(default_factory=list)  # the same, in passing
    problem: str = ""  # plain text

    _people: Dataset | None = None

    @staticmethod
    def current() -> "Visitor":
        if "visitor" not in st.session_state:
            st.session_state.visitor = Visitor()
        return st.session_state.visitor

    @property
    def people(self) -> Dataset | None:
        """The album's faces, named or not. When they change, all that came of them is dropped."""
        if (people := self.album.dataset()) is not self._people:
            self._people = people
            self.cache.clear()
        return people

    def add(self, faces: Dataset) -> None:
        self.album.add(Entry.all_in(faces))

    def set_queries(self, queries: list[Query]) -> None:
        self.queries = queries
        self.view.drop("face", "identify")  # so that these choosers turn to the new faces

    def deselect(self) -> None:
        self.selected, self.selection_round = set(), self.selection_round + 1

    def forget(self) -> None:
        if self.job:
            self.job.cancel()
        self.album, self.upload, self.queries, self.job = Album(), None, [], None
        self._people, self.problem, self.assets = None, "", {}
        self.upload_round += 1
        self.deselect()
        self.cache.clear()
        self.view.forget()
        self.view.drop("faces")
