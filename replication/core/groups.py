"""Which rows are left out together: a user's groups, or else the copies of one row.

A left-out row stands in for a new row, so the fit must know no more of it than of a new one. Of a
new row it knows no copy, unless rows repeat by nature. No rule tells such repeats from copies that
were made by accident or by oversampling, but a new row shows which case it is. So a table with
copies is left out in two ways:

0. each row with its copies, for new rows that the training table lacks;
1. each row alone, for new rows that repeat a training row.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse

from replication.core.features import Features
from replication.core.leave_out import RidgePath, ridge_path
from replication.core.rows import BLOCK_BYTES, Rows, row_blocks

NO_ROWS = np.empty(0, np.uint64)


@dataclass(frozen=True)
class Grouping:
    groups: np.ndarray | None  # each row's, numbered from 0; None if every row is alone
    known: np.ndarray  # if the groups are copies, each one's fingerprint; else empty

    @classmethod
    def of(cls, X: Rows, groups: ArrayLike | None) -> "Grouping":
        if groups is None:
            numbers, known = pd.factorize(_fingerprints(X), sort=True)
        else:
            numbers, known = number_groups(groups, X.shape[0]), NO_ROWS
        return cls(numbers, known) if numbers.max() + 1 < len(numbers) else cls(None, NO_ROWS)

    def leave_out(
        self, H: Features, T: np.ndarray, weights: np.ndarray, Cs: np.ndarray
    ) -> tuple[RidgePath, list[np.ndarray]]:
        """The fit, and the left-out outputs (N x len(Cs) x k) in each way."""
        if self.groups is None or not self.known.size:
            path = ridge_path(H, T, weights, Cs)
            return path, [path.left_out(self.groups)]
        # Copies are one row with their summed weight and their mean target: the same fit.
        own, totals = self.groups, np.bincount(self.groups, weights)
        shares, one_row = weights / totals[own], np.empty(len(totals), int)
        one_row[own] = np.arange(len(own))
        means = csr_array((shares, (own, np.arange(len(own))))) @ T
        path = ridge_path(Features(H.map, H.X[one_row]), means, totals, Cs)
        residuals, slack = path.residuals_and_slack()
        together = (means[:, None] - residuals / slack[:, :, None])[own]
        # A copy has its share of the merged row's leverage.
        own_slack = (1 - shares)[:, None] + shares[:, None] * slack[own]
        alone = T[:, None] - ((T - means[own])[:, None] + residuals[own]) / own_slack[:, :, None]
        return path, [together, alone]

    def shares(self, codes: np.ndarray) -> list[np.ndarray]:
        """Each row's share in each way, so that a group's rows of one class add up to 1."""
        alone = np.ones(len(codes))
        if self.groups is None:
            return [alone]
        cells = pd.factorize(self.groups * (codes.max() + 1) + codes)[0]
        together = 1 / np.bincount(cells)[cells]
        return [together, alone] if self.known.size else [together]


def ways_for(X: Rows, known: np.ndarray) -> np.ndarray:
    """The number of the way that suits each new row, given a `Grouping`'s known rows."""
    if not known.size:
        return np.zeros(X.shape[0], int)
    keys = _fingerprints(X)
    return (known.take(known.searchsorted(keys), mode="clip") == keys).astype(int)


def count_distinct(X: Rows) -> int:
    return len(pd.unique(_fingerprints(X)))


def number_groups(groups: ArrayLike, n_rows: int) -> np.ndarray:
    # In a list of words, NumPy would turn NaN into the word "nan".
    names = np.asarray(groups, dtype=object if isinstance(groups, list | tuple) else None)
    if names.shape != (n_rows,):
        raise ValueError(f"groups needs one value for each of {n_rows} rows; got {names.shape}.")
    numbers, distinct = pd.factorize(names)
    if numbers.min() < 0:
        raise ValueError(
            f"groups is missing (NaN or None) in row {numbers.argmin()}. Give such a row a group "
            "of its own."
        )
    if len(distinct) < 2:
        raise ValueError("groups holds only one group, so no row is left when it is left out.")
    return numbers


def _fingerprints(X: Rows) -> np.ndarray:
    """A 64-bit number for each row. It is stored, so it depends on the values and nothing else."""
    factors = _mix(np.arange(1, X.shape[1] + 1, dtype=np.uint64)) | np.uint64(1)

    def mixed(cells: np.ndarray) -> np.ndarray:
        return _mix(np.add(cells, 0.0, dtype=float).view(np.uint64))  # adding 0 turns -0 into 0

    if issparse(X):
        return csr_array((mixed(X.data), X.indices, X.indptr), X.shape) @ factors
    blocks = row_blocks(X, max(BLOCK_BYTES // (32 * X.shape[1]), 1))
    return np.concatenate([mixed(X[rows]) @ factors for rows in blocks])


def _mix(bits: np.ndarray) -> np.ndarray:
    """Scramble in place, one to one. Zero stays zero, so a sparse row equals its dense form."""
    for odd in (0x9E3779B97F4A7C15, 0xD1B54A32D192ED03):
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(odd)
    bits ^= bits >> np.uint64(32)
    return bits
