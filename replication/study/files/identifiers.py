"""Columns that name rows instead of describing them.

Files are often sorted or numbered by class, so a model would read the label from an identifier.
No rule here looks at the labels.
"""

import re
from collections.abc import Mapping

import numpy as np

MANY = 20  # rows or values: with fewer, a pattern can be chance
MAX_CATEGORIES = 200
_THING = "patient|subject|participant|sample|case|row|record|customer|student|serial|order|s|sl|sr"
ID = re.compile(
    r"^id\b|\b(id|[ups]id|[gu]uid|identifier|mrn)$|号$|姓名|^unnamed 0|^(name|index|idx)?$"
    rf"|^({_THING}|id)? ?(id|no|nr|n|num|number|name|code|code number)?$(?<!^[ns])"
)
# As custid and SEQN, but not lipid or uric acid.
JOINED = re.compile(r"(?<!ac|ip|lu|al|pa|ol|qu|um|ap|gr)(?<![ob])id$|^seqn$")
FRACTION = re.compile(r"-?\d*[.,]0*[1-9]\d*")


def is_named_id(name: str, counts: Mapping[str, int]) -> bool:
    """`counts` gives the rows of each distinct cell. Fractions are measurements under any name."""
    many = len(counts) > min(MANY, max(sum(counts.values()), 4)) / 2
    return many and bool(ID.search(_words(name))) and not any(map(FRACTION.fullmatch, counts))


def is_text_id(counts: Mapping[str, int]) -> bool:
    return len(counts) > min(MAX_CATEGORIES, max(sum(counts.values()), MANY) / 2)


def is_counter(name: str, values: np.ndarray) -> bool:
    """Whether numbers, of which none is missing, number the rows."""
    if (values % 1).any() or (distinct := len(np.unique(values))) < MANY:
        return False
    named = bool(JOINED.search(_words(name))) and distinct > 0.9 * len(values)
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
    """Measurements packed so closely would have had more equal pairs."""
    gaps = np.diff(np.unique(values))
    if distinct == len(values):
        return bool(distinct >= MANY * np.median(gaps))
    return bool(distinct >= 0.75 * len(values) and np.mean(gaps == 1) >= 0.9)  # a few rows twice
