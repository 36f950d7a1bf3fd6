"""The figures of notebook 04 on growing ensembles and growing data."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from replication.report.plots import plot_sweep
from replication.report.style import add_legend, log_axes, method_color


def plot_members(results: pd.DataFrame) -> Figure:
    """Accuracy against the number of members, in a panel for each data set."""
    labels = "number of members", "test accuracy in percent"
    figure = plot_sweep(results, "accuracy", "members", *labels)
    ticks = [1, 10, results["members"].max()]
    for ax in figure.axes:
        ax.set_xscale("log")
        ax.set_xticks(ticks, map(str, ticks))
    return figure


def plot_growth(growth: pd.DataFrame, members: int) -> Figure:
    """Training time against the rows of one data set."""
    medians = growth.groupby("rows")["seconds"].median()
    figure, ax = plt.subplots(figsize=(5.5, 3.8))
    color, label = method_color("R-ELM-C"), "R-ELM-C, one run"
    ax.plot(growth["rows"], growth["seconds"], "o", color=color, alpha=0.6, label=label)
    linear = medians.index * medians.iloc[0] / medians.index[0]
    ax.plot(medians.index, linear, ":", label="linear growth")
    log_axes(ax)
    ax.set(
        title=growth["dataset"][0], xlabel="training rows", ylabel=f"seconds for {members} members"
    )
    add_legend(figure)
    return figure
