"""The commands that save pictures of a face space."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facecore.cli.options import (
    components_option,
    dataset_argument,
    existing,
    json_option,
    output_option,
    stacked,
    standardize_option,
)
from facecore.cli.source import Source, colour_option, loading_options
from facecore.cli.terminal import say
from facecore.errors import FacecoreError

if TYPE_CHECKING:
    from facecore.data.dataset import Dataset
    from facecore.methods.estimators.eigenfaces import Eigenfaces

_shared = stacked(
    components_option, standardize_option, loading_options, colour_option, json_option
)


@click.command()
@stacked(dataset_argument, output_option("FOLDER"))
@click.option("--diverging", is_flag=True, help="Blue and orange, and not grey.")
@_shared
def eigenfaces(
    dataset: Path | None, output: Path, diverging: bool, source: Source, as_json: bool, **fit: Any
) -> None:
    """Save the mean face and the eigenfaces as PNG files."""
    from facecore.explain.pictures import basis_files
    from facecore.loading.outputs import write_files

    if diverging and source.colour:
        raise click.UsageError("--diverging colours grey eigenfaces. Give it or --colour.")
    faces = source.load(dataset, folder=output)
    model = _fitted(faces, **fit)
    if not model.n_components_:
        raise FacecoreError(
            "Eigenfaces describe how photos differ. Give two different photos or more."
        )
    files = basis_files(model.mean_, model.components_, faces.images.shape[1:], colour=diverging)
    write_files(output, files, stale=r"eigenface_\d{3,}\.png")
    unit = 1 if model.standardize else faces.unit
    done = {
        "folder": str(output),
        "components": model.n_components_,
        "explained_variance_ratio": model.explained_variance_ratio_.tolist(),
        "eigenvalues": (model.explained_variance_ * unit**2).tolist(),
    }
    text = f"Saved the mean face and {model.n_components_} eigenfaces in {output}."
    say(json.dumps(done) if as_json else text)


@click.command()
@click.argument("photo")
@click.option("--dataset", type=existing, help="The faces to make the eigenfaces from.")
@stacked(output_option("IMAGE"), _shared)
def reconstruct(
    photo: str, dataset: Path | None, output: Path, source: Source, as_json: bool, **fit: Any
) -> None:
    """Rebuild the main face of a photo from eigenfaces."""
    from PIL import Image

    from facecore.explain.pictures import reconstructions
    from facecore.loading.outputs import check_output, replacing
    from facecore.photos.cropping import find_faces
    from facecore.photos.images import read_photo

    if (kind := Image.registered_extensions().get(output.suffix.lower())) not in Image.SAVE:
        raise FacecoreError(f"{output} does not end like an image file. Try {output.stem}.png.")
    check_output(output, [photo])
    picture = read_photo(photo)
    faces = replace(source, framing="auto").load(dataset, output=output)
    # A crop like the set's own is used as those are.
    alike = faces.faces[0].ready_made and picture.pixels.shape == faces.own_shape
    whole = alike and source.framing == "auto" and picture.pixels.std() > 0
    if not (found := find_faces(picture, "crop" if whole else source.framing)):
        raise FacecoreError(
            f"No face was found in {photo}. If it is a face crop, add --framing crop."
        )
    model = _fitted(faces, **fit)
    crop = found[0].image(faces.shape, colour=faces.colour)
    count, error = model.n_components_, float(model.reconstruction_errors(crop)[-1])
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as file:
        Image.fromarray(reconstructions(model, crop, [count])[0]).save(file, kind)
    done = {"image": str(output), "components": count, "rms_error": error}
    text = f"Saved {output}: {count} components, error {error:.1f} grey levels."
    say(json.dumps(done) if as_json else text)


def _fitted(faces: "Dataset", n_components: int | None, standardize: bool | None) -> "Eigenfaces":
    from facecore.methods.eigen import DEFAULT_COMPONENTS
    from facecore.methods.estimators.eigenfaces import Eigenfaces

    model = Eigenfaces(n_components or DEFAULT_COMPONENTS, standardize=bool(standardize))
    return model.fit(faces.vectors)
