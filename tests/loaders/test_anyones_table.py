"""Tables as other people lay them out. Every name and figure is invented."""

import pytest
import xlsxwriter
from table_samples import ACCIDENTS, attributes, contents, problems, read, write

from casegraph.graph.errors import InputError, UsageError
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.tables import Mapping, describe_table, suggest_mapping

MISLEADING = """\
Event ID,Event Date,Brief Description,What Happened,Event Location,Vessel Class,Injured Persons,Year of Build
X-101,14/03/2031,Ran onto a sandbar at low water.,Grounding,Gull Bay,Trawler,0,1999
X-102,22/05/2031,Smoke and flames in the galley.,Fire,Tern Sound,Bulk carrier,1,2012
X-103,19/07/2031,Rolled over on the bar.,Capsize,Gull Bay,Trawler,0,2004
"""
KNOTS = """\
SID,NAME,YEAR,NATURE,GENERAL_CATEGORY,MAX_WIND,MIN_PRES,TOTAL_DEATHS,ISO,HDI,POP
A1,QUILL,2031,TS,Cat 3,105,950,40,PHL,0.5,10
A2,YULE,2031,TS,TS,45,996,1,VNM,0.6,20
A3,PIKE,2032,TS,Cat 1,70,978,6,PHL,0.5,10
"""
NARRATED = """\
id,open_date,name,tags,max_release_gallons,description
1,14-03-2031,Tug Heron,Grounding,900,"A tug ran aground and spilled 900 gallons of diesel."
2,22-05-2031,Barge Wren,Collision,50000,"A barge collided with a ferry and sank."
"""


def as_suggested(tmp_path, content):
    table = write(tmp_path, content)
    return read(table, mapping=write(tmp_path, suggest_mapping(table, ReadOptions()), "mapping.toml")).cases


def cases(tmp_path, content, **options):
    return read(write(tmp_path, content), **options).cases


def happened(case):
    return [scenario.type for scenario in case.scenarios]


def ships(case):
    return {m.name: m.attributes["Ship type"] for _, m in case.all_objects() if "Ship type" in m.attributes}


def test_cells_outweigh_misleading_headers(tmp_path):
    found = as_suggested(tmp_path, MISLEADING)
    assert [(case.id, case.date, happened(case)[0], attributes(case)["Ship type"]) for case in found] == [
        ("X-101", "2031-03-14", "Grounding", "Trawler"),
        ("X-102", "2031-05-22", "Vessel Fire", "Bulk carrier"),
        ("X-103", "2031-07-19", "Vessel Capsizing", "Trawler"),
    ]
    assert attributes(found[1])["Number of injuries"] == 1


def test_known_headers_that_their_cells_belie(tmp_path):
    rows = "1,2031-03-14,Fire,Tug,NE\n2,2031-03-15,Grounding,Ferry,SW\n3,2031-03-16,Fire,Tug,N\n"
    first = cases(tmp_path, "ID,Date,Incident,Vessel,Wind\n" + rows)[0]
    assert attributes(first) == {"Event kind": "Fire", "Ship type": "Tug", "Wind": "NE"}
    assert first.name is None


def test_the_day_of_the_report_is_not_the_accidents(tmp_path):
    reading = read(write(tmp_path, "ID,Accident type,Date reported\n1,Fire,2031-03-14\n2,,2031-04-01\n"))
    assert [case.date for case in reading.cases] == [None, None]
    told = [notice.message for notice in reading.notices if not notice.file]
    assert told == ["2 of the 2 cases read from tables have no date", "1 of the 2 cases read from tables have no event"]


def test_a_guess_changes_no_id(tmp_path):
    content = "Accident type,Ship type,Total deaths,Occurred on\nFire,Tug,4,2031-03-14\n"
    (case,) = cases(tmp_path, content)
    assert (case.id, case.date, attributes(case)["Number of deaths"]) == ("a932e7a3c61a", "2031-03-14", 4)


