import csv
import zipfile

import pytest
from upkeep.samples import accident, storm

import casegraph
from casegraph import Case, CasegraphError
from casegraph.files import EXAMPLES
from casegraph.graph.editing.differences import differences
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.interchange.spreadsheets import write_spreadsheet

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "{=A1}", '=HYPERLINK("x")', "＝1"]


def reloaded(path, cases):
    write_spreadsheet(path, cases, builtin_vocabulary())
    return casegraph.read(path)


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_both_kinds_load_again(tmp_path, suffix):
    shares = {"terms": {"Typhoon": 0.07, "Severe Typhoon": 0.93}}
    storms = [*casegraph.read(EXAMPLES / "typhoons-2014-2024.csv"), storm("x", grade=shares, rise={"low": -2.5})]
    cold = {"role": "environment", "name": "Environment", "attributes": {"Air temperature": {"low": -5, "high": -2}}}
    accidents = [
        *casegraph.read(EXAMPLES / "orko.json"),
        accident(
            position={"latitude": -1.5, "longitude": 2}, ruled_out=["Listing"], unrecorded=["Other"], invented=True
        ),
        accident("B", objects=[cold], summary='Line one,\n"line two"; 台风'),
    ]
    for name, cases in (("storms", storms), ("accidents", accidents)):
        again = reloaded(tmp_path / (name + suffix), cases)
        assert [differences(*pair) for pair in zip(cases, again, strict=True)] == [[]] * len(cases)


def test_what_a_source_could_not_say_stays_unrecorded(tmp_path):
    (case,) = reloaded(tmp_path / "out.xlsx", [accident(unrecorded=["*"])])
    assert len(case.unrecorded) + len(case.scenarios) == len(builtin_vocabulary().scenarios)


def test_no_text_becomes_a_formula(tmp_path):
    cases = [Case(id=text, kind="typhoon", name=text, attributes={text: text}) for text in FORMULAS]
    write_spreadsheet(tmp_path / "out.csv", cases, builtin_vocabulary())
    cells = [cell for row in csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()) for cell in row]
    assert "'=1+1" in cells and not [cell for cell in cells if cell.startswith(tuple("=+-@＝"))]
    write_spreadsheet(tmp_path / "out.xlsx", cases, builtin_vocabulary())
    with zipfile.ZipFile(tmp_path / "out.xlsx") as workbook:
        sheet = workbook.read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet and all(sheet.count(f">{text}<") == 4 for text in FORMULAS[:5])


def test_a_text_too_long_for_a_cell_is_refused_not_cut(tmp_path):
    with pytest.raises(CasegraphError, match="case A has a text longer"):
        reloaded(tmp_path / "out.xlsx", [accident(summary="x" * 40_000)])
    assert list(tmp_path.iterdir()) == []


def test_the_export_command(base_environment, cli, tmp_path):
    confirmed = [accident(), accident(collection="other", waves=5), storm()]
    base_environment.load([*confirmed, accident("D", status="draft")])
    assert "Left out 1 draft" in cli("export", "-o", tmp_path / "all.xlsx").err
    assert [case.digest() for case in casegraph.read(tmp_path / "all.xlsx")] == [case.digest() for case in confirmed]
    assert "already exists" in cli("export", "-o", tmp_path / "all.xlsx").err
    assert "--kind" in cli("export", "-o", tmp_path / "all.csv").err
    assert cli("export", "-o", tmp_path / "all.csv", "--kind", "typhoon").status == 0
    cli("export", "-o", tmp_path / "all.jsonl")
    assert (tmp_path / "all.jsonl").read_text("utf-8") == cli("export").out
