"""`facecore identify`: names for the faces in photos."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from facecore.cli.options import copies_option, existing, framing_option, json_option, stacked
from facecore.cli.terminal import remark, say
from facecore.errors import FacecoreError

if TYPE_CHECKING:
    from facecore.recognition.recognizer import Match


class Asked(NamedTuple):
    file: str
    copy: Path  # where its labelled copy goes, within the output folder
    in_folder: bool


@click.command()
@click.argument("model", type=existing)
@click.argument("photos", metavar="PHOTO_OR_FOLDER...", nargs=-1, required=True)
@click.option("--false-accept-rate", type=float, help="Use this rate, and not the model's own.")
@copies_option("Save copies here, with boxes and names.")
@stacked(framing_option, json_option)
def identify(
    model: Path,
    photos: tuple[str, ...],
    false_accept_rate: float | None,
    output: Path | None,
    framing: Any,
    as_json: bool,
) -> None:
    """Name each face in the photos, or say that it is unknown."""
    from concurrent.futures import ThreadPoolExecutor

    from facecore.photos.images import NotAPhotoError, read_photo
    from facecore.recognition.recognizer import Recognizer
    from facecore.threads import WORKERS

    recognizer = Recognizer.load(model)
    if false_accept_rate is not None:
        recognizer = recognizer.at_rate(false_accept_rate)
    asked = list(_listed(photos, output))

    def answer(one: Asked) -> list["Match"] | FacecoreError:
        try:
            matches = recognizer.identify(photo := read_photo(one.file), framing)
            if output and matches:
                _save_copy(photo, matches, output / one.copy)
        except FacecoreError as error:
            return error
        return matches

    failed, workers = False, ThreadPoolExecutor(WORKERS)
    try:
        for one, result in zip(asked, workers.map(answer, asked), strict=True):
            if one.in_folder and isinstance(result, NotAPhotoError):
                remark(f"Skipped {one.file}: it is not a photo.")
                continue
            failed |= isinstance(result, FacecoreError)
            _tell(one.file, result, as_json)
    finally:
        workers.shutdown(cancel_futures=True)
    sys.exit(failed)


def _listed(arguments: Sequence[str], output: Path | None) -> Iterator[Asked]:
    """The files, with names for their copies that differ from each other and from any file read."""
    from facecore.loading.naming import natural_key
    from facecore.loading.sources import entries_at

    files: list[tuple[str, Path, bool]] = []
    for argument in arguments:
        if not (folder := Path(argument)).is_dir():
            files.append((argument, Path(folder.name or "photo"), False))
            continue
        with ExitStack() as stack:
            paths = sorted((entry.path for entry in entries_at(folder, stack)), key=natural_key)
        paths = [path for path in paths if "/." not in f"/{path}"]
        if output and folder.resolve() in output.resolve().parents:  # an earlier run's copies
            paths = [x for x in paths if output.resolve() not in (folder / x).resolve().parents]
        if not paths:
            raise FacecoreError(f"{folder} holds no files. Name a folder of photos.")
        files += [(str(folder / path), Path(path), True) for path in paths]
    taken = {str(Path(file).resolve()).casefold() for file, *_ in files} if output else set()
    for file, copy, in_folder in files:
        if output:
            names = (copy.with_name(f"{copy.stem}{f' ({n})' * (n > 1)}.jpg") for n in count(1))
            copy = next(x for x in names if str((output / x).resolve()).casefold() not in taken)
            taken.add(str((output / copy).resolve()).casefold())
        yield Asked(file, copy, in_folder)


def _save_copy(photo: Any, matches: Sequence["Match"], target: Path) -> None:
    from facecore.explain.labelled_photo import labelled
    from facecore.loading.outputs import write_files

    names = [(match.box, match.name or "unknown") for match in matches if match.box]
    labelled(photo.best, names, scale=photo.scale).save(content := io.BytesIO(), "JPEG", quality=90)
    write_files(target.parent, [(target.name, content.getvalue())])


def _tell(file: str, result: Sequence["Match"] | FacecoreError, as_json: bool) -> None:
    matches, error = ([], str(result)) if isinstance(result, FacecoreError) else (result, None)
    if error:
        remark(f"Error: {error}")
    if as_json:
        keys = ("name", "nearest", "distance", "threshold", "box")
        faces = [{key: getattr(match, key) for key in keys} for match in matches]
        click.echo(json.dumps({"file": file, "faces": faces, "error": error}))
        return
    if not matches and not error:
        say(f"{file}: no face found")
    for match in matches:
        name = match.name or f"unknown; the nearest is {match.nearest}"
        where = f", box {match.box}" if len(matches) > 1 else ""
        say(
            f"{file}: {name} (distance {match.distance:.4g}, threshold "
            f"{match.threshold:.4g}{where})"
        )
