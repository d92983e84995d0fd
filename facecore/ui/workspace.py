"""The faces and settings in force, and the cache for what is computed from them."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Progress, Shape
from facecore.data.dataset import Dataset
from facecore.data.splits import Split, SplitPlan
from facecore.limits import LIMITS, MEGABYTE, MEMORY_PER_PHOTO_BYTE
from facecore.photos.images import resized
from facecore.ui.state import jobs, served_faces
from facecore.ui.state.cache import PUBLIC, Cache
from facecore.ui.state.visitor import Visitor

T = TypeVar("T")

MOST_COMPONENTS = 400
MANY_PIXELS = 10_000_000  # from here on, work is announced before it starts


class Selection(NamedTuple):
    mine: Dataset | None
    served: Dataset | None
    size: Shape | None = None  # where the visitor has chosen one

    @property
    def parts(self) -> list[Dataset]:
        return [part for part in (self.mine, self.served) if part]

    @property
    def shape(self) -> Shape:
        return self.size or self.parts[-1].shape

    @property
    def has_own_split(self) -> bool:
        return False

    @property
    def key(self) -> Hashable:
        return *(part.digest if part else None for part in (self.mine, self.served)), self.shape

    @property
    def pixels(self) -> int:
        return (len(self.mine or ()) + len(self.served or ())) * self.shape[0] * self.shape[1]

    def faces(self) -> Dataset:
        first, *others = filter(None, (self.mine, self.served))
        faces = first + _apart_from(first, others[0]) if others else first
        if faces.shape == self.shape:
            return faces
        needed = MEMORY_PER_PHOTO_BYTE * self.pixels / MEGABYTE
        LIMITS.check("memory_megabytes", needed, "This working size, for so many photos,")
        images = [resized(image, self.shape) for image in faces.images]
        return Dataset(images, faces.labels, faces.files, faces.skipped)


def _apart_from(mine: Dataset, served: Dataset) -> Dataset:
    """A visitor's "s1" is not the served "s1"."""
    clash = np.isin(served.labels, mine.labels)
    if not clash.any():
        return served
    labels = np.where(clash, np.char.add(served.labels, f" ({served_faces.NAME})"), served.labels)
    return Dataset(served.images, labels, served.files, served.skipped)


@dataclass(frozen=True)
class Workspace:
    selection: Selection
    plan: SplitPlan
    standardize: bool
    components: int
    visitor: Visitor
    status: DeltaGenerator

    @property
    def faces(self) -> Dataset:
        """Only the cache holds them, since callbacks keep a workspace alive between runs."""
        return self.cache.get(self.selection.key, self.selection.faces)

    @property
    def cache(self) -> Cache:
        return self.visitor.cache if self.private else PUBLIC

    @property
    def key(self) -> Hashable:
        return self.selection.key, self.plan, self.standardize

    @property
    def private(self) -> bool:
        return self.selection.mine is not None

    @property
    def most_components(self) -> int:
        distinct = len(np.unique(self.faces.originals[self.split().train]))
        return min(distinct - 1, self.faces.images[0].size, MOST_COMPONENTS)

    def whole(self) -> "Workspace":
        """The same faces with every photo as a training photo."""
        return replace(self, plan=SplitPlan(ratio=1.0))

    def keep(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something quick that follows from the faces, the split and `key`, and from no upload."""
        return self.cache.get((self.key, key), compute, self.selection.pixels)

    def work(self, label: str, key: Hashable, compute: Callable[[Progress], T]) -> T:
        """Like `keep`, for something slow. It waits for its turn, and shows its progress."""

        def in_turn() -> T:
            slow = self.selection.pixels > MANY_PIXELS
            with jobs.bar(self.status, label, slow=slow) as draw, jobs.turn(draw) as progress:
                # Another visitor may have done it while this one waited.
                return self.keep((label, key), lambda: compute(progress))

        return self.keep((label, key), in_turn)

    def split(self) -> Split:
        return self.keep("split", lambda: self.plan.split(self.faces))

    def photo_labels(self) -> list[str]:
        """A different label for each photo."""

        def compute() -> list[str]:
            seen: Counter[str] = Counter()
            tested = set(self.split().test.tolist())
            labels = []
            for index, name in enumerate(self.faces.labels.tolist()):
                seen[name] += 1
                labels.append(
                    f"{name}, photo {seen[name]} ({'test' if index in tested else 'training'})"
                )
            return labels

        return self.keep("labels", compute)
