"""The arrays in a .mat, .npy, .npz or .csv file, read within the limits and never with pickle."""

import io
import subprocess
import sys
import zipfile
from importlib.util import find_spec

import numpy as np

from facecore.errors import FacecoreError
from facecore.limits import LIMITS, MEGABYTE
from facecore.loading import matlab, tables
from facecore.loading.array_tables import Arrays, table_arrays

SUFFIXES = (".mat", ".npy", ".npz")
COPIES = 4  # of an array, that exist at once while it becomes faces
MATLAB_SECONDS = 120


def check_size(size: float) -> None:
    LIMITS.check("memory_megabytes", COPIES * size / MEGABYTE, "The room that its arrays need")


def arrays_in(path: str, content: bytes) -> Arrays:
    """By their names. One that cannot be read without pickle is left out."""
    try:
        if path.lower().endswith(tables.SUFFIXES):
            return table_arrays(content, check_size)
        if content.startswith(b"\x93NUMPY"):
            return {"": np.load(io.BytesIO(content), allow_pickle=False)}
        return _npz(content if content.startswith(b"PK") else _from_matlab(content))
    except FacecoreError:
        raise
    except Exception as error:  # each parser has errors of its own
        if "allow_pickle" in str(error):
            raise FacecoreError(
                "It holds Python objects, which could run code. Save arrays of numbers or of "
                "text, as in `labels.astype(str)`."
            ) from None
        raise FacecoreError("It is cut short, damaged, or no array file. Save it again.") from error


def _npz(content: bytes) -> Arrays:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        check_size(sum(member.file_size for member in members))
        if {x.compress_type for x in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise ValueError("NumPy packs in no other way")
        return {
            member.filename[:-4].strip(): np.lib.format.read_array(archive.open(member), False)
            for member in members
        }


def _from_matlab(content: bytes) -> bytes:
    if matlab.is_hdf5(content) and not find_spec("h5py"):
        raise FacecoreError("MATLAB 7.3 files need h5py. Run pip install h5py, or save with -v7.")
    most = LIMITS.memory_megabytes * MEGABYTE // COPIES
    command = [sys.executable, "-P", matlab.__file__, str(most)]
    done = subprocess.run(command, input=content, capture_output=True, timeout=MATLAB_SECONDS)
    if done.returncode == matlab.TOO_LARGE:
        check_size(np.inf)
    done.check_returncode()
    return done.stdout
