"""Names of people, and the few names of folders that mean something else."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from pathlib import Path

LONGEST_NAME = 100
NAMELESS_FOLDER = "photo"  # in an exported zip; a person of that name is escaped

# Only these words mean anything: the parts of a split, and what any folder of photos is called.
_TRAINING = r"train(ing)?|gallery|enrol+(ment)?|known"
_TESTING = r"test(ing)?|val(id(ation)?)?|dev|eval(uation)?|probes?|query|queries"
_ROLE = rf"(?:{_TRAINING}|(?P<test>{_TESTING}))"
CONTENTS = r"(photo|image|img|pic|picture|face|file|crop|sample|set|dataset|frame)s?|data|people"
_PART = rf"([ _-]?({CONTENTS}))*[ _-]?\d*"
CAMERA_FOLDER = r"\d{3}[A-Z_]{5}"  # 100APPLE
PLAIN = re.compile(rf"(my |new )?({CONTENTS}|folder|camera){_PART}|dcim|{CAMERA_FOLDER}", re.I)
_EXTENSION = re.compile(
    r"(\.(jpe?g|jfif|jp2|png|hei[cf]|avif|webp|p[gpbn]m|gif|tiff?|bmp))+$", re.I
)
ARCHIVE = re.compile(r"\.(zip|tgz|tbz2?|txz|tar(\.(gz|bz2|xz))?)$", re.I)
_UNSAFE = re.compile(r"""[%/\\:*?"<>|.]|^[=+@~$_-]""")
# "unknown" is the answer for a stranger, so a folder of that name holds strangers.
STRANGERS = re.compile(rf"unknown{_PART}", re.I)
FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)  # Windows has no such folders
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def clean_name(text: str) -> str:
    """One spelling for each name: composed, trimmed, short, and without control characters."""
    spaced = re.sub(r"[\t-\r\u2028\u2029]", " ", _INVISIBLE.sub("", text[: 20 * LONGEST_NAME]))
    visible = "".join(char for char in spaced if unicodedata.category(char) not in ("Cc", "Cs"))
    return unicodedata.normalize("NFC", visible).strip()[:LONGEST_NAME].strip()


def folder_name(person: str) -> str:
    """A safe folder name that is read back as `person`. Escapes are those of a URL."""

    def escaped(text: str) -> str:
        return "".join(f"%{byte:02X}" for byte in text.encode())

    safe = _UNSAFE.sub(lambda match: escaped(match[0]), clean_name(person) or "unnamed")
    special = PLAIN.fullmatch(safe) or _DEVICE.fullmatch(safe) or is_test(safe) is not None
    return escaped(safe[0]) + safe[1:] if special or STRANGERS.fullmatch(safe) else safe


def numbered_paths(path: Path) -> Iterator[Path]:
    """a.jpg, a (2).jpg, a (3).jpg ..."""
    yield path
    yield from (path.with_stem(f"{path.stem} ({number})") for number in count(2))


def natural_key(text: str) -> list[tuple[int, str]]:
    """Sorts 2 before 10, whatever the case."""
    parts = re.split(r"([0-9]+)", text.casefold())
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part)
        for i, part in enumerate(parts)
    ]


def stem_of(path: str) -> str:
    return _EXTENSION.sub("", ARCHIVE.sub("", path.rpartition("/")[2]))


def is_test(word: str) -> bool | None:
    """Whether a word names the test part of a split, the training part, or neither."""
    match = re.fullmatch(_ROLE + _PART, stem_of(word), re.I)
    return match and bool(match["test"])


def split_folders(paths: Sequence[str]) -> dict[tuple[str, ...], bool]:
    """The folders that are parts of a split, and whether each is for testing."""
    chains = {tuple(path.split("/")[:-1]) for path in paths}
    folders = {chain[: depth + 1] for chain in chains for depth in range(len(chain))}
    parts = {folder: test for folder in folders if (test := is_test(folder[-1])) is not None}
    for parent, names in groupby(sorted(folders, key=lambda x: x[:-1]), lambda x: x[:-1]):
        parts |= {(*parent, name): test for name, test in _twins(x[-1] for x in names).items()}
    # Dev and Val are also people's names, except beside another part.
    beside = {folder[:-1] for folder in parts if len(folder[-1]) > 3}
    return {folder: test for folder, test in parts.items() if folder[:-1] in beside}


def is_exported(path: str) -> bool:
    """Whether it is named as in facecore's zips, like Ann/Ann_1.jpg."""
    return bool(re.search(r"(?:^|/)([^/]+)/\1_\d+\.\w+$", path))


def split_column(cells: Sequence[str | None], heading: str = "") -> list[bool] | None:
    """For each cell, whether it says test, if the column holds just the two sides of a split.

    Under a heading such as is_train, the cells may say yes and no.
    """
    parts = {cell: part_in(cell) for cell in {*cells} if cell}
    if (side := part_in(heading)) is not None and all(cell.lower() in FLAGS for cell in parts):
        parts = {cell: FLAGS[cell.lower()] == side for cell in parts}
    if {*parts.values()} == {False, True}:
        return [bool(cell and parts[cell]) for cell in cells]
    return None


def part_in(text: str) -> bool | None:
    """As `is_test`, for a text such as PublicTest or test_labels.csv."""
    parts = {*map(is_test, re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text))} - {None}
    return parts.pop() if len(parts) == 1 else None


def _twins(names: Iterable[str]) -> dict[str, bool]:
    """Those that differ only in a part of a split, as att_train and att_test do."""
    alike: defaultdict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
    for name in names:
        for part in re.finditer(_ROLE, name, re.I):
            alike[name[: part.start()], name[part.end() :]][name] = bool(part["test"])
    pairs = (twins for twins in alike.values() if len({*twins.values()}) > 1)
    return {name: test for twins in pairs for name, test in twins.items()}


def held_out(paths: Sequence[str]) -> list[bool]:
    """For each photo, whether it lies in a test folder. The innermost part of a split decides."""
    parts = split_folders(paths)
    chains = (tuple(path.split("/")) for path in paths)
    found = ([parts[c[:n]] for n in range(len(c)) if c[:n] in parts] for c in chains)
    return [bool(tests and tests[-1]) for tests in found]
