"""How many strangers get a name at a stated 1%, over a grid of galleries and kinds of photo."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import conditions, protocols
from benchmarks.timing import table
from facecore import Dataset, Recognizer
from facecore.arrays import Floats, silent
from facecore.data.face import Face
from facecore.methods import METHODS
from facecore.photos.cropping import each_face
from facecore.photos.detection import detector
from facecore.photos.images import read_photo
from facecore.threads import in_parallel

GALLERIES = {1: 5, 3: 4, 10: 3, 25: 2, 40: 2, 120: 1}  # how many are drawn of each size
MORE_IF_QUICK = 4  # times as many, for the methods that are quick to fit
PHOTOS_EACH = (1, 5, 20, 40)
KINDS = ("clean", "blurred", "shaken", "dark", "tiny", "tight", "burst")
SETS = {"LFW": KINDS, "Georgia Tech": KINDS, "Yale B": ("harsh light",)}
MOST_STRANGERS = 400  # photos for each gallery


class Cell(NamedTuple):
    """Distances are divided by their gallery's threshold, so below 1 a face is named."""

    kind: str
    source: str
    people: int
    photos: int
    strangers: list[Floats]  # for each gallery
    members: list[Floats]  # infinite where the nearest person is the wrong one
    steepness: list[float]  # how the logarithm of the threshold grows with that of the rate

    def named(self, margin: float = 1) -> tuple[float, float]:
        """The mean shares of strangers who get a name, and of members who get theirs."""
        strangers, members = (
            float(np.mean([(x < margin).mean() for x in part]))
            for part in (self.strangers, self.members)
        )
        return strangers, members


def strangers_table() -> str:
    grids = {method: grid(method, development=False) for method in METHODS}

    def summary(cells: Sequence[Cell]) -> str:
        strangers, members = 100 * np.transpose([cell.named() for cell in cells])
        return f"{strangers.mean():.1f} ({strangers.max():.1f}); {members.mean():.0f}"

    def row(title: str, field: str, value: object) -> list[str]:
        parts = [[cell for cell in g if getattr(cell, field) == value] for g in grids.values()]
        return [title, str(len(parts[0])), *map(summary, parts)]

    rows = [row(kind, "kind", kind) for kind in (*KINDS, *SETS["Yale B"])]
    rows += [row(f"people: {count}", "people", count) for count in GALLERIES]
    rows += [row(f"photos each: {count}", "photos", count) for count in PHOTOS_EACH]
    return table(["galleries", "cases", *(f"`{method}`" for method in grids)], rows)


def grid(method: str, *, development: bool) -> list[Cell]:
    """On the people who serve development, or on all the others."""
    return [
        cell
        for source, kinds in SETS.items()
        for kind in kinds
        for cell in _cells(method, source, kind, development)
    ]


def _cells(method: str, source: str, kind: str, development: bool) -> Iterator[Cell]:
    faces = pool(source, "clean" if kind == "burst" else kind, development)
    names, counts = np.unique(faces.labels, return_counts=True)
    for people, galleries in GALLERIES.items():
        for photos in PHOTOS_EACH[kind == "burst" :]:
            able = names[counts > (1 if kind == "burst" else photos)]
            if (photos > 1 and len(able) < 0.7 * people) or len(names) < people + 3:
                continue
            random = np.random.default_rng([people, photos])
            able = able[:40] if kind == "burst" else able  # since their frames have to be made
            rest = np.setdiff1d(names, able)  # who make up the number with the photos they have
            drawn = [
                np.append(random.permutation(able), random.permutation(rest))[:people]
                for _ in range(galleries * (MORE_IF_QUICK if METHODS[method].file else 1))
            ]
            trials = [_trial(method, faces, chosen, photos, kind, random) for chosen in drawn]
            yield Cell(kind, source, people, photos, *map(list, zip(*trials, strict=True)))


def _trial(
    method: str,
    faces: Dataset,
    chosen: np.ndarray,
    photos: int,
    kind: str,
    random: np.random.Generator,
) -> tuple[Floats, Floats, float]:
    orders = [np.flatnonzero(faces.labels == name) for name in chosen]
    if kind == "burst":
        frames = [_burst(faces.files[order[0]])[:photos] for order in orders]
        gallery = Dataset.of([*chain(*frames)], np.repeat(chosen, [*map(len, frames)]))
        others = np.concatenate([order[1:6] for order in orders])
    else:
        orders = [random.permutation(order) for order in orders]
        gallery = faces.subset(np.concatenate([order[:photos] for order in orders]))
        others = np.concatenate([order[photos : photos + 5] for order in orders])
    # At most ten photos each, so that no one stranger decides the rate.
    outside = np.flatnonzero(~np.isin(faces.labels, chosen) & (protocols.ranks(faces) < 10))
    outside = random.permutation(outside)[:MOST_STRANGERS]
    recognizer = Recognizer(method).fit(gallery)
    matches = recognizer.match(faces.subset(np.concatenate([outside, others])))
    distances = np.array([match.distance for match in matches]) / max(recognizer.threshold, 1e-9)
    right = faces.labels[others] == [x.name or x.nearest for x in matches[len(outside) :]]
    members = np.where(right, distances[len(outside) :], np.inf)
    steepness = np.log10(recognizer.at_rate(0.1).threshold / recognizer.threshold)
    return distances[: len(outside)], members, steepness


@cache
def pool(source: str, kind: str, development: bool) -> Dataset:
    """The faces that are found once a set's photos are brought to this condition."""
    if source == "Yale B":  # in any order of light
        faces = protocols.part(protocols.yale_b(), development)
        return faces.subset(np.random.default_rng(0).permutation(len(faces)))
    folders = sorted(protocols.folder(source.lower().replace(" ", "_")).iterdir())
    folders = [folder for i, folder in enumerate(folders) if (i % 3 == 0) == development]
    albums = [sorted(folder.glob("*.jpg"))[:45] for folder in folders]
    paths = [path for album in albums if len(album) > 5 for path in album]
    paths += [album[0] for album in albums if len(album) <= 5][:250]
    found: dict[Path, Face | None] = {}
    in_parallel(lambda path: found.update({path: _face(path, kind)}), paths, silent)
    kept = {path: face for path in paths if (face := found[path])}
    return Dataset.of([*kept.values()], [path.parent.name for path in kept], [*map(str, kept)])


@cache
def _burst(file: str) -> list[Face]:
    frames = (_face(Path(file), "next_frame", number) for number in range(PHOTOS_EACH[-1]))
    return [face for face in frames if face]


def _face(path: Path, kind: str, number: int = 0) -> Face | None:
    photo = read_photo(path)
    face = next(each_face(photo, "auto", detector()), None)
    if face is None or kind == "clean":
        return face
    rgb = photo.best if photo.colour else np.dstack([photo.pixels] * 3)
    random = np.random.default_rng([number, *path.name.encode()])
    brought = getattr(conditions, kind)(rgb, face.box, random)
    return next(each_face(read_photo(brought), "auto", detector()), None)
