"""Notebook 07: from a user's table to a tested, saved pipeline."""

from replication.papers.your_data.held_out import HeldOut
from replication.papers.your_data.plots import (
    plot_calibration,
    plot_confusion,
    plot_costs,
    plot_importance,
    plot_precision_recall,
)
from replication.papers.your_data.problem import Problem, class_costs
from replication.papers.your_data.ranking import RANKED, choose, ranking
from replication.papers.your_data.splits import validation_splits
from replication.papers.your_data.summary import summary, usage
from replication.papers.your_data.trials import fitted_pipeline, scores

__all__ = [
    "RANKED",
    "HeldOut",
    "Problem",
    "choose",
    "class_costs",
    "fitted_pipeline",
    "plot_calibration",
    "plot_confusion",
    "plot_costs",
    "plot_importance",
    "plot_precision_recall",
    "ranking",
    "scores",
    "summary",
    "usage",
    "validation_splits",
]
