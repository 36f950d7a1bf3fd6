"""ROC curves of two classes: one for each split, averaged at fixed false positive rates."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from replication.study.curves import draw_band, set_panels
from replication.study.split import SPLIT_COLUMNS, Row, Split
from replication.study.style import MARKERS, add_legend, method_color

FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)


def roc_points(model: Any, split: Split) -> Row:
    """A fitted model's test curve as `roc`, and the counts TP, FN, FP and TN of its labels."""
    cells = np.bincount(2 * split.y_test + model.predict(split.X_test), minlength=4)
    curve = np.full_like(FALSE_POSITIVE_RATES, np.nan)
    if 0 < split.y_test.sum() < len(split.y_test):
        false, true, _ = roc_curve(split.y_test, model.decision_function(split.X_test))
        curve = np.interp(FALSE_POSITIVE_RATES, false, true)
    return dict(zip(["TN", "FP", "FN", "TP"], cells, strict=True)) | {"roc": curve}


def plot_roc(results: pd.DataFrame) -> Figure:
    """A panel a set, from rows of `roc_points`. A marker shows where a method's labels fall."""
    labels = "false positive rate (%)", "true positive rate (%)"
    figure, panels = set_panels(results, *labels, columns=4, width=2.4)
    for ax, frame in panels:
        ax.plot([0, 100], [0, 100], ":", color="#999999", linewidth=1)
        for slot, (method, folds) in enumerate(frame.groupby("method", sort=False)):
            index = pd.MultiIndex.from_frame(folds[SPLIT_COLUMNS])
            curves = pd.DataFrame(np.stack(folds["roc"]), index, 100 * FALSE_POSITIVE_RATES)
            draw_band(ax, 100 * curves, method, slot)
            TP, FN, FP, TN = folds[["TP", "FN", "FP", "TN"]].sum()
            point = 100 * FP / (FP + TN), 100 * TP / (TP + FN)
            marker, color = MARKERS[slot % len(MARKERS)], method_color(method)
            ax.plot(*point, marker, color=color, mfc="none", mew=1.5, ms=7, zorder=3)
        ax.set(xlim=(-4, 104), ylim=(-4, 104), aspect="equal")
    add_legend(figure)
    return figure
