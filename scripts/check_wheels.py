"""Checks that every dependency resolves to a wheel on the machines that people have."""

import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

PYTHONS = ("3.11", "3.15")  # the oldest allowed, and the newest
# uv's name for each machine, and its version of macOS.
MACHINES = (
    ("x86_64-pc-windows-msvc", ""),
    ("aarch64-apple-darwin", "13.0"),
    ("aarch64-apple-darwin", "14.0"),
    ("x86_64-apple-darwin", "14.0"),  # OpenCV has no wheel for 13 on Intel
    ("x86_64-manylinux_2_28", ""),
    ("aarch64-manylinux_2_28", ""),
)


def resolves(machine: str, macos: str, python: str) -> bool:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--system-certs"]
    command += ["--only-binary=:all:", f"--python-platform={machine}", f"--python-version={python}"]
    done = subprocess.run(
        [*command, "--no-python-downloads"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos},
        capture_output=True,
        text=True,
    )
    opencv = re.search(r"^opencv.*", done.stdout, re.MULTILINE)
    print(f"{machine} {macos}, Python {python}: {opencv[0] if opencv else done.stderr}")
    return not done.returncode


if __name__ == "__main__":
    results = [resolves(*machine, python) for machine, python in product(MACHINES, PYTHONS)]
    sys.exit(not all(results))
