"""Learning and naming people. Each race checks both sides' answers, and gives their seconds."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks import protocols
from benchmarks.opencv_pipeline import Pipeline
from benchmarks.timing import fastest
from facecore import Dataset, Recognizer, holdout, load_dataset
from facecore.linalg.lda import person_means
from facecore.threads import WORKERS

QUERIES = 200
Describe = Callable[[Sequence[Path]], np.ndarray]


def local_on_att() -> tuple[float, float]:
    """With 5 training photos of each of 40 people. Only ours aligns and finds a threshold."""
    faces = protocols.att()
    split = holdout(faces, per_person=5)
    images, labels = faces.images[split.train], faces.labels[split.train]
    queries, truth = faces.images[split.test[:QUERIES]], faces.labels[split.test[:QUERIES]]
    people, person = np.unique(labels, return_inverse=True)

    def peer() -> None:
        model = cv2.face.LBPHFaceRecognizer.create(radius=2)
        model.train(list(images), person)
        _check(people[[model.predict(query)[0] for query in queries]], truth)

    def ours() -> None:  # from bare pixels, so that nothing is remembered between runs
        matches = Recognizer("local").fit(Dataset(images, labels)).match(queries)
        _check([match.nearest for match in matches], truth)

    return fastest(peer, 3), fastest(ours, 3)


def folder_beside_opencv() -> tuple[float, float]:
    embedding = Pipeline().embedding
    return _learning(lambda paths: np.array([embedding(cv2.imread(x)) for x in paths]), 80)


def folder_beside_dlib() -> tuple[float, float]:
    with ProcessPoolExecutor(WORKERS, get_context("spawn")) as workers:
        return _learning(lambda paths: np.array([*workers.map(_dlib_embedding, paths)]), 40)


def photo_to_name() -> tuple[float, float]:
    """Both search at about 1,000 pixels, and so would find the small faces of a group."""
    albums = [sorted(x.glob("*.jpg")) for x in sorted(protocols.folder("georgia_tech").iterdir())]
    known, pipeline = [path for album in albums for path in album[:5]], Pipeline(side=1024)
    means = np.reshape([pipeline.embedding(cv2.imread(x)) for x in known], (-1, 5, 128)).mean(1)
    with _folder_of(known) as folder:
        recognizer, path = Recognizer().fit(load_dataset(folder)), folder / "photo.jpg"
        large = cv2.resize(cv2.imread(albums[7][9]), (4032, 3024))
        grain = np.random.default_rng(0).integers(0, 8, large.shape, np.uint8)  # as from a sensor
        cv2.imwrite(path, cv2.add(large, grain), [cv2.IMWRITE_JPEG_QUALITY, 90])

        def peer() -> None:
            found = pipeline.embedding(cv2.imread(path, cv2.IMREAD_REDUCED_COLOR_4))
            _check([(means @ found).argmax()], [7])

        def ours() -> None:
            _check([match.name for match in recognizer.identify(path)], [albums[7][0].parent.name])

        return fastest(peer, 9), fastest(ours, 9)


def add_a_person() -> float:
    """Seconds from five new files to a recognizer that knows them beside all of LFW."""
    known = protocols.whole_lfw()
    Recognizer().fit(known)
    album = sorted(protocols.folder("georgia_tech").glob("s05/*.jpg"))
    with _folder_of(album[:5]) as folder:

        def ours() -> None:
            recognizer = Recognizer().fit(known + load_dataset(folder))
            _check([recognizer.identify(album[9])[0].name], ["s05"])

        return fastest(ours, 3)


def _learning(describe: Describe, people: int) -> tuple[float, float]:
    """From a folder of five news photos each to being ready to name them."""
    albums = (sorted(x.glob("*.jpg")) for x in sorted(protocols.folder("lfw").iterdir()))
    albums = [album for album in albums if len(album) > 5][-people:]
    known, asked = [x for album in albums for x in album[:5]], [album[5] for album in albums]
    queries, learned = describe(asked), {}
    with _folder_of(known) as folder:
        person = np.arange(len(known)) // 5
        theirs = fastest(lambda: learned.update(means=person_means(describe(known), person)), 2)
        ours = fastest(lambda: learned.update(ours=Recognizer().fit(load_dataset(folder))), 2)
    _check(np.linalg.norm(queries[:, None] - learned["means"], axis=2).argmin(1), range(people))
    _check([learned["ours"].identify(x)[0].nearest for x in asked], [x.parent.name for x in asked])
    return theirs, ours


def _dlib_embedding(path: Path) -> np.ndarray:
    """Its quickest settings: the HOG detector without enlarging, and five landmarks."""
    import face_recognition

    photo = face_recognition.load_image_file(path)
    boxes = face_recognition.face_locations(photo, number_of_times_to_upsample=0)
    boxes = sorted(boxes, key=lambda box: abs(box[1] + box[3] - photo.shape[1]))[:1]
    return next(iter(face_recognition.face_encodings(photo, boxes)), np.zeros(128))


@contextmanager
def _folder_of(photos: Sequence[Path]) -> Iterator[Path]:
    with TemporaryDirectory() as name:
        for photo in photos:
            (Path(name) / photo.parent.name).mkdir(exist_ok=True)
            shutil.copy(photo, Path(name) / photo.parent.name)
        yield Path(name)


def _check(answers: Sequence[object], truth: Sequence[object]) -> None:
    if (share := np.mean(np.equal(answers, truth))) < 0.85:
        raise SystemExit(f"Only {share:.0%} of the answers are right, so the time means nothing.")
