"""Numbers and missing cells, as people write them."""

import math
import re
from collections.abc import Collection, Iterable

MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "<null>", "NULL", "null", "#N/A"}
# Among words these may be values, as "Na" is for sodium.
MISSING_NUMBER = re.compile(r"(?i)\.|n/?a|nan|null|#(div/0!|value!|num!|ref!|null!)")
TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1.234 is about one, or over a thousand
WITH_UNIT = re.compile(r"([-+]?)([$€£¥]?) ?(\d(?:[\d.,' ]*\d)?) ?([^\d\s.,]{0,8})")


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


def without_unit(cells: Collection[str]) -> dict[str, str]:
    """Each cell less the unit or currency that all share, as in "12 kg"; or else as it is."""
    first = WITH_UNIT.fullmatch(next(iter(cells), ""))
    if first and any(unit := first.group(2, 4)):
        parts = [WITH_UNIT.fullmatch(cell) for cell in cells]
        if all(part and part.group(2, 4) == unit for part in parts):
            return {part[0]: part[1] + part[3] for part in parts if part}
    return {cell: cell for cell in cells}


def parse(cell: str, mark: str) -> float | None:
    """The cell's finite number, if it is one."""
    if not PATTERNS[mark].fullmatch(cell):
        return None
    number = float(cell.translate(TO_PYTHON[mark]))
    return number if math.isfinite(number) else None
