"""Weighted ridge regression, the one computation behind every method.

With N rows, L hidden nodes and row weights w, the output weights β minimise

    |β|² / C + Σ w_i |t_i - h_i β|².

That is the unweighted problem for A = √w H and B = √w T, so that

    β = Aᵀ (A Aᵀ + I/C)⁻¹ B      (the N x N form)
      = (Aᵀ A + I/C)⁻¹ Aᵀ B      (the L x L form).

Both square A's condition number. Where that costs half the digits, one correction step wins them
back. Where the penalty is too weak even for that, or absent, the solution comes from an orthogonal
factorisation of A instead.
"""

from collections.abc import Callable, Iterator
from typing import Any, Literal, Protocol

import numpy as np
import scipy.linalg

EPSILON = np.finfo(float).eps
BLOCK_CELLS = 2**18  # cells of H in one block of rows: 2 MB


class Matrix(Protocol):
    """An array, or anything else that gives blocks of rows on demand."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: slice, /) -> np.ndarray: ...


def solve_ridge(
    H: Matrix,
    T: np.ndarray,
    weights: np.ndarray,
    C: float,
    form: Literal["N x N", "L x L"] | None = None,
) -> np.ndarray:
    """The output weights β (L x k) for targets T (N x k); by default from the smaller system.

    `C=np.inf` gives the least-squares solution of smallest norm. Only the N x N form holds all
    of H at once.
    """
    if form not in (None, "N x N", "L x L"):
        raise ValueError(f"form must be 'N x N', 'L x L' or None; got {form!r}.")
    n_rows, n_hidden = H.shape
    if form == "N x N" or (form is None and n_rows <= n_hidden):
        return _solve_n_by_n(*weighted(H, T, weights, slice(None)), C)
    return _solve_l_by_l(H, T, weights, C)


def ridge_path(
    H: np.ndarray, T: np.ndarray, weights: np.ndarray, Cs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """β (L x len(Cs) x k) and the leave-one-out outputs (N x len(Cs) x k), from one decomposition.

    With A = U diag(s) Vᵀ, a penalty only changes the factors 1 / (s² + 1/C). Row i's leave-one-out
    residual is its residual over 1 - leverage_i. Every C must be finite.
    """
    A, B = weighted(H, T, weights, slice(None))
    wide = len(A) <= A.shape[1]
    squares, vectors, images = _spectrum(A.T if wide else A, Cs.max())
    factors = 1 / (squares[:, None] + 1 / Cs)
    if wide:  # the vectors are U, and their images V diag(s)
        shrunk = factors[:, :, None] * (vectors.T @ B)[:, None]
        # Residual and 1 - leverage share a factor 1/C, which cancels: nothing is subtracted.
        diagonal = np.sqrt(weights)[:, None] * (vectors**2 @ factors)
        errors = np.tensordot(vectors, shrunk, axes=1) / diagonal[:, :, None]
        return np.tensordot(images, shrunk, axes=1), T[:, None] - errors
    # Here the vectors are V, and their images U diag(s).
    coefs = np.tensordot(vectors, factors[:, :, None] * (images.T @ B)[:, None], axes=1)
    leverage = np.square(images, out=images) @ factors
    residuals = T[:, None] - np.tensordot(H, coefs, axes=1)
    return coefs, T[:, None] - residuals / (1 - leverage)[:, :, None]


def multiply(H: Matrix, coefs: np.ndarray) -> np.ndarray:
    """The outputs H β, without holding all of H."""
    return np.concatenate([np.tensordot(H[rows], coefs, axes=1) for rows in row_blocks(H)])


def weighted(
    H: Matrix, T: np.ndarray, weights: np.ndarray, rows: slice
) -> tuple[np.ndarray, np.ndarray]:
    """Some rows of A and B."""
    root = np.sqrt(weights[rows], dtype=float)[:, None]
    return root * H[rows], root * T[rows]


def row_blocks(H: Matrix, size: int | None = None, first: int = 0) -> Iterator[slice]:
    """H's rows from `first` on, `size` at a time: by default, as many as suit the cache."""
    n_rows, n_hidden = H.shape
    size = size or max(BLOCK_CELLS // n_hidden, min(n_hidden, 1024))  # thin blocks are slow
    return (slice(start, start + size) for start in range(first, n_rows, size))


def normal_equations(
    H: Matrix, T: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """AᵀA and AᵀB."""
    n_hidden = H.shape[1]
    gram, moments = np.zeros((n_hidden, n_hidden)), np.zeros((n_hidden, T.shape[1]))
    for A, B in _weighted_blocks(H, T, weights):
        gram += A.T @ A
        moments += A.T @ B
    return gram, moments


def triangular_form(H: Matrix, T: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The R of [A B] = QR, which poses the same least-squares problem in at most L + k rows."""
    triangle: Any = np.empty((0, H.shape[1] + T.shape[1]))
    # Each step factorises the triangle again, so it takes in at least twice as many new rows.
    for rows in row_blocks(H, max(BLOCK_CELLS // H.shape[1], 2 * H.shape[1])):
        block = np.hstack(weighted(H, T, weights, rows))
        triangle = np.linalg.qr(np.vstack([triangle, block]), mode="r")
    return triangle


def penalty_is_lost(C: float, trace: float, margin: float = 1e4) -> bool:
    """Whether 1/C is within a factor `margin` of the rounding error in a Gram matrix."""
    return bool(margin * EPSILON * trace >= 1 / C)


def _weighted_blocks(
    H: Matrix, T: np.ndarray, weights: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    return (weighted(H, T, weights, rows) for rows in row_blocks(H))


def _solve_n_by_n(A: np.ndarray, B: np.ndarray, C: float) -> np.ndarray:
    if penalty_is_lost(C, np.vdot(A, A)):
        return _solve_by_svd(A, B, C)
    return A.T @ _solve_by_cholesky(A @ A.T, B, C, lambda dual: B - A @ (A.T @ dual))


def _solve_l_by_l(H: Matrix, T: np.ndarray, weights: np.ndarray, C: float) -> np.ndarray:
    def misfit(coefs: np.ndarray) -> Any:
        return sum(A.T @ (B - A @ coefs) for A, B in _weighted_blocks(H, T, weights))

    if np.isfinite(C):
        gram, moments = normal_equations(H, T, weights)
        if not penalty_is_lost(C, np.trace(gram)):
            return _solve_by_cholesky(gram, moments, C, misfit)
    A, B = np.hsplit(triangular_form(H, T, weights), [H.shape[1]])
    return _solve_by_svd(A, B, C)


def _solve_by_cholesky(
    gram: np.ndarray, right_side: np.ndarray, C: float, misfit: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """`misfit(x)` is right_side - gram @ x, worked out from A and so without gram's rounding."""
    gram[np.diag_indices_from(gram)] += 1 / C
    norm = np.linalg.norm(gram, 1)
    factor = scipy.linalg.cho_factor(gram, overwrite_a=True)
    x = scipy.linalg.cho_solve(factor, right_side)
    inverse_condition, _ = scipy.linalg.lapack.dpocon(factor[0], norm)
    if inverse_condition < np.sqrt(EPSILON):
        x += scipy.linalg.cho_solve(factor, misfit(x) - x / C)
    return x


def _solve_by_svd(A: np.ndarray, B: np.ndarray, C: float) -> np.ndarray:
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    kept = s > A.shape[1] * EPSILON * s[0]  # smaller singular values are rounding noise
    factors = s[kept] / (s[kept] ** 2 + 1 / C)
    return Vt[kept].T @ (factors[:, None] * (U[:, kept].T @ B))


def _spectrum(M: np.ndarray, largest_C: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The eigenvalues of MᵀM, its eigenvectors, and their images under M, for a tall M."""
    # A path only ranks the values of C, so it makes do with fewer digits at its far end.
    if penalty_is_lost(largest_C, np.einsum("ij,ij", M, M), margin=100):
        U, s, Vt = np.linalg.svd(M, full_matrices=False)
        return s**2, Vt.T, U * s
    squares, vectors = np.linalg.eigh(M.T @ M)
    return squares, vectors, M @ vectors
