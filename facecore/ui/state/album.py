"""A visitor's faces and who they are, with every edit undoable."""

import hashlib
import secrets
import threading
import time
from collections import deque
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from facecore.data.dataset import Dataset, Skipped, own_shape
from facecore.data.face import Face
from facecore.errors import FacecoreError
from facecore.limits import LIMITS
from facecore.loading.naming import clean_name
from facecore.loading.photo_set import NO_FACE
from facecore.ui.state import room
from facecore.ui.state.previews import Preview

MOST_UNDONE = 100
SERIAL_DIGITS = 6


@dataclass(frozen=True)
class Entry:
    """A face, or a photo in which none was found. That still counts in a split, as a miss.

    person : empty while the face has no name. Faces that look alike then share a `group`.
    candidates : all faces of its photo, until the visitor says which is that person's.
    held_out : it is a test photo in its set's own split.
    preview : of a photo without a face, to frame one by hand. The browser does not keep it.
    """

    file: str
    face: Face | None
    person: str = ""
    group: str = ""
    candidates: tuple[Face, ...] = ()
    held_out: bool = False
    preview: Preview | None = field(default=None, compare=False)

    @property
    def parts(self) -> list[Face | Preview | None]:
        """What takes memory."""
        return [self.face, self.preview, *self.candidates]

    @staticmethod
    def all_in(faces: Dataset) -> list["Entry"]:
        """With the photos that showed no face in their places."""
        columns = faces.files.tolist(), faces.faces, faces.names.tolist(), faces.held_out.tolist()
        entries = [
            Entry(file, face, person, held_out=held_out)
            for file, face, person, held_out in zip(*columns, strict=True)
        ]
        for file, _, person, position, held_out in reversed(faces.skipped):
            if person:
                entries.insert(position, Entry(file, None, person, held_out=held_out))
        return entries


Changes = Mapping[str, Entry | None]  # by id; None removes


@dataclass
class Edit:
    title: str  # our own words, never a name
    before: Changes
    after: Changes
    undone: bool = False

    def touches(self, face: Face) -> bool:
        return _picture(face) in (_picture(e.face) for e in self.after.values() if e and e.face)


