"""The hidden layer: fixed random sigmoid nodes on scaled inputs."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils import check_random_state

from replication.core.scaling import Scaler

Seed = int | np.random.RandomState | None


@dataclass(frozen=True)
class HiddenLayer:
    """Maps raw rows to their activations h(x)."""

    scaler: Scaler
    weights: np.ndarray  # features x nodes
    biases: np.ndarray

    @classmethod
    def draw(cls, scaler: Scaler, n_hidden: int, random_state: Seed) -> "HiddenLayer":
        """Uniform on [-1, 1], node by node, so that a smaller layer is the start of a larger."""
        nodes = check_random_state(random_state).uniform(-1, 1, (n_hidden, len(scaler.low) + 1))
        return cls(scaler, weights=nodes[:, 1:].T.copy(), biases=nodes[:, 0].copy())

    def __call__(self, X: np.ndarray) -> np.ndarray:
        # sigmoid(z) = (1 + tanh(z / 2)) / 2, which cannot overflow and which NumPy vectorises.
        H = self.scaler(X) @ (self.weights / 2)
        H += self.biases / 2
        np.tanh(H, out=H)
        H += 1
        H /= 2
        return H


@dataclass(frozen=True)
class Activations:
    """The matrix H, of which only the rows asked for are computed."""

    layer: HiddenLayer
    X: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.X), len(self.layer.biases)

    def __getitem__(self, rows: slice) -> np.ndarray:
        return self.layer(self.X[rows])
