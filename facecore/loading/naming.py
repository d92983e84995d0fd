"""Whose photo is it? Names from the folders and file names that people really have."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

LONGEST_NAME = 100

_TRAINING = r"train(ing)?|gallery|enrol+(ment)?|known"
_TESTING = r"test(ing)?|val(id(ation)?)?|dev|eval(uation)?|probes?|query|queries"
_CONTENTS = (
    r"(photo|image|img|pic|picture|face|file|crop|sample|set|dataset|archive|upload|download"
    r"|original|selfie|scan|screenshot|frame|capture|portrait)s?|data|database|db|people|raw"
    r"|cropped|aligned|unlabell?ed|untitled|new folder|folder|camera|dcim"
)
_TEST_FOLDER = re.compile(rf"({_TESTING})([ _-]?({_CONTENTS}))*[ _-]?\d*", re.I)
_PLAIN_FOLDER = re.compile(
    rf"(({_TRAINING}|{_TESTING}|{_CONTENTS})[ _-]?)+|(session|batch|part|fold|day)[ _-]?\d+"
    r"|\d{3}(apple|canon|andro|media|nikon|msdcf)|\d{4}-\d\d-\d\d",
    re.I,
)
_COLLECTION = re.compile(rf"(?<![a-z])({_CONTENTS})(?![a-z])|faces", re.I)
_DATE = r"(19|20)\d\d\W?(0[1-9]|1[0-2])\W?[0-3]\d(?!\d{1,3}\b)"
_CAMERA = re.compile(
    rf"_?({_CONTENTS}|dsc[nf]?|pxl|mvimg|imag|img_e|mg|cimg|dji|gopr|win|vid|whatsapp image"
    r"|photo on|screen shot|signal|snapchat|fb_img|received|unnamed|foto|bild)([\W_]*\d.*)?"
    rf"|{_DATE}.*|[0-9a-f-]{{20,}}|p\d{{7}}",
    re.I,
)
# Words for how or where a photo was taken. They tell Ann/left.jpg from class/Ann.jpg.
_OCCASION = (
    r"front(al)?|left|right|up|down|side|profile|cent(er|re)|smil(e|ing)|happy|sad|angry|neutral"
    r"|normal|serious|surprised|sleepy|wink|(no|sun)?glasses|old|new|misc|other|home|work|school"
    r"|(holiday|vacation|trip|indoor|outdoor)s?|party|wedding|birthday|christmas"
)
_ALBUM = re.compile(rf"({_OCCASION})([ _-]?\d+)?|(19|20)\d\d", re.I)
_REMARKS = re.compile(rf"((^|[_.-]+)({_OCCASION})\d*)+([ _.-]\d+)?$|[ _.-]+{_DATE}.*", re.I)
_ALSO_A_NAME = re.compile(r"dev|val", re.I)
_NUMBERED_PERSON = re.compile(r"(s|p|id|person|subject|user|student)[ _.-]?\d+", re.I)
_EXTENSION = re.compile(r"(\.(jpe?g|jfif|png|hei[cf]|avif|webp|p[gpbn]m|gif|tiff?|bmp))+$", re.I)
_ARCHIVE = re.compile(r"\.(zip|tgz|tbz2?|txz|tar(\.(gz|bz2|xz))?)$", re.I)
_COPY = re.compile(r"(\W+copy( \d+)?| ?\(\d+\))+$", re.I)
_FILE_NAMES = (
    re.compile(r"([^\W\d_]+\d+)[._ -].+"),  # subject01.happy, s1_4
    re.compile(r"(\d+)_\d+_.+"),  # 00001_930831_fa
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
    """A safe folder name that `people_of` reads back as `person`. Escapes are those of a URL."""

    def escaped(text: str) -> str:
        return "".join(f"%{byte:02X}" for byte in text.encode())

    name = clean_name(person) or "unnamed"
    safe = _UNSAFE.sub(lambda match: escaped(match[0]), name)
    if _PLAIN_FOLDER.fullmatch(safe) or _DEVICE.fullmatch(safe):
        return escaped(safe[0]) + safe[1:]
    return safe


def is_for_testing(path: str) -> bool:
    return any(map(_TEST_FOLDER.fullmatch, path.split("/")[:-1]))


def people_of(paths: Sequence[str]) -> list[str]:
    """The person in each photo, from the relative paths of all the photos in a set."""
    stems = [_EXTENSION.sub("", path.rpartition("/")[2]) for path in paths]
    in_files = [_name_in_file(stem) for stem in stems]
    in_folders = _person_folders(_without_albums(_telling_folders(paths)))
    folders = set(in_folders) - {None}
    if len(folders) == 1:
        inside = [stem for stem, folder in zip(stems, in_folders, strict=True) if folder]
        if _wraps_a_flat_set(folders.pop() or "", inside):
            in_folders = [None] * len(paths)
    archives = [next(filter(_ARCHIVE.search, path.split("/")[:-1]), "") for path in paths]
    several = len(set(archives)) > 1  # as in Ann.zip and Bo.zip
    names = [
        clean_name(unquote(folder or file or (_ARCHIVE.sub("", archive) if several else "")))
        for folder, file, archive in zip(in_folders, in_files, archives, strict=True)
    ]
    return _with_own_names(_one_spelling(names, paths), stems)


def _telling_folders(paths: Sequence[str]) -> list[tuple[str, ...]]:
    """For each photo, the folders above it that could be a person's."""
    chains = [tuple(path.split("/")[:-1]) for path in paths]

    def is_plain(folder: str) -> bool:
        return bool(_PLAIN_FOLDER.fullmatch(folder) or _ARCHIVE.search(folder))

    # "dev" and "val" are parts of a split only beside another part.
    splits = {
        chain[:depth]
        for chain in set(chains)
        for depth, folder in enumerate(chain)
        if is_plain(folder) and not _ALSO_A_NAME.fullmatch(folder)
    }
    return [
        tuple(
            folder
            for depth, folder in enumerate(chain)
            if not is_plain(folder)
            or (_ALSO_A_NAME.fullmatch(folder) and chain[:depth] not in splits)
        )
        for chain in chains
    ]


