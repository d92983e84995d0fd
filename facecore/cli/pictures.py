"""The commands that save pictures of a face space."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facecore.cli.options import (
    components_option,
    dataset_argument,
    existing,
    json_option,
    loading_options,
    output_option,
    stacked,
    standardize_option,
)
from facecore.cli.terminal import load, say
from facecore.errors import FacecoreError

if TYPE_CHECKING:
    from facecore.arrays import Shape


@click.command()
@stacked(dataset_argument, output_option("FOLDER"), components_option, standardize_option)
@click.option("--diverging", is_flag=True, help="Blue and orange, and not grey.")
@stacked(loading_options, json_option)
def eigenfaces(
    dataset: Path | None,
    output: Path,
    n_components: int | None,
    standardize: bool | None,
    diverging: bool,
    shape: "Shape",
    framing: str,
    as_json: bool,
) -> None:
    """Save the mean face and the eigenfaces as PNG files."""
    from facecore.explain.pictures import basis_files
    from facecore.methods.eigen import DEFAULT_COMPONENTS
    from facecore.methods.estimators.eigenfaces import Eigenfaces

    faces = load(dataset, shape, framing)
    model = Eigenfaces(n_components or DEFAULT_COMPONENTS, standardize=bool(standardize)).fit(
        faces.vectors
    )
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


@click.command()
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
    standardize: bool | None,
    shape: "Shape",
    framing: Any,
    as_json: bool,
) -> None:
    """Rebuild the main face of a photo from eigenfaces."""
    from PIL import Image

    from facecore.explain.pictures import reconstructions
    from facecore.methods.eigen import DEFAULT_COMPONENTS
    from facecore.methods.estimators.eigenfaces import Eigenfaces
    from facecore.photos.cropping import find_faces
    from facecore.photos.images import read_photo

    if Image.registered_extensions().get(output.suffix.lower()) not in Image.SAVE:
        raise FacecoreError(f"{output} does not end like an image file. Try {output.stem}.png.")
    if not (found := find_faces(read_photo(photo), framing)):
        raise FacecoreError(
            f"No face was found in {photo}. If it is a face crop, add --framing crop."
        )
    model = Eigenfaces(n_components or DEFAULT_COMPONENTS, standardize=bool(standardize)).fit(
        load(dataset, shape, "auto").vectors
    )
    image = found[0].image(shape)
    count, error = model.n_components_, float(model.reconstruction_errors(image)[-1])
    output.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(reconstructions(model, image, [count])[0]).save(output)
    done = {"image": str(output), "components": count, "rms_error": error}
    say(
        json.dumps(done)
        if as_json
        else f"Saved {output}: {count} components, error {error:.1f} grey levels."
    )
