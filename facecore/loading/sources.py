"""The files in a folder, an archive or an upload, listed within the limits and read on demand."""

import glob
import io
import os
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE
from facecore.loading import tables
from facecore.loading.labels import MOST_COLUMNS
from facecore.loading.naming import stem_of

_ZIP_START, _ZIP_ENTRY = (b"PK\3\4", b"PK\5\6"), b"PK\1\2"
_PACKED_START = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
_OTHER_ARCHIVES = (b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")  # the last is Zstandard
_ALWAYS_UNPACKED = 32 * MEGABYTE  # so little is harmless, however well it packs
_UTF8_FLAG, _UNICODE_PATH = 0x800, 0x7075


class Entry(NamedTuple):
    path: str  # relative, with forward slashes
    size: int
    read: Callable[[], bytes]
    file: Path | None = None  # outside an archive; the disk may spell it otherwise than `path`


def entries_at(path: Path, stack: ExitStack) -> list[Entry]:
    """The files in a folder or an archive, or the file itself. `stack` closes what is opened."""
    try:
        if path.is_dir():
            return list(_walk(path))
        file = stack.enter_context(path.open("rb"))
    except FacecoreError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise FacecoreError(f"{path} cannot be opened ({cause}). Check the path.") from None
    return entries_in(path.name, file, stack)


def listed_photos(table: Path) -> list[Entry]:
    """The photos that a labels file lists, which may have been written on another computer."""
    if table.suffix.lower() not in tables.SUFFIXES:
        return []
    LIMITS.check("unpacked_megabytes", table.stat().st_size / MEGABYTE, f"{table}")
    with suppress(FacecoreError):
        found: dict[str, Entry] = {}
        for row in tables.rows_of(table.read_bytes()):
            if len(row) > MOST_COLUMNS:
                return []  # it holds pixels
            for cell in row:
                if stem_of(cell) != cell.rpartition("/")[2] and (
                    file := _locate(cell, table.parent)
                ):
                    found[cell] = Entry(_tidy(cell), file.stat().st_size, file.read_bytes, file)
        if found:
            return list({entry.path: entry for entry in found.values()}.values())
    return []


def companions(file: Path) -> list[Entry]:
    """The small array files whose names start with this one's, as faces_labels.npy does."""
    return [
        Entry(other.name, other.stat().st_size, other.read_bytes, other)
        for other in sorted(file.parent.glob(f"{glob.escape(file.stem)}[._-]*"))
        if other.suffix == file.suffix
        and other.is_file()
        and other.stat().st_size < file.stat().st_size / 20
    ]


def _locate(cell: str, folder: Path) -> Path | None:
    """The file at that path, or at the longest end of it, below `folder`."""
    parts = cell.replace("\\", "/").split("/")
    places = [folder / cell, *(folder.joinpath(*parts[start:]) for start in range(len(parts)))]
    beside = (inner / cell for inner in folder.iterdir())  # as images/ beside labels.csv
    return next((place for place in chain(places, beside) if os.path.isfile(place)), None)  # noqa: PTH113


def entries_in(name: str, file: BinaryIO, stack: ExitStack, prefix: bool = False) -> list[Entry]:
    """The members of an archive, under its name with `prefix`, or else the file itself."""
    try:
        size = file.seek(0, io.SEEK_END)
        start = _read_from_start(file, 512)
        if start.startswith(_OTHER_ARCHIVES):
            raise FacecoreError(
                "Only zip and tar archives can be read. Unpack it, and give the folder."
            )
        if start.startswith(_ZIP_START) and not name.lower().endswith((".npz", ".xlsx", ".ods")):
            members = _zip_members(file, size, stack)
        elif start.startswith(_PACKED_START) or start[257:262] == b"ustar":
            members = _tar_members(file, size, stack)
        else:
            return [Entry(_tidy(name), size, partial(_read_from_start, file, size))]
        folder = f"{name}/" if prefix else ""
        return [member._replace(path=_tidy(folder + member.path)) for member in members]
    except FacecoreError as error:
        raise FacecoreError(f"{name}: {error}") from None
    except Exception as error:  # each decompressor has errors of its own
        raise FacecoreError(
            f"{name}: It is cut short, damaged, or no zip or tar archive. Pack it again."
        ) from error


def check_totals(count: int, size: int) -> None:
    LIMITS.check("archive_members", count, "The number of files")
    LIMITS.check("unpacked_megabytes", size / MEGABYTE, "The unpacked size")


def _read_from_start(file: BinaryIO, size: int) -> bytes:
    file.seek(0)
    return file.read(size)


def _tidy(path: str) -> str:
    """One spelling for a path from any system. It only ever serves as a name."""
    text = path.encode(errors="replace").decode().replace("\\", "/")
    parts = [part for part in text.split("/") if part not in ("", ".", "..")]
    LIMITS.check("nesting", len(parts) - 1, "The depth of folders")
    return unicodedata.normalize("NFC", "/".join(part[:1000] for part in parts)) or "photo"


def _walk(root: Path) -> Iterator[Entry]:
    def name_of(path: Path) -> str:
        return _tidy(_unicode(str(path.relative_to(root))))

    count = 0
    refusals: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=refusals.append, followlinks=True):
        here = Path(folder)
        above = [here, *here.parents][: len(here.relative_to(root).parts) + 1]
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not _leads_back(here / name, above)
        ]
        count += len(names) + len(folders)
        check_totals(count, 0)
        for file in (here / name for name in names):
            try:
                size = file.stat().st_size if file.is_file() else 0  # a pipe would never end
            except OSError as error:
                refusals.append(error)
            else:
                yield Entry(name_of(file), size, file.read_bytes, file)
    for refusal in refusals:
        if Path(refusal.filename) == root:
            raise refusal
        yield Entry(name_of(Path(refusal.filename)), 1, partial(_refuse, refusal))


