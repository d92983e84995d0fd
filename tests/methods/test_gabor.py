import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import ndimage

from facecore.methods import gabor
from facecore.methods.gabor import edge_maps, mirrored


@pytest.mark.parametrize(("size", "slant", "side"), [(0, 0, 0), (1, 2, 1), (3, 3, 0)])
def test_matrix_products_equal_opencvs_gabor_kernels(faces, size, slant, side):
    image = cv2.resize(faces.images[0], (gabor.WIDTH, gabor.HEIGHT))
    wavelength, angle = gabor.WAVELENGTHS[size], (slant + 0.5) * np.pi / 8 * (-1) ** side
    spread, grey = gabor.ENVELOPE * wavelength, np.log(image + 1.0)
    window = cv2.getGaborKernel((61, 61), spread, 0, 1e9, 1, 0)
    parts = []
    for phase in (0, np.pi / 2):
        kernel = cv2.getGaborKernel((61, 61), spread, angle, wavelength, 1, phase) / window.sum()
        kernel -= window * kernel.sum() / window.sum()
        parts.append(cv2.filter2D(grey, -1, kernel, borderType=cv2.BORDER_REPLICATE))
    pooled = ndimage.gaussian_filter(np.hypot(*parts), gabor.POOLING, mode="nearest")
    expected = (pooled[2::6, 2::6] + pooled[3::6, 3::6]) / 2
    found = gabor._strengths(image)[16 * side + 4 * size + slant]
    assert np.linalg.norm(found - expected) < 0.06 * np.linalg.norm(expected)


def test_mirroring_the_maps_is_mirroring_the_photo(faces):
    images = faces.images[:3]
    assert_allclose(mirrored(edge_maps(images)), edge_maps(images[:, :, ::-1]), atol=2e-3)


def test_light_changes_the_maps_far_less_than_another_photo_does(faces):
    face, other = faces.images[:2]
    side_lit = (face * np.linspace(0.25, 1, 92)).round().astype(np.uint8)
    maps = edge_maps(np.stack([face, face // 3, side_lit, other]))
    dim, shaded, different = (np.linalg.norm(changed - maps[0]) for changed in maps[1:])
    assert max(dim, shaded) < different / 4


def test_a_photos_maps_do_not_depend_on_its_company(faces):
    assert_allclose(edge_maps(faces.images[:40])[37], edge_maps(faces.images[37:38])[0], atol=1e-5)


@pytest.mark.parametrize("level", [0, 77, 255])
def test_a_blank_frame_has_no_edges(level):
    assert not edge_maps(np.full((1, 112, 92), level, np.uint8)).any()
