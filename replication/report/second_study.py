"""The second study's estimates, with a dot for each data set, and its groups of sets apart."""

from collections.abc import Mapping
from textwrap import fill

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from replication.datasets.catalog import catalog
from replication.datasets.forms import imbalance
from replication.datasets.reader import Dataset
from replication.report.claims import CLAIMED, TITLE_WIDTH, interval_text, label, names, titles
from replication.report.style import ORANGE, SKY, add_legend
from replication.report.tables import Table
from replication.study.generalisation import hodges_lehmann
from replication.study.verdicts import NOT_RUN

# Each kind of set in the catalog: its label, colour, marker and place within a row.
KINDS = {
    "benchmark": ("a benchmark data set", ORANGE, "^", -0.22),
    "survey": ("a survey data set", SKY, "o", 0.22),
    "": ("a data set", "#999999", "s", 0.22),
}
TICKS = np.array([1, 3, 10, 30, 100])


def describe_sets(data: Mapping[str, Dataset]) -> pd.DataFrame:
    """Describe the second study's data sets, in the form in which the study uses them.

    Parameters
    ----------
    data : dict
        The data sets by name. Each unpacks as `X, y`.

    Returns
    -------
    DataFrame
        A row for each data set, with `rows`, `features`, `classes`, `smallest class`, its level of
        `imbalance`, and its `kind` from `catalog`.
    """
    rows = [
        (name, *X.shape, y.nunique(), y.value_counts().min(), imbalance(y))
        for name, (X, y) in data.items()
    ]
    columns = ["dataset", "rows", "features", "classes", "smallest class", "imbalance"]
    sets = pd.DataFrame(rows, columns=columns).set_index("dataset")
    return sets.assign(kind=catalog()["kind"])


def by_set(claims: pd.DataFrame) -> pd.DataFrame:
    """A row a set, and a column for each part that was run."""
    claims = claims[claims["verdict"] != NOT_RUN]
    sets = [evidence.sets for evidence in claims["evidence"]]
    return pd.DataFrame(dict(zip(names(claims), sets, strict=True))).rename_axis("dataset")


def groups_table(claims: pd.DataFrame, groups: pd.Series) -> Table:
    """Make a table of the second study's estimates within each group of data sets.

    Each cell has a Hodges-Lehmann estimate, its 95% interval and the number of data sets. The table
    gives no verdicts.

    Parameters
    ----------
    claims : DataFrame
        The second study's rows from `claim` or `judge`.
    groups : Series
        The group of each data set, such as the column `kind` from `describe_sets`.

    Returns
    -------
    Table
    """
    rows = []
    for part in claims[claims["verdict"] != NOT_RUN].itertuples():
        row = {"claim": part.id, "comparison": part.comparison}
        for group, values in part.evidence.sets.dropna().groupby(groups.replace("", "other")):
            interval = pd.Series(hodges_lehmann(values), ["estimate", "low", "high"])
            row[f"{group} data sets"] = f"{interval_text(interval)}, n = {len(values)}"
        rows.append(row)
    caption = "The estimate (95% interval) in each group of n data sets. It has no verdict."
    return Table(caption, pd.DataFrame(rows))


def draw_sets(ax: Axes, parts: pd.DataFrame, numbers: pd.DataFrame) -> None:
    """A row for each part: its sets as dots, behind its estimate. `numbers` is from `by_set`."""
    columns, kinds, y = names(parts), catalog()["kind"], np.arange(len(parts))
    ends = parts[["low", "high", "claimed_above", "claimed_below"]].to_numpy().ravel()
    shown = np.r_[numbers[columns].to_numpy().ravel(), ends]
    shown = shown[np.isfinite(shown)]
    left, right = min(1.3 * shown.min(), -1.5), max(1.3 * shown.max(), 1.5)
    for row, column in enumerate(columns):
        for kind, values in numbers[column].dropna().groupby(kinds):
            name, color, marker, place = KINDS[kind]
            heights = row + place + np.resize(np.linspace(-0.1, 0.1, 5), len(values))
            ax.scatter(
                values, heights, 11, color, marker=marker, alpha=0.8, linewidths=0, label=name
            )
    start, stop = parts[["claimed_above", "claimed_below"]].clip(left, right).to_numpy().T
    ax.barh(y, stop - start, 1, start, **CLAIMED)
    margins = parts.reindex(columns=["margin"])["margin"].to_numpy()
    if np.isfinite(margins).any():
        ax.barh(
            y, 2 * margins, 1, -margins, color="#8888883A", zorder=0.1, label="too small to matter"
        )
    ax.hlines(y, parts["low"].clip(left), parts["high"].clip(upper=right), "black", linewidth=1.8)
    ax.plot(parts["estimate"], y, "D", color="black", markersize=4, label="estimate and interval")
    ax.axvline(0, color="#666666", linewidth=0.8, zorder=0.5)
    ax.set_xscale("symlog", linthresh=1, linscale=0.5)  # a few sets have huge effects
    ticks = np.r_[-TICKS[::-1], 0, TICKS]
    ax.set_xticks(ticks, map(str, ticks))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set_yticks(y, [fill(label(part), 32) for _, part in parts.iterrows()], parse_math=False)
    ax.set(xlim=(left, right), ylim=(len(y) - 0.5, -0.5))
    ax.set_xlabel(f"{parts['unit'].iloc[0]} (the axis is logarithmic beyond ±1)")


def plot_sets(claims: pd.DataFrame) -> Figure:
    """A panel for each claim."""
    numbers, claims = by_set(claims), claims[claims["verdict"] != NOT_RUN]
    panels = claims.groupby(titles(claims), sort=False)
    heights = 0.45 * panels.size()
    size = 8.5, heights.sum() + 0.95 * len(panels) + 0.5
    figure, axes = plt.subplots(len(panels), figsize=size, height_ratios=heights, squeeze=False)
    for ax, (title, parts) in zip(axes.flat, panels, strict=True):
        draw_sets(ax, parts, numbers)
        ax.set_title(fill(title, TITLE_WIDTH))
    add_legend(figure)
    return figure
