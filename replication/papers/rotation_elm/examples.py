"""Small examples of the method at work, for notebook 04."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier

from replication.methods.elm import ELMClassifier
from replication.methods.rotation import RotationEnsembleClassifier
from replication.report.plane import draw_boundary, draw_classes
from replication.report.style import add_legend
from replication.report.tables import Table

PANELS = {
    "unrotated trees": "Trees without rotation",
    "ROF": "Trees with rotation (ROF)",
    "ELM": "ELMs without rotation (ELM)",
    "R-ELM-C": "ELMs with rotation (R-ELM-C)",
}


def rotation_table(R: np.ndarray, features: pd.Index) -> Table:
    """One member's rotation, with a row a feature and a column a new axis."""
    axes = [f"axis {number}" for number in range(1, len(R) + 1)]
    cells = pd.DataFrame(R, features.rename("feature"), axes).reset_index()
    orthogonal = "is" if np.allclose(R.T @ R, np.eye(len(R))) else "is not"
    return Table(f"One member's matrix R. RᵀR {orthogonal} the identity.", cells, decimals=2)


def plot_boundaries() -> Figure:
    """Votes of trees and of ELMs, with and without rotation, on two classes along a diagonal."""
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    along, across = rng.uniform(-3, 3, 120), rng.normal(y - 0.5, 0.2)
    X = np.c_[along + across, along - across]
    members = [DecisionTreeClassifier(), ELMClassifier(10, C=1000, scaling=None)]
    figure, axes = plt.subplots(2, 2, figsize=(6.5, 6), sharex=True, sharey=True)
    for ax, name, (member, size) in zip(axes.flat, PANELS, product(members, (1, 2)), strict=True):
        model = RotationEnsembleClassifier(
            member, subset_size=size, scaling="minmax", random_state=0
        )
        draw_boundary(ax, model.fit(X, y), X, name)
        draw_classes(ax, X, y, ["class a", "class b"])
        ax.set(title=PANELS[name], xlabel="feature 1", ylabel="feature 2")
        ax.label_outer()
    add_legend(figure)
    return figure
