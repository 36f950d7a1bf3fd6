"""AutoELM's hidden units, or nodes. Each map takes viewed rows, and ends with a constant."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from replication.core.features import FeatureMap
from replication.core.rows import sample_rows
from replication.methods.auto.views import RANKS, VALUES

CONSTANT = 3.0  # where all the units together have a size near 1
STEEPNESS = 1.5  # of a step, for each standard deviation
MOST_RAMPS, KNOT_ROWS = 48, 2000  # on one column, and the rows that place them
DEPTH = 4  # the most ramps in a box
OFFERED = 0.3  # the share of the ramps from which a box picks its next one, so that boxes differ
# Gains that differ by less than a small share count as equal. That share is TIE between the two
# sides of one ramp. Among ramps it is OFFERED * TIE, since an offered ramp's draw is under OFFERED.
TIE = 0.02
LEAST_GAIN = 4e-4  # added to every gain, so that gains near 0 count as equal too
GROWTH_ROWS = 8000


@dataclass(frozen=True)
class Nodes(FeatureMap):
    sizes: np.ndarray  # a unit of twice the size has a quarter of the penalty

    @property
    def width(self) -> int:
        return len(self.sizes) + 1

    def fill(self, X: np.ndarray, out: np.ndarray) -> None:
        np.multiply(self.outputs(X).T, self.sizes, out=out[:, : self.width - 1])
        out[:, self.width - 1] = CONSTANT

    def outputs(self, Z: np.ndarray) -> np.ndarray:
        """Units x rows, before their sizes."""
        raise NotImplementedError


@dataclass(frozen=True)
class Lines(Nodes):
    """The columns themselves, for a linear model."""

    columns: np.ndarray

    def outputs(self, Z: np.ndarray) -> np.ndarray:
        return Z[:, VALUES, self.columns].T


@dataclass(frozen=True)
class Steps(Nodes):
    """The classic unit tanh(w·(z - c)), on two columns and through a training row c."""

    columns: np.ndarray
    centres: np.ndarray
    slopes: np.ndarray

    @classmethod
    def draw(cls, rows: np.ndarray, relevance: np.ndarray, random: np.random.Generator) -> Self:
        columns = random.choice(len(relevance), (2, len(rows)), p=relevance)
        centres = rows[np.arange(len(rows)), VALUES, columns]
        slopes = STEEPNESS * random.standard_normal(columns.shape, np.float32)
        return cls(np.full(len(rows), len(rows) ** -0.5), columns, centres, slopes)

    def outputs(self, Z: np.ndarray) -> np.ndarray:
        return np.tanh(_slanted(Z[:, VALUES], self.columns, self.centres, self.slopes).sum(axis=0))


@dataclass(frozen=True)
class Ramps(Nodes):
    """A ramp rises from 0 to 1 between two quantiles of a column. They make an additive model."""

    columns: np.ndarray
    starts: np.ndarray
    slopes: np.ndarray

    @classmethod
    def place(cls, Z: np.ndarray, weights: np.ndarray, relevance: np.ndarray, total: int) -> Self:
        """The columns share about `total` ramps by their relevance. A flag needs only one."""
        used, ranks = np.flatnonzero(relevance), Z[:, RANKS]
        ordered = np.sort(ranks[np.ix_(sample_rows(weights, KNOT_ROWS), used)], axis=0)
        ordered[[0, -1]] = ranks.min(axis=0)[used], ranks.max(axis=0)[used]
        shares = np.sqrt(relevance[used]) * (np.count_nonzero(np.diff(ordered, axis=0), axis=0) > 1)
        counts = np.rint(total * shares / (shares.sum() or 1)).clip(1, MOST_RAMPS).astype(int)
        own = np.repeat(np.arange(len(used)), counts)
        place = np.arange(len(own)) - (counts.cumsum() - counts)[own]
        low, high = (ordered[(place + end) * (KNOT_ROWS - 1) // counts[own], own] for end in (0, 1))
        kept = high > low
        kept[0] |= not kept.any()  # a constant table still needs a unit
        own, low, high = own[kept], low[kept], high[kept]
        sizes = np.sqrt(relevance[used][own] / np.bincount(own)[own])
        return cls(2 * sizes / np.linalg.norm(sizes), used[own], low, 1 / (high - low + 1e-9))

    def outputs(self, Z: np.ndarray) -> np.ndarray:
        heights = _slanted(Z[:, RANKS], self.columns, self.starts, self.slopes)
        return heights.clip(0, 1, out=heights)


@dataclass(frozen=True)
class Boxes(Nodes):
    """The ramps, and products of two to four of them, which are like the leaves of small trees."""

    ramps: Ramps
    chains: np.ndarray  # DEPTH x chains, of places among the rising and then the falling ramps

    @classmethod
    def grow(
        cls,
        ramps: Ramps,
        Z: np.ndarray,
        errors: np.ndarray,
        weights: np.ndarray,
        total: int,
        random: np.random.Generator,
    ) -> Self:
        """A chain starts at random. It goes on with the ramp that best splits its rows' errors."""
        some, n_chains = slice(None, None, -(-len(Z) // GROWTH_ROWS)), total // (DEPTH - 1)
        rising, chances = ramps.outputs(Z[some]), ramps.sizes**2 / np.sum(ramps.sizes**2)
        both, n_ramps = np.vstack([rising, 1 - rising]), len(rising)
        classes = random.integers(errors.shape[1], size=n_chains)  # each chain serves one
        terms = np.array([errors[some].T[classes], [weights[some]] * n_chains], np.float32)
        chains = [random.choice(2 * n_ramps, n_chains, p=np.tile(chances / 2, 2))]
        for _ in range(DEPTH - 1):
            terms *= both[chains[-1]]
            above = terms @ rising.T
            error, weight = np.stack([above, terms.sum(axis=2, keepdims=True) - above], axis=1)
            gains = error**2 / (np.abs(weight) + 1)  # of a Newton step on each side of each ramp
            # Ramps often tie. The draws decide, since rounding differs between processors.
            gains, draws = gains + LEAST_GAIN, random.random((n_chains, n_ramps))
            best = (gains.sum(axis=0) * (draws < OFFERED) * (1 + TIE * draws)).argmax(axis=1)
            upper, lower = gains[:, np.arange(n_chains), best]
            chains.append(best + n_ramps * (lower > (1 + TIE) * upper))
        sizes = np.full(n_chains * (DEPTH - 1), 3 / np.sqrt(total))
        return cls(np.r_[ramps.sizes, sizes], ramps, np.array(chains))

    def outputs(self, Z: np.ndarray) -> np.ndarray:
        rising = self.ramps.outputs(Z)
        products = np.vstack([rising, 1 - rising])[self.chains]
        for level in range(1, len(products)):
            products[level] *= products[level - 1]
        return np.vstack([rising, *products[1:]])


def _slanted(
    view: np.ndarray, columns: np.ndarray, origins: np.ndarray, slopes: np.ndarray
) -> np.ndarray:
    """slope * (cell - origin), with the rows along one more axis."""
    cells = np.ascontiguousarray(view.T)[columns]
    cells -= origins[..., None]
    cells *= slopes[..., None]
    return cells
