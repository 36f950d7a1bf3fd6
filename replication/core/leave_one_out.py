"""Ridge regression without each of its rows, and with one row more, all from one fit.

With P = (HᵀH + I/C)⁻¹, row i's leverage is d_i = h_i P h_iᵀ, and its residual r_i becomes
r_i / (1 - d_i) in the fit without it. A new row g changes P by Sherman and Morrison's formula, in
which only u_i = h_i P gᵀ and s = g P gᵀ appear.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.linalg import lapack

from replication.core.products import add_rows, normal_equations, triangular_form
from replication.core.ridge import cholesky, penalty_is_lost
from replication.core.rows import Matrix, row_blocks
from replication.core.threads import cores_for, spread


@dataclass(frozen=True)
class LeaveOneOut:
    """What `leave_one_out` returns."""

    C: float
    coefs: np.ndarray  # β
    residuals: np.ndarray  # r
    slack: np.ndarray  # 1 - d
    root: np.ndarray  # root rootᵀ is P, or in the N x N form (H Hᵀ + I/C)⁻¹
    basis: np.ndarray | None = None  # Hᵀ root, in the N x N form

    def couplings(self, H: np.ndarray, G: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """u and s, with a row for each new row in G."""
        if self.basis is None:
            whitened = G @ self.root
            return whitened @ self.root.T @ H.T, _squared_norms(whitened)[:, None]
        u = G @ self.basis @ self.root.T
        # s as a sum of squares: the usual difference of two large terms would cancel.
        return u, (self.C * _squared_norms(G - u @ H) + _squared_norms(u))[:, None]


def leave_one_out(H: Matrix, T: np.ndarray, C: float) -> LeaveOneOut:
    """Fit targets T (N x k) at a finite C. Only the N x N form holds all of H at once."""
    n_rows, n_hidden = H.shape
    with cores_for(n_hidden):
        return _n_by_n(H[:], T, C) if n_rows <= n_hidden else _l_by_l(H, T, C)


def _n_by_n(H: np.ndarray, T: np.ndarray, C: float) -> LeaveOneOut:
    # A wide margin, since here two equal rows get equal residuals only as far as `root` is exact.
    if penalty_is_lost(C, np.vdot(H, H), margin=1e8):
        U, s, Vt = np.linalg.svd(H, full_matrices=False)
        shrink = 1 / np.sqrt(s**2 + 1 / C)
        root, basis = U * shrink, Vt.T * (s * shrink)
    else:
        root = _inverse_root(H @ H.T, C)
        basis = _times_triangle(H.T, root)
    projected = root.T @ T
    # I - H P Hᵀ is root rootᵀ / C, so nothing is subtracted.
    residuals, slack = root @ projected / C, _squared_norms(root) / C
    return LeaveOneOut(C, basis @ projected, residuals, slack, root, basis)


def _l_by_l(H: Matrix, T: np.ndarray, C: float) -> LeaveOneOut:
    n_rows, n_hidden = H.shape
    gram, moments = normal_equations(H, T, np.ones(n_rows))
    if penalty_is_lost(C, np.trace(gram), margin=1e6):
        penalty = np.eye(n_hidden, n_hidden + T.shape[1]) / np.sqrt(C)
        triangle = add_rows(triangular_form(H, T, np.ones(n_rows)), penalty)
        R, projected = np.hsplit(triangle[:n_hidden], [n_hidden])
        root = lapack.dtrtri(R)[0]
    else:
        root = _inverse_root(gram, C)
        projected = root.T @ moments
    coefs = root @ projected
    residuals, slack = np.empty(T.shape), np.empty(n_rows)

    def fill(rows: slice) -> None:
        block = H[rows]
        residuals[rows] = T[rows] - block @ coefs
        slack[rows] = 1 - _squared_norms(_times_triangle(block, root))

    spread(fill, row_blocks(H))
    return LeaveOneOut(C, coefs, residuals, slack, root)


def _inverse_root(gram: np.ndarray, C: float) -> np.ndarray:
    """Upper triangular. The callers' margins keep the factorisation from failing."""
    return lapack.dtrtri(cholesky(gram, C)[0], lower=True, overwrite_c=True)[0].T


def _times_triangle(M: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """M @ upper, a panel of columns at a time, which skips most of the zeros."""
    product = np.empty(M.shape)
    for start, stop in pairwise(i * len(upper) // 4 for i in range(5)):
        np.matmul(M[:, :stop], upper[:stop, start:stop], out=product[:, start:stop])
    return product


def _squared_norms(M: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", M, M)
