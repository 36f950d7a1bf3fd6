"""Columns that name rows instead of describing them.

Files are often sorted or numbered by class, so a model would read the label from an identifier.
No rule here looks at the labels.
"""

import re
from collections.abc import Mapping

import numpy as np

MANY = 20  # rows or values: with fewer, a pattern can be chance
MAX_CATEGORIES = 200
ID = re.compile(
    r"^id\b|\b(id|[ups]id|[gu]uid|identifier|mrn)$|编号|序号|^unnamed 0$"
    r"|^(patient|subject|participant|sample|case|row|record|index|idx)( ?id)?$"
)
NUMBER = re.compile(r"\b(no|nr|num|number|code|key)$|^$")
FRACTION = re.compile(r"-?\d*[.,]0*[1-9]\d*")


def is_named_id(name: str, counts: Mapping[str, int]) -> bool:
    """`counts` gives the rows of each distinct cell. Fractions are measurements under any name."""
    many = len(counts) > min(MANY, max(sum(counts.values()) / 2, 2))
    return many and bool(ID.search(_words(name))) and not any(map(FRACTION.fullmatch, counts))


def is_text_id(counts: Mapping[str, int]) -> bool:
    return len(counts) > min(MAX_CATEGORIES, max(sum(counts.values()), MANY) / 2)


def is_counter(name: str, values: np.ndarray) -> bool:
    """Whether numbers, of which none is missing, number the rows."""
    if (values % 1).any() or (distinct := len(np.unique(values))) < MANY:
        return False
    named = bool(NUMBER.search(_words(name))) and distinct > 0.9 * len(values)
    return named or _counts_along(values, distinct) or _never_collides(values, distinct)


def _words(name: str) -> str:
    """Such as "patient id" for PatientID."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name))).lower()


def _counts_along(values: np.ndarray, distinct: int) -> bool:
    """It runs up or down the file: with a value a row, or in steps of one."""
    steps = np.diff(values)
    steps = steps[steps != 0] * np.sign(np.median(steps[steps != 0]))
    if np.mean(steps > 0) < 0.9 or len(steps) > 2 * distinct:  # a tally often starts again
        return False
    # A file sorted by age also moves in steps of one, but starts later and ends sooner.
    counter = np.mean(steps == 1) >= 0.9 and (values.min() <= 1 or distinct > 120)
    return bool(counter or distinct > 0.9 * len(values))


def _never_collides(values: np.ndarray, distinct: int) -> bool:
    """Measurements packed so closely would have had some equal pairs."""
    return distinct == len(values) and distinct >= MANY * np.median(np.diff(np.sort(values)))
