"""Find the table among a sheet's rows. Structure decides what is no data; a doubt is a question."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pandas as pd

from replication.datasets.cells import MISSING, MISSING_NUMBER, is_number, tidy
from replication.datasets.sheet import Sheet

HEAD_CELLS, HEAD_ROWS = 5000, (20, 500)  # that show where the table begins
TAIL_ROWS = 10  # among which a total can stand
TOTAL = re.compile(r"(?i)((grand )?totals?|summe?|mean|average|gesamt|合计|总计|平均值?):?")
STATISTICS: dict[str, Callable] = {"max": np.max, "min": np.min, "median": np.median}


class Layout:
    """The columns' names, and the first rows below them as `head`. Notes go to the sheet.

    A footnote has at most half of the table's cells, and at most `footnote_cells`.
    """

    def __init__(self, sheet: Sheet, header: int | None, footnote_cells: float = np.inf) -> None:
        self._footnote_cells = footnote_cells
        header, lines = sheet.header or header, sheet.lines
        n_rows = np.clip(HEAD_CELLS // sheet.lengths.max(initial=1), *HEAD_ROWS)
        usual = np.bincount(sheet.lengths, minlength=1).argmax()
        n_rows += max(
            lines.searchsorted(header or 0), np.argmax(np.r_[sheet.lengths == usual, True])
        )
        top = sheet.cells(slice(n_rows), [], ".").to_numpy()
        top = np.frompyfunc(tidy, 1, 1)(top)
        if not len(rows := np.flatnonzero((top != "").any(axis=1))):
            raise ValueError("It is empty.")
        first, is_header = _first_row(top[rows], lines[rows], header)
        self.sheet, self.line, self._start = sheet, lines[rows[first]], rows[first] + is_header
        self._room = sheet.lengths[rows[first]]
        self.names = top[rows[first]].tolist()
        if not is_header:
            self.names = [f"column {j + 1}" for j in range(self._room)]
            sheet.notes.append(f"Line {self.line} looks like data, so the columns are numbered.")
        if first:
            title = " ".join(top[rows[0]]).strip()[:60]
            sheet.notes.append(f"Skipped what stands above line {self.line}, from {title!r} on.")
        self.head, self._is_header = top[self._start :], is_header
        if twice := [name for name, count in Counter(self.names).items() if name and count > 1]:
            raise ValueError(f"Line {self.line}, the header, has {twice[0]!r} more than once.")

    def table(self, footer: int | None, plain: Sequence[int] = (), mark: str = ".") -> pd.DataFrame:
        """The cells as they are written, indexed by line. `plain` columns may come as floats."""
        sheet, rows = self.sheet, slice(self._start, None)
        lengths = pd.Series(sheet.lengths[rows], pd.Index(sheet.lines[rows], name="line"))
        table = sheet.cells(rows, plain, mark) if len(lengths) else pd.DataFrame()
        table = table.set_axis(lengths.index)
        table = table.reindex(columns=range(max(self._room, table.shape[1])), fill_value="")
        names = [*self.names, *[""] * table.shape[1]][: table.shape[1]]
        table = _without(table, _rows_like(table, [""] * len(names)))
        if len(again := _rows_like(table, names)):
            sheet.notes.append(f"Skipped the header where it comes again, as on line {again[0]}.")
            table = _without(table, again)
        width = max(j for j, name in enumerate(names) if name) + 1
        table = _above_footnotes(table, lengths, min(width / 2, self._footnote_cells), sheet.notes)
        if not isinstance(footer, int | None) or (footer or 0) < 0:
            raise ValueError(f"footer is a number of rows; got {footer!r}.")
        if not len(table := table[: max(len(table) - (footer or 0), 0)]):
            raise ValueError("It has no rows below its header.")
        _refuse_ragged(table, lengths.reindex(table.index), width, self._room)
        named = [bool(name) and self._is_header for name in names]
        kept = {
            j: name or f"Unnamed: {j}{'.1' * (f'Unnamed: {j}' in names)}"  # as pandas calls it
            for j, name in enumerate(names)
            if named[j] or len(_rows_like(table[[j]], [""])) < len(table)
        }
        sheet.unused |= {name: "no name in the header" for j, name in kept.items() if j >= width}
        return table[list(kept)].set_axis(list(kept.values()), axis=1)


def doubt_about_totals(table: pd.DataFrame, lines: pd.Index) -> str | None:
    """A question about a last row that is named like a total, or sums up the rows above it."""
    numbers = cache(lambda j: pd.to_numeric(table.iloc[:, j], errors="coerce").to_numpy(float))

    def sums_up(row: int, j: int, statistic: Callable) -> bool:
        above = numbers(j)[:row][~np.isnan(numbers(j)[:row])]
        is_telling = len(above) > 9 and np.count_nonzero(above) > 2
        return bool(is_telling and np.isclose(numbers(j)[row], statistic(above)))

    tail = table[-TAIL_ROWS:].to_numpy()
    for row, cells in enumerate(np.frompyfunc(tidy, 1, 1)(tail), start=len(table) - len(tail)):
        word = cells[first := (cells != "").argmax()]
        named = TOTAL.fullmatch(word) and table.iloc[:, first].eq(word).sum() <= 1
        statistic = STATISTICS.get(word.lower(), np.sum)
        figures = [j for j, cell in enumerate(cells) if "," not in cell and is_number(cell)]
        if named or (figures and all(sums_up(row, j, statistic) for j in figures)):
            return (
                f"Line {table.index[row]} may be a total or the like. Pass footer=0 if it is data, "
                f"or else skip the last rows: footer={np.sum(lines >= table.index[row])}."
            )
    return None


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
    if _is_header(grid[first], grid[first + 1 :][:200]):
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


def _above_footnotes(
    table: pd.DataFrame, lengths: pd.Series, longest: float, notes: list[str]
) -> pd.DataFrame:
    """A footnote is a short line, or one cell below a blank row."""
    cut = None
    for row in range(len(table) - 1, 0, -1) if longest >= 1 else []:
        line = table.index[row]
        short = lengths[line] <= longest
        if not short and _filled(table[row : row + 1]).sum() > 1:
            break
        if short or lengths.index[lengths.index.get_loc(line) - 1] != table.index[row - 1]:
            cut = row
    if cut:
        text = " ".join(map(tidy, table.iloc[cut].dropna())).strip()[:60]
        notes.append(f"Skipped line {table.index[cut]} ({text!r}) and any below it, as footnotes.")
    return table[:cut]


def _refuse_ragged(table: pd.DataFrame, lengths: pd.Series, width: int, room: int) -> None:
    """A cell too many or too few moves the others to the wrong columns.

    `width` is where the header's names end, and `room` where its blank cells do.
    """
    odd = lengths[(lengths < width) | (lengths > room) | (lengths != np.bincount(lengths).argmax())]
    filled = _filled(table.loc[odd.index]) if len(odd) else np.empty((0, 0), bool)
    if (ragged := ((odd < width) & (filled.sum(axis=1) > 1)) | filled[:, width:].any(axis=1)).any():
        raise ValueError(
            f"Line {ragged.idxmax()} has {odd[ragged.idxmax()]} cells, where the table has {width} "
            "columns. Is a separator missing, or one inside a cell not in quotes? To skip last "
            "rows that are no data, pass their number as footer=."
        )


def _filled(table: pd.DataFrame) -> np.ndarray:
    return np.frompyfunc(tidy, 1, 1)(table.to_numpy(object, na_value="")) != ""


def _rows_like(table: pd.DataFrame, row: Sequence[str]) -> pd.Index:
    """The lines that hold just these cells. Most rows fail on the first column that is tried."""
    places = np.arange(len(table))
    for j in np.argsort([dtype.kind != "f" for dtype in table.dtypes], kind="stable"):
        cells = table.iloc[:, j].to_numpy()[places]
        if cells.dtype == float:
            places = places[np.isnan(cells) & (row[j] == "")]
        else:
            codes, distinct = pd.factorize(cells)
            places = places[np.array([tidy(cell) == row[j] for cell in distinct], bool)[codes]]
        if not len(places):
            break
    return table.index[places]


def _without(table: pd.DataFrame, lines: pd.Index) -> pd.DataFrame:
    return table.drop(index=lines) if len(lines) else table  # which would copy it