def test_a_table_reads_the_same_once_its_columns_are_in_the_vocabulary(tmp_path):
    content = "Date,Accident type,Ship type,Damage_m,Result\n2031-03-14,Fire,Tug,7-9m,Towed; sold\n"
    first = read(write(tmp_path, content))
    assert first.vocabulary.attribute("accident", "Result").hindsight
    assert contents(
        read(tmp_path / "table.csv", vocabulary=builtin_vocabulary().extended(first.vocabulary))
    ) == contents(first)


def test_a_wind_of_105_at_950_hpa_is_in_knots(tmp_path):
    found = as_suggested(tmp_path, KNOTS)
    assert [round(case.attributes["Maximum wind speed"], 1) for case in found] == [54.0, 23.1, 36.0]
    assert (found[0].kind, found[0].id, found[0].country, found[0].outcomes) == ("typhoon", "A1", "PHL", {"Deaths": 40})
    assert not any("grade" in name.casefold() for name in found[0].attributes)


@pytest.mark.parametrize(("wind", "expected"), [(45, 45), (90, 46.3), (180, 50)])
def test_the_pressure_tells_a_winds_unit(tmp_path, wind, expected):
    (case,) = cases(tmp_path, f"Name,Year,Wind,Pressure\nQuill,2031,{wind},950\n")
    assert case.attributes["Maximum wind speed"] == pytest.approx(expected)


@pytest.mark.parametrize(
    "content", ["Name,Year,Wind,Pressure\nQuill,2031,135,950\n", "Typhoon name,Grade,Wind\nQuill,TY,105\n"]
)
def test_a_unit_in_doubt_is_asked_for(tmp_path, content):
    (problem,) = problems(write(tmp_path, content))
    assert (problem.field, "kt, m/s, km/h or mph" in problem.message) == ("Wind", True)


def test_lengths_in_feet(tmp_path):
    (case,) = cases(tmp_path, "ID,Accident type,Length,Gross tonnage\n1,Fire,100,150\n")
    assert attributes(case)["Length"] == 30.48


@pytest.mark.parametrize(
    ("header", "cell", "name", "value"),
    [
        ("Visibility distance", "2 miles", "Visibility distance", 3.704),
        ("Visibility distance", "2 M", "Visibility distance", 3.704),
        ("Visibility distance", "500 M", "Visibility distance", 0.5),
        ("Visibility (M)", "2", "Visibility distance", 3.704),
        ("Visibility distance", "2 statute miles", "Visibility distance", 3.218688),
        ("Oil spilled (gallons)", "1000", "Spill volume", 3.785412),
        ("Spill", "10 bbl", "Spill volume", 1.589873),
        ("Wave height", "3 m (10 ft)", "Wave height", 3),
        ("Repairs", "$1.2 million", "Repairs (USD)", 1_200_000),
    ],
)
def test_units(tmp_path, header, cell, name, value):
    (case,) = cases(tmp_path, f"ID,Accident type,{header}\n1,Collision,{cell}\n")
    assert attributes(case)[name] == pytest.approx(value)


@pytest.mark.parametrize(
    ("header", "cell", "outcomes"),
    [
        ("Loss (US$ million)", "2.5", {"Direct economic loss (USD)": 2_500_000}),
        ("Total damage ('000 CHF)", "30", {"Direct economic loss (CHF)": 30_000}),
        ("Economic loss", "€3m", {"Direct economic loss (EUR)": 3_000_000}),
        ("Loss (亿元)", "2", {"Direct economic loss": 200_000_000}),
    ],
)
def test_each_currency_is_an_outcome_of_its_own(tmp_path, header, cell, outcomes):
    assert cases(tmp_path, f"Typhoon name,Pressure,{header}\nQuill,950,{cell}\n")[0].outcomes == outcomes


def test_traditional_chinese_in_big5(tmp_path):
    content = "年份,編號,英文名稱,中心最低氣壓(hPa),中心最大風速(m/s)\n2031,203101,QUILL,955,40\n"
    (case,) = read(write(tmp_path, content, encoding="big5")).cases
    assert (case.name, case.attributes) == ("QUILL", {"Central pressure": 955, "Maximum wind speed": 40})


