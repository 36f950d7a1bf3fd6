"""The tables that sum up data sets and results."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from replication.report.tables import Bold, Table
from replication.study.ranks import mean_ranks, source_means
from replication.study.splits import by_split


def dataset_table(caption: str, data: Mapping[str, Iterable[Any]]) -> Table:
    """Make a table of each data set's size and imbalance.

    Parameters
    ----------
    caption : str
        The table's caption.
    data : dict
        The data sets by name. Each unpacks as `X, y`, where `y` is a Series.

    Returns
    -------
    Table
    """
    rows = []
    for name, (X, y) in data.items():
        sizes = y.value_counts()
        rows.append((name, *X.shape, sizes.min(), sizes.max(), sizes.max() / sizes.min()))
    names = ["data set", "rows", "features", "smallest class", "largest class", "imbalance ratio"]
    return Table(caption, pd.DataFrame(rows, columns=names))


def notes_table(name: str, notes: Sequence[str]) -> Table:
    cells = pd.DataFrame({"note": notes or ["Nothing was skipped or left out."]})
    return Table(f"What the reader did with {name}.", cells)


def mean_table(
    caption: str,
    results: pd.DataFrame,
    metric: str,
    *,
    by: str | None = None,
    scale: float = 100,
    best: str | None = "max",
    decimals: int = 1,
) -> Table:
    """Make a table of mean ± standard deviation over the splits, with a column for each method.

    Each data set has a row. The column "folds" counts the splits on which the score is defined. The
    last rows give the mean over the data sets, and the mean rank.

    Parameters
    ----------
    caption : str
        The table's caption.
    results : DataFrame
        Rows from `run`.
    metric : str
        The column of scores.
    by : str, optional
        Another column. Each data set then has a row for each value of that column.
    scale : float, default 100
        The factor by which the scores are multiplied. The default gives percent.
    best : {"max", "min", None}, default "max"
        Which mean of a row is best, and is shown in bold. With None, nothing is bold and there are
        no ranks. Use that for columns that do not compete.
    decimals : int, default 1
        The number of decimal places.

    Returns
    -------
    Table
    """
    parts = results.groupby(by, sort=False) if by else [("", results)]
    rows, footers, numbers = [], [], []
    for part, frame in parts:
        label = {by: part} if by else {}
        sets = (scale * by_split(frame, metric)).groupby("dataset", sort=False)
        means, spreads, counts = sets.mean(), sets.std(), sets.count()
        for position, name in enumerate(means.index):
            cells = mark_best(means.loc[name], best, spreads.loc[name], decimals)
            row = {"data set": name, **label, **cells, "folds": counts.loc[name].min()}
            rows.append((position, row))
        scored = means.dropna(how="all")  # a method that lacks one of these has no mean or rank
        overall = mark_best(scored.mean(skipna=False), best, decimals=decimals)
        footers.append((0, {"data set": "mean", **label, **overall}))
        if best:
            ranks = mean_ranks(source_means(-scored if best == "min" else scored))
            footers.append((1, {"data set": "mean rank", **label, **mark_best(ranks, "min")}))
        numbers.append(_summary(sets).assign(**label))
    ordered = [row for block in (rows, footers) for _, row in sorted(block, key=lambda r: r[0])]
    return Table(caption, pd.DataFrame(ordered, dtype=object), pd.concat(numbers))


def sweep_table(caption: str, results: pd.DataFrame, metric: str, x: str, symbol: str) -> Table:
    """Make a table like `mean_table`, but with a column for each value of a setting.

    It has a row for each data set and method, and suits few methods with many settings. The best
    method for each data set and value is in bold.

    Parameters
    ----------
    caption : str
        The table's caption.
    results : DataFrame
        Rows from `run`, with one for each split, method and value of the setting.
    metric : str
        The column of scores, from 0 to 1. They are shown in percent.
    x : str
        The column that holds the setting, such as "n_hidden".
    symbol : str
        The setting's name in the header, such as "L".

    Returns
    -------
    Table
    """
    columns, numbers = {}, []
    for value, frame in results.groupby(x):
        sets = (100 * by_split(frame, metric)).groupby("dataset", sort=False)
        means, spreads = sets.mean(), sets.std()
        cells = {name: mark_best(row, "max", spreads.loc[name]) for name, row in means.iterrows()}
        cells["mean"] = mark_best(means.dropna(how="all").mean(skipna=False), "max")
        columns[f"{symbol} = {value}"] = pd.DataFrame(cells, dtype=object).T.stack()
        numbers.append(_summary(sets).assign(**{x: value}))
    table = pd.DataFrame(columns).reset_index(names=["data set", "method"])
    return Table(caption, table, pd.concat(numbers))


def _summary(sets: DataFrameGroupBy) -> pd.DataFrame:
    figures = {"mean": sets.mean(), "sd": sets.std(), "folds": sets.count()}
    return pd.DataFrame({name: frame.stack() for name, frame in figures.items()}).reset_index()


def mark_best(
    means: pd.Series, best: str | None, spreads: pd.Series | None = None, decimals: int = 1
) -> dict[str, str]:
    shown = means.round(decimals)  # cells that look equal are marked alike
    top, cells = shown.agg(best) if best else np.nan, {}
    for method, mean in shown.items():
        figures = [mean] if spreads is None or pd.isna(spreads[method]) else [mean, spreads[method]]
        text = " ± ".join(f"{figure:.{decimals}f}" for figure in figures)
        cells[method] = "" if np.isnan(mean) else Bold(text) if mean == top else text
    return cells
