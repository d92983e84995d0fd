"""The ways in which the paths of a set could name its people. `readings` chooses among them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal
from urllib.parse import unquote

from facecore.loading.readings import Reading

LONGEST_NAME = 100
MOST_PARTS = 6  # of a file name

# Only these words mean anything: the parts of a split, and what cameras and systems call things.
_TRAINING = r"train(ing)?|gallery|enrol+(ment)?|known"
_TESTING = r"test(ing)?|val(id(ation)?)?|dev|eval(uation)?|probes?|query|queries"
_CONTENTS = r"(photo|image|img|pic|picture|face|file|crop|sample|set|dataset|frame)s?|data|people"
_PART = rf"([ _-]?({_CONTENTS}))*[ _-]?\d*"
_PLAIN = re.compile(rf"(my |new )?({_CONTENTS}|folder|camera){_PART}|dcim|\d{{3}}[A-Z_]{{5}}", re.I)
_DATE = r"(19|20)\d\d\W?(0[1-9]|1[0-2])\W?[0-3]\d(?!\d{1,3}\b)"
_CAMERA = re.compile(
    rf"_?({_CONTENTS}|dsc[nf]?|pxl|img_e|mg|dji|gopr|win|whatsapp image|photo on|screen ?shot"
    rf"|signal)([\W_]*\d.*)?|{_DATE}.*|[0-9a-f-]{{20,}}|p\d{{7}}",
    re.I,
)
_EXTENSION = re.compile(
    r"(\.(jpe?g|jfif|jp2|png|hei[cf]|avif|webp|p[gpbn]m|gif|tiff?|bmp))+$", re.I
)
_ARCHIVE = re.compile(r"\.(zip|tgz|tbz2?|txz|tar(\.(gz|bz2|xz))?)$", re.I)
_COPY = re.compile(rf"(\W+copy( \d+)?| ?\(\d+\))+$|[ _.-]+{_DATE}.*", re.I)
_PARTS = re.compile(r"\d+|[^\d _.,#-]+")
_USUAL_NAMES = (
    re.compile(r"([^\W\d_]+\d+)[._ -].+"),  # subject01.happy, s1_4
    re.compile(r"(\d+)_\d+_.+"),  # 00001_930831_fa
    re.compile(r"([A-Z].*?)(?:[_.-][a-z]+)+(?:[ _.-]*\d+)?"),  # Ann_smile
    re.compile(r"(.*[^ _.#-])[ _.#-]+\d+"),  # Ann_2, User.1.5
    re.compile(r"(.*[^\d _.#-])\d+"),  # Ann2
    re.compile(r"\d+[ _.-]+(\D+)"),  # 2_Ann
)
_UNSAFE = re.compile(r"""[%/\\:*?"<>|.]|^[=+@~$_-]""")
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
    special = _PLAIN.fullmatch(safe) or _DEVICE.fullmatch(safe) or is_test(safe) is not None
    return escaped(safe[0]) + safe[1:] if special or safe.lower() == "unknown" else safe


def natural_key(text: str) -> list[tuple[int, str]]:
    """Sorts 2 before 10, whatever the case."""
    parts = re.split(r"([0-9]+)", text.casefold())
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part)
        for i, part in enumerate(parts)
    ]


def stem_of(path: str) -> str:
    return _EXTENSION.sub("", _ARCHIVE.sub("", path.rpartition("/")[2]))


def is_test(word: str) -> bool | None:
    """Whether a word names the test part of a split, the training part, or neither."""
    match = re.fullmatch(rf"(?:{_TRAINING}|(?P<test>{_TESTING})){_PART}", stem_of(word), re.I)
    return match and bool(match["test"])


def split_folders(paths: Sequence[str]) -> dict[tuple[str, ...], bool]:
    """The folders that are parts of a split, and whether each is for testing."""
    chains = {tuple(path.split("/")[:-1]) for path in paths}
    folders = {chain[: depth + 1] for chain in chains for depth in range(len(chain))}
    parts = {folder: test for folder in folders if (test := is_test(folder[-1])) is not None}
    for folder in folders:  # att_train beside att_test
        for word, other in ("test", "train"), ("Test", "Train"):
            twin = (*folder[:-1], folder[-1].replace(word, other))
            if twin != folder and twin in folders:
                parts |= {folder: True, twin: False}
    # Dev and Val are also people's names, except beside another part.
    beside = {folder[:-1] for folder in parts if len(folder[-1]) > 3}
    return {folder: test for folder, test in parts.items() if folder[:-1] in beside}


def held_out(paths: Sequence[str]) -> list[bool]:
    """For each photo, whether it lies in a test folder. The innermost part of a split decides."""
    parts = split_folders(paths)
    chains = (tuple(path.split("/")) for path in paths)
    found = ([parts[c[:n]] for n in range(len(c)) if c[:n] in parts] for c in chains)
    return [bool(tests and tests[-1]) for tests in found]


