"""How a command reads a data set: the options, and saying what was read."""

import sys
from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facecore.cli.options import Command, existing, framing_option, stacked
from facecore.cli.terminal import progress_bar, remark
from facecore.errors import FacecoreError

if TYPE_CHECKING:
    from facecore.arrays import Shape
    from facecore.data.dataset import Dataset
    from facecore.loading.photo_set import PhotoSet
    from facecore.photos.cropping import Framing

MOST_REMARKS = 5


@dataclass(frozen=True)
class Source:
    """The options, by their names."""

    shape: "Shape | None" = None
    framing: "Framing" = "auto"
    colour: bool = False
    labels: Path | None = None
    read_as: str | None = None

    def load(
        self,
        path: Path | None,
        *,
        output: Path | None = None,
        folder: Path | None = None,
        known: Collection[str] = (),
    ) -> "Dataset":
        """The faces, from 0 to 255. How they were read goes to standard error.

        The command will write the file `output` or into `folder`. Either is refused if it is among
        what is read.
        """
        from facecore.loading.outputs import check_folder, check_output

        if output:
            check_output(output, [path, self.labels])
        found = self.find(path, known)
        if folder and found:
            check_folder(folder, path, found.files)
        if output and found:
            check_output(output, found.files)
        faces = self.dataset(found)
        if found:
            remark(faces.reading)
            if not faces.named.any():
                remark("To name people, give each a folder, or add --labels FILE or --read-as one.")
            lines = doubts(found, faces)
            for line in lines[:MOST_REMARKS]:
                remark(line)
            if len(lines) > MOST_REMARKS:
                remark(f"`facecore info` lists {len(lines) - MOST_REMARKS:,} more of these.")
        if faces.skipped:
            remark(f"Skipped {len(faces.skipped):,} of the files. `facecore info` says why.")
        return faces

    def find(self, path: Path | None, known: Collection[str] = ()) -> "PhotoSet | None":
        """None for the bundled faces. A test set is read so that it names the `known` people."""
        from facecore.loading.load import read_path

        if path is None:
            if self.labels or self.read_as:
                raise click.UsageError("--labels and --read-as need a DATASET.")
            return None
        with progress_bar("Finding the faces") as progress:
            found = read_path(path, framing=self.framing, labels=self.labels, progress=progress)
        try:
            found = found.read_as(self.read_as)
        except FacecoreError:
            if not known:  # the training set's key need not fit the test set
                raise
        found = found.naming(known)
        return _settled(found) if found.close else found

    def dataset(self, found: "PhotoSet | None") -> "Dataset":
        from facecore.loading.load import load_dataset

        if found is None:
            return load_dataset(shape=self.shape, colour=self.colour)
        return found.dataset(shape=self.shape, colour=self.colour)


def doubts(found: "PhotoSet", faces: "Dataset") -> list[str]:
    """What the set's owner may want to look into."""
    return [
        f"{faces.files[a]} and {faces.files[b]} are one photo, filed under {faces.labels[a]} and "
        f"under {faces.labels[b]}."
        for a, b in faces.filed_twice()
    ] + found.remarks()


def _settled(found: "PhotoSet") -> "PhotoSet":
    """Ask between close readings, or where nobody can answer, say what the other one is."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        other = found.readings[1]
        remark(f"Nearly as likely: {other.title}. For that, add --read-as {other.key}.")
        return found
    remark("The set can be read in several ways. --read-as KEY saves this question.")
    for number, reading in enumerate(found.readings, 1):
        remark(f"{number:>3}  {reading.title}  [{reading.key}]")
    number = click.prompt("Which", 1, type=click.IntRange(1, len(found.readings)), err=True)
    return found.read_as(found.readings[number - 1].key)


def _working_size(_: click.Context, __: click.Parameter, text: str | None) -> "Shape | None":
    if text is None:
        return None
    width, _x, height = text.lower().partition("x")
    if not (width.isdecimal() and height.isdecimal() and int(width) and int(height)):
        raise click.BadParameter("give WIDTHxHEIGHT, such as 92x112")
    return int(height), int(width)


def _as_source(command: Command) -> Command:
    @wraps(command)
    def gathered(**options: Any) -> Any:
        names = options.keys() & {field.name for field in fields(Source)}
        source = Source(**{name: options.pop(name) for name in names})
        return command(source=source, **options)

    return gathered


# These hand the command one argument, `source`.
reading_options = stacked(
    framing_option,
    click.option("--labels", type=existing, metavar="FILE", help="Take the names from this file."),
    click.option(
        "--read-as", metavar="KEY", help="Read the set another way. `facecore info` lists the ways."
    ),
    _as_source,
)
loading_options = stacked(
    click.option(
        "--size",
        "shape",
        callback=_working_size,
        metavar="WxH",
        help="Working size. By default that of equal crops, or else 92x112.",
    ),
    reading_options,
)
colour_option = click.option(
    "--colour",
    "--color",
    is_flag=True,
    help="Work in colour. It changes the methods that compare pixels.",
)
