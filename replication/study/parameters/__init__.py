"""What a notebook does with the parameters that papermill hands it."""

from replication.study.parameters.checks import check_parameters, departures
from replication.study.parameters.kinds import (
    above,
    dataset,
    flag,
    fraction,
    group_columns,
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
    "dataset",
    "departures",
    "flag",
    "fraction",
    "group_columns",
    "list_of",
    "number",
    "one_of",
    "optional",
    "positive",
    "run_options",
    "two_class_dataset",
    "whole",
]
