import csv
import io

import pytest
from table_samples import TYPHOONS, attributes, problems, read, write

from casegraph.loaders.context import ReadOptions
from casegraph.loaders.tables import suggest_mapping

TERSE = """\
Rec_Key,Acc_Type,Ship1_Name,Sh1_Categ,Sh2_Categ,WaveHt_ft,Pollu_t,Blaze,"Odd ""one\"""
K1,Collision,Sea Wren,Passenger,Tanker,10,a little,J,x
K2,Grounding,Gannet,Cargo,,5,120,N,withheld
K3,Contact,Tern,Tanker,,,0,N,
K4,Contact,Skua,Tanker,,,0,N,
K5,Contact,Auk,Tanker,,,0,N,
"""
MAPPING = """\
kind = "accident"
unknown = ["withheld"]
[columns]
rec_key = { field = "id" }
Acc_Type = { field = "scenarios" }
WaveHt_ft = { attribute = "Wave height", unit = "ft" }
Blaze = { scenario = "Vessel Fire", values = { J = "yes" } }
Sh2_Categ = { attribute = "Ship type", role = "hazard", object = "Other vessel", scenario = "Vessel Collision" }
Pollu_t = { ignore = true }
Sh1_Categ = { attribute = "Class", hindsight = true }
"""


def test_the_suggestion_loads_as_it_is(tmp_path):
    table = write(tmp_path, TERSE)
    (problem,) = problems(table)
    assert f"casegraph mapping {table} > mapping.toml" in str(problem)
    suggestion = suggest_mapping(table, ReadOptions())
    assert '"a little" = ""' in suggestion
    # PowerShell's > writes UTF-16.
    first, second, *_ = read(table, mapping=write(tmp_path, suggestion, "m.toml", "utf-16")).cases
    ships = {member.name: member.attributes.get("Ship type") for member in first.objects}
    assert (ships["Vessel"], ships["Other vessel"]) == ("Passenger ship", "Tanker")
    assert [scenario.type for scenario in second.scenarios] == ["Grounding", "Major Pollutant Leakage"]


def test_an_edited_mapping(tmp_path):
    reading = read(
        write(tmp_path, TERSE), write(tmp_path, TYPHOONS, "t.csv"), mapping=write(tmp_path, MAPPING, "m.toml")
    )
    first, second = reading.cases[:2]
    assert [scenario.type for scenario in first.scenarios] == ["Vessel Collision", "Vessel Fire"]
    assert first.scenarios[0].objects[0].reference == "hazard/Other vessel"
    assert attributes(second) == {"Wave height": 1.524, "Class": "Cargo", "Ship1_Name": "Gannet"}
    assert reading.vocabulary.attribute("accident", "Class").hindsight
    assert reading.cases[-1].kind == "typhoon"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('unit = "ft"', 'unit = "kg"', "WaveHt_ft: 'kg' is not a known unit of Wave height"),
        ('field = "id"', 'feild = "id"', "columns.rec_key.feild: no such field"),
        ("ignore = true", 'outcome = "Spill"', "only a typhoon has outcomes"),
        ("ignore = true", "", "give one of"),
        ("[columns]", "[columns", "not valid TOML"),
    ],
)
def test_a_bad_mapping(tmp_path, old, new, message):
    mapping = write(tmp_path, MAPPING.replace(old, new), "m.toml")
    assert message in str(problems(write(tmp_path, TERSE), mapping=mapping)[0])


def test_helcoms_accidents_load_by_the_unedited_suggestion(shared, tmp_path):
    rows = (shared / "data/helcom/Shipping_Accidents.csv").read_text(encoding="utf-8")
    header, *records = csv.reader(io.StringIO(rows))
    csv.writer(sample := io.StringIO()).writerows([header, *records[::10]])
    table = write(tmp_path, sample.getvalue())
    mapping = write(tmp_path, suggest_mapping(table, ReadOptions()), "m.toml")
    cases = read(table, mapping=mapping).cases
    assert [(case.id, case.date[:4]) for case in cases] == [(record[0], record[2][:4]) for record in records[::10]]
