"""The figures of notebook 02."""

from collections.abc import Callable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

from replication.methods.fcm import FCMUnderSampler
from replication.report.plane import draw_boundary
from replication.report.plots import draw_sweep
from replication.report.style import add_legend

EDGE: dict[str, Any] = {"edgecolors": "black", "linewidths": 0.3}


def plot_kept_rows(X: np.ndarray, y: np.ndarray, model: Any, samplers: Mapping[str, Any]) -> Figure:
    """A panel for each sampler, or None: the rows that it keeps, and the model's fit on them."""
    figure, axes = plt.subplots(1, len(samplers), figsize=(11, 3.4), sharex=True, sharey=True)
    for ax, (title, sampler) in zip(axes, samplers.items(), strict=True):
        model.fit(*(sampler.fit_resample(X, y) if sampler else (X, y)))
        draw_boundary(ax, model, X, title.split(",")[0])
        ax.scatter(*X[y == 1].T, 16, "C1", marker="^", label="rare", **EDGE)
        _draw_common(ax, X, y, sampler)
        ax.set(title=title, xlabel="feature 1")
    axes[0].set_ylabel("feature 2")
    add_legend(figure)
    return figure


def plot_nodes(sweeps: Mapping[str, pd.DataFrame], two_P: float) -> Figure:
    """G-mean against L, in a titled panel for each frame."""
    figure, axes = plt.subplots(1, len(sweeps), figsize=(9.5, 3.7), sharey=True)
    for ax, (title, rows) in zip(axes, sweeps.items(), strict=True):
        draw_sweep(ax, rows, "gmean", "n_hidden")
        ax.axvline(two_P, color="black", linewidth=0.8, label="L = 2P")
        ax.set(title=title, xlabel="hidden nodes L", xscale="log")
        ax.xaxis.set_major_formatter("{x:g}")
    axes[0].set_ylabel("G-mean (%), with 95% interval")
    add_legend(figure)
    return figure


def plot_centres(cuts: Mapping[str, tuple[np.ndarray, np.ndarray, Any]]) -> Figure:
    """A titled panel for each table, its classes and the sampler that was fitted on them."""
    figure, axes = plt.subplots(1, len(cuts), figsize=(9, 4), sharex=True, sharey=True)
    for ax, (title, (X, y, sampler)) in zip(axes, cuts.items(), strict=True):
        _draw_common(ax, X, y, sampler, PCA(2, svd_solver="full").fit(X[y == 0]).transform)
        ax.set(title=title, xlabel="first principal component")
    axes[0].set_ylabel("second principal component")
    add_legend(figure)
    return figure


def _draw_common(
    ax: Axes, X: np.ndarray, y: np.ndarray, sampler: Any, project: Callable = np.asarray
) -> None:
    """The common rows by what became of them, and the sampler's centres if it has any."""
    kept = np.isin(np.arange(len(y)), sampler.sample_indices_) if sampler else y == 0
    dropped, stay = (project(X)[(y == 0) & rows] for rows in (~kept, kept))
    ax.scatter(dropped[:, 0], dropped[:, 1], s=6, c="#BBBBBB", label="common, dropped")
    ax.scatter(stay[:, 0], stay[:, 1], s=16, c="C2", label="common, kept", **EDGE)
    if isinstance(sampler, FCMUnderSampler):
        ax.plot(*project(sampler.cluster_centers_[0]).T, "k+", markersize=15, label="centre")
