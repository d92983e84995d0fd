"""How the commands speak: results on standard output, progress and errors on standard error."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from facecore.errors import FacecoreError

if TYPE_CHECKING:
    from facecore.arrays import Progress

# Control characters but for the line feed, changes of direction, and halves of characters.
_STEERING = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Windows redirects in its own code page
            sys.stdout.reconfigure(errors="backslashreplace")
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
    return _STEERING.sub("\ufffd", text)


def say(text: str) -> None:
    click.echo(printable(text))


def remark(text: str) -> None:
    click.echo(printable(text), err=True)


@contextmanager
def progress_bar(label: str) -> Iterator["Progress"]:
    from tqdm import tqdm

    with tqdm(desc=label, delay=0.5, leave=False, disable=None) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress
