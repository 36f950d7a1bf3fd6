"""Notebook 02: undersampling by fuzzy clusters."""

from replication.papers.fcm_elm import claims, clusters, plots, sentences, tables
from replication.papers.fcm_elm.parameters import Parameters
from replication.papers.fcm_elm.roc import curves_at, mean_curves, plot_roc, roc_points

__all__ = [
    "Parameters",
    "claims",
    "clusters",
    "curves_at",
    "mean_curves",
    "plot_roc",
    "plots",
    "roc_points",
    "sentences",
    "tables",
]
