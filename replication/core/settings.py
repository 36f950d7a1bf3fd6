"""Checks of an estimator's parameters."""

from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np


def check_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False; got {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[str | None]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        *others, last = map(repr, choices)
        raise ValueError(f"{name} must be {', '.join(others)} or {last}; got {value!r}.")


def check_count(name: str, value: Any, minimum: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number, {minimum} or more; got {value!r}.")


def check_above(name: str, value: Any, bound: float) -> None:
    if not isinstance(value, Real) or not bound < float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number above {bound}; got {value!r}.")


def check_penalty(C: Any) -> None:
    if isinstance(C, bool) or not isinstance(C, Real) or not float(C) > 0:
        raise ValueError(f"C must be a number above 0, or np.inf for no penalty; got {C!r}.")


def check_by_class(name: str, values: Mapping[Any, float], classes: np.ndarray) -> np.ndarray:
    """A dict's number for each class, and 1 for a class that it leaves out."""
    labels = classes.tolist()
    unknown = [label for label in values if label not in labels]
    # An extra name is harmless when every class has its number: a fold may lack a class.
    if unknown and any(label not in values for label in labels):
        raise ValueError(f"{name} names {unknown}, but the classes are {labels}.")
    for label, value in values.items():
        check_above(f"{name} of class {label!r}", value, 0)
    return np.array([values.get(label, 1) for label in labels], dtype=float)
