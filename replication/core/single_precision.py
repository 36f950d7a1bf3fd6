"""The normal equations from float32 products, which take half the time, where that is harmless.

A bound on their rounding is no guide: repeated rows make it hundreds of times larger than usual.
So it is measured, on a sample of the rows that is multiplied in both precisions.
"""

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from replication.core.features import Features
from replication.core.products import normal_equations
from replication.core.rows import row_blocks, sample_rows

TOLERANCE = 1e-3  # of β's size, if every block rounds like the sample. Most errors cancel instead
FEWEST_BLOCKS = 16  # or the measuring costs more than float32 saves


def solve_in_float32(
    H: Features, T: np.ndarray, weights: np.ndarray, C: float
) -> np.ndarray | None:
    """β, or None if float32 would not be right or not be faster."""
    if len(blocks := row_blocks(H, dtype=np.float32)) < FEWEST_BLOCKS:
        return None
    rows = sample_rows(weights, blocks[0].stop)
    sample = Features(H.map, H.X[rows]), T[rows], np.ones(len(rows))
    scale = len(weights) / len(rows)
    mean = weights.mean()
    weights, C = weights / mean, C * mean  # the same problem, within float32's range

    def solved(gram: np.ndarray, moments: np.ndarray, tolerance: float) -> np.ndarray | None:
        gram[np.diag_indices_from(gram)] += 1 / C
        try:
            factor = cho_factor(gram.T, lower=True, overwrite_a=True)
        except (LinAlgError, ValueError):  # rounding left it indefinite, or float32 overflowed
            return None
        coefs = cho_solve(factor, moments, check_finite=False)
        error = cho_solve(factor, moment_error - gram_error @ coefs, check_finite=False)
        sizes = np.linalg.norm([error, coefs], axis=1)  # class by class
        return coefs if np.all(sizes[0] < tolerance * sizes[1]) else None

    gram, moments = normal_equations(*sample, np.float32)
    exact_gram, exact_moments = normal_equations(*sample)
    gram_error, moment_error = scale * (gram - exact_gram), scale * (moments - exact_moments)
    # The sample's own fit shows a hopeless case early. With fewer rows, it is the more sensitive.
    if solved(scale * gram, scale * moments, 10 * TOLERANCE) is None:
        return None
    return solved(*normal_equations(H, T, weights, np.float32), TOLERANCE)
