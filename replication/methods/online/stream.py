"""What an OS-ELM keeps between chunks: first the rows themselves, then only a recursion's state.

Both stages offer `layer`, `coefs` and `add`, which returns the next stage and alters nothing.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse, vstack
from sklearn.exceptions import NotFittedError

from replication.core.columns import extremes
from replication.core.features import Features
from replication.core.layer import HiddenLayer
from replication.core.products import normal_equations, weighted
from replication.core.rows import Rows, row_blocks
from replication.core.scaler import fit_scaler
from replication.core.threads import cores_for
from replication.methods.online.recursions import RECURSIONS, QRRecursion, Recursion

RECENT_ROWS = 300  # the memory of the moving average that notices drift
FAR = 5  # widths of a column's range, from its centre: further drift gets a warning
TALL_CHUNK = 2  # rows for each unit, from which a chunk is tried as one Gram matrix


class Chunk(NamedTuple):
    X: Rows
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
    outside: np.ndarray  # for each column, the share of recent rows in chunks that lay far away
    outgrown: np.ndarray  # whether that was ever most of them

    @property
    def coefs(self) -> np.ndarray:
        return self.state.coefs

    def add(self, chunk: Chunk) -> Running:
        # The earlier rows' activations stay as they were, since a constant still maps to 0.
        scaler = self.layer.scaler.with_ranges_from(chunk.X, chunk.copies)
        layer = self.layer if scaler is self.layer.scaler else replace(self.layer, scaler=scaler)
        state = _update(self.state, layer, chunk, self.chunk_size)
        least, most = extremes(chunk.X) - scaler.centre
        far = ~scaler.constant & (np.maximum(least, -most) / (2 * FAR) > scaler.radius)
        fading, n_rows = np.exp(-len(chunk.weights) / RECENT_ROWS), self.n_rows + len(chunk.weights)
        outside = fading * self.outside + (1 - fading) * far
        return Running(
            layer, state, self.chunk_size, n_rows, outside, self.outgrown | (outside > 0.5)
        )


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

    def add(self, chunk: Chunk) -> Waiting | Running:
        n_rows = self.n_rows + len(chunk.weights)
        if n_rows >= self.initial_size:
            return self.run(join(*self.chunks, chunk) if self.chunks else chunk)
        # A copy, since the caller may fill the same array with the next chunk.
        return replace(self, chunks=(*self.chunks, join(chunk)), n_rows=n_rows)

    @cached_property
    def _fitted(self) -> Running:
        return self.run(join(*self.chunks))

    def run(self, rows: Chunk) -> Running:
        layer = replace(self.unscaled, scaler=fit_scaler(rows.X, rows.copies, self.scaling))
        H = Features(layer, rows.X)
        n_first = self.initial_size if self.recursion == "printed" else 1  # QR starts on any rows
        with cores_for(H.shape[1]):
            block = weighted(H, rows.targets, rows.weights, slice(n_first))
            state = RECURSIONS[self.recursion].start(*block, self.C)
        state = _update(state, layer, rows, self.chunk_size, n_first)
        none = np.zeros(rows.X.shape[1])
        return Running(layer, state, self.chunk_size, H.shape[0], none, none > 0)


def _update(
    state: Recursion, layer: HiddenLayer, chunk: Chunk, size: int | None, first: int = 0
) -> Recursion:
    H = Features(layer, chunk.X)
    n_rows, n_hidden = H.shape
    if n_rows - first == 1:  # which takes less time than borrowing the cores
        return state.add(*weighted(H, chunk.targets, chunk.weights, slice(first, None)))
    with cores_for(n_hidden):
        if isinstance(state, QRRecursion) and size is None and n_rows >= TALL_CHUNK * n_hidden:
            rest = Features(layer, chunk.X[first:]), chunk.targets[first:], chunk.weights[first:]
            if after := state.add_products(*normal_equations(*rest), chunk.weights.sum()):
                return after
        for rows in row_blocks(H, size, first):
            state = state.add(*weighted(H, chunk.targets, chunk.weights, rows))
    return state


def join(*chunks: Chunk) -> Chunk:
    tables, *others = zip(*chunks, strict=True)
    X = vstack([*map(csr_array, tables)]) if any(map(issparse, tables)) else np.vstack(tables)
    return Chunk(X, *map(np.concatenate, others))
