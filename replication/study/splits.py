"""What a trial works with: one split of one data set."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.metadata_routing import get_routing_for_object

SPLIT_COLUMNS = ["dataset", "split", "n_train", "n_test"]

Row = Mapping[str, Any]
Splits = list[tuple[np.ndarray, np.ndarray]]  # the places of training and test rows


class TrialError(RuntimeError):
    """A trial failed, or a data set could not be split; the message says where."""


@dataclass(frozen=True)
class Split:
    """The training rows and the test rows that a trial works with.

    `run` makes one for each split of each data set. The features are encoded as numbers, by an
    encoder that has seen only the training rows. They are not scaled.

    Parameters
    ----------
    dataset : str
        The name of the data set.
    number : int
        The split's number within that data set, from 0.
    X_train, X_test : ndarray
        The encoded features.
    y_train, y_test : ndarray of int
        The classes, numbered from 0 for the largest. Of two classes, the minority class is 1.
    n_classes : int
        The number of classes in the whole data set.
    seed : int
        The seed for the trial's random draws on this split.
    test_rows : ndarray of int, optional
        The positions of the test rows in the data set.
    groups_train : ndarray of int, optional
        The group of each training row, if the rows come in groups.
    sources : ndarray of int, optional
        For each encoded column, the position of the original column that it came from.
    tables : tuple of DataFrame
        The training rows and the test rows before encoding.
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
    tables: tuple[pd.DataFrame, ...] = ()  # the training and the test rows before encoding

    @cached_property
    def unseen(self) -> np.ndarray:
        """Whether each test row's features differ from those of every training row."""
        train, test = (
            pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False)
            for X in (self.X_train, self.X_test)
        )
        return ~test.isin(train).to_numpy()

    def trying(self, method: str) -> AbstractContextManager[None]:
        """Give a context manager that turns any error into a `TrialError` that names the method.

        Put `with split.trying(method):` around a fit that does not go through `scores`.

        Parameters
        ----------
        method : str
            The name for the message.
        """
        return blame(f"{method} failed on {self.dataset}, split {self.number}")


def number_classes(y: Any) -> np.ndarray:
    """0 for the largest class, and so on down to the smallest. Ties go by the label."""
    if np.any(pd.isna(np.asarray(y, dtype=object))):
        raise ValueError("y has missing labels (NaN or None). Drop those rows.")
    _, codes, sizes = np.unique(np.asarray(y), return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[codes]


def split_rows(
    cv: Any, X: pd.DataFrame, y: np.ndarray, groups: np.ndarray | None, seed: int
) -> Splits:
    """No row, and no group, is on both sides of a split."""
    places = np.arange(len(y))
    parts = cv if isinstance(cv, list) else _split(cv, X, y, groups, seed)
    splits = [(places[np.asarray(train)], places[np.asarray(test)]) for train, test in parts]
    units, unit = (places, "row") if groups is None else (groups, "group")
    for number, (train, test) in enumerate(splits):
        if np.isin(units[test], units[train]).any():
            raise ValueError(f"Split {number} has the same {unit} in training and in the test.")
    return splits


def _split(cv: Any, X: pd.DataFrame, y: np.ndarray, groups: np.ndarray | None, seed: int) -> Splits:
    takes_groups = bool(get_routing_for_object(cv).consumes("split", ["groups"]))
    if takes_groups and groups is None:
        raise ValueError(f"{type(cv).__name__} needs groups. Give the data set as (X, y, groups).")
    can_shuffle = "random_state" in signature(type(cv)).parameters  # so the order means nothing
    if groups is not None and can_shuffle and not takes_groups:
        rarest = pd.Series(y).groupby(groups).max()  # it deals out groups, as their rarest class
        parts = _split(cv, rarest.to_frame(), rarest.to_numpy(), None, seed)
        return [(np.isin(groups, train), np.isin(groups, test)) for train, test in parts]
    cv = deepcopy(cv)
    if getattr(cv, "random_state", 0) is None:
        cv.random_state = seed
    with warnings.catch_warnings():
        # Folds without a rare row are expected: their scores are missing, and tables count them.
        warnings.filterwarnings("ignore", "The least populated class|The groups parameter is")
        return list(cv.split(X, y, groups))


def by_split(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Arrange one score with a row for each split and a column for each method.

    Subtract two of its columns to get paired differences, as `compare` takes them.

    Parameters
    ----------
    results : DataFrame
        Rows from `run`, with at most one for each split and method.
    metric : str
        The column of scores, such as "gmean".

    Returns
    -------
    DataFrame
        Its index has the levels `dataset`, `split`, `n_train` and `n_test`.
    """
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
