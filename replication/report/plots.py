"""Means with their intervals: as horizontal bars, or as curves in a panel for each data set."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from replication.report.style import MARKERS, add_legend, method_color
from replication.study.splits import by_split
from replication.study.verdicts import compare, resampled_interval

DASHES = ["--", "-", "-.", ":"]


def plot_differences(differences: Mapping[str, pd.DataFrame], label: str) -> Figure:
    """Draw paired differences with the 95% intervals that `compare` gives them.

    With five data sets or more, each comparison has one interval, and a tick marks each data set's
    mean. With fewer, each data set has its own interval.

    Parameters
    ----------
    differences : dict of str to DataFrame
        A frame for each entry of the legend. It has a column for each comparison, and is indexed
        as `by_split` gives it.
    label : str
        The label of the horizontal axis.

    Returns
    -------
    Figure
    """
    intervals = {
        series: pd.concat(compare(name, frame[name]) for name in frame).set_index("comparison")
        for series, frame in differences.items()
    }
    names = pd.concat(intervals.values()).index.unique()
    figure, ax = plt.subplots(figsize=(8, 1.2 + 0.2 * len(names) * len(differences)))
    for i, (series, bars) in enumerate(intervals.items()):
        y = draw_intervals(ax, bars, names, i, len(differences), series, f"C{i}")
        means = differences[series].groupby("dataset").mean().reindex(columns=bars.index)
        ax.scatter(means, np.tile(y, (len(means), 1)), 40, f"C{i}", marker="|", linewidths=0.8)
    ax.axvline(0, color="#666666", linewidth=1, zorder=1)
    ax.set_xlabel(label)
    add_legend(figure)
    return figure


def draw_intervals(
    ax: Axes,
    bars: pd.DataFrame,
    names: pd.Index,
    slot: int,
    n_slots: int,
    label: str,
    color: str,
    marker: int | None = None,
) -> np.ndarray:
    """Draw one series of horizontal intervals, in its slot of each named row; return their y."""
    y = names.get_indexer(bars.index) + 0.75 * (slot - (n_slots - 1) / 2) / n_slots
    shape = MARKERS[(slot if marker is None else marker) % len(MARKERS)]
    ax.hlines(y, bars["low"], bars["high"], color=color, linewidth=1.2)
    ax.plot(bars["estimate"], y, shape, color=color, label=label)
    ax.set_yticks(range(len(names)), names, parse_math=False)  # a "$" in a name stays text
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.grid(True, axis="x")
    return y


def set_panels(
    results: pd.DataFrame, xlabel: str, ylabel: str, columns: int = 3, width: float = 3.1
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """A figure, and for each set its titled panel and its rows."""
    sets = results.groupby("dataset", sort=False)
    columns = min(len(sets), columns)
    rows = -(-len(sets) // columns)
    figure = plt.figure(figsize=(max(width * columns, 4.5), 0.7 + 2.4 * rows))
    figure.supxlabel(xlabel, fontsize="medium")
    figure.supylabel(ylabel, fontsize="medium")
    panels = []
    for position, (name, frame) in enumerate(sets, start=1):
        ax = figure.add_subplot(rows, columns, position)
        ax.set_title(name, parse_math=False)
        panels.append((ax, frame))
    return figure, panels


def draw_band(ax: Axes, x: Any, band: Any, method: str, slot: int, **style: Any) -> None:
    """A method's mean curve in percent, and the ends of its interval. Each slot has its dashes."""
    (mean, low, high), color = np.clip(band, 0, 100), method_color(method)
    dashes = DASHES[slot % len(DASHES)]
    height = 2 if dashes == "-" else 2.1  # a solid line would hide an equal one
    ax.plot(x, mean, color=color, linestyle=dashes, label=method, zorder=height, **style)
    ax.fill_between(x, low, high, color=color, alpha=0.12, linewidth=0)


def draw_sweep(ax: Axes, results: pd.DataFrame, metric: str, x: str) -> None:
    """Each method's band over the values of the column `x`, from the rows of one set."""
    for slot, (method, rows) in enumerate(results.groupby("method", sort=False)):
        curves = 100 * by_split(rows.assign(method=rows[x]), metric)
        draw_band(
            ax, curves.columns.astype(float), resampled_interval(curves), method, slot, marker="."
        )


def plot_sweep(results: pd.DataFrame, metric: str, x: str, xlabel: str, ylabel: str) -> Figure:
    """Draw each method's mean score against a setting, in a panel for each data set.

    The band around a curve is its 95% corrected resampled t interval.

    Parameters
    ----------
    results : DataFrame
        Rows from `run`, with one for each split, method and value of the setting.
    metric : str
        The column of scores, from 0 to 1. They are drawn in percent.
    x : str
        The column that holds the setting, such as "n_hidden".
    xlabel, ylabel : str
        The labels of the axes.

    Returns
    -------
    Figure
    """
    figure, panels = set_panels(results, xlabel, ylabel)
    for ax, frame in panels:
        draw_sweep(ax, frame, metric, x)
    add_legend(figure)
    return figure
