"""`facecore evaluate`: how often a method is right."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from facecore.cli.options import (
    COUNT,
    dataset_argument,
    described,
    existing,
    json_option,
    other_method_options,
    split_options,
    stacked,
    take_plan,
    take_settings,
)
from facecore.cli.source import Source, colour_option, loading_options
from facecore.cli.terminal import progress_bar, say


def _counts(ctx: click.Context, option: click.Parameter, text: str | None) -> list[int]:
    return sorted({COUNT(word, option, ctx) for word in (text or "").replace(",", " ").split()})


@click.command()
@dataset_argument
@described(
    "--components",
    "n_components",
    callback=_counts,
    metavar="N[,N...]",
    help="At most so many. Eigenfaces keep {components}. A list tries each, with eigenfaces "
    "unless --method is given.",
)
@stacked(other_method_options, split_options)
@click.option("--test", type=existing, metavar="DATASET", help="Test on this separate set.")
@click.option("--test-labels", type=existing, metavar="FILE", help="As --labels, for that set.")
@click.option("--compare", is_flag=True, help="Run every method on the same splits.")
@click.option(
    "--learning-curve", is_flag=True, help="Add accuracy against training photos per person."
)
@click.option("--strangers", is_flag=True, help="Add a test of 'unknown', with people left out.")
@stacked(loading_options, colour_option, json_option)
def evaluate(
    dataset: Path | None,
    test: Path | None,
    test_labels: Path | None,
    source: Source,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure how often the name is right."""
    from facecore.cli.measures import Request, as_text
    from facecore.data.splits import SplitPlan, with_test_set
    from facecore.explain import TAUGHT

    counts = options["counts"] = options["n_components"]
    options["n_components"] = max(counts, default=None)
    if len(counts) > 1:
        options["method"] = options["method"] or TAUGHT
    options["strangers"] |= options["false_accept_rate"] is not None
    request = Request(take_settings(options), take_plan(options), **options)
    if test and request.plan != SplitPlan():
        raise click.UsageError("--test is the split. Give no other option that splits or shuffles.")
    if test_labels and not test:
        raise click.UsageError("--test-labels names the photos of --test. Give that too.")
    faces = source.load(dataset)
    if test:
        alike = replace(source, shape=faces.shape, labels=test_labels)
        faces = with_test_set(faces, alike.load(test, known=faces.people))
    with progress_bar("Testing") as progress:
        report = request.run(faces.without_unnamed(), progress)
    say(json.dumps(report) if as_json else as_text(report))
