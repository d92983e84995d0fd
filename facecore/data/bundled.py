"""The AT&T faces, which come with the package."""

from functools import cache
from importlib.resources import files

import numpy as np

from facecore.data.dataset import Dataset

CREDIT = "The Database of Faces, AT&T Laboratories Cambridge (Samaria and Harter, 1994)"


@cache
def bundled() -> Dataset:
    """The AT&T faces: 40 people with 10 photos each, 92 wide by 112 high."""
    with (files("facecore.data") / "att_faces.npz").open("rb") as file:
        steps = np.load(file)["steps"]
    images = np.cumsum(steps, axis=1, dtype=np.uint8)
    photos = [(f"s{person}", number) for person in range(1, 41) for number in range(1, 11)]
    return Dataset(images, [name for name, _ in photos], [f"{name}/{n}.pgm" for name, n in photos])
