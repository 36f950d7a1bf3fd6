"""Mean curves with their intervals, in a panel for each data set."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from replication.study.split import by_split
from replication.study.style import add_legend, method_color
from replication.study.verdicts import resampled_interval

DASHES = ["--", "-", "-.", ":"]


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


def draw_band(ax: Axes, curves: pd.DataFrame, method: str, slot: int, **style: Any) -> None:
    """A method's mean curve in percent, with its 95% interval.

    `curves` has a row for each split of one set, and a column for each x. Each `slot` has its
    own dashes, and `style` goes to the line.
    """
    mean, low, high = np.clip(resampled_interval(curves), 0, 100)
    x, color = curves.columns.to_numpy(float), method_color(method)
    dashes = DASHES[slot % len(DASHES)]
    height = 2 if dashes == "-" else 2.1  # a solid line would hide an equal one
    ax.plot(x, mean, color=color, linestyle=dashes, label=method, zorder=height, **style)
    ax.fill_between(x, low, high, color=color, alpha=0.12, linewidth=0)


def draw_sweep(ax: Axes, results: pd.DataFrame, metric: str, x: str) -> None:
    """Each method's band over the values of the column `x`, from the rows of one set."""
    for slot, (method, rows) in enumerate(results.groupby("method", sort=False)):
        curves = by_split(rows.assign(method=rows[x]), metric)
        draw_band(ax, 100 * curves, method, slot, marker=".")


def plot_sweep(results: pd.DataFrame, metric: str, x: str, xlabel: str, ylabel: str) -> Figure:
    """`draw_sweep` for every set."""
    figure, panels = set_panels(results, xlabel, ylabel)
    for ax, frame in panels:
        draw_sweep(ax, frame, metric, x)
    add_legend(figure)
    return figure
