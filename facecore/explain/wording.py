"""Numbers and settings as a sentence gives them."""

from facecore.data.dataset import Dataset
from facecore.data.splits import SplitPlan
from facecore.methods import METHODS, Settings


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


def method(settings: Settings) -> str:
    """Its title, and the settings that it takes."""
    row = METHODS[settings.method]
    phrases = {
        "n_components": settings.n_components and counted(settings.n_components, "component"),
        "skip_components": settings.skip_components
        and f"after the first {settings.skip_components}",
        "n_neighbors": counted(settings.n_neighbors, "neighbour"),
        "metric": f"{settings.metric.title()} distance",
        "standardize": settings.standardize and "brightness and contrast evened out",
    }
    return ", ".join([row.title, *(str(v) for k, v in phrases.items() if v and k in row.settings)])


def provenance(name: str, faces: Dataset, plan: SplitPlan) -> str:
    """The data set, the split and the counts behind a figure."""
    height, width = faces.shape
    counts = f"{counted(len(faces), 'photo')} of {counted(len(faces.people), 'person', 'people')}"
    size = f"{width}x{height}{' in colour' * faces.colour}"
    text = f"{name}: {counts}, {size}; {plan.describe(faces)}"
    if plan != plan.once():
        return f"{text}."
    split = plan.split(faces)
    return f"{text} ({len(split.train):,} train, {len(split.test) + len(split.faceless):,} test)."