def path_readings(paths: Sequence[str], exported: bool = False) -> Iterator[Reading]:
    """Each folder level and each part of the file name. `exported`: facecore wrote the files."""
    stems = [_COPY.sub("", stem_of(path)[-2 * LONGEST_NAME :]).strip() for path in paths]
    repeats = Counter(stems)
    # "unknown" is the answer for a stranger, so a folder of that name holds strangers.
    strangers = [not exported and "/unknown/" in f"/{path}".lower() for path in paths]
    stems = [
        "" if _CAMERA.fullmatch(stem) or (stem.isdecimal() and repeats[stem] == 1) else stem
        for stem in stems
    ]
    usual = [
        next((match[1] for rule in _USUAL_NAMES if (match := rule.fullmatch(stem))), stem)
        for stem in stems
    ]
    folders = {path.rpartition("/")[0] for path in paths}
    cased = len(set(map(str.casefold, folders))) < len(folders)  # ann/ and Ann/ hold two people

    def reading(key: str, title: str, odds: float, alone: float, names: list[str]) -> Reading:
        """`alone` is its odds where it finds only one person."""
        first: dict[str, str] = {}
        spelt = {name: clean_name(unquote(name)) for name in dict.fromkeys(names)}
        spelt = {raw: n if cased else first.setdefault(n.casefold(), n) for raw, n in spelt.items()}
        found = tuple(
            None if out else spelt[n] or None for n, out in zip(names, strangers, strict=True)
        )
        kind: Literal["folder", "field"] = (
            "folder" if key.startswith(("folder", "archive")) else "field"
        )
        return Reading(key, kind, title, found, alone if len({*found} - {None}) == 1 else odds)

    parts = split_folders(paths)
    chains = [_telling(tuple(path.split("/")[:-1]), parts) for path in paths]
    if any(chains):
        owners = _owners(chains)
        echo = all(
            re.fullmatch(rf"{re.escape(o)}_\d+", stem_of(p))
            for o, p in zip(owners, paths, strict=True)
            if o
        )
        sure = echo * (9 if exported else 0.5)  # Ann/Ann_1.jpg
        proper = max(owners).istitle() and all(
            u.isalpha() and u.islower() for u in usual
        )  # Ann/beach1
        known = {*owners} - {""}  # a photo outside every folder goes by its file's name
        loose = [
            o or u * (len(known) > 1 or u in known) for o, u in zip(owners, usual, strict=True)
        ]
        yield reading("folder", "the folders", 0.8 + sure, 0.4 + sure + 0.5 * proper, loose)
        for level in range(max(map(len, chains))):
            names = [chain[level] if len(chain) > level else "" for chain in chains]
            yield reading(
                f"folder-{level + 1}", f"the folders at level {level + 1}", 0.8, 0.1, names
            )
    archives = [next(filter(_ARCHIVE.search, path.split("/")[:-1]), "") for path in paths]
    if len(set(archives)) > 1:
        names = ["" if is_test(name) is not None else stem_of(name) for name in archives]
        yield reading("archive", "the archives", 0.5, 0.1, names)

    parted = any(re.search(r"[ _.#(-]", stem_of(path)) for path in paths)  # Ann_1, but not EMP001
    yield reading(
        "name", "the file names, without numbers and remarks", 0.55, 0.2 + 0.25 * parted, usual
    )
    yield reading("file", "the whole file names", 0.3, -0.5, stems)
    for key, title, rest in ("words", "words", r"\D"), ("word", "first word", r"[^\d _.,#-]"):
        matches = (re.search(rf"[^\d _.,#-]{rest}*", stem) for stem in stems)
        names = [match[0].strip(" _.,#-") if match else "" for match in matches]
        yield reading(key, f"the {title} in the file names", 0.25, 0.1 + 0.2 * parted, names)
    found = [list(_PARTS.finditer(stem)) for stem in stems]
    for index in range(min(max(map(len, found), default=0), MOST_PARTS)):
        starts = [p[index].string[: p[index].end()] if len(p) > index else "" for p in found]
        # A name seldom ends in the middle of a word.
        cut = any(
            stem[len(s) : len(s) + 1].isalpha() for stem, s in zip(stems, starts, strict=True)
        )
        title = f"the file names up to part {index + 1}"
        yield reading(f"start-{index + 1}", title, 0.35 - 0.05 * cut, 0, starts)
        if index:
            names = [p[index][0] if len(p) > index else "" for p in found]
            yield reading(
                f"part-{index + 1}", f"part {index + 1} of the file names", 0.3, -0.2, names
            )


def _telling(chain: tuple[str, ...], parts: dict[tuple[str, ...], bool]) -> tuple[str, ...]:
    """The folders that could be a person's."""
    return tuple(
        folder
        for depth, folder in enumerate(chain, 1)
        if not (chain[:depth] in parts or _PLAIN.fullmatch(folder) or _ARCHIVE.search(folder))
    )


def _owners(chains: list[tuple[str, ...]]) -> list[str]:
    """The nearest folder, unless it is an album inside one person's folder among others."""
    with_photos = set(chains) - {()}
    below = Counter(chain[:depth] for chain in with_photos for depth in range(1, len(chain) + 1))
    people = {chain for chain in with_photos if below[chain] < len(with_photos)}
    if len(people) < 2:  # one person, with an album at most
        people = with_photos
    return [
        next((n for i, n in enumerate(chain, 1) if chain[:i] in people), "") for chain in chains
    ]
