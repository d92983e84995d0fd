"""The options that several commands share."""

from collections.abc import Callable
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facecore.cli.terminal import remark

if TYPE_CHECKING:
    from facecore.data.splits import SplitPlan
    from facecore.methods import Settings

Command = Callable[..., Any]
COUNT = click.IntRange(min=1)


class Described(click.Option):
    """An option whose help quotes the library, which is imported only to show that help.

    Its default is None, and the library's own default applies.
    """

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from facecore.data.splits import DEFAULT_RATIO
        from facecore.linalg.neighbors import METRICS
        from facecore.methods import BEST, BEST_WITHOUT_A_FILE, METHODS, Settings
        from facecore.methods.eigen import DEFAULT_COMPONENTS
        from facecore.recognition.calibration import DEFAULT_RATE

        facts = asdict(Settings(BEST)) | {
            "fallback": BEST_WITHOUT_A_FILE,
            "methods": ", ".join(METHODS),
            "takers": ", ".join(name for name, row in METHODS.items() if self.name in row.settings),
            "metrics": ", ".join(METRICS),
            "components": DEFAULT_COMPONENTS,
            "ratio": DEFAULT_RATIO,
            "rate": DEFAULT_RATE,
        }
        record = super().get_help_record(ctx)
        return record and (record[0], record[1].format(**facts))


described = partial(click.option, cls=Described, default=None)


def stacked(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


existing = click.Path(exists=True, path_type=Path)
dataset_argument = click.argument("dataset", required=False, type=existing)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Write only JSON to standard output."
)
framing_option = click.option(
    "--framing",
    type=click.Choice(["auto", "crop", "detect"]),
    default="auto",
    help="crop: use photos as they are. detect: always look for faces.",
)
components_option = described(
    "--components",
    "n_components",
    type=COUNT,
    help="At most so many. Eigenfaces keep {components}.",
)
standardize_option = described(
    "--standardize", is_flag=True, help="For {takers}: even out brightness and contrast."
)
vote_options = stacked(
    described(
        "--neighbors",
        "n_neighbors",
        type=COUNT,
        help="For {takers}: how many vote.  [default: {n_neighbors}]",
    ),
    described("--metric", help="For {takers}: one of {metrics}.  [default: {metric}]"),
    described(
        "--skip-components",
        type=click.IntRange(min=0),
        help="For {takers}: drop the first so many.",
    ),
    standardize_option,
)
other_method_options = stacked(
    described(
        "--method",
        help="One of {methods}. By default {method}, or {fallback} without the network's file. "
        "An option that is for eigenfaces alone chooses eigenfaces.",
    ),
    vote_options,
    described(
        "--false-accept-rate",
        type=float,
        help="The share of strangers who may get a name.  [default: {rate}]",
    ),
)
method_options = stacked(components_option, other_method_options)
split_options = stacked(
    described(
        "--train-ratio",
        "ratio",
        type=float,
        help="Train on this share of each person's photos: {ratio}, unless the set has a split.",
    ),
    click.option(
        "--train-per-person",
        "per_person",
        type=COUNT,
        help="Train on so many photos of each person.",
    ),
    click.option(
        "--odd-even", is_flag=True, help="Train on each person's 1st, 3rd, 5th ... photo."
    ),
    click.option("--folds", type=click.IntRange(min=2), help="Cross-validate with so many folds."),
    click.option(
        "--leave-one-out", is_flag=True, help="Test each photo on a fit of all the others."
    ),
    click.option("--shuffles", type=COUNT, help="Repeat the split on so many shuffles."),
    click.option(
        "--seed", type=click.IntRange(min=0), help="Shuffle. Without it the first photos train."
    ),
)


def output_option(what: str) -> Callable[[Command], Command]:
    path = click.Path(file_okay=what != "FOLDER", path_type=Path)
    return click.option("-o", "--output", required=True, type=path, metavar=what)


def copies_option(purpose: str) -> Callable[[Command], Command]:
    """A folder for copies of the photos, which a command writes only if it is given."""
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("-o", "--output", type=folder, metavar="FOLDER", help=purpose)


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value for name, value in options.items() if value is not None and value is not False
    }


def take(options: dict[str, Any], record: type) -> dict[str, Any]:
    """Remove the options that are fields of a dataclass, and return those that were given."""
    return given({field.name: options.pop(field.name, None) for field in fields(record)})


def take_settings(options: dict[str, Any]) -> "Settings":
    """Without --method, the default one, or else the first that takes every setting given."""
    from facecore.methods import BEST, METHODS, Settings, default_method, fallback_note

    chosen = take(options, Settings)
    able = [name for name in (BEST, *METHODS) if {*chosen} <= {"method", *METHODS[name].settings}]
    if "method" not in chosen and able[0] == BEST:
        chosen["method"] = default_method()
        if note := fallback_note():
            remark(note)
    settings = Settings(chosen.pop("method", able[0]), **chosen)
    if not options.get("compare"):
        for option in click.get_current_context().command.params:
            if option.name in chosen and option.name not in METHODS[settings.method].settings:
                remark(f"{option.opts[0]} does not change {settings.method}.")
    return settings


def take_plan(options: dict[str, Any]) -> "SplitPlan":
    from facecore.data.splits import SplitPlan

    chosen = take(options, SplitPlan)
    schemes = chosen.keys() - {"shuffles", "seed"}
    if len(schemes) > 1 or ("shuffles" in chosen and schemes & {"folds", "leave_one_out"}):
        raise click.UsageError(
            "Choose one of --train-ratio, --train-per-person, --odd-even, --folds and "
            "--leave-one-out. --shuffles goes with the first three."
        )
    if "seed" in chosen and "shuffles" not in chosen and schemes & {"odd_even", "leave_one_out"}:
        remark("--seed does not change this split.")
    return SplitPlan(**chosen)
