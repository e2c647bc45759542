"""Today's GISIS export, the MAIB's three tables and NOAA's IncidentNews. The ships and their accidents are invented."""

import csv
import io
from functools import reduce
from itertools import permutations

import pytest
from table_samples import attributes, read, write

from casegraph.loaders.agencies import joined
from casegraph.loaders.context import ReadOptions

TODAY = """\
Reference,Number of ships involved,Ships involved,SOLAS status,Flag Administrations,Ship types,\
Occurrence date and time,Casualty event,Casualty severity,Coordinates,Place,Location,Number of investigation reports
"C1","1","GREY HERON (IMO 9000015)","GREY HERON: Y","Malta","Bulk Dry","2031-03-14 05:20","{}","{}",\
"12° 30.00' N 64° 15.00' E","off the "Tern", a buoy","Open sea","0"
"C2","2","AMBER FINCH (IMO 9000027), LITTLE WREN","","Hong Kong, China, Portugal","Container, Fish Catching",\
"2031-05-22 00:00","Collision - with other ship","Very serious marine casualty","8° 06.00' S 30° 45.00' W","","","1"
"""
OLDER = """\
Reference,ShipsInvolved,IncidentDateTime,TypeOfCasualty,InitialEvent,SummaryOfEvents,GrossTonnage1,Consequences1
C1,GREY HERON (IMO 9000015),2031-03-14 00:00,{},{},{},21000,{}
"""
OCCURRENCE = {
    "Occurrence_Id": "occ-1",
    "Local_Date_Main_Event": "2031-04-01",
    "Occurrence_Severity": "Very Serious",
    "Main_Event_L1": "Collision",
    "Short_Description": "A creel boat and a tanker collided.",
    "Description": "A creel boat was run down by a tanker in fog. A lifeboat brought both men ashore.",
    "Latitude": "55.1",
    "Longitude": "-1.2",
}
BOAT = {
    "Vessel_Profile_Id": "v-1",
    "Ship_Craft_Type_L1": "Fishing vessel",
    "Ship_Craft_Type_L2": "Dredger",
    "GT_Gross_Tonnage": "12.00",
    "Loss_Of_Vessel_Damage": "Loss of ship -> Actual loss",
    "Did_The_Vessel_Sink": "Yes",
}
TANKER = dict(zip(BOAT, ["v-2", "Cargo ship", "Liquid Cargo", "3900.00", "No damage", "No"], strict=True))
TABLES = {
    "occurrences": [OCCURRENCE | {"Weather": "Fog", "SAR_Intervention": "Yes"}],
    "vessels": [
        OCCURRENCE | ship | {"Deaths_Total": dead, "Pollution_Result": "No Pollution", "Year_Built": "1990"}
        for ship, dead in ((TANKER, "0"), (BOAT, "2"))
    ],
    "persons": [
        OCCURRENCE | BOAT | {"Affected_Person_Id": person, "Physical_Condition_L1": "Death (confirmed)"}
        for person in ("p-1", "p-2")
    ],
}
NOAA = """\
id,open_date,name,location,lat,lon,tags,commodity,measure_skim,max_ptl_release_gallons,description
1,2031-03-14,F/V GREY HERON; Gull Bay,Gull Bay,41.2,-70.1,Grounding,diesel,,90000,She grounded with her fuel on board.
2,2031-05-22,Tug Wren,Tern Sound,29.5,-90.2,Collision,diesel,1,,The tug allided with a bridge.
3,2031-05-23,Tern Sound Pipeline,Tern Sound,29.5,-90.2,Pipeline,crude,,500,A pipeline leaked. A barge is skimming.
4,2031-05-24,Tanker Spill Drill,Tern Sound,29.5,-90.2,,crude,,500,A tanker has grounded.
5,2031-05-25,Acme Company,Tern Sound,29.5,-90.2,,crude,,500,A tank truck overturned beside the boat ramp.
"""


def happened(case):
    return [scenario.type for scenario in case.scenarios]


def today(tmp_path, event="Capsize/listing - listing", severity="Marine casualty"):
    return write(tmp_path, TODAY.format(event, severity), "today.csv")


def older(tmp_path, severity="Serious", event="", summary="", consequences=""):
    return write(tmp_path, OLDER.format(severity, event, summary, consequences), "older.csv")


def maib(tmp_path, name, rows):
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])
    return write(tmp_path, text.getvalue(), f"{name}.csv")


def one_after_another(paths):
    """As separate loads join them."""
    cases = [read(path).cases[0].as_precedent() for path in paths]
    return reduce(lambda stored, case: joined(stored, case, ReadOptions()) or case, cases)


def test_todays_gisis_export(tmp_path):
    first, second = read(today(tmp_path)).cases
    assert (first.key, first.name, first.place) == ("accident/gisis/C1", "GREY HERON", "off the Tern, a buoy")
    assert (first.position.latitude, first.position.longitude, happened(first)) == (12.5, 64.25, ["Listing"])
    assert (attributes(first)["IMO number"], attributes(first)["Ship type"]) == ("9000015", "Bulk carrier")
    assert (attributes(second)["Flag"], attributes(second)["Ship name"]) == (
        ["HKG", "PRT"],
        ["AMBER FINCH", "LITTLE WREN"],
    )


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (
            "Occupational accident - electrical problems, explosion, fire",
            ["Occupational Accident", "General Personnel Casualties"],
        ),
        (
            "Occupational accident - slipping, stumbling, falling overboard",
            ["Person Overboard", "General Personnel Casualties"],
        ),
        ("Flooding/foundering - foundering", ["Vessel Capsizing", "Total Loss"]),
        ("Grounding - while drifting", ["Grounding"]),
        ("Unknown - Unknown", []),
    ],
)
def test_very_serious_events(tmp_path, event, expected):
    case = read(today(tmp_path, event, "Very serious marine casualty")).cases[0]
    assert (happened(case), case.ruled_out) == (expected, [])


