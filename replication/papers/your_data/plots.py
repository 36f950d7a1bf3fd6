"""The report's pictures of how the saved method did on test rows."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve

from replication.papers.your_data.held_out import HeldOut
from replication.report.style import BLUE, GREEN, ORANGE, PINK, RED, SKY, add_legend, drawable

COLORS = [BLUE, RED, GREEN, ORANGE, PINK, SKY, "black", "#999999"]


def plot_findings(held: HeldOut) -> Figure:
    """The recall of each class, or of the eight largest."""
    shown = held.shown_classes()
    codes = shown[: len(COLORS)]
    recall = held.per_class().cells["recall"].to_numpy()[codes]
    figure, ax = plt.subplots(figsize=(7, 1.1 + 0.3 * len(codes)))
    y = np.arange(len(codes))
    ax.barh(y, 100, 0.6, color="#EEEEEE")
    ax.bar_label(ax.barh(y, recall, 0.6, color=SKY), fmt="{:.0f}%", padding=3)
    ax.set_yticks(y, np.array(drawable(held.problem.names))[codes])
    ax.set_title(f"The {len(codes)} largest classes" if len(codes) < len(shown) else "")
    ax.set(xlim=(0, 108), ylim=(len(y) - 0.5, -0.5), ylabel="class")
    ax.set_xlabel("test rows that get the right label, in percent")
    return figure


def plot_confusion(held: HeldOut) -> Figure:
    names, counts = drawable(held.problem.names), held.counts
    side = min(2.4 + 0.45 * len(names), 11)
    figure, ax = plt.subplots(figsize=(side + 1.8, side))
    shares = 100 * counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    image = ax.imshow(shares, cmap="Blues", vmin=0, vmax=100)
    figure.colorbar(image, label="percent of the class's rows", shrink=0.8)
    for (i, j), count in np.ndenumerate(counts) if len(names) <= 20 else []:
        color = "white" if shares[i, j] > 60 else "black"
        ax.text(j, i, f"{count:,}", ha="center", va="center", color=color)
    ax.set_xticks(range(len(names)), names, rotation=30, ha="right")
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="the model's label", ylabel="true class")
    return figure


def plot_precision_recall(held: HeldOut) -> Figure:
    figure, ax = plt.subplots(figsize=(8.5, 4.2))
    points = held.per_class().cells
    for code, name, color in _drawn_classes(held):
        precision, recall, _ = precision_recall_curve(held.truth == code, held.proba[:, code])
        ax.step(100 * recall, 100 * precision, where="post", color=color, label=name)
        ax.plot(*points.loc[code, ["recall", "precision"]], "o", color=color, ms=8, mec="white")
        ax.axhline(100 * np.mean(held.truth == code), color=color, linestyle=":", linewidth=1)
    ax.plot([], [], "o", color="grey", label="the model's labels")
    ax.plot([], [], ":", color="grey", label="guessing")
    ax.set(
        xlim=(0, 102), ylim=(0, 102), xlabel="recall, in percent", ylabel="precision, in percent"
    )
    _class_legend(figure, held)
    return figure


def plot_calibration(held: HeldOut) -> Figure:
    figure, ax = plt.subplots(figsize=(8.5, 4.2))
    ax.plot([0, 100], [0, 100], ":", color="grey", label="perfect calibration")
    for code, name, color in _drawn_classes(held):
        order = held.proba[:, code].argsort()
        said, true = held.proba[order, code], held.truth[order] == code
        # Each point expects equally many of the class's rows, so a small class gets its share.
        n_points = int(np.clip(true.sum() / held.repeats / 10, 3, 10))
        points = (n_points * said.cumsum() / (said.sum() + 1e-9)).astype(int)
        means = [(said[points == k].mean(), true[points == k].mean()) for k in np.unique(points)]
        ax.plot(*100 * np.transpose(means), "o-", color=color, label=name)
    ax.set(
        xlabel="the model's probability of the class, in percent",
        ylabel="rows that truly have the class, in percent",
    )
    _class_legend(figure, held)
    return figure


def plot_importance(held: HeldOut) -> Figure:
    names, mean, least, most = (column for _, column in held.importance().cells.items())
    figure, ax = plt.subplots(figsize=(7, 1.2 + 0.25 * len(names)))
    y = np.arange(len(names))
    ax.barh(y, mean, 0.6, color=SKY, label="mean")
    ax.hlines(y, least, most, color="black", linewidth=1, label="range over the folds")
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_yticks(y, drawable(names))
    ax.set(ylim=(len(y) - 0.4, -0.6), xlabel="points of ROC AUC lost when the column is shuffled")
    add_legend(figure)
    return figure


def plot_costs(held: HeldOut) -> Figure:
    figure, ax = plt.subplots(figsize=(8.5, 2.6))
    cells = held.costs().cells
    parts, left = cells.iloc[:, 2:], np.zeros(len(cells))
    if parts.shape[1] > len(COLORS):
        shown = len(COLORS) - 1
        parts = parts.iloc[:, :shown].assign(**{"the others": parts.iloc[:, shown:].sum(axis=1)})
    for name, spent, color in zip(drawable(parts), parts.to_numpy().T, COLORS, strict=False):
        bars = ax.barh(range(len(cells)), spent, 0.6, left, color=color, label=name)
        left = left + spent
    ax.bar_label(bars, [f"{total:.1f}" for total in left], padding=3)
    ax.set_yticks(range(len(cells)), drawable(cells["rule"]))
    ax.set(ylim=(2.5, -0.5), xlim=(0, 1.1 * left.max()), xlabel="cost of the errors in 100 rows")
    figure.legend(loc="outside right upper")
    return figure


def _drawn_classes(held: HeldOut) -> list[tuple[int, str, str]]:
    """Of two classes the smaller, and of more the eight largest."""
    codes, names = np.intersect1d(held.problem.counted, held.truth), drawable(held.problem.names)
    codes = codes[-1:] if len(names) == 2 else codes[: len(COLORS)]
    return [(code, f"class {names[code]}", COLORS[code % len(COLORS)]) for code in codes]


def _class_legend(figure: Figure, held: HeldOut) -> None:
    is_cut = len(held.problem.counted) > len(COLORS)
    figure.legend(loc="outside right upper", title=f"The {len(COLORS)} largest classes" * is_cut)
