"""The figures of notebook 06."""

from collections.abc import Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from replication.papers.head_to_head.sentences import mean_scores
from replication.papers.head_to_head.targets import FOREST
from replication.report.comparison import left_out
from replication.report.plane import draw_boundary, draw_classes
from replication.report.plots import set_panels
from replication.report.style import MARKERS, add_legend, drawable, method_color
from replication.study.ranks import set_means, source_means
from replication.study.scoring import QUALITY
from replication.study.splits import by_split
from replication.wording import counted

DRAWN_WIDE = ["AutoELM", "WELM", FOREST, "Logistic regression", "SVM", "Gradient boosting"]


def plot_findings(main: pd.DataFrame, general: pd.DataFrame) -> Figure | None:
    """Each method's mean ROC AUC, in a panel for each of the two comparisons."""
    if mean_scores(main, "auc").empty:
        return None
    figure, axes = plt.subplots(1, 2, figsize=(7, 3.3))
    titles = "1. Imbalanced data", "2. General tables"
    for ax, results, title in zip(axes, (main, general), titles, strict=True):
        auc = mean_scores(results, "auc").sort_values(ascending=False, kind="stable")
        for place, (method, mean) in enumerate(auc.items()):
            ax.plot(mean, place, "o", color="black" if method == "AutoELM" else "#999999", ms=7)
            ax.annotate(f"{mean:.1f}", (mean, place), (7, -3), textcoords="offset points")
        ax.set_yticks(range(len(auc)), drawable(auc.index))
        ax.set_title(f"{title}\n({counted(results['dataset'].nunique(), 'data set')})")
        ax.set(xlabel="mean ROC AUC, in percent", ylim=(len(auc) - 0.5, -0.5))
        ax.margins(x=0.3)
        ax.grid(axis="y")
    return figure


def plot_boundaries(X: np.ndarray, y: np.ndarray, models: Mapping[str, Any]) -> Figure:
    figure, axes = plt.subplots(1, len(models), figsize=(9, 3.8), sharex=True, sharey=True)
    for ax, (method, model) in zip(axes, models.items(), strict=True):
        draw_boundary(ax, model, X, method)
        draw_classes(ax, X, y, ("majority class", "minority class"))
        ax.set(title=method, xlabel="feature 1")
    axes[0].set_ylabel("feature 2")
    add_legend(figure)
    return figure


def plot_quality_against_time(
    results: pd.DataFrame, families: pd.Series | None = None, metrics: Mapping[str, str] = QUALITY
) -> Figure:
    """A bar is the standard error of a method's lead over the mean of all methods.

    It is between the sources in `families`, which then count once each, or else between the folds.
    """
    figure, axes = plt.subplots(1, len(metrics), figsize=(11, 4.2), sharex=True)
    times = set_means(results, "total_seconds")
    milliseconds = 1000 * times.dropna(axis=1).mean()
    for ax, (metric, name) in zip(axes, metrics.items(), strict=True):
        if families is None or families.nunique() == 1:
            table = 100 * by_split(results, metric)[milliseconds.index]
        else:
            table = source_means(100 * set_means(results, metric), families)
        errors = table.sub(table.mean(axis=1), axis=0).sem()
        for i, (method, mean) in enumerate(table.mean().items()):
            style = {"marker": MARKERS[i % len(MARKERS)], "color": method_color(method), "ms": 7}
            ax.errorbar(milliseconds[method], mean, errors[method], label=method, ls="", **style)
        ax.set(xscale="log", xlabel="milliseconds to fit and predict", ylabel=f"{name}, in percent")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter("")
        ax.grid(True)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=6)
    figure.supxlabel(left_out(times), fontsize="medium")
    return figure


def plot_wide(wide: pd.DataFrame, yours: Iterable[str]) -> Figure:
    """ROC AUC against the number of features, in a panel for each kind of table."""
    drawn = wide[wide["method"].isin([*yours, *DRAWN_WIDE])]
    figure, panels = set_panels(drawn, "number of features", "ROC AUC, in percent", width=4.5)
    for ax, rows in panels:
        for slot, (method, own) in enumerate(rows.groupby("method", sort=False)):
            auc = (100 * own["auc"]).groupby(own["features"]).agg(["mean", "sem"])
            marker, color = "osX<>pD^"[slot % 8], method_color(method)
            ax.errorbar(
                auc.index, auc["mean"], auc["sem"], marker=marker, color=color, label=method
            )
        ax.axhline(50, color="#999999", linestyle=":")
        ax.set_xscale("log")
        ax.set_xticks(auc.index, auc.index)
    figure.set_figheight(4.2)
    add_legend(figure)
    return figure
