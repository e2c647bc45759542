import csv
import io
import zipfile
from datetime import date

import pytest
import xlsxwriter
from table_samples import ACCIDENTS, TYPHOONS, contents, problems, read, write

from casegraph.loaders.parsing import grid, text

ROWS = list(csv.reader(io.StringIO(TYPHOONS)))


def saved(rows, **dialect):
    target = io.StringIO()
    csv.writer(target, **dialect).writerows(rows)
    return target.getvalue()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


@pytest.fixture
def clean(tmp_path):
    cases = contents(read(write(tmp_path, TYPHOONS, "clean.csv")))
    assert len(cases) == 2
    return cases


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_encodings(tmp_path, clean, encoding):
    assert contents(read(write(tmp_path, TYPHOONS, encoding=encoding))) == clean


@pytest.mark.parametrize("name", ["Émile −3", "讥阑埠丹", "55°N 12°E"])
def test_utf8_is_never_taken_for_another_encoding(tmp_path, name):
    assert read(write(tmp_path, ACCIDENTS.replace("Sea Wren", name))).cases[1].name == name


def test_a_named_encoding(tmp_path):
    path = write(tmp_path, TYPHOONS.replace("白桦", "Берёза").replace("≥", ">"), encoding="cp1251")
    assert read(path, encoding="cp1251").cases[1].name == "Берёза"
    assert "pass encoding=" in str(problems(path, encoding="utf-8")[0])


@pytest.mark.parametrize(
    "content",
    [
        saved(ROWS, delimiter=";").replace("57.3", "57,3"),
        saved(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
        "sep=|\n" + saved(ROWS, delimiter="|"),
        TYPHOONS.replace("\n", "\r"),
        TYPHOONS.replace("\n", ",\n\n"),
        "Storms, 2031\nInvented\n\n" + TYPHOONS + "Total,,,,,,,1257.3,4\nSource: none\n",
        saved([[cell.upper() for cell in ROWS[0]], *ROWS[1:]]).replace("Super Typhoon", "SUPER  TYPHOON"),
        saved([row[::-1] for row in ROWS]),
        saved([*ROWS[:2], ROWS[0], ROWS[2]]),
        saved([ROWS[0], ["", "台风编号", "名称", "日期", "等级", "中心气压", "风力", "受灾人口", ""], *ROWS[1:]]),
        saved([[*ROWS[0][:7], "Affected people", "Deaths"], ["", "-", *[""] * 5, "万人", "人"], *ROWS[1:]]),
        saved([["", *ROWS[0]], ["0", *ROWS[1]], ["1", *ROWS[2]]]),
        TYPHOONS.replace("2031-07-25", "25/07/2031").replace("2031-08-02", "02/08/2031"),
    ],
)
def test_files_as_people_save_them(tmp_path, clean, content):
    assert contents(read(write(tmp_path, content))) == clean


def test_excels_unicode_text(tmp_path, clean):
    assert contents(read(write(tmp_path, saved(ROWS, delimiter="\t"), "table.txt", "utf-16"))) == clean


def test_a_workbook_with_typed_cells_and_a_sheet_of_notes(tmp_path, clean):
    first = [1, 3101, "Alder", date(2031, 7, 25), "Typhoon", 965, "12-13", 57.3, 4]
    reading = read(workbook(tmp_path / "t.xlsx", Notes=[["Read me"]], Storms=[[], ROWS[0], first, ROWS[2]]))
    assert contents(reading) == clean
    assert [case.source.row for case in reading.cases] == [3, 4]
    assert [notice.place for notice in reading.notices] == ["sheet Notes, row 1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TYPHOONS.replace("Alder", '"Alder'), "row 2: a quotation mark is never closed"),
        (TYPHOONS.replace("Alder", '"Alder').replace("白桦", '"白桦"'), "row 2: a quotation mark is left open"),
        (TYPHOONS.replace("57.3", "57,3"), "row 2: a cell has no header"),
        (TYPHOONS.replace("1200", "1,200"), "row 3: a cell has no header"),
        (TYPHOONS.replace("Deaths", "Pressure"), "Pressure: says the same as"),
        ("x," * 1001, "limit of 1,000 columns"),
        ("\n" * (grid.MOST_ROWS + 1), "limit of 1,048,576 lines"),
        ('a,"' + "x" * (grid.LONGEST_CELL + 1), "limit of 1,000,000 characters"),
    ],
    ids=lambda value: value[:25],
)
def test_broken_tables(tmp_path, content, message):
    assert message in str(problems(write(tmp_path, content))[0])


def test_sizes_are_checked_before_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "LARGEST_FILE", 2**20)
    monkeypatch.setattr(grid, "LARGEST_FILE", 2**20)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2**21))
    found = problems(tmp_path / "packed.xlsx", write(tmp_path, bytes(2**21)))
    assert ["over the limit of 1 MB" in problem.message for problem in found] == [True, True]


@pytest.mark.parametrize("far", ["A1048576", "XFD1048576"])
def test_a_stray_cell_far_below_the_table(tmp_path, clean, far):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
        sheet.write(far, "x")
    reading = read(tmp_path / "t.xlsx")
    assert contents(reading) == clean
    assert [(notice.place, "stray cell" in notice.message) for notice in reading.notices] == [("row 1048576", True)]


def test_what_is_no_workbook(tmp_path):
    assert "not a workbook" in str(problems(write(tmp_path, TYPHOONS, "t.xlsx"))[0])
