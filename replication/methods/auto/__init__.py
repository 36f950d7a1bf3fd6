"""An ELM with nothing to tune: class weights, an ensemble, and leave-one-out in closed form."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state

from replication.core.base import signed_targets
from replication.core.features import Features
from replication.core.groups import Grouping
from replication.core.memory import check_memory
from replication.core.rows import row_blocks
from replication.core.seeds import Seed
from replication.core.sets import Answers, SetsMixin
from replication.core.settings import check_by_class
from replication.core.threads import borrowed_cores, spread
from replication.core.validation import all_or_nothing, check_classes, check_training_rows
from replication.methods.auto.calibration import Logistic
from replication.methods.auto.members import MAX_INPUTS, Design, Member, Views
from replication.storage import Stamped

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


class AutoELMClassifier(SetsMixin, Stamped, ClassifierMixin, BaseEstimator):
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

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit the members, and calibrate on the mean of their left-out outputs.

        A row is left out with its whole group, such as a patient's other visits. Without `groups`,
        it is left out with its copies.
        """
        with all_or_nothing(self), borrowed_cores():
            rows, labels, _ = check_training_rows(self, X, y, None)
            self.classes_, codes = check_classes(labels)
            self.class_count_ = np.bincount(codes)
            self._log_costs()  # so that bad ones are refused before the work
            grouping = Grouping.of(rows, codes, groups)
            shares = grouping.shares(codes)
            self._coefs, outputs = self._fit_members(rows, codes, grouping, shares)
            ways = range(len(shares))  # to leave rows out; each has its own penalties and logistic
            self._logistics = [
                Logistic.fit(outputs[way], codes, shares[way], grouping.copies and way == 0)
                for way in ways
            ]
            logits = [self._logistics[way].logits(outputs[way]) for way in ways]
            self.loo_proba_ = self._proba(self._logistics[0].likelihoods(logits[0]))
            scores = [log_softmax(way, axis=1)[np.arange(len(codes)), codes] for way in logits]
            self._calibrate(scores, codes, grouping, per_class=True)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Probabilities for rows whose classes have the same shares as in training."""
        return self._proba(self._log_likelihoods(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the largest probability times cost: the label of least expected cost."""
        return self._labels(self._log_likelihoods(X))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The logarithm of each class's share of that product; of two, the second's lead."""
        stakes = self._log_likelihoods(X) + self._log_costs()
        return stakes[:, 1] - stakes[:, 0] if stakes.shape[1] == 2 else log_softmax(stakes, axis=1)

    def _fit_members(
        self, X: np.ndarray, codes: np.ndarray, grouping: Grouping, shares: list[np.ndarray]
    ) -> tuple[list[list[np.ndarray]], np.ndarray]:
        """For each way to leave rows out: the members' β, and their mean left-out outputs."""
        weights, evidence = _weights_and_evidence(codes, np.ones(len(codes)))
        n_nodes = int(np.clip(4 * np.sqrt(evidence), *NODES))
        _check_memory(X, n_nodes, len(self.classes_), len(shares))
        targets = signed_targets(codes, len(self.classes_))
        judges = [_weights_and_evidence(codes, own) for own in shares]
        self._views, views = Views.learn(X, weights)
        self._members: list[tuple[str, Member]] = []
        coefs: list[list[np.ndarray]] = [[] for _ in shares]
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
                coefs[way].append(np.einsum("lck,c->lk", path.coefs, parts))
                outputs[way] += np.einsum("nck,c->nk", own, parts)
        return coefs, outputs

    def _evaluate(self, rows: np.ndarray, ways: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The logits, which give the sets, and the log-likelihoods, which give all else."""
        logits, likelihoods = np.empty((2, len(rows), len(self.classes_)))

        def fill(block: slice) -> None:
            for way in np.unique(ways[block]):
                views = self._views(rows[block][own := ways[block] == way])
                parts = zip(self._members, self._coefs[way], strict=True)
                outputs = [member(views[view]) @ coefs for (view, member), coefs in parts]
                logits[block][own] = found = self._logistics[way].logits(np.sum(outputs, axis=0))
                likelihoods[block][own] = self._logistics[way].likelihoods(found)

        with borrowed_cores():
            spread(fill, row_blocks(rows, 1024))
        return logits, likelihoods

    def _answers(self, rows: np.ndarray, ways: np.ndarray) -> Answers:
        logits, likelihoods = self._evaluate(rows, ways)
        p = self._p_values(log_softmax(logits, axis=1) + 1e-9, ways)  # so that ties count
        return Answers(self._labels(likelihoods), p, self._proba(likelihoods))

    def _log_likelihoods(self, X: ArrayLike) -> np.ndarray:
        return self._evaluate(*self._rows_and_ways(X))[1]

    def _proba(self, log_likelihoods: np.ndarray) -> np.ndarray:
        return softmax(log_likelihoods + np.log(self.class_count_), axis=1)  # Bayes' rule

    def _labels(self, log_likelihoods: np.ndarray) -> np.ndarray:
        return self.classes_[(log_likelihoods + self._log_costs()).argmax(axis=1)]

    def _log_costs(self) -> np.ndarray:
        """The logarithm of each class's cost times its rows."""
        if isinstance(self.costs, Mapping):
            return np.log(check_by_class("costs", self.costs, self.classes_) * self.class_count_)
        if not isinstance(self.costs, str) or self.costs not in ("balanced", "equal"):
            raise ValueError(f"costs must be 'balanced', 'equal' or a dict; got {self.costs!r}.")
        return np.log(self.class_count_) * (self.costs == "equal")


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
