"""The order in time of a file's rows."""

import re

import numpy as np
import pandas as pd

from replication.datasets.columns import Column, Marks

DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d\d(?:\d\d)?)\b(.*)")
LIKE_NUMBERS = {  # as numbers, 05.2023 and 16012023 would be in the wrong order
    r"^(0?[1-9]|1[0-2])[-/.]((?:19|20)\d\d)$": r"\2-\1-01",
    r"^([0-3]?\d)([0-3]\d)((?:19|20)\d\d)$": r"\1/\2/\3",
}
CLOCK = re.compile(r"\d\d?:.*")


def time_order(cells: pd.Series) -> np.ndarray:
    """0 for the rows of the earliest date or number, 1 for the next, and so on."""
    column = Column(cells)
    texts = {text: text for text in column.as_written()}
    for pattern, date in LIKE_NUMBERS.items():
        if all(re.fullmatch(pattern, text) for text in texts):
            texts = {text: re.sub(pattern, date, text) for text in texts}
    if column.is_numeric and all(text == date for text, date in texts.items()):
        readings = [column.numbers(Marks(None, "."), [], lenient=True)]
    else:
        readings = [_seconds(column, texts, order) for order in (r"\1/\2", r"\2/\1")]
    fewest = min(readings, key=lambda times: np.isnan(times).sum())
    if np.isnan(fewest).any():
        line = cells.index[np.isnan(fewest).argmax()]
        raise ValueError(
            f"The time {cells.name!r} is {cells[line]!r} on line {line}. Give each row a date, "
            "written as 2024-01-31, or a number."
        )
    orders = [np.unique(t, return_inverse=True)[1] for t in readings if not np.isnan(t).any()]
    if (differ := orders[0] != orders[-1]).any():
        raise ValueError(
            f"The time {cells.name!r} has dates such as {cells[differ].iloc[0]!r}, in which the "
            "day or the month may come first. Write them as 2024-01-31."
        )
    return orders[0]


def _seconds(column: Column, texts: dict[str, str], month_and_day: str) -> np.ndarray:
    """With a date such as 01/02/2024 read in the given order; NaN where that is impossible."""

    def plain(text: str) -> str | None:
        if parts := DAY_AND_MONTH.fullmatch(text):
            written = parts.expand(rf"{month_and_day}/\3\4")
            return written if int(written.partition("/")[0]) <= 12 else None
        # pandas would give a date without a year, or a time of day, today's date.
        has_year = re.search(r"\d{4}|\d\d?-[^\W\d]+-\d\d", text) and not CLOCK.fullmatch(text)
        return re.sub("[年月]", "-", text).replace("日", "") if has_year else None

    times = pd.to_datetime([*map(plain, texts.values())], format="mixed", errors="coerce", utc=True)
    seconds = (times - pd.Timestamp(0, tz="UTC")).total_seconds()
    return column.spread(dict(zip(texts, seconds, strict=True)), float)
