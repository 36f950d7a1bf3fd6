"""Notebook 06: many classifiers on the same folds."""

from pkgutil import resolve_name
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from replication.datasets.catalog import catalog, members
from replication.datasets.reader import Dataset
from replication.methods.contenders import contenders, general_contenders
from replication.methods.trees import check_installed
from replication.papers.head_to_head.claims import all_claims
from replication.papers.head_to_head.coverage import (
    coverage_sentence,
    coverage_table,
    simulate_misses,
)
from replication.papers.head_to_head.general import (
    general_losses_table,
    means_table,
    save_general_scores,
    wins,
    wins_table,
)
from replication.papers.head_to_head.general_plots import plot_general_time, plot_wins
from replication.papers.head_to_head.growth import growth_table, measure_growth
from replication.papers.head_to_head.plots import (
    plot_boundaries,
    plot_findings,
    plot_quality_against_time,
    plot_wide,
)
from replication.papers.head_to_head.sentences import (
    findings_text,
    general_sentence,
    growth_sentence,
    leads_sentences,
    parts_sentence,
    ranks_sentence,
    time_sentence,
    wins_sentences,
)
from replication.papers.head_to_head.sources import datasets_table, design_parts, sources_of
from replication.papers.head_to_head.tables import (
    keel_losses_table,
    save_scores_by_dataset,
    scores_table,
    show_losses,
    show_tests,
    tuned_table,
)
from replication.papers.head_to_head.targets import keel_targets, other_targets
from replication.papers.head_to_head.tuned import tuned_contenders
from replication.papers.head_to_head.wide import wide_scores_table, wide_sentence, wide_tables
from replication.study.benchmarking import check_estimators, own_scores
from replication.study.general import GeneralFolds, general_scores, general_sets
from replication.study.parameters import CommonParameters, Many, Maybe, Several, Some, Text, Whole

__all__ = [
    "GeneralFolds",
    "Parameters",
    "all_claims",
    "coverage_sentence",
    "coverage_table",
    "datasets_table",
    "design_parts",
    "findings_text",
    "general_contenders",
    "general_losses_table",
    "general_scores",
    "general_sentence",
    "general_sets",
    "growth_sentence",
    "growth_table",
    "keel_losses_table",
    "keel_targets",
    "leads_sentences",
    "means_table",
    "measure_growth",
    "other_targets",
    "own_scores",
    "parts_sentence",
    "plot_boundaries",
    "plot_findings",
    "plot_general_time",
    "plot_quality_against_time",
    "plot_wide",
    "plot_wins",
    "ranks_sentence",
    "save_general_scores",
    "save_scores_by_dataset",
    "scores_table",
    "show_losses",
    "show_tests",
    "simulate_misses",
    "sources_of",
    "time_sentence",
    "tuned_contenders",
    "tuned_table",
    "wide_scores_table",
    "wide_sentence",
    "wide_tables",
    "wins",
    "wins_sentences",
    "wins_table",
]


def _bundled(name: str) -> str:
    if not set(members(name)) <= set(catalog().index):
        raise ValueError(f"it takes bundled sets or collections, and {name} is a download.")
    return name


class Parameters(CommonParameters, frozen=True):
    notebook, missing = "06_head_to_head", "indicate"

    method: Maybe[Many[Text]]
    scale: bool
    folds: Several
    tune_rivals: bool
    widths: Some[Annotated[Whole, Field(ge=10)]]
    wide_rows: Annotated[Whole, Field(ge=50)]
    wide_folds: Annotated[Several, Field(le=10)]
    draws: Several
    general_datasets: Some[Annotated[Text, AfterValidator(_bundled)]]
    general_folds: Annotated[Several, Field(le=10)]
    trees: Some[Literal["CatBoost", "LightGBM", "XGBoost", "Random forest"]]
    growth_rows: Some[Annotated[Whole, Field(ge=100)]]
    growth_columns: Some[Annotated[Whole, Field(ge=3)]]

    def read(self, **how: Any) -> dict[str, Dataset]:
        if not (self.reuse or self.from_results):  # so that a run fails before it has begun
            check_installed(self.trees)
        return super().read(**how)

    def estimators(self) -> dict[str, Any]:
        """Those that `method` names. A class or a function is called with no arguments."""
        found = {}
        for path in self.method or []:
            name = path.replace(":", ".").rpartition(".")[2]
            try:
                thing = resolve_name(path)
                is_maker = isinstance(thing, type) or not hasattr(thing, "fit")
                is_taken = name in found or name in contenders(0)
                found[path if is_taken else name] = model = thing() if is_maker else thing
                check_estimators({path: model}, [])
            except (ImportError, AttributeError, TypeError, ValueError) as error:
                raise ValueError(
                    f"Parameter method: {path} gives no classifier ({error}). Write it as "
                    "module:name, where the module is installed or in the current folder."
                ) from error
        return found

    @model_validator(mode="after")
    def _can_be_imported(self) -> Self:
        self.estimators()
        return self
