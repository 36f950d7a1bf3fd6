"""Notebook 01: class and row weights."""

from typing import Annotated, Any

from pydantic import Field

from replication.datasets.reader import Dataset
from replication.papers.csd_elm.claims import first_claims, second_claims
from replication.papers.csd_elm.measurements import confusion, time_fits, time_forms
from replication.papers.csd_elm.plots import (
    plot_ablation,
    plot_findings,
    plot_gmean,
    plot_optimism,
    plot_scores,
    plot_times,
    plot_verdicts,
    plot_weights,
)
from replication.papers.csd_elm.sentences import (
    ablation_text,
    accuracy_text,
    bundle_text,
    claims_text,
    confusion_text,
    findings_text,
    forms_text,
    optimism_text,
    scores_text,
    second_text,
    stability_text,
    times_text,
)
from replication.papers.csd_elm.tables import (
    ablation_table,
    confusion_table,
    factor_table,
    grid_table,
    save_bundle_tables,
    score_table,
    stability_table,
    time_table,
    wins_table,
)
from replication.papers.csd_elm.tuning import IN_TRAINING, METRICS, path_scores, tune
from replication.study.parameters import Count, Positive, Several, Some, Whole
from replication.study.second_study import PaperParameters

__all__ = [
    "IN_TRAINING",
    "METRICS",
    "Parameters",
    "ablation_table",
    "ablation_text",
    "accuracy_text",
    "bundle_text",
    "claims_text",
    "confusion",
    "confusion_table",
    "confusion_text",
    "factor_table",
    "findings_text",
    "first_claims",
    "forms_text",
    "grid_table",
    "optimism_text",
    "path_scores",
    "plot_ablation",
    "plot_findings",
    "plot_gmean",
    "plot_optimism",
    "plot_scores",
    "plot_times",
    "plot_verdicts",
    "plot_weights",
    "save_bundle_tables",
    "score_table",
    "scores_text",
    "second_claims",
    "second_text",
    "stability_table",
    "stability_text",
    "time_fits",
    "time_forms",
    "time_table",
    "times_text",
    "tune",
    "wins_table",
]


class Parameters(PaperParameters, frozen=True):
    notebook = "01_csd_elm"

    folds: Several
    n_hidden: Some[Count]
    log2_C: Some[Annotated[Whole, Field(ge=-60, le=60)]]
    n_clusters: Count
    accuracy_margin: float
    single_n_hidden: Count
    single_C: Positive
    ablation_clusters: Some[Count]
    whole_bundle: bool
    bundle_n_hidden: Some[Count]
    second_repeats: Count
    second_n_hidden: Some[Count]

    def read(self, **how: Any) -> dict[str, Dataset]:
        return super().read(two_classes=True)
