"""`facecore info`: what a data set holds, and how it is read."""

import json
from pathlib import Path

import click

from facecore.cli.options import dataset_argument, json_option, stacked
from facecore.cli.source import Source, doubts, loading_options
from facecore.cli.terminal import say


@click.command()
@stacked(dataset_argument, loading_options, json_option)
def info(dataset: Path | None, source: Source, as_json: bool) -> None:
    """Count photos and people, say how they were read, and list what was skipped."""
    found = source.find(dataset)
    faces = source.dataset(found)
    readings, remarks = (found.readings, doubts(found, faces)) if found else ((), [])
    if as_json:
        facts = {
            "photos": len(faces),
            "people": faces.people,
            "skipped": [{"file": entry.file, "reason": entry.reason} for entry in faces.skipped],
            "size": faces.shape[::-1],
            "unnamed": int((~faces.named).sum()),
            "test_photos": int(faces.held_out.sum()),
            "reading": faces.reading,
            "readings": {reading.key: reading.title for reading in readings},
            "remarks": remarks,
        }
        click.echo(json.dumps(facts))
        return
    say(f"Photos: {len(faces):,}. People: {len(faces.people):,}.")
    for name, count in faces.people.items():
        say(f"{count:>6}  {name}")
    for entry in faces.skipped:
        say(f"Skipped {entry.file}: {entry.reason}")
    for line in filter(None, [*remarks, faces.reading]):
        say(line)
    for reading in readings[1:]:
        say(f"  or --read-as {reading.key}: {reading.title}")
