"""From a column of text to numbers or categories, with an error where it could be either."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from replication.study.files import numbers
from replication.study.wording import counted, listed

FEW_VALUES = 10  # so few can be the levels of a scale, such as 2, 3, 4 and "more"
FIRST_ROWS = 200  # that show whether a long column is plain
STRAY = 0.1  # a word in a smaller share of the cells is no such level
_NAME = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATES = [
    rf"\d{{1,4}}[-/.年](\d\d?|{_NAME})[-/.月]\d{{1,4}}日?",
    r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])",
    r"\d\d? [a-z]{3,9}\.? \d{4}",
    r"[a-z]{3,9}\.? \d\d?, \d{4}",
    rf"\d\d?-{_NAME}",
]
DATE = re.compile(rf"(?i)({'|'.join(_DATES)})([ T]\d\d?:.*)?|\d\d?:\d\d:\d\d")


@dataclass(frozen=True)
class Marks:
    """What a file shows of its decimal mark, for a column such as 1.234 that leaves it open."""

    settled: str | None  # by the user, or by the other columns
    implied: str | None = None  # by the format: enough for numbers that are written with it
    points_only: bool = False  # among decimal points and between commas, "1,2" is a list

    def with_evidence(self, columns: Iterable["Column"]) -> "Marks":
        proved = {column.mark for column in columns if column.is_numeric and column.mark}
        if self.implied in proved:
            return Marks(self.implied, self.implied, points_only=True)
        if not proved:
            return self
        return Marks(proved.pop() if len(proved) == 1 and not self.implied else None)


class Column:
    """The text of one column, indexed by line. It works on the distinct cells alone.

    In a `literal` one, words such as "NA" are values.
    """

    def __init__(self, cells: pd.Series, literal: bool = False) -> None:
        self.name, self.cells = cells.name, cells
        missing = numbers.NEVER_VALUES if literal else numbers.MISSING
        self.counts = {c: n for c, n in Counter(cells.tolist()).items() if c not in missing}
        self._bare = {c: c for c in self.counts if not numbers.MISSING_NUMBER.fullmatch(c)}
        words = [cell for cell in self._bare if not numbers.is_number(cell)]
        self.unit = numbers.usual_unit(words, len(self._bare))
        if self.unit:
            amounts = ((word, *numbers.amount(word)) for word in words)
            self._bare |= {word: number for word, number, unit in amounts if unit == self.unit}
        self._words = [word for word in words if not numbers.is_number(self._bare[word])]
        self.is_numeric = self._is_numeric()
        self.mark = numbers.proved_mark(self._bare.values())

    def is_empty(self) -> bool:
        return not self.counts or (not self._bare and len(self.counts) == 1)

    def is_dates(self) -> bool:
        dates = sum(count for cell, count in self.counts.items() if DATE.fullmatch(cell))
        return dates > sum(self.counts.values()) / 2

    def as_numbers(self, marks: Marks, notes: list[str], lenient: bool = False) -> np.ndarray:
        """Words are refused or, if `lenient`, become missing cells."""
        mark = "." if marks.points_only else self.mark or marks.settled
        mark = mark or self._only_mark(marks.implied)
        values = {cell: numbers.parse(bare, mark) for cell, bare in self._bare.items()}
        if words := [cell for cell, value in values.items() if value is None]:
            count = sum(self.counts[word] for word in words)
            found = f"{counted(count, 'cell')}, such as {self._located(words[0])}"
            if not lenient:
                raise ValueError(
                    f"Column {self.name!r} holds numbers, but something else in {found}. Correct "
                    "the file, or name the column in numeric= (such cells count as missing), "
                    "nominal= or ignore=."
                )
            notes.append(f"Column {self.name!r}: counted as missing {found}.")
        if self.unit:
            notes.append(f"Column {self.name!r}: read as numbers, in {self.unit}.")
        if not self.mark and (grouped := [cell for cell in self._unsure() if mark not in cell]):
            notes.append(f"Column {self.name!r}: took {grouped[0]!r} for {values[grouped[0]]:g}.")
        return np.array([*map(values.get, self.cells.tolist())], dtype=float)

    def as_written(self) -> np.ndarray:
        return np.array([c if c in self.counts else None for c in self.cells.tolist()], object)

    def as_words(self, notes: list[str]) -> np.ndarray:
        """With "Yes", "yes" and "yes." all in their commonest spelling."""
        spellings = defaultdict(list)
        for cell in sorted(self.counts, key=lambda cell: -self.counts[cell]):
            spellings[folded(cell)].append(cell)
        usual = {cell: group[0] for group in spellings.values() for cell in group}
        for group in (group for group in spellings.values() if len(group) > 1):
            # In codes such as "AA" and "Aa", the case can be the meaning.
            code = len(key := folded(group[0])) < 3 and key not in ("no", "ok", "ja", "si", "sí")
            plain = all(c in (c.lower(), c.upper(), c.capitalize(), c.title()) for c in group)
            if code or not plain:
                raise ValueError(
                    f"Column {self.name!r} has both {group[0]!r} and {self._located(group[1])}. "
                    "Spell them alike, or name the column in nominal= to keep them apart."
                )
            notes.append(f"Column {self.name!r}: took {listed(group[1:])} for {group[0]!r}.")
        return np.array([*map(usual.get, self.cells.tolist())], dtype=object)

    def _is_numeric(self) -> bool:
        words = [self.counts[word] for word in self._words]
        n_numbers, total = len(self._bare) - len(words), sum(self.counts[c] for c in self._bare)
        if sum(words) < total / 2 and all(n == 1 or n < STRAY * total for n in words):
            return True
        # Amounts in mixed units count too, so that they are refused and not taken for categories.
        amounts = [number for number, unit in map(numbers.amount, self._words) if unit]
        many = n_numbers + len(set(amounts)) > min(FEW_VALUES, total / 2)
        return many and n_numbers + len(amounts) >= len(self._bare) / 2

    def _unsure(self) -> list[str]:
        return [cell for cell, bare in self._bare.items() if numbers.TWO_WAYS.fullmatch(bare)]

    def _only_mark(self, implied: str | None) -> str:
        if unsure := [cell for cell in self._unsure() if not (implied and implied in cell)]:
            raise ValueError(
                f"Column {self.name!r} has {self._located(unsure[0])}, which may be written with "
                "decimals or with thousands. Pass decimal='.' or decimal=','."
            )
        return implied or "."

    def _located(self, cell: str) -> str:
        return f"{cell[:60]!r} on line {(self.cells == cell).idxmax()}"


class _Measurements(Column):
    """Plain fractions, of which the first rows tell all that there is to know but the values."""

    values: np.ndarray

    def as_numbers(self, marks: Marks, notes: list[str], lenient: bool = False) -> np.ndarray:
        refused = marks.points_only and self.mark != "."
        return super().as_numbers(marks, notes, lenient) if refused else self.values


def feature_column(cells: pd.Series) -> Column:
    """A `Column` for a feature. The bulk of a large file is parsed all at once."""
    if len(cells) > FIRST_ROWS:
        first = _Measurements(cells.iloc[:FIRST_ROWS])
        plain = first.mark and len(first.counts) > FEW_VALUES
        if plain and (values := numbers.parse_plain(cells.tolist(), str(first.mark))) is not None:
            first.values = values
            return first
    return Column(cells)


def folded(text: str) -> str:
    """What spellings of one word have in common."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def find_column(wanted: object, names: Iterable[str]) -> str:
    """The column of that name, if need be in another letter case or with spaces for underscores."""
    names = list(names)
    if str(wanted) in names:
        return str(wanted)
    found = [name for name in names if column_key(name) == column_key(wanted)]
    if len(found) != 1:
        raise ValueError(f"It has no column {wanted!r}; it has {listed(names, 100)}.")
    return found[0]


@lru_cache(2**16)
def column_key(name: object) -> str:
    return re.sub(r"[\s_]", "", folded(str(name)))
