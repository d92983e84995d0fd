"""The leading eigenvalues and eigenvectors of a Gram matrix."""

import numpy as np

from facecore.arrays import Floats

# An eigenvalue below this many roundings of the largest one is rounding itself.
NEGLIGIBLE_ROUNDINGS = 16
# Up to this size, waking SciPy's own BLAS threads beside NumPy's costs more than its solver saves.
SMALL = 600


def leading_eigenpairs(gram: Floats, count: int | None = None) -> tuple[Floats, Floats]:
    """Up to `count` eigenvalues above rounding, descending, and their vectors as columns."""
    size = len(gram)
    count = size if count is None else min(count, size)
    if size <= SMALL:
        values, vectors = np.linalg.eigh(gram)
    else:
        from scipy.linalg import eigh

        wanted = (size - count, size - 1) if 4 * count < size else None
        driver = "evr" if wanted else "evd"
        values, vectors = eigh(gram.T, subset_by_index=wanted, driver=driver, check_finite=False)
    floor = values.max(initial=0) * NEGLIGIBLE_ROUNDINGS * np.finfo(gram.dtype).eps
    kept = min(count, np.count_nonzero(values > floor))
    return values[::-1][:kept].copy(), vectors[:, ::-1][:, :kept].copy()
