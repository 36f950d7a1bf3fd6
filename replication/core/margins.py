"""The leading class of each row, from float32 products wherever their rounding cannot change it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from replication.core.features import Features
from replication.core.layer import HiddenLayer
from replication.core.products import Pair, cheap_outputs, multiply
from replication.core.rows import row_blocks
from replication.core.threads import borrowed_cores, spread

FEW_ROWS = 800  # for which preparing the bound takes longer than float32 saves
TRIAL_ROWS = 16  # if over a quarter of them are in doubt, float32 would only add time
ROUNDING = np.finfo(np.float32).eps / 2
TINY = np.finfo(np.float32).tiny  # a smaller output weight loses its digits


def leading_codes(outputs: np.ndarray) -> np.ndarray:
    """The column of each row's largest output. A lone column is the lead of class 1 over 0."""
    return (outputs[..., 0] > 0).astype(int) if outputs.shape[-1] == 1 else outputs.argmax(axis=-1)


def predict_codes(H: Features, coefs: np.ndarray) -> np.ndarray:
    """`leading_codes(multiply(H, coefs))`, in as little as half the time."""
    layer, X, n_rows = H.map, H.X, H.shape[0]
    if n_rows < FEW_ROWS or not isinstance(layer, HiddenLayer) or not isinstance(X, np.ndarray):
        return leading_codes(multiply(H, coefs))
    codes = np.empty(n_rows, int)

    def fill(rows: slice) -> None:
        outputs, doubtful = estimate(X[rows])
        if doubtful.any():
            outputs[doubtful] = multiply(Features(layer, X[rows][doubtful]), coefs)
        codes[rows] = leading_codes(outputs)

    with borrowed_cores():
        estimate = _estimator(layer, coefs)
        if estimate(X[:: n_rows // TRIAL_ROWS])[1].mean() > 0.25:
            return leading_codes(multiply(H, coefs))
        wide = X.shape[1] > layer.width  # a block is then mostly its scaled rows, in float64
        spread(fill, row_blocks(H, dtype=float if wide else np.float32))
    return codes


def _estimator(layer: HiddenLayer, coefs: np.ndarray) -> Callable[[np.ndarray], Pair]:
    """What gives some rows' outputs from float32, and whether each row's label is in doubt."""
    scale, _ = layer.scale_and_shift
    # A sum of n products is off by at most n roundings of their sizes. No activation is steeper
    # than 1, or larger than both 1 and its sum, which is at most |z| |w|.
    errors = (sum(layer.matrix.shape) + 20) * scale * (ROUNDING * np.abs(coefs) + TINY)
    at_least = errors.sum(axis=0).max()
    for_each_norm = (np.sqrt(np.einsum("ij,ij->j", layer.matrix, layer.matrix)) @ errors).max()
    rounded = replace(layer, matrix=layer.matrix.astype(np.float32))

    @np.errstate(over="ignore", invalid="ignore")  # such a row is in doubt
    def estimate(X: np.ndarray) -> Pair:
        terms = layer.terms(X, float).astype(np.float32)
        Z = np.empty((len(X), layer.width), np.float32)
        rounded.activate(terms, Z)
        outputs = cheap_outputs(layer, Z, coefs)
        bound = at_least + for_each_norm * np.sqrt(np.vecdot(terms, terms))
        margins = _margins(outputs)
        return outputs, ~((margins > 2 * bound) & (margins < np.inf))

    return estimate


def _margins(outputs: np.ndarray) -> np.ndarray:
    """By how much the leading class leads."""
    if outputs.shape[1] == 1:
        return 2 * np.abs(outputs[:, 0])
    ordered = np.sort(outputs, axis=1)
    return ordered[:, -1] - ordered[:, -2]
