"""The L x L system from float32 products, which take half the time, and corrections in float64.

Each correction is one pass over the rows, and multiplies the error by some rate. A bound on that
rate is no guide: repeated rows make it hundreds of times larger than usual. So it is measured, on a
probe: one more column of β, which starts at random and whose right answer is 0.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from replication.core.features import Features
from replication.core.products import misfit, normal_equations
from replication.core.rows import row_blocks, sample_rows

TOLERANCE = 1e-8  # of β's size: the error at which the corrections end
ROUGH = 1e-3  # the same for float32 input, if every block rounds like the sample. Most cancel
TRIAL_COST = 8  # the blocks whose saving pays for the trial on a sample, which uses one core
MOST_PASSES = 3
NODE_COST = 50  # operations that take as long as one unit's activation function


def solve_in_float32(
    H: Features, T: np.ndarray, weights: np.ndarray, C: float
) -> np.ndarray | None:
    """β, or None if float32 would not be right or not be faster."""
    blocks, rough_input = row_blocks(H, dtype=np.float32), H.X.dtype == np.float32
    passes = _affordable_passes(H, T, len(blocks))
    if len(blocks) < 2 * TRIAL_COST or not (passes or rough_input):
        return None
    mean = weights.mean()
    weights, C = weights / mean, C * mean  # the same problem, within float32's range
    rows = sample_rows(weights, blocks[0].stop)
    copies = np.full(len(rows), len(weights) / len(rows))
    if not (trial := _Solution.start(Features(H.map, H.X[rows]), T[rows], copies, C)):
        return None
    rate = trial.correct()
    rough = rough_input and rate < ROUGH
    rate /= np.sqrt(len(blocks))  # the blocks' errors add up like random steps
    promising = rough or rate < TOLERANCE ** (1 / (passes + 1))
    if not promising or not (solution := _Solution.start(H, T, weights, C)):
        return None
    if rough and solution.size < 2 * trial.size:  # or huge rows hid from the sample
        return solution.coefs
    first_error = 0.0
    for _ in range(2 * passes):  # which take as long as starting again in float64
        first_error = max(solution.correct(), first_error)
        if first_error * solution.probe_size < TOLERANCE:  # β's error shrinks as the probe does
            return solution.coefs
    return None


def _affordable_passes(H: Features, T: np.ndarray, n_blocks: int) -> int:
    """How many corrections take less time than float32 saves."""
    making = 2 * H.X.shape[1] + NODE_COST  # operations for each cell of H
    saving = (making + H.shape[1]) / 2 * (1 - TRIAL_COST / n_blocks)
    return min(int(saving / (making + 4 * T.shape[1])), MOST_PASSES)


@dataclass
class _Solution:
    problem: tuple[Features, np.ndarray, np.ndarray]
    C: float
    factor: np.ndarray
    size: float  # of the Gram matrix
    columns: np.ndarray  # β, and then the probe

    @classmethod
    def start(cls, H: Features, T: np.ndarray, weights: np.ndarray, C: float) -> _Solution | None:
        """None if float32 overflowed, or its rounding left the Gram matrix indefinite."""
        gram, moments = normal_equations(H, T, weights, np.float32)
        gram.flat[:: len(gram) + 1] += 1 / C
        if not np.isfinite((size := gram.trace()) + moments.sum()):
            return None
        factor, failed = lapack.dpotrf(gram.T, lower=True, overwrite_a=True)
        if failed:
            return None
        noise = np.random.default_rng(0).uniform(-1, 1, len(gram))
        columns = lapack.dpotrs(factor, np.c_[moments, size * noise], lower=True)[0]
        # Like β's error, the probe lies mostly in the weak directions, but a little in all.
        columns[:, -1] = columns[:, -1] / np.abs(columns[:, -1]).max() + noise / 30
        return cls((H, T, weights), C, factor, float(size), columns)

    @property
    def coefs(self) -> np.ndarray:
        return self.columns[:, :-1]

    @property
    def probe_size(self) -> float:
        return np.abs(self.columns[:, -1]).max()

    def correct(self) -> float:
        """Returns the share by which β changed, or what is left of the probe if that is more."""
        shortfall = misfit(*self.problem, self.columns) - self.columns / self.C
        step = lapack.dpotrs(self.factor, shortfall, lower=True)[0]
        self.columns += step
        moved, sizes = np.abs([step[:, :-1], self.coefs]).max(axis=1)
        return np.max(moved / sizes.clip(min=np.finfo(float).tiny), initial=self.probe_size)
