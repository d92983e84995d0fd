"""`facecore app`: starting the dashboard's server."""

import os
import runpy
import socket
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click
import psutil

from facecore.cli.options import dataset_argument, stacked
from facecore.cli.source import Source, reading_options
from facecore.cli.terminal import say
from facecore.errors import FacecoreError
from facecore.limits import LIMITS

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
EVERY_ADDRESS = ("0.0.0.0", "::")
PORTS = range(8501, 8601)


@click.command()
@stacked(dataset_argument, reading_options)
@click.option(
    "--host", help="Listen here, for other computers. By default only this one can connect."
)
@click.option(
    "--port", type=click.IntRange(1, 65535), help="By default the first free one from 8501."
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def app(
    dataset: Path | None, source: Source, host: str | None, port: int | None, no_browser: bool
) -> None:
    """Open the dashboard."""
    import_module("facecore.photos")  # which says here, and not on a page, if OpenCV is unfit
    if dataset:
        os.environ |= {
            "FACECORE_DATASET": str(dataset.resolve()),
            "FACECORE_FRAMING": source.framing,
            "FACECORE_LABELS": str(source.labels.resolve()) if source.labels else "",
            "FACECORE_READ_AS": source.read_as or "",
        }
    host = host or "127.0.0.1"
    port = port or int(os.environ.get("STREAMLIT_SERVER_PORT", 0)) or _free_port(host)
    serve(host, port, open_browser=not no_browser)


def serve(host: str, port: int, *, open_browser: bool) -> None:
    package = Path(__file__).parents[1]
    # A wheel carries the dashboard inside the package. A checkout has it beside it.
    script = next(
        path for path in (package / "dashboard/app.py", package.parent / "app.py") if path.exists()
    )
    flags = [
        f"--server.address={host}",
        f"--server.port={port}",
        f"--server.maxUploadSize={LIMITS.upload_megabytes}",
    ]
    if host in LOCAL_NAMES and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
        # Otherwise a web page could reach this server through a name that it controls.
        flags += [f"--server.allowedHosts={name}" for name in LOCAL_NAMES]
    if not open_browser:
        flags.append("--server.headless=true")
    # When a page from elsewhere tries to connect, Streamlit asks an outside service for this
    # machine's public address. It has no option against that.
    vars(import_module("streamlit.net_util"))["get_external_ip"] = lambda: None
    threading.Thread(target=_announce, args=(host, port), daemon=True).start()
    sys.argv = ["streamlit", "run", str(script), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _free_port(host: str) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in PORTS:
        with suppress(OSError), socket.create_server((host, port), family=family):
            return port
    raise FacecoreError(f"No port from {PORTS[0]} is free at {host}. Check --host, or give --port.")


def _announce(host: str, port: int) -> None:
    """In place of Streamlit's welcome, which comes with advertisements and that outside request."""
    names = [host]
    if host in EVERY_ADDRESS:
        cards = (address for card in psutil.net_if_addrs().values() for address in card)
        names = [
            "localhost",
            *(a.address for a in cards if a.family == socket.AF_INET and a.address != "127.0.0.1"),
        ]
    while True:
        time.sleep(0.1)
        with suppress(OSError), socket.create_connection((names[0], port)):
            break
    path = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
    for name in names:
        say(f"The dashboard is at http://{f'[{name}]' if ':' in name else name}:{port}/{path}")
    say("Ctrl+C stops it.")
