"""One cell: numbers, dates and missing values, as people write them."""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np

NEVER_VALUES = {"", "?", "<null>"}
ERRORS = {"#N/A", "#NAME?", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NULL!", "#SPILL!", "#CALC!"}
MISSING = NEVER_VALUES | ERRORS | {"NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null"}
MISSING_NUMBER = re.compile(r"(?i)\.|n/?a|nan|null")  # among words, "Na" may be sodium
UNSAVED = "#UNSAVED!"  # stands for a workbook's formula whose value the file lacks
TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1.234 is about one, or over a thousand
WITH_UNIT = re.compile(
    r"([-+]?)((?:[A-Z]{0,2}[$€£¥])?) ?(-?\d(?:[\d.,' ]*\d)?) ?"  # a sign, a currency, a number
    r"(?![eE][-+]?\d)((?:[^\W\d_]|[%°℃$€£¥])[^\d\s]{0,7}[23]?|)"  # a unit, not an exponent
)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"(?i)(\d{{1,4}}[-/.年](\d\d?|{_MONTH})[-/.月]\d{{1,4}}日?|\d\d?-{_MONTH}"
    r"|(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"
    r"|\d\d? [a-z]{3,9}\.? \d{4}|[a-z]{3,9}\.? \d\d?, \d{4})([ T]\d\d?:.*)?|\d\d?:\d\d:\d\d"
)


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+)"
    return re.compile(rf"[-+−]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}  # by the decimal mark
TO_PYTHON = {".": str.maketrans("−", "-", ", '’"), ",": str.maketrans("−,", "-.", ". '’")}


def tidy(cell: object) -> str:
    """One spelling for what looks the same. A float becomes text that has no other reading."""
    if isinstance(cell, (float, np.floating)):
        text = str(cell).removesuffix(".0")
        return text + "0" if TWO_WAYS.fullmatch(text) else text
    return unicodedata.normalize("NFC", " ".join(str(cell).strip("\0\ufeff\u200b").split()))


def folded(text: str) -> str:
    """What spellings of one word have in common."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def parse(cell: str, mark: str) -> float | None:
    """The cell's finite number, if it is one."""
    number = float(cell.translate(TO_PYTHON[mark])) if NUMBER[mark].fullmatch(cell) else math.inf
    return number if math.isfinite(number) else None


def proved_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark, if some numbers can be read with it alone and fewer with the other."""
    lead = sum(bool(NUMBER["."].fullmatch(c)) - bool(NUMBER[","].fullmatch(c)) for c in cells)
    return "." if lead > 0 else "," if lead < 0 else None


def amount(cell: str) -> tuple[str, str]:
    """The number and the unit or currency of a cell such as "12 kg"; or else the cell and ""."""
    parts = WITH_UNIT.fullmatch(cell)
    return (parts[1] + parts[3], parts[2] + parts[4]) if parts else (cell, "")
