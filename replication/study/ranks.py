"""Many methods on many data sets: the ranks and tests of Demšar (2006)."""

import numpy as np
import pandas as pd
from scipy import stats

from replication.study.splits import by_split

TIE = 6  # decimals to which equal scores agree, also after a trip through a CSV file


def set_means(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """A row a set and a column a method. A method that lacks some of a set's folds has no mean."""
    sets = by_split(results, metric).dropna(how="all").groupby("dataset", sort=False)
    return sets.mean().where(sets.count().eq(sets.size(), axis=0))


def source_means(means: pd.DataFrame, families: pd.Series | None = None) -> pd.DataFrame:
    """Of the methods that have a mean on every set. Sets of one source become one row."""
    sources = means.index if families is None else [families.get(n, n) for n in means.index]
    return means.dropna(axis=1).groupby(pd.Index(sources)).mean().round(TIE)


def mean_ranks(means: pd.DataFrame) -> pd.Series:
    return means.rank(axis=1, ascending=False).mean()


def critical_difference(means: pd.DataFrame) -> float:
    """The gap in mean rank at which Nemenyi's test tells two methods apart, at the 5% level."""
    n, k = means.shape
    return stats.studentized_range.ppf(0.95, k, np.inf) * np.sqrt(k * (k + 1) / (12 * n))


def friedman(means: pd.DataFrame) -> tuple[float, float]:
    """χ² and its p-value. The test takes three methods and two rows, and some difference."""
    if means.shape[1] < 3 or len(means) < 2 or means.nunique(axis=1).max() < 2:
        return np.nan, np.nan
    return tuple(stats.friedmanchisquare(*means.to_numpy().T))


def wilcoxon(leads: pd.DataFrame) -> pd.DataFrame:
    """Each column's two-sided p-value, without its zeros, and that after Holm's correction."""
    unequal = [lead[lead != 0] for _, lead in leads.round(TIE).items()]
    p = pd.Series([stats.wilcoxon(d).pvalue if len(d) > 1 else 1 for d in unequal], dtype=float)
    holm = (p.sort_values() * np.arange(len(p), 0, -1)).cummax().clip(upper=1)
    return pd.DataFrame({"p": p, "Holm's p": holm}).set_axis(leads.columns)
