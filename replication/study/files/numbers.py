"""Numbers and missing cells, as people write them."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np

NEVER_VALUES = {"", "?", "<null>"}
MISSING = NEVER_VALUES | {"NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", "#N/A"}
# Among words these may be values, as "Na" is for sodium.
MISSING_NUMBER = re.compile(r"(?i)\.|n/?a|nan|null|#(div/0!|value!|num!|ref!|null!)")
TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1.234 is about one, or over a thousand
WITH_UNIT = re.compile(
    r"([-+]?)((?:[A-Z]{0,2}[$€£¥])?) ?(-?\d(?:[\d.,' ]*\d)?) ?"  # a sign, a currency, a number
    r"((?:[^\W\d_]|[%°℃$€£¥])[^\d\s]{0,7}[23]?|)"
)


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+)"
    return re.compile(rf"[-+−]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
TO_PYTHON = {".": str.maketrans("−", "-", ", '’"), ",": str.maketrans("−,", "-.", ". '’")}


def is_number(cell: str) -> bool:
    return bool(PATTERNS["."].fullmatch(cell) or PATTERNS[","].fullmatch(cell))


def unambiguous(number: float) -> str:
    """Text that can be read only as this number."""
    text = repr(number).removesuffix(".0")
    return text + "0" if TWO_WAYS.fullmatch(text) else text


def proved_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark, if some numbers can be read with it alone and fewer with the other."""
    lead = 0
    for cell in cells:
        lead += bool(PATTERNS["."].fullmatch(cell)) - bool(PATTERNS[","].fullmatch(cell))
    return "." if lead > 0 else "," if lead < 0 else None


def amount(cell: str) -> tuple[str, str]:
    """The number and the unit or currency of a cell such as "12 kg"; or else the cell and ""."""
    parts = WITH_UNIT.fullmatch(cell)
    return (parts[1] + parts[3], parts[2] + parts[4]) if parts else (cell, "")


def usual_unit(words: Collection[str], n_cells: int) -> str:
    """The one in most of a column's different cells, of which `words` are no numbers."""
    units = Counter(amount(word)[1] for word in words)
    return next((unit for unit, count in units.items() if unit and count > n_cells / 2), "")


def parse_plain(cells: list[str], mark: str) -> np.ndarray | None:
    """All at once, if each cell is missing or has only digits, the mark, signs and an exponent."""
    text = "\n".join(["" if cell in MISSING else cell for cell in cells])
    if re.search(rf"[^-+0-9eE\n{mark}]", text):
        return None
    try:
        values = np.array([cell or "nan" for cell in text.replace(",", ".").split("\n")], float)
    except ValueError:
        return None
    return None if np.isinf(values).any() else values


def parse(cell: str, mark: str) -> float | None:
    """The cell's finite number, if it is one."""
    if not PATTERNS[mark].fullmatch(cell):
        return None
    number = float(cell.translate(TO_PYTHON[mark]))
    return number if math.isfinite(number) else None
