"""From uploaded files to entries of the album. It runs as a job, so it draws nothing."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from facecore.arrays import Progress, silent
from facecore.data.face import Box, Face
from facecore.loading.likeness import right_faces
from facecore.loading.load import read_files
from facecore.loading.photo_set import NO_FACE, FoundPhoto, PhotoSet
from facecore.photos.cropping import Framing
from facecore.photos.images import Photo
from facecore.recognition.grouping import group
from facecore.ui.state import room
from facecore.ui.state.album import Album, Edit, Entry, new_id
from facecore.ui.state.previews import MOST_PREVIEWS, Preview
from facecore.ui.state.queries import Files, told_apart

Spot = tuple[str, Box | None]  # a file, and where in it a face was found


class Filing(NamedTuple):
    found: PhotoSet  # with the reading that was used
    ids: dict[str, set[Spot]]  # a photo whose face is in question has a spot for each
    edit: Edit | None  # None if all was there already
    as_read: dict[str, str]  # the name that the reading gave to each id that it named
    left_out: set[Spot]  # by hand, under earlier readings

    def removed(self, album: Album) -> set[Spot]:
        return self.left_out.union(*(self.ids[key] for key in self.ids.keys() - album.entries))

    def named_by_hand(self, album: Album) -> list[Entry]:
        entries = self._entries(album).items()
        return [e for key, e in entries if e.person and e.person != self.as_read.get(key)]

    def faces_by_file(self, album: Album) -> dict[str, Face | None]:
        return {entry.file: entry.face for entry in self._entries(album).values()}

    def _entries(self, album: Album) -> dict[str, Entry]:
        return {key: album.entries[key] for key in self.ids if key in album.entries}


@dataclass(eq=False)
class Upload:
    """What some files held. It is kept until the next, so that it can be read another way."""

    found: PhotoSet  # with the reading that is proposed
    previews: dict[str, Preview]
    answered: bool = False  # the visitor chose that reading
    filings: list[Filing] = field(default_factory=list)

    @classmethod
    def read(cls, files: Files, framing: Framing, progress: Progress) -> "Upload":
        upload = cls._read(told_apart(files), framing, progress, every_face=False)
        # The search for small faces is slow, and only photos without names need it.
        if upload.previews and (upload.is_unsure or not any(upload.found.readings[0].names)):
            upload = cls._read(told_apart(files), framing, progress, every_face=True)
        faces = (face for photo in upload.found.photos for face in photo.faces)
        room.admit([*upload.previews.values(), *faces])
        return upload

    @classmethod
    def _read(
        cls, files: Files, framing: Framing, progress: Progress, every_face: bool
    ) -> "Upload":
        previews: dict[str, Preview] = {}
        plain, others = count(), count()

        def seen(path: str, photo: Photo, faces: tuple[Face, ...]) -> None:
            is_crop = bool(faces) and (faces[0].ready_made or faces[0] is photo.stored)
            if not is_crop and next(plain if len(faces) == 1 else others) < MOST_PREVIEWS:
                previews[path] = Preview.of(photo)

        found = read_files(
            files, framing=framing, every_face=every_face, progress=progress, seen=seen
        )
        return cls(found, previews)

    @property
    def is_unsure(self) -> bool:
        """Where no two files share a name, nothing tells "Ann.jpg" from "beach.jpg"."""
        reading = self.found.readings[0]
        names = [name for name in reading.names if name]
        lone_words = reading.kind == "field" and len({*names}) == len(names)
        return not self.answered and (self.found.close or lone_words)

    def read_as(self, found: PhotoSet, key: str) -> None:
        self.found, self.answered = found.read_as(key), True

    @property
    def filing(self) -> Filing | None:
        """The filing in force. Undo brings back the one before."""
        return next((x for x in reversed(self.filings) if not (x.edit and x.edit.undone)), None)

    def meets_a_first_set(self, album: Album) -> bool:
        return is_a_set(self.found) and any(entry.face for entry in album.entries.values())

    def file(self, album: Album, progress: Progress, *, alone: bool = False) -> tuple[int, int]:
        """Add it in the proposed reading, in place of its last filing or, `alone`, of everything.

        Gives how many faces it brought, and how many of those were new.
        """
        last, revision = self.filing or Filing(self.found, {}, None, {}, set()), album.revision
        old, removed = set(album.entries if alone else last.ids), last.removed(album)
        by_hand = {_spot(entry): entry for entry in last.named_by_hand(album)}
        read = _entries(self.found, album, old)
        entries = [left for entry in read if (left := _still_open(entry, removed, by_hand))]
        entries = _keeping_names(self._framed(entries, last.faces_by_file(album)), by_hand)
        title = "the replacement" if alone else "the new reading" if old else ""
        ids = album.add(grouped(entries, album, old, progress), old, title)
        added = {key: album.entries[key] for key in ids}
        spots = {key: {_spot(entry), *_candidates(entry)} for key, entry in added.items()}
        as_read = {key: e.person for key, e in added.items() if _spot(e) not in by_hand}
        edit = album.edits[-1] if album.revision != revision else None
        self.filings.append(Filing(self.found, spots, edit, as_read, removed))
        return sum(bool(entry.face) for entry in entries), len(album.faces(ids))

    def _framed(self, entries: list[Entry], earlier: Mapping[str, Face | None]) -> list[Entry]:
        """A photo without a face has the one that the visitor gave it, or waits for one."""

        def framed(entry: Entry) -> Entry:
            if not entry.candidates and (face := earlier.get(entry.file)):
                return replace(entry, face=face)
            return replace(entry, preview=self.previews.get(entry.file))

        return [entry if entry.face else framed(entry) for entry in entries]


def is_a_set(found: PhotoSet) -> bool:
    return len({*found.readings[0].names} - {None}) > 1


def grouped(
    entries: Sequence[Entry], album: Album, going: Collection[str] = (), progress: Progress = silent
) -> list[Entry]:
    """Each face without a name in a group. The album's groups may grow, but never change."""
    new = [i for i, entry in enumerate(entries) if entry.face and not (entry.person or entry.group)]
    old = [e for key, e in album.entries.items() if e.face and e.group and key not in going]
    result, pool = list(entries), [*(entries[i] for i in new), *old]
    for members in (
        group([entry.face for entry in pool if entry.face], progress=progress) if new else ()
    ):
        joined = Counter(pool[i].group for i in members if i >= len(new)).most_common(1)
        name = joined[0][0] if joined else new_id()
        for index in (new[i] for i in members if i < len(new)):
            result[index] = replace(result[index], group=name)
    return result


