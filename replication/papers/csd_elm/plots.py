"""The figures of notebook 01."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from replication.report.plane import draw_boundary, draw_classes
from replication.report.plots import draw_intervals
from replication.report.style import add_legend, log_axes, method_color
from replication.study.splits import by_split


def plot_weights(
    X: np.ndarray, y: np.ndarray, panels: Mapping[str, tuple[Any, np.ndarray]]
) -> Figure:
    """A panel for each method, from its fitted model and its rows' weights."""
    figure, axes = plt.subplots(1, len(panels), figsize=(10, 3.9), sharex=True, sharey=True)
    for ax, (method, (model, weights)) in zip(axes, panels.items(), strict=True):
        draw_boundary(ax, model, X, method)
        draw_classes(ax, X, y, weights=weights)
        ax.set(title=method, xlabel="feature 1")
    axes[0].set_ylabel("feature 2")
    add_legend(figure)
    return figure


def plot_times(timing: pd.DataFrame, forms: pd.DataFrame, L: int) -> Figure:
    """The methods' training times, and those of the two forms of the solve."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
    for (method, rows), marker in zip(timing.groupby("method", sort=False), "osD^", strict=True):
        sets = rows.assign(ms=1000 * rows["seconds"]).groupby("dataset")
        style = {"fmt": marker, "color": method_color(method), "label": method, "mfc": "none"}
        left.errorbar(sets["n_train"].mean(), sets["ms"].mean(), sets["ms"].std(), **style)
    for form, rows in forms.groupby("form", sort=False):
        ms = (1000 * rows["seconds"]).groupby(rows["rows"])
        spread = [ms.median() - ms.min(), ms.max() - ms.median()]
        right.errorbar(list(ms.groups), ms.median(), spread, fmt="o-", label=f"{form} form")
    right.axvline(L, color="#999999", linestyle=":", label="N = L")
    left.set(title="Training time of each set", ylabel="ms (mean ± standard deviation)")
    right.set(title=f"The two forms of eq. 31, at L = {L}", ylabel="ms (median and range of 5)")
    for ax in (left, right):
        log_axes(ax)
        ax.set_xlabel("training rows N")
        ax.legend(frameon=True, loc="best")
    return figure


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
            draw_intervals(ax, bars, means.index, i, means.shape[1], method, method_color(method))
        ax.set(title=title, xlabel=label)
    add_legend(figure)
    return figure
