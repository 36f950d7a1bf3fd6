"""What an OS-ELM keeps between chunks: first the rows themselves, then only a recursion's state.

Both stages offer `layer`, `coefs` and `add`, which returns the next stage and alters nothing.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import NotFittedError

from replication.core.hidden import Activations, HiddenLayer
from replication.core.products import normal_equations, weighted
from replication.core.rows import row_blocks
from replication.core.scaling import fit_scaler
from replication.core.threads import cores_for
from replication.methods.recursions import RECURSIONS, QRRecursion, Recursion

RECENT_ROWS = 300  # the memory of the moving average that notices drift
TALL_CHUNK = 5  # rows for each node, from which a chunk is tried as one Gram matrix


class Chunk(NamedTuple):
    X: np.ndarray
    targets: np.ndarray
    copies: np.ndarray  # sample weights: all that the scaling sees
    weights: np.ndarray  # those times the class weights


@dataclass(frozen=True)
class Running:
    """After the initial block. Its size does not depend on the number of rows seen."""

    layer: HiddenLayer
    state: Recursion
    chunk_size: int | None
    n_rows: int
    outside: np.ndarray  # for each column, the share of recent rows past the scaling's range
    outgrown: np.ndarray  # whether that was ever most of them, or a constant column has varied

    @property
    def coefs(self) -> np.ndarray:
        return self.state.coefs

    def add(self, chunk: Chunk) -> "Running":
        state = _update(self.state, self.layer, chunk, self.chunk_size)
        scaler, n_new = self.layer.scaler, len(chunk.X)
        fading = np.exp(-n_new / RECENT_ROWS)
        outside = fading * self.outside + (1 - fading) * scaler.outside(chunk.X).mean(axis=0)
        outgrown = self.outgrown | (outside > np.where(scaler.constant, 0, 0.5))
        return Running(self.layer, state, self.chunk_size, self.n_rows + n_new, outside, outgrown)


@dataclass(frozen=True)
class Waiting:
    """Before the initial block is complete. It fits on its rows only when asked for a result."""

    unscaled: HiddenLayer
    scaling: str | None
    recursion: str
    C: float
    initial_size: int
    chunk_size: int | None
    chunks: tuple[Chunk, ...] = ()
    n_rows: int = 0

    @property
    def layer(self) -> HiddenLayer:
        return self._fitted.layer if self.chunks else self.unscaled

    @property
    def coefs(self) -> np.ndarray:
        if not self.chunks:
            raise NotFittedError("Every row so far had weight 0, so nothing has been learned yet.")
        return self._fitted.coefs

    def add(self, chunk: Chunk) -> "Waiting | Running":
        n_rows = self.n_rows + len(chunk.X)
        if n_rows >= self.initial_size:
            return self._run(_join(*self.chunks, chunk) if self.chunks else chunk)
        # A copy, since the caller may fill the same array with the next chunk.
        return replace(self, chunks=(*self.chunks, _join(chunk)), n_rows=n_rows)

    @cached_property
    def _fitted(self) -> Running:
        return self._run(_join(*self.chunks))

    def _run(self, rows: Chunk) -> Running:
        layer = replace(self.unscaled, scaler=fit_scaler(rows.X, rows.copies, self.scaling))
        H = Activations(layer, rows.X)
        n_first = self.initial_size if self.recursion == "printed" else 1  # QR starts on any rows
        with cores_for(H.shape[1]):
            block = weighted(H, rows.targets, rows.weights, slice(n_first))
            state = RECURSIONS[self.recursion].start(*block, self.C)
        state = _update(state, layer, rows, self.chunk_size, n_first)
        none = np.zeros(rows.X.shape[1])
        return Running(layer, state, self.chunk_size, len(rows.X), none, none > 0)


def _update(
    state: Recursion, layer: HiddenLayer, chunk: Chunk, size: int | None, first: int = 0
) -> Recursion:
    H = Activations(layer, chunk.X)
    n_rows, n_hidden = H.shape
    with cores_for(n_hidden):
        if isinstance(state, QRRecursion) and size is None and n_rows >= TALL_CHUNK * n_hidden:
            rest = Activations(layer, chunk.X[first:]), chunk.targets[first:], chunk.weights[first:]
            if after := state.add_products(*normal_equations(*rest), chunk.weights.sum()):
                return after
        for rows in row_blocks(H, size, first):
            state = state.add(*weighted(H, chunk.targets, chunk.weights, rows))
    return state


def _join(*chunks: Chunk) -> Chunk:
    return Chunk(*map(np.concatenate, zip(*chunks, strict=True)))
