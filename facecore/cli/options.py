"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

Command = Callable[..., Any]
COUNT = click.IntRange(min=1)


def working_size(_: click.Context, __: click.Parameter, text: str) -> tuple[int, int]:
    width, _x, height = text.lower().partition("x")
    if not (width.isdecimal() and height.isdecimal()):
        raise click.BadParameter("give WIDTHxHEIGHT, such as 92x112")
    return int(height), int(width)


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
loading_options = stacked(
    click.option(
        "--size",
        "shape",
        default="92x112",
        callback=working_size,
        metavar="WxH",
        help="Working size.",
    ),
    framing_option,
)
components_option = click.option(
    "--components", "n_components", type=COUNT, help="At most so many; for eigenfaces, 100."
)
standardize_option = click.option(
    "--standardize", is_flag=True, help="Eigenfaces: even out brightness and contrast."
)
method_options = stacked(
    click.option(
        "--method",
        help="eigenfaces, fisherfaces or local (the default, without an option of eigenfaces).",
    ),
    components_option,
    click.option(
        "--neighbors", "n_neighbors", type=COUNT, default=3, help="Eigenfaces: how many vote."
    ),
    click.option(
        "--metric", default="euclidean", help="Eigenfaces: euclidean, cosine or mahalanobis."
    ),
    click.option(
        "--skip-components",
        type=click.IntRange(min=0),
        default=0,
        help="Eigenfaces: drop the first so many.",
    ),
    standardize_option,
    click.option(
        "--false-accept-rate",
        type=float,
        default=0.01,
        help="The share of strangers who may get a name.",
    ),
)


def output_option(what: str) -> Callable[[Command], Command]:
    return click.option(
        "-o", "--output", required=True, type=click.Path(path_type=Path), metavar=what
    )


def with_method(choices: dict[str, Any]) -> dict[str, Any]:
    """The choices with their method decided. An option that only eigenfaces take implies them."""
    context = click.get_current_context()
    names = ("n_neighbors", "metric", "skip_components", "standardize")
    given = any(context.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in names)
    method = choices["method"] or ("eigenfaces" if given else "local")
    if given and method != "eigenfaces" and not choices.get("compare"):
        click.echo(
            "--neighbors, --metric, --skip-components and --standardize change only eigenfaces.",
            err=True,
        )
    return choices | {"method": method}
