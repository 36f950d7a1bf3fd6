"""Question 1: is a paper's statement true of our means? docs/plan.md has the rules.

Each function takes scores as `by_split` gives them, and returns one part of a claim.
"""

import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from replication.study.ranks import TIE
from replication.study.verdicts import (
    COUNT,
    NOT_REPRODUCED,
    REPLICATION,
    REPRODUCED,
    Evidence,
    Scores,
    not_run,
    part,
)

RESAMPLES = 1000
Number = Callable[[Any], pd.Series]  # of `resampled` scores: one a resample, or a resample and set


def resampled(scores: Scores, deviations: bool = False) -> Scores:
    """Each set's means, or standard deviations, in each resample of its splits.

    Resample 0 is the splits as they are. A set is resampled alike in every comparison.
    """
    sets = {}
    for name, rows in pd.DataFrame(scores).groupby("dataset", sort=False):
        n, rng = len(rows), np.random.default_rng(zlib.crc32(str(name).encode()))
        counts = np.vstack([np.ones(n), rng.multinomial(n, np.full(n, 1 / n), RESAMPLES)])
        found = counts @ rows.to_numpy() / n
        if deviations:
            squares = counts @ rows.to_numpy() ** 2 - n * found**2
            found = np.sqrt(squares.clip(0) / max(n - 1, 1))
        sets[name] = pd.DataFrame(found, columns=rows.columns)
    table = pd.concat(sets, names=["dataset", "resample"]).round(TIE)
    return table if isinstance(scores, pd.DataFrame) else table.iloc[:, 0]


def observed(
    comparison: str,
    scores: Scores | None,
    number: Number = lambda means: means,
    *,
    above: float = -np.inf,
    below: float = np.inf,
    unit: str = "points",
    deviations: bool = False,
) -> pd.DataFrame:
    """Check whether a number from the first study lies in the range that a paper claims.

    The verdict, "reproduced" or "not reproduced", depends only on the number itself. The splits
    are also resampled 1,000 times, to show how stable that answer is.

    Parameters
    ----------
    comparison : str
        A name for the comparison.
    scores : Series, DataFrame or None
        Scores or differences, indexed as `by_split` gives them. If there are none, the verdict is
        "not run".
    number : callable, optional
        A function from the data sets' means to a Series of the number. The means are indexed by
        `dataset` and `resample`. If the result has a value for each data set, their mean is taken.
        By default the means are used as they are.
    above, below : float, optional
        The lower and the upper end of the claimed range.
    unit : str, default "points"
        The unit that tables and figures show.
    deviations : bool, default False
        Use each data set's standard deviation over the splits in place of its mean.

    Returns
    -------
    DataFrame
        One row for `claim`. `low` and `high` enclose 95% of the resamples, and `true_in_resamples`
        is the share of resamples in which the statement is true.
    """
    if scores is None or (scores := scores.dropna()).empty:
        return not_run(comparison, REPLICATION)
    numbers = number(resampled(scores, deviations)).groupby("resample").mean().round(TIE)
    truths = numbers.between(above, below, inclusive="neither")
    return _statement(comparison, scores, numbers, truths, unit, above, below)


def on_most_sets(
    comparison: str, differences: pd.Series | None, above: float = -np.inf, below: float = np.inf
) -> pd.DataFrame:
    """Check whether the mean difference lies in a range on more than half of the data sets.

    Parameters
    ----------
    comparison : str
        A name for the comparison.
    differences : Series or None
        A difference for each split, indexed as `by_split` gives it.
    above, below : float, optional
        The lower and the upper end of the claimed range.

    Returns
    -------
    DataFrame
        One row, as from `observed`. Its `estimate` is the number of such data sets.
    """
    return _count(comparison, differences, lambda means: means, above, below)


def best_on_most_sets(comparison: str, scores: pd.DataFrame | None, method: str) -> pd.DataFrame:
    """Check whether a method has the highest mean on more than half of the data sets.

    Parameters
    ----------
    comparison : str
        A name for the comparison.
    scores : DataFrame or None
        The scores of all the methods, as `by_split` gives them.
    method : str
        The column of the method that is claimed to be best. A tie counts in its favour.

    Returns
    -------
    DataFrame
        One row, as from `observed`. Its `estimate` is the number of such data sets.
    """
    return _count(comparison, scores, lead_of(method), above=-(0.1**TIE) / 2)  # a tie counts


def slower_on_most_sets(
    comparison: str, times: pd.DataFrame, method: str, rivals: Sequence[str]
) -> pd.DataFrame:
    """Check whether a method is slower than all baselines on more than half of the data sets.

    Parameters
    ----------
    comparison : str
        A name for the comparison.
    times : DataFrame
        The times of all the methods, as `by_split` gives them. Their means are compared.
    method : str
        The column of the method that is claimed to be slower.
    rivals : list of str
        The columns of the baselines.

    Returns
    -------
    DataFrame
        One row, as from `observed`. Its `estimate` is the number of such data sets.
    """
    times = times.reindex(columns=[method, *rivals])
    return _count(comparison, times, lambda m: m[method] / m[list(rivals)].max(axis=1), above=1)


def best_in_mean_rank(comparison: str, scores: pd.DataFrame, method: str) -> pd.DataFrame:
    """The number is its lead in mean rank over the next method. Small scores rank first."""
    ranks = resampled(scores := scores.dropna()).rank(axis=1).groupby("resample").mean()
    leads = lead_of(method)(-ranks).round(TIE)
    return _statement(comparison, scores, leads, leads >= 0, "ranks", 0, np.inf)


def lead_of(method: str) -> Number:
    """A method's value minus the largest of the others."""
    return lambda table: table[method] - table.drop(columns=method).max(axis=1)


def _count(
    comparison: str,
    scores: Scores | None,
    number: Number,
    above: float = -np.inf,
    below: float = np.inf,
) -> pd.DataFrame:
    if scores is None or (scores := scores.dropna()).empty:
        return not_run(comparison, REPLICATION)
    numbers = number(resampled(scores))
    counts = numbers.between(above, below, inclusive="neither").groupby("resample").sum()
    ours = numbers.xs(0, level="resample")
    half = len(ours) // 2 + 0.5  # no count is on this line, so a figure leaves no doubt
    found = _statement(comparison, scores, counts, counts > half, COUNT, half, np.inf)
    return found.assign(sets_in_range=f"{counts[0]} of {len(ours)}", median_set=ours.median())


def _statement(
    comparison: str,
    scores: Scores,
    numbers: pd.Series,
    truths: pd.Series,
    unit: str,
    above: float,
    below: float,
) -> pd.DataFrame:
    ends = np.quantile(numbers.iloc[1:], [0.025, 0.975], method="inverted_cdf")
    verdict = REPRODUCED if truths[0] else NOT_REPRODUCED
    found = part(comparison, (numbers[0], *ends), verdict, unit, above, below, Evidence(scores))
    return found.assign(question=REPLICATION, true_in_resamples=truths.iloc[1:].mean())
