"""A Dataset as a zip of person folders."""

import io
import zipfile
from collections import Counter

from facecore.dataset import Dataset
from facecore.images import png_bytes
from facecore.naming import folder_name


def dataset_zip(dataset: Dataset) -> bytes:
    """PNG files such as Ann/Ann_1.png, which load back to the same pixels and names."""
    buffer = io.BytesIO()
    counts: Counter[str] = Counter()
    with zipfile.ZipFile(buffer, "w") as archive:
        for image, person in zip(dataset.images, dataset.labels.tolist(), strict=True):
            folder = folder_name(person)
            counts[folder] += 1
            path = f"{folder}/{folder}_{counts[folder]}.png"
            archive.writestr(path, png_bytes(image, is_crop=True))
    return buffer.getvalue()
