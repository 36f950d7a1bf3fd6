"""The tables of notebook 05."""

from collections.abc import Iterable, Mapping
from itertools import product

import pandas as pd

from replication.papers.conformal_elm.results import (
    AS_RUN,
    BY_VOTES,
    CALIBRATIONS,
    EXACT,
    JCP,
    UNSMOOTHED,
    Reading,
    means,
    rows_of,
    size_ranks,
    summary,
)
from replication.report.summaries import mean_table
from replication.report.tables import Table

SPREAD = "mean ± standard deviation over the folds"


def error_table(first: pd.DataFrame) -> Table:
    rows = first[first["method"] == JCP]
    rows = rows.assign(method=rows["epsilon"].map("ε = {}".format))
    return mean_table(f"Table 1. Error of ELM-JCP in percent: {SPREAD}.", rows, "error", best=None)


def size_table(title: str, results: pd.DataFrame, epsilon: float) -> Table:
    caption = f"{title} Labels in a prediction set at ε = {epsilon}: {SPREAD}."
    rows = results[results["epsilon"] == epsilon]
    return mean_table(caption, rows, "size", scale=1, best="min", decimals=2)


def all_errors_table(first: pd.DataFrame) -> Table:
    cells = 100 * summary(first)["error"].unstack(sort=False).add_prefix("ε = ")
    return Table("Error in percent, averaged over the data sets.", cells.reset_index(), decimals=2)


def time_table(first: pd.DataFrame, epsilon: float) -> Table:
    caption = f"Table 4. Milliseconds to train and to predict one fold: {SPREAD}."
    rows = first[first["epsilon"] == epsilon]
    return mean_table(caption, rows, "total_seconds", scale=1000, best="min")


def calibration_table(results: pd.DataFrame, epsilon: float, where: str) -> Table:
    """Each class's error, and the set size, under the two calibrations."""
    found = means(results, epsilon).loc[CALIBRATIONS]
    numbers = (
        found[["error", "common_error", "rare_error", "size"]] * [100, 100, 100, 1]
    ).reset_index()

    def headed(largest: str, smallest: str, size: str) -> pd.DataFrame:
        errors = [f"error, {group} (%)" for group in ["all rows", largest, smallest]]
        return numbers.set_axis(["method", *errors, size], axis=1)

    shown = headed("majority class", "minority class", "set size")
    stored = headed("common class", "rare class", "labels in a set")  # programs read these headers
    return Table(f"The two calibrations at ε = {epsilon}, {where}.", shown, stored, decimals=2)


def smallest_class_table(results: pd.DataFrame, epsilon: float) -> Table:
    caption = f"Error on the smallest class at ε = {epsilon}, in percent: {SPREAD}."
    return mean_table(caption, rows_of(results, CALIBRATIONS, epsilon), "rare_error", best=None)


def transductive_table(results: pd.DataFrame) -> Table:
    found = summary(results)[["error", "size", "total_seconds"]] * [100, 1, 1000]
    cells = found.loc[[JCP, EXACT, "SVM-TCP", "CART-TCP"]].reset_index()
    cells.columns = ["method", "ε", "error (%)", "labels in a set", "time (ms)"]
    caption = "The jackknife and the transductive methods, averaged over the data sets."
    return Table(caption, cells.astype({"ε": str}), decimals=2)


def svm_table(readings: Mapping[str, Reading]) -> Table:
    sizes = {n: summary(readings[n].results)["size"] for n in [AS_RUN, BY_VOTES, UNSMOOTHED]}
    cells = pd.DataFrame(sizes).loc[["SVM-TCP", "SVM-ICP"]].reset_index(names=["method", "ε"])
    caption = "Labels in the SVMs' prediction sets, averaged over the data sets."
    return Table(caption, cells.astype({"ε": str}), decimals=2)


def rank_table(readings: Mapping[str, Reading], epsilons: Iterable[float]) -> Table:
    rows = []
    for (name, reading), epsilon in product(readings.items(), epsilons):
        ranks = size_ranks(reading.results, epsilon, reading.method).mean()
        first = ", ".join(ranks.index[ranks == ranks.min()])
        rows.append({"reading": name, "ε": str(epsilon), **ranks, "first": first})
    caption = "Mean rank in set size. Rank 1 has the smallest prediction sets."
    return Table(caption, pd.DataFrame(rows), decimals=2)
