"""The hidden layer: fixed random sigmoid nodes on scaled inputs."""

import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike
from sklearn.utils import check_random_state

from replication.core.rows import BLOCK_BYTES, row_blocks
from replication.core.scaling import Scaler

Seed = int | np.random.RandomState | None


class _Spare(threading.local):
    """A generator for each thread to seed again: making a new one takes a tenth of a small fit."""

    def __init__(self) -> None:
        self.generator = np.random.RandomState()

    def seeded(self, seed: Seed) -> np.random.RandomState:
        if not isinstance(seed, int | np.integer):
            return check_random_state(seed)
        self.generator.seed(seed)
        return self.generator


_spare = _Spare()


@dataclass(frozen=True)
class HiddenLayer:
    """Maps raw rows to their activations h(x)."""

    scaler: Scaler
    halves: np.ndarray  # a column for each node: half its bias, then half its weights

    @classmethod
    def draw(cls, scaler: Scaler, n_hidden: int, random_state: Seed) -> "HiddenLayer":
        """Uniform on [-1, 1], node by node, so that a smaller layer is the start of a larger."""
        shape = n_hidden, 1 + len(scaler.low)
        return cls(scaler, _spare.seeded(random_state).uniform(-0.5, 0.5, shape).T)

    def with_idle_nodes(self, count: int) -> "HiddenLayer":
        """Their columns leave room in a block of activations, which saves copying it."""
        idle = np.zeros((len(self.halves), count))
        return HiddenLayer(self.scaler, np.hstack([self.halves, idle]))

    @property
    def weights(self) -> np.ndarray:
        """Features x nodes."""
        return 2 * self.halves[1:]

    @property
    def biases(self) -> np.ndarray:
        return 2 * self.halves[0]

    def __call__(self, X: np.ndarray) -> np.ndarray:
        H = self.centred(X)
        H += 1
        H *= 0.5
        return H

    def centred(self, X: np.ndarray, dtype: DTypeLike = float) -> np.ndarray:
        """2 sigmoid(z) - 1 = tanh(z / 2), which cannot overflow and which NumPy vectorises."""
        inputs, halves = self.scaler.after_ones(X, dtype), self.halves.astype(dtype, copy=False)
        Z = np.empty((len(X), halves.shape[1]), dtype)
        # A wide layer's block outgrows the cache, so each part gets its tanh while it is there.
        for rows in row_blocks(Z, max(2 * BLOCK_BYTES // Z.strides[0], 128)):
            np.tanh(np.matmul(inputs[rows], halves, out=Z[rows]), out=Z[rows])
        return Z


@dataclass(frozen=True)
class Activations:
    """The matrix H, of which only the rows asked for are computed."""

    layer: HiddenLayer
    X: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.X), self.layer.halves.shape[1]

    def __getitem__(self, rows: slice) -> np.ndarray:
        return self.layer(self.X[rows])
