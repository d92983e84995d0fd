"""Numbers and settings as a sentence gives them."""

import math
from collections.abc import Sequence

from facecore.data.dataset import Dataset
from facecore.data.splits import SplitPlan
from facecore.evaluation.exercises import Door
from facecore.evaluation.open_set import Trial
from facecore.methods import METHODS, Settings

THEN_LDA = "; and regularised LDA of those components"
AND_OTHERS = "; the other methods with their own settings"
WITHOUT_VOTE = dict.fromkeys(["n_components", "n_neighbors", "metric", "skip_components"])


def number(value: float) -> str:
    """A distance, a weight or an error."""
    return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 3}f}"


def eigenvalue(value: float) -> str:
    return f"{value:,.0f}" if value >= 10_000 else f"{value:.5g}"


def share(value: float) -> str:
    """A percentage that is 100% only when it is all."""
    return "almost 100%" if 0.9995 <= value < 1 - 1e-6 else f"{value:.1%}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def error(value: float, unit: float) -> str:
    """`unit` is a grey level in the set's own values."""
    return format(value, error_digits(unit))


def error_digits(unit: float) -> str:
    return ".1f" if unit >= 0.5 else f".{math.ceil(-math.log10(unit)) + 1}f"


def setting(components: int, neighbours: int) -> str:
    return f"{counted(components, 'component')} and {counted(neighbours, 'neighbour')}"


def method(settings: Settings, then: object = "", **varied: object) -> str:
    """Its title, and the settings that it takes, but for those that a figure varies."""
    row, count, skip = METHODS[settings.method], settings.n_components, settings.skip_components
    phrases = {
        "n_components": count and counted(count, "component"),
        "skip_components": skip and f"without the first {skip}",
        "n_neighbors": counted(settings.n_neighbors, "neighbour"),
        "metric": f"{settings.metric.title()} distance",
        "standardize": settings.standardize and "brightness and contrast evened out",
    }
    said = [phrases.get(name) for name in row.settings if name not in varied]
    return ", ".join([row.title, *map(str, filter(None, said))]) + str(then)


def missing_methods(usable: Sequence[str]) -> str:
    """Which methods a comparison lacks, and the remedy. It is empty if there are none."""
    missing = [row for name, row in METHODS.items() if name not in usable]
    remedies = dict.fromkeys(row.file.remedy() for row in missing if row.file)
    titles = " and ".join(row.title for row in missing)
    return f"Left out: {titles}. {' '.join(remedies)}" if missing else ""


def growing(settings: Settings, name: str, faces: Dataset, seed: int | None) -> str:
    """The source of accuracy against training photos."""
    which = "the first" if seed is None else f"shuffled with seed {seed}, the first"
    return (
        f"{method(settings, AND_OTHERS)}. {_data_set(name, faces)}; {which} so many of each "
        "person's photos train, and the rest test."
    )


def trial(result: Trial, rate: float) -> str:
    """With Markdown's stars around the figures."""
    strangers, members = result.rates()
    return (
        f"With the people left out in turn and a threshold meant for {100 * rate:g}%, "
        f"**{strangers:.1%}** of the strangers' {counted(len(result.impostor), 'photo')} got a "
        f"name, and **{members:.1%}** of {counted(len(result.genuine), 'try', 'tries')} with the "
        "members' test photos gave the right one."
    )


def door(result: Door, threshold: float) -> str:
    """With Markdown's stars around the figures."""
    accepts, rejects, wrong = result.errors(threshold)
    return (
        f"With {counted(result.people, 'member')} and a threshold of {threshold:g}, the strangers' "
        f"{counted(len(result.strangers), 'photo')} gave **{counted(accepts, 'false accept')}**, "
        f"and the members' {counted(len(result.members), 'test photo')} gave "
        f"**{counted(rejects, 'false reject')}**. Accepted, but nearest to somebody else: "
        f"{wrong:,}."
    )


def _data_set(name: str, faces: Dataset) -> str:
    height, width = faces.shape
    counts, unnamed = counted(len(faces), "photo"), int((~faces.named).sum())
    if people := len(faces.people) - unnamed:
        counts += f" of {counted(people, 'person', 'people')}"
    counts += f", {unnamed:,} without a name" * bool(unnamed)
    mixed = len({face.span for face in faces.faces}) > 1
    scale = ", in grey levels from 0 to 255 because their own scales differ" * mixed
    return f"{name}: {counts}, {width}x{height}{' in colour' * faces.colour}{scale}"


def provenance(name: str, faces: Dataset, plan: SplitPlan) -> str:
    """The data set, the split and the counts behind a figure."""
    text = f"{_data_set(name, faces)}; {plan.describe(faces)}"
    if plan != plan.once():
        return f"{text}."
    split = plan.split(faces)
    return f"{text} ({len(split.train):,} train, {len(split.test) + len(split.faceless):,} test)."
