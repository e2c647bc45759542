import csv
import zipfile

import pytest
from table_samples import attributes, read

from casegraph.graph.errors import CasegraphError
from casegraph.graph.vocabulary import Vocabulary, builtin_vocabulary
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.grid import read_sheets
from casegraph.loaders.tables import LAYOUTS, write_template


def filled_in(tmp_path, layout, cells):
    write_template(tmp_path / "blank.xlsx", layout, builtin_vocabulary())
    titles = read_sheets(InputFile(tmp_path / "blank.xlsx"))[0].rows[0].cells
    with (tmp_path / "filled.csv").open("w", encoding="utf-8", newline="") as target:
        csv.writer(target).writerows([titles, [cells(title) for title in titles]])
    reading = read(tmp_path / "filled.csv")
    assert all("implausible" in notice.message for notice in reading.notices)  # Every number here is 2.
    return reading.cases[0], titles


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_blank_template_holds_no_cases(tmp_path, layout):
    write_template(tmp_path / "t.xlsx", layout, builtin_vocabulary())
    assert [notice.message for notice in read(tmp_path / "t.xlsx").notices] == ["holds no cases"]


@pytest.mark.parametrize("kind", ["typhoon", "accident"])
def test_every_attribute_column_loads(tmp_path, kind):
    entries = {e.name + f" ({e.unit})" * bool(e.unit): e for e in builtin_vocabulary().attributes if e.kind == kind}

    def cell(title):
        if not (entry := entries.get(title)):
            return "T1" if title == "ID" else ""
        return entry.terms[0].name if entry.terms else {"number": "2", "boolean": "yes"}.get(entry.type, "2031")

    case, titles = filled_in(tmp_path, f"{kind}s", cell)
    values = case.attributes | case.outcomes | attributes(case)
    assert (case.kind, set(values)) == (kind, {entries[title].name for title in titles if title in entries})


def test_the_scenario_template_loads(tmp_path):
    cells = {"Case": "W1", "Scenario": "S5", "Attribute Name": "Wave height", "Attribute Value": "10", "Unit": "ft"}
    case, _ = filled_in(tmp_path, "scenarios", lambda title: cells.get(title, ""))
    assert (case.scenarios[0].type, attributes(case)) == ("Vessel Fire", {"Wave height": 3.048})


def test_text_never_becomes_a_formula(tmp_path):
    vocabulary = Vocabulary.from_toml('[typhoon."=1+1".terms]\n"{=2+2}" = {}\n[typhoon."{=3+3}"]')
    write_template(tmp_path / "t.xlsx", "typhoons", vocabulary)
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        assert not any(b"<f" in book.read(f"xl/worksheets/sheet{n}.xml").replace(b"<formula1", b"") for n in (1, 2))
    assert "=1+1" in read_sheets(InputFile(tmp_path / "t.xlsx"))[0].rows[0].cells


def test_an_existing_file_is_kept(tmp_path):
    (tmp_path / "t.xlsx").write_text("mine")
    with pytest.raises(CasegraphError, match="already exists"):
        write_template(tmp_path / "t.xlsx", "typhoons", builtin_vocabulary())
    assert (tmp_path / "t.xlsx").read_text() == "mine"
