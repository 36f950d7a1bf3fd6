"""Select rows from an experiment's results, and take paired differences between methods."""

import numpy as np
import pandas as pd

from replication.study.splits import by_split

METRICS = {"gmean": "G-mean", "f1": "F-measure", "auc": "AUC"}
ALLOCATIONS = ["proportional", "equal"]
BASELINES = ["RUS-ELM", "WELM"]  # they balance the classes without clusters
FCM = "FCM-ELM c="  # in the results, the number of clusters follows


def rows_of(
    results: pd.DataFrame, allocation: str = "proportional", C: float = np.inf
) -> pd.DataFrame:
    """The rows of one allocation and one C. A method without clusters counts for any allocation."""
    wanted = np.isclose(results["C"], C) & (results["allocation"].fillna(allocation) == allocation)
    return results[wanted].assign(allocation=allocation)


def at_one_c(rows: pd.DataFrame, c: int) -> pd.DataFrame:
    """Keep FCM-ELM only with c clusters, under the plain name "FCM-ELM"."""
    rows = rows.replace({"method": {f"{FCM}{c}": "FCM-ELM"}})
    return rows[~rows["method"].str.startswith(FCM)]


def percentages(
    results: pd.DataFrame, metric: str, allocation: str = "proportional", C: float = np.inf
) -> pd.DataFrame:
    """A row for each fold and a column for each method. "FCM-ELM" is the mean over c."""
    table = 100 * by_split(rows_of(results, allocation, C), metric)
    return table.assign(**{"FCM-ELM": table.filter(like=FCM).mean(axis=1)})


def gain(
    results: pd.DataFrame,
    metric: str,
    baseline: str = "ELM",
    allocation: str = "proportional",
    C: float = np.inf,
) -> pd.Series:
    """FCM-ELM minus a baseline on each fold, in percentage points."""
    table = percentages(results, metric, allocation, C)
    return table["FCM-ELM"] - table[baseline]


def gmean_gains_by_penalty(sweep: pd.DataFrame, baseline: str) -> dict[float, pd.Series]:
    """`gain` in G-mean for each C of a sweep, from the smallest C to the largest."""
    return {C: gain(sweep, "gmean", baseline, C=C) for C in sorted(sweep["C"].unique())}


def dataset_means[Scores: (pd.Series, pd.DataFrame)](scores: Scores) -> Scores:
    return scores.groupby("dataset", sort=False).mean()
