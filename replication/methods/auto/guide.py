"""AutoELM's first round: a quick fit to half of the rows, which shows where to look."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from replication.core.base import signed_targets
from replication.core.features import Features
from replication.core.products import column_means
from replication.methods.auto.calibration import Stack
from replication.methods.auto.local import KernelMember, Metric
from replication.methods.auto.members import NodeMember, Table, Task
from replication.methods.auto.nodes import Ramps
from replication.methods.auto.views import RANKS, VALUES

MOST_COLUMNS = 256  # that units and kernels see
USEFUL = 10  # the columns of a wide table that are expected to matter
RAMPS = 10, 36, 400  # for `Table.count`
UNIFORM = 0.25  # the share of the relevance that is not learned


class Guide(NamedTuple):
    logits: np.ndarray  # for every training row, from fits without it
    promise: np.ndarray  # the log-odds that a column matters, by a test of it alone
    importance: np.ndarray
    relevance: np.ndarray  # the importance, with some left for the columns that seem useless
    metric: Metric

    @classmethod
    def learn(
        cls, whole: Table, seen: np.ndarray, priors: np.ndarray, random: np.random.Generator
    ) -> Self:
        """From the labels of the `seen` rows alone. `priors` are the columns' starting weights."""
        task = signed_task(table := whole.of_rows(seen))
        promise = _promise(table)
        chances = expit(promise) + min(USEFUL / len(promise), 1)
        chances[np.argsort(-promise)[MOST_COLUMNS:]] = 0
        used, start = np.flatnonzero(chances), _shares(chances * priors)
        ramps = Ramps.place(table.Z, task.weights, chances, table.count(*RAMPS))
        scales = np.diag(np.sqrt(start[used]))
        additive, first = NodeMember.fit(task, ramps)
        kernels, second = KernelMember.fit(task, Metric(VALUES, used, scales), 1, random)

        outputs = np.empty((2, len(seen), task.targets.shape[1]))
        outputs[:, seen] = first[0], second[0]
        others = whole.Z[~seen]
        outputs[:, ~seen] = additive(others, 0), kernels(others, 0)
        stack = Stack.fit(outputs[:, seen], table.codes, table.shares[0], pull=0.5, total=2)

        leaves = kernels.leaves[:: -(-len(kernels.leaves) // 8)]
        parts = [kernel.gradient_products(coefs) for kernel, coefs in leaves]
        products = scales @ np.sum(parts, axis=0) @ scales
        importance = _shares(_effects(ramps, additive.coefs[0][:-1], table.Z))
        importance[used] += _shares(np.sqrt(products.diagonal()))
        importance = _shares(importance + 1e-9 * start)
        relevance = (1 - UNIFORM) * importance + UNIFORM * start
        # Half of the metric is the gradients' mean outer product, as in xRFM.
        squares = products / (products.trace() or 1) + np.diag(_shares(relevance[used] ** 2))
        metric = Metric(VALUES, used, np.linalg.cholesky(squares + 1e-9 * np.eye(len(used))))
        return cls(stack(outputs), promise, importance, relevance, metric)


def signed_task(table: Table) -> Task:
    """Targets of ±1, with the classes partly balanced, judged by the squared hinge loss."""
    targets, evidence = signed_targets(table.codes, table.n_classes), table.evidence
    weights = np.bincount(table.codes)[table.codes] ** -0.5

    def loss(outputs: np.ndarray, shares: np.ndarray) -> float:
        shortfall = np.maximum(1 - targets * outputs, 0)
        return evidence / 2 * np.log(np.sum((weights * shares) @ shortfall**2) + 1e-9)

    return Task(table, targets, table.damping * weights / weights.mean(), loss)


def _promise(table: Table) -> np.ndarray:
    """From Kruskal and Wallis's statistic, if it is ten times as large where a column matters."""
    members = (table.codes == np.unique(table.codes)[:, None]) * table.shares[0]
    counts, sums = members.sum(axis=1)[:, None], members.astype(np.float32) @ table.Z[:, RANKS]
    statistic = ((sums - counts * sums.sum(axis=0) / counts.sum()) ** 2 / counts).sum(axis=0)
    return 0.45 * statistic - (len(counts) - 1) / 2 * np.log(10) + np.log(USEFUL / len(statistic))


def _effects(ramps: Ramps, coefs: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """The standard deviation of each column's part in an additive fit."""
    means = column_means(Features(ramps, Z), np.ones(len(Z)))[:-1] / ramps.sizes
    covariances = np.minimum.outer(means, means) - np.outer(means, means)  # of steps on one column
    heights = coefs * ramps.sizes[:, None]
    terms = covariances * (heights @ heights.T) * np.equal.outer(ramps.columns, ramps.columns)
    return np.sqrt(np.bincount(ramps.columns, terms.sum(axis=1), Z.shape[2]).clip(min=0))


def _shares(values: np.ndarray) -> np.ndarray:
    return values / (values.sum() or 1)
