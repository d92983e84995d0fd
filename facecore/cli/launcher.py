"""`facecore app`: starting the dashboard's server."""

import os
import runpy
import sys
from pathlib import Path

import click

from facecore.cli.options import dataset_argument
from facecore.limits import LIMITS

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")


@click.command()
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
    serve(dataset, host, port, open_browser=not no_browser)


def serve(dataset: Path | None, host: str | None, port: int | None, *, open_browser: bool) -> None:
    package = Path(__file__).parents[1]
    # A wheel carries the dashboard inside the package. A checkout has it beside it.
    script = next(
        path for path in (package / "dashboard/app.py", package.parent / "app.py") if path.exists()
    )
    if dataset:
        os.environ["FACECORE_DATASET"] = str(dataset.resolve())
    flags = [
        f"--server.address={host or '127.0.0.1'}",
        f"--server.maxUploadSize={LIMITS.upload_megabytes}",
    ]
    if (host is None or host in LOCAL_NAMES) and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
        # Otherwise a web page could reach this server through a name that it controls.
        flags += [f"--server.allowedHosts={name}" for name in LOCAL_NAMES]
    if port:
        flags.append(f"--server.port={port}")
    if not open_browser:
        flags.append("--server.headless=true")
    sys.argv = ["streamlit", "run", str(script), *flags]
    runpy.run_module("streamlit", run_name="__main__")
