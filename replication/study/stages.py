"""Scores and training times of an ensemble at many sizes, from one fit."""

from collections.abc import Iterable, Iterator
from functools import wraps
from itertools import accumulate, islice
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import BaggingClassifier

from replication.study.splits import Row, Split


def clocked(member: BaseEstimator) -> BaseEstimator:
    """Copy an estimator so that it records when its `fit` ends, for `staged_scores`.

    Parameters
    ----------
    member : estimator
        The unfitted estimator from which an ensemble makes its members.

    Returns
    -------
    estimator
        A copy with the same settings. After `fit`, it and its clones have the attribute
        `finished_at_`.
    """
    kind: Any = type(member)

    class Clocked(kind):
        @wraps(kind.fit)  # ensembles read the signature, to see what they may pass
        def fit(self, *args: Any, **kwargs: Any) -> Any:
            super().fit(*args, **kwargs)
            self.finished_at_ = perf_counter()
            return self

    return Clocked(**member.get_params(deep=False))


def staged_scores(
    method: str, ensemble: Any, split: Split, sizes: Iterable[int], train_size: int | None = None
) -> Iterator[Row]:
    """Fit an ensemble once, and give its accuracy and training time at several sizes.

    Parameters
    ----------
    method : str
        The ensemble's name in the results.
    ensemble : estimator
        An ensemble that fits `clocked` members one after another. It must have `staged_predict`,
        or be a `BaggingClassifier`.
    split : Split
        The rows to learn from and to test on.
    sizes : iterable of int
        The numbers of members to score. If boosting stops early, all larger sizes get the scores
        of its last member.
    train_size : int, optional
        The size at which the training rows are scored too, as `train_accuracy`.

    Yields
    ------
    dict
        A row for each size, with `method`, `members` and `accuracy`. `seconds` is the time from
        the start of the fit until that many members were fitted. `unseen` is the share of test
        rows that repeat no training row, and `unseen_accuracy` is the accuracy on those rows.
    """
    with split.trying(method):
        start = perf_counter()
        members = ensemble.fit(split.X_train, split.y_train).estimators_
        kept = {size: min(size, len(members)) for size in sizes}
        hits = _hits(ensemble, split.X_test, split.y_test, set(kept.values()))
        unseen = split.unseen
        for size, count in kept.items():
            row = {"method": method, "members": size, "accuracy": hits[count].mean()}
            row["unseen"] = unseen.mean()
            row["unseen_accuracy"] = hits[count][unseen].mean() if unseen.any() else np.nan
            if size == train_size:
                own = _hits(ensemble, split.X_train, split.y_train, {count})
                row["train_accuracy"] = own[count].mean()
            yield row | {"seconds": members[count - 1].finished_at_ - start}


def _hits(ensemble: Any, X: np.ndarray, y: np.ndarray, counts: set[int]) -> dict[int, np.ndarray]:
    stages = enumerate(islice(_staged_predict(ensemble, X), max(counts)), start=1)
    return {count: labels == y for count, labels in stages if count in counts}


def _staged_predict(ensemble: Any, X: np.ndarray) -> Iterator[np.ndarray]:
    if not isinstance(ensemble, BaggingClassifier):
        return ensemble.staged_predict(X)
    # scikit-learn's bagging has no stages. It sums its members' probabilities.
    members = zip(ensemble.estimators_, ensemble.estimators_features_, strict=True)
    sums = accumulate(tree.predict_proba(X[:, features]) for tree, features in members)
    return (ensemble.classes_[summed.argmax(axis=1)] for summed in sums)