def _without_albums(chains: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A folder that holds only the likes of "holiday" and "2024" is a person's."""
    mixed = {chain[:-1] for chain in chains if chain and not _ALBUM.fullmatch(chain[-1])}
    owners = [chain if len(chain) < 2 or chain[:-1] in mixed else chain[:-1] for chain in chains]
    # In a set's only folder, numbers that look like years are people's numbers.
    numbered = len(set(owners)) == 1 and all(chain and chain[-1].isdecimal() for chain in chains)
    return chains if numbered else owners


def _person_folders(chains: list[tuple[str, ...]]) -> list[str | None]:
    """The nearest folder, unless it is an album inside one person's folder among others."""
    with_photos = set(chains) - {()}
    below = Counter(chain[:depth] for chain in with_photos for depth in range(1, len(chain) + 1))
    people = {chain for chain in with_photos if below[chain] < len(with_photos)}
    if len(people) < 2:  # one person, with an album at most
        people = with_photos

    def owner(chain: tuple[str, ...]) -> str | None:
        return next((name for i, name in enumerate(chain, 1) if chain[:i] in people), None)

    return [owner(chain) for chain in chains]


def _wraps_a_flat_set(folder: str, stems: list[str]) -> bool:
    """Whether the only folder is a collection's, and not one person's."""
    if all(stem.startswith(f"{folder}_") for stem in stems):
        return False
    names = Counter(filter(None, map(_name_in_file, stems)))
    # One stray camera file does not outweigh names that repeat.
    enough = len(stems) / 2 if names.total() > len(names) else len(stems)
    names_people = len(names) > 1 and names.total() >= enough
    return names_people or bool(_COLLECTION.search(folder))


def _name_in_file(stem: str) -> str | None:
    stem = _COPY.sub("", stem[-2 * LONGEST_NAME :]).strip()
    if not stem or stem.isdecimal() or _CAMERA.fullmatch(stem):
        return None
    if (plain := _REMARKS.sub("", stem)) != stem:
        return plain or None
    if _NUMBERED_PERSON.fullmatch(stem):
        return stem
    return next((match[1] for rule in _FILE_NAMES if (match := rule.fullmatch(stem))), stem)


def _one_spelling(names: list[str], paths: Sequence[str]) -> list[str]:
    """ann_1.jpg and Ann_2.jpg show one person. Folders ann and Ann side by side hold two."""
    folders = {path.rpartition("/")[0] for path in paths}
    if len(set(map(str.casefold, folders))) < len(folders):
        return names
    first: dict[str, str] = {}
    return [first.setdefault(name.casefold(), name) for name in names]


def _with_own_names(names: list[str], stems: list[str]) -> list[str]:
    """Make each nameless photo a person of its own, called after its file."""
    taken = set(names)
    repeats: Counter[str] = Counter()
    filled = []
    for name, stem in zip(names, stems, strict=True):
        if not name:
            name = base = clean_name(stem[: LONGEST_NAME - 10]) or "photo"
            while name in taken:
                repeats[base] += 1
                name = f"{base} ({repeats[base] + 1})"
            taken.add(name)
        filled.append(name)
    return filled


def natural_key(text: str) -> list[tuple[int, str]]:
    """Sorts 2 before 10, whatever the case."""
    parts = re.split(r"([0-9]+)", text.casefold())
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part)
        for i, part in enumerate(parts)
    ]
