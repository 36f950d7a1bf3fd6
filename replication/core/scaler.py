"""Input scaling: each column's range is mapped to [-1, 1], where a unit is responsive."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_array, issparse

from replication.core.columns import Columns, extremes
from replication.core.rows import BLOCK_BYTES, Rows, sample_rows
from replication.core.settings import check_choice

SCALINGS = ["robust", "minmax", None]
TAIL = 0.05  # share of the weight at each end that has no say in a robust range
ROUNDING = 1e-14  # a relative spread below this is a constant with rounding noise
SAMPLE_ROWS = 10_000  # from which the quantiles of a larger table are taken
FEW_VALUES = 100  # with fewer unusual values in the sample, their whole column is read


@dataclass(frozen=True)
class Scaler:
    """Maps [low, high] to [-1, 1], and a constant column to 0.

    With `log_tail`, a z past ±1 becomes ±(1 + ln |z|): far values keep their order but pull little.
    """

    low: np.ndarray
    high: np.ndarray
    log_tail: bool = False

    @classmethod
    def identity(cls, n_columns: int) -> Scaler:
        return cls(-np.ones(n_columns), np.ones(n_columns))

    @cached_property
    def centre(self) -> np.ndarray:
        return self.high / 2 + self.low / 2

    @cached_property
    def radius(self) -> np.ndarray:
        return self.high / 2 - self.low / 2

    @cached_property
    def constant(self) -> np.ndarray:
        return self.radius <= ROUNDING * np.abs(self.centre)

    @cached_property
    def origin(self) -> np.ndarray:
        """A row of zeros, scaled."""
        return self(np.zeros(len(self.low)))

    def __call__(self, X: Rows) -> Rows:
        """The scaled rows. Sparse rows come less `origin`, which keeps them sparse."""
        if not issparse(X):
            return self._scale(np.array(X, dtype=float), self._steps[:, 1:])
        cells = self._scale(X.data.astype(float), self._steps[:, 1 + X.indices])
        return csr_array((cells - self.origin[X.indices], X.indices, X.indptr), X.shape)

    def after_ones(self, X: np.ndarray, dtype: DTypeLike) -> np.ndarray:
        """The scaled rows, each after a 1, so that one product applies weights and biases."""
        rows = np.empty((len(X), 1 + X.shape[1]), dtype)
        rows[:, 0], rows[:, 1:] = 1, X
        return (
            rows if self._is_identity else self._scale(rows, self._steps.astype(dtype, copy=False))
        )

    def invert(self, scaled: np.ndarray) -> np.ndarray:
        """Back to the columns' own units."""
        if self.log_tail:
            scaled = scaled.clip(-1, 1) * np.exp((np.abs(scaled) - 1).clip(min=0))
        return self.centre + scaled * self.radius

    def with_ranges_from(self, X: Rows, weights: np.ndarray) -> Self:
        """With a range for each constant column that varies in X. Its constant still maps to 0."""
        if not self.constant.any():
            return self
        moved = np.abs(extremes(X) - self.centre).max(axis=0) > 4 * ROUNDING * np.abs(self.centre)
        if not (varying := np.flatnonzero(self.constant & moved)).size:
            return self
        low, high, usual = self.low.copy(), self.high.copy(), self.centre[varying]
        reach, _ = Columns(X, weights).rare_reaches(varying, usual)
        low[varying], high[varying] = usual - reach, usual + reach
        return replace(self, low=low, high=high)

    @cached_property
    def _is_identity(self) -> bool:
        return not (self.log_tail or self.centre.any() or (self.radius != 1).any())

    @cached_property
    def _steps(self) -> np.ndarray:
        """What to subtract and what to divide by: for a column of ones, and then for X's."""
        return np.hstack([[[0], [1]], [self.centre, np.where(self.constant, np.inf, self.radius)]])

    def _scale(self, X: np.ndarray, steps: np.ndarray) -> np.ndarray:
        # Not folded into a layer's weights: a large offset would then cancel in the product.
        with np.errstate(over="ignore" if self.log_tail else None):
            X -= steps[0]
            X /= steps[1]
        return self._bend(X) if self.log_tail else X

    def _bend(self, Z: np.ndarray) -> np.ndarray:
        if (far := np.flatnonzero((Z > 1) | (Z < -1))).size:
            values = Z.flat[far]
            sizes = np.minimum(np.abs(values), np.finfo(Z.dtype).max)  # one may have overflowed
            Z.flat[far] = np.copysign(1 + np.log(sizes), values)
        return Z


def fit_scaler(X: Rows, weights: np.ndarray, scaling: str | None) -> Scaler:
    """Learn the ranges from rows of positive weight; a weight counts as that many copies."""
    check_choice("scaling", scaling, SCALINGS)
    if scaling is None:
        return Scaler.identity(X.shape[1])
    least, most = extremes(X)
    if scaling == "minmax":
        return Scaler(least, most)
    sample = whole = Columns(X, weights)
    if len(weights) > SAMPLE_ROWS:  # sorting all would cost more than a fit
        sample = Columns(X[sample_rows(weights, SAMPLE_ROWS)], np.ones(SAMPLE_ROWS))
    # The 5-95% range, widened by its width on each side, but never past the values seen.
    tail = min(max(TAIL, 1.001 / max(whole.total, len(weights))), 0.25)  # always over one row
    columns = np.arange(X.shape[1])
    if not issparse(X) and sample.X.nbytes > BLOCK_BYTES:
        # If a column has a tail in each outer third, that range is all of it, and needs no sort.
        shares = sample.shares_outside(0.67 * least + 0.33 * most, 0.33 * least + 0.67 * most)
        columns = columns[shares.min(axis=0) < 1.01 * tail]
    low, usual, third_quartile, high = sample.quantiles(columns, [tail, 0.25, 0.75, 1 - tail]).T
    low, high = low - (high - low), high + (high - low)
    # By the quartiles: where just over 5% of a column are not 0, its 95% quantile is their least.
    rare = (usual == third_quartile) & ((least[columns] < low) | (high < most[columns]))
    if rare.any():
        usual = usual[rare]
        reach, counts = sample.rare_reaches(columns[rare], usual)
        if sample is not whole and (few := counts < FEW_VALUES).any():
            reach[few], _ = whole.rare_reaches(columns[rare][few], usual[few])
        low[rare] = np.minimum(low[rare], usual - reach)
        high[rare] = np.maximum(high[rare], usual + reach)
    least[columns], most[columns] = np.maximum(low, least[columns]), np.minimum(high, most[columns])
    return Scaler(least, most, log_tail=True)
