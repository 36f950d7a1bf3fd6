"""Scores, differences and claims, drawn as horizontal intervals."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from replication.study.split import by_split
from replication.study.style import MARKERS, add_legend, method_color
from replication.study.verdicts import NOT_RUN, compare


def plot_scores(results: pd.DataFrame, metric: str, by: str, label: str) -> Figure:
    """Each method's mean ± standard deviation on each set, in a panel for each value of `by`.

    Scores are in percent, and the bars stop at 0 and 100.
    """
    panels = results.groupby(by, sort=False)
    size = (9, 1.2 + 0.55 * results["dataset"].nunique())
    figure, axes = plt.subplots(
        1, len(panels), figsize=size, sharex=True, sharey=True, squeeze=False
    )
    for ax, (title, frame) in zip(axes.flat, panels, strict=True):
        sets = (100 * by_split(frame, metric)).groupby("dataset", sort=False)
        means, spreads = sets.mean(), sets.std()
        for i, method in enumerate(means):
            low, high = means[method] - spreads[method], means[method] + spreads[method]
            bars = pd.DataFrame({"estimate": means[method], "low": low, "high": high}).clip(0, 100)
            _intervals(ax, bars, means.index, i, means.shape[1], method, method_color(method))
        ax.set(title=title, xlabel=label)
    add_legend(figure)
    return figure


def plot_differences(differences: Mapping[str, pd.DataFrame], label: str) -> Figure:
    """Each column's 95% interval as `compare` gives it; over many sets, with a tick for each."""
    intervals = {
        series: pd.concat(compare(name, frame[name]) for name in frame).set_index("comparison")
        for series, frame in differences.items()
    }
    names = pd.concat(intervals.values()).index.unique()
    figure, ax = plt.subplots(figsize=(8, 1.2 + 0.2 * len(names) * len(differences)))
    for i, (series, bars) in enumerate(intervals.items()):
        y = _intervals(ax, bars, names, i, len(differences), series, f"C{i}")
        means = differences[series].groupby("dataset").mean().reindex(columns=bars.index)
        ax.scatter(means, np.tile(y, (len(means), 1)), 40, f"C{i}", marker="|", linewidths=0.8)
    ax.axvline(0, color="#666666", linewidth=1, zorder=1)
    ax.set_xlabel(label)
    add_legend(figure)
    return figure


def plot_claims(claims: pd.DataFrame) -> Figure:
    """A panel for each claim and unit: the comparisons' 95% intervals, over the claimed ranges."""
    claims = claims[claims["verdict"] != NOT_RUN]
    readings = list(claims["reading"].unique())
    panels = claims.groupby(["claim", "unit"], sort=False)
    heights = (0.18 + 0.08 * len(readings)) * panels["comparison"].nunique() + 0.1
    figure, axes = plt.subplots(
        len(panels),
        figsize=(8.5, heights.sum() + 0.75 * len(panels)),
        height_ratios=heights,
        squeeze=False,
    )
    for ax, ((statement, unit), parts) in zip(axes.flat, panels, strict=True):
        names = pd.Index(parts["comparison"].unique())
        series = parts.groupby("reading", sort=False)
        for slot, (reading, rows) in enumerate(series):
            style = readings.index(reading)
            bars = rows.set_index("comparison")
            _intervals(ax, bars, names, slot, len(series), reading, f"C{style}", style)
        ends = parts[["low", "high", "estimate", "claimed_above", "claimed_below"]].to_numpy()
        ends = ends[np.isfinite(ends)]
        margin = 0.08 * np.ptp(ends) or 1
        left, right = ends.min() - margin, ends.max() + margin
        ranges = parts.drop_duplicates("comparison")[["claimed_above", "claimed_below"]]
        start, stop = ranges.clip(left, right).to_numpy().T
        shade = {"color": "#E3F1E6", "zorder": 0, "label": "claimed range"}
        ax.barh(np.arange(len(names)), stop - start, height=1, left=start, **shade)
        ax.set(title=statement, xlabel=unit, xlim=(left, right))
    add_legend(figure)
    return figure


def _intervals(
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
