"""Scores for imbalanced classes. What a fold cannot define is NaN, never 0 or 1."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import roc_curve
from sklearn.utils.validation import has_fit_parameter

from replication.class_pairs import scores_pairs
from replication.study.splits import Row, Split

QUALITY = {"gmean": "G-mean", "auc": "ROC AUC", "ap": "average precision"}


def quality(truth: np.ndarray, predicted: np.ndarray, outputs: np.ndarray) -> dict[str, float]:
    """With three classes or more, AUC and precision are means of each class against the rest."""
    n_classes = outputs.shape[1]
    areas = [curve_areas(truth == k, outputs[:, k]) for k in range(n_classes == 2, n_classes)]
    found = {name: float(s) for name, s in label_scores(truth, predicted, n_classes).items()}
    return found | dict(zip(["auc", "ap"], np.mean(areas, axis=0), strict=True))


def scores(method: str, model: Any, split: Split, judge: Callable[..., Row] = quality) -> Row:
    """Fit a classifier on a split's training rows, and score it on the test rows.

    Parameters
    ----------
    method : str
        The classifier's name in the results.
    model : estimator
        The classifier, which is fitted in place. It gets the split's groups if `fit` takes them.
    split : Split
        The rows to learn from and to test on.
    judge : callable, optional
        A function that gives a dict of other scores. It takes the true classes, the predicted
        classes, and the model's outputs with a column for each class.

    Returns
    -------
    dict
        One row of results. By default it has `method`, the scores of `label_scores`, ROC AUC
        (`auc`) and average precision (`ap`). With three classes or more, these two are means of
        each class against the rest. A score that the split cannot define is NaN.

        `seconds` is the time that `fit` took. `total_seconds` adds the time to label the test rows.
    """
    with split.trying(method):
        groups, start = groups_for(model, split.groups_train), perf_counter()
        model.fit(split.X_train, split.y_train, **groups)
        seconds = perf_counter() - start
        predicted = np.ravel(model.predict(split.X_test))
        times = {"seconds": seconds, "total_seconds": perf_counter() - start}
        if not np.isin(predicted, range(split.n_classes)).all():
            raise ValueError(f"predict gave {np.unique(predicted)[:5]}, but classes count from 0.")
        outputs, seen = np.zeros((len(predicted), split.n_classes)), np.unique(split.y_train)
        outputs[:, seen] = ranking_outputs(model, split.X_test, len(seen))
        return {"method": method, **judge(split.y_test, predicted, outputs), **times}


def groups_for(model: Any, groups: np.ndarray | None) -> dict[str, np.ndarray]:
    """The argument for `fit`, if it takes groups and there are several."""
    takes_them = groups is not None and np.ptp(groups) and has_fit_parameter(model, "groups")
    return {"groups": groups} if groups is not None and takes_them else {}


def ranking_outputs(model: Any, X: np.ndarray, n_classes: int) -> np.ndarray:
    """A column for each of the model's classes, by which to order the rows."""
    # Log-odds keep an order that probabilities round away, but several classes' do not compare.
    ways = ["decision_function", "predict_proba"][:: 1 if n_classes == 2 else -1]
    if not (way := next((way for way in ways if hasattr(model, way)), None)):
        return np.full((len(X), 1), np.nan)
    if n_classes > 2 and way == "decision_function" and scores_pairs(model):
        raise ValueError('decision_function_shape="ovo" scores pairs of classes. Use "ovr".')
    distinct, places = np.unique(X, axis=0, return_inverse=True)  # or rounding would break ties
    outputs = np.reshape(getattr(model, way)(distinct), (len(distinct), -1))
    if np.isnan(outputs).any():
        raise ValueError(f"{way} gave NaN.")
    return (outputs * [-1, 1] if outputs.shape[1] < n_classes else outputs)[places.ravel()]


def curve_areas(is_positive: np.ndarray, outputs: np.ndarray) -> tuple[float, float]:
    """ROC AUC and average precision, from one sort of the rows."""
    if not 0 < is_positive.sum() < len(outputs) or np.isnan(outputs).all():
        return np.nan, np.nan
    false, true, _ = roc_curve(is_positive, outputs.clip(-1e300, 1e300), drop_intermediate=False)
    hits, alarms = true[1:] * is_positive.sum(), false[1:] * (~is_positive).sum()
    return np.trapezoid(true, false), np.diff(true) @ (hits / (hits + alarms))


def label_scores(
    truth: ArrayLike, predicted: ArrayLike, n_classes: int = 2
) -> dict[str, np.ndarray]:
    """Score predicted classes by G-mean, accuracy, F1, recall and precision.

    G-mean is the geometric mean of the classes' recalls. F1, recall and precision are those of the
    last class, which is the smallest class in a `Split`.

    Parameters
    ----------
    truth : array of int
        The true classes, numbered from 0.
    predicted : array of int
        The predicted classes. It may have a row for each of many models. Each score then has an
        entry for each model.
    n_classes : int, default 2
        The number of classes.

    Returns
    -------
    dict
        `gmean`, `f1`, `accuracy`, `recall` and `precision`, from 0 to 1. An undefined score is NaN.
    """
    truth, predicted = np.asarray(truth), np.asarray(predicted)
    right = predicted == truth
    sizes = np.bincount(truth, minlength=n_classes)
    hits = np.stack([right[..., truth == code].sum(axis=-1) for code in range(n_classes)], axis=-1)
    sizes = np.where(sizes > 0, sizes, np.nan)
    recalls = hits / sizes
    alarms = (predicted == n_classes - 1).sum(axis=-1)
    return {
        "gmean": recalls.prod(axis=-1) ** (1 / n_classes),
        "f1": 2 * hits[..., -1] / (sizes[-1] + alarms),
        "accuracy": right.mean(axis=-1),
        "recall": recalls.take(-1, axis=-1),
        "precision": hits[..., -1] / np.where(alarms > 0, alarms, np.nan),
    }


def set_scores(truth: ArrayLike, sets: ArrayLike) -> dict[str, float]:
    """Score prediction sets by their mean size and by how often they miss the true class.

    Parameters
    ----------
    truth : array of int
        The true class of each row, as the number of a column of `sets`.
    sets : array of bool, shape (n_rows, n_classes)
        Whether each class is in each row's prediction set. An empty prediction set is a miss.

    Returns
    -------
    dict
        `size` is the mean number of classes in a prediction set, and `error` is the share of
        misses. `common_error` is that share in the first class, and `rare_error` in the last. In a
        `Split`, these are the majority class and the minority class.
    """
    truth, sets = np.asarray(truth), np.asarray(sets, dtype=bool)
    if truth.dtype.kind not in "iu" or truth.shape != sets.shape[:1] or truth.min() < 0:
        raise ValueError("truth must give each row's column in sets: classes_.searchsorted(y).")
    missed = ~sets[np.arange(len(truth)), truth]

    def error_in(code: int) -> float:
        return missed[truth == code].mean() if code in truth else np.nan

    return {
        "error": missed.mean(),
        "common_error": error_in(0),
        "rare_error": error_in(sets.shape[1] - 1),
        "size": sets.sum(axis=1).mean(),
    }


def class_rows(truth: np.ndarray, sets: np.ndarray) -> Iterator[Row]:
    """For each class's test rows: their number, the share missed, and the size of their sets."""
    for code in np.unique(truth):
        own = sets[truth == code]
        sizes = own.sum(axis=1)
        found = {"error": 1 - own[:, code].mean(), "size": sizes.mean()}
        yield {
            "class": code,
            "rows": len(own),
            **found,
            "sure": np.mean(own[:, code] & (sizes == 1)),
        }
