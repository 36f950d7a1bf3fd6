"""What a trial works with: one split of one data set, and the rows of scores that it gives."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from replication.study.metrics import auc, label_scores

SPLIT_COLUMNS = ["dataset", "split", "n_train", "n_test"]

Row = Mapping[str, Any]


class TrialError(RuntimeError):
    """A trial failed. The message says where."""


@dataclass(frozen=True)
class Split:
    """One split of one data set, encoded with what its training rows show.

    Classes are numbered from the largest to the smallest, so of two classes the rare one is 1.
    """

    dataset: str
    number: int
    X_train: np.ndarray
    y_train: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    n_classes: int
    seed: int
    test_rows: np.ndarray | None = None  # their places in the data set
    groups_train: np.ndarray | None = None  # if a file's rows come in groups
    sources: np.ndarray | None = None  # for each encoded column, the place of the table's

    @cached_property
    def unseen(self) -> np.ndarray:
        """Whether each test row's features differ from those of every training row."""
        train, test = (
            pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False)
            for X in (self.X_train, self.X_test)
        )
        return ~test.isin(train).to_numpy()

    @contextmanager
    def trying(self, method: str) -> Iterator[None]:
        """Name the method in any error raised inside."""
        with blame(f"{method} failed on {self.dataset}, split {self.number}"):
            yield


def scores(method: str, model: BaseEstimator, split: Split) -> Row:
    """Fit a classifier on the training rows: its test scores and its training time, as one row."""
    with split.trying(method):
        start = perf_counter()
        model.fit(split.X_train, split.y_train)
        seconds = perf_counter() - start
        found = label_scores(split.y_test, model.predict(split.X_test), split.n_classes)
        row = {"method": method} | {name: float(score) for name, score in found.items()}
        if split.n_classes == 2 and hasattr(model, "decision_function"):
            row["auc"] = auc(split.y_test, model.decision_function(split.X_test))
        elif split.n_classes == 2 and hasattr(model, "predict_proba"):
            row["auc"] = auc(split.y_test, model.predict_proba(split.X_test)[:, 1])
    return row | {"seconds": seconds}


def by_split(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One metric with a row a split and a column a method, so that differences are paired."""
    wide = results.pivot(index=SPLIT_COLUMNS, columns="method", values=metric)
    order = pd.MultiIndex.from_frame(results[SPLIT_COLUMNS].drop_duplicates())
    return wide.reindex(index=order, columns=results["method"].unique())


@contextmanager
def blame(where: str) -> Iterator[None]:
    try:
        yield
    except TrialError:
        raise
    except Exception as error:
        raise TrialError(f"{where}: {type(error).__name__}: {error}") from error
