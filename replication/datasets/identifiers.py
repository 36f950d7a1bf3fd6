"""Columns that name rows, or groups of rows, instead of describing them.

A model would learn an identifier's values by heart, and they say nothing of a new patient.
"""

import re

import numpy as np
import pandas as pd

from replication.datasets.columns import FEW_VALUES, Column

MANY_ROWS = 20  # with fewer, a pattern can be chance
_WHO = "patient|subject|participant|customer|client|student"
# Only its name tells a column of random codes in digits from one of salaries.
NAMED = re.compile(
    rf"^id\b|\b(id|[ups]id|[gu]uid|identifier|mrn|seqn)$|号$|^unnamed 0|^({_WHO})$|^(cust|user)id$"
    rf"|^({_WHO}|sample|case|row|record|serial|order|account) ?(id|no|nr|num|number|name|code)$"
)


def is_identifier(
    column: Column, numbers: np.ndarray | None, labels: np.ndarray, notes: list[str]
) -> bool:
    """`numbers` are the column's values, or None for text. `labels` are the classes' numbers."""
    if numbers is None:
        values, known = column.codes, column.codes >= 0
    elif column.unit or any((np.floor(part) < part).any() for part in (numbers[:50], numbers)):
        return False
    else:
        values, known = numbers, ~np.isnan(numbers)
    if not known.all():
        values, labels = values[known], labels[known]
    n_values = (
        column.n_values if numbers is None else np.count_nonzero(np.diff(np.sort(values))) + 1
    )
    if is_named_id(column.name):
        return bool(n_values > min(FEW_VALUES, max(len(values) / 2, 2)))
    if n_values <= FEW_VALUES:
        return False
    if n_values > len(values) / 2 if numbers is None else _runs(values, int(n_values)):
        return True
    if (numbers is not None and not numbers_groups(values)) or not fixes_label(values, labels):
        return False
    # Months can decide a label too. So can doses, but then near ones have like labels.
    by_value = pd.Series(labels).groupby(values).first()
    changes = np.count_nonzero(np.diff(by_value))
    if n_values >= MANY_ROWS if numbers is None else changes > 2 * by_value.nunique():
        return True
    notes.append(f"Each value of {column.name!r} has one label. Does it name patients or the like?")
    return False


def is_named_id(name: str) -> bool:
    words = re.findall(r"[^\W_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name))
    return bool(NAMED.search(" ".join(words).lower()))


def fixes_label(values: np.ndarray, labels: np.ndarray) -> bool:
    """Whether rows that share a value share a label, far more often than by chance."""
    first, second = neighbours(values)
    same = values[first] == values[second]
    chance = same.sum() * (1 - np.sum((np.bincount(labels) / len(labels)) ** 2))
    slips = np.count_nonzero((labels[first] != labels[second])[same])
    return could_be_groups(values) and chance > 5 and slips <= chance / 20


def could_be_groups(values: np.ndarray) -> bool:
    """Whether many values repeat, and none is in a quarter of the rows."""
    sizes = np.bincount(pd.factorize(values)[0])
    repeated = sizes[sizes > 1]
    return len(repeated) > FEW_VALUES and repeated.max() < len(values) / 4 < repeated.sum()


def neighbours(values: np.ndarray, most: int = 50_000) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of rows that stand side by side when sorted. The file's own order plays no part."""
    rows = np.random.default_rng(0).choice(len(values), min(len(values), most), replace=False)
    rows = rows[values[rows].argsort(kind="stable")]
    return rows[:-1], rows[1:]


def _runs(values: np.ndarray, n_values: int) -> bool:
    """Whether they count the rows: in any order and with gaps, or twice over as in joined files."""
    if n_values >= max(0.9 * len(values), MANY_ROWS):
        return bool(np.median(np.diff(np.sort(values))) == 1)
    return n_values >= max(len(values) / 2, MANY_ROWS) and bool(np.mean(np.diff(values) == 1) > 0.9)


def numbers_groups(values: np.ndarray) -> bool:
    """Whether they are consecutive, and each has one block of rows or as many rows as the rest."""
    if (span := np.ptp(values)) > len(values):
        return False
    sizes = np.bincount((values - values.min()).astype(int))
    sizes = sizes[sizes > 0]
    in_blocks = np.count_nonzero(values[1:] != values[:-1]) < len(sizes)
    return bool(len(sizes) >= 0.9 * span and (in_blocks or np.ptp(sizes) == 0))
