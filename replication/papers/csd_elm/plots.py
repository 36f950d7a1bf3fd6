"""The figures of notebook 01."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.datasets import make_blobs

from replication.methods.csd import CSDELMClassifier
from replication.methods.elm import ELMClassifier
from replication.papers.csd_elm.claims import main_parts
from replication.papers.csd_elm.measurements import FORMS_N_HIDDEN
from replication.papers.csd_elm.tuning import METRICS, PROTOCOLS, optimism, points, with_csd_elm
from replication.report.claims import plot_claims
from replication.report.plane import draw_boundary, draw_classes
from replication.report.plots import draw_intervals, plot_differences
from replication.report.style import add_legend, log_axes, method_color
from replication.study.splits import by_split


def plot_findings(general: pd.DataFrame) -> Figure:
    """What each kind of weight adds to G-mean, on each data set of the second study."""
    steps = {
        "WELM": "Adding class weights\n(WELM minus ELM)",
        "CSD-ELM": "Adding row weights as well\n(CSD-ELM minus WELM)",
    }
    figure, ax = plt.subplots(figsize=(7, 2.8))
    for row, (method, part) in enumerate(zip(steps, main_parts(general), strict=True)):
        gains, typical = part["evidence"].sets, part["estimate"]
        heights = row + np.resize([0, 0.12, -0.12, 0.06, -0.06, 0.18, -0.18], len(gains))
        ax.scatter(gains, heights, 22, method_color(method), alpha=0.6, linewidths=0)
        ax.vlines(typical, row - 0.27, row + 0.27, "black", linewidth=2)
        ax.text(typical, row - 0.3, f" typically {typical:+z.1f}", va="bottom", weight="bold")
    ax.axvline(0, color="#999999", linewidth=0.8, zorder=0)
    ax.set_yticks([0, 1], list(steps.values()))
    ax.set(xlabel="Change in G-mean (percentage points)", ylim=(1.45, -0.6))
    return figure


def plot_weights() -> Figure:
    """Three methods on made-up data with two features: their weights and their boundaries."""
    centres = [(0, 0), (3, -2), (-2, 3), (2.5, 2), (-3, -1.5)]
    X, blob = make_blobs([220, 90, 50, 30, 10], centers=centres, random_state=0)
    y = (blob >= 3).astype(int)
    elm = ELMClassifier(100, C=100, scaling="minmax", random_state=0)
    csd = CSDELMClassifier(100, C=100, rescale=False, scaling="minmax", random_state=0).fit(X, y)
    weightings = {
        "ELM": np.ones(len(y)),
        "WELM": csd.weight_factors_["class"],
        "CSD-ELM": np.prod(list(csd.weight_factors_.values()), axis=0),
    }
    figure, axes = plt.subplots(1, len(weightings), figsize=(10, 3.9), sharex=True, sharey=True)
    for ax, (method, weights) in zip(axes, weightings.items(), strict=True):
        draw_boundary(ax, csd if method == "CSD-ELM" else elm.fit(X, y, weights), X, method)
        draw_classes(ax, X, y, ("majority class", "minority class"), weights)
        ax.set(title=method, xlabel="feature 1")
    axes[0].set_ylabel("feature 2")
    add_legend(figure)
    return figure


def plot_times(timing: pd.DataFrame, forms: pd.DataFrame) -> Figure:
    """The methods' training times, and those of the two forms of the solve."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
    for (method, rows), marker in zip(timing.groupby("method", sort=False), "osD^", strict=True):
        sets = rows.assign(ms=1000 * rows["seconds"]).groupby("dataset")
        style = {"fmt": marker, "color": method_color(method), "label": method, "mfc": "none"}
        left.errorbar(sets["n_train"].mean(), sets["ms"].mean(), sets["ms"].std(), **style)
    for form, rows in forms.groupby("form", sort=False):
        ms = (1000 * rows["seconds"]).groupby(rows["rows"])
        spread = [ms.median() - ms.min(), ms.max() - ms.median()]
        right.errorbar(list(ms.groups), ms.median(), spread, fmt="o-", label=f"{form} form")
    right.axvline(FORMS_N_HIDDEN, color="#999999", linestyle=":", label="N = L")
    left.set(
        title="Training time on each data set", ylabel="milliseconds (mean ± standard deviation)"
    )
    right.set(
        title=f"The two forms of the solution, at L = {FORMS_N_HIDDEN}",
        ylabel="milliseconds (median and range of 5 runs)",
    )
    for ax in (left, right):
        log_axes(ax)
        ax.set_xlabel("training rows N")
        ax.legend(frameon=True, loc="best")
    return figure


def plot_scores(results: pd.DataFrame, metric: str, by: str, label: str) -> Figure:
    """Each method's mean ± standard deviation by data set, in a panel for each value of `by`.

    Scores are in percent, and the bars stop at 0 and 100.
    """
    panels = results.groupby(by, sort=False)
    size = (9, 1.2 + 0.55 * results["dataset"].nunique())
    figure, axes = plt.subplots(
        1, len(panels), figsize=size, sharex=True, sharey=True, squeeze=False
    )
    for ax, (title, frame) in zip(axes.flat, panels, strict=True):
        sets = (100 * by_split(frame, metric)).groupby("dataset", sort=False)
        means, spreads = sets.mean(), sets.std()
        for i, method in enumerate(means):
            low, high = means[method] - spreads[method], means[method] + spreads[method]
            bars = pd.DataFrame({"estimate": means[method], "low": low, "high": high}).clip(0, 100)
            draw_intervals(ax, bars, means.index, i, means.shape[1], method, method_color(method))
        ax.set(title=title, xlabel=label)
    add_legend(figure)
    return figure


def plot_gmean(results: pd.DataFrame) -> Figure:
    """The G-means of Table 4a."""
    label = "test G-mean, % (mean ± standard deviation)"
    return plot_scores(results[results["tuned_for"] == "gmean"], "gmean", "protocol", label)


def plot_verdicts(claims: pd.DataFrame) -> Figure:
    """The first study's comparisons, under the two tuning protocols."""
    # In the order of the other figures, so that each protocol keeps its colour.
    ordered = pd.concat(claims[claims["reading"] == protocol] for protocol in PROTOCOLS)
    return plot_claims(ordered)


def plot_optimism(results: pd.DataFrame) -> Figure:
    gains = {name: optimism(results, metric) for metric, name in METRICS.items()}
    return plot_differences(gains, "Gain from tuning on the test folds (percentage points)")


def plot_ablation(ablation: pd.DataFrame, results: pd.DataFrame) -> Figure:
    gmeans = {p: points(with_csd_elm(ablation, results), p, "gmean") for p in PROTOCOLS}
    gains = {p: g.drop(columns="CSD-ELM").sub(g["CSD-ELM"], axis=0) for p, g in gmeans.items()}
    return plot_differences(gains, "G-mean of the variant minus that of CSD-ELM (points)")
