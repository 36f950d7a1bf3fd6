"""Find the table among a file's rows: its header, and the rows that are data."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

from replication.study.files.numbers import MISSING, is_number
from replication.study.files.source import Source, check_cells

TOTAL = re.compile(r"(?i)((grand )?totals?|summe?|mean|average|gesamt|合计|总计|平均值?):?")
SAMPLE = 200  # rows that show whether the first is a header


def tidy(cell: str) -> str:
    """One spelling for what looks the same: spaces, invisible characters and accents."""
    return unicodedata.normalize("NFC", " ".join(cell.strip("\0\ufeff\u200b").split()))


def find_table(source: Source) -> pd.DataFrame:
    """The cells as text, indexed by line number. What is skipped goes to the source's notes."""
    grid, lines, lengths = _grid(source)
    filled = grid != ""
    usual = np.flatnonzero(filled.mean(axis=0) > 0.5)
    # A title fills few of the table's columns, and seldom reaches the last.
    wide = (filled[:, usual].sum(axis=1) > max(len(usual) / 2, 1)) & filled[:, usual[-1:]].any(1)
    first = 0 if source.has_header else int(wide.argmax())
    if source.has_header or _is_header(grid[first], grid[first + 1 :][:SAMPLE]):
        header, body = grid[first], np.arange(first + 1, len(grid))
    elif first and filled[first - 1].sum() > 1:
        raise ValueError(
            f"Line {lines[first - 1]} has {filled[first - 1].sum()} names, but line {lines[first]} "
            f"has {filled[first].sum()} values. Is a name missing, or a comma not in quotes?"
        )
    else:
        header = np.array(
            [f"column {j + 1}" if c.any() else "" for j, c in enumerate(filled.T)], object
        )
        body = np.arange(first, len(grid))
        source.notes.append(f"Line {lines[first]} looks like data, so the columns are numbered.")
    if first:
        title = " ".join(grid[0, filled[0]])[:60]
        source.notes.append(f"Skipped what stands above line {lines[first]}, from {title!r} on.")

    width = np.flatnonzero(header != "")[-1] + 1
    _refuse_ragged(width, filled[body], lengths[body], lines[body])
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
    if width < 2:
        raise ValueError("It has no rows with commas, semicolons, tabs or bars between columns.")
    return grid[kept], lines[kept], lengths[kept]


def _is_header(top: np.ndarray, below: np.ndarray) -> bool:
    repeats = []
    for name, column in zip(top, below.T, strict=True):
        cells = [cell for cell in column if cell not in MISSING]
        if name in MISSING or not cells:
            continue
        if sum(map(is_number, cells)) > len(cells) / 2:
            if not is_number(name):
                return True
        elif len(set(cells)) <= len(cells) / 2:
            repeats.append(name in cells)
    # Numbers can be names, as wavelengths are. But a row of data repeats its categories.
    if repeats:
        return sum(repeats) <= len(repeats) / 2
    names = [name for name in top if name not in MISSING]
    return not any(map(is_number, names)) or names == [*map(str, range(len(names)))]


def _refuse_ragged(width: int, filled: np.ndarray, lengths: np.ndarray, lines: np.ndarray) -> None:
    """A cell too many or too few moves the others to the wrong columns. A footnote has just one."""
    usual = np.bincount(lengths, minlength=1).argmax()
    short = (lengths < width) & (filled.sum(axis=1) > 1)
    if (ragged := short | (filled[:, width:].any(axis=1) & (lengths != usual))).any():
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
    for row in body[:-4:-1]:
        column = (grid[row] != "").argmax()
        word, others = grid[row, column], grid[body[body != row], column]
        if TOTAL.fullmatch(word) and word not in others:
            notes.append(f"Skipped line {lines[row]}, which begins with {word!r}.")
            body = body[body != row]
    return body
