"""Notebook 06: many classifiers on the same folds."""

from pkgutil import resolve_name
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from replication.methods.contenders import contenders
from replication.papers.head_to_head.plots import (
    plot_boundaries,
    plot_quality_against_time,
    plot_wide,
)
from replication.papers.head_to_head.tuned import tuned_contenders
from replication.progress import with_progress
from replication.report.benchmark import Benchmark
from replication.study.benchmarking import check_estimators, own_scores
from replication.study.parameters import CommonParameters, Many, Maybe, Several, Some, Text, Whole
from replication.study.ranks import set_means
from replication.study.scoring import QUALITY, class_rows

__all__ = [
    "QUALITY",
    "Benchmark",
    "Parameters",
    "class_rows",
    "own_scores",
    "plot_boundaries",
    "plot_quality_against_time",
    "plot_wide",
    "set_means",
    "tuned_contenders",
    "with_progress",
]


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
