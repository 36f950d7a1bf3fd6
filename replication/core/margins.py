"""The leading class of each row, from float32 products wherever their rounding cannot change it."""

import numpy as np

from replication.core.features import Features
from replication.core.layer import HiddenLayer
from replication.core.products import multiply
from replication.core.rows import row_blocks
from replication.core.threads import borrowed_cores, spread

FEW_ROWS = 200  # for which preparing the bound takes longer than float32 saves
USEFUL_BOUNDS = 1e-30, 0.1  # under these β is too small for float32, and over them few are sure
ROUNDING = np.finfo(np.float32).eps / 2


def leading_codes(outputs: np.ndarray) -> np.ndarray:
    """The column of each row's largest output. A lone column is the lead of class 1 over 0."""
    return (outputs[..., 0] > 0).astype(int) if outputs.shape[-1] == 1 else outputs.argmax(axis=-1)


def predict_codes(H: Features, coefs: np.ndarray) -> np.ndarray:
    """`leading_codes(multiply(H, coefs))`, in about half the time."""
    layer, n_rows = H.map, H.shape[0]
    if n_rows < FEW_ROWS or not isinstance(layer, HiddenLayer) or not isinstance(H.X, np.ndarray):
        return leading_codes(multiply(H, coefs))
    codes, (scale, shift) = np.empty(n_rows, int), layer.scale_and_shift
    # A sum of n products is off by at most n roundings of their sizes.
    # No activation is steeper than 1, or larger than both 1 and its sum, which is at most |z| |w|.
    errors = (sum(layer.matrix.shape) + 20) * ROUNDING * scale * np.abs(coefs)
    at_least = errors.sum(axis=0).max()
    for_each_norm = (np.sqrt(np.einsum("ij,ij->j", layer.matrix, layer.matrix)) @ errors).max()
    if not USEFUL_BOUNDS[0] < at_least < USEFUL_BOUNDS[1]:
        return leading_codes(multiply(H, coefs))

    def fill(rows: slice) -> None:
        with np.errstate(over="ignore", invalid="ignore"):  # such a row is in doubt
            terms = layer.terms(H.X[rows], float).astype(np.float32)
            Z = np.empty((len(terms), layer.width), np.float32)
            layer.activate(terms, Z)
            outputs = scale * (Z @ coefs.astype(np.float32) + shift * coefs.sum(axis=0))
            bound = at_least + for_each_norm * np.sqrt(np.vecdot(terms, terms))
            doubtful = np.flatnonzero(~(_margins(outputs) > 2 * bound))
        if len(doubtful):
            outputs[doubtful] = multiply(Features(layer, H.X[rows][doubtful]), coefs)
        codes[rows] = leading_codes(outputs)

    with borrowed_cores():
        spread(fill, row_blocks(H))
    return codes


def _margins(outputs: np.ndarray) -> np.ndarray:
    """By how much the leading class leads."""
    if outputs.shape[1] == 1:
        return 2 * np.abs(outputs[:, 0])
    ordered = np.sort(outputs, axis=1)
    return ordered[:, -1] - ordered[:, -2]
