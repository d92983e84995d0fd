"""`facecore info`: what a data set holds."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from facecore.cli.options import (
    dataset_argument,
    json_option,
    loading_options,
    stacked,
)
from facecore.cli.terminal import load, say

if TYPE_CHECKING:
    from facecore.arrays import Shape


@click.command()
@stacked(dataset_argument, loading_options, json_option)
def info(dataset: Path | None, shape: "Shape", framing: str, as_json: bool) -> None:
    """Count photos and people, and list what was skipped."""
    faces = load(dataset, shape, framing, quiet=True)
    if as_json:
        skipped = [{"file": entry.file, "reason": entry.reason} for entry in faces.skipped]
        click.echo(json.dumps({"photos": len(faces), "people": faces.people, "skipped": skipped}))
        return
    say(f"Photos: {len(faces):,}. People: {len(faces.people):,}.")
    for name, count in faces.people.items():
        say(f"{count:>6}  {name}")
    for entry in faces.skipped:
        say(f"Skipped {entry.file}: {entry.reason}")
