import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from facecore import Eigenfaces, FacecoreError, holdout
from facecore.linalg.pca import gram_matrix, project_by_gram


@pytest.fixture(scope="module")
def train(faces):
    return faces.vectors[holdout(faces).train]


@pytest.fixture(scope="module")
def model(train):
    return Eigenfaces().fit(train)


def svd(X):
    centred = X - X.mean(axis=0, dtype=float)
    _, values, rows = scipy.linalg.svd(centred, full_matrices=False)
    return values**2 / (len(X) - 1), rows


@parametrize_with_checks([Eigenfaces(), Eigenfaces(2), Eigenfaces(standardize=True)])
def test_follows_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_reference_values(model):
    assert model.explained_variance_[0] == pytest.approx(2.937e6, rel=2e-4)
    assert (model.components_for(0.9), model.components_for(0.95)) == (89, 145)
    assert model.components_for(1) == model.n_components_ == 279
    assert model.truncated(10).components_for(0.9) is None
    assert model.components_.dtype == np.float32


def test_agrees_with_svd_on_faces(model, train):
    variances, rows = svd(train)
    assert_allclose(model.explained_variance_, variances[:279], rtol=1e-4)
    assert_allclose(np.abs(np.vecdot(model.components_[:50], rows[:50])), 1, atol=1e-4)
    assert_allclose(model.components_ @ model.components_.T, np.eye(279), atol=1e-4)


@given(
    st.integers(2, 30),
    st.integers(1, 30),
    st.integers(1, 30),
    st.sampled_from([np.float32, np.float64]),
    st.integers(0, 99),
)
def test_agrees_with_svd_at_any_shape_and_rank(rows, columns, rank, dtype, seed):
    random = np.random.default_rng(seed)
    rank = min(rank, rows - 1, columns)
    left = random.normal(size=(rows, rank))
    left = scipy.linalg.orth(left - left.mean(axis=0))
    right = scipy.linalg.orth(random.normal(size=(columns, rank)))
    X = (left * random.uniform(10, 100, rank) @ right.T + 100).astype(dtype)
    model = Eigenfaces().fit(X)
    components = model.components_
    assert model.n_components_ == rank
    assert_allclose(model.explained_variance_, svd(X)[0][:rank], rtol=1e-3)
    assert_allclose(components @ components.T, np.eye(rank), atol=1e-4)
    assert_allclose(model.inverse_transform(model.transform(X)), X, atol=1e-2)
    assert (np.diff(model.explained_variance_) <= 0).all()
    assert (components.max(axis=1) >= -components.min(axis=1)).all()


def test_weights_are_uncorrelated_with_the_eigenvalues_as_variances(model, train):
    weights = model.transform(train) / np.sqrt(model.explained_variance_)
    assert_allclose(np.cov(weights.T), np.eye(279), atol=2e-3)


def test_fewer_components_are_a_slice(model, train):
    fitted, sliced = Eigenfaces(20).fit(train), model.truncated(20)
    assert_allclose(sliced.components_, fitted.components_, atol=1e-5)
    assert_allclose(sliced.explained_variance_ratio_, fitted.explained_variance_ratio_, rtol=1e-5)
    assert np.shares_memory(sliced.components_, model.components_)


def test_reconstruction_errors_are_those_of_the_reconstructions(model, faces):
    photo = faces.vectors[9]
    weights = model.transform([photo])
    for count in (0, 1, 50, 279):
        residual = photo - model.inverse_transform(weights[:, :count])
        expected = np.sqrt(np.mean(residual**2))
        assert model.reconstruction_errors(photo)[count] == pytest.approx(expected, rel=1e-4)


def test_standardising_removes_brightness_and_contrast(train):
    model = Eigenfaces(10, standardize=True).fit(train)
    assert_allclose(model.transform(train[:5] * 0.5 + 40), model.transform(train[:5]), atol=0.05)


@pytest.mark.parametrize("copies", [1, 3, 7])
def test_one_photo_has_no_components(faces, copies):
    model = Eigenfaces().fit(faces.vectors[[0] * copies])
    assert model.n_components_ == 0
    assert_allclose(model.inverse_transform(model.transform(faces.vectors[5:6])), faces.vectors[:1])


def test_works_in_a_pipeline(faces):
    train, test, _ = holdout(faces)
    pipeline = make_pipeline(Eigenfaces(100), KNeighborsClassifier(1))
    pipeline.fit(faces.vectors[train], faces.labels[train])
    assert (pipeline.predict(faces.vectors[test]) == faces.labels[test]).sum() == 115


def test_a_shared_gram_matrix_gives_the_weights_of_a_separate_fit(model, faces):
    train, test, _ = holdout(faces)
    projection = project_by_gram(gram_matrix(faces.vectors), train, test, 30)
    expected = model.transform(faces.vectors[test])[:, :30]
    assert_allclose(np.abs(projection.test), np.abs(expected), atol=0.5)
    assert_allclose(projection.variances, model.explained_variance_[:30], rtol=1e-4)


@pytest.mark.parametrize("count", [0, -1, 0.95, "all"])
def test_refuses_a_count_that_is_none(train, count):
    with pytest.raises(FacecoreError, match="whole number"):
        Eigenfaces(count).fit(train)
