"""From a model's left-out outputs to probabilities, labels of least cost, and prediction sets."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from replication.core.groups import Grouping
from replication.core.sets import Answers, SetsMixin
from replication.core.settings import check_by_class
from replication.core.threads import borrowed_cores
from replication.core.validation import all_or_nothing, check_classes, check_training_rows
from replication.methods.auto.calibration import Logistic
from replication.storage import Stamped


class CalibratedBase(SetsMixin, Stamped, ClassifierMixin, BaseEstimator):
    """A subclass gives `_fit_outputs` and `_outputs`. `core.groups` explains the ways."""

    costs: Mapping[Any, float] | str

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit the model, and calibrate it on outputs for rows that were left out.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_columns)
            The training rows. They must be dense numbers, with no missing cells.
        y : array-like of shape (n_rows,)
            The labels, of two or more classes.
        groups : array-like of shape (n_rows,) or None
            The group of each row, such as its patient. See `ConformalELMClassifier.fit`.
        """
        with all_or_nothing(self), borrowed_cores():
            rows, labels, _ = check_training_rows(self, X, y, None)
            self.classes_, codes = check_classes(labels)
            self.class_count_ = np.bincount(codes)
            self._log_costs()  # so that bad ones are refused before the work
            grouping = Grouping.of(rows, codes, groups)
            shares = grouping.shares(codes)
            outputs = self._fit_outputs(rows, codes, grouping, shares)
            ways = range(len(shares))  # to leave rows out; each has its own logistic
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
        """Return the calibrated probability of each class, for each row of `X`.

        The probabilities assume that the classes have the same shares as in the training rows.
        """
        return self._proba(self._log_likelihoods(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the label of least expected cost, for each row of `X`.

        This is the class with the largest product of probability and cost.
        """
        return self._labels(self._log_likelihoods(X))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the scores that `predict` compares, for each row of `X` and each class.

        The products of probability and cost are scaled to sum to 1, and a score is the logarithm
        of one of them. With two classes there is one number for each row: the second class's score
        minus the first's.
        """
        stakes = self._log_likelihoods(X) + self._log_costs()
        return stakes[:, 1] - stakes[:, 0] if stakes.shape[1] == 2 else log_softmax(stakes, axis=1)

    def _fit_outputs(
        self, X: np.ndarray, codes: np.ndarray, grouping: Grouping, shares: list[np.ndarray]
    ) -> np.ndarray:
        """Fit. For each way, a row of outputs for each training row, from a fit without it."""
        raise NotImplementedError

    def _outputs(self, rows: np.ndarray, way: int) -> np.ndarray:
        raise NotImplementedError

    def _evaluate(self, rows: np.ndarray, ways: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The logits, which give the sets, and the log-likelihoods, which give all else."""
        logits, likelihoods = np.empty((2, len(rows), len(self.classes_)))
        with borrowed_cores():
            for way in (used := np.unique(ways)):
                own = ways == way if len(used) > 1 else slice(None)  # a slice copies no rows
                logits[own] = self._logistics[way].logits(self._outputs(rows[own], way))
                likelihoods[own] = self._logistics[way].likelihoods(logits[own])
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
