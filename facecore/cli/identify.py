"""`facecore identify`: names for the faces in photos."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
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
    copy: Path | None  # where its labelled copy goes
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
    from facecore.photos.images import NotAPhotoError, read_photo
    from facecore.recognition.recognizer import Recognizer
    from facecore.threads import in_parallel

    recognizer = Recognizer.load(model)
    if false_accept_rate is not None:
        recognizer = recognizer.at_rate(false_accept_rate)
    asked = list(_listed(photos, output))
    results: dict[int, list[Match] | FacecoreError] = {}
    failed = False

    def answer(index: int) -> None:
        one = asked[index]
        try:
            results[index] = matches = recognizer.identify(photo := read_photo(one.file), framing)
            if one.copy and matches:
                _save_copy(photo, matches, one.file, one.copy)
        except FacecoreError as error:
            results[index] = error

    def tell(done: int, _: int) -> None:
        nonlocal failed
        one, result = asked[done - 1], results.pop(done - 1)
        if one.in_folder and isinstance(result, NotAPhotoError):
            remark(f"Skipped {one.file}: it is not a photo.")
        else:
            failed |= isinstance(result, FacecoreError)
            _tell(one.file, result, as_json)

    in_parallel(answer, range(len(asked)), tell)
    sys.exit(failed)


def _listed(arguments: Sequence[str], output: Path | None) -> Iterator[Asked]:
    """The files, with places for their copies, which replace only that file's earlier copy."""
    from facecore.loading.naming import natural_key, numbered_paths
    from facecore.loading.sources import entries_at

    files: list[tuple[str, Path, bool]] = []
    for argument in arguments:
        if not (folder := Path(argument)).is_dir():
            files.append((argument, Path(folder.name or "photo"), False))
            continue
        entries = sorted(entries_at(folder, ExitStack()), key=lambda entry: natural_key(entry.path))
        paths = [x.file or folder / x.path for x in entries if "/." not in f"/{x.path}"]
        if not (paths := [path for path in paths if not (output and _is_copy(path))]):
            raise FacecoreError(f"{folder} holds nothing to identify. Name a folder of photos.")
        files += [(str(path), path.relative_to(folder), True) for path in paths]
    taken = {str(Path(file).resolve()).casefold() for file, *_ in files} if output else set()

    def free(path: Path, file: str) -> bool:
        unused = str(path.resolve()).casefold() not in taken
        return unused and (not path.exists() or _is_copy(path, of=file))

    for file, name, in_folder in files:
        places = numbered_paths(output / name.with_suffix(".jpg")) if output else iter(())
        if copy := next((path for path in places if free(path, file)), None):
            taken.add(str(copy.resolve()).casefold())
        yield Asked(file, copy, in_folder)


def _is_copy(path: Path, of: str = "") -> bool:
    from facecore.loading.outputs import MARK_WITHIN, is_labelled_copy

    if path.is_file():  # a pipe would never end
        with suppress(OSError), path.open("rb") as file:
            return is_labelled_copy(file.read(MARK_WITHIN), of)
    return False


def _save_copy(photo: Any, matches: Sequence["Match"], file: str, target: Path) -> None:
    from facecore.explain.labelled_photo import labelled
    from facecore.loading.outputs import copy_mark, write_files

    names = [(match.box, match.name or "unknown") for match in matches if match.box]
    copy = labelled(photo.best, names, scale=photo.scale)
    copy.save(content := io.BytesIO(), "JPEG", quality=90, comment=copy_mark(file))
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
