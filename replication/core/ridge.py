"""Weighted ridge regression, the one computation behind every method.

With N rows, L hidden nodes and row weights w, the output weights β minimise

    |β|² / C + Σ w_i |t_i - h_i β|².

That is the unweighted problem for A = √w H and B = √w T, so that

    β = Aᵀ (A Aᵀ + I/C)⁻¹ B      (the N x N form)
      = (Aᵀ A + I/C)⁻¹ Aᵀ B      (the L x L form).

Both square A's condition number. Where that leaves under six digits, correction steps win them
back. Where it leaves under two, the solution comes from an orthogonal factorisation of A instead.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy.linalg import lapack

from replication.core.hidden import Activations
from replication.core.memory import check_memory
from replication.core.products import Pair, misfit, normal_equations, triangular_form, weighted
from replication.core.rows import Matrix, row_blocks
from replication.core.single_precision import solve_in_float32
from replication.core.threads import cores_for, spread

EPSILON = np.finfo(float).eps
TRUSTED, HOPELESS = 1e-6, 1e-2  # bounds on the relative error that a Gram matrix causes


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
    with cores_for(n_hidden):
        if form == "N x N" or (form is None and n_rows <= n_hidden):
            return _solve_n_by_n(*weighted(H, T, weights, slice(None)), C)
        return _solve_l_by_l(H, T, weights, C)


def ridge_path(H: Matrix, T: np.ndarray, weights: np.ndarray, Cs: np.ndarray) -> Pair:
    """β (L x len(Cs) x k) and the leave-one-out outputs (N x len(Cs) x k), from one decomposition.

    With A = U diag(s) Vᵀ, a penalty only changes the factors 1 / (s² + 1/C). Row i's leave-one-out
    residual is its residual over 1 - leverage_i. Every C must be finite.
    """
    n_rows, n_hidden = H.shape
    with cores_for(n_hidden, up_to=400):  # a decomposition gains from BLAS's threads sooner
        return (_path_n_by_n if n_rows <= n_hidden else _path_l_by_l)(H, T, weights, Cs)


def penalty_is_lost(C: float, trace: float, margin: float) -> bool:
    """Whether 1/C is within a factor `margin` of the rounding error in a Gram matrix."""
    return bool(margin * EPSILON * trace >= 1 / C)


def cholesky(gram: np.ndarray, C: float, size: float = 0) -> tuple[np.ndarray, float]:
    """The lower factor of gram + I/C, in gram's place, and the relative error of solving with it.

    `size` is that of the terms which were summed to `gram`, where they may be the larger.
    """
    gram.flat[:: len(gram) + 1] += 1 / C
    size = max(gram.trace(), size)
    if not np.isfinite(size):
        raise ValueError("The weighted rows hold NaN, or numbers too large to multiply.")
    factor, failed = lapack.dpotrf(gram.T, lower=True, overwrite_a=True)
    if failed:
        return factor, 1
    inverse_condition = 1 / C / size  # at the least, since no eigenvalue is under 1/C
    if inverse_condition < EPSILON / TRUSTED:
        inverse_condition = max(inverse_condition, lapack.dpocon(factor, size, uplo="L")[0])
    return factor, EPSILON / max(inverse_condition, EPSILON)


def _solve_n_by_n(A: np.ndarray, B: np.ndarray, C: float) -> np.ndarray:
    dual = _solve_by_cholesky(A @ A.T, B, C, lambda dual: B - A @ (A.T @ dual))
    return _solve_by_svd(A, B, C) if dual is None else A.T @ dual


def _solve_l_by_l(H: Matrix, T: np.ndarray, weights: np.ndarray, C: float) -> np.ndarray:
    coefs = None
    if isinstance(H, Activations) and H.X.dtype == np.float32:
        coefs = solve_in_float32(H, T, weights, C)
    if coefs is None:
        coefs = _solve_by_cholesky(
            *normal_equations(H, T, weights), C, lambda x: misfit(H, T, weights, x), weights.sum()
        )
    if coefs is None:
        coefs = _solve_by_svd(*_reduced(H, T, weights), C)
    return coefs


def _solve_by_cholesky(
    gram: np.ndarray,
    right_side: np.ndarray,
    C: float,
    shortfall: Callable[[np.ndarray], np.ndarray],
    size: float = 0,
) -> np.ndarray | None:
    """`shortfall(x)` is right_side - gram @ x, worked out from A and so without gram's rounding."""
    factor, rate = cholesky(gram, C, size)
    if rate > HOPELESS:
        return None
    x, error = lapack.dpotrs(factor, right_side, lower=True)[0], rate
    while error > TRUSTED:
        x += lapack.dpotrs(factor, shortfall(x) - x / C, lower=True)[0]
        error *= rate
    return x


