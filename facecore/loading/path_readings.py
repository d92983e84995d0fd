"""How paths could name the people of a set: by a folder level, or a part of the file name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import unquote

from facecore.loading.naming import (
    ARCHIVE,
    CAMERA_FOLDER,
    CONTENTS,
    LONGEST_NAME,
    NAMELESS_FOLDER,
    PLAIN,
    STRANGERS,
    clean_name,
    is_test,
    split_folders,
    stem_of,
)
from facecore.loading.readings import ONLY_OFFERED, Reading

MOST_PARTS = 6  # of a file name

_DATE = r"(19|20)\d\d\W?(0[1-9]|1[0-2])\W?[0-3]\d(?!\d{1,3}\b)"
_CAMERA = re.compile(
    rf"_?({CONTENTS}|dsc[nf]?|pxl|img_e|mg|dji|gopr|win|whatsapp image|photo on|screen ?shot"
    rf"|signal)([\W_]*\d.*)?|{_DATE}.*|[0-9a-f-]{{20,}}|p\d{{7}}",
    re.I,
)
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


class _Guess(NamedTuple):
    key: str
    source: str
    names: list[str]  # "" for none
    odds: float
    odds_of_one: float  # where it finds only one person


def path_readings(paths: Sequence[str], exported: bool = False) -> Iterator[Reading]:
    """`exported`: facecore wrote the files, so any folder's name is a person's."""
    whole = [_COPY.sub("", stem_of(path)[-2 * LONGEST_NAME :]).strip() for path in paths]
    folders = [path.rpartition("/")[0] for path in paths]
    counters = {stem for stem, count in Counter(whole).items() if count == 1 and stem.isdecimal()}
    others = {_usual_name(stem) for stem in {*whole} - counters} | {*map(stem_of, folders)}
    if counters <= others:  # test/2.jpg beside train/2_1.jpg
        counters = set()
    stems = ["" if stem in counters or _CAMERA.fullmatch(stem) else stem for stem in whole]
    usual = [*map(_usual_name, stems)]
    strange = {
        f for f in {*folders} if not exported and any(map(STRANGERS.fullmatch, f.split("/")))
    }
    cased = len({*map(str.casefold, folders)}) < len({*folders})  # ann/ and Ann/ hold two people
    by_folder = [_as_exported(folders)] if exported else [*_by_folder(paths, usual)]
    by_part = _by_part(stems) if any(stems) else _last_resorts(_by_part(whole), whole)
    for guess in *by_folder, *_by_file(paths, stems, usual), *by_part:
        first: dict[str, str] = {}
        spelt = {name: clean_name(unquote(name)) for name in dict.fromkeys(guess.names)}
        spelt = {raw: n if cased else first.setdefault(n.casefold(), n) for raw, n in spelt.items()}
        pairs = zip(guess.names, folders, strict=True)
        names = tuple(None if folder in strange else spelt[name] or None for name, folder in pairs)
        odds = guess.odds_of_one if len({*names} - {None}) == 1 else guess.odds
        kind: Literal["folder", "field"] = "folder" if guess in by_folder else "field"
        yield Reading(guess.key, kind, guess.source, names, odds)


def _usual_name(stem: str) -> str:
    return next((match[1] for rule in _USUAL_NAMES if (match := rule.fullmatch(stem))), stem)


def _last_resorts(guesses: Iterable[_Guess], photos: Sequence[str]) -> Iterator[_Guess]:
    """What looks like a camera's name may be a person's, as in face1_2.jpg, if each one recurs.

    A photo and its copies have one text in `photos`.
    """
    by_camera = any(re.search(rf"{_DATE}|{CAMERA_FOLDER}", photo) for photo in photos)
    for guess in guesses:
        counts = Counter(name for name, _ in {*zip(guess.names, photos, strict=True)})
        if len(counts) > 1 and min(counts.values()) > 1 and "" not in counts:
            numbered = [any(map(str.isdecimal, name)) for name in counts]
            # One day's photos, or one camera's, often show one person, and yet that is no name.
            doubtful = by_camera if any(numbered) else any(map(_CAMERA.fullmatch, counts))
            yield guess._replace(odds=ONLY_OFFERED if doubtful else -0.2)


def _as_exported(folders: Sequence[str]) -> _Guess:
    names = [folder.rpartition("/")[2] for folder in folders]
    return _Guess("folder", "the folders", [x * (x != NAMELESS_FOLDER) for x in names], 9, 9)


def _by_folder(paths: Sequence[str], usual: list[str]) -> Iterator[_Guess]:
    parts = split_folders(paths)
    chains = [_telling(tuple(path.split("/")[:-1]), parts) for path in paths]
    if any(chains):
        owners = _owners(chains)
        inside = [(owner, path) for owner, path in zip(owners, paths, strict=True) if owner]
        # As in Ann/Ann_1.jpg, and in Ann/beach1.jpg.
        echoed = all(stem_of(path).rstrip("0123456789") == f"{owner}_" for owner, path in inside)
        proper = max(owners).istitle() and all(name.isalpha() and name.islower() for name in usual)
        sure = 0.5 * echoed
        known = {*owners} - {""}  # a photo outside every folder goes by its file's name
        outside = {name for owner, name in zip(owners, usual, strict=True) if not owner}
        counted = {name for name in outside if name.isdecimal() and outside - known}
        loose = (name if name in known or len(known) > 1 else "" for name in usual)
        loose = ("" if name in counted else name for name in loose)
        names = [owner or name for owner, name in zip(owners, loose, strict=True)]
        odds = 0.8 + sure - _recurring(chains, owners)
        yield _Guess("folder", "the folders", names, odds, 0.4 + sure + 0.5 * proper)
        places = [
            "/".join(c[: c.index(n) + 1]) if n else "" for c, n in zip(chains, owners, strict=True)
        ]
        if len({*places}) > len({*owners}):  # Class A/01 and Class B/01
            yield _Guess("path", "the folders' paths", places, max(odds - 0.4, 0.15), 0)
    else:
        nearest = [tuple(path.split("/")[:-1]) for path in paths]
        names = ["" if not chain or chain in parts else chain[-1] for chain in nearest]
        yield from _last_resorts([_Guess("folder", "the folders", names, 0, 0)], paths)
    for level in range(1, max(map(len, chains), default=0) + 1):
        names = [chain[level - 1] if len(chain) >= level else "" for chain in chains]
        odds = 0.8 - _recurring(chains, names)
        yield _Guess(f"folder-{level}", f"the folders at level {level}", names, odds, 0.1)
    archives = [next(filter(ARCHIVE.search, path.split("/")[:-1]), "") for path in paths]
    if len(set(archives)) > 1:
        names = ["" if is_test(name) is not None else stem_of(name) for name in archives]
        yield _Guess("archive", "the archives", names, 0.5, 0.1)


def _by_file(paths: Sequence[str], stems: list[str], usual: list[str]) -> Iterator[_Guess]:
    parted = any(re.search(r"[ _.#(-]", stem_of(path)) for path in paths)  # Ann_1, but not EMP001
    yield _Guess("name", "the file names without their numbers", usual, 0.55, 0.2 + 0.25 * parted)
    yield _Guess("file", "the whole file names", stems, 0.3, -0.5)
    for key, title, rest in ("words", "words", r"\D"), ("word", "first word", r"[^\d _.,#-]"):
        matches = (re.search(rf"[^\d _.,#-]{rest}*", stem) for stem in stems)
        names = [match[0].strip(" _.,#-") if match else "" for match in matches]
        yield _Guess(key, f"the {title} in the file names", names, 0.25, 0.1 + 0.2 * parted)


def _by_part(stems: list[str]) -> Iterator[_Guess]:
    parts = [list(_PARTS.finditer(stem)) for stem in stems]
    for n in range(1, min(max(map(len, parts), default=0), MOST_PARTS) + 1):
        found = [own[n - 1] if len(own) >= n else None for own in parts]
        names = [part.string[: part.end()] if part else "" for part in found]
        cut = any(part.string[part.end() :][:1].isalpha() for part in found if part)  # mid-word
        yield _Guess(f"start-{n}", f"the file names up to part {n}", names, 0.35 - 0.05 * cut, 0)
        if n > 1:
            names = [part[0] if part else "" for part in found]
            yield _Guess(f"part-{n}", f"part {n} of the file names", names, 0.3, -0.2)


def _recurring(chains: list[tuple[str, ...]], names: list[str]) -> float:
    """The odds against a few names that recur inside many folders, as moods or sessions do."""
    places = {(c[: c.index(n)], n) for c, n in zip(chains, names, strict=True) if n}
    outer, inner = (len({place[side] for place in places}) for side in (0, 1))
    if len(places) < 1.5 * inner or inner > outer:
        return 0
    return 0.7 if inner < outer else 0.35


def _telling(chain: tuple[str, ...], parts: dict[tuple[str, ...], bool]) -> tuple[str, ...]:
    """The folders that could be a person's."""
    return tuple(
        folder
        for depth, folder in enumerate(chain, 1)
        if not (chain[:depth] in parts or PLAIN.fullmatch(folder) or ARCHIVE.search(folder))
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
