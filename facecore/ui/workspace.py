"""The faces and settings in force, and the cache for what is computed from them."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from streamlit.delta_generator import DeltaGenerator

from facecore.arrays import Progress, Shape
from facecore.data.dataset import Dataset
from facecore.data.splits import Split, SplitPlan
from facecore.explain import wording
from facecore.ui.state import jobs, served_faces
from facecore.ui.state.cache import PUBLIC, Cache
from facecore.ui.state.visitor import Visitor

T = TypeVar("T")

MANY_PIXELS = 10_000_000  # from here on, work is announced before it starts


class Selection(NamedTuple):
    """Which faces the pages work on: the visitor's, the served ones or both."""

    mine: Dataset | None
    served: Dataset | None
    size: Shape | None = None  # where the visitor has chosen one
    colour: bool = False
    named_only: bool = False

    @property
    def parts(self) -> list[Dataset]:
        return [part for part in (self.mine, self.served) if part]

    @property
    def name(self) -> str:
        """In our own words."""
        served = f"{served_faces.NAME} faces"
        if not self.mine:
            return served
        return f"Your photos and the {served}" if self.served else "Your photos"

    @property
    def shape(self) -> Shape:
        return self.size or self.parts[-1].own_shape

    @property
    def key(self) -> Hashable:
        digests = (part.digest if part else None for part in (self.mine, self.served))
        return *digests, self.shape, self.colour, self.named_only * self.unnamed

    @property
    def unnamed(self) -> int:
        return sum(int((~part.named).sum()) for part in self.parts)

    @property
    def planes(self) -> int:
        """How many grey images these faces weigh."""
        return sum(map(len, self.parts)) * (3 if self.colour else 1)

    @property
    def pixels(self) -> int:
        return self.planes * self.shape[0] * self.shape[1]

    @property
    def is_large(self) -> bool:
        return self.pixels > MANY_PIXELS

    def faces(self) -> Dataset:
        first, *others = (part.at_shape(self.shape, colour=self.colour) for part in self.parts)
        faces = first + _apart_from(first, others[0]) if others else first
        return faces.without_unnamed() if self.named_only else faces


def _apart_from(mine: Dataset, served: Dataset) -> Dataset:
    """A visitor's "s1" is not the served "s1"."""
    own = set(mine.names.tolist()) - {""}

    def apart(name: str) -> str:
        return f"{name} ({served_faces.NAME})" if name in own else name

    if own.isdisjoint(served.people):
        return served
    skipped = [
        entry._replace(person=entry.person and apart(entry.person)) for entry in served.skipped
    ]
    return served.changed(labels=list(map(apart, served.names.tolist())), skipped=skipped)


@dataclass(frozen=True)
class Workspace:
    selection: Selection
    plan: SplitPlan
    standardize: bool
    asked_components: int  # before the photos cap it
    visitor: Visitor
    status: DeltaGenerator | None  # where progress shows, if anybody is looking
    least_components: int = 1

    @property
    def faces(self) -> Dataset:
        """Only the cache holds them, since callbacks keep a workspace alive between runs."""
        return self.cache.get(self.selection.key, self.selection.faces, self.selection.pixels)

    @property
    def cache(self) -> Cache:
        return self.visitor.cache if self.private else PUBLIC

    @property
    def key(self) -> Hashable:
        return self.selection.key, self.plan, self.standardize

    @property
    def private(self) -> bool:
        return self.selection.mine is not None

    @cached_property
    def components(self) -> int:
        """Derived, so that it follows any change of faces or split."""
        return max(min(self.asked_components, self.most_components), self.least_components)

    @property
    def most_components(self) -> int:
        return self.most_components_in(self.plan)

    def most_components_in(self, plan: SplitPlan) -> int:
        """In the plan's first split."""

        def count() -> int:
            train = plan.splits(self.faces)[0].train
            distinct = {self.faces.fingerprints[index] for index in train}
            return min(len(distinct) - 1, self.faces.images[0].size)

        return self.keep(("rank", plan), count)

    @property
    def image_shape(self) -> tuple[int, ...]:
        """Height and width, and 3 in colour."""
        return self.faces.images.shape[1:]

    @property
    def unit(self) -> float:
        """A grey level in the set's own values, in which weights and errors are quoted."""
        return 1 if self.standardize else self.faces.unit

    def about(self, method: str = "", plan: SplitPlan | None = None) -> str:
        """What a figure rests on, to be quoted with it."""
        chosen = plan or self.plan

        def compute() -> str:
            return wording.provenance(self.selection.name, self.faces, chosen)

        return f"{method}. " * bool(method) + self.keep(("about", chosen), compute)

    def whole(self) -> "Workspace":
        """The same faces with every photo as a training photo."""
        return replace(self, plan=SplitPlan(ratio=1.0))

    def named(self) -> "Workspace":
        """Only the faces with a name. If the visitor's have none, the served ones stand in."""
        selection = self.selection._replace(named_only=True)
        if selection.mine and not selection.mine.named.any():
            selection = selection._replace(mine=None, served=served_faces.faces(self.status))
        return replace(self, selection=selection)

    def keep(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something quick that follows from the faces, the split and `key`, and from no upload."""
        return self.cache.get((self.key, key), compute, self.selection.pixels)

    def work(self, label: str, key: Hashable, compute: Callable[[Progress], T]) -> T:
        """Like `keep`, for something slow. It waits for its turn, and shows its progress."""

        def in_turn() -> T:
            slow = self.selection.is_large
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
