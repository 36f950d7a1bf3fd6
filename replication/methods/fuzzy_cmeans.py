"""Fuzzy c-means (Bezdek 1981), which minimises Σ_i Σ_j u_ij^m |x_j - c_i|² with Σ_i u_ij = 1."""

import numpy as np
from scipy.spatial.distance import cdist

TINY = np.finfo(float).tiny
RELATIVE_TOL = 1e-5


def fuzzy_cmeans(
    X: np.ndarray, start: np.ndarray, fuzzifier: float, max_iter: int, tol: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """The centres, and the squared distances to them (clusters x rows).

    `start` holds the first memberships (clusters x rows). It stops when the objective moves by
    no more than `tol`, as MATLAB does. A fixed `tol` can stop a tight cloud of rows, or a large
    fuzzifier, at the random start; None makes it a small share of the objective per row.
    """
    centres = np.tile(X.mean(axis=0), (len(start), 1))
    squares = np.empty(start.shape)
    weights, previous = start**fuzzifier, np.inf
    for _ in range(max_iter):
        totals = weights.sum(axis=1, keepdims=True)
        np.divide(weights @ X, totals, out=centres, where=totals > TINY)  # an empty one stays put
        cdist(centres, X, "sqeuclidean", out=squares)
        objective = np.vdot(weights, squares)
        if abs(previous - objective) <= (RELATIVE_TOL * objective / len(X) if tol is None else tol):
            break
        weights, previous = memberships(squares, fuzzifier), objective
        weights **= fuzzifier
    return centres, squares


def memberships(squares: np.ndarray, fuzzifier: float) -> np.ndarray:
    """u_ij = 1 / Σ_k (d_ij / d_kj)^(2/(m-1)). A row on a centre belongs to it alone."""
    # Ratios to the nearest centre lie in [0, 1], so no power of them can overflow.
    nearest = squares.min(axis=0)
    ratios = np.divide(nearest, squares, out=np.ones_like(squares), where=squares > 0)
    ratios **= 1 / (fuzzifier - 1)
    ratios /= ratios.sum(axis=0)
    return ratios
