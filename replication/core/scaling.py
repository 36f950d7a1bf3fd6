"""Input scaling: each column's range is mapped to [-1, 1], where a sigmoid node is responsive."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

TAIL = 0.05  # share of the weight at each end that has no say in a robust range
ROUNDING = 1e-14  # a relative spread below this is a constant with rounding noise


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
        centre, radius = self._centre_and_radius
        if self.clip:
            X = np.clip(X, self.low, self.high)
        return (X - centre) / np.where(self.constant, np.inf, radius)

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
    if scaling == "minmax":
        return Scaler(X.min(axis=0).astype(float), X.max(axis=0).astype(float), clip=False)
    low, high = np.transpose([_robust_range(column.astype(float), weights) for column in X.T])
    return Scaler(low, high, clip=True)


def _robust_range(column: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The 5-95% range, widened by its width on each side, but never past the values seen."""
    low, high = _quantiles(column, weights, [TAIL, 1 - TAIL])
    reach = high - low
    if reach == 0 and (rare := column != low).any():
        # Mostly one value, as in counts and flags: the few other values set the scale.
        offsets = np.abs(column[rare] - low)
        reach = offsets[offsets <= 3 * _quantiles(offsets, weights[rare], [0.5])].max()
    return max(low - reach, column.min()), min(high + reach, column.max())


def _quantiles(values: np.ndarray, weights: np.ndarray, levels: list[float]) -> np.ndarray:
    order = np.argsort(values)
    cumulative = np.cumsum(weights[order])
    # A level often falls exactly between two rows; rounding in the sum must not pick the side.
    ranks = np.searchsorted(cumulative, np.multiply(levels, cumulative[-1] * (1 - 1e-9)))
    return values[order[ranks]]
