"""The figures of notebook 05."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from sklearn.datasets import make_moons

from replication.methods.conformal import ConformalELMClassifier
from replication.papers.conformal_elm.examples import WholeFit
from replication.papers.conformal_elm.results import CALIBRATIONS, JCP, PER_CLASS, means
from replication.report.plane import draw_classes
from replication.report.style import add_legend, log_axes, method_color
from replication.study.splits import by_split
from replication.study.verdicts import compare

SHADES = {"empty set": "white", "{a}": "#CFE9F9", "{b}": "#FBE3B0", "{a, b}": "#BBBBBB"}
BEHIND_TEXT = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}  # hides a dotted line
GROUPS = {"error": "all rows", "common_error": "majority class", "rare_error": "minority class"}


def plot_findings(second: pd.DataFrame, epsilon: float) -> Figure:
    """The error on all rows and on the smallest class, under the two calibrations."""
    errors = 100 * means(second, epsilon)[["error", "rare_error"]]
    labels = {JCP: "ELM-JCP, as in the paper", PER_CLASS: "ELM-JCP, calibrated per class"}
    figure, ax = plt.subplots(figsize=(6.5, 3.3))
    for slot, (method, label) in enumerate(labels.items()):
        x = np.arange(2) + 0.34 * slot - 0.17
        bars = ax.bar(x, errors.loc[method], 0.32, color=method_color(method), label=label)
        ax.bar_label(bars, fmt="%.1f%%", padding=5, bbox=BEHIND_TEXT)
    asked = f"the {100 * epsilon:g}% that we asked for"
    line = ax.axhline(100 * epsilon, color="black", linestyle=":", label=asked)
    ax.set_xticks(range(2), ["all test rows", "test rows of the smallest class"])
    ax.set(xlabel="mean over the data sets of the second study", ylabel="true label missed (%)")
    ax.margins(y=0.12)
    handles = [*ax.containers, line]
    ax.legend(handles=handles, loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return figure


def plot_sets() -> Figure:
    """One fit's prediction set at each point of the plane, for three values of ε."""
    X, y = make_moons(300, noise=0.3, random_state=0)
    model = ConformalELMClassifier(C=1000, class_conditional=False, random_state=0).fit(X, y)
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
    label, title = "mean labels in a prediction set", "Figure 2. Set size of ELM-JCP"
    figure, ax = _plot_curve(curves, "size", label, title)
    ax.axhline(1, color="#666666", linestyle=":", label="one label")
    ax.legend()
    return figure


def plot_training_time(fits: pd.DataFrame, growth: pd.DataFrame) -> Figure:
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6))
    panels = [(fits, "dataset", "The data sets", ""), (growth, "rows", "Generated data", "-")]
    for ax, (frame, point, title, line) in zip(axes, panels, strict=True):
        for (method, rows), marker in zip(frame.groupby("method"), "os", strict=True):
            points = rows.assign(ms=1000 * rows["seconds"]).groupby(point)
            style = {"fmt": marker + line, "color": method_color(method), "label": method}
            ax.errorbar(points["rows"].mean(), points["ms"].mean(), points["ms"].std(), **style)
        log_axes(ax)
        ax.set(title=title, xlabel="training rows", ylabel="training time (ms)")
    ms = points["ms"].mean()
    linear = ms.index * ms.iloc[-1] / ms.index[-1]
    axes[1].plot(ms.index, linear, "k:", label="linear growth", zorder=3)
    add_legend(figure)
    return figure


def plot_minority_class(rare: pd.DataFrame, whole: WholeFit, epsilon: float) -> Figure:
    """Which class is missed, and why."""
    A, in_minority = whole.model.calibration_scores_, whole.in_minority
    figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 4.2))
    for slot, method in enumerate(CALIBRATIONS):
        bars = pd.concat(compare("", 100 * by_split(rare, metric)[method]) for metric in GROUPS)
        low, mean, high = bars[["low", "estimate", "high"]].clip(0, 100).to_numpy().T
        style = {"color": method_color(method), "yerr": [mean - low, high - mean]}
        drawn = left.bar(np.arange(3) + 0.4 * slot - 0.2, mean, 0.4, label=method, **style)
        left.bar_label(drawn, [f"{value:.1f}%" for value in mean], padding=3, bbox=BEHIND_TEXT)
    left.axhline(100 * epsilon, color="black", linestyle=":", label=f"ε = {epsilon}")
    counts = zip(GROUPS.values(), [len(A), (~in_minority).sum(), in_minority.sum()], strict=True)
    left.set_xticks(range(3), [f"{group}\n({n} rows)" for group, n in counts])
    left.set(
        title=f"Error of each class on {rare['dataset'][0]}",
        ylabel="test error in percent (95% interval)",
    )

    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(A))
    for code, (color, marker) in enumerate([("C2", "o"), ("C1", "^")]):
        own = in_minority == code
        right.scatter(A[own], code + jitter[own], 10 + 14 * code, color, marker=marker, lw=0)
        right.vlines(
            _threshold(A[own], epsilon), code - 0.4, code + 0.4, method_color(PER_CLASS), lw=2
        )
    right.axvline(_threshold(A, epsilon), color=method_color(JCP), linestyle="--", linewidth=2)
    right.set_yticks([0, 1], ["majority\nclass", "minority\nclass"])
    right.set(
        title="A row is missed if it lies left of the threshold", xlabel="leave-one-out score A"
    )
    add_legend(figure)
    return figure


def plot_stress(stressed: pd.DataFrame) -> Figure:
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True)
    units = np.unique(stressed["n_hidden"])
    for ax, (penalty, frame) in zip(axes, stressed.groupby("penalty"), strict=True):
        for slot, (method, rows) in enumerate(frame.groupby("method")):
            error = (100 * rows["error"]).groupby(rows["n_hidden"])
            style = {"fmt": "os"[slot], "color": method_color(method), "label": method}
            x = np.arange(len(units)) + 0.2 * slot - 0.1
            ax.errorbar(x, error.mean(), 2 * error.sem(), **style)
        ax.axhline(5, color="black", linestyle=":", label="ε = 0.05")
        ax.set_xticks(range(len(units)), units)
        ax.set(title=penalty, xlabel="hidden units L, for 100 training rows")
    axes[0].set(ylabel="error in percent (± 2 standard errors)", ylim=(0, None))
    add_legend(figure)
    return figure


def _plot_curve(curves: pd.DataFrame, metric: str, label: str, title: str) -> tuple[Figure, Axes]:
    lines = curves.pivot(index="epsilon", columns="split", values=metric)
    figure, ax = plt.subplots(figsize=(5.5, 4))
    color, (low, high) = method_color(JCP), lines.quantile([0.05, 0.95], axis=1).to_numpy()
    ax.plot(lines[0], color=color, label="one split, as in the paper")
    ax.plot(lines.mean(axis=1), "--", color="black", label=f"mean of {lines.shape[1]} splits")
    ax.fill_between(
        lines.index, low, high, color=color, alpha=0.15, lw=0, label="middle 90% of the splits"
    )
    ax.set(title=f"{title} on {curves['dataset'][0]}", xlabel="significance level ε", ylabel=label)
    return figure, ax


def _threshold(scores: np.ndarray, epsilon: float) -> float:
    """The lowest output that keeps a label in the prediction set; none if every output does."""
    rank = int(epsilon * (len(scores) + 1))
    return np.sort(scores)[rank - 1] if rank else np.nan
