"""How the commands speak: results on standard output, progress and errors on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facecore.errors import FacecoreError

if TYPE_CHECKING:
    from facecore.arrays import Progress, Shape
    from facecore.data.dataset import Dataset


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FacecoreError as error:
            raise click.ClickException(printable(str(error))) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"{error}. Check the path and its permissions.") from None


def printable(text: str) -> str:
    """A name must not steer the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else "\ufffd" for char in text)


def say(text: str) -> None:
    click.echo(printable(text))


@contextmanager
def progress_bar(label: str) -> Iterator["Progress"]:
    from tqdm import tqdm

    with tqdm(desc=label, delay=0.5, leave=False, disable=None) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress


def load(dataset: Path | None, shape: "Shape", framing: Any, *, quiet: bool = False) -> "Dataset":
    from facecore.loading.load import load_dataset

    with progress_bar("Finding the faces") as progress:
        faces = load_dataset(dataset, shape=shape, framing=framing, progress=progress)
    if faces.skipped and not quiet:
        click.echo(
            f"Skipped {len(faces.skipped):,} of the files. `facecore info` says why.", err=True
        )
    if len(faces.people) == len(faces) > 1:
        click.echo(
            "Each photo is its own person. If some show one person, give each person a folder, "
            "and name the folder above those.",
            err=True,
        )
    return faces
