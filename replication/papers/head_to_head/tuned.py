"""The baselines, with a search for their settings."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, StratifiedKFold, TunedThresholdClassifierCV

from replication.methods.contenders import contenders
from replication.study.scoring import QUALITY, quality, ranking_outputs


def tuned_contenders(seed: int, n_features: int, n_classes: int) -> dict[str, BaseEstimator]:
    """Five of them in a grid search and, for two classes, two with a fitted threshold.

    Each is tuned by 3-fold cross-validation within its training rows.
    """
    grids = {
        "WELM": {"C": np.logspace(-2, 4, 7)},
        "Balanced forest": {"max_features": ["sqrt", 0.6], "min_samples_leaf": [1, 3]},
        "Logistic regression": {"logisticregression__C": np.logspace(-2, 3, 6)},
        "SVM": {"svc__C": [0.1, 1, 10, 100], "svc__gamma": np.array([0.1, 1, 4]) / n_features},
        "Gradient boosting": {"max_depth": [2, None], "min_samples_leaf": [5, 20]},
    }
    models, folds = contenders(seed), StratifiedKFold(3, shuffle=True, random_state=seed)
    tuned = {
        f"{name}, tuned": GridSearchCV(
            models[name], grid, scoring=_mean_quality, cv=folds, error_score="raise"
        )
        for name, grid in grids.items()
    }
    for name in ["SVM", "Gradient boosting"] if n_classes == 2 else []:
        tuned[f"{name}, tuned threshold"] = TunedThresholdClassifierCV(
            models[name], response_method="decision_function", cv=folds
        )
    return tuned


def _mean_quality(model: Any, X: np.ndarray, y: np.ndarray) -> float:
    """The mean of the three scores that the comparison reports."""
    found = quality(y, model.predict(X), ranking_outputs(model, X, len(model.classes_)))
    return float(np.nanmean([0, *(found[metric] for metric in QUALITY)]))
