"""Folds that match the model's use: new rows, new groups, later rows, or both of those."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from replication.core.groups import deal_folds
from replication.datasets.names import find_column
from replication.datasets.reader import Dataset
from replication.papers.your_data.problem import Problem
from replication.papers.your_data.times import time_order
from replication.study.splits import Splits, number_classes


def validation_splits(
    found: Dataset, problem: Problem, time: str | None, folds: int, repeats: int, seed: int
) -> Splits:
    """Each split's training and test rows. Both parts have two classes or more."""
    codes, random = number_classes(found.y), np.random.RandomState(seed)
    folds = min(folds, np.sort(problem.units)[-2])
    splits = []
    for _ in range(1 if time else repeats):
        dealt = deal_folds(codes, found.groups, folds, random)
        if time:
            order = time_order(found.aside[find_column(time, found.aside)])
            masks = list(_later_rows(order, found.groups, dealt, folds))
        else:
            masks = [(dealt != fold, dealt == fold) for fold in range(folds)]
        splits += [(np.flatnonzero(train), np.flatnonzero(test)) for train, test in masks]
    if usable := [parts for parts in splits if all(len(set(codes[rows])) > 1 for rows in parts)]:
        return usable
    needs = "rows both early and late in time=" if time else "two groups= or more"
    raise ValueError(f"No test is possible: that takes two classes, each with {needs}.")


def _later_rows(
    order: np.ndarray, groups: np.ndarray | None, dealt: np.ndarray, folds: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    if groups is None:  # the later half is cut into periods, each tested after all before it
        starts = _times_at(order, np.linspace(0.5, 1, folds, endpoint=False))
        for start, end in pairwise([*starts, np.inf]):
            yield order < start, (start <= order) & (order < end)
        return
    late = order >= _times_at(order, 2 / 3)  # is tested one fold of groups at a time
    for fold in range(folds):
        test = late & (dealt == fold)
        yield ~late & ~np.isin(groups, groups[test]), test


def _times_at(order: np.ndarray, shares: ArrayLike) -> np.ndarray:
    return np.unique(np.quantile(order, np.asarray(shares), method="higher").clip(min=1))
