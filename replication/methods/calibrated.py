"""AutoELM's kind of answers from any classifier, through cross-validation."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_random_state

from replication.core.groups import Grouping, deal_folds
from replication.core.seeds import Seed
from replication.methods.auto.base import CalibratedBase

LARGE = 5000  # rows, above which three folds teach about as much as five
LEAST_PROBABILITY = 0.01  # a forest's 0 has no logarithm


class CalibratedClassifier(CalibratedBase):
    """Give any classifier calibrated probabilities, labels of least cost, and prediction sets.

    It has the prediction methods of `AutoELMClassifier`, and is calibrated in the same way. The
    outputs for that come from a cross-validation that keeps each group in one fold.

    Parameters
    ----------
    estimator : classifier or None
        It must have `decision_function` or `predict_proba`. `None` means logistic regression.
    costs : "balanced", "equal" or dict
        As in `AutoELMClassifier`.
    random_state : int, RandomState or None
        The seed of the folds.

    Attributes
    ----------
    estimators_ : list
        The classifier's fit for each fold. Their classes are positions in `classes_`.

    References
    ----------
    Vovk (2015), Cross-conformal predictors. Here a new row gets the fits' mean output.

    Examples
    --------
    >>> y = np.repeat(["well", "ill"], [950, 50])
    >>> X = np.random.default_rng(0).normal(2.0 * (y == "ill"))[:, None]
    >>> CalibratedClassifier(random_state=0).fit(X, y).predict_frame([[3.0]])["set"].item()
    ('ill',)
    """

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        *,
        costs: Mapping[Any, float] | str = "balanced",
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.costs = costs
        self.random_state = random_state

    def _fit_outputs(
        self, X: np.ndarray, codes: np.ndarray, grouping: Grouping, shares: list[np.ndarray]
    ) -> np.ndarray:
        model = LogisticRegression() if self.estimator is None else self.estimator
        random, n_folds = check_random_state(self.random_state), 3 if len(X) > LARGE else 5
        outputs = np.zeros((len(shares), len(X), len(self.classes_)))
        self._ensembles: list[list[Any]] = [[] for _ in shares]
        for way, ensemble in enumerate(self._ensembles):
            folds = deal_folds(codes, None if way else grouping.groups, n_folds, random)
            for test in (folds == fold for fold in np.unique(folds)):
                if np.ptp(codes[~test]):  # one class alone teaches nothing
                    ensemble.append(clone(model).fit(X[~test], codes[~test]))
                    outputs[way, test] = class_outputs(ensemble[-1], X[test], len(self.classes_))
            ensemble += [] if ensemble else [clone(model).fit(X, codes)]
        self.estimators_ = self._ensembles[0]
        return outputs

    def _outputs(self, rows: np.ndarray, way: int) -> np.ndarray:
        """A fit to all rows would have another scale than the outputs that were calibrated."""
        parts = [class_outputs(model, rows, len(self.classes_)) for model in self._ensembles[way]]
        return np.mean(parts, axis=0)


def class_outputs(model: Any, X: np.ndarray, n_classes: int) -> np.ndarray:
    """A column for each class number. A class that the model never saw gets the row's lowest."""
    if hasattr(model, "decision_function"):
        seen = model.decision_function(X)
    else:
        seen = np.log(model.predict_proba(X) + LEAST_PROBABILITY)
    seen = np.c_[-seen, seen] / 2 if seen.ndim == 1 else seen
    outputs = np.repeat(seen.min(axis=1, keepdims=True), n_classes, axis=1)
    outputs[:, model.classes_] = seen
    return outputs
