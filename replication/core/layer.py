"""The hidden layer: fixed units on scaled inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import hstack, issparse

from replication.core.features import FeatureMap
from replication.core.rows import BLOCK_BYTES, Rows, row_blocks
from replication.core.scaler import Scaler
from replication.core.seeds import Seed, generator


class Activation(NamedTuple):
    """A unit's output is scale (function(gain s) + shift), where s is the sum of its inputs."""

    function: Callable[[np.ndarray, np.ndarray], object]  # it writes to its second argument
    gain: float = 1
    scale: float = 1
    shift: float = 0


ACTIVATIONS = {
    "sigmoid": Activation(np.tanh, 0.5, 0.5, 1),  # as a tanh, which is faster and cannot overflow
    "tanh": Activation(np.tanh),
    "relu": Activation(lambda s, out: np.maximum(s, 0, out=out)),
    "sine": Activation(np.sin),
    "rbf": Activation(lambda s, out: np.exp(s.clip(min=-50, out=s), out)),  # tinier ones are slow
}
SINE_INPUTS = 10  # with more, a sine unit's weights shrink, so that its sum varies no more


@dataclass(frozen=True)
class HiddenLayer(FeatureMap):
    """Each unit sums a 1, the scaled inputs z and, for "rbf", their squares."""

    scaler: Scaler
    matrix: np.ndarray  # a column for each unit: its factors on those terms, times the gain
    activation: str

    @classmethod
    def draw(cls, scaler: Scaler, n_hidden: int, activation: str, seed: Seed) -> HiddenLayer:
        """Uniform on [-1, 1], unit by unit, so that a smaller layer is the start of a larger."""
        n_inputs, gain = len(scaler.low), ACTIVATIONS[activation].gain
        drawn = generator(seed).uniform(-gain, gain, (n_hidden, 1 + n_inputs)).T
        if activation == "rbf":
            sharpness = np.broadcast_to(2 * (1 + drawn[0]) / n_inputs, drawn[1:].shape)
            return cls.bumps(scaler, drawn[1:], sharpness)
        if activation == "sine":  # it does not saturate: of a large sum it makes noise
            drawn[1:] *= min(1, np.sqrt(SINE_INPUTS / n_inputs))
        return cls(scaler, np.ascontiguousarray(drawn), activation)

    @classmethod
    def bumps(cls, scaler: Scaler, centres: np.ndarray, q: np.ndarray) -> HiddenLayer:
        """Units exp(-Σ q (z - centre)²). Both arrays are features x units."""
        return cls(scaler, np.vstack([-(q * centres**2).sum(axis=0), 2 * q * centres, -q]), "rbf")

    @property
    def weights(self) -> np.ndarray:
        """Features x units."""
        return self.matrix[1 : 1 + len(self.scaler.low)] / ACTIVATIONS[self.activation].gain

    @property
    def biases(self) -> np.ndarray:
        return self.matrix[0] / ACTIVATIONS[self.activation].gain

    @property
    def width(self) -> int:
        return self.matrix.shape[1]

    @property
    def scale_and_shift(self) -> tuple[float, float]:
        return ACTIVATIONS[self.activation][2:]

    def fill(self, X: Rows, out: np.ndarray) -> None:
        if issparse(X):
            out[:, : self.width] = self._sparse_terms(X) @ self.matrix[1:] + self._sums_at_zero
            ACTIVATIONS[self.activation].function(out, out)
        else:  # scaled before any rounding, which would lose the digits behind a large offset
            terms = self.terms(X, np.promote_types(X.dtype, out.dtype))
            self.activate(terms.astype(out.dtype, copy=False), out)

    def terms(self, X: np.ndarray, dtype: DTypeLike) -> np.ndarray:
        """What the units sum, for dense rows."""
        return self._with_squares(self.scaler.after_ones(X, dtype))

    def activate(self, terms: np.ndarray, out: np.ndarray) -> None:
        """`fill`, from the rows' terms."""
        function = ACTIVATIONS[self.activation].function
        matrix = self.matrix.astype(out.dtype, copy=False)
        # A wide layer's block outgrows the cache, so each part is finished while it is there.
        for rows in row_blocks(out, max(2 * BLOCK_BYTES // out.strides[0], 128)):
            np.matmul(terms[rows], matrix, out=out[rows, : self.width])
            function(out[rows], out[rows])

    def _with_squares(self, terms: np.ndarray) -> np.ndarray:
        return np.hstack([terms, terms[..., 1:] ** 2]) if self.activation == "rbf" else terms

    def _sparse_terms(self, X: Rows) -> Rows:
        """By how much each row's terms differ from those of a row of zeros."""
        moved = self.scaler(X)
        if self.activation != "rbf":
            return moved
        return hstack([moved, moved.power(2) + moved.multiply(2 * self.scaler.origin)], "csr")

    @cached_property
    def _sums_at_zero(self) -> np.ndarray:
        return self._with_squares(np.r_[1, self.scaler.origin]) @ self.matrix
