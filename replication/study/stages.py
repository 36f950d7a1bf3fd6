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
    """A copy of an unfitted estimator that notes when its `fit` ends. Its clones do so too."""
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
    """Fit an ensemble of `clocked` members, one after another, and yield a row for each size.

    "seconds" runs from the start of the fit to the end of that member's. Boosting that has stopped
    early stays as it is at every later size. At `train_size`, the training rows are scored too.
    "unseen" is the share of test rows that repeat no training row, and "unseen_accuracy" is theirs.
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
