import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose

from facecore.linalg import eigensolvers
from facecore.linalg.pca import centred

SPECTRA = {
    "falling": 1 / np.arange(1, 1701),
    "steep": 0.8 ** np.arange(1700),
    "nearly flat": np.linspace(1, 0.99, 1700),
    "flat": np.ones(1700),
    "one value many times": np.concatenate([np.full(38, 2.0), 1 / np.arange(1, 1663)]),
    "low rank": np.concatenate([np.arange(20.0, 0, -1), np.zeros(1680)]),
    "zero": np.zeros(1700),
}


@pytest.fixture(scope="module")
def rotation():
    return scipy.linalg.qr(np.random.default_rng(0).normal(size=(1700, 1700)))[0]


@pytest.mark.parametrize("name", SPECTRA)
def test_every_route_finds_a_known_spectrum(rotation, name):
    rows = (rotation * np.sqrt(SPECTRA[name])).astype(np.float32)
    expected = SPECTRA[name][:40][SPECTRA[name][:40] > 0]
    gram = rows @ rows.T
    for values, vectors in (
        eigensolvers.gram_eigenpairs(rows, 40),
        eigensolvers.leading_eigenpairs(gram, 40),
    ):
        assert_allclose(values, expected, rtol=1e-3)
        assert_allclose(vectors.T @ vectors, np.eye(len(expected)), atol=1e-5)
        assert_allclose(gram @ vectors, vectors * values, atol=1e-4)


def test_faces_take_the_fast_route_and_agree_with_a_float64_svd(faces):
    images = np.concatenate([np.roll(faces.images, shift, axis=2) for shift in (0, 3, 6)])
    rows, _ = centred(images[:, ::2, ::2].reshape(1200, -1))
    values, _ = eigensolvers._lanczos(lambda block: block @ rows @ rows.T, 1200, 150, rows.dtype)
    assert_allclose(values, scipy.linalg.svdvals(rows.astype(float))[:150] ** 2, rtol=1e-4)
