import csv
import zipfile

import networkx as nx
import pytest
from upkeep.samples import accident, storm

import casegraph
from casegraph import Case, CasegraphError
from casegraph.files import EXAMPLES
from casegraph.graph.editing.differences import differences
from casegraph.graph.tracks.derived import without_derived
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


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_texts_and_lists_come_back_as_they_were(tmp_path, suffix):
    track = [{"lat": -17.5, "lon": 178.25, "time": "2016-02-20T06:00", "wind": 62}, {"lat": -17, "lon": -179}]
    told = {"factors": [{"type": "Fatigue", "quote": "He said: no."}], "findings": [{"quote": "- A"}, {"quote": "B"}]}
    accidents = [accident(lessons="- keep clear", response="'-' and 'tis", **told), accident(collection="other")]
    storms = [Case(**dict(storm()) | {"track": track, "country": "FJI"})]
    for name, cases in (("accidents", accidents), ("storms", storms)):
        again = [without_derived(case) for case in reloaded(tmp_path / (name + suffix), cases)]
        assert [differences(*pair) for pair in zip(cases, again, strict=True)] == [[]] * len(cases)


def published(waves=2, **fields):
    evidence = {"date": {"quote": "On 4 March", "page": 2}}
    source = {"file": "agency.csv", "publisher": "An agency"}
    return accident(waves=waves, **{"source": source, "evidence": evidence, "unrecorded": ["*"]} | fields)


def test_an_exported_table_changes_only_what_was_edited_in_it(base_environment, cli, tmp_path):
    base, file = base_environment, tmp_path / "out.csv"
    base.load([published()])
    cli("export", "-o", file)
    cli("export", "-o", tmp_path / "out.xlsx")
    later = base.correct("A", {"lessons": "Corrected after the export."})
    assert base.load(casegraph.read(tmp_path / "out.xlsx")).unchanged == 1 and base.get("A") == later

    text = file.read_text("utf-8")
    file.write_text(text.replace('"Wave height",2', '"Wave height",-5'), "utf-8")
    with pytest.raises(CasegraphError, match=r"out\.csv, case A, Wave height: -5 is below 0"):
        base.load(casegraph.read(file))
    rows = list(csv.reader(text.replace('"Wave height",2', '"Wave height",3').splitlines()))
    dropped = rows[0].index("Name")  # Which is no edit.
    file.write_text("\n".join(",".join(row[:dropped] + row[dropped + 1 :]) for row in rows), "utf-8")
    assert base.load(casegraph.read(file), dry_run=True).changes == {
        "accident/default/A": [("environment/Environment › Wave height", 2, 3)]
    }
    assert [base.load(cases).changed for cases in (casegraph.read(file), casegraph.read(file), [published()])] == [
        1,
        0,
        0,
    ]
    assert base.get("A") == published(3, lessons=later.lessons)


def test_a_table_from_another_base_is_said_to_be_no_backup(base, tmp_path):
    rows = reloaded(tmp_path / "out.csv", [published()])
    (notice,) = base.load(rows).notices
    assert "is no backup" in notice.message and base.load(rows).notices == []


def test_corrections_travel_with_json_lines(base, tmp_path):
    source, file = [published(status="draft")], tmp_path / "out.jsonl"
    base.load(source)
    base.correct("A", {"Wave height": 5})
    base.confirm("A")
    base.retain(accident("T", []), ["Grounding"])
    cases = list(base.cases())
    file.write_text("\n".join(base.export()), "utf-8")
    for is_new in (False, True):
        assert base.load(casegraph.read(file)).new == 2 * is_new
        base.load([*source, accident("T", [])])
        assert list(base.cases()) == cases
        if not is_new:
            base.cypher("MATCH (n:Case|Scenario|Object|Attribute|Source|Version) DETACH DELETE n", write=True)
    base.load([published(status="draft", place="Reef")])
    assert differences(cases[0], base.get("A")) == [("status", "confirmed", "draft"), ("place", None, "Reef")]
    base.correct("A", {"Wave height": 6})
    assert base.load(casegraph.read(file)).changed == 0


def test_graphml_holds_any_id(tmp_path):
    cases = [accident(f"A{odd}", findings=[{"quote": "x"}], factors=[{"type": "Speed"}]) for odd in "\x01\x02"]
    casegraph.write_graphml(cases, tmp_path / "cases.graphml")
    assert len(nx.read_graphml(tmp_path / "cases.graphml")) == len(casegraph.to_networkx(cases))
