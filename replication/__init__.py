"""Extreme learning machines, and the tools that replicate the papers about them."""

from replication.core.elm import ELMClassifier
from replication.core.path import penalty_path
from replication.core.ridge import solve_ridge
from replication.methods.auto_elm import AutoELMClassifier
from replication.methods.boosting import BoostedELMClassifier
from replication.methods.conformal_elm import ConformalELMClassifier
from replication.methods.contenders import contenders, tuned_contenders
from replication.methods.csd_elm import CSDELMClassifier
from replication.methods.fcm_elm import FCMUnderSampler
from replication.methods.os_elm import OSELMClassifier
from replication.methods.p_values import p_values
from replication.methods.rivals import inductive_p_values, transductive_p_values
from replication.methods.rotation_ensemble import RotationEnsembleClassifier
from replication.study import parameters
from replication.study.comparison import (
    QUALITY,
    comparison_scores,
    leaderboard,
    mean_quality,
    plot_quality_against_time,
    plot_ranks,
    set_means,
)
from replication.study.coverage import class_rows, coverage_by_class, plot_coverage
from replication.study.curves import draw_sweep, plot_sweep, set_panels
from replication.study.datasets import catalog, load_dataset
from replication.study.downloads import DownloadError
from replication.study.encoding import make_encoder
from replication.study.files.dataset import read_rows
from replication.study.files.new_rows import MatchColumns
from replication.study.inputs import class_table, column_table, load_inputs, notes_table
from replication.study.metrics import label_scores, set_scores
from replication.study.pieces import SavedPieces
from replication.study.plane import draw_boundary, draw_classes
from replication.study.plots import plot_claims, plot_differences, plot_scores
from replication.study.published import (
    load_published,
    plot_published,
    published_table,
    shared_means,
)
from replication.study.report import Findings, Report, show
from replication.study.roc import plot_roc, roc_points
from replication.study.runner import run
from replication.study.split import Split, TrialError, by_split, scores
from replication.study.stages import clocked, staged_scores
from replication.study.style import add_legend, log_axes, method_color
from replication.study.summaries import dataset_table, mean_table, sweep_table
from replication.study.tables import Table, markdown_text
from replication.study.tuning import path_scores, tune
from replication.study.verdicts import claim, compare, compare_times, growth_slopes, log_spread

__all__ = [
    "QUALITY",
    "AutoELMClassifier",
    "BoostedELMClassifier",
    "CSDELMClassifier",
    "ConformalELMClassifier",
    "DownloadError",
    "ELMClassifier",
    "FCMUnderSampler",
    "Findings",
    "MatchColumns",
    "OSELMClassifier",
    "Report",
    "RotationEnsembleClassifier",
    "SavedPieces",
    "Split",
    "Table",
    "TrialError",
    "add_legend",
    "by_split",
    "catalog",
    "claim",
    "class_rows",
    "class_table",
    "clocked",
    "column_table",
    "compare",
    "compare_times",
    "comparison_scores",
    "contenders",
    "coverage_by_class",
    "dataset_table",
    "draw_boundary",
    "draw_classes",
    "draw_sweep",
    "growth_slopes",
    "inductive_p_values",
    "label_scores",
    "leaderboard",
    "load_dataset",
    "load_inputs",
    "load_published",
    "log_axes",
    "log_spread",
    "make_encoder",
    "markdown_text",
    "mean_quality",
    "mean_table",
    "method_color",
    "notes_table",
    "p_values",
    "parameters",
    "path_scores",
    "penalty_path",
    "plot_claims",
    "plot_coverage",
    "plot_differences",
    "plot_published",
    "plot_quality_against_time",
    "plot_ranks",
    "plot_roc",
    "plot_scores",
    "plot_sweep",
    "published_table",
    "read_rows",
    "roc_points",
    "run",
    "scores",
    "set_means",
    "set_panels",
    "set_scores",
    "shared_means",
    "show",
    "solve_ridge",
    "staged_scores",
    "sweep_table",
    "transductive_p_values",
    "tune",
    "tuned_contenders",
]
