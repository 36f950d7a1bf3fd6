"""Folds that match the model's use: new rows, new groups, later rows, or both of those."""

from collections.abc import Iterator

import numpy as np

from replication.core.groups import deal_folds
from replication.datasets.columns import find_column
from replication.datasets.reader import Dataset
from replication.datasets.times import time_order
from replication.papers.your_data.problem import Problem
from replication.study.runner import Splits, number_classes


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
    """The later half of the rows is cut into periods, and each is tested after all before it."""
    shares = np.linspace(0.5, 1, folds, endpoint=False)
    starts = np.unique(np.quantile(order, shares, method="higher").clip(min=1))
    for fold, (start, end) in enumerate(zip(starts, [*starts[1:], np.inf], strict=True)):
        train, test = order < start, (start <= order) & (order < end)
        if groups is not None:  # test the new groups, and one fold of the others as if they were
            test &= ~np.isin(groups, groups[train]) | (dealt == fold)
            train &= ~np.isin(groups, groups[test])
        yield train, test
