"""The passes over the rows of H, a block at a time, so that H is never held.

A = √w H and B = √w T, for row weights w and targets T.
"""

from collections.abc import Callable
from operator import iadd

import numpy as np
from numpy.typing import DTypeLike
from scipy.linalg import lapack

from replication.core.hidden import Activations
from replication.core.rows import Matrix, row_blocks
from replication.core.threads import borrowed_cores, fold, spread

Pair = tuple[np.ndarray, np.ndarray]


def weighted(H: Matrix, T: np.ndarray, weights: np.ndarray, rows: slice) -> Pair:
    """Some rows of A and B. They may be views of H and T."""
    if (weights[rows] == 1).all():
        return np.asarray(H[rows], dtype=float), np.asarray(T[rows], dtype=float)
    root = np.sqrt(weights[rows], dtype=float)[:, None]
    return root * H[rows], root * T[rows]


def multiply(H: Matrix, coefs: np.ndarray) -> np.ndarray:
    """The outputs H β."""
    columns = coefs.reshape(len(coefs), -1)
    outputs = np.empty((H.shape[0], columns.shape[1]))

    def fill(rows: slice) -> None:
        np.matmul(H[rows], columns, out=outputs[rows])

    with borrowed_cores():
        spread(fill, row_blocks(H))
    return outputs.reshape(-1, *coefs.shape[1:])


def normal_equations(
    H: Matrix, T: np.ndarray, weights: np.ndarray, dtype: DTypeLike = float
) -> Pair:
    """AᵀA and AᵀB. A hidden layer's blocks are multiplied in `dtype`, and summed in float64."""
    n_hidden = H.shape[1]
    if not isinstance(H, Activations):
        return _summed(
            lambda rows: np.hstack(weighted(H, T, weights, rows)), row_blocks(H), n_hidden
        )
    layer = H.layer.with_idle_nodes(1 + T.shape[1])

    # With Z = 2H - 1, which saves two passes over each block, and has smaller sums to round.
    def centred(rows: slice) -> np.ndarray:
        block = layer.centred(H.X[rows], dtype)
        block[:, n_hidden], block[:, n_hidden + 1 :] = 1, T[rows]
        if not (weights[rows] == 1).all():
            block *= np.sqrt(weights[rows]).astype(dtype)[:, None]
        return block

    gram, sums = _summed(centred, row_blocks(H, dtype=dtype), n_hidden)
    shift = sums[:, 0] + weights.sum() / 2
    gram += shift
    gram += shift[:, None]
    gram /= 4
    return gram, (sums[:, 1:] + weights @ T) / 2


def misfit(H: Matrix, T: np.ndarray, weights: np.ndarray, coefs: np.ndarray) -> np.ndarray:
    """Aᵀ(B - A β), without the rounding of AᵀA."""

    def part(rows: slice) -> np.ndarray:
        block = H[rows]
        return block.T @ (weights[rows, None] * (T[rows] - block @ coefs))

    return fold(part, row_blocks(H), iadd)


def triangular_form(H: Matrix, T: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The R of [A B] = QR, which poses the same least-squares problem in L + k rows."""
    triangle = np.zeros((H.shape[1] + T.shape[1],) * 2)
    for rows in row_blocks(H):  # on one core, since SciPy's LAPACK keeps the interpreter's lock
        triangle = add_rows(triangle, np.hstack(weighted(H, T, weights, rows)))
    return triangle


def add_rows(triangle: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The R of a QR factorisation, after more rows."""
    columns_at_once = min(16 if len(triangle) < 500 else 32, len(triangle))
    return lapack.dtpqrt(0, columns_at_once, triangle, np.asarray_chkfinite(rows))[0]


def _summed(block: Callable[[slice], np.ndarray], blocks: list[slice], width: int) -> Pair:
    """AᵀA and AᵀB from blocks of [A B], where A is `width` wide."""

    def product(rows: slice) -> np.ndarray:
        both = block(rows)
        # One symmetric product reads the block once; its BᵀB is waste, and dear if B is the wider.
        return (both if both.shape[1] <= 2 * width else both[:, :width]).T @ both

    total = fold(product, blocks, lambda total, part: iadd(total.astype(float, copy=False), part))
    return total[:width, :width].astype(float), total[:width, width:].astype(float)
