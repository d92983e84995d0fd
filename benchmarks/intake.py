"""Finding faces: how fast beside the peers, with the detector at work, and how many."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

import facecore
from benchmarks.protocols import DATA, DETECTORS, using
from benchmarks.timing import fastest, table
from facecore.photos.cascade import CASCADE
from facecore.photos.cropping import STANDARD_SHAPE, find_faces
from facecore.photos.downloads import YUNET
from facecore.photos.images import read_photo

SETS = {
    "Georgia Tech, 375": "georgia_tech",
    "LFW, 4,936": "lfw",
    "Extended Yale B, 1,198 crops": "yale_b",
}


def photo_to_name() -> tuple[float, float]:
    """Seconds from a 12-megapixel JPEG to a name: imread, a cascade and LBPH, then facecore."""
    faces = facecore.load_dataset(DATA / "georgia_tech")
    gallery = faces.subset([i for i, file in enumerate(faces.files) if file[-6:] <= "05.jpg"])
    recognizer = facecore.Recognizer().fit(gallery)
    lbph = cv2.face.LBPHFaceRecognizer.create()
    lbph.train(list(gallery.images), np.unique(gallery.labels, return_inverse=True)[1])
    classifier = cv2.CascadeClassifier(CASCADE)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        large = cv2.resize(cv2.imread(str(min(DATA.glob("georgia_tech/*/06.jpg")))), (4032, 3024))
        grain = np.random.default_rng(0).integers(0, 8, large.shape, np.uint8)  # as from a sensor
        cv2.imwrite(str(path), cv2.add(large, grain), [cv2.IMWRITE_JPEG_QUALITY, 90])

        def peer() -> None:
            grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
            for box in classifier.detectMultiScale(grey):
                lbph.predict(_cut(grey, box))

        return fastest(peer, 2), fastest(lambda: recognizer.identify(path), 5)


def load_folder() -> tuple[float, float]:
    """Seconds to find the faces in the LFW folder: a plain loop, then facecore."""
    boxes_in = _plain_detector()

    def peer() -> list[np.ndarray]:
        crops = []
        for path in sorted(DATA.glob("lfw/*/*.jpg")):
            colour = cv2.imread(str(path))
            if len(boxes := boxes_in(colour)):
                largest = max(boxes, key=lambda box: box[2])
                crops.append(_cut(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), largest))
        return crops

    return fastest(peer, 1), fastest(lambda: facecore.load_dataset(DATA / "lfw"), 1)


def detection_table() -> str:
    def counts(detector: str) -> list[str]:
        with using(detector):
            found = [f"{len(facecore.load_dataset(DATA / folder)):,}" for folder in SETS.values()]
            photos = (DATA / "georgia_tech").glob("*/*.jpg")
            return [*found, str(sum(len(find_faces(read_photo(path))[1:]) for path in photos))]

    rows = zip(
        [*SETS, "false faces in the Georgia Tech photos"], *map(counts, DETECTORS), strict=True
    )
    return table(["photos that give a face", *DETECTORS], rows)


def _plain_detector() -> Callable[[np.ndarray], np.ndarray]:
    """The detector at work, with OpenCV's default settings, from a colour photo to boxes."""
    model = YUNET.content()
    if model is None:
        return cv2.CascadeClassifier(CASCADE).detectMultiScale
    weights, no_config = np.frombuffer(model, np.uint8), np.empty(0, np.uint8)
    network = cv2.FaceDetectorYN.create("onnx", weights, no_config, (250, 250))

    def boxes_in(colour: np.ndarray) -> np.ndarray:
        network.setInputSize(colour.shape[1::-1])
        rows = network.detect(colour)[1]
        return np.empty((0, 4)) if rows is None else rows[:, :4].clip(0).astype(int)

    return boxes_in


def _cut(grey: np.ndarray, box: np.ndarray) -> np.ndarray:
    x, y, width, height = box
    return cv2.resize(grey[y : y + height, x : x + width], STANDARD_SHAPE[::-1])
