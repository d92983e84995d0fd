"""How well an unsorted pile is sorted into people."""

from collections.abc import Sequence

import numpy as np

from benchmarks import protocols
from benchmarks.timing import duration, seconds, table
from facecore.arrays import Names
from facecore.photos.embedding import embeddings
from facecore.recognition.grouping import group

PILES, PEOPLE, PHOTOS, PASSERS_BY = 10, 30, 8, 60


def grouping_table() -> str:
    faces = protocols.whole_lfw()
    faces = protocols.part(faces, development=False)
    rank, counts = protocols.ranks(faces), faces.people
    regulars = [name for name, count in counts.items() if count >= PHOTOS]
    passing = np.flatnonzero([counts[name] == 1 for name in faces.labels.tolist()])
    random, piles = np.random.default_rng(0), []
    for _ in range(PILES):
        theirs = np.isin(faces.labels, random.choice(regulars, PEOPLE, replace=False))
        others = random.choice(passing, PASSERS_BY, replace=False)
        piles.append(faces.subset([*np.flatnonzero(theirs & (rank < PHOTOS)), *others]))

    def row(title: str, detector: str) -> list[str]:
        with protocols.using(detector):
            scores = np.mean([pair_scores(group(x.faces), x.labels) for x in piles], axis=0)
        return [title, *(f"{100 * score:.1f}" for score in scores)]

    header = ["", "pairs in a group that are one person", "a person's pairs that are together"]
    rows = [row("with the network", "YuNet"), row("without it", "built-in")]
    everybody = protocols.whole_lfw()
    embeddings(everybody.faces)
    taken = seconds(lambda: group(everybody.faces))
    return (
        f"{table(header, rows)}\n\nGrouping all {len(everybody):,} faces of LFW takes "
        f"{duration(taken)}, once the network has described them."
    )


def pair_scores(groups: Sequence[Sequence[int]], labels: Names) -> tuple[float, float]:
    """Precision and recall over pairs of faces."""

    def pairs(counts: Sequence[int] | np.ndarray) -> int:
        return int(sum(count * (count - 1) // 2 for count in counts))

    both = sum(pairs(np.unique(labels[members], return_counts=True)[1]) for members in groups)
    same = pairs(np.unique(labels, return_counts=True)[1])
    return both / max(pairs([*map(len, groups)]), 1), both / same
