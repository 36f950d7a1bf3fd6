"""CSV and its kin. pandas parses the cells, but hides a row's line and length: we find those."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from replication.datasets.cells import MISSING
from replication.datasets.sheet import Sheet, check_size

SEPARATORS = "\t;|,"  # the comma loses a tie, since it may be a decimal mark
SAMPLE_LINES, SAMPLE_BYTES = 200, 2 * 10**6
WIDE = 300  # columns, from which pandas is slow to set up each one's marks for a missing cell


def read_delimited(content: bytes, separator: str | None, file: Path | None = None) -> Sheet:
    """`content` is UTF-8, and its lines end in LF or CRLF. `file` holds just these bytes."""
    separator = separator or _separator(content)
    if not separator.isascii():  # pandas needs a single byte
        return read_delimited(content.replace(separator.encode(), b"\x1f"), "\x1f")
    if separator == " ":
        content = b"".join(b" ".join(line.split()) + b"\n" for line in content.splitlines())
    bounds, lines, lengths = _rows(content, separator)
    spaced = b'"' in content and b" " in content and b' "' in content

    def parse(rows: slice, plain: Sequence[int], mark: str) -> pd.DataFrame:
        (start, stop, _), width = rows.indices(len(lines)), lengths[rows].max()
        in_place = file and separator != " " and (start, stop) == (1, len(lines)) and not spaced
        with TemporaryDirectory() as folder:  # pandas uses all cores only on a file
            if not in_place:
                Path(folder, "rows").write_bytes(memoryview(content)[bounds[start] : bounds[stop]])
            return pd.read_csv(
                file if in_place else Path(folder, "rows"),
                skiprows=1 if in_place else 0,
                sep=separator,
                header=None,
                names=range(width),
                dtype=dict.fromkeys(range(width), object) | dict.fromkeys(plain, float),
                decimal=mark,
                na_values=dict.fromkeys(plain, MISSING if width < WIDE else ["", "NA"]),
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=spaced,
            )

    def cells(rows: slice, plain: Sequence[int], mark: str) -> pd.DataFrame:
        with suppress(ValueError):  # some cell further down is no plain number
            if plain and not np.isinf((table := parse(rows, plain, mark))[plain]).any(axis=None):
                return table
        return parse(rows, [], ".")

    # R's write.table gives its column of row names no cell in the header.
    below = lengths[1:][lengths[1:] > 1]
    if separator != "," and lengths[0] > 1 and len(below) and np.all(below == lengths[0] + 1):
        head = parse(slice(1, SAMPLE_LINES), [], ".")
        if head[0].is_unique and head.iloc[:, -1].any():
            return read_delimited(b'""' + separator.encode() + content, separator)
    return Sheet(lines, lengths, cells, decimal="." if separator in ", " else None)


def _rows(content: bytes, separator: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The bytes at which rows begin and end, each row's line, and its number of cells."""
    gap, long_cells = re.escape(separator) + "\n", {}

    def mask(cell: re.Match[bytes]) -> bytes:
        if not cell[1] or b"\n" in cell[0]:
            long_cells[cell.start()] = cell
        return bytes(len(cell[0]))

    # A quoted cell that holds a separator or a line's end, and its closing quote.
    opening = rf'"(?:(?<![^{gap}]")|(?<=[{gap}] ")|(?<=  ")(?![{gap}]))'
    quoted = rf'{opening}(?:[^"{gap}]++|"")*+[{gap}](?:[^"]++|"")*+("[ \r]*(?=[{gap}]))?'
    masked = content
    if _quotes_matter(content, separator):
        masked = re.sub(quoted.encode(), mask, content)
    codes = np.frombuffer(masked, np.uint8)
    check_size(n_cells=int(np.count_nonzero(is_end := codes == ord("\n"))))
    bounds = np.r_[0, np.flatnonzero(is_end) + 1]
    lengths = np.diff(_count_before(np.equal(codes, ord(separator), out=is_end), bounds)) + 1
    check_size(n_cells=len(lengths) * int(lengths.max(initial=0)))
    lines = np.ones(len(bounds), int)
    for start, cell in long_cells.items():
        row, breaks = bounds.searchsorted(start, "right") - 1, cell[0].count(b"\n")
        # What stands between two ditto marks has the separators of whole rows.
        if not cell[1] or 0 < cell[0].count(ord(separator)) == breaks * (lengths[row] - 1):
            line = content.count(b"\n", 0, start) + 1
            raise ValueError(f"Line {line} has a stray quote, which takes in the rows below it.")
        lines[row + 1] += breaks
    return bounds, lines.cumsum()[:-1], lengths


def _quotes_matter(content: bytes, separator: str) -> bool:
    """Whether any pair of them has a separator or a line's end between them."""
    if b'"' not in content:
        return False
    codes = np.frombuffer(content, np.uint8)
    gaps = (codes == ord(separator)) | (codes == ord("\n"))
    before = _count_before(gaps, np.flatnonzero(codes == ord('"')))
    return not np.array_equal(before[::2], before[1::2])


def _count_before(flags: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The set flags before each place. Counting them 64 to a word is much faster than a cumsum."""
    packed = np.packbits(flags, bitorder="little")
    words = np.pad(packed, (0, 8 - len(packed) % 8)).view("<u8")
    word, bit = places >> 6, (places & 63).astype(np.uint64)
    return np.bitwise_count(words).cumsum(dtype=int)[word] - np.bitwise_count(words[word] >> bit)


def _separator(content: bytes) -> str:
    """The one that the most lines in a row have equally often. Sniffers are misled by titles."""
    sample = b"\n".join(content[:SAMPLE_BYTES].split(b"\n", SAMPLE_LINES)[:SAMPLE_LINES])
    lines = [line for line in re.sub(rb'"[^"]*"', b"x", sample).split(b"\n") if line.strip()]

    def agreeing(counts: list[int]) -> int:
        return max((len(list(run)) for count, run in groupby(counts) if count), default=0)

    runs = {mark: agreeing([line.count(ord(mark)) for line in lines]) for mark in SEPARATORS}
    best = max(runs, key=runs.__getitem__)
    if runs[best] < 2 and agreeing([len(x.split()) - 1 for x in lines]) > max(len(lines) / 2, 1):
        return " "
    return best if runs[best] else ","
