"""Write facecore/data/att_landmarks.csv: where YuNet sees the eyes and mouth of each bundled face.

Run from the checkout with YuNet's file in FACECORE_MODELS: python -m scripts.mark_faces
"""

from pathlib import Path

import numpy as np

from facecore.data.bundled import bundled
from facecore.photos.alignment import Pose, middle
from facecore.photos.detection import detector
from facecore.photos.yunet import YuNet

TARGET = Path(__file__).parents[1] / "facecore/data/att_landmarks.csv"
HEADER = (
    "Model-labelled by YuNet, a row for each bundled face.\n"
    "x and y of the eye centres and the mouth corners, each pair from the left of the picture."
)


def main() -> None:
    network = detector()
    if not isinstance(network, YuNet):
        raise SystemExit("Point FACECORE_MODELS at a folder that holds YuNet's file.")
    rows = []
    for image in bundled().images:
        pose = Pose(middle(image.shape), 1)
        for _ in range(4):  # each look stands the face more upright for the next
            points, _ = network.close_look(image, pose)
            pose = Pose.from_landmarks(points)
        rows.append(points)
    np.savetxt(TARGET, np.array(rows).view(float), "%.1f", ",", header=HEADER)


if __name__ == "__main__":
    main()
