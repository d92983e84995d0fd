"""Photo intake beside its peers, and how many faces it finds: python -m benchmarks.intake

It uses the detector at work, so FACECORE_MODELS chooses which one is measured.
"""

import os
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

import facecore
from facecore.cascade import CASCADE
from facecore.cropping import STANDARD_SHAPE, find_faces
from facecore.detection import detector
from facecore.images import read_photo
from facecore.model_file import yunet_model

DATA = Path(os.environ.get("FACECORE_TEST_DATA", Path(__file__).parents[2] / "shared/data"))


def photo_to_name(data: Path = DATA) -> tuple[float, float]:
    """Seconds from a 12-megapixel JPEG to a name: imread, a cascade and LBPH, then facecore."""
    faces = facecore.load_dataset(data / "georgia_tech")
    gallery = faces.subset([i for i, file in enumerate(faces.files) if file[-6:] <= "05.jpg"])
    recognizer = facecore.Recognizer().fit(gallery)
    lbph = cv2.face.LBPHFaceRecognizer.create()
    lbph.train(list(gallery.images), np.unique(gallery.labels, return_inverse=True)[1])
    classifier = cv2.CascadeClassifier(CASCADE)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        large = cv2.resize(cv2.imread(str(min(data.glob("georgia_tech/*/06.jpg")))), (4032, 3024))
        grain = np.random.default_rng(0).integers(0, 8, large.shape, np.uint8)  # as from a sensor
        cv2.imwrite(str(path), cv2.add(large, grain), [cv2.IMWRITE_JPEG_QUALITY, 90])

        def peer() -> None:
            grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
            for box in classifier.detectMultiScale(grey):
                lbph.predict(_cut(grey, box))

        return _best(peer, 2), _best(lambda: recognizer.identify(path), 5)


def load_folder(data: Path = DATA) -> tuple[float, float]:
    """Seconds to find the faces in the LFW folder: a plain loop, then facecore."""
    boxes_in = _plain_detector()

    def peer() -> list[np.ndarray]:
        crops = []
        for path in sorted(data.glob("lfw/*/*.jpg")):
            colour = cv2.imread(str(path))
            if len(boxes := boxes_in(colour)):
                largest = max(boxes, key=lambda box: box[2])
                crops.append(_cut(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), largest))
        return crops

    return _best(peer, 1), _best(lambda: facecore.load_dataset(data / "lfw"), 1)


def faces_found(folder: Path) -> tuple[int, int]:
    """How many photos gave a face, and how many there are."""
    faces = facecore.load_dataset(folder)
    return len(faces), len(faces) + sum(entry.person is not None for entry in faces.skipped)


def extra_faces(folder: Path) -> int:
    """Faces beyond the first, in photos of one person each."""
    return sum(len(find_faces(read_photo(path))[1:]) for path in folder.glob("*/*.jpg"))


def _plain_detector() -> Callable[[np.ndarray], np.ndarray]:
    """The detector at work, with OpenCV's default settings, from a colour photo to boxes."""
    model = yunet_model()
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


def _best(job: Callable[[], object], repeat: int) -> float:
    return min(timeit.repeat(job, number=1, repeat=repeat))


def main() -> None:
    print(f"Detector: {detector().name}")
    for name in ("att_faces", "yale_b", "georgia_tech", "lfw"):
        print("{}: a face in {:,} of {:,} photos".format(name, *faces_found(DATA / name)))
    print(f"georgia_tech: {extra_faces(DATA / 'georgia_tech')} false faces")
    for job in (photo_to_name, load_folder):
        peer, ours = job()
        print(f"{job.__name__}: peer {peer:.2f} s, facecore {ours:.2f} s, {peer / ours:.1f}x")


if __name__ == "__main__":
    main()