def test_prose_is_read_as_a_narrative(tmp_path):
    first, second = cases(tmp_path, NARRATED)
    assert (first.date, happened(first)) == ("2031-03-14", ["Grounding", "General Pollutant Leakage"])
    assert happened(second) == ["Vessel Collision", "Vessel Capsizing"]
    assert (second.scenarios[0].leads_to, second.scenarios[1].evidence.read_by) == (["Vessel Capsizing"], "rules")


def test_a_coded_column_overrules_the_prose(tmp_path):
    (case,) = cases(
        tmp_path, "ID,Ship type,Deaths,Pollution,Summary\n1,Tug,0,no,A ferry sank. Four died and oil leaked.\n"
    )
    assert happened(case) == ["Vessel Capsizing"]
    assert (attributes(case)["Ship type"], attributes(case)["Number of deaths"]) == ("Tug", 0)


def test_a_row_that_lists_its_scenarios_is_not_read_further(tmp_path):
    (case,) = cases(tmp_path, "ID,Scenarios,Summary\n1,Grounding,The tug grounded and then sank.\n")
    assert happened(case) == ["Grounding"]


def test_a_table_of_prose_alone(tmp_path):
    content = "Title,Occurred,Summary,Probable cause\nGrounding of the ferry Teal,5 July 2031,The ferry ran aground.,"
    (case,) = cases(tmp_path, content + "The grounding was caused by the fatigue of the master.\n")
    assert (case.kind, case.date, happened(case)) == ("accident", "2031-07-05", ["Grounding"])
    assert [(factor.type, factor.read_by) for factor in case.factors] == [("Fatigue", "rules")]
    assert len(case.findings) == 1


@pytest.mark.parametrize(("deaths", "total"), [((2, 1), 3), ((2, 2), 2)])
def test_one_row_a_ship(tmp_path, deaths, total):
    rows = "X-1,2031-03-14,Collision,Trawler,{}\nX-1,2031-03-14,Collision,Ferry,{}\n".format(*deaths)
    (case,) = cases(tmp_path, "ID,Date,Accident type,Ship type,Deaths\n" + rows)
    assert ships(case) == {"Vessel": "Trawler", "Other vessel": "Ferry"}
    assert (attributes(case)["Ships involved"], attributes(case)["Number of deaths"]) == (2, total)


@pytest.mark.parametrize("second", ["X-1,2031-04-20,Collision,Ferry", "X-1,2031-03-14,Fire,Trawler"])
def test_two_accidents_under_one_id_still_clash(tmp_path, second):
    table = write(tmp_path, f"ID,Date,Accident type,Ship type\nX-1,2031-03-14,Collision,Trawler\n{second}\n")
    assert "different case" in problems(table)[0].message


@pytest.mark.parametrize("cell", ["1", "yes"])
def test_a_column_headed_fatal_is_no_accident_at_work(tmp_path, cell):
    (case,) = cases(tmp_path, f"ID,Ship type,Cause,Fatal\n1,Tug,Capsize,{cell}\n")
    assert happened(case) == ["Vessel Capsizing", "General Personnel Casualties"]


@pytest.mark.parametrize(("cells", "spill"), [("Grounding,no,2", 2), ("Grounding,yes,0", None), ("Oil leak,,0", None)])
def test_a_spill_agrees_with_its_quantity(tmp_path, cells, spill):
    (case,) = cases(tmp_path, f"ID,Accident type,Pollution,Spill (t)\n1,{cells}\n")
    assert ("General Pollutant Leakage" in happened(case), attributes(case).get("Spill quantity")) == (True, spill)


def test_an_id_must_tell_accidents_apart(tmp_path):
    rows = "".join(
        f"Lloyd's List,2031-03-1{n // 2},{event},Wren\n" for n, event in enumerate(["Fire", "Grounding"] * 2)
    )
    found = cases(tmp_path, "Reference,Date,Accident type,Ship name\n" + rows)
    assert len({case.id for case in found}) == 4
    assert attributes(found[0])["Reference"] == "Lloyd's List"


