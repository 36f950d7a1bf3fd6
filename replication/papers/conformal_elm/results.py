"""The methods' names, and the views of a frame of results that the other modules share."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from replication.study.ranks import TIE
from replication.study.splits import by_split

JCP, PER_CLASS, EXACT = "ELM-JCP", "ELM-JCP per class", "ELM-TCP"
SMOOTHED, TUNED = "ELM-JCP, smoothed", "tuned ELM-JCP"
CALIBRATIONS = [JCP, PER_CLASS]
BASELINES = ["CART-TCP", "CART-ICP", "SVM-TCP", "SVM-ICP"]
REWORKED_BASELINES = ["small CART-TCP", "small CART-ICP", "tuned SVM-ICP"]
METRICS = ["error", "common_error", "rare_error", "size", "total_seconds"]
AS_RUN, BY_VOTES, UNSMOOTHED = "Tables 2, 3", "SVMs by votes", "SVM-ICP unsmoothed"
ONLY_ELM_TUNED = "ELM-JCP tuned, baselines not"

_IN_WORDS = {
    "CART-TCP": "transductive CART",
    "CART-ICP": "inductive CART",
    "SVM-TCP": "transductive SVM",
    "SVM-ICP": "inductive SVM",
    "small CART-TCP": "small transductive CART",
    "small CART-ICP": "small inductive CART",
    "tuned SVM-ICP": "tuned inductive SVM",
    "ELM-ICP": "inductive ELM",
    SMOOTHED: "smoothed ELM-JCP",
}


class Reading(NamedTuple):
    """One way to test claim 2: the method that stands for ELM-JCP, and results that hold it."""

    method: str
    results: pd.DataFrame


def in_words(method: str) -> str:
    return _IN_WORDS.get(method, method)


def rows_of(results: pd.DataFrame, methods: Iterable[str], epsilon: float) -> pd.DataFrame:
    """These methods' rows at one ε, in the order of `methods`."""
    rows = results[results["epsilon"] == epsilon]
    return pd.concat(rows[rows["method"] == method] for method in methods)


def points(results: pd.DataFrame, metric: str, epsilon: float) -> pd.DataFrame:
    """A row a split and a column a method: errors in percent, or labels per 100 rows."""
    return 100 * by_split(results[results["epsilon"] == epsilon], metric)


def summary(results: pd.DataFrame) -> pd.DataFrame:
    """A row for each method and ε. Every data set counts equally."""
    each = results.groupby(["method", "epsilon", "dataset"], sort=False)[METRICS].mean()
    return each.groupby(["method", "epsilon"], sort=False).mean()


def means(results: pd.DataFrame, epsilon: float) -> pd.DataFrame:
    """`summary` at one ε, with a row a method."""
    return summary(results).xs(epsilon, level="epsilon")


def size_ranks(results: pd.DataFrame, epsilon: float, method: str = JCP) -> pd.DataFrame:
    """A row a data set: the ranks in set size of the baselines and of `method`, as ELM-JCP."""
    sizes = points(results, "size", epsilon)[[*BASELINES, method]].groupby("dataset").mean()
    return sizes.round(TIE).rank(axis=1).rename(columns={method: JCP})


def size_readings(
    first: pd.DataFrame,
    controls: pd.DataFrame,
    voting: pd.DataFrame,
    unsmoothed: pd.DataFrame,
) -> dict[str, Reading]:
    """The first study as it ran, and then with one choice changed at a time."""

    def first_with(rows: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([rows, first]).drop_duplicates(["dataset", "split", "method", "epsilon"])

    both = pd.concat([first, controls], ignore_index=True)
    readings = {
        AS_RUN: Reading(JCP, first),
        "ELM-JCP smoothed": Reading(SMOOTHED, both),
        ONLY_ELM_TUNED: Reading(TUNED, both),
        BY_VOTES: Reading(JCP, first_with(voting)),
        UNSMOOTHED: Reading(JCP, first_with(unsmoothed)),
    }
    two_classes = first[~first["dataset"].isin(voting["dataset"])]
    if 0 < len(two_classes) < len(first):
        readings["two-class data sets"] = Reading(JCP, two_classes)
    return readings
