"""The figures of notebook 05."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from replication.report.plane import draw_classes
from replication.report.style import add_legend, log_axes, method_color
from replication.study.splits import by_split
from replication.study.verdicts import compare

SHADES = {"empty set": "white", "{a}": "#CFE9F9", "{b}": "#FBE3B0", "{a, b}": "#BBBBBB"}
GROUPS = {"error": "all rows", "common_error": "common class", "rare_error": "rare class"}


def plot_sets(X: np.ndarray, y: np.ndarray, model: Any) -> Figure:
    """A fitted model's set at each point of the plane, for three values of ε."""
    plane = np.meshgrid(*np.linspace(X.min(axis=0) - 0.1, X.max(axis=0) + 0.1, 300).T)
    colors = {"cmap": ListedColormap(list(SHADES.values())), "vmin": 0, "vmax": 3}
    figure, axes = plt.subplots(1, 3, figsize=(10, 3.6), sharey=True)
    for ax, epsilon in zip(axes, [0.01, 0.05, 0.2], strict=True):
        sets = model.predict_set(np.dstack(plane).reshape(-1, 2), significance=epsilon)
        ax.pcolormesh(*plane, (sets @ [1, 2]).reshape(300, 300), rasterized=True, **colors)
        draw_classes(ax, X, y, ["class a", "class b"])
        ax.set(title=f"ε = {epsilon}", xlabel="feature 1")
    for name, shade in SHADES.items():
        axes[0].fill([], [], facecolor=shade, edgecolor="#666666", label=name)
    axes[0].set_ylabel("feature 2")
    add_legend(figure)
    return figure


def plot_error(curves: pd.DataFrame) -> Figure:
    figure, ax = _plot_curve(curves, "error", "error rate", "Figure 1. Error of ELM-JCP")
    ax.axline((0, 0), slope=1, color="#666666", linestyle=":", label="error = ε")
    ax.legend()
    return figure


def plot_size(curves: pd.DataFrame) -> Figure:
    label, title = "labels in a set, on average", "Figure 2. Set size of ELM-JCP"
    figure, ax = _plot_curve(curves, "size", label, title)
    ax.axhline(1, color="#666666", linestyle=":", label="one label")
    ax.legend()
    return figure


def plot_training_time(fits: pd.DataFrame, growth: pd.DataFrame) -> Figure:
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6))
    panels = [(fits, "dataset", "The data sets", ""), (growth, "rows", "Generated rows", "-")]
    for ax, (frame, point, title, line) in zip(axes, panels, strict=True):
        for (method, rows), marker in zip(frame.groupby("method"), "os", strict=True):
            points = rows.assign(ms=1000 * rows["seconds"]).groupby(point)
            style = {"fmt": marker + line, "color": method_color(method), "label": method}
            ax.errorbar(points["rows"].mean(), points["ms"].mean(), points["ms"].std(), **style)
        log_axes(ax)
        ax.set(
            title=title, xlabel="training rows", ylabel="ms to train (mean ± standard deviation)"
        )
    ms = points["ms"].mean()
    axes[1].plot(ms.index, ms.index * ms.iloc[-1] / ms.index[-1], "k:", label="slope 1", zorder=3)
    add_legend(figure)
    return figure


def plot_rare_class(
    rare: pd.DataFrame, A: np.ndarray, is_rare: np.ndarray, epsilon: float
) -> Figure:
    """Who is missed, and why. `A` has the leave-one-out score of each row of the whole set."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 4.2))
    for slot, method in enumerate(rare["method"].unique()):
        bars = pd.concat(compare("", 100 * by_split(rare, metric)[method]) for metric in GROUPS)
        low, mean, high = bars[["low", "estimate", "high"]].clip(0, 100).to_numpy().T
        style = {"color": method_color(method), "yerr": [mean - low, high - mean]}
        drawn = left.bar(np.arange(3) + 0.4 * slot - 0.2, mean, 0.4, label=method, **style)
        left.bar_label(drawn, [f"{value:.1f}%" for value in mean], padding=2)
    left.axhline(100 * epsilon, color="black", linestyle=":", label=f"ε = {epsilon}")
    counts = zip(GROUPS.values(), [len(A), (~is_rare).sum(), is_rare.sum()], strict=True)
    left.set_xticks(range(3), [f"{group}\n({n} rows)" for group, n in counts])
    left.set(
        title=f"Who is missed on {rare['dataset'][0]}",
        ylabel="test error in percent (95% interval)",
    )

    jitter, per_class = np.random.default_rng(0).uniform(-0.3, 0.3, len(A)), "ELM-JCP per class"
    for code, (color, marker) in enumerate([("C2", "o"), ("C1", "^")]):
        own = is_rare == code
        right.scatter(A[own], code + jitter[own], 10 + 14 * code, color, marker=marker, lw=0)
        right.vlines(_cut(A[own], epsilon), code - 0.4, code + 0.4, method_color(per_class), lw=2)
    right.axvline(_cut(A, epsilon), color=method_color("ELM-JCP"), linestyle="--", linewidth=2)
    right.set_yticks([0, 1], ["common\nclass", "rare\nclass"])
    right.set(
        title="Why: a label is dropped to the left of the cut", xlabel="leave-one-out score A"
    )
    add_legend(figure)
    return figure


def plot_stress(stressed: pd.DataFrame) -> Figure:
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True)
    nodes = np.unique(stressed["n_hidden"])
    for ax, (penalty, frame) in zip(axes, stressed.groupby("penalty"), strict=True):
        for slot, (method, rows) in enumerate(frame.groupby("method")):
            error = (100 * rows["error"]).groupby(rows["n_hidden"])
            style = {"fmt": "os"[slot], "color": method_color(method), "label": method}
            x = np.arange(len(nodes)) + 0.2 * slot - 0.1
            ax.errorbar(x, error.mean(), 2 * error.sem(), **style)
        ax.axhline(5, color="black", linestyle=":", label="ε = 0.05")
        ax.set_xticks(range(len(nodes)), nodes)
        ax.set(title=penalty, xlabel="hidden nodes L, for 100 training rows")
    axes[0].set(ylabel="error in percent (± 2 standard errors)", ylim=(0, None))
    add_legend(figure)
    return figure


def _plot_curve(curves: pd.DataFrame, metric: str, label: str, title: str) -> tuple[Figure, Axes]:
    lines = curves.pivot(index="epsilon", columns="split", values=metric)
    figure, ax = plt.subplots(figsize=(5.5, 4))
    color, (low, high) = method_color("ELM-JCP"), lines.quantile([0.05, 0.95], axis=1).to_numpy()
    ax.plot(lines[0], color=color, label="one split, as in the paper")
    ax.plot(lines.mean(axis=1), "--", color="black", label=f"mean of {lines.shape[1]} splits")
    ax.fill_between(
        lines.index, low, high, color=color, alpha=0.15, lw=0, label="middle 90% of the splits"
    )
    ax.set(title=f"{title} on {curves['dataset'][0]}", xlabel="significance ε", ylabel=label)
    return figure, ax


def _cut(scores: np.ndarray, epsilon: float) -> float:
    """The lowest output that keeps a label in the set; none if every output does."""
    rank = int(epsilon * (len(scores) + 1))
    return np.sort(scores)[rank - 1] if rank else np.nan
