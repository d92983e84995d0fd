"""From folders, archives and uploads to a data set, and back to files."""

from facecore.loading.load import load_dataset

__all__ = ["load_dataset"]