def _spot(entry: Entry) -> Spot:
    """What no reading changes. A ready-made crop's box does change, with an array's layout."""
    return entry.file, entry.face.box if entry.face and not entry.face.ready_made else None


def _candidates(entry: Entry) -> dict[Spot, Face]:
    return {(entry.file, face.box): face for face in entry.candidates}


def _still_open(entry: Entry, removed: set[Spot], named: Collection[Spot]) -> Entry | None:
    """Without what the visitor removed. A face that they named settles which one is meant."""
    if not entry.candidates:
        return None if _spot(entry) in removed else entry
    left = {spot: face for spot, face in _candidates(entry).items() if spot not in removed}
    faces = [face for spot, face in left.items() if spot in named][:1] or [*left.values()]
    if len(faces) > 1:
        return replace(
            entry, face=entry.face if entry.face in faces else None, candidates=(*faces,)
        )
    return replace(entry, face=faces[0], candidates=()) if faces else None


def _keeping_names(entries: Sequence[Entry], by_hand: Mapping[Spot, Entry]) -> list[Entry]:
    """The visitor's names outrank a reading, even one that takes another face from that photo."""
    left, result = dict(by_hand), []
    for entry in entries:
        named = left.pop(_spot(entry), None)
        result.append(replace(entry, person=named.person, group="") if named else entry)
    return result + [entry for (_, box), entry in left.items() if box]


def _entries(found: PhotoSet, album: Album, going: Collection[str]) -> list[Entry]:
    """As the command reads them, and with every face of a photo that has no name."""
    reading = found.readings[0]
    if any(photo.faces for photo in found.photos):
        faces = found.dataset()
        entries = Entry.all_in(faces)
        entries += [
            Entry(s.file, None) for s in faces.skipped if s.reason == NO_FACE and not s.person
        ]
    else:
        named = zip(found.photos, reading.names, strict=True)
        entries = [Entry(photo.file, None, name or "") for photo, name in named]

    chosen = zip(found.photos, found.choices, strict=True)
    crowded = {face: pair for pair in chosen if len(pair[0].faces) > 1 for face in pair[0].faces}
    known = {name.casefold(): ids for name, ids in album.people().items()}
    result, provisional = [], is_a_set(found)
    for entry in entries:
        if entry.face is None or entry.face not in crowded:
            result.append(entry)
        elif entry.person:
            theirs = album.faces(
                k for k in known.get(entry.person.casefold(), ()) if k not in going
            )
            result.append(_right_face(entry, *crowded[entry.face], theirs, provisional))
        else:
            result += [replace(entry, face=face) for face in crowded[entry.face][0].faces]
    if reading.kind == "one":  # whom the visitor names, as any group
        together = new_id()
        return [replace(entry, person="", group=together) for entry in result]
    return result


def _right_face(
    entry: Entry, photo: FoundPhoto, choice: int | None, theirs: Sequence[Face], provisional: bool
) -> Entry:
    """Where it is unclear, the visitor is asked. Meanwhile a set has the command's choice."""
    if theirs and (surer := right_faces([photo.faces], theirs)[0]) is not None:
        choice = surer
    if choice is None:
        return replace(entry, face=entry.face if provisional else None, candidates=photo.faces)
    return replace(entry, face=photo.faces[choice])
