"""The figures of notebook 03."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from replication.report.plane import draw_boundary, draw_classes
from replication.report.plots import set_panels
from replication.report.style import add_legend, method_color

FLOOR, CEILING = 1e-16, 1e4  # of the distances that are drawn
PRECISIONS = {"single precision": "single precision", "OS-ELM": "double precision"}


def plot_boosting(X: np.ndarray, y: np.ndarray, rounds: Iterable[tuple], strong: Any) -> Figure:
    """Five rounds, each a learner with its vote and its rows' weights, and then their vote."""

    def draw(ax: Axes, model: Any, title: str, method: str, D: np.ndarray | None = None) -> None:
        draw_boundary(ax, model, X, method)
        draw_classes(ax, X, y, weights=D)
        ax.set_title(f"{title}: {model.score(X, y):.0%} right")

    figure, axes = plt.subplots(2, 3, figsize=(10, 5.6), sharex=True, sharey=True)
    for k, (learner, a, D) in enumerate(rounds):
        draw(axes.flat[k], learner, f"learner {k + 1}, vote {a:.2f}", "weak OS-ELMs", D)
    draw(axes.flat[-1], strong, "strong classifier", "Boosted OS-ELM")
    figure.supxlabel("feature 1", fontsize="medium")
    figure.supylabel("feature 2", fontsize="medium")
    add_legend(figure)
    return figure


def plot_distances(lone: pd.DataFrame) -> Figure:
    label = "distance from the batch solution: median and range"
    figure, panels = set_panels(lone, "hidden nodes L", label)
    for (ax, rows), (method, marker) in product(panels, [("OS-ELM", "o"), ("OS-ELM, QR", "s")]):
        rows, color = rows[rows["method"] == method], method_color(method)
        by_L = rows["distance"].clip(FLOOR, CEILING).groupby(rows["n_hidden"])
        ax.plot(by_L.median(), color=color, marker=marker, markersize=3, label=method)
        ax.fill_between(list(by_L.groups), by_L.min(), by_L.max(), color=color, alpha=0.15, lw=0)
        ax.axhline(1, color="black", linewidth=0.6)
        ax.set(yscale="log", ylim=(FLOOR / 5, CEILING * 5), yticks=np.logspace(-16, 4, 6))
    add_legend(figure)
    return figure


def plot_fragility(lone: pd.DataFrame) -> Figure:
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), sharex=True)
    looks = [("C0", "+"), (method_color("OS-ELM"), ".")]
    for (method, name), (color, marker) in zip(PRECISIONS.items(), looks, strict=True):
        rows = lone[lone["method"] == method]
        style = {"color": color, "marker": marker, "linestyle": "", "alpha": 0.55, "label": name}
        left.plot(rows["fragility"], rows["distance"].clip(FLOOR, CEILING), **style)
        right.plot(rows["fragility"], 100 * rows["loss"], **style)
    left.plot([FLOOR, CEILING], [FLOOR, CEILING], color="#999999", label="distance = fragility")
    left.set(yscale="log", ylabel="distance from the batch solution")
    right.set(ylabel="loss of test accuracy (points)")
    for ax in (left, right):
        ax.axvline(1, color="black", linewidth=0.6)
        ax.set(xscale="log", xlabel="fragility of the initial block")
    add_legend(figure)
    return figure


def plot_breakdown(history: pd.DataFrame, title: str) -> Figure:
    """One recursion, as its rows arrive."""
    figure, axes = plt.subplots(1, 3, figsize=(10.5, 3.4), sharex=True)
    history = history.set_index("rows")
    panels = {
        "negative": "negative eigenvalues of P",
        "distance": "distance from the batch fit",
        "OS-ELM": "test accuracy (%)",
    }
    for ax, (column, label) in zip(axes, panels.items(), strict=True):
        ax.plot(history[column], ".-", color=method_color("OS-ELM"), label="OS-ELM")
        ax.set(xlabel="rows seen", ylabel=label)
    axes[0].set_title(title, parse_math=False)
    axes[0].yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes[1].set_yscale("log")
    label = "batch fit of the rows so far"
    axes[2].plot(history["ELM"], "--", color=method_color("ELM"), label=label)
    add_legend(figure)
    return figure


def plot_spectra(spectra: pd.DataFrame) -> Figure:
    figure, panels = set_panels(spectra, "rank", "singular values of H₀, over the largest")
    for ax, rows in panels:
        for (scaling, own), dashes in zip(rows.groupby("scaling"), ["-", "--"], strict=True):
            ax.plot(own["rank"], own["value"], dashes, label=f"{scaling} scaling")
        ax.axhspan(1e-11, np.finfo(float).eps ** 0.5, color="#EEEEEE", label="lost when squared")
        ax.set(yscale="log", ylim=(1e-11, 2))
    add_legend(figure)
    return figure
