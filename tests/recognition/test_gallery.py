import subprocess
import sys

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from facecore import Dataset
from facecore.errors import FacecoreError
from facecore.methods import METHODS, Settings
from facecore.methods.estimators.fisherfaces import Fisherfaces
from facecore.methods.estimators.local_features import LocalFeatures
from facecore.methods.features import Seen
from facecore.recognition.gallery import enrol
from facecore.recognition.training import Training

RANK = np.arange(400) % 10


def trained(images, labels, settings):
    return Training(Dataset(images, labels), settings).gallery()


def weights(gallery, images):
    return gallery.weights(Seen.of(Dataset(images), gallery.viewing))


def right_answers(images, labels, training, settings):
    gallery = trained(images[training], labels[training], settings)
    return (gallery.predict(weights(gallery, images[~training])) == labels[~training]).sum()


@pytest.mark.parametrize(("neighbors", "right"), [(1, 115), (3, 112), (5, 109), (7, 108)])
def test_eigenfaces_give_the_reference_values(faces, neighbors, right):
    settings = Settings("eigenfaces", n_neighbors=neighbors)
    assert right_answers(faces.images, faces.labels, RANK < 7, settings) == right


@pytest.mark.parametrize(
    ("method", "photos", "least"),
    [("fisherfaces", 5, 0.92), ("local", 7, 0.99), ("local", 5, 0.99), ("local", 1, 0.85)],
)
def test_accuracy_on_the_bundled_faces(faces, method, photos, least):
    right = right_answers(faces.images, faces.labels, photos > RANK, Settings(method))
    assert right >= least * 40 * (10 - photos)


def test_local_features_survive_light_that_defeats_eigenfaces(faces):
    shade = np.where(RANK[:, None, None] < 5, 1, np.linspace(0.1, 1, 92))
    images = (faces.images * shade).astype(np.uint8)
    assert right_answers(images, faces.labels, RANK < 5, Settings("local")) >= 190
    assert right_answers(images, faces.labels, RANK < 5, Settings("eigenfaces")) < 100


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "mahalanobis"])
def test_skipping_components_and_metrics_agree_with_scikit_learn(faces, metric):
    settings = Settings("eigenfaces", 20, 1, metric, skip_components=3)
    known, queries = faces.vectors[RANK < 3], faces.vectors[RANK == 9]
    pca = PCA(23, whiten=metric == "mahalanobis", svd_solver="full").fit(known)
    peer = KNeighborsClassifier(1, metric="cosine" if metric == "cosine" else "euclidean")
    peer.fit(pca.transform(known)[:, 3:], faces.labels[RANK < 3])
    gallery = enrol(known, faces.labels[RANK < 3], settings)
    expected = peer.kneighbors(pca.transform(queries)[:, 3:])[0][:, 0]
    assert_allclose(
        gallery.to_people(gallery.space.project(queries)).min(axis=1), expected, rtol=2e-3
    )


def test_the_order_of_the_photos_does_not_matter(faces, method):
    settings, order = Settings(method, n_components=20), np.random.default_rng(0).permutation(60)
    features = Training(faces.subset(range(70)), settings).features
    first, second = (
        gallery.to_people(gallery.space.project(features[60:]))[:, gallery.people.argsort()]
        for gallery in (enrol(features[i], faces.labels[i], settings) for i in (range(60), order))
    )
    assert_allclose(first, second, rtol=2e-3)


@pytest.mark.parametrize("shape", [(64, 64), (300, 300), (20, 17)])
def test_any_shape_works(faces, method, shape):
    images = np.stack([cv2.resize(image, shape[::-1]) for image in faces.images[:40]])
    assert right_answers(images, faces.labels[:40], RANK[:40] < 7, Settings(method)) >= 11


@pytest.mark.parametrize("photos", [[0], [0, 1], [0, 0], [0, 10], [0, 10, 20], [*range(10), 10]])
def test_tiny_and_uneven_galleries_know_their_own_photos(faces, method, photos):
    settings = Settings(method, n_components=500, n_neighbors=1, skip_components=2)
    gallery = trained(faces.images[photos], faces.labels[photos], settings)
    assert gallery.predict(gallery.points).tolist() == faces.labels[photos].tolist()
    assert gallery.to_people(gallery.points[:0]).shape == (0, len(gallery.people))


@pytest.mark.parametrize(
    "choice",
    [
        {"method": "lbph"},
        {"method": ["local"]},
        {"metric": None},
        {"n_components": 0},
        {"n_components": 0.9},
        {"n_neighbors": True},
        {"n_neighbors": None},
        {"skip_components": -1},
        {"standardize": "no"},
    ],
)
def test_invalid_settings_are_named(choice):
    with pytest.raises(FacecoreError, match=next(iter(choice))):
        Settings(**choice)


def test_a_row_says_how_many_features_its_method_gives(faces, method):
    row, features = METHODS[method], Training(faces.subset([0]), Settings(method)).features
    assert (
        features.shape[1] == (faces.vectors.shape[1] if row.pixels else row.features) + row.carried
    )


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "mahalanobis"])
def test_reference_people_do_not_change_whom_eigenfaces_find_nearest(faces, metric):
    settings, known = Settings("eigenfaces", metric=metric), [0, 1, 10, 11, 20, 21, 22]
    filled = trained(faces.images[known], faces.labels[known], settings)
    plain = enrol(faces.vectors[known], faces.labels[known], settings)
    assert (len(plain.components), len(filled.components)) == (6, 100)
    first, second = (g.to_photos(g.space.project(faces.vectors[30:90])) for g in (filled, plain))
    assert np.array_equal(first.argmin(axis=1), second.argmin(axis=1))


def test_the_table_of_methods_is_light():
    code = "import sys, facecore.methods; assert not {'scipy', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("transformer", "method"), [(Fisherfaces(), "fisherfaces"), (LocalFeatures(), "local")]
)
def test_transformers_are_the_methods_in_a_pipeline(faces, transformer, method):
    training, settings = RANK < 5, Settings(method)
    pipeline = make_pipeline(transformer, KNeighborsClassifier(1, metric="cosine"))
    pipeline.fit(faces.vectors[training], faces.labels[training])
    assert pipeline.score(faces.vectors[~training], faces.labels[~training]) > 0.9
    seen = Seen.as_they_are(faces.images[training])
    features = METHODS[method].steps.describe(seen, settings, lambda *_: None)
    gallery = enrol(features, faces.labels[training], settings)
    points = transformer.transform(faces.vectors[training])
    assert_allclose(points @ points.T, gallery.points @ gallery.points.T, atol=1e-3)


def test_local_features_ask_for_the_shape(faces):
    with pytest.raises(FacecoreError, match="shape="):
        LocalFeatures(shape=(64, 64)).fit(faces.vectors[:20], faces.labels[:20])


@parametrize_with_checks([Fisherfaces()])
def test_fisherfaces_follow_scikit_learns_conventions(estimator, check):
    check(estimator)
