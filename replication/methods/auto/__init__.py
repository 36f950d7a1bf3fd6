"""An ELM with nothing to tune: class weights, an ensemble, and leave-one-out in closed form."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.utils import check_random_state

from replication.core.base import signed_targets
from replication.core.features import Features
from replication.core.groups import Grouping
from replication.core.memory import check_memory
from replication.core.rows import row_blocks
from replication.core.seeds import Seed
from replication.core.threads import spread
from replication.methods.auto.base import CalibratedBase
from replication.methods.auto.members import MAX_INPUTS, Design, Member, Views

MEMBERS = [
    Design("values", "step", 2, 2),
    Design("values", "step", 2, 4),
    Design("values", "step", None, 2),
    Design("values", "bump", 2, 2),
    Design("values", "bump", 2, 8),
    Design("values", "bump", 3, 1.5),
    Design("values", "bump", None, 1),
    Design("ranks", "step", 2, 2),
    Design("ranks", "bump", 2, 2),
    Design("ranks", "bump", None, 2),
]
CS = 0.1 * 5.0 ** np.arange(11)  # for row weights that sum to 1
BALANCE = 2 / 3  # a row weighs its class's size to minus this; full balance ranks rows less well
NODES = 64, 512  # fewest and most in a member
WHOLE_H = 2**21  # cells up to which H is kept between the two passes over it


class AutoELMClassifier(CalibratedBase):
    """Ten small ELMs that tune themselves, for tables with rare classes.

    Its probabilities are calibrated at the training rows' class shares. `predict` gives the label
    of least expected cost, which by default is not always the likeliest one.

    Parameters
    ----------
    costs : "balanced", "equal" or dict
        The cost of missing a row of each class. "balanced" is 1 over the class's share, so a rare
        class matters as much as a common one. "equal" gives the likeliest class. A class that a
        dict leaves out costs 1. Costs change only the labels and `decision_function`.
    random_state : int, RandomState or None
        Seed of the hidden nodes.

    Attributes
    ----------
    classes_ : the labels, sorted: the order of every array's columns.
    class_count_ : the training rows of each class.
    loo_proba_ : each training row's probabilities, from the ridge fits without it and its group
        or copies.

    References
    ----------
    The method is this project's own. The notebook 06_head_to_head describes and tests it.

    Examples
    --------
    >>> random = np.random.default_rng(0)
    >>> y = np.repeat(["well", "ill"], [950, 50])
    >>> X = random.normal(2.0 * (y == "ill"))[:, None]
    >>> model = AutoELMClassifier(random_state=0).fit(X, y)
    >>> model.predict_proba(X).mean(axis=0).round(2).tolist()
    [0.05, 0.95]
    >>> model.predict([[1.7]]).item(), model.set_params(costs="equal").predict([[1.7]]).item()
    ('ill', 'well')
    """

    def __init__(
        self, *, costs: Mapping[Any, float] | str = "balanced", random_state: Seed = None
    ) -> None:
        self.costs = costs
        self.random_state = random_state

    def _fit_outputs(
        self, X: np.ndarray, codes: np.ndarray, grouping: Grouping, shares: list[np.ndarray]
    ) -> np.ndarray:
        """Each way to leave rows out gets its own penalties, and so its own β for each member."""
        weights, evidence = _weights_and_evidence(codes, np.ones(len(codes)))
        n_nodes = int(np.clip(4 * np.sqrt(evidence), *NODES))
        _check_memory(X, n_nodes, len(self.classes_), len(shares))
        targets = signed_targets(codes, len(self.classes_))
        judges = [_weights_and_evidence(codes, own) for own in shares]
        self._views, views = Views.learn(X, weights)
        self._members: list[tuple[str, Member]] = []
        self._coefs: list[list[np.ndarray]] = [[] for _ in shares]
        outputs = np.zeros((len(shares), *targets.shape))
        random = check_random_state(self.random_state)
        for design in MEMBERS:
            Z = views[design.view]
            centres = Z[random.choice(len(Z), n_nodes, p=weights)]
            member = Member.draw(design, centres, len(Z), random)
            self._members.append((design.view, member))
            H = Features(member, Z) if len(Z) * member.width > WHOLE_H else Features.of(member(Z))
            path, left_out = grouping.leave_out(H, targets, weights, CS)
            for way, own in enumerate(left_out):
                parts = _mix(own, targets, *judges[way]) / len(MEMBERS)
                self._coefs[way].append(np.einsum("lck,c->lk", path.coefs, parts))
                outputs[way] += np.einsum("nck,c->nk", own, parts)
        return outputs

    def _outputs(self, rows: np.ndarray, way: int) -> np.ndarray:
        def of_block(block: slice) -> None:
            views = self._views(rows[block])
            parts = zip(self._members, self._coefs[way], strict=True)
            found = [member(views[view]) @ coefs for (view, member), coefs in parts]
            outputs[block] = np.sum(found, axis=0)

        outputs = np.empty((len(rows), self._coefs[way][0].shape[1]))
        spread(of_block, row_blocks(rows, 1024))
        return outputs


def _weights_and_evidence(codes: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, float]:
    """Row weights that sum to 1, and the rows outside the largest class, which limit a fit."""
    counts = np.bincount(codes, shares)
    weights = shares * counts[codes] ** -BALANCE
    return weights / weights.sum(), counts.sum() - counts.max()


def _mix(
    left_out: np.ndarray, targets: np.ndarray, weights: np.ndarray, evidence: float
) -> np.ndarray:
    """The part that each value of C has in a member, by the squared hinge loss of its outputs.

    The more evidence, the nearer that is to taking the best C, which on a few rare rows is luck.
    """
    shortfall = (1 - targets[:, None] * left_out).clip(min=0)
    loss = weights @ np.einsum("nck,nck->nc", shortfall, shortfall)
    return softmax(-evidence / 4 * np.log(loss + 1e-9))


def _check_memory(X: np.ndarray, n_nodes: int, n_classes: int, n_ways: int) -> None:
    n_rows, n_features = X.shape
    order = min(n_rows, n_nodes + min(n_features, MAX_INPUTS))
    paths = (
        3 * n_ways * (n_rows + n_nodes + n_features) * len(CS) * (n_classes if n_classes > 2 else 1)
    )
    check_memory(
        f"A fit to {n_rows:,} rows of {n_features:,} columns and {n_classes:,} classes",
        (5 * n_rows + 10 * n_nodes) * n_features + paths + 4 * order**2,
        "Take a sample of the rows." if n_classes < n_nodes else "Is y an identifier?",
    )
