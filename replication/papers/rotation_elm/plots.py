"""The figures of notebook 04."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from replication.report.plane import draw_boundary, draw_classes
from replication.report.plots import plot_sweep
from replication.report.style import add_legend, log_axes, method_color


def plot_boundaries(X: np.ndarray, y: np.ndarray, models: Mapping[str, Any]) -> Figure:
    figure, axes = plt.subplots(1, len(models), figsize=(11, 3.3), sharey=True)
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        draw_boundary(ax, model, X, name)
        draw_classes(ax, X, y, ["class a", "class b"])
        ax.set(title=name, xlabel="feature 1")
    axes[0].set_ylabel("feature 2")
    add_legend(figure)
    return figure


def plot_members(results: pd.DataFrame) -> Figure:
    figure = plot_sweep(results, "accuracy", "members", "members", "test accuracy in percent")
    ticks = [1, 10, results["members"].max()]
    for ax in figure.axes:
        ax.set_xscale("log")
        ax.set_xticks(ticks, map(str, ticks))
    return figure


def plot_growth(growth: pd.DataFrame, members: int) -> Figure:
    """Training time against the rows of one set."""
    medians = growth.groupby("rows")["seconds"].median()
    figure, ax = plt.subplots(figsize=(5.5, 3.8))
    color, label = method_color("R-ELM-C"), "R-ELM-C, one run"
    ax.plot(growth["rows"], growth["seconds"], "o", color=color, alpha=0.6, label=label)
    ax.plot(medians.index, medians.index * medians.iloc[0] / medians.index[0], ":", label="slope 1")
    log_axes(ax)
    ax.set(
        title=growth["dataset"][0], xlabel="training rows", ylabel=f"seconds for {members} members"
    )
    add_legend(figure)
    return figure