def _solve_by_svd(A: np.ndarray, B: np.ndarray, C: float) -> np.ndarray:
    cure = "Lower C or n_hidden."
    check_memory("With so weak a penalty, the fit", 3 * A.size + 4 * min(A.shape) ** 2, cure)
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    kept = s > A.shape[1] * EPSILON * s[0]  # smaller singular values are rounding noise
    factors = s[kept] / (s[kept] ** 2 + 1 / C)
    return Vt[kept].T @ (factors[:, None] * (U[:, kept].T @ B))


def _reduced(H: Matrix, T: np.ndarray, weights: np.ndarray) -> Pair:
    """An A and a B of L rows, with the same solutions."""
    n_hidden = H.shape[1]
    top = triangular_form(H, T, weights)[:n_hidden]
    return top[:, :n_hidden], top[:, n_hidden:]


def _path_n_by_n(H: Matrix, T: np.ndarray, weights: np.ndarray, Cs: np.ndarray) -> Pair:
    A, B = weighted(H, T, weights, slice(None))
    if _path_needs_svd(Cs, float(np.vdot(A, A))):
        U, s, Vt = np.linalg.svd(A, full_matrices=False)
        squares, images = s**2, Vt.T * s
    else:
        squares, U = np.linalg.eigh(A @ A.T)
        images = A.T @ U
    factors = 1 / (squares[:, None] + 1 / Cs)
    shrunk = factors[:, :, None] * (U.T @ B)[:, None]
    # Residual and 1 - leverage share a factor 1/C, which cancels: nothing is subtracted.
    diagonal = np.sqrt(weights)[:, None] * (U**2 @ factors)
    errors = np.tensordot(U, shrunk, axes=1) / diagonal[:, :, None]
    return np.tensordot(images, shrunk, axes=1), T[:, None] - errors


def _path_l_by_l(H: Matrix, T: np.ndarray, weights: np.ndarray, Cs: np.ndarray) -> Pair:
    with cores_for(H.shape[1]):
        gram, moments = normal_equations(H, T, weights)
    if _path_needs_svd(Cs, np.trace(gram)):
        A, B = _reduced(H, T, weights)
        U, s, Vt = np.linalg.svd(A)
        squares, V, projected = s**2, Vt.T, s[:, None] * (U.T @ B)
    else:
        squares, V = np.linalg.eigh(gram)
        projected = V.T @ moments
    factors = 1 / (squares[:, None] + 1 / Cs)
    shrunk = factors[:, :, None] * projected[:, None]
    leave_one_out = np.empty((len(T), *shrunk.shape[1:]))

    def fill(rows: slice) -> None:
        images, targets = H[rows] @ V, T[rows, None]
        residuals = targets - np.tensordot(images, shrunk, axes=1)
        leverage = weights[rows, None] * (np.square(images, out=images) @ factors)
        leave_one_out[rows] = targets - residuals / (1 - leverage)[:, :, None]

    with cores_for(H.shape[1]):
        spread(fill, row_blocks(H))
    return np.tensordot(V, shrunk, axes=1), leave_one_out


def _path_needs_svd(Cs: np.ndarray, trace: float) -> bool:
    # A path only ranks the values of C, so it makes do with fewer digits at its far end.
    return penalty_is_lost(Cs.max(), trace, margin=100)
