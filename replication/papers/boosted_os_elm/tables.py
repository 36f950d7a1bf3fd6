"""The tables of notebook 03, and the sweeps over L that are both a table and a figure."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd

from replication.datasets.reader import Dataset
from replication.methods.elm import ELMClassifier
from replication.papers.boosted_os_elm.differences import (
    BATCH,
    BATCH_OTHER_LAYERS,
    METRICS,
    ONLINE,
    leads,
    rows_of,
)
from replication.papers.boosted_os_elm.rounding import FAR, PRECISIONS
from replication.report.plots import plot_sweep
from replication.report.summaries import dataset_table, mean_table, sweep_table
from replication.report.tables import Table
from replication.study.notebook import Study

PAPERS_TABLES = {
    1: ("Boosted OS-ELM and its weak learners", [ONLINE, "weak OS-ELMs"]),
    2: ("Boosted ELM and its weak learners", [BATCH, "weak ELMs"]),
    3: ("Boosted OS-ELM and boosted ELM", [ONLINE, BATCH]),
}
OUR_SWEEPS = {  # title, methods, reading and metric
    "lone_accuracy": ("Boosting against one ELM", [BATCH, "ELM"], "weighted", "accuracy"),
    "lone_gmean": ("Boosting against one ELM", [ONLINE, BATCH, "ELM"], "weighted", "gmean"),
    "unweighted": (
        "Tables 1 to 3 in the unweighted reading",
        [ONLINE, BATCH, "weak OS-ELMs", "weak ELMs"],
        "unweighted",
        "accuracy",
    ),
}
FRAGILITY_BANDS = {"under 0.01": 0.01, "0.01 to 1": 1, "1 to 100": 100, "over 100": np.inf}


def show_papers_table(study: Study, results: pd.DataFrame, number: int) -> None:
    """Show and save the paper's table and figure of this number."""
    title, methods = PAPERS_TABLES[number]
    rows = rows_of(results, methods)
    study.table(f"table{number}", _sweep_table(f"Table {number}. {title}", rows, "accuracy"))
    _show_sweep_figure(study, f"figure{number}", rows, "accuracy")


def show_sweep(study: Study, results: pd.DataFrame, name: str) -> None:
    """Show one of `OUR_SWEEPS` as a figure. Its table is only saved."""
    title, methods, reading, metric = OUR_SWEEPS[name]
    rows = rows_of(results, methods, reading)
    _sweep_table(title, rows, metric).save(study.folder / name)
    _show_sweep_figure(study, name, rows, metric)


def _sweep_table(title: str, rows: pd.DataFrame, metric: str) -> Table:
    cell = f"Test {METRICS[metric]} in percent: mean ± standard deviation over the splits."
    return sweep_table(f"{title}. {cell}", rows, metric, "n_hidden", "L")


def _show_sweep_figure(study: Study, name: str, rows: pd.DataFrame, metric: str) -> None:
    label = f"test {METRICS[metric]} (%), with 95% interval"
    study.figure(name, plot_sweep(rows, metric, "n_hidden", "hidden units L", label))


def small_example(standard_update: Callable[..., Iterator[tuple]]) -> Table:
    """The notebook's update beside the batch fit, with two hidden units and 13 rows."""
    x = np.array([[3], [8], [1], [6], [5], [9], [2], [4], [7], [0], [10], [12], [11]])
    t = np.where(x[:, 0] > 5, 1.0, -1.0)
    H = ELMClassifier(2, random_state=0).fit(x, t).hidden_activations(x)
    steps = standard_update(H, t, 4, 3)
    rows = [(n, *beta, *np.linalg.lstsq(H[:n], t[:n])[0]) for n, _, beta in steps]
    names = ["rows seen", "OS-ELM β₁", "OS-ELM β₂", "batch β₁", "batch β₂"]
    cells = pd.DataFrame(rows, columns=names)
    return Table("The output weights as the rows arrive.", cells, decimals=4)


def data_table(data: Mapping[str, Dataset]) -> Table:
    table = dataset_table("The data sets of the first study.", data)
    table.cells["largest class (%)"] = 100 * table.cells["largest class"] / table.cells["rows"]
    return table


def unequal_table(results: pd.DataFrame, method: str, update: str) -> Table:
    """On how many splits a method's accuracy is not exactly that of boosted ELM."""
    unequal = leads(results, method, BATCH).add_prefix("L = ") != 0
    cells = unequal.groupby("dataset", sort=False).sum().reset_index(names="data set")
    caption = (
        f"The number of splits, out of {results['split'].nunique()}, on which boosted OS-ELM "
        f"with the {update} and boosted ELM differ in accuracy."
    )
    return Table(caption, cells)


def voters_table(results: pd.DataFrame) -> Table:
    columns = {}
    for reading in ("weighted", "unweighted"):
        sets = rows_of(results, [ONLINE], reading).groupby("dataset", sort=False)
        columns[f"learners with a vote, {reading}"] = sets["voters"].mean()
        columns[f"the first decides alone (%), {reading}"] = 100 * sets["first_decides"].mean()
    caption = "Who votes in boosted OS-ELM, in each reading: means over the splits and all L."
    return Table(caption, pd.DataFrame(columns).reset_index(names="data set"))


def breakdowns_table(single: pd.DataFrame) -> Table:
    columns, edges = {}, [0, *FRAGILITY_BANDS.values()]
    for method, name in PRECISIONS.items():
        rows = single[single["method"] == method]
        band = pd.cut(rows["fragility"], edges, labels=list(FRAGILITY_BANDS))
        broken = (rows["distance"] > FAR).groupby(band, observed=False)
        columns[name] = broken.sum().astype(str) + " of " + broken.size().astype(str)
    caption = f"Fits that break down: their distance from the batch fit is over {FAR}."
    return Table(caption, pd.DataFrame(columns).reset_index())


def cures_table(single: pd.DataFrame) -> Table:
    largest = single["n_hidden"].max()
    rows = single[(single["n_hidden"] == largest) & (single["method"] != "single precision")]
    cures = rows.groupby(["method", "dataset"], sort=False)
    text = (100 * cures["loss"].mean()).map("{:+z.1f}".format)
    text += cures["distance"].median().map(" ({:.0e})".format)
    numbers = cures.agg(loss=("loss", "mean"), distance=("distance", "median")).reset_index()
    caption = (
        f"A single learner at L = {largest}: the mean loss of accuracy in points, and in brackets "
        "the median distance from the batch fit."
    )
    return Table(caption, text.unstack(sort=False).reset_index(names="variant"), numbers)


def all_vote_table(results: pd.DataFrame) -> Table:
    largest = results["n_hidden"].max()
    rows = rows_of(results, [ONLINE, BATCH, f"{ONLINE}, all vote", f"{BATCH}, all vote"])
    caption = (
        f"Test accuracy in percent at L = {largest}: mean ± standard deviation over the splits."
    )
    return mean_table(caption, rows[rows["n_hidden"] == largest], "accuracy")


def luck_table(results: pd.DataFrame) -> Table:
    gaps = leads(results, BATCH_OTHER_LAYERS, BATCH).add_prefix("L = ").abs()
    sets = gaps.groupby("dataset", sort=False)
    cells = sets.mean().map("{:.1f}".format) + sets.max().map(" ({:.1f})".format)
    caption = (
        "The difference in accuracy between two runs of boosted ELM on the same split, in points: "
        "the mean, and in brackets the largest."
    )
    return Table(caption, cells.reset_index(names="data set"))
