"""A folder, an archive or uploads, as a Dataset that lists what was skipped and why."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import numpy as np

from facecore.arrays import Pixels, Progress, Shape, silent
from facecore.data.bundled import bundled
from facecore.data.dataset import Dataset, Skipped
from facecore.data.face import Face
from facecore.errors import FacecoreError
from facecore.limits import MEGABYTE
from facecore.loading.naming import clean_name, is_for_testing, natural_key, people_of
from facecore.loading.sources import Entry, check_totals, entries_at, entries_in
from facecore.photos.cropping import STANDARD_SHAPE, Framing, check_options, each_face
from facecore.photos.detection import detector
from facecore.photos.images import check_file_size, decode
from facecore.threads import WORKERS

NO_FACE = "No face was found. Use a clearer photo, or crop it by hand."

Crop = tuple[Face, Pixels]  # with its working image
Outcome = Crop | str | None  # the crop, why the file is no photo, or None for no face

_READ_AHEAD_BYTES = 32 * MEGABYTE
_CLUTTER = {
    r"(^|/)(\.|__MACOSX/|@eaDir/|Thumbs\.db$|desktop\.ini$)": "It is a hidden or system file.",
    r"\.bad$": "Its name marks it as a bad photo.",
    r"_P\d\d_Ambient\.\w+$": "It is an ambient frame, taken without a flash.",
    r"\.(zip|tar|tgz|gz|7z|rar)$": "It is an archive within the set. Unpack it, or load it alone.",
}


def load_dataset(
    path: str | Path | None = None,
    *,
    shape: Shape = STANDARD_SHAPE,
    framing: Framing = "auto",
    progress: Progress = silent,
) -> Dataset:
    """The faces in a folder, a zip or tar archive, or one photo. Without a path, the AT&T faces."""
    check_options(shape, framing)
    if path is None:
        return bundled().at_shape(shape)
    with ExitStack() as stack:
        return _load(entries_at(Path(path), stack), None, shape, framing, progress)


def load_files(
    files: Iterable[tuple[str, BinaryIO]],
    *,
    person: str | None = None,
    shape: Shape = STANDARD_SHAPE,
    framing: Framing = "auto",
    progress: Progress = silent,
) -> Dataset:
    """The faces in open photos and archives, each with its relative name. No disk is touched.

    With `person`, every photo is theirs.
    """
    check_options(shape, framing)
    if person is not None and not (person := clean_name(person)):
        raise FacecoreError("The name is empty. Type the person's name.")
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
        return _load(entries, person, shape, framing, progress, refused)


def _load(
    entries: list[Entry],
    person: str | None,
    shape: Shape,
    framing: Framing,
    progress: Progress,
    refused: Iterable[Skipped] = (),
) -> Dataset:
    finder = detector()

    def crop(content: bytes) -> Outcome:
        try:
            face = next(each_face(decode(content), framing, finder), None)
        except FacecoreError as error:
            return str(error)
        return None if face is None else (face, face.image(shape))

    outcomes: list[Outcome] = []
    progress(0, len(entries))
    workers = ThreadPoolExecutor(WORKERS)
    try:
        for outcome in _in_order(entries, lambda content: workers.submit(crop, content)):
            outcomes.append(outcome)
            progress(len(outcomes), len(entries))
    finally:
        workers.shutdown(cancel_futures=True)
    return _assemble([entry.path for entry in entries], outcomes, person, list(refused))


def _in_order(
    entries: list[Entry], submit: Callable[[bytes], Future[Outcome]]
) -> Iterator[Outcome]:
    """Read the files one by one, as a packed tar demands, a little ahead of the workers."""
    waiting: deque[tuple[Future[Outcome], int]] = deque()
    for entry in entries:
        try:
            waiting.append((submit(_content(entry)), entry.size))
        except FacecoreError as error:
            unread: Future[Outcome] = Future()
            unread.set_result(str(error))
            waiting.append((unread, 0))
        while len(waiting) > 16 * WORKERS or sum(size for _, size in waiting) > _READ_AHEAD_BYTES:
            yield waiting.popleft()[0].result()
    yield from (future.result() for future, _ in waiting)


def _content(entry: Entry) -> bytes:
    for pattern, reason in _CLUTTER.items():
        if re.search(pattern, entry.path, re.IGNORECASE):
            raise FacecoreError(reason)
    check_file_size(entry.size)
    try:
        return entry.read()
    except FacecoreError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise FacecoreError("It is damaged or may not be read. Copy it again.") from error


def _assemble(
    paths: list[str], outcomes: list[Outcome], person: str | None, skipped: list[Skipped]
) -> Dataset:
    photos: list[tuple[str, Crop | None]] = []
    for path, outcome in sorted(zip(paths, outcomes, strict=True), key=lambda x: _order(x[0])):
        if isinstance(outcome, str):
            skipped.append(Skipped(path, outcome))
        else:
            photos.append((path, outcome))
    names = [person] * len(photos) if person else people_of([path for path, _ in photos])
    crops: list[Crop] = []
    labels, files, faceless = [], [], []
    by_person = sorted(zip(names, photos, strict=True), key=lambda x: (natural_key(x[0]), x[0]))
    for name, (path, crop) in by_person:
        if crop is None:
            faceless.append(Skipped(path, NO_FACE, name, len(crops)))
        else:
            crops.append(crop)
            labels.append(name)
            files.append(path)
    skipped = faceless + skipped
    if not crops:
        reasons = " ".join(f"{entry.file}: {entry.reason}" for entry in skipped[:3])
        more = f" And {len(skipped) - 3:,} more." if len(skipped) > 3 else ""
        raise FacecoreError(f"No usable photo. {reasons or 'There are no files. Add some.'}{more}")
    faces, images = zip(*crops, strict=True)
    return Dataset(np.stack(images), labels, files, skipped, faces)


def _order(path: str) -> tuple[bool, list[tuple[int, str]], str]:
    # Without its extension, Ann.jpg comes before Ann (2).jpg.
    return is_for_testing(path), natural_key(re.sub(r"\.[A-Za-z]{3,4}$", "", path)), path