@pytest.mark.parametrize(
    ("severity", "event", "consequences", "total_loss"),
    [
        ("Serious", "Collision", "", "ruled out"),
        ("Less serious", "", "", "ruled out"),
        ("Very serious", "Collision", "", "unrecorded"),
        ("Unspecified", "Collision", "", "unrecorded"),
        ("Serious", "Collision", "Total loss of the ship", "stated"),
        ("Serious", "Foundering", "", "unrecorded"),
    ],
)
def test_a_lower_class_rules_out_total_loss(tmp_path, severity, event, consequences, total_loss):
    (case,) = read(older(tmp_path, severity, event, consequences=consequences)).cases
    found = (
        "stated" if "Total Loss" in happened(case) else "ruled out" if "Total Loss" in case.ruled_out else "unrecorded"
    )
    assert found == total_loss


@pytest.mark.parametrize("event", ["", "Fire or explosion"])
def test_the_two_gisis_exports_are_one_case_that_loses_nothing(tmp_path, event):
    old, new = older(tmp_path, event=event, consequences="Loss of life"), today(tmp_path, "Fire/explosion - explosion")
    orders = [[old, new], [new, old], [old, new, old], [new, old, new]]
    case, *others = [*map(one_after_another, orders), read(old, new).cases[0], read(new, old).cases[0]]
    assert {other.digest() for other in others} == {case.digest()}
    assert (set(happened(case)), case.date) == (
        {"Vessel Explosion", "General Personnel Casualties"},
        "2031-03-14T05:20",
    )
    assert (attributes(case)["Gross tonnage"], attributes(case)["Flag"], case.position.latitude) == (21000, "MLT", 12.5)


def test_the_maibs_persons_are_one_case(tmp_path):
    (case,) = read(maib(tmp_path, "persons", TABLES["persons"])).cases
    assert (attributes(case)["Number of deaths"], attributes(case)["Gross tonnage"]) == (2, 12)
    assert {"General Personnel Casualties", "Total Loss", "Vessel Capsizing"} <= set(happened(case))


def test_the_maibs_tables_in_any_order_together_or_apart(tmp_path):
    paths = [maib(tmp_path, name, rows) for name, rows in TABLES.items()]
    (case,) = read(*paths).cases
    for order in permutations(paths):
        assert read(*order).cases[0].digest() == one_after_another([*order, order[0]]).digest() == case.digest()
    own, other = (
        {m.name: m.attributes for _, m in case.all_objects() if m.attributes}[name]
        for name in ("Vessel", "Other vessel")
    )
    assert (own["Ship type"], own["Ships involved"], other["Ship type"]) == ("Fishing vessel", 2, "Tanker")
    assert (attributes(case)["Weather"], attributes(case)["Number of deaths"]) == ("Fog", 2)
    assert "General Pollutant Leakage" in case.ruled_out


def test_a_newer_table_replaces_only_its_own_facts(tmp_path):
    paths = [maib(tmp_path, name, rows) for name, rows in TABLES.items()]
    case = one_after_another([*paths, maib(tmp_path, "newer", [OCCURRENCE | {"Weather": "Rain"}])])
    assert (attributes(case)["Weather"], attributes(case)["Number of deaths"]) == ("Rain", 2)


def test_a_copy_without_id_and_date_adds_its_weather(tmp_path):
    copy = {name: cell for name, cell in TABLES["occurrences"][0].items() if name not in list(OCCURRENCE)[:3]}
    (case,) = read(maib(tmp_path, "copy", [copy]), maib(tmp_path, "persons", TABLES["persons"])).cases
    assert (case.id, case.date, attributes(case)["Weather"]) == ("occ-1", "2031-04", "Fog")


@pytest.mark.parametrize(
    ("event", "title", "kind"),
    [
        ("Collision", "Near miss collision between two ferries", "Near miss"),
        ("Collision", "A tug had to slow down to avoid a collision with a yacht", "Near miss"),
        ("Collision", "A tug made contact with a ferry, resulting in a near miss injury", "Collision"),
        ("Damage / Loss Of Equipment", "A tanker's pilot ladder did not conform to SOLAS", "Unsafe condition"),
        ("Damage / Loss Of Equipment", "A tanker's pilot ladder parted", "Damage to ship or equipment"),
    ],
)
def test_what_nearly_happened_did_not(tmp_path, event, title, kind):
    row = OCCURRENCE | {"Main_Event_L1": event, "Short_Description": title, "Description": ""}
    (case,) = read(maib(tmp_path, "occurrences", [row])).cases
    assert (attributes(case)["Event kind"], "Vessel Collision" in happened(case)) == (kind, kind == "Collision")


def test_incident_news(tmp_path):
    reading = read(write(tmp_path, NOAA))
    aground, allision = reading.cases
    assert (aground.key, happened(aground), attributes(aground)["Ship type"]) == (
        "accident/noaa/1",
        ["Grounding"],
        "Fishing vessel",
    )
    assert attributes(aground)["Potential spill volume"] == pytest.approx(340.687)
    assert happened(allision) == ["Contact", "General Pollutant Leakage"]
    assert "left out 3 of 5 rows" in reading.notices[0].message
