"""`facecore identify`: names for the faces in photos."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facecore.cli.options import (
    existing,
    framing_option,
    json_option,
    stacked,
)
from facecore.cli.terminal import printable, say
from facecore.errors import FacecoreError

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("model", type=existing)
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@click.option("--false-accept-rate", type=float, help="Use this rate, and not the model's own.")
@stacked(framing_option, json_option)
def identify(
    model: Path,
    photos: tuple[str, ...],
    false_accept_rate: float | None,
    framing: Any,
    as_json: bool,
) -> None:
    """Name each face in the photos, or say that it is unknown."""
    from facecore.recognition.recognizer import Recognizer

    recognizer = Recognizer.load(model)
    if false_accept_rate is not None:
        recognizer = recognizer.at_rate(false_accept_rate)
    failed = False
    for photo in photos:
        matches, error = [], None
        try:
            matches = recognizer.identify(photo, framing)
        except FacecoreError as problem:
            error, failed = str(problem), True
            click.echo(f"Error: {printable(error)}", err=True)
        if as_json:
            keys = ("name", "nearest", "distance", "threshold", "box")
            faces = [{key: getattr(match, key) for key in keys} for match in matches]
            click.echo(json.dumps({"file": photo, "faces": faces, "error": error}))
            continue
        if not matches and not error:
            say(f"{photo}: no face found")
        for match in matches:
            name = match.name or f"unknown; the nearest is {match.nearest}"
            where = f", box {match.box}" if len(matches) > 1 else ""
            say(
                f"{photo}: {name} (distance {match.distance:.4g}, threshold "
                f"{match.threshold:.4g}{where})"
            )
    sys.exit(failed)
