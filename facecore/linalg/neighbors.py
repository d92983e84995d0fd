"""Distances between faces, the nearest ones, and their vote."""

from typing import Literal, get_args

import numpy as np

from facecore.arrays import Floats, Indices

Metric = Literal["euclidean", "cosine", "mahalanobis"]
METRICS: tuple[Metric, ...] = get_args(Metric)


def distances(queries: Floats, gallery: Floats, metric: str = "euclidean") -> Floats:
    """From each row of queries to each row of gallery, (queries, gallery).

    For "mahalanobis" the gallery must be PCA weights of the training photos: their covariance is
    diagonal, so it is enough to divide each weight by its spread.
    """
    queries, gallery = in_metric(queries, gallery, metric)
    if metric == "cosine":
        return np.clip(1 - unit_rows(queries) @ unit_rows(gallery).T, 0, 2)
    # The expansion cancels for near neighbours, so it needs the digits of float64.
    queries, gallery = queries.astype(float), gallery.astype(float)
    squares = queries @ (-2 * gallery.T)
    squares += np.vecdot(queries, queries)[:, None]
    squares += np.vecdot(gallery, gallery)
    return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


def in_metric(queries: Floats, gallery: Floats, metric: str) -> tuple[Floats, Floats]:
    """Both sets of weights, in standard deviations if the metric asks for that."""
    if metric != "mahalanobis" or len(gallery) < 2:
        return queries, gallery
    spread = gallery.std(axis=0, ddof=1)
    spread[spread <= 1e-5 * spread.max(initial=0)] = 1  # along these the gallery does not vary
    return queries / spread, gallery / spread


def unit_rows(rows: Floats) -> Floats:
    lengths = np.sqrt(np.vecdot(rows, rows))[..., None]
    return rows / np.where(lengths > 0, lengths, 1)


def nearest(distances: Floats, count: int) -> Indices:
    """Indices of up to `count` smallest along the last axis, nearest and then earliest first."""
    # For a few neighbours, repeated vectorised minima beat a partition, and ties stay in order.
    left = distances.reshape(-1, distances.shape[-1]).copy()
    rows = np.arange(len(left))
    found = np.empty((min(count, left.shape[1]), len(left)), np.intp)
    for column in found:
        left.argmin(axis=1, out=column)
        left[rows, column] = np.inf
    return found.T.reshape(*distances.shape[:-1], len(found))


def running_votes(voters: Indices) -> Indices:
    """The winner among the first 1, 2, ... voters; both (..., neighbours), nearest first.

    A tie goes to the tied person whose photo is nearest.
    """
    ballots = np.ascontiguousarray(np.moveaxis(voters, -1, 0))
    size = len(ballots)
    # A seat's score is its person's votes, in units that outweigh its bonus for being near.
    scores = np.zeros(ballots.shape, np.int32)
    scores.T[...] = np.arange(size)[::-1]
    seats = np.empty(ballots.shape, np.intp)
    for heard, ballot in enumerate(ballots):
        scores += (ballots == ballot) * np.int32(size)
        seats[heard] = size - 1 - scores.max(axis=0) % size
    return np.moveaxis(np.take_along_axis(ballots, seats, axis=0), 0, -1)


def vote(voters: Indices) -> Indices:
    """The majority of each row of person numbers, (..., neighbours) -> (...)."""
    return running_votes(voters)[..., -1]
