"""CSV and its kin: which character stands between the cells, and the rows that it gives."""

import csv
import re
from itertools import groupby

from replication.study.files.source import Source, check_cells

SEPARATORS = "\t;|,"  # the comma loses a tie, since it may be a decimal mark
SAMPLE_LINES, SAMPLE_CHARACTERS = 200, 10**7


def read_delimited(text: str, separator: str | None) -> Source:
    separator = separator or _separator(text)
    check_cells(text.count(separator) + text.count("\n"))
    if separator == " ":
        text = "\n".join(line.strip() for line in text.split("\n"))
    else:  # a strict reader forbids a space after a quote
        text = re.sub(rf'" +(?=[{re.escape(separator)}\n]|$)', '"', text)
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = {}, 1
    try:
        for row in reader:
            if reader.line_num > line and _swallows_rows(row, separator):
                raise csv.Error("a quoted cell holds whole rows")
            if row:
                rows[line] = row
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"Line {line} has a stray quote, or a huge cell: {error}.") from None
    if separator != "," and _has_row_names([*rows.values()]):
        next(iter(rows.values())).insert(0, "")
    return Source(rows, decimal="." if separator in ", " else None)


def _separator(text: str) -> str:
    """The one that the most lines in a row have equally often. csv.Sniffer is misled by titles and
    by decimal commas."""
    unquoted = re.sub(r'"[^"]*"', "x", text[:SAMPLE_CHARACTERS])
    lines = [line for line in unquoted.split("\n", SAMPLE_LINES)[:SAMPLE_LINES] if line.strip()]

    def agreeing(counts: list[int]) -> int:
        return max((len(list(run)) for count, run in groupby(counts) if count), default=0)

    runs = {mark: agreeing([line.count(mark) for line in lines]) for mark in SEPARATORS}
    best = max(runs, key=runs.__getitem__)
    if runs[best] < 2 and agreeing([len(line.split()) - 1 for line in lines]) > max(
        len(lines) / 2, 1
    ):
        return " "
    return best if runs[best] else ","


def _swallows_rows(row: list[str], separator: str) -> bool:
    """As what stands between two ditto marks does."""
    return any(0 < cell.count(separator) == cell.count("\n") * (len(row) - 1) for cell in row)


def _has_row_names(rows: list[list[str]]) -> bool:
    """R's write.table gives the column of row names no cell in the header."""
    header, *body = rows or [[]]
    longer = len(header) > 1 and all(len(row) == len(header) + 1 for row in body)
    return (
        longer
        and any(row[-1].strip() for row in body)
        and len({row[0] for row in body}) == len(body)
    )
