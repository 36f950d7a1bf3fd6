"""Notebook 07: from a user's table to a tested, saved pipeline."""

from replication.papers.head_to_head.plots import plot_quality_against_time
from replication.papers.your_data.account import class_table, column_table
from replication.papers.your_data.claims import all_claims
from replication.papers.your_data.coverage import plot_coverage
from replication.papers.your_data.held_out import HeldOut
from replication.papers.your_data.parameters import Parameters
from replication.papers.your_data.plots import (
    plot_calibration,
    plot_confusion,
    plot_costs,
    plot_findings,
    plot_importance,
    plot_precision_recall,
)
from replication.papers.your_data.problem import Problem
from replication.papers.your_data.ranking import RANKED, choose, ranking
from replication.papers.your_data.sentences import (
    calibration_sentence,
    costs_sentence,
    coverage_sentence,
    errors_sentence,
    findings_text,
    importance_sentence,
    ranking_sentence,
    verdicts_sentence,
)
from replication.papers.your_data.splits import validation_splits
from replication.papers.your_data.summary import summary, usage
from replication.papers.your_data.trials import answer_rows, fitted_pipeline, method_scores
from replication.report.summaries import notes_table
from replication.report.tables import write_csv

__all__ = [
    "RANKED",
    "HeldOut",
    "Parameters",
    "Problem",
    "all_claims",
    "answer_rows",
    "calibration_sentence",
    "choose",
    "class_table",
    "column_table",
    "costs_sentence",
    "coverage_sentence",
    "errors_sentence",
    "findings_text",
    "fitted_pipeline",
    "importance_sentence",
    "method_scores",
    "notes_table",
    "plot_calibration",
    "plot_confusion",
    "plot_costs",
    "plot_coverage",
    "plot_findings",
    "plot_importance",
    "plot_precision_recall",
    "plot_quality_against_time",
    "ranking",
    "ranking_sentence",
    "summary",
    "usage",
    "validation_splits",
    "verdicts_sentence",
    "write_csv",
]
