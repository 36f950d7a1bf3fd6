"""The figures of AutoELM against the tree models."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from replication.papers.head_to_head.general import ALL, SCORES, leads, time_ratios
from replication.report.style import MARKERS, add_legend, method_color


def plot_wins(won: pd.DataFrame) -> Figure:
    figure, axes = plt.subplots(1, 2, figsize=(9, 4.4), sharex=True, sharey=True)
    for ax, score in zip(axes, SCORES.values(), strict=True):
        rivals = won[won["score"] == score].groupby("rival", sort=False)
        for slot, (rival, own) in enumerate(rivals):
            heights = np.arange(len(own)) + 0.17 * (slot - (len(rivals) - 1) / 2)
            style = {"color": method_color(rival), "marker": MARKERS[slot + 1], "label": rival}
            ax.hlines(heights, own["low"], own["high"], color=style["color"])
            ax.plot(own["won"], heights, linestyle="", clip_on=False, **style)
        groups = own["sets"].replace(ALL, "all data sets")
        ax.set_yticks(range(len(own)), groups + own["count"].map(" ({})".format))
        ax.axvline(50, color="#999999", linestyle=":")
        ax.set(title=f"By {score}", xlabel="data sets that AutoELM wins, in percent", xlim=(0, 100))
        ax.grid(axis="x")
    axes[0].set_ylim(len(own) - 0.5, -0.5)
    add_legend(figure)
    return figure


def plot_general_time(results: pd.DataFrame) -> Figure:
    """Each tree model's mean gap to AutoELM, with its 95% interval, against its time."""
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharex=True)
    times = time_ratios(results)
    for ax, (score, name) in zip(axes, SCORES.items(), strict=True):
        scale, label = (100, "points") if score == "auc" else (1, "log loss")
        gaps = -scale * leads(results, score).assign(AutoELM=0)[times.index]
        for marker, (method, own) in zip(MARKERS, gaps.items(), strict=False):
            style = {"marker": marker, "color": method_color(method), "ms": 7, "label": method}
            ax.errorbar(times[method], own.mean(), 1.96 * own.sem(), linestyle="", **style)
        ax.set(xscale="log", xlabel="CPU time divided by AutoELM's", title=f"By {name}")
        ax.set_ylabel(f"lead over AutoELM, in {label}")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter("")
        ax.grid(True)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure
