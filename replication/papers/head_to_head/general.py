"""AutoELM against the tree models on general tables: which one wins, and at what cost."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from replication.datasets.catalog import catalog
from replication.report.summaries import mean_table
from replication.report.tables import Table
from replication.study.ranks import TIE, set_means
from replication.study.splits import Row
from replication.wording import counted

LARGE = 2500  # rows
ALL, SMALL_SETS, LARGE_SETS = "all sets", f"under {LARGE:,} rows", f"{LARGE:,} rows or more"
KINDS = {"survey": "surveys", "benchmark": "benchmarks"}
SCORES = {"auc": "ROC AUC", "log_loss": "log loss"}


def leads(results: pd.DataFrame, score: str) -> pd.DataFrame:
    """AutoELM's lead over each baseline on each data set. A lower loss is a positive lead."""
    means = set_means(results, score) * (-1 if score == "log_loss" else 1)
    return means.drop(columns="AutoELM").rsub(means["AutoELM"], axis=0).round(TIE)


def time_ratios(results: pd.DataFrame) -> pd.Series:
    """Each method's CPU time over AutoELM's, as a geometric mean over the data sets."""
    times = np.log(set_means(results, "cpu_seconds"))
    return np.exp(times.sub(times["AutoELM"], axis=0).mean())


def wins(results: pd.DataFrame) -> pd.DataFrame:
    """The percent of each group of data sets that AutoELM wins, with Wilson's 95% interval.

    A tie is no win. The score "both" asks for a win in both scores on the same data set.
    """
    won = {name: leads(results, score) > 0 for score, name in SCORES.items()}
    won["both"] = won["ROC AUC"] & won["log loss"]

    def rows() -> Iterator[Row]:
        for group, names in _groups(results).items():
            for score, table in won.items():
                for rival, own in table.loc[names].items():
                    low, high = binomtest(own.sum(), len(own)).proportion_ci(method="wilson")
                    row = {"rival": rival, "sets": group, "count": len(own), "score": score}
                    yield row | {"won": 100 * own.mean(), "low": 100 * low, "high": 100 * high}

    return pd.DataFrame(rows())


def wins_table(won: pd.DataFrame) -> Table:
    texts = [f"{row.won:.0f} ({row.low:.0f} to {row.high:.0f})" for row in won.itertuples()]
    cells = pd.Series(texts, pd.MultiIndex.from_frame(won[["rival", "sets", "count", "score"]]))
    table = cells.unstack(sort=False).reset_index().sort_values("rival", kind="stable")
    caption = (
        "Percent of the data sets that AutoELM has won by each score, with the low and the high "
        "end of its 95% interval."
    )
    return Table(caption, table, won)


def means_table(results: pd.DataFrame) -> Table:
    means = {
        "ROC AUC, percent": 100 * set_means(results, "auc").mean(),
        "log loss": set_means(results, "log_loss").mean(),
        "CPU time over AutoELM's": time_ratios(results),
    }
    caption = (
        "Means over the data sets. The last column is the geometric mean of a method's CPU time "
        "divided by AutoELM's."
    )
    return Table(caption, pd.DataFrame(means).reset_index(names="method"), decimals=3)


def general_losses_table(results: pd.DataFrame) -> Table:
    auc = 100 * set_means(results, "auc")
    rivals = auc.drop(columns="AutoELM")
    cells = (
        catalog()
        .loc[auc.index, ["rows", "features", "classes", "kind"]]
        .assign(
            AutoELM=auc["AutoELM"], rival=rivals.idxmax(axis=1), **{"its AUC": rivals.max(axis=1)}
        )
    )
    gaps = cells["its AUC"] - cells["AutoELM"]
    caption = (
        "In ROC AUC, some tree model is more than half a point ahead of AutoELM on "
        f"{(gaps > 0.5).sum()} of {counted(len(gaps), 'data set')}."
    )
    return Table(
        caption, cells.loc[gaps[gaps > 0].nlargest(10).index].reset_index(names="data set")
    )


def save_general_scores(results: pd.DataFrame, folder: Path) -> None:
    mean_table("Test ROC AUC in percent.", results, "auc").save(folder / "general_auc")
    losses = mean_table("Test log loss.", results, "log_loss", scale=1, best="min", decimals=3)
    losses.save(folder / "general_log_loss")


def _groups(results: pd.DataFrame) -> dict[str, pd.Index]:
    sets = catalog().loc[results["dataset"].unique()]
    chosen = {ALL: sets["rows"] > 0, SMALL_SETS: sets["rows"] < LARGE}
    chosen[LARGE_SETS] = ~chosen[SMALL_SETS]
    chosen |= {name: sets["kind"] == kind for kind, name in KINDS.items()}
    return {group: sets.index[own] for group, own in chosen.items() if own.any()}
