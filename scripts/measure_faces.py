"""Write facecore/data/att_measures.npy: each bundled face's pose, quality and embedding.

Run from the checkout with SFace's file in FACECORE_MODELS: python -m scripts.measure_faces
"""

from pathlib import Path

import numpy as np

from facecore.data.bundled import bundled
from facecore.data.face import Face
from facecore.photos.embedding import SIZE, raw_embeddings
from facecore.photos.framing import pose_of
from facecore.photos.quality import qualities

TARGET = Path(__file__).parents[1] / "facecore/data/att_measures.npy"
ROW = np.dtype([("pose", "<c8", 2), ("quality", "<f4", 4), ("embedding", "<f2", SIZE)])


def main() -> None:
    faces = [Face.of_crop(image) for image in bundled().images]
    rows = zip(map(pose_of, faces), qualities(faces), raw_embeddings(faces), strict=True)
    np.save(TARGET, np.array([*rows], ROW))


if __name__ == "__main__":
    main()
