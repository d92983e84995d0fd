"""`facecore evaluate`: how often a method is right."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facecore.cli.options import (
    dataset_argument,
    json_option,
    loading_options,
    method_options,
    split_options,
    stacked,
    take_plan,
    take_settings,
)
from facecore.cli.terminal import load, progress_bar

if TYPE_CHECKING:
    from facecore.arrays import Shape


@click.command()
@stacked(dataset_argument, method_options, split_options)
@click.option("--compare", is_flag=True, help="Run every method on the same splits.")
@click.option(
    "--learning-curve", is_flag=True, help="Add accuracy against training photos per person."
)
@click.option("--strangers", is_flag=True, help="Add a test of 'unknown', with people left out.")
@stacked(loading_options, json_option)
def evaluate(
    dataset: Path | None, shape: "Shape", framing: str, as_json: bool, **options: Any
) -> None:
    """Measure how often the name is right."""
    from facecore.cli.measures import Request, as_text

    request = Request(take_settings(options), take_plan(options), **options)
    faces = load(dataset, shape, framing)
    with progress_bar("Testing") as progress:
        report = request.run(faces, progress)
    click.echo(json.dumps(report) if as_json else as_text(report))
