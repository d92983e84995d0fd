"""Every limit on size and count. The host sets one with FACECORE_MAX_<NAME>, a whole number."""

import os
from dataclasses import dataclass, fields
from pathlib import Path, PurePosixPath

import psutil

from facecore.errors import FacecoreError

MEGABYTE = 2**20
MEMORY_PER_PHOTO_BYTE = 10  # a crop, with the models that are made from it


def machine_memory(root: Path = Path("/")) -> int:
    """In bytes, or less where this process's control group, or one above it, says so."""
    caps = [psutil.virtual_memory().total]
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        # Version 1 names its controllers. A container may show only the top of the path.
        file = "memory.limit_in_bytes" if controllers else "memory.max"
        group = PurePosixPath(path.lstrip("/"))
        for folder in group, *group.parents:
            if (cap := _text(root / "sys/fs/cgroup" / controllers / folder / file)).isdecimal():
                caps.append(int(cap))
    return min(caps)


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


HALF_THE_MEMORY = machine_memory() // MEGABYTE // 2


@dataclass(frozen=True)
class Limits:
    photo_megabytes: int = 200  # a 48-megapixel TIFF takes 140
    megapixels: int = 120
    archive_members: int = 100_000
    unpacked_megabytes: int = 8_000
    unpacking_ratio: int = 200  # photos hardly pack at all; a bomb packs a thousandfold
    nesting: int = 32  # folders within folders
    upload_megabytes: int = 250  # all of LFW packs into 173
    visitor_photos: int = 20_000
    memory_megabytes: int = HALF_THE_MEMORY  # for all visitors together
    idle_seconds: int = 30  # from a closed tab until its data is freed

    @classmethod
    def from_environment(cls) -> "Limits":
        values = {}
        for field in fields(cls):
            text = os.environ.get(variable(field.name), str(field.default))
            if not text.isdecimal():
                raise FacecoreError(f"{variable(field.name)} must be a whole number, not {text!r}.")
            values[field.name] = int(text)
        return cls(**values)

    def check(self, name: str, amount: float, subject: str) -> None:
        """Refuse an amount above the limit called `name`. `subject` starts the message."""
        limit = getattr(self, name)
        if amount > limit:
            raise FacecoreError(
                f"{subject} is over the limit ({name.replace('_', ' ')}: {limit:,}). "
                f"Use less, or ask the host to raise {variable(name)}."
            )


def variable(name: str) -> str:
    return f"FACECORE_MAX_{name.upper()}"


LIMITS = Limits.from_environment()
