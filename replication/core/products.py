"""The passes over the rows of H, a block at a time, so that H is never held.

A = √w H and B = √w T, for row weights w and targets T.
"""

from operator import iadd

import numpy as np
from numpy.typing import DTypeLike
from scipy.linalg import lapack

from replication.core.features import FeatureMap, Features
from replication.core.rows import row_blocks
from replication.core.threads import borrowed_cores, fold, spread

Pair = tuple[np.ndarray, np.ndarray]

KERNEL_ROWS = 128  # in a block of a kernel matrix, which is as wide as the training table is long


def weighted(H: Features, T: np.ndarray, weights: np.ndarray, rows: slice) -> Pair:
    """Some rows of A and B. They may be views of H and T."""
    if (weights[rows] == 1).all():
        return H[rows], np.asarray(T[rows], dtype=float)
    root = np.sqrt(weights[rows], dtype=float)[:, None]
    return root * H[rows], root * T[rows]


def kernel_matrix(H: Features, weights: np.ndarray) -> np.ndarray:
    """√w K √w, which takes the place of A Aᵀ."""
    K, root = np.empty(H.shape), np.sqrt(weights)

    def fill(rows: slice) -> None:
        H.map.fill(H.X[rows], K[rows])
        K[rows] *= root[rows, None] * root

    with borrowed_cores():
        spread(fill, row_blocks(H, KERNEL_ROWS))
    return K


def multiply(H: Features, coefs: np.ndarray) -> np.ndarray:
    """The outputs H β."""
    columns = coefs.reshape(len(coefs), -1)
    if H.shape[0] == 1:  # which takes less time than borrowing the cores
        return (H.map(H.X) @ columns).reshape(1, *coefs.shape[1:])
    outputs = np.empty((H.shape[0], columns.shape[1]))

    def fill(rows: slice) -> None:
        outputs[rows] = cheap_outputs(H.map, H.map.cheap_form(H.X[rows]), columns)

    with borrowed_cores():
        spread(fill, row_blocks(H, KERNEL_ROWS if H.map.is_kernel else None))
    return outputs.reshape(-1, *coefs.shape[1:])


def column_means(H: Features, weights: np.ndarray) -> np.ndarray:
    with borrowed_cores():
        return fold(lambda rows: weights[rows] @ H[rows], row_blocks(H), iadd) / weights.sum()


def normal_equations(
    H: Features, T: np.ndarray, weights: np.ndarray, dtype: DTypeLike = float
) -> Pair:
    """AᵀA and AᵀB. The blocks are multiplied in `dtype`, and summed in float64."""
    width, (scale, shift) = H.shape[1], H.map.scale_and_shift
    unequal = (weights != 1).any()

    @np.errstate(over="ignore", invalid="ignore")  # the caller checks the sums
    def product(rows: slice) -> np.ndarray:
        block = np.empty((len(T[rows]), width + 1 + T.shape[1]), dtype)  # [Z 1 T]
        block[:, width:] = 0
        H.map.fill(H.X[rows], block)
        block[:, width], block[:, width + 1 :] = 1, T[rows]
        if unequal:
            block *= np.sqrt(weights[rows]).astype(dtype)[:, None]
        # One symmetric product reads the block once; its BᵀB is waste, and dear if B is the wider.
        return (block if block.shape[1] <= 2 * width else block[:, :width]).T @ block

    def add(total: np.ndarray, part: np.ndarray) -> np.ndarray:
        return iadd(total.astype(float, copy=False), part)

    total = fold(product, row_blocks(H, dtype=dtype), add)[:width]
    gram, sums = total[:, :width].astype(float), total[:, width:].astype(float)
    cross = shift * (sums[:, 0] + shift * weights.sum() / 2)  # from Z to H = scale (Z + shift)
    gram += cross
    gram += cross[:, None]
    gram *= scale**2
    return gram, scale * (sums[:, 1:] + shift * (weights @ T))


def misfit(H: Features, T: np.ndarray, weights: np.ndarray, coefs: np.ndarray) -> np.ndarray:
    """Aᵀ(B - A β), without the rounding of AᵀA. Columns of β past those of T have targets of 0."""
    scale, shift = H.map.scale_and_shift

    def part(rows: slice) -> np.ndarray:
        Z = H.map.cheap_form(H.X[rows])
        errors = cheap_outputs(H.map, Z, coefs).T.copy()  # NumPy is quicker on long rows
        errors[: T.shape[1]] -= T[rows].T
        errors *= weights[rows]
        return _times(Z.T, errors.T) + shift * errors.sum(axis=1)

    return -scale * fold(part, row_blocks(H), iadd)


def reduced(H: Features, T: np.ndarray, weights: np.ndarray) -> Pair:
    """An A and a B of L rows with the same solutions: the top of R, where [A B] = QR."""
    width = H.shape[1]
    triangle = np.zeros((width + T.shape[1],) * 2)
    for rows in row_blocks(H):  # on one core, since SciPy's LAPACK keeps the interpreter's lock
        triangle = add_rows(triangle, np.hstack(weighted(H, T, weights, rows)))
    return triangle[:width, :width], triangle[:width, width:]


def add_rows(triangle: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The R of a QR factorisation, after more rows."""
    columns_at_once = min(16 if len(triangle) < 500 else 32, len(triangle))
    return lapack.dtpqrt(0, columns_at_once, triangle, np.asarray_chkfinite(rows))[0]


def cheap_outputs(feature_map: FeatureMap, Z: np.ndarray, coefs: np.ndarray) -> np.ndarray:
    """H β, from some rows of the cheap form. Their product with β is taken in Z's precision."""
    scale, shift = feature_map.scale_and_shift
    return scale * (_times(Z, coefs.astype(Z.dtype, copy=False)) + shift * coefs.sum(axis=0))


def _times(M: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """M @ columns. A few go one by one, since BLAS copies M for a product of two matrices."""
    return (M @ columns.T[:, :, None])[:, :, 0].T if 1 < columns.shape[1] <= 4 else M @ columns
