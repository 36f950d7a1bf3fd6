"""Pictures of a method at work on two features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from replication.report.style import ORANGE, SKY, method_color


def draw_boundary(ax: Axes, model: Any, X: np.ndarray, method: str) -> None:
    """Shade the part of the plane around X that a fitted model gives to its second class."""
    margin = 0.04 * np.ptp(X, axis=0)
    plane = np.meshgrid(*np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, 150).T)
    outputs = model.decision_function(np.dstack(plane).reshape(-1, 2)).reshape(150, 150)
    ax.contourf(*plane, outputs, [0, np.inf], colors="#FBF0D9")
    ax.contour(*plane, outputs, [0], colors=method_color(method))


def draw_classes(
    ax: Axes,
    X: np.ndarray,
    y: np.ndarray,
    names: Sequence[str] = ("majority class", "minority class"),
    weights: np.ndarray | None = None,
) -> None:
    """The rows of the classes 0 and 1. A marker's area is its row's share of the weight."""
    areas = np.full(len(y), 14.0) if weights is None else 14 * weights / weights.mean()
    for code, (name, color, marker) in enumerate(zip(names, (SKY, ORANGE), "o^", strict=True)):
        style: dict[str, Any] = {"marker": marker, "edgecolors": "black", "linewidths": 0.3}
        ax.scatter(X[y == code, 0], X[y == code, 1], areas[y == code], color, label=name, **style)
