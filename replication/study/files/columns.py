"""From a column of text to numbers or categories, with an error where it could be either."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from replication.study.files import numbers

FEW_VALUES = 10  # so few can be the levels of a scale, such as 2, 3, 4 and "more"
STRAY = 0.1  # a word in a smaller share of the cells is no such level
_DAY, _MONTH = r"\d{1,4}", r"(\d\d?|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)"
DATE = re.compile(
    rf"(?i)({_DAY}([-/.年]){_MONTH}[-/.月]{_DAY}日?|\d\d? [a-z]{{3,9}}\.? \d{{4}}"
    rf"|[a-z]{{3,9}}\.? \d\d?, \d{{4}})([ T]\d\d?:.*)?|\d\d?:\d\d:\d\d"
)


@dataclass(frozen=True)
class Marks:
    """The decimal mark for a column such as 1.234, 5.678, whose own numbers leave it open."""

    settled: str | None  # by the user, or by the other columns
    implied: str | None = None  # by the format: enough for numbers that are written with it

    @classmethod
    def of(cls, columns: Iterable["Column"], asked: str | None, implied: str | None) -> "Marks":
        proved = {column.mark for column in columns if column.is_numeric and column.mark}
        if asked or not proved:
            return cls(asked, implied)
        return cls(proved.pop() if len(proved) == 1 and implied in (None, *proved) else None)


class Column:
    """The text of one column, indexed by line. It works on the distinct cells alone."""

    def __init__(self, cells: pd.Series) -> None:
        self.name, self.cells = cells.name, cells
        counts = Counter(cells.tolist())
        self.counts = {cell: n for cell, n in counts.items() if cell not in numbers.MISSING}
        present = [cell for cell in self.counts if not numbers.MISSING_NUMBER.fullmatch(cell)]
        self._bare = numbers.without_unit(present)
        self._words = [cell for cell, bare in self._bare.items() if not numbers.is_number(bare)]
        self.is_numeric = self._is_numeric()
        self.mark = numbers.proved_mark(self._bare.values())

    def is_empty(self) -> bool:
        return not self._bare

    def is_dates(self) -> bool:
        dates = sum(self.counts[word] for word in self._words if DATE.fullmatch(word))
        return dates > sum(self.counts.values()) / 2

    def as_numbers(self, marks: Marks, notes: list[str] | None = None) -> np.ndarray:
        """With `notes`, words become missing cells and are counted there. Else they are refused."""
        mark = self.mark or marks.settled or self._only_mark(marks.implied)
        values = {cell: numbers.parse(bare, mark) for cell, bare in self._bare.items()}
        if words := [cell for cell, value in values.items() if value is None]:
            count = sum(self.counts[word] for word in words)
            found = f"{counted(count, 'cell')}, such as {self._located(words[0])}"
            if notes is None:
                raise ValueError(
                    f"Column {self.name!r} holds numbers, but something else in {found}. Correct "
                    "the file, or name the column in numeric= (such cells count as missing), "
                    "nominal= or ignore=."
                )
            notes.append(f"Column {self.name!r}: counted as missing {found}.")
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
            codes = max(map(len, spellings)) < 3
            if codes or any(
                c not in (c.lower(), c.upper(), c.capitalize(), c.title()) for c in group
            ):
                raise ValueError(
                    f"Column {self.name!r} has both {group[0]!r} and {self._located(group[1])}. "
                    "Spell them alike, or name the column in nominal= to keep them apart."
                )
            notes.append(f"Column {self.name!r}: took {listed(group[1:])} for {group[0]!r}.")
        return np.array([*map(usual.get, self.cells.tolist())], dtype=object)

    def _is_numeric(self) -> bool:
        n_numbers = len(self._bare) - len(self._words)
        # Amounts in mixed units count too, so that they are refused and not taken for categories.
        amounts = sum(bool(numbers.WITH_UNIT.fullmatch(word)) for word in self._words)
        if n_numbers + amounts > FEW_VALUES:
            return n_numbers + amounts >= len(self._bare) / 2
        total = sum(self.counts[cell] for cell in self._bare)
        words = [self.counts[word] for word in self._words]
        return sum(words) < total / 2 and all(n == 1 or n < STRAY * total for n in words)

    def _only_mark(self, implied: str | None) -> str:
        unsure = [cell for cell, bare in self._bare.items() if numbers.TWO_WAYS.fullmatch(bare)]
        if unsure and not (implied and all(implied in cell for cell in unsure)):
            raise ValueError(
                f"Column {self.name!r} has {self._located(unsure[0])}, which may be written with "
                "decimals or with thousands. Pass decimal='.' or decimal=','."
            )
        return implied or "."

    def _located(self, cell: str) -> str:
        return f"{cell[:60]!r} on line {(self.cells == cell).idxmax()}"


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


def column_key(name: object) -> str:
    return re.sub(r"[\s_]", "", folded(str(name)))


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def listed(items: list, most: int = 5) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more
