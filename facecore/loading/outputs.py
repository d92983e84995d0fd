"""Writing files so that nothing is lost: whole or not at all, and never over an input."""

import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from facecore.errors import FacecoreError

MARK_WITHIN = 100  # bytes from a file's start


def copy_mark(of: str = "") -> bytes:
    """The comment in a JPEG with boxes and names. It tells its photo, but not that one's path."""
    return b"Labelled by facecore" + (
        b" %08x" % zlib.crc32(bytes(Path(of).resolve())) if of else b""
    )


def is_labelled_copy(content: bytes, of: str = "") -> bool:
    return copy_mark(of) in content[:MARK_WITHIN]


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, and its permissions, once it is written whole."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()  # a link stays a link
        # Renaming within a folder is atomic, so an interrupted write leaves the old file whole.
        partial = target.parent / f".{uuid4().hex}.partial"
        try:
            with partial.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            with suppress(OSError):
                partial.unlink()
    except OSError as error:
        raise FacecoreError(f"Cannot write {path}: {error.strerror}. Save elsewhere.") from error


def write_files(folder: Path, files: Iterable[tuple[str, bytes]], stale: str = "") -> None:
    """Write each file, then remove others that match the pattern `stale`: an earlier run's."""
    written = set()
    for name, content in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name) as file:
            file.write(content)
        written.add(folder / name)
    for path in set(folder.iterdir()) - written:
        if re.fullmatch(stale, path.name):
            path.unlink()


def check_folder(output: Path, source: Path | None, read: Iterable[Path] = ()) -> None:
    """Refuse a folder for new pictures within the set's folder, or one that holds its pictures."""
    folders = {file.resolve().parent for file in read if file.suffix.lower() == ".png"}
    if source and (
        output.resolve().is_relative_to(source.resolve()) or output.resolve() in folders
    ):
        raise FacecoreError(
            f"{output} lies among the photos that are read. New pictures would join them, "
            "and could replace them. Give -o a folder beside the set."
        )


def check_output(output: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse to write over a file that is read, under whatever name or link."""
    if not output.exists():
        return
    for source in filter(None, inputs):
        if Path(source).exists() and output.samefile(source):
            raise FacecoreError(f"{output} is also read, and would be lost. Choose another -o.")
