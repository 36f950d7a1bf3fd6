import datetime
import io
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
import xlwt

import replication as rp
from ward import TABLE, N, assert_is_the_table


def workbook(engine="openpyxl", **sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine=engine) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return content.getvalue()


def changed(**cells):
    """The table at A1, with other values in some cells."""
    book = openpyxl.Workbook()
    for row in [list(TABLE), *TABLE.astype(object).where(TABLE.notna(), None).to_numpy().tolist()]:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(content := io.BytesIO())
    return content.getvalue()


def with_xml(content, part, old, new):
    with ZipFile(io.BytesIO(content)) as source, ZipFile(result := io.BytesIO(), "w") as archive:
        assert old in source.read(part)
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(old, new, name == part))
    return result.getvalue()


def test_xlsx_ods_and_xls_give_one_table(read):
    assert_is_the_table(read(workbook(rows=TABLE), "t.xlsx"))
    assert_is_the_table(read(workbook("odf", rows=TABLE), "t.ods"))
    page = (book := xlwt.Workbook()).add_sheet("rows")
    for i, row in enumerate([["A title"], list(TABLE), *TABLE.to_numpy().tolist()]):
        for j, cell in enumerate(row):
            page.write(i, j, None if pd.isna(cell) else cell)
    book.save(content := io.BytesIO())
    assert_is_the_table(read(content.getvalue(), "t.xls"))


def test_two_tables_are_a_question_and_a_sheet_of_notes_is_none(read, tmp_path):
    content = workbook(old=TABLE, new=pd.DataFrame({"x": [1.234, 2.345], "y": ["a", "b"]}))
    (tmp_path / "t.xlsx").write_bytes(content)
    for reader in (rp.load_dataset, rp.read_rows):
        with pytest.raises(ValueError, match=r"sheets 'old', 'new'. Name one with sheet="):
            reader(tmp_path / "t.xlsx")
    assert read(content, "t.xlsx", sheet="new", decimal=",").X["x"].tolist() == [1.234, 2.345]
    with pytest.raises(ValueError, match="no sheet 'z'; it has 'old', 'new'"):
        read(content, "t.xlsx", sheet="z")
    found = read(workbook(about=pd.DataFrame({"Notes": ["a", "b"]}), rows=TABLE), "t.xlsx")
    assert_is_the_table(found)
    assert "'rows' of 'about', 'rows'" in found.notes[0]


def test_a_formula_needs_its_saved_value_if_its_cell_is_used(read):
    for place, name in {"B7": "weight", "E7": "diagnosis"}.items():
        with pytest.raises(
            ValueError, match=f"'{name}' has a formula with no saved value on line 7"
        ):
            read(changed(**{place: "=A7"}), "t.xlsx")
    assert "weight" not in read(changed(B7="=A7"), "t.xlsx", ignore="weight").X
    assert_is_the_table(read(changed(A62="=SUM(A2:A61)", B62="=SUM(B2:B61)"), "t.xlsx"))
    saved = with_xml(changed(B7="=A7"), "xl/worksheets/sheet1.xml", b"<v />", b"<v>12</v>")
    assert read(saved, "t.xlsx").X["weight"][5] == 12


def test_an_error_is_no_class_and_no_number(read):
    found = read(changed(E2="#VALUE!", A3="#NAME?"), "t.xlsx")
    assert (len(found.y), found.y.nunique(), found.X["age"].isna().sum()) == (N - 1, 2, 1)


def test_durations_are_seconds(read):
    waits = {f"A{i + 2}": datetime.timedelta(hours=i * i % 37, seconds=30) for i in range(N)}
    seconds = [wait.total_seconds() for wait in waits.values()]
    assert read(changed(**waits), "t.xlsx").X["age"].tolist() == seconds


def test_styles_do_not_matter(read):
    assert_is_the_table(
        read(with_xml(changed(), "xl/styles.xml", b"</fills>", b"<fill/></fills>"), "t.xlsx")
    )
    far = b'<row r="90000"><c r="XFD90000" s="0"/></row></sheetData>'
    assert_is_the_table(
        read(with_xml(changed(), "xl/worksheets/sheet1.xml", b"</sheetData>", far), "t.xlsx")
    )


def test_a_cell_in_the_far_corner_is_refused_before_the_sheet_is_built(read):
    with pytest.raises(ValueError, match="limit of 40,000,000 cells"):
        read(changed(XFD1048576=1), "t.xlsx")