def _refuse(error: OSError) -> bytes:
    raise FacecoreError(f"It cannot be opened ({error.strerror}). Check its permissions.")


def _leads_back(folder: Path, above: list[Path]) -> bool:
    return os.path.islink(folder) and any(  # noqa: PTH114
        parent.resolve().is_relative_to(folder.resolve()) for parent in above
    )


def _unicode(name: str) -> str:
    """Read the bytes of a name that is not UTF-8 as Latin-1, so that different names stay apart."""
    raw = name.encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeError:
        return raw.decode("latin-1")


def _check_ratio(unpacked: int, packed: int) -> None:
    if unpacked > _ALWAYS_UNPACKED:
        LIMITS.check("unpacking_ratio", unpacked / max(packed, 1), "Its growth on unpacking")


def _zip_members(file: BinaryIO, size: int, stack: ExitStack) -> list[Entry]:
    # The directory at the end is counted before it is parsed, which takes a hundred times longer.
    file.seek(max(size - 200 * LIMITS.archive_members, 0))
    check_totals(file.read().count(_ZIP_ENTRY), 0)
    archive = stack.enter_context(zipfile.ZipFile(file))
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    unpacked = sum(member.file_size for member in members)
    check_totals(len(members), unpacked)
    _check_ratio(unpacked, size)

    def read(member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & 1:
            raise FacecoreError("It is locked with a password. Pack it again without one.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile unpacks the other methods without bound, whatever size the member declares.
            raise FacecoreError(
                "It is packed by a method that cannot be read here, such as Deflate64. Unpack the "
                "zip, and give the folder."
            )
        with archive.open(member) as stream:
            return stream.read(member.file_size)

    return [Entry(_zip_name(member), member.file_size, partial(read, member)) for member in members]


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so; Windows writes its own code page; 7-Zip adds UTF-8."""
    if member.flag_bits & _UTF8_FLAG:
        return member.filename
    # Newer Pythons put the Unicode name into `filename`, so the stored bytes come from elsewhere.
    stored, extra = member.orig_filename.encode("cp437"), member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field[1:5] == struct.pack("<I", zlib.crc32(stored)):
            return field[5:].decode(errors="replace")
    with suppress(UnicodeError):
        return stored.decode()
    # Page 850 has the Latin letters of page 437, and more of them where that draws boxes.
    return stored.decode("cp850")


def _tar_members(file: BinaryIO, size: int, stack: ExitStack) -> list[Entry]:
    class CheckedHeader(tarfile.TarInfo):
        def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
            """tarfile's hook for subclasses. It also sees the long names that are read whole."""
            if self.size < 0 or (self.size > MEGABYTE and not self.isreg()):
                raise ValueError("a header of impossible size")
            _check_ratio(self.offset, file.tell())
            return super()._proc_member(archive)  # type: ignore[misc]

    file.seek(0)
    archive = stack.enter_context(tarfile.open(fileobj=file, tarinfo=CheckedHeader))  # noqa: SIM115

    _count_crowded_headers(archive)

    def read(member: tarfile.TarInfo) -> bytes:
        stream = archive.extractfile(member)
        return stream.read() if stream else b""

    files: dict[str, tarfile.TarInfo] = {}
    members, unpacked = [], 0
    for count, member in enumerate(archive, 1):  # checked before the next header is sought
        unpacked += member.size
        check_totals(count, unpacked)
        _check_ratio(unpacked, size)
        if member.isreg():
            files[member.name] = member
        if not member.isdir():
            # A hard link stands for an earlier file. Other kinds are listed, as empty.
            content = files.get(member.linkname if member.islnk() else member.name, member)
            members.append(Entry(_unicode(member.name), content.size, partial(read, content)))
    check_totals(len(members), sum(entry.size for entry in members))
    return members


def _count_crowded_headers(archive: tarfile.TarFile) -> None:
    """Refuse a flood of tiny members without parsing it. Photos end this at the first megabyte."""
    stream, count = cast(BinaryIO, archive.fileobj), 0
    while (headers := stream.read(MEGABYTE).count(b"ustar")) > 400:
        count += headers
        check_totals(count, 0)
