"""The leading eigenvalues and eigenvectors of a Gram matrix, by the cheapest route.

A small matrix is solved whole. For a few components of a large one, block Lanczos iteration reaches
the same values to within rounding, and it needs only products with the matrix. For a very large
one, those products are cheaper than forming it.
"""

from collections.abc import Callable

import numpy as np

from facecore.arrays import Floats

Eigenpairs = tuple[Floats, Floats]  # descending values (count,), and vectors (size, count)

NEGLIGIBLE_ROUNDINGS = 16  # an eigenvalue below so many roundings of the largest is rounding itself
# Up to this size, waking SciPy's BLAS threads beside NumPy's costs more than its solvers save.
SMALL = 600
BLOCK = 32
RESIDUAL = 1e-4  # bounds each eigenvalue's relative error, which in fact is nearer its square
SOLVE_WHOLE_BELOW = 1.5  # times the Lanczos steps expected
FORM_GRAM_BELOW = 5  # likewise


def gram_eigenpairs(rows: Floats, count: int | None = None) -> Eigenpairs:
    """`leading_eigenpairs` of rows @ rows.T."""
    if count and len(rows) >= FORM_GRAM_BELOW * _steps(count):
        found = _lanczos(lambda block: block @ rows @ rows.T, len(rows), count, rows.dtype)
        if found:
            return _above_rounding(*found)
    return leading_eigenpairs(rows @ rows.T, count)


def leading_eigenpairs(gram: Floats, count: int | None = None) -> Eigenpairs:
    """Up to `count` eigenpairs of a symmetric matrix, without those that are negligible."""
    found = None
    if count and len(gram) >= SOLVE_WHOLE_BELOW * _steps(count):
        found = _lanczos(lambda block: block @ gram, len(gram), count, gram.dtype)
    return _above_rounding(*(found or _whole(gram, count)))


def _steps(count: int) -> int:
    """About how many Lanczos vectors faces need for `count` components."""
    return (2 * count // BLOCK + 8) * BLOCK


def _whole(matrix: Floats, count: int | None) -> Eigenpairs:
    if len(matrix) <= SMALL:
        values, vectors = np.linalg.eigh(matrix)
    else:
        from scipy.linalg import eigh  # which, unlike NumPy's, works in float32

        values, vectors = eigh(matrix, driver="evd", check_finite=False)
    return values[::-1][:count], vectors[:, ::-1][:, :count].copy()


def _above_rounding(values: Floats, vectors: Floats) -> Eigenpairs:
    floor = values.max(initial=0) * NEGLIGIBLE_ROUNDINGS * np.finfo(values.dtype).eps
    kept = np.count_nonzero(values > floor)
    return values[:kept], vectors[:, :kept]


def _lanczos(
    times: Callable[[Floats], Floats], size: int, count: int, dtype: np.dtype[np.floating]
) -> Eigenpairs | None:
    """None where it cannot vouch for its result, as on data of low rank or with a flat spectrum."""
    expected = _steps(count)
    most = min(3 * expected, size - BLOCK) // BLOCK * BLOCK
    basis, reduced = np.empty((most, size), dtype), np.zeros((most, most), dtype)
    block: Floats = np.random.default_rng(0).standard_normal((BLOCK, size)).astype(dtype)
    for end in range(BLOCK, most + 1, BLOCK):
        start, recent = end - BLOCK, max(end - 2 * BLOCK, 0)
        try:
            block = _orthonormal(block)
            block -= block @ basis[:start].T @ basis[:start]  # rounding lets old directions back in
            if np.vecdot(block, block).min() < 0.5:  # and nothing else was left
                return None
            basis[start:end] = _orthonormal(block)
        except np.linalg.LinAlgError:
            return None
        block = times(basis[start:end])
        reduced[start:end, recent:end] = overlaps = block @ basis[recent:end].T
        block -= overlaps @ basis[recent:end]
        if end >= expected and (end - expected) % (2 * BLOCK) == 0:
            values, mix = _whole(reduced[:end, :end], count)
            # A block finds at most BLOCK copies of one value, so with that many there may be more.
            if np.isclose(values[BLOCK - 1 :], values[: 1 - BLOCK], RESIDUAL, 0).any():
                return None
            if (np.linalg.norm(mix[-BLOCK:].T @ block, axis=1) <= RESIDUAL * values).all():
                return values, basis[:end].T @ mix
    return None


def _orthonormal(rows: Floats) -> Floats:
    wide = rows.astype(float)  # their products square the condition number
    return (np.linalg.inv(np.linalg.cholesky(wide @ wide.T)) @ wide).astype(rows.dtype)
