"""Checks of an estimator's parameters."""

from numbers import Integral, Real
from typing import Any

import numpy as np


def check_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False; got {value!r}.")


def check_count(name: str, value: Any, minimum: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number, {minimum} or more; got {value!r}.")


def check_above(name: str, value: Any, bound: float) -> None:
    if not isinstance(value, Real) or not bound < float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number above {bound}; got {value!r}.")


def check_penalty(C: Any) -> None:
    if isinstance(C, bool) or not isinstance(C, Real) or not float(C) > 0:
        raise ValueError(f"C must be a number above 0, or np.inf for no penalty; got {C!r}.")
