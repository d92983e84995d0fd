import os
import re
import subprocess
import sys
import zipfile
from dataclasses import fields
from pathlib import Path

import pytest
from PIL import Image

from facecore import FacecoreError
from facecore.limits import Limits, variable
from tests.samples import tarred, zipped

# 400 MB of data segments: room for the program, and none for what these files unpack to.
CAPPED = (
    "import resource; resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2); "
    "from facecore.cli import main; main()"
)


def huge_picture(path):
    Image.new("1", (25_000, 25_000)).save(path, "PNG", compress_level=1)


def zip_bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a/1.jpg", "w") as member,
    ):
        for _ in range(500):
            member.write(bytes(2**20))


def crowded_zip(path):
    path.write_bytes(zipped(dict.fromkeys(map(str, range(100_001)), b""), zipfile.ZIP_STORED))


def deep_tar(path):
    path.write_bytes(tarred({"a/" * 40 + "1.jpg": b"x"}))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts all data against the cap")
@pytest.mark.parametrize(
    ("write", "limit"),
    [
        (huge_picture, "MEGAPIXELS"),
        (zip_bomb, "(PHOTO_MEGABYTES|UNPACKING_RATIO)"),
        (crowded_zip, "ARCHIVE_MEMBERS"),
        (deep_tar, "NESTING"),
    ],
)
def test_a_refusal_names_its_limit_under_a_memory_cap(tmp_path, write, limit):
    write(tmp_path / "input")
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    line = [sys.executable, "-c", CAPPED, "info", tmp_path / "input"]
    result = subprocess.run(line, capture_output=True, text=True, env=environment)
    assert result.returncode == 1
    assert re.fullmatch(f"Error: .*FACECORE_MAX_{limit}.*\n", result.stderr)


def test_the_host_sets_a_limit_by_its_variable(monkeypatch):
    monkeypatch.setenv("FACECORE_MAX_NESTING", "3")
    assert Limits.from_environment().nesting == 3
    monkeypatch.setenv("FACECORE_MAX_NESTING", "deep")
    with pytest.raises(FacecoreError, match="FACECORE_MAX_NESTING must be a whole number"):
        Limits.from_environment()


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[1] / "docs/privacy.md").read_text("utf-8")
    for field in fields(Limits):
        value = "half" if field.name == "memory_megabytes" else f"{field.default:,} |"
        assert f"| `{variable(field.name)}` | {value}" in manual
