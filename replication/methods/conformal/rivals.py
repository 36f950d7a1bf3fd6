"""Inductive and transductive conformal classifiers on a tree, an SVM or any other classifier.

Classes are numbered from 0. The p-values are smoothed, since a tree's scores often tie.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from replication.core.sets import p_values


def inductive_p_values(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    new: ArrayLike,
    *,
    n_calibration: int,
    seed: int,
    smooth: bool = True,
) -> np.ndarray:
    """Return the p-values of an inductive conformal predictor (ICP) on any classifier.

    Some random training rows are held out for calibration, and the classifier is fitted once on
    the others. Each new row is ranked among the held-out rows.

    Parameters
    ----------
    model : classifier
        A `DecisionTreeClassifier`, or a classifier with `decision_function`. With three or more
        classes, wrap an `SVC` in `OneVsRestClassifier`. Its own decision values are mostly counts
        of votes, which can give large prediction sets.
    X : array-like of shape (n_rows, n_columns)
        The training rows.
    y : array-like of shape (n_rows,)
        Their classes, numbered from 0, as scikit-learn's `LabelEncoder` gives them.
    new : array-like of shape (n_new, n_columns)
        The rows that get p-values.
    n_calibration : int
        The number of training rows to hold out.
    seed : int
        The seed for choosing those rows, and for breaking ties.
    smooth : bool
        Whether ties between scores are broken at random. A tree's scores often tie.

    Returns
    -------
    array of shape (n_new, n_classes)
        A p-value for each new row and class.
    """
    X, y, new = _as_arrays(X, y, new)
    if not 0 < n_calibration < len(y):
        raise ValueError(f"n_calibration must be from 1 to {len(y) - 1}; got {n_calibration}.")
    rng, n_classes = np.random.default_rng(seed), y.max() + 1
    held_out, proper = np.split(rng.permutation(len(y)), [n_calibration])
    model = clone(model).fit(X[proper], y[proper])
    calibration = conformity(model, X[held_out], n_classes)[np.arange(n_calibration), y[held_out]]
    scores = conformity(model, new, n_classes)
    return p_values(calibration, scores, ties=rng.random(scores.shape) if smooth else 1)


def transductive_p_values(
    model: Any, X: ArrayLike, y: ArrayLike, new: ArrayLike, *, seed: int
) -> np.ndarray:
    """Return the p-values of a transductive conformal predictor (TCP) on any classifier.

    The classifier is refitted for each new row with each possible label, so this is slow. That
    one fit scores both the new row and the training rows.

    Parameters
    ----------
    model, X, y, new
        As in `inductive_p_values`.
    seed : int
        The seed for breaking ties between scores.

    Returns
    -------
    array of shape (n_new, n_classes)
        A p-value for each new row and class.
    """
    X, y, new = _as_arrays(X, y, new)
    model, n_classes = clone(model), y.max() + 1
    ties = np.random.default_rng(seed).random((len(new), n_classes))
    p = np.empty_like(ties)
    for row, label in np.ndindex(p.shape):
        rows, labels = np.vstack([X, new[row]]), np.append(y, label)
        scores = conformity(model.fit(rows, labels), rows, n_classes)[np.arange(len(rows)), labels]
        p[row, label] = p_values(scores[:-1], scores[-1], ties[row, label])
    return p


def conformity(model: Any, X: np.ndarray, n_classes: int) -> np.ndarray:
    """A tree's Laplace-corrected leaf frequencies, or another model's decision values."""
    if isinstance(model, DecisionTreeClassifier):
        leaves = model.apply(X)
        sizes = model.tree_.n_node_samples[leaves, None]
        counts = np.zeros((len(X), n_classes))
        counts[:, model.classes_] = np.rint(model.tree_.value[leaves, 0] * sizes)
        return (counts + 1) / (sizes + n_classes)
    values = model.decision_function(X)
    scores = np.full((len(X), n_classes), -np.inf)  # for a class that the fit did not see
    scores[:, model.classes_] = np.c_[-values, values] if values.ndim == 1 else values
    return scores


def _as_arrays(X: ArrayLike, y: ArrayLike, new: ArrayLike) -> tuple[np.ndarray, ...]:
    codes = np.asarray(y)
    if codes.dtype.kind not in "iu" or codes.min() < 0:
        raise ValueError("y must number the classes from 0, as sklearn's LabelEncoder does.")
    return np.asarray(X), codes, np.asarray(new)
