"""The `facecore` command. Each command imports what it needs, so `--help` is instant."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facecore.cli.options import (
    COUNT,
    components_option,
    dataset_argument,
    existing,
    framing_option,
    json_option,
    loading_options,
    method_options,
    output_option,
    stacked,
    standardize_option,
    with_method,
)
from facecore.cli.terminal import Commands, load, printable, progress_bar, say
from facecore.errors import FacecoreError

if TYPE_CHECKING:
    from facecore.arrays import Shape


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(package_name="facecore")
def main() -> None:
    """See, understand and use eigenfaces.

    DATASET is a folder, zip or tar of photos. Without it, the bundled AT&T faces are used.
    """


@main.command()
@dataset_argument
@click.option(
    "--host", help="Listen here, for other computers. By default only this one can connect."
)
@click.option(
    "--port", type=click.IntRange(1, 65535), help="By default the first free one from 8501."
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def app(dataset: Path | None, host: str | None, port: int | None, no_browser: bool) -> None:
    """Open the dashboard."""
    from facecore.cli.launcher import serve

    serve(dataset, host, port, open_browser=not no_browser)


@main.command()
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


@main.command()
@stacked(dataset_argument, method_options)
@click.option(
    "--train-ratio", type=float, help="Train on this share of each person's photos.  [default: 0.7]"
)
@click.option("--train-per-person", type=COUNT, help="Train on so many photos of each person.")
@click.option("--folds", type=click.IntRange(min=2), help="Cross-validate with so many folds.")
@click.option("--leave-one-out", is_flag=True, help="Test each photo on a fit of all the others.")
@click.option("--shuffles", type=COUNT, help="Repeat a ratio or a number on so many shuffles.")
@click.option(
    "--seed", type=click.IntRange(min=0), help="Shuffle. Without it the first photos train."
)
@click.option("--compare", is_flag=True, help="Run every method on the same splits.")
@click.option(
    "--learning-curve", is_flag=True, help="Add accuracy against training photos per person."
)
@click.option("--strangers", is_flag=True, help="Add a test of 'unknown', with people left out.")
@stacked(loading_options, json_option)
def evaluate(
    dataset: Path | None, shape: "Shape", framing: str, as_json: bool, **choices: Any
) -> None:
    """Measure how often the name is right."""
    schemes = ("train_ratio", "train_per_person", "folds", "leave_one_out")
    given = [name for name in schemes if choices[name] is not None and choices[name] is not False]
    if len(given) > 1 or (choices["shuffles"] and (choices["folds"] or choices["leave_one_out"])):
        raise click.UsageError(
            "Choose one of --train-ratio, --train-per-person, --folds and --leave-one-out. "
            "--shuffles goes with the first two."
        )
    from facecore.cli.report import Request, as_text

    request = Request.of(**with_method(choices))
    faces = load(dataset, shape, framing)
    with progress_bar("Testing") as progress:
        report = request.run(faces, progress)
    click.echo(json.dumps(report) if as_json else as_text(report))


@main.command()
@stacked(dataset_argument, output_option("MODEL"), method_options, loading_options, json_option)
def train(
    dataset: Path | None, output: Path, shape: "Shape", framing: str, as_json: bool, **settings: Any
) -> None:
    """Learn every photo, and save a model for `identify`."""
    from facecore.recognition.recognizer import Recognizer

    recognizer = Recognizer(**with_method(settings))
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


@main.command()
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


@main.command()
@stacked(dataset_argument, output_option("FOLDER"), components_option, standardize_option)
@click.option("--diverging", is_flag=True, help="Blue and orange, and not grey.")
@stacked(loading_options, json_option)
def eigenfaces(
    dataset: Path | None,
    output: Path,
    n_components: int | None,
    standardize: bool,
    diverging: bool,
    shape: "Shape",
    framing: str,
    as_json: bool,
) -> None:
    """Save the mean face and the eigenfaces as PNG files."""
    from facecore.explain.pictures import basis_files
    from facecore.methods.estimators.eigenfaces import Eigenfaces

    faces = load(dataset, shape, framing)
    model = Eigenfaces(n_components or 100, standardize=standardize).fit(faces.vectors)
    if not model.n_components_:
        raise FacecoreError(
            "Eigenfaces describe how photos differ. Give two different photos or more."
        )
    output.mkdir(parents=True, exist_ok=True)
    for name, content in basis_files(model.mean_, model.components_, shape, colour=diverging):
        (output / name).write_bytes(content)
    shares = model.explained_variance_ratio_.tolist()
    done = {"folder": str(output), "components": len(shares), "explained_variance_ratio": shares}
    say(
        json.dumps(done)
        if as_json
        else f"Saved the mean face and {len(shares)} eigenfaces in {output}."
    )


@main.command()
@click.argument("photo")
@click.option("--dataset", type=existing, help="The faces to make the eigenfaces from.")
@stacked(
    output_option("IMAGE"), components_option, standardize_option, loading_options, json_option
)
def reconstruct(
    photo: str,
    dataset: Path | None,
    output: Path,
    n_components: int | None,
    standardize: bool,
    shape: "Shape",
    framing: Any,
    as_json: bool,
) -> None:
    """Rebuild the main face of a photo from eigenfaces."""
    from PIL import Image

    from facecore.explain.pictures import reconstructions
    from facecore.methods.estimators.eigenfaces import Eigenfaces
    from facecore.photos.cropping import find_faces
    from facecore.photos.images import read_photo

    if Image.registered_extensions().get(output.suffix.lower()) not in Image.SAVE:
        raise FacecoreError(f"{output} does not end like an image file. Try {output.stem}.png.")
    if not (found := find_faces(read_photo(photo), shape, framing)):
        raise FacecoreError(
            f"No face was found in {photo}. If it is a face crop, add --framing crop."
        )
    model = Eigenfaces(n_components or 100, standardize=standardize).fit(
        load(dataset, shape, "auto").vectors
    )
    count, error = model.n_components_, float(model.reconstruction_errors(found[0].crop)[-1])
    output.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(reconstructions(model, found[0].crop, [count])[0]).save(output)
    done = {"image": str(output), "components": count, "rms_error": error}
    say(
        json.dumps(done)
        if as_json
        else f"Saved {output}: {count} components, error {error:.1f} grey levels."
    )
