"""Copying photos into a folder for each person, without touching anything that is there."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path, PurePosixPath

from facecore.loading.outputs import replacing
from facecore.loading.sources import entries_at


def copy_into_new_folders(source: Path, groups: Sequence[Sequence[str]], output: Path) -> None:
    """Each group lists files of the source. Its folder is the next free "person 01", ..."""
    width = max(len(str(len(groups))), 2)
    folders = (output / f"person {number:0{width}}" for number in count(1))
    free = (folder for folder in folders if not folder.exists())
    targets = defaultdict(list)
    for files, folder in zip(groups, free, strict=False):
        for file in dict.fromkeys(files):
            targets[file].append(folder)
    with ExitStack() as stack:
        for entry in entries_at(source, stack):  # in their own order, as a packed tar demands
            content = entry.read() if entry.path in targets else b""
            for folder in targets.get(entry.path, ()):
                folder.mkdir(parents=True, exist_ok=True)
                with replacing(_unused(folder, entry.path)) as copy:
                    copy.write(content)


def _unused(folder: Path, file: str) -> Path:
    # An archive's names may hold what Windows takes for a path.
    name = PurePosixPath(re.sub(r'[\\:*?"<>|]', "_", file))
    names = (f"{name.stem}{f' ({n})' * (n > 1)}{name.suffix}" for n in count(1))
    return next(path for name in names if not (path := folder / name).exists())
