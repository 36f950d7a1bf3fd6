"""What the trials need beside the methods themselves: scaling, tuning, timing, generated data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.preprocessing import MinMaxScaler

from replication.core.sets import p_values
from replication.methods.conformal import ConformalELMClassifier
from replication.methods.elm import ELMClassifier
from replication.methods.path import penalty_path
from replication.papers.conformal_elm.results import EXACT, JCP
from replication.study.scoring import set_scores
from replication.study.splits import Row, Split

STRESS_UNITS = [25, 50, 90, 99, 100, 101, 110, 200]
STRESS_PENALTIES = {"λ = 1": 1.0, "λ = 1e-8": 1e8}  # and the C of each

type Generated = dict[str, tuple[np.ndarray, np.ndarray]]


def scaled(split: Split) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The training rows, their classes and the test rows, scaled as the ELM scales them."""
    scaler = MinMaxScaler((-1, 1)).fit(split.X_train)
    return scaler.transform(split.X_train), split.y_train, scaler.transform(split.X_test)


def smoothed_p_values(model: ConformalELMClassifier, split: Split) -> np.ndarray:
    """A fitted model's p-values, when each test row takes a random place among its ties."""
    scores = model.conformity_scores(split.X_test)
    ties = np.random.default_rng(split.seed).random(scores.shape)
    return p_values(model.calibration_scores_, scores, ties)


def best_C(elm: ELMClassifier, split: Split, Cs: ArrayLike) -> float:
    """The C with the smallest leave-one-out squared error on the training rows."""
    path = penalty_path(elm, split.X_train, split.y_train, Cs)
    targets = 2 * np.eye(split.n_classes)[split.y_train] - 1
    misfit = path.loo_outputs - (targets[:, 1] if split.n_classes == 2 else targets)
    return path.Cs[np.argmin([np.mean(errors**2) for errors in misfit])]


def search_cost(svm: Any, split: Split, costs: Sequence[float]) -> GridSearchCV:
    """The second study's SVM. Of equally accurate costs, it takes the one nearest to 1."""
    nearest_first = sorted(costs, key=lambda C: abs(np.log10(C)))
    folds = StratifiedKFold(3, shuffle=True, random_state=split.seed)
    return GridSearchCV(svm, {f"{_prefix(split)}C": nearest_first}, cv=folds)


def search_cost_and_width(svm: Any, split: Split) -> GridSearchCV:
    """The tuned SVM of the first study's controls."""
    gamma = 1 / (split.X_train.shape[1] * scaled(split)[0].var())  # scikit-learn's default
    grid = {f"{_prefix(split)}C": [1, 10, 100], f"{_prefix(split)}gamma": [gamma / 10, gamma]}
    return GridSearchCV(svm, grid, cv=KFold(3))


def time_fits(
    fits: Mapping[str, Callable], split: Split, sizes: Sequence[int | None] = (None,)
) -> Iterator[Row]:
    """Time each `fit(split, X, y)` on the first training rows. A size of None takes all of them."""
    for size, (name, fit) in product(sizes, fits.items()):
        X, y = split.X_train[:size], split.y_train[:size]
        start = perf_counter()
        fit(split, X, y)
        yield {"method": name, "rows": len(y), "seconds": perf_counter() - start}


def stress_data(seed: int) -> Generated:
    """A pool of rows whose scale is fixed in advance, as the guarantee requires."""
    X, y = make_classification(20_000, 30, random_state=seed)
    return {"generated": (X / 3, y)}


def stress_trial(split: Split) -> Iterator[Row]:
    """The error at ε = 0.05 of the jackknife and the exact method, for each L and penalty."""
    methods = {JCP: "jackknife", EXACT: "full"}
    for L, (penalty, C), name in product(STRESS_UNITS, STRESS_PENALTIES.items(), methods):
        options: dict[str, Any] = {"class_conditional": False, "scaling": None}
        model = ConformalELMClassifier(
            L, C=C, method=methods[name], random_state=split.seed, **options
        )
        p = model.fit(split.X_train, split.y_train).predict_pvalues(split.X_test)
        error = set_scores(split.y_test, p > 0.05)["error"]
        yield {"method": name, "penalty": penalty, "n_hidden": L, "error": error}


def _prefix(split: Split) -> str:
    """With over two classes, the SVM lies inside a one-against-the-rest classifier."""
    return "" if split.n_classes == 2 else "estimator__"
