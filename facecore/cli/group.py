"""`facecore group`: an unsorted pile of photos, sorted into likely people."""

import json
from pathlib import Path
from typing import Any

import click

from facecore.cli.options import copies_option, existing, framing_option
from facecore.cli.terminal import progress_bar, remark


@click.command()
@click.argument("photos", type=existing)
@copies_option("Copy the photos into a new folder here for each group.")
@framing_option
@click.option("--json", is_flag=True, expose_value=False, help="The result is JSON either way.")
def group(photos: Path, output: Path | None, framing: Any) -> None:
    """Sort every face in a folder or an archive into likely people."""
    from facecore.loading.load import NO_FACE, read_path
    from facecore.loading.outputs import check_folder
    from facecore.loading.sorted_copies import copy_into_new_folders
    from facecore.methods import BEST, METHODS
    from facecore.recognition import grouping

    if output:
        check_folder(output, photos)
    with progress_bar("Finding the faces") as progress:
        pile = read_path(photos, framing=framing, every_face=True, progress=progress)
    if output and pile.relaid:
        raise click.UsageError("-o copies photo files, and an array file has none. Leave it out.")
    found = [(photo.file, face) for photo in pile.photos for face in photo.faces]
    with progress_bar("Grouping") as progress:
        members = grouping.group([face for _, face in found], progress)
    groups = [[found[index] for index in indices] for indices in members]
    if (file := METHODS[BEST].file) and not METHODS[BEST].usable():
        remark(f"Only very similar photos were grouped. {file.remedy()}")
    if output:
        copy_into_new_folders(photos, [[path for path, _ in group] for group in groups], output)
    skipped = [(photo.file, NO_FACE) for photo in pile.photos if not photo.faces]
    skipped += [(entry.file, entry.reason) for entry in pile.skipped]
    alone = sum(len(group) == 1 for group in groups)
    remark(f"Faces: {len(found):,}. Groups: {len(groups) - alone:,}, and {alone:,} alone.")
    result = {
        "groups": [[{"file": path, "box": face.box} for path, face in group] for group in groups],
        "skipped": [{"file": path, "reason": reason} for path, reason in skipped],
    }
    click.echo(json.dumps(result))
