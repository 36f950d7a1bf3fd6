"""One member's rotation: the principal axes of random subsets of the features.

The data is held as `columns`, with a row for each feature, so that a subset is cheap to read.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_diag, csr_array

CANCELLED = 1e-6  # of its features' range: all that float32 rounding leaves on an axis
TIED = 1e-10  # of a subset's largest variance


@dataclass(frozen=True)
class Rotation:
    """The orthogonal matrix R, and the axes along which the training rows do not vary.

    Two copies of one quantity give such an axis. It holds rounding noise, which a member could
    scale up or split on, so members see 0 there.
    """

    axes: csr_array  # Rᵀ; sparse, so that time and memory stay linear in the features
    flat: np.ndarray

    def __call__(self, columns: np.ndarray) -> np.ndarray:
        """X R, as one new array."""
        rotated = self.axes @ columns
        rotated[self.flat] = 0
        return rotated.T


def fit_rotation(
    columns: np.ndarray,
    ranges: np.ndarray,
    cuts: np.ndarray,
    sample_size: int,
    rng: np.random.Generator,
) -> tuple[Rotation, np.ndarray]:
    """A new rotation, and X R. `ranges` holds each feature's; the subsets end at `cuts`."""
    order = rng.permutation(len(columns))
    blocks = [_principal_axes(columns, part, sample_size, rng) for part in np.split(order, cuts)]
    back = np.argsort(order)
    # One sparse block makes SciPy return a sparse array, where it would warn.
    diagonal = block_diag([csr_array(blocks[0]), *blocks[1:]], format="csr")
    axes = diagonal[back][:, back]  # eq. 4, in the features' own order
    rotated = axes @ columns
    flat = np.ptp(rotated, axis=1) <= CANCELLED * (abs(axes) @ ranges)
    rotated[flat] = 0
    return Rotation(axes, flat), rotated.T


def _principal_axes(
    columns: np.ndarray, subset: np.ndarray, sample_size: int, rng: np.random.Generator
) -> np.ndarray:
    """A row for each axis. They span the subset's space, whatever the rank of the sample."""
    if len(subset) == 1:
        return np.ones((1, 1))
    rows = rng.choice(columns.shape[1], sample_size, replace=False, shuffle=False)
    sample = np.array([columns[feature].take(rows) for feature in subset])
    sample -= sample.mean(axis=1, keepdims=True)
    variances, vectors = np.linalg.eigh(sample @ sample.T)
    return _settle(variances, vectors, rng).T[::-1]


def _settle(variances: np.ndarray, vectors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The same eigenvectors on any processor.

    LAPACK may give either sign, and any basis where variances tie, as those of rare categories do.
    So random directions are projected into each eigenspace, and made orthonormal there.
    """
    space = np.cumsum(np.diff(variances, prepend=variances[0]) > TIED * variances[-1])
    directions = (vectors.T @ rng.normal(size=vectors.shape)) * (space[:, None] == space)
    Q, R = np.linalg.qr(directions)
    return vectors @ (Q * np.copysign(1, R.diagonal()))
