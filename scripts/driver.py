"""Runs the dashboard and uses it in Chromium, for tests, benchmarks and the README's pictures."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).parents[1]
FACECORE = (sys.executable, "-m", "facecore")
PATIENCE_MILLISECONDS = 120_000
CHROMIUM_OPTIONS = [
    *("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"),
    "--host-resolver-rules=MAP faces.test 127.0.0.1",  # this machine, under a shared server's name
]

expect.set_options(timeout=30_000)


class Server(NamedTuple):
    url: str
    pid: int


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def listening(command: Sequence[str], port: int, **options: Any) -> Iterator[Server]:
    """Run a command until the block ends, starting the block once it listens on the port."""
    with subprocess.Popen(command, **options) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            else:
                raise RuntimeError(f"{command} ended with status {process.returncode}")
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()


@contextmanager
def dashboard(
    *arguments: str,
    command: Sequence[str] = FACECORE,
    port: int | None = None,
    environment: Mapping[str, str] | None = None,
    log: IO[str] | int = subprocess.DEVNULL,
    folder: Path = ROOT,
) -> Iterator[Server]:
    port = port or free_port()
    line = [*command, "app", *arguments, "--port", str(port), "--no-browser"]
    variables = {**os.environ, **(environment or {})}
    with listening(line, port, env=variables, stdout=log, stderr=log, cwd=folder) as server:
        yield server


def chromium_path() -> str | None:
    return next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_OPTIONS)


def settle(page: Page) -> None:
    """Wait until the page is drawn to its end, and has stayed so for a moment."""
    page.wait_for_function(
        """() => {
            const drawn = document.querySelector('[data-test-script-state=notRunning]')
                && document.querySelector('[data-testid=stPageLink], [data-testid=stImage]')
                && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]');
            window.drawnSince = drawn ? window.drawnSince ?? performance.now() : null;
            if (!drawn || performance.now() - window.drawnSince < 350) return false;
            window.drawnSince = null;
            return true;
        }""",
        timeout=PATIENCE_MILLISECONDS,
    )


def visit(page: Page, url: str) -> Page:
    page.goto(url)
    settle(page)
    return page


def nav_link(page: Page, title: str) -> Locator:
    return page.get_by_test_id("stSidebarNav").get_by_role("link", name=re.compile(f"{title}$"))


def go_to(page: Page, title: str) -> None:
    nav_link(page, title).click()
    expect(page).to_have_title(title)
    settle(page)


def upload(page: Page, files: Any) -> None:
    """Give files to the page's uploader, and wait until it has been emptied again."""
    uploader = page.locator("input[type=file]").element_handle()
    uploader.set_input_files(files)
    page.wait_for_function(
        "input => !input.isConnected", arg=uploader, timeout=PATIENCE_MILLISECONDS
    )
    settle(page)


def saved(page: Page) -> None:
    """Wait until the browser has stored every change, and the server knows it."""
    settle(page)
    page.wait_for_function("facecoreStore.idle", timeout=PATIENCE_MILLISECONDS)
    settle(page)


def name_group(page: Page, name: str) -> None:
    """Name the first group on the People page."""
    field = page.get_by_role("textbox", name="Name", exact=True).first.element_handle()
    field.fill(name)
    field.press("Enter")
    page.wait_for_function("field => !field.isConnected", arg=field)
    saved(page)


def choose(page: Page, menu: str, option: str) -> None:
    page.get_by_role("combobox", name=menu).click()
    page.get_by_role("option", name=option).click()
    settle(page)


def add_person(page: Page, name: str, files: Any) -> None:
    upload(page, files)
    choose(page, "Read them as", "All one person")
    name_group(page, name)
