"""The figures of notebook 02, except the ROC curves."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from imblearn.under_sampling import RandomUnderSampler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.preprocessing import minmax_scale

from replication.datasets.reader import Dataset
from replication.methods.elm import ELMClassifier
from replication.methods.fcm import FCMUnderSampler
from replication.papers.fcm_elm.claims import control_id
from replication.papers.fcm_elm.clusters import centres_by_c, undersample
from replication.papers.fcm_elm.parameters import Parameters
from replication.papers.fcm_elm.results import (
    ALLOCATIONS,
    BASELINES,
    METRICS,
    at_one_c,
    gain,
    gmean_gains_by_penalty,
    rows_of,
)
from replication.report.plane import draw_boundary
from replication.report.plots import draw_sweep, plot_differences
from replication.report.sentences import parts_of
from replication.report.style import add_legend, method_color

EDGE: dict[str, Any] = {"edgecolors": "black", "linewidths": 0.3}
PLAIN_NAMES = {"ELM": "a plain ELM", "RUS-ELM": "random undersampling", "WELM": "class weights"}
ALMOST_K_MEANS = 1.05  # a fuzzifier


def findings(controls: pd.DataFrame) -> Figure:
    """FCM-ELM minus each other method in the second study, with a panel for each metric."""
    figure, axes = plt.subplots(1, len(METRICS), figsize=(7, 2.6), sharex=True, sharey=True)
    for baseline, name in PLAIN_NAMES.items():
        estimates = parts_of(controls, control_id(baseline))["estimate"]
        label = f"compared with\n{name}"
        for ax, estimate in zip(axes, estimates, strict=True):
            bar = ax.barh(label, estimate, 0.6, color=method_color(baseline))
            ax.bar_label(bar, fmt="{:+z.1f}", padding=3)
    for ax, name in zip(axes, METRICS.values(), strict=True):
        ax.axvline(0, color="black", linewidth=0.8)
        ax.set_title(name, loc="center")
        ax.set_xlabel("← worse      better →")
    reach = 1.6 * np.abs(axes[0].get_xlim()).max()  # room for the numbers beside the bars
    axes[0].set_xlim(-reach, reach)
    axes[0].invert_yaxis()
    figure.suptitle("How much better is FCM-ELM? (percentage points)")
    return figure


def kept_rows() -> Figure:
    """On made-up data, the rows that each method keeps and the boundary that it then learns."""
    blobs = [(0, 0), (3, -2), (-2, 3), (2.5, 2.5)]
    X, blob = make_blobs([260, 90, 40, 36], centers=blobs, random_state=0)
    X, y = minmax_scale(X, (-1, 1)), (blob == 3).astype(int)
    model = ELMClassifier(100, C=100, scaling=None, random_state=0)
    panels: list[tuple[str, str, Any]] = [
        ("ELM", "all rows", None),
        ("RUS-ELM", "random undersampling", RandomUnderSampler(random_state=0)),
        *(
            ("FCM-ELM", f"{a} allocation", FCMUnderSampler(3, allocation=a, random_state=0))
            for a in ALLOCATIONS
        ),
    ]
    figure, axes = plt.subplots(2, 2, figsize=(7.5, 6.4), sharex=True, sharey=True)
    for ax, (method, detail, sampler) in zip(axes.flat, panels, strict=True):
        model.fit(*(sampler.fit_resample(X, y) if sampler else (X, y)))
        draw_boundary(ax, model, X, method)
        ax.scatter(*X[y == 1].T, 16, "C1", marker="^", label="minority", **EDGE)
        _draw_majority(ax, X, y, sampler)
        ax.set(title=f"{method}: {detail}", xlabel="feature 1", ylabel="feature 2")
        ax.label_outer()
    add_legend(figure)
    return figure


def controls(results: pd.DataFrame, params: Parameters) -> Figure:
    """FCM-ELM minus each baseline in the first study, without a penalty and with one."""
    differences = {
        penalty: pd.DataFrame(
            {
                f"FCM-ELM minus {baseline}, {name}": gain(results, metric, baseline, C=C)
                for baseline, (metric, name) in product(BASELINES, METRICS.items())
            }
        )
        for penalty, C in params.penalties.items()
    }
    return plot_differences(differences, "difference in points (above 0: FCM-ELM is better)")


def hidden_units(sweep: pd.DataFrame, facts: pd.DataFrame, params: Parameters) -> Figure:
    """G-mean against L on one data set, without a penalty and with one."""
    (name,) = sweep["dataset"].unique()
    figure, axes = plt.subplots(1, 2, figsize=(9.5, 3.7), sharey=True)
    for ax, (penalty, C) in zip(axes, params.penalties.items(), strict=True):
        draw_sweep(ax, at_one_c(rows_of(sweep, C=C), params.shown_c), "gmean", "n_hidden")
        ax.axvline(facts.loc[name, "2P"], color="black", linewidth=0.8, label="L = 2P")
        ax.set_title(f"{name}, {penalty}", parse_math=False)
        ax.set(xlabel="hidden units L", xscale="log")
        ax.xaxis.set_major_formatter("{x:g}")
    axes[0].set_ylabel("G-mean (%), with 95% interval")
    add_legend(figure)
    return figure


def penalties(sweep: pd.DataFrame, params: Parameters) -> Figure:
    """FCM-ELM minus each baseline in G-mean, for each C."""
    differences = {
        f"FCM-ELM minus {baseline}, C = {C:g}": gains
        for baseline in BASELINES
        for C, gains in gmean_gains_by_penalty(sweep, baseline).items()
    }
    label = f"difference in G-mean, in points (FCM-ELM has c = {params.shown_c})"
    return plot_differences({"mean and 95% interval": pd.DataFrame(differences)}, label)


def centres(data: Mapping[str, Dataset], counts: pd.DataFrame, params: Parameters) -> Figure:
    """The majority class of the data set with the fewest distinct centres, for two fuzzifiers."""
    name = centres_by_c(counts).sum(axis=1).idxmin()
    figure, axes = plt.subplots(1, 2, figsize=(9, 4), sharex=True, sharey=True)
    for ax, m in zip(axes, [params.fuzzifier, ALMOST_K_MEANS], strict=True):
        X, y, sampler = undersample(data[name], params.shown_c, params, fuzzifier=m)
        _draw_majority(ax, X, y, sampler, PCA(2, svd_solver="full").fit(X[y == 0]).transform)
        ax.set_title(f"{name}, c = {params.shown_c}, m = {m:g}", parse_math=False)
        ax.set_xlabel("first principal component")
    axes[0].set_ylabel("second principal component")
    add_legend(figure)
    return figure


def _draw_majority(
    ax: Axes, X: np.ndarray, y: np.ndarray, sampler: Any, project: Callable = np.asarray
) -> None:
    """The majority rows, dropped or kept, and the sampler's centres if it has any."""
    kept = np.isin(np.arange(len(y)), sampler.sample_indices_) if sampler else y == 0
    dropped, stay = (project(X)[(y == 0) & rows] for rows in (~kept, kept))
    ax.scatter(dropped[:, 0], dropped[:, 1], s=6, c="#BBBBBB", label="majority, dropped")
    ax.scatter(stay[:, 0], stay[:, 1], s=16, c="C2", label="majority, kept", **EDGE)
    if isinstance(sampler, FCMUnderSampler):
        centres = project(sampler.cluster_centers_[0])
        ax.plot(*centres.T, "k+", markersize=15, label="cluster centre")
