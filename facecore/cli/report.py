"""`facecore report`: every figure of the dashboard, as files."""

import json
import re
from pathlib import Path
from typing import Any

import click

from facecore.cli.options import (
    components_option,
    dataset_argument,
    json_option,
    output_option,
    split_options,
    stacked,
    take,
    take_plan,
    vote_options,
)
from facecore.cli.source import Source, colour_option, loading_options
from facecore.cli.terminal import progress_bar, remark, say
from facecore.errors import FacecoreError


@click.command()
@stacked(dataset_argument, output_option("FOLDER"), components_option, vote_options, split_options)
@stacked(loading_options, colour_option, json_option)
def report(
    dataset: Path | None, output: Path, source: Source, as_json: bool, **options: Any
) -> None:
    """Write index.html, with its pictures as PNG and its numbers as CSV."""
    from facecore.explain import TAUGHT, wording
    from facecore.explain.report import Report, files_of
    from facecore.loading.outputs import check_output, write_files
    from facecore.methods import Settings, usable_methods

    settings, plan = Settings(TAUGHT, **take(options, Settings)), take_plan(options)
    page = output / "index.html"
    earlier = files_of(page.read_bytes()) if page.is_file() else []
    if page.exists() and not earlier:
        raise FacecoreError(f"{page} is not a report, and would be lost. Choose another -o.")
    faces, methods = source.load(dataset, folder=output), usable_methods()
    if missing := wording.missing_methods(methods):
        remark(missing)
    name = dataset.resolve().name if dataset else "AT&T faces"
    with progress_bar("Writing the report") as progress:
        files = Report(name, faces, plan, settings, methods).files(progress)
    for file in *files, *earlier:
        check_output(output / file, [dataset, source.labels])
    write_files(output, files.items(), stale="|".join(map(re.escape, earlier)))
    done = {"folder": str(output), "files": list(files)}
    say(json.dumps(done) if as_json else f"Saved the report. Open {page}.")
