"""The `facecore` command. Each command imports what it needs when run, so `--help` is instant."""

import click

from facecore.cli import evaluate, group, identify, info, launcher, pictures, report, train
from facecore.cli.terminal import Commands


@click.group(
    cls=Commands,
    commands=[
        launcher.app,
        info.info,
        evaluate.evaluate,
        train.train,
        identify.identify,
        group.group,
        pictures.eigenfaces,
        pictures.reconstruct,
        report.report,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="facecore")
def main() -> None:
    """See, understand and use eigenfaces.

    DATASET is a folder, zip or tar of photos, a list of photos with their names, or a .mat, .npy,
    .npz or .csv file of faces. Without it, the bundled AT&T faces are used.
    """
