"""The ships and their accidents are invented."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import casegraph
from casegraph.graph.model.values import Interval
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.loaders.agencies import read_export
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.parsing.grid import split
from casegraph.loaders.reading import read_paths

GENERAL, MAJOR = "General Personnel Casualties", "Major Personnel Casualties"
DEAD = ["DeadMissingCrew2", "DeadMissingPassengers2", "DeadMissingOthers3"]
INJURED = ["SeriouslyInjuredCrew2", "SeriouslyInjuredPassengers2", "SeriouslyInjuredOthers2"]
NOBODY = dict.fromkeys(DEAD + INJURED, "0")
GISIS = {
    "Reference": "C9000001",
    "NumberOfShipsInvolved": "1",
    "ShipsInvolved": "PALE HERON (IMO 9000003)",
    "SOLASStatus": "PALE HERON: SOLAS",
    "FlagStates": "PAN",
    "IncidentDateTime": "2015-02-20 14:30",
    "TypeOfCasualty": "Very serious",
    "Coordinates": "180430N 0675500W",
    "Location": "Open sea",
    "NumberOfInvestigationReports": "0",
    "InitialEvent": "Collision",
    "SummaryOfEvents": "",
    "ShipType1": "Chemical/Products Tanker",
    "Consequences1": "",
    "GrossTonnage1": "67.624",
    "Cargo1": "Liquid cargo - Chemicals",
    "CrewOnboard1": "",
    **dict.fromkeys(DEAD + INJURED, "[Primary Annex 2 not designated]"),
    "AnalysisDate": "",
}
MAIB = {
    "Occurrence_Id": "AB-12",
    "Local_Date_Main_Event": "2023-04-01",
    "Main_Event_L1": "Flooding / Foundering",
    "Main_Event_L2": "",
    "Short_Description": "A trawler flooded.",
    "Description": "A trawler began taking on water and sank. The crew were rescued by a lifeboat.",
    "SAR_Intervention": "Yes",
    "Occurrence_Location": "Internal waters -> Port area",
    "Coastal_State_Affected": "None/Register withdrawn",
    "Latitude": "53.600000",
    "Longitude": "-0.189",
    "Natural_Light": "Unknown NL",
    "Sea_State": "3 - Slight - (0.5 - 1.25 m)",
    "Visibility": "Very poor - Vis < 0.5 nm",
    "Weather": "Overcast",
    "Wind_Force": "0 - Calm - knot (0-1) m/s (0-1)",
}
WRECK = (
    "The tanker collided with a barge, caught fire and sank. The crew abandoned ship and were rescued by helicopter."
)


def table(*rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue()


def read(text, **options):
    file = InputFile(Path("export.csv"), ReadOptions(**options))
    return file, read_export(file, split(file, text.replace("\r", "")))


def one(base, **cells):
    file, (case,) = read(table(base | cells))
    assert not file.errors
    return case


def facts(case):
    return {name: value for _, member in case.all_objects() for name, value in member.attributes.items()}


def state(case, scenario):
    if scenario in [listed.type for listed in case.scenarios]:
        return "present"
    unrecorded = scenario not in case.ruled_out and {scenario, "*"} & set(case.unrecorded)
    return "unrecorded" if unrecorded else "absent"


def test_a_gisis_row():
    case = one(GISIS)
    assert (case.key, case.name, case.date) == ("accident/gisis/C9000001", "PALE HERON", "2015-02-20T14:30")
    assert (case.status, case.position.latitude, case.position.longitude) == ("confirmed", 18.075, -67.91667)
    assert facts(case) == {
        "Event kind": "Collision",
        "Ship name": "PALE HERON",
        "IMO number": "9000003",
        "Flag": "PAN",
        "Gross tonnage": 67624,
        "Ships involved": 1,
        "Ship type": "Chemical tanker",
        "Cargo type": "Chemicals",
        "Month": 2,
        "Hour": 14,
        "Waters": "Open sea",
    }
    assert ([scenario.type for scenario in case.scenarios], case.unrecorded) == (["Vessel Collision"], ["*"])


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2015-02-20 00:00", "2015-02-20"),
        ("2015-07-20 01:00", "2015-07-20"),
        ("2015-02-20 01:00", "2015-02-20T01:00"),
        ("1997-01-01 00:00", "1997"),
        ("1900-01-01 00:00", None),
        ("9/16/20 10:30", "2020-09-16T10:30"),
    ],
)
def test_placeholders_are_not_facts(written, date):
    case = one(GISIS, IncidentDateTime=written)
    assert case.date == date
    assert ("Hour" in facts(case)) == ("T" in (date or ""))


def test_an_ambiguous_date_names_the_option():
    text = table(GISIS | {"IncidentDateTime": "3/2/20 17:05"})
    assert "pass date_order=" in str(read(text)[0].errors[0])
    assert read(text, date_order="mdy")[1][0].date == "2020-03-02T17:05"


def test_hundredths_of_a_minute():
    assert one(GISIS, Coordinates="353075S 1223030E").position.model_dump() == {
        "latitude": -35.5125,
        "longitude": 122.505,
    }


def test_defects_are_gathered_in_one_notice():
    file, cases = read(table(*(GISIS | {"Reference": f"C{n}", "Coordinates": "957000N 0675500W"} for n in range(8))))
    assert [case.position for case in cases] == [None] * 8
    assert [(notice.place, notice.field) for notice in file.notices] == [
        ("rows 2, 3, 4, 5, 6 and 3 more", "Coordinates")
    ]
    assert not file.errors


@pytest.mark.parametrize(
    "cells",
    [
        {"ShipsInvolved": '"Wren" (-), PALE HERON (IMO 9000003)', "SOLASStatus": '"Wren": SOLAS, PALE HERON: SOLAS'},
        {"SummaryOfEvents": 'The "Heron", in ballast, hit a barge.'},
    ],
)
def test_unescaped_quotation_marks(cells):
    row = GISIS | cells
    file, (case,) = read(",".join(row) + "\n" + ",".join(f'"{cell}"' for cell in row.values()))
    clean = one(row)
    assert (case.name, case.date, facts(case)) == (clean.name, clean.date, facts(clean))
    assert file.notices
    assert not file.errors


def test_the_narrative_adds_later_events_and_the_response():
    case = one(GISIS, SummaryOfEvents=WRECK, Consequences1="Total loss of the ship")
    leads_to = {scenario.type: scenario.leads_to for scenario in case.scenarios}
    assert leads_to["Vessel Collision"] == ["Vessel Fire"]
    assert "Total Loss" in leads_to["Vessel Capsizing"]
    assert "rescued" in case.response
    assert facts(case)["Ship type"] == "Chemical tanker"
    assert {state(case, name) for name in ("Grounding", GENERAL, "General Pollutant Leakage")} == {"absent"}


def test_blank_consequences_are_unrecorded_although_the_narrative_settles_events():
    case = one(GISIS, SummaryOfEvents=WRECK)
    assert {state(case, name) for name in (GENERAL, MAJOR, "Total Loss", "General Pollutant Leakage")} == {"unrecorded"}
    assert state(case, "Grounding") == "absent"


@pytest.mark.parametrize("summary", ["See attached report", "El buque sufrió un abordaje."])
def test_the_silence_of_an_unread_narrative_proves_nothing(summary):
    assert state(one(GISIS, SummaryOfEvents=summary), "Vessel Fire") == "unrecorded"


@pytest.mark.parametrize(
    ("cells", "general", "major", "toll"),
    [
        ({"Consequences1": "Loss of life"}, "present", "unrecorded", None),
        ({"Consequences1": "Loss of life", **NOBODY}, "present", "unrecorded", None),
        ({"Consequences1": "Loss of life", "SummaryOfEvents": "Five crew died."}, "absent", "present", None),
        ({"DeadMissingCrew2": "2", "DeadMissingOthers3": "1"}, "absent", "present", 3),
        ({"DeadMissingCrew2": "1", "SummaryOfEvents": "Five crew died."}, "present", "absent", 1),
        ({**NOBODY, "SummaryOfEvents": "Five crew died."}, "absent", "absent", 0),
        ({**NOBODY, "SeriouslyInjuredPassengers2": "12"}, "absent", "present", 0),
        ({"DeadMissingPassengers2": "0"}, "unrecorded", "unrecorded", None),
    ],
)
def test_casualties(cells, general, major, toll):
    case = one(GISIS, **cells)
    assert (state(case, GENERAL), state(case, MAJOR)) == (general, major)
    assert facts(case).get("Number of dead or missing") == toll
    assert toll is None or "Number of deaths" not in facts(case)


def test_pollution_without_a_quantity_leaves_its_size_open():
    case = one(GISIS, Consequences1="Pollution")
    assert [state(case, f"{size} Pollutant Leakage") for size in ("General", "Major")] == ["present", "unrecorded"]


def test_a_ship_that_stayed_fit_did_not_sink():
    cells = {"InitialEvent": "Contact", "Consequences1": "Ship remains fit to proceed"}
    assert state(one(GISIS, **cells, SummaryOfEvents="She hit the quay and sank."), "Vessel Capsizing") == "absent"


@pytest.mark.parametrize(
    ("event", "summary", "kind", "first", "capsizing"),
    [
        ("Capsizing / listing", "", "Capsizing or listing", "Listing", "unrecorded"),
        ("Capsizing / listing", "The ship capsized.", "Capsizing or listing", "Vessel Capsizing", "present"),
        ("Fire or explosion", "There was an explosion in the hold.", "Explosion", "Vessel Explosion", "absent"),
        ("Grounding and subsequent sinking", "", "Grounding", "Grounding", "present"),
        ("Other", "The ship ran aground.", "Grounding", "Grounding", "absent"),
        ("Swarm of bees", "", "Swarm of bees", "Other", "unrecorded"),
    ],
)
def test_first_events(event, summary, kind, first, capsizing):
    case = one(GISIS, InitialEvent=event, SummaryOfEvents=summary)
    assert (facts(case)["Event kind"], case.scenarios[0].type) == (kind, first)
    assert state(case, "Vessel Capsizing") == capsizing


def test_what_holds_for_the_whole_accident_does_not_give_the_outcome_away():
    def foreseen(case):
        vocabulary = builtin_vocabulary()
        known = [(o, name) for o in case.objects for name in o.attributes]
        plain = {n: o.attributes[n] for o, n in known if not vocabulary.attribute("accident", n).hindsight}
        return plain, [(member.reference, member.acts_on) for member in case.objects]

    summary = f"{WRECK} About 400 tonnes of oil spilled. Four crew died."
    disaster = one(GISIS, SummaryOfEvents=summary, Consequences1="Loss of life,Pollution,Total loss of the ship")
    assert state(disaster, "Major Pollutant Leakage") == "present"
    assert foreseen(disaster) == foreseen(one(GISIS, Consequences1="Ship remains fit to proceed"))


def test_a_maib_row():
    case = one(MAIB)
    assert (case.key, case.date, case.place, case.position.latitude) == ("accident/maib/ab-12", "2023-04", None, 53.6)
    assert [scenario.type for scenario in case.scenarios] == ["Hull Flooding", "Vessel Capsizing"]
    assert facts(case) == {
        "Event kind": "Flooding or foundering",
        "Ship type": "Trawler",
        "Month": 4,
        "Weather": "Cloudy",
        "Waters": "Port",
        "Wind strength": 0,
        "Wave height": Interval(low=0.5, high=1.25),
        "Visibility distance": Interval(low=0, high=0.93),
        "Rescue measures": ["SAR operations"],
    }
    assert (state(case, "Vessel Fire"), state(case, "Total Loss")) == ("absent", "unrecorded")


def test_maib_unknowns_and_second_level():
    case = one(MAIB, Wind_Force="Beaufort scale: Unknown", Sea_State="Unknown SS", Main_Event_L2="Foundering")
    assert not {"Wind strength", "Wave height"} & facts(case).keys()
    assert facts(case)["Event kind"] == "Foundering"


@pytest.mark.parametrize("written", ["01/04/2023", "4/1/2023"])
def test_maib_dates_need_no_option_since_the_day_is_always_the_first(written):
    assert one(MAIB, Local_Date_Main_Event=written).date == "2023-04"


def test_a_row_with_no_id_is_the_same_case_however_it_was_saved():
    row = {name: cell for name, cell in MAIB.items() if name != "Occurrence_Id"}
    resaved = {name.upper(): cell for name, cell in reversed((row | {"Latitude": "53,6", "My notes": "x"}).items())}
    other = row | {"Weather": "Fog"}
    (first, second), (again,) = read(table(other, row))[1], read("Export\n\n" + table(resaved, delimiter=";"))[1]
    assert second.digest() == again.digest()
    assert first.id != second.id


def test_other_tables_are_not_exports():
    assert read("Reference,Location\n1,Port\n")[1] is None


CELLS = st.text("0123456789 .,-/:NSEW()<>", max_size=20) | st.text(max_size=30) | st.just(WRECK)


@settings(deadline=None)
@given(st.sampled_from([GISIS, MAIB]), st.data())
def test_any_cells_give_a_case_or_a_reason(base, data):
    cells = data.draw(st.dictionaries(st.sampled_from(list(base)), CELLS, max_size=6))
    file, cases = read(table(base | cells))
    assert cases or file.notices or file.errors


@pytest.mark.parametrize(
    ("name", "count"), [("gisis/IMO-20210723-09340285.csv", 219), ("maib/occurrences_sample.csv", 49)]
)
def test_every_published_row_is_read_with_default_settings(shared, name, count):
    assert len(read_paths([shared / "data" / name], ReadOptions()).cases) == count


@pytest.mark.parametrize(("latitude", "gallons"), [("58.25", "1,200"), ("58,25", "1.200")])
def test_an_export_saved_with_decimal_commas_keeps_its_thousands(tmp_path, latitude, gallons):
    path = tmp_path / "incidents.csv"
    header = "id;open_date;name;lat;lon;max_ptl_release_gallons"
    path.write_text(f"{header}\n1;2020-03-14;F/V Wren aground;{latitude};-135;{gallons}\n")
    (case,) = casegraph.read(path)
    volumes = [member.attributes.get("Potential spill volume") for _, member in case.all_objects()]
    assert list(filter(None, volumes)) == [pytest.approx(4.5425, abs=1e-4)]
