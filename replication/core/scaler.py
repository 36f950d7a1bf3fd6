"""Input scaling: each column's range is mapped to [-1, 1], where a node is responsive."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_array, issparse

from replication.core.rows import BLOCK_BYTES, Rows, row_blocks, sample_rows
from replication.core.settings import check_choice
from replication.core.threads import borrowed_cores, fold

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
    def identity(cls, n_columns: int) -> "Scaler":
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
        return self._scale(rows, self._steps.astype(dtype, copy=False))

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
        low, high, columns = self.low.copy(), self.high.copy(), _Columns(X, weights)
        for j in varying:
            reach = _rare_reach(*columns[j], self.centre[j])
            low[j], high[j] = self.centre[j] - reach, self.centre[j] + reach
        return replace(self, low=low, high=high)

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
    sample = whole = _Columns(X, weights)
    if len(weights) > SAMPLE_ROWS:  # sorting all would cost more than a fit
        sample = _Columns(X[sample_rows(weights, SAMPLE_ROWS)], np.ones(SAMPLE_ROWS))
    # The 5-95% range, widened by its width on each side, but never past the values seen.
    tail = min(max(TAIL, 1.001 / max(whole.total, len(weights))), 0.25)  # always over one row
    low, usual, third_quartile, high = sample.quantiles([tail, 0.25, 0.75, 1 - tail]).T
    low, high = low - (high - low), high + (high - low)
    # By the quartiles: where just over 5% of a column are not 0, its 95% quantile is their least.
    for j in np.flatnonzero((usual == third_quartile) & ((least < low) | (high < most))):
        enough = np.count_nonzero(sample[j][0] != usual[j]) >= FEW_VALUES
        reach = _rare_reach(*(sample if enough else whole)[j], usual[j])
        low[j], high[j] = min(low[j], usual[j] - reach), max(high[j], usual[j] + reach)
    return Scaler(np.maximum(low, least), np.minimum(high, most), log_tail=True)


def extremes(X: Rows) -> np.ndarray:
    """Each column's least value, above its greatest."""

    def of_block(rows: slice) -> np.ndarray:
        columns = np.asfortranarray(X[rows])
        return np.array([columns.min(axis=0), columns.max(axis=0)], dtype=float)

    def merge(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.array([np.minimum(a[0], b[0]), np.maximum(a[1], b[1])])

    if issparse(X):
        return np.array([end(axis=0).toarray().ravel() for end in (X.min, X.max)], dtype=float)
    if X.nbytes <= BLOCK_BYTES:
        return of_block(slice(None))
    with borrowed_cores():
        return fold(of_block, row_blocks(X, max(BLOCK_BYTES // X[0].nbytes, 64)), merge)


class _Columns:
    """Each column's values with their weights. A sparse column's zeros are one heavy value."""

    def __init__(self, X: Rows, weights: np.ndarray) -> None:
        self.X, self.weights = X.tocsc() if issparse(X) else X, weights
        self.total = weights.sum()

    def __getitem__(self, j: int | np.integer) -> tuple[np.ndarray, np.ndarray]:
        if not issparse(self.X):
            return self.X[:, j], self.weights
        cells = slice(*self.X.indptr[j : j + 2])
        weights = self.weights[self.X.indices[cells]]
        if len(weights) == len(self.weights):
            return self.X.data[cells], weights
        return np.append(self.X.data[cells], 0), np.append(weights, self.total - weights.sum())

    def quantiles(self, levels: list[float]) -> np.ndarray:
        """A row for each column."""
        if not issparse(self.X):
            return _quantiles(self.X.T, self.weights, levels)
        found = np.zeros((self.X.shape[1], len(levels)))
        for j in np.flatnonzero(self.weights @ (self.X != 0) > TAIL / 2 * self.total):
            values, weights = self[j]
            found[j] = _quantiles(values[None], weights, levels)[0]
        return found


def _rare_reach(values: np.ndarray, weights: np.ndarray, usual: float) -> float:
    """A column is mostly one value, as counts and flags are: the few others set its scale."""
    rare = values != usual
    distances = np.abs(values[rare] - usual)
    return distances[distances <= 3 * _quantiles(distances[None], weights[rare], [0.5])[0]].max()


def _quantiles(columns: np.ndarray, weights: np.ndarray, levels: list[float]) -> np.ndarray:
    """A row for each row of `columns`."""

    def ranks(weights: np.ndarray) -> np.ndarray:
        cumulative = np.cumsum(weights)
        # A level often falls exactly between two rows; rounding in the sum must not pick the side.
        return cumulative.searchsorted(np.multiply(levels, cumulative[-1] * (1 - 1e-9)))

    if (weights == weights[0]).all():
        shared = ranks(weights)
        return np.array([np.sort(values)[shared] for values in columns], dtype=float)
    orders = ((values, np.argsort(values)) for values in columns)
    return np.array([values[order[ranks(weights[order])]] for values, order in orders], dtype=float)
