"""Excel's and LibreOffice's workbooks, through python-calamine."""

import re
from datetime import timedelta
from itertools import dropwhile
from pathlib import Path
from xml.etree.ElementTree import fromstring
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from replication.datasets.cells import UNSAVED, tidy
from replication.datasets.sheet import Sheet, check_size
from replication.wording import listed

FILLED = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*+(?<!/)>(?!</c>)')
NO_VALUE = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def read_workbook(path: Path, wanted: str | None) -> Sheet:
    try:
        sources = _sheet_xml(path) if is_zipfile(path) else {}
        with CalamineWorkbook.from_path(path) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            if wanted is not None:
                if (wanted := str(wanted)) not in book.sheet_names:
                    raise ValueError(f"It has no sheet {wanted!r}; it has {listed(names, 20)}.")
                names = [wanted]
            sheets = {name: _rows(book, name, sources.get(name, b"")) for name in names}
    except (CalamineError, BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError(f"It is damaged, locked by a password or no workbook ({error}).") from None
    filled = [name for name, rows in sheets.items() if rows]
    # A sheet of notes has one cell to a row.
    wide = {name: sum(sum(map(bool, row)) > 1 for row in sheets[name].values()) for name in filled}
    tables = [name for name in filled if wide[name] > 1] or filled
    if len(tables) > 1:
        raise ValueError(f"It has tables on the sheets {listed(tables, 20)}. Name one with sheet=.")
    sheet = Sheet.of(sheets[tables[0]] if tables else {})
    if len(filled) > 1:
        sheet.notes.append(f"Read the sheet {tables[0]!r} of {listed(filled)}. See sheet=.")
    return sheet


def _rows(book: CalamineWorkbook, name: str, xml: bytes) -> dict[int, list[str]]:
    """calamine fills the whole rectangle of cells, and takes a formula with no value for blank."""
    letters, lines = map(set, zip((b"A", b"1"), *FILLED.findall(xml), strict=True))
    width = max(map(_column_number, letters))
    check_size(n_cells=width * max(map(int, lines)))
    page = book.get_sheet_by_name(name, load_merged_cells=False)
    check_size(n_cells=page.total_width * page.total_height)
    values: list = page.to_python(skip_empty_area=False, preserve_errors=True)
    padding = [""] * (width - len(values[0]) if values else 0)
    rows = {
        line: ["" if v == "" else _text(v) for v in row] + padding
        for line, row in enumerate(values, start=1)
    }
    for letter, line in NO_VALUE.findall(xml):
        blank = [""] * len(rows.get(1, range(width)))
        rows.setdefault(int(line), blank)[_column_number(letter) - 1] = UNSAVED
    return dict(dropwhile(lambda item: not any(item[1]), rows.items()))


def _sheet_xml(path: Path) -> dict[str, bytes]:
    """Of an xlsx file, by the sheets' names."""
    with ZipFile(path) as archive:
        check_size(n_bytes=sum(part.file_size for part in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.attrib["Id"]: re.sub("^/xl/", "", link.attrib["Target"]) for link in links}
        return {
            sheet.attrib["name"]: archive.read(f"xl/{parts[link]}")
            for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and link in parts
        }


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(value: object) -> str:
    if isinstance(value, timedelta):
        return f"{tidy(value.total_seconds())} s"
    if isinstance(value, CellError):
        return value.value
    return value if isinstance(value, str) else tidy(value)
