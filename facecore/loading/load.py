"""A folder, an archive, an array file or uploads, as faces, with what was skipped and why."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, get_args

from facecore.arrays import Progress, Shape, silent
from facecore.data.bundled import bundled
from facecore.data.dataset import Dataset, Skipped, check_shape
from facecore.data.face import Face
from facecore.errors import FacecoreError
from facecore.limits import MEGABYTE
from facecore.loading import array_files, tables
from facecore.loading.array_sets import array_set
from facecore.loading.labels import Table, label_readings
from facecore.loading.naming import clean_name, held_out, is_exported, natural_key, stem_of
from facecore.loading.outputs import is_labelled_copy
from facecore.loading.path_readings import path_readings
from facecore.loading.photo_set import NO_FACE as NO_FACE
from facecore.loading.photo_set import FoundPhoto, PhotoSet, nothing_usable
from facecore.loading.set_framing import SAMPLE, SetFraming, framing_sentence
from facecore.loading.sources import (
    Entry,
    check_totals,
    companions,
    entries_at,
    entries_in,
    listed_photos,
)
from facecore.photos.cropping import Framing
from facecore.photos.images import Photo, check_file_size, decode
from facecore.threads import WORKERS

Seen = Callable[[str, Photo, tuple[Face, ...]], None]  # called on a worker's thread
Outcome = tuple[tuple[Face, ...], bool] | str  # the faces and whether we saved them, or why not

_READ_AHEAD_BYTES = 32 * MEGABYTE
_HIDDEN = r"(^|/)(\.|__MACOSX/|@eaDir/|Thumbs\.db$|desktop\.ini$)"
_CLUTTER = {
    _HIDDEN: "It is a hidden or system file.",
    r"\.bad$": "Its name marks it as a bad photo.",
    r"_P\d\d_Ambient\.\w+$": "It is an ambient frame, taken without a flash.",
    r"\.(zip|tar|tgz|gz|7z|rar)$": "It is an archive within the set. Unpack it, or load it alone.",
    r"\.(xlsx?|ods|numbers)$": "It is a workbook. To use it for labels, save it as CSV.",
}


def load_dataset(
    path: str | Path | None = None,
    *,
    shape: Shape | None = None,
    framing: Framing = "auto",
    colour: bool = False,
    labels: str | Path | None = None,
    read_as: str | None = None,
    progress: Progress = silent,
) -> Dataset:
    """The faces in a folder, an archive, an array file or one photo; by default the AT&T faces.

    shape : the working size. By default that of equal crops, and otherwise 112 high by 92 wide.
    labels : a file of labels that lies elsewhere.
    read_as : the key of another reading than the one that `Dataset.reading` states.
    """
    check_shape(shape or (1, 1))
    if path is None:
        return bundled().at_shape(shape or bundled().shape, colour=colour)
    found = read_path(path, framing=framing, labels=labels, progress=progress)
    faces = found.dataset(read_as, shape=shape, colour=colour).in_own_values()
    if found.close and not read_as:
        other = found.readings[1]
        doubt = f"Nearly as likely: {other.title}. For that, give read_as={other.key!r}."
        return faces.changed(reading=f"{faces.reading} {doubt}")
    return faces


def read_path(
    path: str | Path,
    *,
    framing: Framing = "auto",
    labels: str | Path | None = None,
    every_face: bool = False,
    progress: Progress = silent,
    seen: Seen | None = None,
) -> PhotoSet:
    """What a folder or a file holds. A labels file stands for the photos that it lists."""
    path = Path(path)
    with ExitStack() as stack:
        entries = entries_at(path, stack)
        if path.is_file() and _is_data(path.name):
            entries += listed_photos(path) or ([] if labels else companions(path))
        if labels:
            entries = [entry for entry in entries if entry.path != Path(labels).name]
            entries += entries_at(Path(labels), stack)
        title = stem_of(path.resolve().name)
        found = _read(entries, [], title, framing, every_face, progress, seen)
    inputs = {*(photo.file for photo in found.photos), *filter(_is_data, (x.path for x in entries))}
    found = replace(found, files=tuple(x.file for x in entries if x.file and x.path in inputs))
    if labels:
        name = Path(labels).name
        keys = [r.key for r in (*found.readings, *found.possible.values()) if name in r.source]
        if not keys:
            raise FacecoreError(
                f"{labels} does not fit the set. It needs a column of the photos' files, or for "
                f"an array one label for each of the {len(found.photos):,} faces."
            )
        if keys[0] != found.readings[0].key:
            return found.read_as(keys[0])
    return found


def read_files(
    files: Iterable[tuple[str, BinaryIO]],
    *,
    framing: Framing = "auto",
    every_face: bool = False,
    progress: Progress = silent,
    seen: Seen | None = None,
) -> PhotoSet:
    """What open files hold, each with its relative name. No disk is touched.

    every_face : also search for faces that are much smaller than the main one, which is slow.
    seen : is shown each decoded photo, with its path and its faces.
    """
    uploads = list(files)
    entries: list[Entry] = []
    refused: list[Skipped] = []
    size = 0
    with ExitStack() as stack:
        for name, file in uploads:
            try:
                members = entries_in(name, file, stack, prefix=len(uploads) > 1)
            except FacecoreError as error:
                refused.append(Skipped(clean_name(name), str(error).removeprefix(f"{name}: ")))
                continue
            entries += members
            size += sum(member.size for member in members)
            check_totals(len(entries), size)
        title = stem_of(uploads[0][0]) if len(uploads) == 1 else ""
        return _read(entries, refused, title, framing, every_face, progress, seen)


def _read(
    entries: list[Entry],
    skipped: list[Skipped],
    title: str,
    framing: Framing,
    every_face: bool,
    progress: Progress,
    seen: Seen | None,
) -> PhotoSet:
    if framing not in get_args(Framing):
        raise FacecoreError(f"Framing is auto, crop or detect, not {framing!r}.")
    title = clean_name(title) or "Somebody"
    data = [entry for entry in entries if _is_data(entry.path)]
    entries = [entry for entry in entries if not _is_data(entry.path)]
    progress(0, len(entries))
    plan = SetFraming.of(_sample(entries) if framing == "auto" else [], framing)

    def find(path: str, content: bytes) -> Outcome:
        if is_labelled_copy(content):
            return "It is a labelled copy that `facecore identify` made. Use the photo itself."
        try:
            faces = plan.faces(photo := decode(content), every_face)
        except FacecoreError as error:
            return str(error)
        if seen:
            seen(path, photo, faces)
        return faces, photo.stored is not None

    outcomes: list[tuple[str, Outcome]] = []
    workers = ThreadPoolExecutor(WORKERS)
    try:
        for outcome in _in_order(entries, lambda *file: workers.submit(find, *file)):
            outcomes.append((entries[len(outcomes)].path, outcome))
            progress(len(outcomes), len(entries))
    finally:
        workers.shutdown(cancel_futures=True)
    outcomes.sort(key=lambda pair: _order(pair[0]))
    skipped += [Skipped(path, outcome) for path, outcome in outcomes if isinstance(outcome, str)]
    found = [(path, *outcome) for path, outcome in outcomes if not isinstance(outcome, str)]
    # A figure or two may lie beside an array file, and a small array beside photos.
    if data and len(found) < SAMPLE:
        files = _contents(data, unread := list[Skipped]())
        beside = [Skipped(path, "It lies beside an array of faces.") for path, *_ in found]
        if faces := array_set(files, title, unread, [*skipped, *beside]):
            return faces
        if not found:
            skipped = unread + skipped
    if not found:
        raise nothing_usable(skipped)
    paths = [path for path, *_ in found]
    labels, tested = label_readings(_tables(data, skipped), paths, skipped)
    exported = all(saved and is_exported(path) for path, _, saved in found)
    readings = [*labels, *path_readings(paths, exported)]
    # There, the innermost folder is a person, even one called Probe.
    tested = tested or held_out([x.rpartition("/")[0] for x in paths] if exported else paths)
    photos = [FoundPhoto(*photo[:2], test) for photo, test in zip(found, tested, strict=True)]
    mains = [photo.faces[0] for photo in photos if photo.faces]
    whole = bool(mains) and all(face.ready_made for face in mains)
    return PhotoSet.of(photos, skipped, readings, title, framing_sentence(mains), whole)


def _is_data(path: str) -> bool:
    data = path.lower().endswith((*tables.SUFFIXES, *array_files.SUFFIXES))
    return data and not re.search(_HIDDEN, path, re.IGNORECASE)


def _contents(entries: Sequence[Entry], skipped: list[Skipped]) -> Iterator[tuple[str, bytes]]:
    for entry in sorted(entries, key=lambda entry: _order(entry.path)):
        try:
            yield entry.path, _content(entry, data=True)
        except FacecoreError as error:
            skipped.append(Skipped(entry.path, str(error)))


def _tables(entries: Sequence[Entry], skipped: list[Skipped]) -> list[Table]:
    found = []
    texts = [entry for entry in entries if entry.path.lower().endswith(tables.SUFFIXES)]
    skipped += [
        Skipped(e.path, "It is an array beside photos. Load it alone.")
        for e in entries
        if e not in texts
    ]
    for path, content in _contents(texts, skipped):
        try:
            found.append((path, list(tables.rows_of(content))))
        except FacecoreError as error:
            skipped.append(Skipped(path, str(error)))
    return found


def _sample(entries: Sequence[Entry]) -> list[Photo]:
    """Some small photos from all over the set, the same in whatever order its files come."""
    order = sorted(range(len(entries)), key=lambda index: _order(entries[index].path))
    photos = []
    for index in sorted(order[:: max(len(order) // SAMPLE, 1)]):
        with suppress(FacecoreError):
            if (
                entries[index].size < MEGABYTE
                and max((photo := decode(_content(entries[index]))).pixels.shape) < 1000
            ):
                photos.append(photo)
    return photos


def _in_order(
    entries: list[Entry], submit: Callable[[str, bytes], Future[Outcome]]
) -> Iterator[Outcome]:
    """Read the files one by one, as a packed tar demands, a little ahead of the workers."""
    waiting: deque[tuple[Future[Outcome], int]] = deque()
    for entry in entries:
        try:
            waiting.append((submit(entry.path, _content(entry)), entry.size))
        except FacecoreError as error:
            unread: Future[Outcome] = Future()
            unread.set_result(str(error))
            waiting.append((unread, 0))
        while len(waiting) > 16 * WORKERS or sum(size for _, size in waiting) > _READ_AHEAD_BYTES:
            yield waiting.popleft()[0].result()
    yield from (future.result() for future, _ in waiting)


def _content(entry: Entry, data: bool = False) -> bytes:
    for pattern, reason in _CLUTTER.items():
        if re.search(pattern, entry.path, re.IGNORECASE):
            raise FacecoreError(reason)
    if data:
        array_files.check_size(entry.size)
    else:
        check_file_size(entry.size)
    try:
        return entry.read()
    except FacecoreError:
        raise
    except PermissionError:
        raise FacecoreError("It may not be read. Check its permissions.") from None
    except Exception as error:  # each decompressor has errors of its own
        raise FacecoreError("It is damaged. Copy it again.") from error


def _order(path: str) -> tuple[list[tuple[int, str]], str]:
    # Without its extension, Ann.jpg comes before Ann (2).jpg.
    return natural_key(re.sub(r"\.[A-Za-z]{3,4}$", "", path)), path
