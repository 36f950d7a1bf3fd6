"""Weighted ridge regression, the one computation behind every method.

With N rows, L hidden units and row weights w, the output weights β minimise

    |β|² / C + Σ w_i |t_i - h_i β|².

That is the unweighted problem for A = √w H and B = √w T, so that

    β = Aᵀ (A Aᵀ + I/C)⁻¹ B      (the N x N form)
      = (Aᵀ A + I/C)⁻¹ Aᵀ B      (the L x L form).

A kernel K takes the place of H Hᵀ in the first form, and √w (A Aᵀ + I/C)⁻¹ B that of β.

Both forms square A's condition number. Where that leaves under six digits, correction steps win
them back. Where it leaves under two, an orthogonal factorisation of A gives the solution instead.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from replication.core.features import Features
from replication.core.memory import check_memory
from replication.core.products import (
    kernel_matrix,
    misfit,
    multiply,
    normal_equations,
    reduced,
    weighted,
)
from replication.core.single_precision import solve_in_float32
from replication.core.threads import cores_for

EPSILON = np.finfo(float).eps
TRUSTED, HOPELESS = 1e-6, 1e-2  # bounds on the relative error that a Gram matrix causes


def solve_ridge(
    H: Features | ArrayLike,
    T: np.ndarray,
    weights: np.ndarray,
    C: float,
    form: Literal["N x N", "L x L"] | None = None,
) -> np.ndarray:
    """Solve a weighted ridge regression on features of your own.

    The solution β minimises `‖β‖² / C + Σ w_i ‖t_i - h_i β‖²`. Here `h_i`, `t_i` and `w_i` are
    the features, the targets and the weight of row i. There is no intercept.

    Parameters
    ----------
    H : array of shape (N, L)
        The L features of each of the N rows.
    T : array of shape (N, k)
        The k targets of each row.
    weights : array of shape (N,)
        The weight of each row.
    C : float
        The inverse strength of the ridge penalty. `np.inf` gives the least-squares solution of
        smallest norm.
    form : {"N x N", "L x L"} or None
        Which of two equivalent linear systems is solved. `None` takes the smaller one.

    Returns
    -------
    array of shape (L, k)
        The output weights β.

    Notes
    -----
    The solver estimates how many correct digits the normal equations leave. With six or more, it
    makes one Cholesky solve. With two to six, it corrects that answer in one or two more passes
    over the rows. With fewer, it uses QR and SVD on one core, which takes several times as long.

    A matrix product takes half the time in float32, so large fits use it. This applies to
    `ELMClassifier`, `ELMRegressor` and `CSDELMClassifier` too. With 200 hidden units, a fit is
    large from about 60,000 rows of float64, or 20,000 rows of float32.

    - For float64 input, HᵀH is summed from float32 products. Passes in float64 then correct β,
      until its estimated error is under 1e-8 of its size. If that takes too many passes, the fit
      starts again in float64.
    - For float32 input, a sample of the rows is first fitted in both precisions. If the two
      values of β differ by under 0.1%, the whole fit uses float32 products with no correction.
      Otherwise it is corrected, or made in float64.

    A fit stays in float64 if its sample shows a large error, as with a large `C` on few columns.
    A fit to float64 input also stays there if it has many columns or classes, because each
    correction must compute H again.
    """
    if form not in (None, "N x N", "L x L"):
        raise ValueError(f"form must be 'N x N', 'L x L' or None; got {form!r}.")
    H = Features.of(H)
    n_rows, n_hidden = H.shape
    with cores_for(n_hidden):
        if H.map.is_kernel:
            return _solve_kernel(H, T, weights, C)
        if form == "N x N" or (form is None and n_rows <= n_hidden):
            return _solve_n_by_n(*weighted(H, T, weights, slice(None)), C)
        return _solve_l_by_l(H, T, weights, C)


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


def _solve_kernel(K: Features, T: np.ndarray, weights: np.ndarray, C: float) -> np.ndarray:
    root = np.sqrt(weights)[:, None]
    dual = _solve_by_cholesky(
        kernel_matrix(K, weights), root * T, C, lambda dual: root * (T - multiply(K, root * dual))
    )
    if dual is None:
        system = kernel_matrix(K, weights)
        system.flat[:: len(system) + 1] += 1 / C
        dual = _solve_by_svd(system, root * T, np.inf)
    return root * dual


def _solve_l_by_l(H: Features, T: np.ndarray, weights: np.ndarray, C: float) -> np.ndarray:
    coefs = solve_in_float32(H, T, weights, C)
    if coefs is None:
        coefs = _solve_by_cholesky(
            *normal_equations(H, T, weights), C, lambda x: misfit(H, T, weights, x), weights.sum()
        )
    if coefs is None:
        coefs = _solve_by_svd(*reduced(H, T, weights), C)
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
    cure = "Lower C, or take fewer hidden units or rows."
    check_memory("With so weak a penalty, the fit", 3 * A.size + 4 * min(A.shape) ** 2, cure)
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    kept = s > A.shape[1] * EPSILON * s[0]  # smaller singular values are rounding noise
    factors = s[kept] / (s[kept] ** 2 + 1 / C)
    return Vt[kept].T @ (factors[:, None] * (U[:, kept].T @ B))
