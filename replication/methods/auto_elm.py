"""An ELM with nothing to tune: class weights, an ensemble, and leave-one-out in closed form."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from replication.core.elm import signed_targets
from replication.core.hidden import Seed
from replication.core.memory import check_memory
from replication.core.ridge import ridge_path
from replication.core.rows import row_blocks
from replication.core.threads import borrowed_cores, spread
from replication.core.validation import (
    all_or_nothing,
    check_classes,
    check_new_rows,
    check_training_rows,
)
from replication.methods.auto_nodes import MAX_INPUTS, Design, LazyH, Nodes, Views
from replication.methods.p_values import check_significance, p_values, sets_frame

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
PRIOR = 0.1  # precision of the logistic fit's pull towards a slope of 1 and no offsets
MIN_SLOPE = 0.1  # without a signal, leave-one-out outputs point the wrong way


class AutoELMClassifier(ClassifierMixin, BaseEstimator):
    """Ten small ELMs that tune themselves, for tables with rare classes.

    Its probabilities, and so its labels, take all classes to be equally likely beforehand.

    Parameters
    ----------
    random_state : int, RandomState or None
        Seed of the hidden nodes.

    Attributes
    ----------
    classes_ : the labels, sorted: the order of every array's columns.
    class_count_ : the training rows of each class.
    loo_proba_ : each training row's probabilities from the ridge fits without it.
    """

    def __init__(self, *, random_state: Seed = None) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the members, and calibrate on the mean of their leave-one-out outputs."""
        with all_or_nothing(self), borrowed_cores():
            rows, labels, _ = check_training_rows(self, X, y, None)
            self.classes_, codes = check_classes(labels)
            self.class_count_ = counts = np.bincount(codes)
            evidence = len(codes) - counts.max()  # rare rows limit what can be learned
            n_nodes = int(np.clip(4 * np.sqrt(evidence), *NODES))
            _check_memory(len(rows), rows.shape[1], n_nodes, len(counts))
            weights = counts[codes] ** -BALANCE
            weights /= weights.sum()
            targets = signed_targets(codes, len(counts))

            self._views, views = Views.learn(rows, weights)
            random, outputs = check_random_state(self.random_state), np.zeros(targets.shape)
            self._members: list[tuple[str, Nodes, np.ndarray]] = []
            for design in MEMBERS:
                Z = views[design.view]
                nodes = Nodes.draw(
                    design, Z[random.choice(len(Z), n_nodes, p=weights)], len(Z), random
                )
                coefs, left_out = _fit_member(LazyH(nodes, Z), targets, weights, evidence)
                self._members.append((design.view, nodes, coefs / len(MEMBERS)))
                outputs += left_out / len(MEMBERS)

            self._slope, self._offsets = _fit_logistic(_per_class(outputs), codes)
            logits = self._calibrated(outputs)
            self.loo_proba_ = softmax(logits, axis=1)
            scores = log_softmax(logits, axis=1)
            self._calibration = [scores[codes == j, j] for j in range(len(counts))]
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Probabilities under equal class priors. For others, multiply by them and normalise."""
        return softmax(self._logits(X), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the largest probability."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Log-probabilities or, for two classes, the log-odds of `classes_[1]`."""
        logits = self._logits(X)
        return logits[:, 1] - logits[:, 0] if logits.shape[1] == 2 else log_softmax(logits, axis=1)

    def predict_pvalues(self, X: ArrayLike) -> np.ndarray:
        """Each probability's rank among the leave-one-out ones of that class's training rows."""
        return self._p_values(self._logits(X))

    def predict_set(self, X: ArrayLike, *, significance: float = 0.05) -> np.ndarray:
        """Whether each class is in each row's set. Each class is missed at about that rate."""
        check_is_fitted(self)
        check_significance(significance, self.classes_, self.class_count_)
        return self.predict_pvalues(X) > significance

    def predict_frame(self, X: ArrayLike, *, significance: float = 0.05) -> pd.DataFrame:
        """Each row's label, its set and its probabilities, under the classes' own names."""
        check_is_fitted(self)
        check_significance(significance, self.classes_, self.class_count_)
        logits = self._logits(X)
        sets, proba = self._p_values(logits) > significance, softmax(logits, axis=1)
        return sets_frame(X, self.classes_, self.classes_[proba.argmax(1)], sets, "proba", proba)

    def _logits(self, X: ArrayLike) -> np.ndarray:
        rows = check_new_rows(self, X)
        outputs = np.empty((len(rows), self._members[0][2].shape[1]))

        def fill(block: slice) -> None:
            views = self._views(rows[block])
            outputs[block] = sum(nodes(views[view]) @ coefs for view, nodes, coefs in self._members)

        with borrowed_cores():
            spread(fill, row_blocks(rows, 1024))
        return self._calibrated(outputs)

    def _p_values(self, logits: np.ndarray) -> np.ndarray:
        scores = log_softmax(logits, axis=1).T
        return np.column_stack([*map(p_values, self._calibration, scores + 1e-9)])  # ties count

    def _calibrated(self, outputs: np.ndarray) -> np.ndarray:
        return self._slope * _per_class(outputs) + self._offsets


