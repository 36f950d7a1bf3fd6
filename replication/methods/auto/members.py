"""The inputs and hidden nodes of `AutoELMClassifier`, both shaped by the training rows."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from replication.core.features import FeatureMap
from replication.core.layer import HiddenLayer
from replication.core.rows import sample_rows
from replication.core.scaler import Scaler, fit_scaler

FARTHEST = 5  # standard deviations
RANK_ROWS = 1000  # that define the ranks in a larger table
INPUTS_SIZE, CONSTANT = 0.7, 3.0  # of those columns of H, where all the nodes together have 1
MAX_INPUTS = 1000  # as columns of H, where there are also more rows: a fit costs their cube


class Design(NamedTuple):
    """One member's kind of node."""

    view: Literal["values", "ranks"]
    shape: Literal["step", "bump"]
    features: int | None  # that one node sees; None for all
    sharpness: float


@dataclass(frozen=True)
class Views:
    """The varying columns, as standardised values and as standardised ranks."""

    scaler: Scaler
    columns: np.ndarray
    knots: list[tuple[np.ndarray, np.ndarray]]  # each column's distinct values, and their ranks
    moments: dict[str, tuple[np.ndarray, np.ndarray]]

    @classmethod
    def learn(cls, X: np.ndarray, weights: np.ndarray) -> tuple["Views", dict[str, np.ndarray]]:
        """With the views of X itself. The weights sum to 1."""
        # Unweighted, or one wild cell in a rare class would set its column's range.
        ranges = fit_scaler(X, np.ones(len(X)), "robust")
        columns = np.flatnonzero(~ranges.constant) if not ranges.constant.all() else np.array([0])
        scaler = replace(ranges, low=ranges.low[columns], high=ranges.high[columns])
        sample, shares = X, weights
        if len(X) > RANK_ROWS:
            sample, shares = (
                X[sample_rows(weights, RANK_ROWS)],
                np.full(RANK_ROWS, 1 / RANK_ROWS),
            )
        views = cls(scaler, columns, [_ranks(column, shares) for column in sample.T[columns]], {})
        raw = views._unscaled(X)
        views = replace(views, moments={name: _moments(Z, weights) for name, Z in raw.items()})
        return views, views._standardised(raw)

    def __call__(self, X: np.ndarray) -> dict[str, np.ndarray]:
        return self._standardised(self._unscaled(X))

    def _unscaled(self, X: np.ndarray) -> dict[str, np.ndarray]:
        values = X[:, self.columns]
        ranks = [
            np.interp(cells, *knots) for cells, knots in zip(values.T, self.knots, strict=True)
        ]
        return {"values": self.scaler(values), "ranks": np.column_stack(ranks)}

    def _standardised(self, views: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        for name, (mean, deviation) in self.moments.items():
            views[name] -= mean
            views[name] /= deviation
            views[name].clip(-FARTHEST, FARTHEST, out=views[name])
        return views


@dataclass(frozen=True)
class Member(FeatureMap):
    """Maps a view's rows z to H: the nodes, then the inputs themselves, then a constant.

    A step is tanh(w·(z - c)), and a bump exp(-Σ q (z - c)²), around a training row c.
    """

    used: np.ndarray  # the features that any node sees
    nodes: HiddenLayer
    inputs: np.ndarray
    mean: np.ndarray
    scale: float

    @classmethod
    def draw(
        cls, design: Design, centres: np.ndarray, n_rows: int, random: np.random.RandomState
    ) -> "Member":
        n_nodes, n_features = centres.shape
        seen = design.features or n_features
        shares = np.full((n_features, n_nodes), 1 / n_features)  # of a feature in a node
        if seen < n_features:
            shares[:] = 0
            for features in random.randint(n_features, size=(seen, n_nodes)):
                shares[features, np.arange(n_nodes)] += 1 / seen
        inputs = np.arange(n_features)
        if min(n_rows, n_features) > MAX_INPUTS:
            inputs = random.choice(n_features, MAX_INPUTS, replace=False)
        used = np.flatnonzero(shares.any(axis=1))
        shares, c = shares[used], centres.T[used]
        unscaled = Scaler.identity(len(used))
        if design.shape == "step":
            w = design.sharpness * np.sqrt(shares) * random.normal(size=shares.shape)
            nodes = HiddenLayer(unscaled, np.vstack([-(w * c).sum(axis=0), w]), "tanh")
        else:
            nodes = HiddenLayer.bumps(unscaled, c, design.sharpness * shares)
        # One size for every kind of node, so that one range of penalties suits them all.
        typical = nodes(centres[:, used])
        size = np.sqrt(typical.var(axis=0).sum())
        return cls(used, nodes, inputs, typical.mean(axis=0), 1 / max(size, 0.1))

    @property
    def width(self) -> int:
        return self.nodes.width + len(self.inputs) + 1

    def fill(self, X: np.ndarray, out: np.ndarray) -> None:
        n_nodes, nodes = self.nodes.width, self.nodes(X[:, self.used])
        nodes -= self.mean
        np.multiply(nodes, self.scale, out=out[:, :n_nodes])
        # More inputs than nodes keep a size each, or the few random directions would drown them.
        size = INPUTS_SIZE / np.sqrt(min(len(self.inputs), n_nodes))
        out[:, n_nodes : self.width - 1] = size * X[:, self.inputs]
        out[:, self.width - 1] = CONSTANT


def _ranks(column: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, places = np.unique(column, return_inverse=True)
    shares = np.bincount(places, weights)
    return values, np.cumsum(shares) - shares / 2


def _moments(Z: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean = weights @ Z
    deviation = np.sqrt(weights @ (Z - mean) ** 2)
    return mean, np.where(deviation > 1e-9, deviation, np.inf)
