"""Distances between all pairs of rows, in floats (Li Hang, sections 3.2.2 and 14.1.1)."""

import math

import numpy as np

from algorithms.arithmetic import NOISE, Matrix, Number, Vector, denoised

METRICS = ("minkowski", "manhattan", "euclidean", "chebyshev", "mahalanobis", "correlation", "cosine")
ORDERS = {"manhattan": 1, "euclidean": 2, "chebyshev": math.inf}  # The p of each named Minkowski distance.
SIMILARITIES = ("correlation", "cosine")
BLOCK = 40_000  # Pairs worked on at once, so that the temporaries stay in the cache.


def pairwise(X: Matrix, metric: str = "euclidean", p: Number = 2) -> Matrix:
    """The symmetric matrix of distances between rows. Only minkowski uses `p`, which may be infinite.

    A similarity s gives the distance 1 − s, and NaN for the rows that `undefined` lists.
    """
    X = X.astype(float)
    if metric in SIMILARITIES:
        unit = directions(X, metric)
        # 1 − u·v = |u − v|²/2 for unit vectors, without the cancellation between near neighbours.
        D = minkowski(unit, unit, 2)
        D[D < NOISE] = 0
        return np.divide(np.square(D, out=D), 2, out=D)
    if metric == "mahalanobis":
        X, p = whitened(X), 2
    return minkowski(X, X, ORDERS.get(metric, p))


def undefined(X: Matrix, metric: str) -> list[int]:
    """The rows that have no direction: zero rows for cosine, constant rows for correlation."""
    return np.flatnonzero(np.isnan(directions(X, metric)[:, 0])).tolist() if metric in SIMILARITIES else []


def minkowski(A: Matrix, B: Matrix, p: Number) -> Matrix:
    """The L_p distance from each row of A to each row of B."""
    A, columns, p = A.astype(float), np.ascontiguousarray(B.T, dtype=float), float(p)
    D = np.zeros((len(A), len(B)))
    rows = max(1, BLOCK // max(1, len(B)))
    for start in range(0, len(A), rows):
        block, total = A[start : start + rows], D[start : start + rows]
        # Gaps are taken as shares of the largest, so that a high power neither overflows nor vanishes.
        unit = None if p in (1, 2, math.inf) else np.maximum(minkowski(block, columns.T, math.inf), 1e-300)
        for mine, theirs in zip(block.T, columns, strict=True):
            gap = np.abs(mine[:, None] - theirs)
            if p == math.inf:
                np.maximum(total, gap, out=total)
            else:
                total += gap if p == 1 else gap * gap if unit is None else (gap / unit) ** p
        if p == 2:
            np.sqrt(total, out=total)
        elif unit is not None:
            total[:] = unit * total ** (1 / p)
    return D


def centred(X: Matrix, axis: int) -> Matrix:
    """X less its means. What is constant becomes exactly 0."""
    return denoised(X - X.sum(axis=axis, keepdims=True) / X.shape[axis], np.abs(X).max(axis=axis, keepdims=True))


def directions(X: Matrix, metric: str) -> Matrix:
    """Each row at length 1, or NaN where it has no length."""
    X = X.astype(float)
    X = centred(X, axis=1) if metric == "correlation" else X
    lengths: Vector = np.linalg.norm(X, axis=1, keepdims=True)
    return X / np.where(lengths > 0, lengths, np.nan)


def whitened(X: Matrix) -> Matrix:
    """Coordinates in which the Euclidean distance is the Mahalanobis distance (divisor n − 1).

    Directions in which the rows do not vary are dropped: the width of the result is the covariance's rank.
    """
    X = centred(X.astype(float), axis=0)
    spreads = np.linalg.norm(X, axis=0)
    U, singular, _ = np.linalg.svd(X / np.where(spreads > 0, spreads, 1), full_matrices=False)
    rank = int((singular > 1e-9).sum())
    # Not U itself, whose rows for two equal points differ by rounding.
    _, first, copies = np.unique(X, axis=0, return_index=True, return_inverse=True)
    return U[first[copies.ravel()], :rank] * math.sqrt(len(X) - 1)
