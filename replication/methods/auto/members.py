"""What a member of AutoELM is asked to fit, and the member that fits it with hidden units."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from replication.core.features import Features
from replication.core.groups import Grouping
from replication.core.products import multiply
from replication.core.rows import row_blocks
from replication.methods.auto.nodes import Nodes

CS = 4.0 ** np.arange(-3, 6)
WHOLE_H = 2**22  # cells up to which H is kept between the two passes over it


@dataclass(frozen=True)
class Table:
    """Viewed training rows, with their classes and the ways to leave them out."""

    Z: np.ndarray
    codes: np.ndarray
    n_classes: int
    grouping: Grouping
    shares: list[np.ndarray]  # what each row counts for, in each way

    def of_rows(self, rows: np.ndarray) -> Table:
        shares = [own[rows] for own in self.shares]
        grouping = self.grouping.of_rows(rows)
        return Table(self.Z[rows], self.codes[rows], self.n_classes, grouping, shares)

    @property
    def evidence(self) -> float:
        """The independent rows outside the largest class, which limit what a fit can learn."""
        return self._outside_largest_class(self.shares[0])

    def count(self, factor: float, least: int, most: int) -> int:
        """A size that grows with the root of the distinct rows outside the largest class.

        Groups do not lower it: a few large sites still show fine shapes.
        """
        distinct = self._outside_largest_class(self.shares[0] if self.grouping.copies else None)
        return int(np.clip(factor * np.sqrt(distinct), least, most))

    @property
    def damping(self) -> np.ndarray | float:
        """Factors for the rows' weights, so that a few huge groups do not outweigh all others."""
        if (groups := self.grouping.groups) is None or self.grouping.copies:
            return 1
        sizes = np.bincount(groups)
        return np.minimum(sizes.mean() / sizes[groups], 1)

    def _outside_largest_class(self, shares: np.ndarray | None) -> float:
        """The number of such rows. Each counts for its share, or for 1 if there are no shares."""
        counts = np.bincount(self.codes, shares)
        return float(counts.sum() - counts.max())


@dataclass(frozen=True)
class Task:
    table: Table
    targets: np.ndarray
    weights: np.ndarray
    loss: Callable[[np.ndarray, np.ndarray], float]  # of outputs, given the rows' shares

    def centred(self) -> tuple[np.ndarray, np.ndarray]:
        """The targets' mean and the rest. A penalty then pulls towards the mean, and not to 0."""
        mean = self.weights @ self.targets / self.weights.sum()
        return mean, self.targets - mean


@dataclass(frozen=True)
class NodeMember:
    """Ridge regression at several penalties. The fits are mixed by their left-out losses."""

    nodes: Nodes
    coefs: list[np.ndarray]  # β for each way
    mean: np.ndarray

    @classmethod
    def fit(cls, task: Task, nodes: Nodes) -> tuple[Self, np.ndarray]:
        """With the left-out outputs, as ways x rows x outputs."""
        H, (mean, targets) = Features(nodes, task.table.Z), task.centred()
        if np.prod(H.shape) <= WHOLE_H:
            H = Features.of(np.vstack([H[rows] for rows in row_blocks(H)]))
        path, left_out = task.table.grouping.leave_out(H, targets, task.weights, CS)
        coefs, outputs = [], []
        for own, shares in zip(left_out, task.table.shares, strict=True):
            losses = [task.loss(own[:, place] + mean, shares) for place in range(len(CS))]
            parts = softmax(-np.array(losses) / 4)  # with few minority rows, the best C is luck
            coefs.append(np.einsum("lck,c->lk", path.coefs, parts))
            outputs.append(np.einsum("nck,c->nk", own, parts) + mean)
        return cls(nodes, coefs, mean), np.array(outputs)

    def __call__(self, Z: np.ndarray, way: int) -> np.ndarray:
        return multiply(Features(self.nodes, Z), self.coefs[way]) + self.mean
