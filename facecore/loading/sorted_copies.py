"""Copying photos into a folder for each person, without touching anything that is there."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from facecore.loading.naming import numbered_paths
from facecore.loading.outputs import write_files
from facecore.loading.sources import entries_at, listed_photos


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
        listed = listed_photos(source) if source.is_file() else []
        for entry in listed or entries_at(source, stack):  # in order, as a packed tar demands
            content = entry.read() if entry.path in targets else b""
            # An archive's names may hold what Windows takes for a path.
            name = re.sub(r'[\\:*?"<>|]', "_", entry.path.rpartition("/")[2])
            for folder in targets.get(entry.path, ()):
                unused = next(path for path in numbered_paths(folder / name) if not path.exists())
                write_files(folder, [(unused.name, content)])
