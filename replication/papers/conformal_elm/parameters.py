"""The parameters of notebook 05."""

from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from replication.datasets.catalog import find_dataset
from replication.datasets.forms import two_class_form
from replication.datasets.reader import Dataset
from replication.study.parameters import Count, Name, Percent, Positive, Several, Share, Some
from replication.study.second_study import PaperParameters


def _with_two_classes(name: str) -> str:
    if (classes := find_dataset(name)["classes"]) != 2:
        raise ValueError(f"{name} has {classes} classes; this notebook needs two.")
    return name


class Parameters(PaperParameters, frozen=True):
    notebook = "05_conformal_elm"

    folds: Several
    repeats: Count
    n_hidden: Count
    C: Positive
    significance: Share
    strict_significance: Share
    margin: Positive
    strict_margin: Positive
    calibrate_one_in: Several
    svm_C: Positive
    curve_dataset: Name
    test_percent: Percent
    curve_splits: Several
    cost_limit: Positive
    slope_limit: Positive
    timing_rows: Some[Several]
    timing_runs: Several
    rare_dataset: Annotated[Name, AfterValidator(_with_two_classes)]
    leaf_rows: Count
    draws: Several
    second_grid: Some[Positive]

    @model_validator(mode="after")
    def _two_levels(self) -> Self:
        if self.significance == self.strict_significance:
            raise ValueError("Parameters significance and strict_significance must differ.")
        return self

    @property
    def margins(self) -> dict[float, float]:
        """Each ε, and the points by which the error may exceed it."""
        return {self.significance: self.margin, self.strict_significance: self.strict_margin}

    def form(self, found: Dataset) -> Dataset:
        """A transductive baseline refits for every label, so many classes would take too long."""
        return two_class_form(found) if found.y.nunique() > 4 else found
