"""`facecore train`: a model file from a data set."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from facecore.cli.options import (
    dataset_argument,
    given,
    json_option,
    method_options,
    output_option,
    stacked,
    take_settings,
)
from facecore.cli.source import MOST_REMARKS, Source, loading_options
from facecore.cli.terminal import progress_bar, remark, say


@click.command()
@stacked(dataset_argument, output_option("MODEL"), method_options, loading_options, json_option)
def train(
    dataset: Path | None, output: Path, source: Source, as_json: bool, **options: Any
) -> None:
    """Learn the photos, except those in a test folder, and save a model for `identify`."""
    from facecore.photos.quality import poor_photos
    from facecore.recognition.recognizer import Recognizer

    recognizer = Recognizer(**asdict(take_settings(options)), **given(options))
    faces = source.load(dataset, output=output)
    if faces.held_out.any():
        remark(f"Left out the set's {faces.held_out.sum():,} test photos.")
        faces = faces.subset(~faces.held_out)
    everybody, faces = faces, faces.without_unnamed()
    if unnamed := len(everybody) - len(faces):
        remark(f"Left out the {unnamed:,} without a name.")
    if poor := poor_photos(faces.faces):
        some = "; ".join(f"{faces.files[i]} is {poor[i]}" for i in [*poor][:MOST_REMARKS])
        remark(f'Poor photos make "unknown" more common. Found {len(poor):,}: {some}.')
    with progress_bar("Learning") as progress:
        recognizer.fit(faces, progress)
    output.parent.mkdir(parents=True, exist_ok=True)
    recognizer.save(output)
    done = {
        "model": str(output),
        "method": recognizer.settings.method,
        "photos": len(faces),
        "people": faces.people,
        "reading": faces.reading,
    }
    text = f"Saved {output}. Photos: {len(faces):,}. People: {len(faces.people):,}."
    say(json.dumps(done) if as_json else text)
