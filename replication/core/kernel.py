"""A kernel as a feature map: feature j is k(x, x_j), for each training row x_j."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from replication.core.features import FeatureMap
from replication.core.rows import Rows
from replication.core.scaler import Scaler

KERNELS = ["rbf", "linear", "poly"]
BLUNT = 1e-3  # the least distance in a Laplace kernel, whose root would magnify rounding at 0
GRADIENT_ROWS = 128  # the most rows at which a fit's gradients are taken


@dataclass(frozen=True)
class Kernel(FeatureMap):
    """exp(-γ |u - v|²), u·v or (γ u·v + 1)³, between scaled rows u and v."""

    scaler: Scaler
    rows: Rows  # the training rows, scaled
    name: str
    gamma: float

    is_kernel = True

    @property
    def width(self) -> int:
        return self.rows.shape[0]

    def fill(self, X: Rows, out: np.ndarray) -> None:
        if issparse(X) != issparse(self.rows):
            X = X.toarray() if issparse(X) else csr_array(X)
        out[:, : self.width] = self._between(self.scaler(X))

    def _between(self, U: Rows) -> np.ndarray:
        K = safe_sparse_dot(U, self.rows.T, dense_output=True)
        if self.name == "rbf":
            K -= row_norms(U, squared=True)[:, None] / 2
            K -= self._half_norms
            K *= 2 * self.gamma
            return np.exp(K.clip(-100, 0, out=K), out=K)  # tinier numbers slow the solve
        if issparse(U):  # the scaler moved these rows, which changes products but no distance
            origin = self.scaler.origin
            K += (U @ origin + origin @ origin)[:, None] + self.rows @ origin
        return K if self.name == "linear" else (self.gamma * K + 1) ** 3

    @cached_property
    def _half_norms(self) -> np.ndarray:
        return row_norms(self.rows, squared=True) / 2


@dataclass(frozen=True)
class LaplaceKernel(FeatureMap):
    """exp(-|u - v| / reach). Its sharp peak lets one fit follow both broad and fine shapes."""

    rows: np.ndarray
    reach: float

    is_kernel = True

    @property
    def width(self) -> int:
        return len(self.rows)

    def fill(self, X: np.ndarray, out: np.ndarray) -> None:
        K = self._distances(X)
        np.exp(np.negative(K, out=K), out=out[:, : self.width])

    def gradient_products(self, coefs: np.ndarray) -> np.ndarray:
        """The sum of g gᵀ over the gradients g of the fit's outputs, at some of its own rows."""
        some = self.rows[:: -(-self.width // GRADIENT_ROWS)]
        distances = self._distances(some)
        pulls = np.exp(-distances) / distances * (distances > 2 * BLUNT)  # a peak has no slope
        total = np.zeros((some.shape[1],) * 2)
        for own in coefs.T:
            gradients = ((pulls * own) @ self.rows - (pulls @ own)[:, None] * some) / self.reach**2
            total += gradients.T @ gradients
        return total

    def _distances(self, X: np.ndarray) -> np.ndarray:
        """In units of the reach. One product gives |u|² - 2 u·v + |v|²."""
        U, V = (np.divide(rows, self.reach, dtype=float) for rows in (X, self.rows))
        left = np.column_stack([-2 * U, np.vecdot(U, U) + BLUNT**2, np.ones(len(U))])
        squares = left @ np.column_stack([V, np.ones(len(V)), np.vecdot(V, V)]).T
        return np.sqrt(squares, out=squares)
