"""From a path to rows of text."""

import gzip
import re
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import chardet
import openpyxl

from replication.study.files.arff import read_arff
from replication.study.files.delimited import read_delimited
from replication.study.files.numbers import unambiguous
from replication.study.files.source import MAX_BYTES, Source, check_bytes, check_cells

TEXT, WORKBOOKS = (".csv", ".tsv", ".tab", ".txt", ".data", ".arff", ".dat"), (".xlsx", ".xlsm")


def read_source(
    path: Path, encoding: str | None, sheet: str | None, separator: str | None
) -> Source:
    if separator is not None and len(separator) != 1:
        raise ValueError(f"separator must be one character; got {separator!r}.")
    check_bytes(path.stat().st_size)
    name = path.name.lower()
    if name.endswith(WORKBOOKS):
        return _read_workbook(path, sheet)
    if not name.removesuffix(".gz").endswith(TEXT):
        raise ValueError(f"Its name ends in none of {', '.join(TEXT + WORKBOOKS)}. Save it as CSV.")
    with (gzip.open if name.endswith(".gz") else open)(path, "rb") as file:
        content = file.read(MAX_BYTES + 1)
    check_bytes(len(content))
    encoding = encoding or _encoding(content)
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"It is not text in {encoding} ({error}). Pass its encoding=.") from None
    if text.count("\0") > len(text) / 4:
        raise ValueError("It is not text, or is UTF-16 with no mark: pass encoding='utf-16-le'.")
    del content
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    is_arff = re.search(r"(?im)^[ \t]*@attribute\s", text)
    source = read_arff(text) if is_arff else read_delimited(text, separator)
    if not text.isascii() and not encoding.lower().startswith("utf"):
        source.notes.append(f"Read as {encoding}. If names look wrong, pass another encoding=.")
    return source


def _encoding(content: bytes) -> str:
    # A table is mostly digits and repeats, in which chardet cannot make out a language.
    lines = (line for line in content.splitlines() if not line.isascii())
    cells = (cell for line in lines for cell in re.split(rb"[\t,;]", line) if not cell.isascii())
    words = b" ".join(dict.fromkeys(cells))
    era, korean = chardet.EncodingEra.MODERN_WEB, ["cp949", "euc-kr"]  # Chinese can pass for it
    guess = chardet.detect(words, encoding_era=era, exclude_encodings=korean, prefer_superset=True)
    return guess["encoding"] or "utf-8"


def _read_workbook(path: Path, sheet: str | None) -> Source:
    try:
        with ZipFile(path) as archive:
            check_bytes(sum(part.file_size for part in archive.infolist()))
        with (
            warnings.catch_warnings(action="ignore"),  # of styles, which we do not read
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            names = [page.title for page in book.worksheets]
            if sheet is not None and str(sheet) not in names:
                raise ValueError(f"It has no sheet {sheet!r}; it has {', '.join(names)}.")
            visible = [name for name in names if book[name].sheet_state == "visible"]
            wanted = visible if sheet is None else [str(sheet)]
            sheets = {name: rows for name in wanted if (rows := _sheet_rows(book[name]))}
    except (BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError(f"It is damaged, locked by a password, or no xlsx ({error}).") from None
    if not sheets:
        return Source({})
    largest = max(sheets, key=lambda name: sum(map(len, sheets[name].values())))
    note = f"Read the sheet {largest!r}, the largest of {list(sheets)}. sheet= names another."
    return Source(sheets[largest], notes=[note] if len(sheets) > 1 else [])


def _sheet_rows(page: Any) -> dict[int, list[str]]:
    page.reset_dimensions()  # some programs state them wrongly
    rows, count = {}, 0
    for line, values in enumerate(page.iter_rows(values_only=True), start=1):
        check_cells(count := count + len(values))
        if any(value is not None for value in values):
            rows[line] = [_text(value) for value in values]
    width = max(map(len, rows.values()), default=0)
    check_cells(width * len(rows))
    return {line: row + [""] * (width - len(row)) for line, row in rows.items()}


def _text(value: object) -> str:
    return "" if value is None else unambiguous(value) if isinstance(value, float) else str(value)
