"""What a notebook does with the parameters that papermill hands it."""

from replication.study.parameters.checks import check_parameters, departures
from replication.study.parameters.kinds import (
    above,
    column_names,
    dataset,
    flag,
    fraction,
    list_of,
    number,
    one_of,
    optional,
    positive,
    two_class_dataset,
    whole,
)
from replication.study.parameters.logistics import run_options

__all__ = [
    "above",
    "check_parameters",
    "column_names",
    "dataset",
    "departures",
    "flag",
    "fraction",
    "list_of",
    "number",
    "one_of",
    "optional",
    "positive",
    "run_options",
    "two_class_dataset",
    "whole",
]
