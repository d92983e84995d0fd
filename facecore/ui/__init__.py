"""The dashboard's parts: visitor state, caches, charts and browser components."""

import os

# BLAS threads spin for 30 ms after their work, on the cores that should be drawing the page.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
