"""Question 2: does a claim hold on many new data sets? docs/plan.md has the rules.

A part's level depends on how many parts its claim has. So each function here returns a function
of the error rate, which `claim` calls.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from replication.study.ranks import TIE
from replication.study.verdicts import (
    ALPHA,
    FAILS,
    GENERALISATION,
    HOLDS,
    NEGLIGIBLE,
    UNCLEAR,
    Evidence,
    Interval,
    PartAtLevel,
    Scores,
    not_run,
    part,
    resampled_interval,
    verdict,
)

# The smallest differences that matter: in points, in labels for 100 rows, and as a log₂ ratio.
MARGINS = {"gmean": 1.0, "f1": 1.0, "auc": 1.0, "accuracy": 0.5, "size": 2.0, "deviation": 0.25}
UNITS = {"size": "labels per 100 rows", "deviation": "log₂ ratio"}
LEAST_DEVIATION = 0.1  # points; the ratio to a deviation of 0 would be infinite


def hodges_lehmann(values: ArrayLike, alpha: float = ALPHA) -> Interval:
    """The median of the Walsh averages, and the shifts that the signed-rank test does not reject.

    The test's statistic at a shift is the number of Walsh averages above it, with or without
    ties. So the interval's ends are Walsh averages, and are infinite if there are too few values.
    """
    x = np.asarray(values, float)
    first, second = np.triu_indices(len(x))
    walsh = np.r_[-np.inf, np.sort((x[first] + x[second]) / 2), np.inf]
    chances = np.ones(1)  # of each value of the statistic, when each rank counts by a fair coin
    for rank in range(1, len(x) + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    rejected = np.count_nonzero(chances.cumsum() <= alpha / 2)
    return np.median(walsh), walsh[rejected], walsh[-1 - rejected]


def better_verdict(low: float, high: float, margin: float) -> str:
    """Judge the interval of A minus B against the claim that A is better."""
    if verdict(low, high, -margin, margin) == HOLDS:
        return NEGLIGIBLE
    return HOLDS if low > 0 else FAILS if high < margin else UNCLEAR


def better(comparison: str, differences: pd.Series | None, metric: str) -> PartAtLevel:
    """Test on the second study's data sets whether method A is better than method B.

    The estimate is the Hodges-Lehmann estimate of the data sets' mean differences, with the
    interval of Wilcoxon's signed-rank test. An interval that lies within the metric's margin of
    zero gives the verdict "negligible".

    Parameters
    ----------
    comparison : str
        A name for the comparison.
    differences : Series or None
        A's score minus B's on each split, in percentage points, indexed as `by_split` gives it.
        If there is none, the verdict is "not run".
    metric : str
        It decides the margin, which is the smallest difference that matters. That is 1 point for
        "gmean", "f1" and "auc", and 0.5 points for "accuracy". For "size", the size of prediction
        sets, it is 2 labels per 100 rows. A positive difference must always favour A.

    Returns
    -------
    callable
        A comparison for `claim`, which sets the level of its interval.
    """
    return partial(_over_sets, comparison, differences, _means, metric, 0, np.inf)


def varies_more(comparison: str, scores: pd.DataFrame) -> PartAtLevel:
    """The first column has a larger standard deviation over the splits than the second."""

    def log_ratios(scores: pd.DataFrame) -> pd.Series:
        logs = np.log2(scores.groupby("dataset", sort=False).std().clip(lower=LEAST_DEVIATION))
        return logs.iloc[:, 0] - logs.iloc[:, 1]

    return partial(_over_sets, comparison, scores, log_ratios, "deviation", 0, np.inf)


def in_range(
    comparison: str, differences: pd.Series | None, above: float = -np.inf, below: float = np.inf
) -> PartAtLevel:
    """Test on the second study's data sets whether the typical difference lies in a range.

    The estimate and its interval are those of `better`, but there is no margin.

    Parameters
    ----------
    comparison : str
        A name for the comparison.
    differences : Series or None
        A difference for each split, in percentage points, indexed as `by_split` gives it. If there
        is none, the verdict is "not run".
    above, below : float, optional
        The lower and the upper end of the claimed range.

    Returns
    -------
    callable
        A comparison for `claim`, which sets the level of its interval.
    """
    return partial(_over_sets, comparison, differences, _means, "", above, below)


def on_some_set(
    comparison: str, differences: pd.Series | None, above: float = -np.inf, below: float = np.inf
) -> pd.DataFrame:
    """Test whether the mean difference lies in a range on at least one data set.

    Each data set gets a corrected resampled t interval. Its error rate is 5% divided by the number
    of data sets.

    Parameters
    ----------
    comparison : str
        A name for the comparison.
    differences : Series or None
        A difference for each split, in percentage points, indexed as `by_split` gives it. If there
        is none, the verdict is "not run".
    above, below : float, optional
        The lower and the upper end of the claimed range.

    Returns
    -------
    DataFrame
        One row for `claim`. It shows the data set that decides the verdict, named in `shown_set`.
    """
    if differences is None or (differences := differences.dropna()).empty:
        return not_run(comparison, GENERALISATION)
    means = _means(differences).round(TIE)
    alpha = ALPHA / len(means)
    intervals = {name: resampled_interval(differences.loc[[name]], alpha) for name in means.index}
    verdicts = {name: verdict(*found[1:], above, below) for name, found in intervals.items()}
    furthest_first = means.sort_values(ascending=above == -np.inf, kind="stable").index
    name = min(furthest_first, key=lambda name: [HOLDS, UNCLEAR, FAILS].index(verdicts[name]))
    evidence = Evidence(differences, means)
    found = part(comparison, intervals[name], verdicts[name], "points", above, below, evidence)
    return found.assign(question=GENERALISATION, level=1 - alpha, shown_set=name)


def _means(differences: pd.Series) -> pd.Series:
    return differences.groupby("dataset", sort=False).mean()


def _over_sets(
    comparison: str,
    scores: Scores | None,
    number: Callable[[Scores], pd.Series],
    metric: str,
    above: float,
    below: float,
    alpha: float,
) -> pd.DataFrame:
    if scores is None or (scores := scores.dropna()).empty:
        return not_run(comparison, GENERALISATION)
    numbers = number(scores).round(TIE)
    _, low, high = interval = hodges_lehmann(numbers, alpha)
    margin = MARGINS[metric] if metric else np.nan
    outcome = better_verdict(low, high, margin) if metric else verdict(low, high, above, below)
    unit, evidence = UNITS.get(metric, "points"), Evidence(scores, numbers)
    found = part(comparison, interval, outcome, unit, above, below, evidence)
    return found.assign(question=GENERALISATION, level=1 - alpha, margin=margin)
