"""Who is who? The few readings of a set, ranked by structure and by which faces look alike.

Two readings disagree on some pairs of photos: one calls them the same person and the other does
not. The likeness of those pairs says which is right. The best reading is the one whose worst such
contest goes best.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from facecore.arrays import Floats, Indices
from facecore.data.face import Face
from facecore.loading.likeness import Likeness, edge_likeness, network_likeness
from facecore.photos import embedding

CLOSE = 0.2  # a contest won by less is put to the user
MOST_DISTRUST = 0.62  # less than folders' odds: unlike faces in them raise a question, and no more
SERIOUS = 0.35  # a rival so near, by structure or in its contest, is worth the network's time
MOST_FACES: dict[Likeness, int] = {edge_likeness: 400, network_likeness: 100}
ONLY_OFFERED = -2  # the odds of a reading that is never taken unasked
RUN = 3  # photos taken from each sampled person


class Reading(NamedTuple):
    key: str  # what a user gives to choose it
    kind: Literal["folder", "field", "labels", "one", "none", "array"]
    source: str  # where the names come from, to follow "from"
    names: tuple[str | None, ...]  # for each photo
    odds: float = 0  # how much its kind is worth against no names, in units of likeness

    @property
    def title(self) -> str:
        if self.kind in ("one", "none", "array"):
            return self.source[0].upper() + self.source[1:]
        return f"Names from {self.source}: {self._first_few}"

    @property
    def sentence(self) -> str:
        if self.kind == "none":
            return "The photos have no names, so each goes by its file's."
        count, nameless = len({*self.names} - {None}), self.names.count(None)
        people = f"{count:,} people" if count > 1 else "1 person"
        rest = f", and {nameless:,} without a name" if nameless else ""
        source = "" if self.kind == "one" else f", named from {self.source}"
        return f"The photos show {people}{source} ({self._first_few}){rest}."

    @property
    def _first_few(self) -> str:
        names = [name for name in dict.fromkeys(self.names) if name]
        return ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")


def ranked(readings: Sequence[Reading], faces: Sequence[Face | None]) -> tuple[list[Reading], bool]:
    """The readings that differ, best first, and whether the first two are close."""
    groups = {reading.key: _groups(reading.names) for reading in readings}
    odds = {reading.key: _odds(reading, groups[reading.key]) for reading in readings}
    # Readings that group the photos alike differ only in what they call the people.
    alike: dict[bytes, list[Reading]] = {}
    for reading in sorted(readings, key=lambda reading: -odds[reading.key]):
        if reading.kind == "none" or any(reading.names):
            alike.setdefault(groups[reading.key].tobytes(), []).append(reading)
    rivals = [same[0] for same in alike.values()]
    order, close = [0], False
    if len(rivals) > 1:
        people = np.array([groups[reading.key] for reading in rivals])
        priors = np.array([odds[reading.key] for reading in rivals])
        margins = _contests(people, priors, faces, edge_likeness)
        best = margins.min(axis=1).argmax()
        serious = margins[best].min() < 2 * SERIOUS or (priors > priors[best] - SERIOUS).sum() > 1
        if sure := serious and embedding.available():
            margins = _contests(people, priors, faces, network_likeness)
            best = margins.min(axis=1).argmax()
        order = [int(best), *np.argsort(margins[best], kind="stable")[:-1].tolist()]
        # With one person there is no other to measure likeness against, so it is rougher still.
        lone = not people[order[0]].any() or not people[order[1]].any()
        close = bool(margins[best].min() < (CLOSE if sure else SERIOUS) + lone * SERIOUS)
    families = [[*alike.values()][index] for index in order]
    listed = [same[0] for same in families] + [other for same in families for other in same[1:]]
    first: dict[tuple[str | None, ...], Reading] = {}
    taken, *others = (r for r in listed if first.setdefault(r.names, r) is r)
    # No face can tell which of two columns that group the photos alike holds their names.
    twins = [r for r in others if r in families[0] and (r.kind, r.odds) == ("labels", taken.odds)]
    twins = [] if close else twins[:1]
    return [taken, *twins, *(r for r in others if r not in twins)], close or bool(twins)


def _groups(names: Sequence[str | None]) -> Indices:
    """For each photo, the first photo of its person."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(name, i) if name else i for i, name in enumerate(names)])


def _odds(reading: Reading, groups: Indices) -> float:
    """Sets mostly name all their photos, and have several of each person."""
    if reading.kind == "none":
        return reading.odds
    alone = np.bincount(groups)[groups] == 1
    counters = alone & [reading.kind == "field" and str(n).isdecimal() for n in reading.names]
    nameless = reading.names.count(None) / len(groups)
    return reading.odds - float(0.2 * alone.mean() + 0.3 * counters.mean()) - 0.4 * nameless


def _contests(
    people: Indices, priors: Floats, faces: Sequence[Face | None], likeness: Likeness
) -> Floats:
    """By how much each reading beats each other one, (readings, readings)."""
    sample = _sample(people, faces, MOST_FACES[likeness])
    first, second = np.triu_indices(len(sample), 1)
    alike = likeness([face for index in sample if (face := faces[index])])[first, second]
    same = people[:, sample[first]] == people[:, sample[second]]
    counts = [len(np.unique(groups)) for groups in people]
    margins = np.full((len(people), len(people)), np.inf)
    for a, b in zip(*np.triu_indices(len(people), 1), strict=True):
        both, neither = alike[same[a] & same[b]], alike[~same[a] & ~same[b]]
        only_a, only_b = alike[same[a] & ~same[b]], alike[same[b] & ~same[a]]
        # Where one person ends and two begin, in this set: judged by the pairs not in dispute.
        if len(neither):
            doubt = (neither.sum() + 0.5 * len(neither)) / (len(neither) + 1)
        else:
            doubt = max(both.sum() / (len(both) + 1) - 0.5, 0)
        # Where two readings cross, as people and masks do, people are mostly the more numerous.
        crossed = min(len(only_a), len(only_b)) >= max(len(both), 1)
        most = 0.5 if crossed and likeness is edge_likeness else np.inf  # masks share edges too
        for_a, for_b = (
            np.clip((pairs - doubt).sum() / (len(pairs) + 1), -MOST_DISTRUST, most)
            for pairs in (only_a, only_b)
        )
        numerous = crossed * np.clip(0.25 * np.log2(counts[a] / counts[b]), -0.5, 0.5)
        margins[a, b] = np.clip(for_a - for_b, -1.5, 1.5) + numerous + priors[a] - priors[b]
        margins[b, a] = -margins[a, b]
    return margins


def _sample(people: Indices, faces: Sequence[Face | None], most: int) -> Indices:
    """Photos with a face, so chosen that every reading has some pairs of one person among them."""
    usable = np.flatnonzero([face is not None for face in faces])
    if len(usable) <= most:
        return usable
    random, chosen = np.random.default_rng(0), set()
    for groups in people:
        sizes, taken = Counter(groups[usable].tolist()), Counter[int]()
        shared = random.permutation([group for group, size in sizes.items() if size > 1])
        some = set(shared[: max(most // len(people) // RUN, 2)].tolist())
        run = max(most // len(people) // max(len(some), 1), RUN)
        for index in random.permutation(usable).tolist():
            if (group := int(groups[index])) in some and taken[group] < run:
                taken[group] += 1
                chosen.add(index)
    return np.array(sorted(chosen), np.intp)
