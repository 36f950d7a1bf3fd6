"""Run a trial on every split of every data set, and gather one tidy frame."""

import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator
from sklearn.model_selection import BaseCrossValidator
from threadpoolctl import threadpool_limits

from replication.study.datasets import load_dataset
from replication.study.encoding import make_encoder
from replication.study.metrics import auc, label_scores
from replication.study.progress import with_progress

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
        with _blame(f"{method} failed on {self.dataset}, split {self.number}"):
            yield


Trial = Callable[[Split], Iterable[Row]]


def run(
    trial: Trial,
    datasets: Iterable[str] | Mapping[str, tuple[Any, Any]],
    cv: BaseCrossValidator,
    *,
    seed: int = 0,
    n_jobs: int = 1,
) -> pd.DataFrame:
    """The rows that `trial` yields, each with its data set, split number and split sizes.

    `datasets` holds names for `load_dataset`, or maps names of your own to (X, y). A `cv` without
    a `random_state` gets `seed`. The scores do not depend on `n_jobs` or on the other sets.
    """
    if not isinstance(datasets, Mapping):
        names = [datasets] if isinstance(datasets, str) else datasets
        datasets = {name: load_dataset(name) for name in names}
    tasks: list[Any] = []
    for name, (X, y) in datasets.items():
        with _blame(f"{name} could not be split"):
            table, codes = pd.DataFrame(X), number_classes(y)
            tasks += [
                delayed(_run_split)(trial, name, number, table, codes, train, test, seed)
                for number, (train, test) in enumerate(_splits(cv, table, codes, seed))
            ]
    if not tasks:
        raise ValueError("There is nothing to run: name at least one data set.")
    frames = Parallel(n_jobs, return_as="generator")(tasks)
    description = getattr(trial, "__name__", "trial")
    return pd.concat(with_progress(frames, len(tasks), description), ignore_index=True)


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


def number_classes(y: Any) -> np.ndarray:
    """0 for the largest class, and so on down to the smallest. Ties go by the label."""
    if np.any(pd.isna(np.asarray(y, dtype=object))):
        raise ValueError("y has missing labels (NaN or None). Drop those rows.")
    _, codes, sizes = np.unique(np.asarray(y), return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[codes]


def _splits(
    cv: BaseCrossValidator, X: pd.DataFrame, y: np.ndarray, seed: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    cv = deepcopy(cv)
    if getattr(cv, "random_state", None) is None:
        cv.random_state = seed
    with warnings.catch_warnings():
        # Folds without a rare row are expected: their scores are missing, and tables count them.
        warnings.filterwarnings("ignore", "The least populated class")
        return list(cv.split(X, y))


def _run_split(
    trial: Trial,
    name: str,
    number: int,
    X: pd.DataFrame,
    y: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
    seed: int,
) -> pd.DataFrame:
    # One thread, whatever the number of workers: sums then round alike, and times compare.
    with _blame(f"The trial failed on {name}, split {number}"), threadpool_limits(1):
        encoder = make_encoder()
        X_train, X_test = encoder.fit_transform(X.iloc[train]), encoder.transform(X.iloc[test])
        entropy = np.random.SeedSequence([seed, zlib.crc32(name.encode()), number])
        own_seed = int(entropy.generate_state(1)[0])
        split = Split(name, number, X_train, y[train], X_test, y[test], y.max() + 1, own_seed)
        where = dict(zip(SPLIT_COLUMNS, (name, number, len(train), len(test)), strict=True))
        return pd.DataFrame([{**where, **row} for row in trial(split)])


@contextmanager
def _blame(where: str) -> Iterator[None]:
    try:
        yield
    except TrialError:
        raise
    except Exception as error:
        raise TrialError(f"{where}: {type(error).__name__}: {error}") from error
