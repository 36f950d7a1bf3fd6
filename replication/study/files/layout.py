"""Find the table among a file's rows: its header, and the rows that are data."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

from replication.study.files.numbers import MISSING, MISSING_NUMBER, is_number
from replication.study.files.source import Source, check_cells

SUMMARY = re.compile(
    r"(?i)((grand )?totals?|summe?|mean|average|median|min|max|sd|std|stdev|count"
    r"|gesamt|合计|总计|平均值?):?"
)
SAMPLE = 200  # rows that show whether the first is a header


def tidy(cell: str) -> str:
    """One spelling for what looks the same: spaces, invisible characters and accents."""
    return unicodedata.normalize("NFC", " ".join(cell.strip("\0\ufeff\u200b").split()))


def find_table(source: Source) -> pd.DataFrame:
    """The cells as text, indexed by line number. What is skipped goes to the source's notes."""
    grid, lines, lengths = _grid(source)
    filled = grid != ""
    first, is_header = _first_row(grid, lines, source.header)
    if is_header:
        header, body = grid[first], np.arange(first + 1, len(grid))
    else:
        names = [f"column {j + 1}" if cells.any() else "" for j, cells in enumerate(filled.T)]
        header, body = np.array(names, dtype=object), np.arange(first, len(grid))
        source.notes.append(f"Line {lines[first]} looks like data, so the columns are numbered.")
    if first:
        title = " ".join(grid[0, filled[0]])[:60]
        source.notes.append(f"Skipped what stands above line {lines[first]}, from {title!r} on.")

    width = np.flatnonzero(header != "")[-1] + 1
    full = body[lengths[body] >= width]
    if len(full) and full[-1] < body[-1]:
        source.notes.append(f"Skipped the short lines from {lines[full[-1] + 1]} on, as footnotes.")
        body = body[body <= full[-1]]
    _refuse_ragged(width, lengths[first], filled[body], lengths[body], lines[body])
    body = _data_rows(grid, header, body, lines, source.notes)
    if not len(body):
        raise ValueError("It has no rows below its header.")
    if filled[body, width:].any():
        source.notes.append(f"Skipped the cells to the right of {header[width - 1]!r}: no header.")
    kept = [j for j in range(width) if header[j] or filled[body, j].any()]
    names = [header[j] or f"Unnamed: {j}" for j in kept]  # as pandas calls them
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"Line {lines[first]}, the header, has {twice[0]!r} more than once.")
    return pd.DataFrame(grid[body][:, kept], pd.Index(lines[body], name="line"), names, object)


def _grid(source: Source) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows that are not blank, padded to one width; their lines; and their own widths."""
    lines, lengths = np.array(list(source.rows)), np.array([*map(len, source.rows.values())], int)
    check_cells(len(lines) * (width := int(lengths.max(initial=0))))
    grid = np.full((len(lines), width), "", dtype=object)
    for cells, line in zip(grid, lines, strict=True):
        row = source.rows.pop(line)  # so that a large file is not held twice
        cells[: len(row)] = [*map(tidy, row)]
    kept = (grid != "").any(axis=1)
    if not kept.any():
        raise ValueError("It is empty.")
    return grid[kept], lines[kept], lengths[kept]


def _first_row(grid: np.ndarray, lines: np.ndarray, header: int | None) -> tuple[int, bool]:
    """Where the table starts, and whether that row is its header."""
    if header is not None:
        if header != 0 and header not in lines:
            raise ValueError(f"header is a line's number, or 0 for none; line {header!r} is blank.")
        return int(lines.searchsorted(header)), header != 0
    filled = grid != ""
    usual = np.flatnonzero(filled.mean(axis=0) > 0.5)
    # A title fills few of the table's columns, and seldom reaches the last.
    counts = filled[:, usual].sum(axis=1)
    wide = (counts > max(len(usual) / 2, 1)) & filled[:, usual[-1:]].any(axis=1)
    first = int((wide | (counts >= max(len(usual) - 1, 3))).argmax())
    if _is_header(grid[first], grid[first + 1 :][:SAMPLE]):
        return first, True
    if first and filled[first - 1].sum() > 1:
        raise ValueError(
            f"Line {lines[first - 1]} has {filled[first - 1].sum()} names, but line {lines[first]} "
            f"has {filled[first].sum()} values. Is a name missing, or a comma not in quotes? If "
            "not, pass the header's line as header=, or 0 for none."
        )
    return first, False


def _is_header(top: np.ndarray, below: np.ndarray) -> bool:
    repeats, figures = [], []
    for name, column in zip(top, below.T, strict=True):
        cells = [cell for cell in column if cell not in MISSING]
        if name in MISSING or MISSING_NUMBER.fullmatch(name) or not cells:
            continue
        if sum(map(is_number, cells)) > len(cells) / 2:
            if not is_number(name):
                return True
            figures.append(name)
        elif len(set(cells)) <= len(cells) / 2:
            repeats.append(name in cells)
    if sum(repeats) > len(repeats) / 2:  # a row of data repeats its categories
        return False
    if not figures or (len(figures) > 1 and figures == [*map(str, range(len(figures)))]):
        return True
    # Numbers in order can be names, as wavelengths and years are.
    steps = np.diff(pd.to_numeric([name.replace(",", ".") for name in figures], errors="coerce"))
    return len(figures) > (2 if repeats else 9) and bool((steps > 0).all() or (steps < 0).all())


def _refuse_ragged(
    width: int, room: int, filled: np.ndarray, lengths: np.ndarray, lines: np.ndarray
) -> None:
    """A cell too many or too few moves the others to the wrong columns.

    `width` is where the header's names end, and `room` where its blank cells do.
    """
    usual = np.bincount(lengths, minlength=1).argmax()
    short = (lengths < width) & (filled.sum(axis=1) > 1)
    long = filled[:, max(width, room) :].any(1) | (filled[:, width:].any(1) & (lengths != usual))
    if (ragged := short | long).any():
        row = ragged.argmax()
        raise ValueError(
            f"Line {lines[row]} has {lengths[row]} cells, where the table has {width} columns. Is "
            "a separator missing, or one inside a cell not in quotes?"
        )


def _data_rows(
    grid: np.ndarray, header: np.ndarray, body: np.ndarray, lines: np.ndarray, notes: list[str]
) -> np.ndarray:
    if (again := (grid[body] == header).all(axis=1)).any():
        notes.append(
            f"Skipped the header where it comes again, as on line {lines[body][again][0]}."
        )
        body = body[~again]
    for row in body[-8:]:
        word = grid[row, column := (grid[row] != "").argmax()]
        named = SUMMARY.fullmatch(word) and (grid[body, column] == word).sum() == 1
        if named or _is_sum(grid[row], grid, body[body < row]):
            notes.append(f"Skipped line {lines[row]}, a summary that begins with {word!r}.")
            body = body[body != row]
    return body


def _is_sum(cells: np.ndarray, grid: np.ndarray, above: np.ndarray) -> bool:
    def adds_up(j: int) -> bool:
        total = pd.to_numeric(cells[j], errors="coerce")
        return bool(np.isclose(total, np.nansum(pd.to_numeric(grid[above, j], errors="coerce"))))

    filled = np.flatnonzero(cells != "")
    return len(above) > 9 and any(cells[filled] != "0") and all(map(adds_up, filled.tolist()))