def _fit_member(
    H: LazyH, targets: np.ndarray, weights: np.ndarray, evidence: int
) -> tuple[np.ndarray, np.ndarray]:
    """β and the leave-one-out outputs, averaged over the values of C by their squared hinge loss.

    The more evidence, the nearer that is to taking the best C, which on a few rare rows is luck.
    """
    small = H.shape[0] * H.shape[1] <= WHOLE_H
    coefs, left_out = ridge_path(H[:] if small else H, targets, weights, CS)
    shortfall = (1 - targets[:, None] * left_out).clip(min=0)
    loss = weights @ np.einsum("nck,nck->nc", shortfall, shortfall)
    shares = softmax(-evidence / 4 * np.log(loss + 1e-9))
    return np.einsum("lck,c->lk", coefs, shares), np.einsum("nck,c->nk", left_out, shares)


def _fit_logistic(outputs: np.ndarray, codes: np.ndarray) -> tuple[float, np.ndarray]:
    """One slope and an offset a class, from a fit in which every class weighs the same."""
    counts = np.bincount(codes)
    # Left out, a class's only row looks like any other class's, and would claim their rows.
    shares = np.where((counts > 1) | (len(counts) == 2), 1 / counts, 1 / counts.max())[codes]
    weights = shares * shares.sum() / (shares @ shares)  # they sum to the effective number of rows
    by_class, truth = np.ascontiguousarray(outputs.T), np.arange(len(counts))[:, None] == codes
    start = np.r_[1.0, np.zeros(len(counts))]

    def loss_and_gradient(theta: np.ndarray) -> tuple[float, np.ndarray]:
        log_p = log_softmax(theta[0] * by_class + theta[1:, None], axis=0)
        errors, pull = (np.exp(log_p) - truth) * weights, theta - start
        loss = PRIOR / 2 * pull @ pull - (log_p * truth).sum(axis=0) @ weights
        return loss, PRIOR * pull + np.r_[np.vdot(errors, by_class), errors.sum(axis=1)]

    bounds = [(MIN_SLOPE, None), *[(None, None)] * len(counts)]
    theta = minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-12).x
    return theta[0], theta[1:]


def _per_class(outputs: np.ndarray) -> np.ndarray:
    return np.hstack([-outputs, outputs]) if outputs.shape[1] == 1 else outputs


def _check_memory(n_rows: int, n_features: int, n_nodes: int, n_classes: int) -> None:
    order = min(n_rows, n_nodes + min(n_features, MAX_INPUTS))
    paths = 3 * (n_rows + n_nodes + n_features) * len(CS) * (n_classes if n_classes > 2 else 1)
    check_memory(
        f"A fit to {n_rows:,} rows of {n_features:,} columns and {n_classes:,} classes",
        (5 * n_rows + 10 * n_nodes) * n_features + paths + 4 * order**2,
        "Take a sample of the rows." if n_classes < n_nodes else "Is y an identifier?",
    )
