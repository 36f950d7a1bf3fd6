"""Two ways to keep a ridge solution up to date as rows arrive. They differ only in rounding.

A and B are a chunk's weighted activations and targets, as in `core.ridge`. `add` returns a new
state and leaves the old one whole.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import lapack, solve_triangular

from replication.core.products import add_rows
from replication.core.ridge import EPSILON, TRUSTED, cholesky, solve_ridge
from replication.core.threads import cores_for

NEGLIGIBLE = TRUSTED / 10  # a stream cannot go back to its rows and correct an error
HELD_ROWS = 16  # so many join the triangle in little more time than one does


@dataclass(frozen=True)
class QRRecursion:
    """Keeps the triangle [R Z] of a QR factorisation of all rows [A B], so that R β = Z.

    Rᵀ R = Aᵀ A + I/C, but `add` does not form that product, and so does not square the condition
    number. Reflections bring in new rows, and they do not magnify earlier errors.
    """

    triangle: np.ndarray  # L + k rows and columns
    n_hidden: int
    C: float
    held: tuple[np.ndarray, ...] = ()  # small blocks [A B] that are not yet in the triangle

    @classmethod
    def start(cls, A: np.ndarray, B: np.ndarray, C: float) -> Self:
        n_hidden = A.shape[1]
        penalty = np.r_[np.full(n_hidden, C**-0.5), np.zeros(B.shape[1])]  # as L rows of its own
        return cls(np.diag(penalty), n_hidden, C).add(A, B)

    def add(self, A: np.ndarray, B: np.ndarray) -> Self:
        held = (*self.held, np.asarray_chkfinite(np.concatenate([A, B], axis=1)))
        state = type(self)(self.triangle, self.n_hidden, self.C, held)
        if sum(map(len, held)) < HELD_ROWS:
            return state
        return replace(self, triangle=state._whole(), held=())

    def add_products(self, gram: np.ndarray, moments: np.ndarray, size: float) -> Self | None:
        """`add` from AᵀA and AᵀB, which are faster to get; None if their rounding would show.

        Later rows only add to RᵀR, so they cannot make this step's error matter more.
        """
        R, Z = np.hsplit(self._whole()[: self.n_hidden], [self.n_hidden])
        lower, error = cholesky(gram + R.T @ R, np.inf, size)  # R holds the penalty
        if error > NEGLIGIBLE:
            return None
        triangle = np.zeros_like(self.triangle)
        Z = solve_triangular(lower, moments + R.T @ Z, lower=True)
        triangle[: self.n_hidden] = np.hstack([lower.T, Z])
        return replace(self, triangle=triangle, held=())

    @cached_property
    def coefs(self) -> np.ndarray:
        with cores_for(L := self.n_hidden):
            whole = self._whole()
            R, Z = whole[:L, :L], whole[:L, L:]
            # No singular value of R is under 1/√C. If that clears the noise, none has to be cut.
            if L * EPSILON * np.sqrt(np.einsum("ij,ij", R, R)) >= self.C**-0.5:
                return solve_ridge(R, Z, np.ones(L), np.inf)
            return lapack.dtrtrs(whole[:, :L], Z)[0]  # whole columns, which need no copy

    def _whole(self) -> np.ndarray:
        with cores_for(self.n_hidden):
            return (
                add_rows(self.triangle, np.concatenate(self.held)) if self.held else self.triangle
            )


@dataclass(frozen=True)
class PrintedRecursion:
    """Keeps P = (Aᵀ A + I/C)⁻¹, as Liang et al. (2006) print it.

    Once the condition number of P nears 1/EPSILON, its small eigenvalues are rounding noise.
    """

    P: np.ndarray
    coefs: np.ndarray

    @classmethod
    def start(cls, A: np.ndarray, B: np.ndarray, C: float) -> Self:
        P = np.linalg.inv(A.T @ A + np.eye(A.shape[1]) / C)
        return cls(P, P @ (A.T @ B))

    def add(self, A: np.ndarray, B: np.ndarray) -> Self:
        gain, seen = self.P @ A.T, A @ self.P
        P = self.P - gain @ np.linalg.inv(np.eye(len(A)) + A @ gain) @ seen
        return type(self)(P, self.coefs + P @ (A.T @ (B - A @ self.coefs)))


Recursion = QRRecursion | PrintedRecursion
RECURSIONS: dict[str, type[Recursion]] = {"qr": QRRecursion, "printed": PrintedRecursion}
