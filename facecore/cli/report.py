"""`facecore report`: every figure of the dashboard, as files."""

import json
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


@click.command()
@stacked(dataset_argument, output_option("FOLDER"), components_option, vote_options, split_options)
@stacked(loading_options, colour_option, json_option)
def report(
    dataset: Path | None, output: Path, source: Source, as_json: bool, **options: Any
) -> None:
    """Write index.html, with its pictures as PNG and its numbers as CSV."""
    from facecore.explain import TAUGHT, wording
    from facecore.explain.report import Report
    from facecore.loading.outputs import check_output, write_files
    from facecore.methods import Settings, usable_methods

    settings, plan = Settings(TAUGHT, **take(options, Settings)), take_plan(options)
    faces, methods = source.load(dataset, folder=output), usable_methods()
    if missing := wording.missing_methods(methods):
        remark(missing)
    name = dataset.resolve().name if dataset else "AT&T faces"
    with progress_bar("Writing the report") as progress:
        files = Report(name, faces, plan, settings, methods).files(progress)
    for file in files:
        check_output(output / file, [dataset, source.labels])
    write_files(output, files.items())
    done = {"folder": str(output), "files": list(files)}
    say(json.dumps(done) if as_json else f"Saved the report. Open {output / 'index.html'}.")
