"""The AT&T faces, which come with the package."""

from functools import cache
from importlib.resources import files

import numpy as np

from facecore.data.dataset import Dataset

CREDIT = "The Database of Faces, AT&T Laboratories Cambridge (Samaria and Harter, 1994)"
PHOTOS_EACH = 10


@cache
def bundled() -> Dataset:
    """The AT&T faces: 40 people with 10 photos each, 92 wide by 112 high."""
    with (files("facecore.data") / "att_faces.npz").open("rb") as file:
        steps = np.load(file)["steps"]
    images = np.cumsum(steps, axis=1, dtype=np.uint8)
    photos = [(f"s{person + 1}", n + 1) for person in range(40) for n in range(PHOTOS_EACH)]
    faces = Dataset(images, [name for name, _ in photos], [f"{name}/{n}.pgm" for name, n in photos])
    # Measured beforehand, so that nobody waits for 400 runs of the network.
    with (files("facecore.data") / "att_measures.npy").open("rb") as file:
        for index, (face, row) in enumerate(zip(faces.faces, np.load(file), strict=True)):
            face.measured.update(pose=row["pose"].tolist(), quality=row["quality"].tolist())
            face.measured.update(embedding=row["embedding"], original=index)
    return faces
