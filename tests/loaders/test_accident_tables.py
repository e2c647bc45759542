import pytest
from table_samples import ACCIDENTS, LAYERED, attributes, problems, read, write

from casegraph.graph.model.values import Interval


def chain(case):
    return {scenario.type: scenario.leads_to for scenario in case.scenarios}


def test_one_row_a_case(tmp_path):
    tanker, ferry = read(write(tmp_path, ACCIDENTS)).cases
    assert chain(tanker) == {"Vessel Collision": ["Hull Flooding"], "Hull Flooding": []}
    assert {member.reference: member.attributes for member in tanker.objects} == {
        "environment/Environment": {"Wave height": 2.5},
        "vulnerable/Crew": {"Number of deaths": 0},
        "vulnerable/Vessel": {"Ship type": "Oil tanker", "Gross tonnage": 24500},
    }
    assert (tanker.position.longitude, tanker.unrecorded) == (-3.25, [])
    assert list(chain(ferry)) == ["Vessel Fire", "Major Personnel Casualties"]


def test_a_blank_consequence_is_unrecorded_and_a_zero_is_absent(tmp_path):
    content = "船名,日期,事故类型,死亡人数,泄漏量（吨）\n海鸥,2020年1月2日,碰撞,0,150\n海燕,2020年3月4日,搁浅,,\n"
    gull, petrel = read(write(tmp_path, content)).cases
    assert (gull.id, list(chain(gull))) == ("2020-01-02-海鸥", ["Vessel Collision", "Major Pollutant Leakage"])
    assert "General Personnel Casualties" not in gull.unrecorded
    assert {"General Personnel Casualties", "General Pollutant Leakage"} <= set(petrel.unrecorded)


def test_yes_and_no_columns(tmp_path):
    (case,) = read(write(tmp_path, "ID,Fire,Explosion,Grounding,hazard/Damage/Depth\n1,yes,no,,2\n")).cases
    assert (list(chain(case)), case.ruled_out) == (["Vessel Fire"], ["Vessel Explosion"])
    assert "Grounding" in case.unrecorded
    assert (case.objects[0].reference, attributes(case)) == ("hazard/Damage", {"Depth": 2})


def test_a_target_has_no_scenarios(tmp_path):
    (case,) = read(write(tmp_path, "ID,Ship type,Deaths,Visibility (m)\nnow,crude carrier,0,200\n")).cases
    assert (case.scenarios, case.ruled_out, case.unrecorded) == ([], [], [])
    assert attributes(case)["Visibility distance"] == 0.2


def test_rows_with_no_name_keep_their_ids_when_sorted(tmp_path):
    header, rows = "Accident type,Ship type\n", ["Fire,Tug\n", "Fire,Ferry\n", "Fire,Tug\n"]
    before, after = (read(write(tmp_path, header + "".join(order))).cases for order in (rows, sorted(rows)))
    assert len(before) == 3
    assert {case.id: case.digest() for case in before} == {case.id: case.digest() for case in after}


def test_one_row_an_attribute(tmp_path):
    first, second = read(write(tmp_path, LAYERED)).cases
    assert chain(first) == {"Hull Rupture": ["Hull Flooding"], "Hull Flooding": []}
    assert [member.reference for member in first.objects] == ["environment/Environment"]
    damage, vessel = first.scenarios[0].objects
    assert damage.attributes == {"Cause of damage": ["Collision", "Rupture"], "Extent of damage": 3}
    assert (damage.acts_on, first.scenarios[1].objects) == ([vessel.reference], [])
    assert (second.scenarios, attributes(second)) == ([], {"Action": ["Anchoring", "Pumping"]})


def test_type_codes_and_a_scale_of_ones_own(tmp_path):
    rows = [
        ("Area", "30-50", 2, ""),
        ("Boats", '"10,15"', 3, ""),
        ("Fog", 1, 41, ""),
        ("Code", 7, 42, ""),
        ("Fear", 2, 51, 4),
    ]
    reading = read(write(tmp_path, LAYERED + "".join(",,,,,,{},{},{},{}\n".format(*row) for row in rows)))
    expected = {"Area": Interval(low=30, high=50), "Boats": [10, 15], "Fog": True, "Code": "7", "Fear": 2}
    assert expected.items() <= attributes(reading.cases[1]).items()
    assert reading.vocabulary.attribute("accident", "Fear").range == (1, 4)


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [
        ("Hazard Sources,Damage", "Dangers,Damage", ("row 3", "Entity Category")),
        ("3,51", "three,51", ("row 4", "Attribute Value")),
        ("3,51", "3,99", ("row 4", "Data Type")),
        ("Rupture,42", "5,1", ("row 5", "Attribute Value")),
    ],
)
def test_a_bad_row_leaves_out_its_case(tmp_path, old, new, where):
    path = write(tmp_path, LAYERED.replace(old, new))
    assert (problems(path)[0].place, problems(path)[0].field) == where
    assert [case.id for case in read(path, skip_invalid=True).cases] == ["W2"]


def paper_table(shared, first, last):
    text = (shared / "papers/cascade-retrieval.txt").read_text(encoding="utf-8")
    return [line for line in text[text.index(first) : text.index(last)].splitlines() if "\t" in line]


def test_orko_as_the_paper_prints_it(shared, tmp_path):
    lines = paper_table(shared, "Table A1. ", "Table A2. ")
    starts = ["Case\tScenario\t", "C3\tHull Rupture\t", *["\t\t"] * len(lines)]
    table = write(tmp_path, "\n".join(map(str.__add__, starts, lines)), "orko.tsv")
    reading = read(table)
    assert reading.cases[0].scenarios == read(shared / "papers/orko.json").cases[0].scenarios
    assert reading.notices == []


def test_mariano_perez_from_four_stacked_tables(shared, tmp_path):
    table = write(tmp_path, "\n".join(paper_table(shared, "Table A2. ", "Table 2. Case model")), "mariano.tsv")
    assert read(table).cases[0].objects == read(shared / "papers/mariano-perez-ix.json").cases[0].objects
