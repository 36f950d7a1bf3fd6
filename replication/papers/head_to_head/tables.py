"""The tables of the comparison on imbalanced data sets."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from replication.datasets.reader import Dataset
from replication.report.benchmark import Benchmark
from replication.report.comparison import leaderboard
from replication.report.output import show
from replication.report.summaries import dataset_table, mean_table
from replication.report.tables import Table, markdown_text
from replication.study.notebook import Study
from replication.study.ranks import set_means
from replication.study.scoring import QUALITY
from replication.wording import counted

PAPERS_ELMS = ["WELM", "CSD-ELM", "FCM-ELM", "Boosted OS-ELM", "R-ELM-C", "ELM-JCP per class"]


def scores_table(main: pd.DataFrame) -> Table:
    extent = counted(main["dataset"].nunique(), "data set")
    caption = f"Mean test scores in percent, over {extent}. The best of each column is in bold."
    return leaderboard(caption, main)


def save_scores_by_dataset(main: pd.DataFrame, folder: Path) -> None:
    for metric, name in QUALITY.items():
        mean_table(f"Test {name} in percent.", main, metric).save(folder / f"sets_{metric}")


def show_tests(
    study: Study, main: pd.DataFrame, yours: Iterable[str], sources: pd.Series, scale: bool
) -> None:
    """The tests of a user's methods against all others, as `benchmark` gives them."""
    fresh = main.assign(experiment="fresh")
    compared = Benchmark(fresh, [*yours], sources, scale, study.parameters.seed)
    show(markdown_text(compared.setup))
    for metric in QUALITY:
        study.table(f"tests_{metric}", compared.tables[f"tests_{metric}"])


def tuned_table(both: pd.DataFrame) -> Table:
    """Of the papers' ELMs it has only WELM, since no other is tuned."""
    untuned = [name for name in PAPERS_ELMS if name != "WELM"]
    shown = both[~both["method"].isin(untuned)]
    return leaderboard("Mean test scores in percent, with and without tuning.", shown)


def keel_losses_table(
    both: pd.DataFrame, data: Mapping[str, Dataset], yours: Iterable[str]
) -> Table:
    precision = 100 * set_means(both, "ap").drop(columns=[*yours])
    baselines = precision.loc[:, ~precision.columns.str.contains("ELM")]
    sizes = dataset_table("", data).cells.set_index("data set")
    cells = sizes[["rows", "features", "smallest class"]].assign(AutoELM=precision["AutoELM"])
    cells["best other ELM"] = precision.filter(like="ELM").drop(columns="AutoELM").max(axis=1)
    cells["best rival"], cells["which"] = baselines.max(axis=1), baselines.idxmax(axis=1)
    gaps = cells["best rival"] - cells["AutoELM"]
    caption = (
        "In average precision, some baseline is more than one point ahead of AutoELM on "
        f"{(gaps > 1).sum()} of {counted(len(gaps), 'data set')}."
    )
    return Table(caption, cells.loc[gaps[gaps > 1].nlargest(10).index].reset_index())


def show_losses(table: Table) -> None:
    """Show the main columns of a table of AutoELM's losses, or only its caption if it has none."""
    if table.cells.empty:
        show(table.caption)
        return
    names = {"which": "best baseline", "rival": "best baseline"}
    names |= {"best rival": "its score", "its AUC": "its score"}
    cells = table.cells.rename(columns=names)[["data set", "AutoELM", "best baseline", "its score"]]
    show(Table(f"{table.caption} These are the largest gaps, with scores in percent.", cells))
