"""The tables of notebook 02."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd

from replication.datasets.reader import Dataset
from replication.methods.fcm import FCMUnderSampler
from replication.papers.fcm_elm.parameters import Parameters
from replication.papers.fcm_elm.results import (
    ALLOCATIONS,
    BASELINES,
    METRICS,
    dataset_means,
    gain,
    percentages,
    rows_of,
)
from replication.report.second_study import groups_table
from replication.report.summaries import dataset_table, mean_table
from replication.report.tables import Table


def line_example(majority: list[int], minority: list[int]) -> Table:
    """The majority rows that each allocation keeps, with one feature and two clusters."""
    X = np.array([*majority, *minority])[:, None]
    y = np.repeat([0, 1], [len(majority), len(minority)])
    cells = pd.DataFrame({"x": majority})
    for allocation in ALLOCATIONS:
        sampler = FCMUnderSampler(2, allocation=allocation, random_state=0)
        sampler.fit_resample(X, y)
        cells["centre of its cluster"] = sampler.cluster_centers_[0][sampler.labels_[y == 0], 0]
        cells[allocation] = np.where(cells.index.isin(sampler.sample_indices_), "kept", "")
    return Table("The majority rows, and those that each allocation keeps.", cells)


def confusion(curves: pd.DataFrame, params: Parameters) -> Table:
    """The paper's Table 1 with real counts, from the result of `curves_at`."""
    counts = curves.groupby(["dataset", "method"], sort=False)[["TP", "FN", "FP", "TN"]].first()
    caption = (
        "Table 1. The number of test rows with each outcome, averaged over the repeats. "
        f"FCM-ELM has c = {params.shown_c} and proportional allocation."
    )
    return Table(caption, (counts / params.repeats).reset_index(names=["data set", "method"]))


def describe(data: Mapping[str, Dataset], params: Parameters) -> pd.DataFrame:
    """Each data set's size and imbalance, and 2P: the training rows left by undersampling."""
    facts = dataset_table("", data).cells.set_index("data set")
    facts["imbalance"] = np.where(facts["imbalance ratio"] > params.heavy_ratio, "heavy", "mild")
    facts["2P"] = 2 * facts["smallest class"] * (params.folds - 1) / params.folds
    return facts


def datasets(facts: pd.DataFrame) -> Table:
    numbers = facts.round({"2P": 0}).astype({"2P": int}).reset_index()
    headers = {"smallest class": "minority rows", "largest class": "majority rows"}
    return Table("Table 2. The data sets.", numbers.rename(columns=headers), numbers)


def scores(results: pd.DataFrame, metric: str) -> Table:
    """The paper's Table 3, 4 or 5."""
    rows = pd.concat(rows_of(results, allocation) for allocation in ALLOCATIONS)
    caption = (
        f"Table {3 + list(METRICS).index(metric)}. Test {METRICS[metric]} in percent: "
        "mean ± standard deviation over the folds."
    )
    return mean_table(caption, rows[~rows["method"].isin(BASELINES)], metric, by="allocation")


def gains(results: pd.DataFrame, facts: pd.DataFrame) -> Table:
    columns = {
        f"{name}, {allocation}": dataset_means(gain(results, metric, allocation=allocation))
        for (metric, name), allocation in product(METRICS.items(), ALLOCATIONS)
    }
    cells = pd.DataFrame({"imbalance": facts["imbalance"]} | columns).reset_index(names="data set")
    return Table("FCM-ELM minus ELM, in points. FCM-ELM is averaged over c.", cells)


def by_imbalance(claims: pd.DataFrame, facts: pd.DataFrame) -> Table:
    """The second study's claim fcm-1, for mild and for heavy imbalance."""
    return groups_table(claims[claims["id"] == "fcm-1"], facts["imbalance"])


def control_gmeans(results: pd.DataFrame, params: Parameters) -> Table:
    rows = pd.concat(
        rows_of(results, C=C).assign(penalty=penalty) for penalty, C in params.penalties.items()
    )
    caption = f"Test G-mean in percent, without a penalty and with one at C = {params.ridge_C:g}."
    return mean_table(caption, rows, "gmean", by="penalty")


def control_means(results: pd.DataFrame, params: Parameters) -> Table:
    columns = {}
    for (penalty, C), (metric, name) in product(params.penalties.items(), METRICS.items()):
        table = percentages(results, metric, C=C)
        table["FCM-ELM, equal"] = percentages(results, metric, "equal", C)["FCM-ELM"]
        table = table[["ELM", "FCM-ELM", "FCM-ELM, equal", *BASELINES]]
        columns[f"{name}, {penalty}"] = table.groupby("dataset").mean().mean()
    caption = (
        "Test scores in percent, averaged over the first study's data sets. FCM-ELM is also "
        'averaged over c. The row "FCM-ELM, equal" has equal allocation.'
    )
    return Table(caption, pd.DataFrame(columns).reset_index(names="method"))


def centres(counts: pd.DataFrame) -> Table:
    """The result of `clusters.count_centres`, under plainer headers than the stored ones."""
    headers = {"rare rows": "minority rows", "common rows kept": "majority rows kept"}
    caption = "The number of distinct centres for each c. Columns are counted after encoding."
    return Table(caption, counts.rename(columns=headers), counts)
