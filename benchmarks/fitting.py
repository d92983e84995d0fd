"""Fitting and evaluating eigenfaces. Each function gives the peer's seconds, and then ours."""

import cv2
import numpy as np
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from benchmarks.timing import fastest, shifted_copies
from facecore import Eigenfaces, Settings, evaluate, folds, holdout, load_dataset
from facecore.evaluation.sweep import projections, sweep

FACES = load_dataset()
TRAIN, TEST, _ = SPLIT = holdout(FACES)
SOLVERS = ("full", "randomized", "arpack")


def small_fit() -> tuple[float, float]:
    return _against_scikit_learn(FACES.vectors[TRAIN], 100, repeats=9)


def large_fit() -> tuple[float, float]:
    return _against_scikit_learn(shifted_copies(2400).vectors, 150, repeats=2)


def fit_beside_opencv() -> tuple[float, float]:
    images, people = list(FACES.images[TRAIN]), (TRAIN // 10).astype(np.int32)
    rows = FACES.vectors[TRAIN]
    peer = fastest(lambda: cv2.face.EigenFaceRecognizer_create(100).train(images, people), 3)
    return peer, fastest(lambda: Eigenfaces(100).fit(rows), 9)


def accuracy_sweep() -> tuple[float, float]:
    rows, people = FACES.vectors.astype(np.float32), np.arange(len(FACES)) // 10

    def peer() -> list[float]:
        model = PCA(200, random_state=0).fit(rows[TRAIN])
        train, test = model.transform(rows[TRAIN]), model.transform(rows[TEST])
        return [
            KNeighborsClassifier(k)
            .fit(train[:, :n], people[TRAIN])
            .score(test[:, :n], people[TEST])
            for n in range(1, 201)
            for k in (1, 3, 5, 7, 9)
        ]

    def ours() -> np.ndarray:
        ((train, test, _),) = projections(FACES, [SPLIT], 200)
        return sweep(FACES, SPLIT, train, test, 9)

    # The peer's PCA is approximate, and it breaks tied votes in another way.
    np.testing.assert_allclose(np.reshape(peer(), (200, 5))[:, 0], ours()[:, 0], atol=0.03)
    return fastest(peer, 2), fastest(ours, 9)


def cross_validation() -> tuple[float, float]:
    rows = FACES.vectors.astype(np.float32)

    def peer(solver: str) -> float:
        pipeline = make_pipeline(PCA(100, svd_solver=solver), KNeighborsClassifier(3))
        return fastest(lambda: cross_val_score(pipeline, rows, FACES.labels, cv=5), 2)

    ours = fastest(lambda: evaluate(FACES, folds(FACES, 5), Settings("eigenfaces")), 9)
    return min(map(peer, SOLVERS)), ours


def _against_scikit_learn(pixels: np.ndarray, count: int, repeats: int) -> tuple[float, float]:
    """Both get float32. The result must stay within 0.1% of a float64 SVD."""
    rows = pixels.astype(np.float32)
    exact = np.linalg.svdvals(pixels - pixels.mean(axis=0))[:count] ** 2 / (len(rows) - 1)
    np.testing.assert_allclose(Eigenfaces(count).fit(rows).explained_variance_, exact, rtol=1e-3)
    peer = min(fastest(lambda s=s: PCA(count, svd_solver=s).fit(rows), repeats) for s in SOLVERS)
    return peer, fastest(lambda: Eigenfaces(count).fit(rows), max(repeats, 5))
