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

from replication.papers.boosted_os_elm.differences import (
    BATCH,
    ONLINE,
    ONLINE_QR,
    rows_of,
    widest_gap,
)
from replication.papers.boosted_os_elm.rounding import PRECISIONS, SQUARING_LIMIT
from replication.report.plane import draw_boundary, draw_classes
from replication.report.plots import set_panels
from replication.report.style import add_legend, method_color

FLOOR, CEILING = 1e-16, 1e4  # of the distances that are drawn
UPDATES = {"OS-ELM": ("standard update", "o"), "OS-ELM, QR": ("QR update", "s")}
SCALINGS = {"minmax": ("min-max scaling", "-"), "robust": ("robust scaling", "--")}


def plot_gap(results: pd.DataFrame) -> Figure:
    """The main finding: accuracy against L, on the data set with the widest gap."""
    name, _ = widest_gap(results)
    rows = rows_of(results[results["dataset"] == name], [BATCH, ONLINE, ONLINE_QR])
    means = 100 * rows.groupby(["method", "n_hidden"])["accuracy"].mean()
    figure, ax = plt.subplots(figsize=(7, 3.4))
    wide: dict[str, Any] = {"linewidth": 6, "alpha": 0.4}  # the other lines lie on top of it
    ax.plot(means[BATCH], color=method_color(BATCH), label="boosted ELM", **wide)
    for method, style in [(ONLINE_QR, "s-"), (ONLINE, "o--")]:
        learner = method.removeprefix("Boosted ")
        label = f"boosted OS-ELM, {UPDATES[learner][0]}"
        ax.plot(means[method], style, color=method_color(learner), label=label)
    ax.set_title(name, parse_math=False)
    ax.set(xlabel="hidden units", ylabel="test accuracy (%)")
    ax.legend()
    return figure


def plot_boosting(X: np.ndarray, y: np.ndarray, rounds: Iterable[tuple], strong: Any) -> Figure:
    """Five rounds, each a learner with its vote and its rows' weights, and then their vote."""

    def draw(ax: Axes, model: Any, title: str, method: str, D: np.ndarray | None = None) -> None:
        draw_boundary(ax, model, X, method)
        draw_classes(ax, X, y, ("majority class", "minority class"), D)
        ax.set_title(f"{title}: {model.score(X, y):.0%} correct")

    figure, axes = plt.subplots(2, 3, figsize=(10, 5.6), sharex=True, sharey=True)
    for k, (learner, a, D) in enumerate(rounds):
        draw(axes.flat[k], learner, f"learner {k + 1}, vote {a:.2f}", "weak OS-ELMs", D)
    draw(axes.flat[-1], strong, "strong classifier", "Boosted OS-ELM")
    figure.supxlabel("feature 1", fontsize="medium")
    figure.supylabel("feature 2", fontsize="medium")
    add_legend(figure)
    return figure


def plot_distances(single: pd.DataFrame) -> Figure:
    label = "distance from the batch fit: median and range"
    figure, panels = set_panels(single, "hidden units L", label)
    for (ax, rows), (method, (update, marker)) in product(panels, UPDATES.items()):
        rows, color = rows[rows["method"] == method], method_color(method)
        by_L = rows["distance"].clip(FLOOR, CEILING).groupby(rows["n_hidden"])
        ax.plot(by_L.median(), color=color, marker=marker, markersize=3, label=update)
        ax.fill_between(list(by_L.groups), by_L.min(), by_L.max(), color=color, alpha=0.15, lw=0)
        ax.axhline(1, color="black", linewidth=0.6)
        ax.set(yscale="log", ylim=(FLOOR / 5, CEILING * 5), yticks=np.logspace(-16, 4, 6))
    add_legend(figure)
    return figure


def plot_fragility(single: pd.DataFrame) -> Figure:
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), sharex=True)
    looks = [("C0", "+"), (method_color("OS-ELM"), ".")]
    for (method, name), (color, marker) in zip(PRECISIONS.items(), looks, strict=True):
        rows = single[single["method"] == method]
        style = {"color": color, "marker": marker, "linestyle": "", "alpha": 0.55, "label": name}
        left.plot(rows["fragility"], rows["distance"].clip(FLOOR, CEILING), **style)
        right.plot(rows["fragility"], 100 * rows["loss"], **style)
    left.plot([FLOOR, CEILING], [FLOOR, CEILING], color="#999999", label="distance = fragility")
    left.set(yscale="log", ylabel="distance from the batch fit")
    right.set(ylabel="loss of test accuracy (points)")
    for ax in (left, right):
        ax.axvline(1, color="black", linewidth=0.6)
        ax.set(xscale="log", xlabel="fragility of the initial block")
    add_legend(figure)
    return figure


def plot_breakdown(history: pd.DataFrame, L: int) -> Figure:
    """One run of the standard update, as its rows arrive."""
    figure, axes = plt.subplots(1, 3, figsize=(10.5, 3.4), sharex=True)
    history = history.set_index("rows")
    panels = {
        "negative": "negative eigenvalues of P",
        "distance": "distance from the batch fit",
        "OS-ELM": "test accuracy (%)",
    }
    for ax, (column, label) in zip(axes, panels.items(), strict=True):
        ax.plot(history[column], ".-", color=method_color("OS-ELM"), label="standard update")
        ax.set(xlabel="rows seen", ylabel=label)
    axes[0].set_title(f"{history['dataset'].iloc[0]}, L = {L}", parse_math=False)
    axes[0].yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes[1].set_yscale("log")
    label = "batch fit of the rows so far"
    axes[2].plot(history["ELM"], "--", color=method_color("ELM"), label=label)
    add_legend(figure)
    return figure


def plot_spectra(spectra: pd.DataFrame) -> Figure:
    label = "singular value of H₀, divided by the largest"
    figure, panels = set_panels(spectra, "singular values, from largest to smallest", label)
    for ax, rows in panels:
        for scaling, own in rows.groupby("scaling"):
            name, dashes = SCALINGS[scaling]
            ax.plot(own["rank"], own["value"], dashes, label=name)
        ax.axhspan(1e-11, SQUARING_LIMIT, color="#EEEEEE", label="fragility over 1")
        ax.set(yscale="log", ylim=(1e-11, 2))
    add_legend(figure)
    return figure
