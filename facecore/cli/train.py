"""`facecore train`: a model file from a data set."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facecore.cli.options import (
    dataset_argument,
    given,
    json_option,
    loading_options,
    method_options,
    output_option,
    stacked,
    take_settings,
)
from facecore.cli.terminal import load, progress_bar, say

if TYPE_CHECKING:
    from facecore.arrays import Shape


@click.command()
@stacked(dataset_argument, output_option("MODEL"), method_options, loading_options, json_option)
def train(
    dataset: Path | None, output: Path, shape: "Shape", framing: str, as_json: bool, **options: Any
) -> None:
    """Learn every photo, and save a model for `identify`."""
    from dataclasses import asdict

    from facecore.recognition.recognizer import Recognizer

    recognizer = Recognizer(**asdict(take_settings(options)), **given(options))
    faces = load(dataset, shape, framing)
    with progress_bar("Learning") as progress:
        recognizer.fit(faces, progress)
    output.parent.mkdir(parents=True, exist_ok=True)
    recognizer.save(output)
    done = {
        "model": str(output),
        "method": recognizer.settings.method,
        "photos": len(faces),
        "people": faces.people,
    }
    say(
        json.dumps(done)
        if as_json
        else f"Saved {output}. Photos: {len(faces):,}. People: {len(faces.people):,}."
    )
