"""Two ways to keep a ridge solution up to date as rows arrive. They differ only in rounding.

A and B are a chunk's weighted activations and targets, as in `core.ridge`. `add` returns a new
state and leaves the old one whole.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import lapack, solve_triangular

from replication.core.ridge import EPSILON, solve_ridge


@dataclass(frozen=True)
class QRRecursion:
    """Keeps the triangle [R Z] of a QR factorisation of all rows [A B], so that R β = Z.

    Rᵀ R = Aᵀ A + I/C, but that product is never formed, and so the condition number is never
    squared. Reflections bring in new rows, and they do not magnify earlier errors.
    """

    triangle: np.ndarray  # L + k rows and columns
    n_hidden: int
    C: float

    @classmethod
    def start(cls, A: np.ndarray, B: np.ndarray, C: float) -> Self:
        n_hidden = A.shape[1]
        penalty = np.r_[np.full(n_hidden, C**-0.5), np.zeros(B.shape[1])]  # as L rows of its own
        return cls(np.diag(penalty), n_hidden, C).add(A, B)

    def add(self, A: np.ndarray, B: np.ndarray) -> Self:
        rows = np.asarray_chkfinite(np.hstack([A, B]))  # one overflow would end the stream
        columns_at_once = min(16, len(self.triangle))
        triangle, *_ = lapack.dtpqrt(0, columns_at_once, self.triangle, rows, overwrite_b=True)
        return type(self)(triangle, self.n_hidden, self.C)

    @cached_property
    def coefs(self) -> np.ndarray:
        R, Z = np.hsplit(self.triangle[: self.n_hidden], [self.n_hidden])
        # No singular value of R is under 1/√C. If that clears the noise, none has to be cut.
        noise = self.n_hidden * EPSILON * np.sqrt(np.einsum("ij,ij", R, R))
        if noise < self.C**-0.5:
            return solve_triangular(R, Z, check_finite=False)
        return solve_ridge(R, Z, np.ones(len(R)), np.inf)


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
