"""The peer: OpenCV's own YuNet and SFace, wired as its tutorial wires them."""

import cv2
import numpy as np

from facecore.photos.downloads import SFACE, YUNET

FIXED_THRESHOLD = 1 - 0.363  # the cosine that OpenCV's documentation gives, as a distance
TEMPLATE = np.array(
    [[38.29, 51.70], [73.53, 51.50], [56.03, 71.74], [41.55, 92.37], [70.73, 92.20]], np.float32
)


class Pipeline:
    """Larger photos are searched at `side` pixels long. 320 is enough for portraits."""

    def __init__(self, side: int = 320) -> None:
        self.side = side
        yunet, sface = (np.frombuffer(file.required(), np.uint8) for file in (YUNET, SFACE))
        no_config = np.empty(0, np.uint8)
        self.detector = cv2.FaceDetectorYN.create("onnx", yunet, no_config, (320, 320), 0.6)
        self.network = cv2.dnn.readNetFromONNX(sface)

    def landmarks(self, bgr: np.ndarray) -> np.ndarray | None:
        """Of the face nearest the middle, (5, 2)."""
        scale = min(self.side / max(bgr.shape), 1)
        small = cv2.resize(bgr, None, fx=scale, fy=scale) if scale < 1 else bgr
        self.detector.setInputSize(small.shape[1::-1])
        if (rows := self.detector.detect(small)[1]) is None:
            return None
        found = rows[:, 4:14].reshape(-1, 5, 2) / scale
        return min(found, key=lambda x: np.linalg.norm(x.mean(0) - np.divide(bgr.shape[1::-1], 2)))

    def embedding(self, bgr: np.ndarray) -> np.ndarray:
        """Of unit length, or zero where no face is found."""
        if (points := self.landmarks(bgr)) is None:
            return np.zeros(128, np.float32)
        motion, _ = cv2.estimateAffinePartial2D(points, TEMPLATE, ransacReprojThreshold=99)
        blob = cv2.dnn.blobFromImage(cv2.warpAffine(bgr, motion, (112, 112)), swapRB=True)
        self.network.setInput(blob, "data")
        found = self.network.forward()[0]
        return found / np.linalg.norm(found)