class Album:
    """Entries by id, in the order of their arrival, which their ids sort in.

    Only single entries are ever changed, saved or undone, so two tabs can edit one album.
    """

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.edits: deque[Edit] = deque(maxlen=MOST_UNDONE)
        self.unsaved: set[str] = set()  # the browser does not have these changes yet
        self.revision = 0
        self._dataset: tuple[int, Dataset | None] = (0, None)  # and its revision
        self._lock = threading.RLock()  # uploads are added on a thread of their own

    def people(self) -> dict[str, list[str]]:
        """The ids of each person's faces."""
        return self._faces_by("person")

    def groups(self) -> dict[str, list[str]]:
        """The ids of the faces without a name, largest group first."""
        return dict(sorted(self._faces_by("group").items(), key=lambda item: -len(item[1])))

    def faceless(self) -> dict[str, Entry]:
        return {key: e for key, e in self.entries.items() if not (e.face or e.candidates)}

    def unclear(self) -> dict[str, Entry]:
        return {key: entry for key, entry in self.entries.items() if entry.candidates}

    def faces(self, ids: Iterable[str]) -> list[Face]:
        return [face for key in ids if (entry := self.entries.get(key)) and (face := entry.face)]

    def person_of(self, face: Face) -> str:
        """Whom this very picture is filed under, if anybody."""
        return max((self.entries[key].person for key in self._copies(face)), default="")

    def all_of(self, person: str) -> list[str]:
        """With the photos that showed no face."""
        return [key for key, entry in self.entries.items() if entry.person == person]

    def all_in(self, group: str) -> list[str]:
        return [key for key, entry in self.entries.items() if entry.group == group]

    @staticmethod
    def batch_of(key: str) -> str:
        """What the ids of one addition share."""
        return key[:-SERIAL_DIGITS]

    def dataset(self) -> Dataset | None:
        """The faces as the loader would give them, so that page and command agree."""
        with self._lock:
            if self._dataset[0] != self.revision:
                self._dataset = self.revision, _as_dataset(self.entries.values(), self._dataset[1])
            return self._dataset[1]

    def add(
        self, entries: Iterable[Entry], instead_of: Collection[str] = (), title: str = ""
    ) -> list[str]:
        """Add those that are not here yet, as one edit, and give their ids.

        A face that is here without a name gets the name that it now comes with.
        """
        with self._lock:
            changes: dict[str, Entry | None] = dict.fromkeys(instead_of)
            staying = {key: entry for key, entry in self.entries.items() if key not in changes}
            spellings = _spellings(staying.values())
            here: dict[Hashable, dict[tuple[str, bool], str]] = {}
            for key, entry in staying.items():
                here.setdefault(_content(entry), {})[entry.person, entry.held_out] = key
            batch, added = new_id(), list[str]()
            for entry in entries:
                entry = replace(entry, person=spellings.get(entry.person.casefold(), entry.person))
                copies, filing = (
                    here.setdefault(_content(entry), {}),
                    (entry.person, entry.held_out),
                )
                if filing in copies or (copies and not entry.person):
                    continue
                if unnamed := copies.pop(("", False), None):
                    changes[unnamed] = None
                key = copies[filing] = f"{batch}{len(added):0{SERIAL_DIGITS}x}"
                changes[key] = entry
                added.append(key)
            self._edit(title or "the addition", changes)
            return [key for key in added if changes[key]]

    def learn(self, file: str, face: Face, person: str) -> None:
        """File a face under a name, wherever it was before."""
        if copies := self._copies(face):
            self.name(copies, person)
        else:
            self.add([Entry(file, face, _checked(person))])

    def name(self, ids: Collection[str], person: str) -> str:
        """Give these a name. One that is taken, in any case of letters, joins that person."""
        with self._lock:
            person, chosen = _checked(person), self._among(ids)
            others = (entry for key, entry in self.entries.items() if key not in chosen)
            person = _spellings(others).get(person.casefold(), person)
            changes = {key: replace(e, person=person, group="") for key, e in chosen.items()}
            self._edit("the naming", changes)
            return person

    def rename(self, old: str, new: str) -> str:
        with self._lock:
            return self.name(self.all_of(old), new)

    def regroup(self, ids: Collection[str]) -> None:
        """Make these one group without a name, which splits or merges those that they were in."""
        group = new_id()
        changes = {
            key: replace(entry, person="", group=group) for key, entry in self._among(ids).items()
        }
        self._edit("the grouping", changes)

    def remove(self, ids: Collection[str]) -> None:
        self._edit("the removal", dict.fromkeys(ids))

    def settle(self, key: str, face: Face) -> None:
        """Give a photo the face that the visitor framed or chose in it."""
        for entry in self._among([key]).values():
            group = "" if entry.person else entry.group or new_id()
            settled = replace(entry, face=face, group=group, candidates=(), preview=None)
            self._edit("the choice" if entry.candidates else "the framing", {key: settled})

    def undo(self) -> None:
        """Take back the last edit, except where another tab has changed a face since."""
        with self._lock:
            if self.edits:
                edit = self.edits.pop()
                edit.undone = True
                before, after = edit.before, edit.after
                back = {key: before[key] for key in after if self.entries.get(key) == after[key]}
                self._apply(back)
                self.unsaved |= back.keys()

    def receive(self, changes: Changes) -> bool:
        """Take in what the browser has, but for newer edits here. Tell whether that was news."""
        with self._lock:
            news = {
                key: entry
                for key, entry in changes.items()
                if key not in self.unsaved and self.entries.get(key) != entry
            }
            if news:
                self._apply(news)
            return bool(news)

    def _edit(self, title: str, changes: Changes) -> None:
        with self._lock:
            after = {key: entry for key, entry in changes.items() if self.entries.get(key) != entry}
            before = {key: self.entries.get(key) for key in after}
            growth = sum(map(bool, after.values())) - sum(map(bool, before.values()))
            if growth > 0:
                count = len(self.entries) + growth
                LIMITS.check("visitor_photos", count, "The number of your photos")
            room.admit(part for e in after.values() if e for part in e.parts)
            if after:
                self._apply(after)
                self.edits.append(Edit(title, before, after))
                self.unsaved |= after.keys()

    def _apply(self, changes: Changes) -> None:
        merged = {**self.entries, **changes}
        self.entries = {key: entry for key in sorted(merged) if (entry := merged[key])}
        self.revision += 1

    def _copies(self, face: Face) -> list[str]:
        sought = _picture(face)
        return [key for key, e in self.entries.items() if e.face and _picture(e.face) == sought]

    def _among(self, ids: Iterable[str]) -> dict[str, Entry]:
        """A click may name a face that has gone since."""
        return {key: self.entries[key] for key in ids if key in self.entries}

    def _faces_by(self, attribute: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, entry in self.entries.items():
            if entry.face and (value := getattr(entry, attribute)):
                found.setdefault(value, []).append(key)
        return found


def new_id() -> str:
    """Unique across tabs, and greater than those made before."""
    return f"{time.time_ns():016x}{secrets.token_hex(3)}"


def _as_dataset(entries: Iterable[Entry], last: Dataset | None) -> Dataset | None:
    faces: list[Face] = []
    kept, skipped = [], []
    for entry in entries:
        if entry.face:
            faces.append(entry.face)
            kept.append((entry.person, entry.file, entry.held_out))
        elif entry.person:
            skipped.append(Skipped(entry.file, NO_FACE, entry.person, len(faces), entry.held_out))
    if not faces:
        return None
    shape, (names, files, held_out) = own_shape(faces), zip(*kept, strict=True)
    # A rename must not decode every face again.
    known = dict(zip(last.faces, last.images, strict=True)) if last and last.shape == shape else {}
    images = [known[face] if face in known else face.image(shape, exact=True) for face in faces]
    return Dataset(np.stack(images), names, files, skipped, faces, held_out=held_out)


def _checked(person: str) -> str:
    if not (person := clean_name(person)):
        raise FacecoreError("A name cannot be empty. Type one and try again.")
    return person


def _spellings(entries: Iterable[Entry]) -> dict[str, str]:
    return {entry.person.casefold(): entry.person for entry in entries}


def _content(entry: Entry) -> Hashable:
    if not (face := entry.candidates[0] if entry.candidates else entry.face):
        return (entry.file, entry.person) if entry.person else new_id()
    return _picture(face)


def _picture(face: Face) -> bytes:
    picture = face.picture
    return picture if isinstance(picture, bytes) else hashlib.sha256(picture.tobytes()).digest()
