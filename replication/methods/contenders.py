"""The classifiers of the head-to-head, each set up as is advised for imbalanced data."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier
from imblearn.pipeline import make_pipeline
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils import compute_sample_weight

from replication.core.base import leading_labels
from replication.core.rows import Rows
from replication.core.sets import Answers
from replication.methods.auto import AutoELMClassifier
from replication.methods.boosting import BoostedELMClassifier
from replication.methods.conformal import ConformalELMClassifier
from replication.methods.csd import CSDELMClassifier
from replication.methods.elm import ELMClassifier
from replication.methods.fcm import FCMUnderSampler
from replication.methods.rotation import RotationEnsembleClassifier
from replication.methods.trees import TREES, TreeModel, check_installed

GENERAL = ["AutoELM", *TREES]
TIE_BREAK = 1e-13  # too small to reorder p-values that differ, up to a million rows a class
SVM_ROWS = 10_000  # its time grows with the square of the rows, or faster


def contenders(seed: int, n_rows: int = 0) -> dict[str, BaseEstimator]:
    """Return the eleven untuned classifiers of the head-to-head, each set up for imbalanced data.

    Parameters
    ----------
    seed : int
        The `random_state` of every classifier that needs one.
    n_rows : int
        The number of training rows. Above 10,000 the SVM is left out, because it would be slow.

    Returns
    -------
    dict
        The unfitted classifiers by name. Seven are ELMs: "AutoELM", "WELM", "CSD-ELM", "FCM-ELM",
        "Boosted OS-ELM", "R-ELM-C" and "ELM-JCP per class". The others are "Balanced forest",
        "Logistic regression", "SVM" and "Gradient boosting".
    """
    seeded: dict[str, Any] = {"random_state": seed}
    balanced: dict[str, Any] = {"class_weight": "balanced"}
    models = {
        "AutoELM": AutoELMClassifier(**seeded),
        "WELM": ELMClassifier(**balanced, **seeded),
        "CSD-ELM": CSDELMClassifier(**seeded),
        "FCM-ELM": make_pipeline(FCMUnderSampler(**seeded), ELMClassifier(**seeded)),
        "Boosted OS-ELM": _BalancedBoosting(**seeded),
        "R-ELM-C": RotationEnsembleClassifier(ELMClassifier(scaling=None, **balanced), **seeded),
        "ELM-JCP per class": _LargestPValue(**seeded),
        "Balanced forest": BalancedRandomForestClassifier(**seeded),
        "Logistic regression": make_pipeline(
            StandardScaler(), LogisticRegression(max_iter=5000, **balanced)
        ),
        "SVM": make_pipeline(StandardScaler(), SVC(**balanced)),
        "Gradient boosting": HistGradientBoostingClassifier(**balanced, **seeded),
    }
    if n_rows > SVM_ROWS:
        del models["SVM"]
    return models


def general_contenders(seed: int, names: Sequence[str]) -> dict[str, Any]:
    """Those of `GENERAL` that are named. Nothing tells them of an imbalance."""
    check_installed(names)
    auto = AutoELMClassifier(random_state=seed)
    return {name: auto if name == "AutoELM" else TreeModel(name, seed) for name in names}


class _BalancedBoosting(BoostedELMClassifier):
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: None = None) -> Self:  # type: ignore[override]
        return super().fit(X, y, compute_sample_weight("balanced", y))


class _LargestPValue(ConformalELMClassifier):
    """Predicts by the per-class p-values, since its ELM has no weights to help a minority class."""

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        return self._decision(*self._evaluate(*self._rows_and_ways(X)))

    def _answers(self, rows: Rows, ways: np.ndarray) -> Answers:
        outputs, p = self._evaluate(rows, ways)
        return Answers(leading_labels(self.classes_, self._decision(outputs, p)), p)

    def _decision(self, outputs: np.ndarray, p: np.ndarray) -> np.ndarray:
        return self._shaped(p + TIE_BREAK * np.tanh(outputs))