def test_no_kind_is_suggested_on_no_evidence(tmp_path):
    table = write(tmp_path, "Name,Year,Toll\nQuill,2031,4\n")
    with pytest.raises(InputError, match="kind="):
        suggest_mapping(table, ReadOptions())
    assert 'kind = "typhoon"' in suggest_mapping(table.rename(tmp_path / "hurricanes.csv"), ReadOptions())


def test_second_lines(tmp_path):
    rows = "1,2031-03-14,Collision,Tug,They met in fog.\n,,,Ferry,\n,,,,The tug sank.\n,2031-05-01,,Barge,She burned.\n"
    first, other = cases(tmp_path, "ID,Date,Accident type,Ship type,Summary\n" + rows)
    assert (first.summary, ships(first)) == (
        "They met in fog.\nThe tug sank.",
        {"Vessel": "Tug", "Other vessel": "Ferry"},
    )
    assert other.date == "2031-05-01"


def test_parts_of_a_toll_add_up_and_hemispheres_give_signs(tmp_path):
    header = "Occ_No,Occ_Type,CrewDeaths,PassengerDeaths,Lat_deg,Lat_hemi,Long_deg,Long_min,Long_hemi,Outcome\n"
    (case,) = as_suggested(tmp_path, header + "M1,Sank - flooding,2,1,48.5,N,123,30,W,Vessel lost\n")
    assert (attributes(case)["Number of deaths"], case.position.longitude) == (3, -123.5)
    assert happened(case) == ["Vessel Capsizing", "Total Loss", "Major Personnel Casualties"]


def test_merged_cells_and_a_header_of_two_lines(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:D1", "Accidents")
        sheet.merge_range("A2:A3", "ID")
        sheet.merge_range("B2:B3", "Accident type")
        sheet.merge_range("C2:D2", "People")
        sheet.write_row("C3", ["Deaths", "Injuries"])
        sheet.merge_range("B4:B5", "Collision")
        sheet.write_column("A4", [1, 2])
        sheet.write_column("C4", [0, 4])
    found = read(tmp_path / "t.xlsx").cases
    assert [(case.id, happened(case)) for case in found] == [
        ("1", ["Vessel Collision"]),
        ("2", ["Vessel Collision", "Major Personnel Casualties"]),
    ]


def test_a_row_of_data_is_not_taken_for_the_header(tmp_path):
    guide = describe_table(
        write(tmp_path, "K1,K2,K3,K4\n7,2031-03-14,Typhoon,Wind\n8,2031-03-15,Storm,Dead\n"), ReadOptions()
    )
    assert [column.header for column in guide.columns] == ["K1", "K2", "K3", "K4"]


def test_one_cause_gives_one_message(tmp_path):
    rows = "".join(f"{n},Fire,0{n % 8 + 1}/09/2031,{'some' if n else 1}\n" for n in range(2000))
    dates, deaths = problems(write(tmp_path, "ID,Accident type,Date,Number of deaths\n" + rows))
    assert (dates.place, dates.remedies[0].option) == ("rows 2, 3, 4, 5, 6 and 1,995 more", "date_order")
    assert deaths.field == "Number of deaths"


def test_skipping_everything_is_a_failure(tmp_path):
    assert problems(write(tmp_path, "ID,Accident type,Date\n1,Fire,soon\n"), skip_invalid=True)[0].field == "Date"


def test_columns_are_corrected_as_data(tmp_path):
    table = write(tmp_path, MISLEADING)
    guide = describe_table(table, ReadOptions())
    assert (guide.kind, guide.recognised) == ("accident", False)
    assert (guide.columns[5].meaning, guide.columns[5].samples) == ("Ship type", ["Trawler", "Bulk carrier"])
    mapping = guide.mapping({"Vessel Class": "Ship type of the other vessel", "Brief Description": "Ignore"})
    first = read(table, mapping=Mapping.model_validate_json(mapping.model_dump_json())).cases[0]
    assert (ships(first), first.summary) == ({"Other vessel": "Trawler"}, None)
    with pytest.raises(UsageError, match="not one of the meanings"):
        guide.mapping({"Vessel Class": "Colour"})
    assert describe_table(write(tmp_path, ACCIDENTS, "other.csv"), ReadOptions()).layout != guide.layout
