"""Input scaling: each column's range is mapped to [-1, 1], where a sigmoid node is responsive."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from replication.core.rows import BLOCK_BYTES, row_blocks, sample_rows
from replication.core.threads import borrowed_cores, fold

TAIL = 0.05  # share of the weight at each end that has no say in a robust range
ROUNDING = 1e-14  # a relative spread below this is a constant with rounding noise
SAMPLE_ROWS = 10_000  # from which the quantiles of a larger table are taken
FEW_VALUES = 100  # with fewer unusual values in the sample, their whole column is read


@dataclass(frozen=True)
class Scaler:
    """Maps [low, high] to [-1, 1], and a constant column to 0."""

    low: np.ndarray
    high: np.ndarray
    clip: bool

    @classmethod
    def identity(cls, n_columns: int) -> "Scaler":
        return cls(-np.ones(n_columns), np.ones(n_columns), clip=False)

    @cached_property
    def constant(self) -> np.ndarray:
        centre, radius = self._centre_and_radius
        return radius <= ROUNDING * np.abs(centre)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return self._scale(np.array(X, dtype=float), self._steps[:, 1:])

    def after_ones(self, X: np.ndarray, dtype: DTypeLike) -> np.ndarray:
        """The scaled rows, each after a 1, so that one product applies weights and biases."""
        rows = np.empty((len(X), 1 + X.shape[1]), dtype)
        rows[:, 0], rows[:, 1:] = 1, X
        return self._scale(rows, self._steps.astype(dtype, copy=False))

    def invert(self, scaled: np.ndarray) -> np.ndarray:
        """Back to the columns' own units."""
        centre, radius = self._centre_and_radius
        return centre + scaled * radius

    def outside(self, X: np.ndarray) -> np.ndarray:
        """Whether each cell lies past its column's range, by more than rounding."""
        centre, radius = self._centre_and_radius
        return np.abs(X - centre) > radius + ROUNDING * (np.abs(centre) + radius)

    @cached_property
    def _centre_and_radius(self) -> tuple[np.ndarray, np.ndarray]:
        return self.high / 2 + self.low / 2, self.high / 2 - self.low / 2

    @cached_property
    def _steps(self) -> np.ndarray:
        """What to subtract and what to divide by: for a column of ones, and then for X's."""
        centre, radius = self._centre_and_radius
        return np.hstack([[[0], [1]], [centre, np.where(self.constant, np.inf, radius)]])

    def _scale(self, X: np.ndarray, steps: np.ndarray) -> np.ndarray:
        # Not folded into a layer's weights: a large offset would then cancel in the product.
        with np.errstate(over="ignore" if self.clip else None):  # infinity is clipped too
            X -= steps[0]
            X /= steps[1]
        return X.clip(-1, 1, out=X) if self.clip else X


class LogTailScaler(Scaler):
    """Goes on past [-1, 1] as a logarithm, so that far values keep their order but little pull."""

    def __call__(self, X: np.ndarray) -> np.ndarray:
        scaled = super().__call__(X)
        far = (scaled > 1) | (scaled < -1)
        scaled[far] = np.sign(scaled[far]) * (1 + np.log(np.abs(scaled[far])))
        return scaled


def check_scaling(scaling: object) -> None:
    if scaling not in ("robust", "minmax", None):
        raise ValueError(f"scaling must be 'robust', 'minmax' or None; got {scaling!r}.")


def fit_scaler(X: np.ndarray, weights: np.ndarray, scaling: str | None) -> Scaler:
    """Learn the ranges from rows of positive weight; a weight counts as that many copies."""
    check_scaling(scaling)
    if scaling is None:
        return Scaler.identity(X.shape[1])
    least, most = _extremes(X)
    if scaling == "minmax":
        return Scaler(least, most, clip=False)
    # The 5-95% range, widened by its width on each side, but never past the values seen.
    sample, copies = _sample(X, weights)
    low, usual, third_quartile, high = _quantiles(sample.T, copies, [TAIL, 0.25, 0.75, 1 - TAIL]).T
    low, high = low - (high - low), high + (high - low)
    # By the quartiles: where just over 5% of a column are not 0, its 95% quantile is their least.
    for j in np.flatnonzero((usual == third_quartile) & ((least < low) | (high < most))):
        enough = np.count_nonzero(sample[:, j] != usual[j]) >= FEW_VALUES
        column, counts = (sample[:, j], copies) if enough else (X[:, j], weights)
        reach = _rare_reach(column - usual[j], counts)
        low[j], high[j] = min(low[j], usual[j] - reach), max(high[j], usual[j] + reach)
    return Scaler(np.maximum(low, least), np.minimum(high, most), clip=True)


def _extremes(X: np.ndarray) -> np.ndarray:
    def of_block(rows: slice) -> np.ndarray:
        columns = np.asfortranarray(X[rows])
        return np.array([columns.min(axis=0), columns.max(axis=0)], dtype=float)

    def merge(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.array([np.minimum(a[0], b[0]), np.maximum(a[1], b[1])])

    if X.nbytes <= BLOCK_BYTES:
        return of_block(slice(None))
    with borrowed_cores():
        return fold(of_block, row_blocks(X, max(BLOCK_BYTES // X[0].nbytes, 64)), merge)


def _sample(X: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and weights with about the same quantiles. Sorting all would cost more than a fit."""
    if len(X) <= SAMPLE_ROWS:
        return X, weights
    return X[sample_rows(weights, SAMPLE_ROWS)], np.ones(SAMPLE_ROWS)


def _rare_reach(offsets: np.ndarray, weights: np.ndarray) -> float:
    """A column is mostly one value, as counts and flags are: the few others set its scale."""
    rare = offsets != 0
    distances = np.abs(offsets[rare])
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
