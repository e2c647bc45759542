"""Invented inputs that are easy to read wrongly without any sign of it."""

import pytest
from table_samples import ACCIDENTS, attributes, problems, read, write

from casegraph.graph.vocabulary import Vocabulary, builtin_vocabulary
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.dates import parse_date, parse_time
from casegraph.loaders.parsing.sheet import StoredNumber
from casegraph.loaders.reports import account, case_from_text

STORY = "The tanker Alba ran aground on 3 May 2020. Two crew were injured."


def types(case):
    return {scenario.type for scenario in case.scenarios}


@pytest.mark.parametrize(
    ("text", "attribute", "value"),
    [
        ("The ship sank; one seaman was rescued and 12 were reported missing.", "Number of missing", 12),
        ("Ferry sank. Three bodies were recovered and nine people remain missing.", "Number of missing", 9),
        ("Ferry sank with the loss of all 25 crew", "Number of deaths", 25),
        ("Ferry sank; a dozen passengers are missing", "Number of missing", 12),
        ("Tanker on fire, 3 crew missing, later all were found alive", "Number of missing", None),
        ("Ferry on fire, 12 injured, 2 seriously", "Number of injuries", 12),
        ("Ferry capsized, 40 rescued", "Ship type", "Ferry"),
        ("砂石船自沉，造成3死2伤", "Number of deaths", 3),
    ],
)
def test_first_reports(text, attribute, value):
    assert attributes(case_from_text(text, ReadOptions())).get(attribute) == value


@pytest.mark.parametrize(
    ("text", "scenario"),
    [
        ("Ferry sank, dozens dead and hundreds missing", "Major Personnel Casualties"),
        ("Tanker aground, thousands of tonnes of crude oil spilled", "Major Pollutant Leakage"),
    ],
)
def test_large_amounts_with_no_figure(text, scenario):
    assert scenario in types(case_from_text(text, ReadOptions()))


def test_a_renamed_report_is_one_case(tmp_path):
    reading = read(write(tmp_path, STORY, "a.txt"), write(tmp_path, STORY, "copy.md"))
    assert len(reading.cases) == 1
    assert "the same report" in str(reading.notices[0])


def test_endless_repetition_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(account, "MOST_MATCHES", 100)
    (problem,) = problems(path := write(tmp_path, "no fire " * 200, "a.txt"))
    assert (problem.file, "over the limit" in problem.message) == (str(path), True)


def test_an_occurrence_with_and_without_its_id(tmp_path):
    header, row = "Latitude,Longitude,Description,Main_Event_L1", "50.5,-1.25,A tug caught fire.,Fire / Explosion"
    write(tmp_path, f"{header}\n{row}\n{row.replace('50.5', '51.5')}\n", "part.csv")
    write(tmp_path, f"Occurrence_Id,Local_Date_Main_Event,{header}\nx1,2022-03-01,{row}\n", "whole.csv")
    assert [(case.position.latitude, case.date) for case in read(tmp_path).cases] == [(51.5, None), (50.5, "2022-03")]


def test_spreadsheet_serials():
    assert (parse_date("41640.65"), parse_time(StoredNumber("0.25"))) == ("2014-01-01T15:36", "T06:00")


@pytest.mark.parametrize(("name", "encoding"), [("Västerås", "cp1252"), ("55°N 12°E", "cp1252"), ("≥17", "gbk")])
def test_short_files_in_older_encodings(tmp_path, name, encoding):
    content = ACCIDENTS.replace("Émile", "Star").replace("Sea Wren", name)
    assert read(write(tmp_path, content, encoding=encoding)).cases[1].name == name


def test_a_harbour_log(tmp_path):
    log = "ID,Accident type,Waters,Visibility,Dead or missing,Pollution\n1,Technical failure,Sea,500 m,4,yes\n"
    (case,) = read(write(tmp_path, log)).cases
    assert types(case) == {"Machinery Failure", "Major Personnel Casualties", "General Pollutant Leakage"}
    assert "Major Pollutant Leakage" in case.unrecorded
    assert (attributes(case)["Waters"], attributes(case)["Visibility distance"]) == ("At sea", 0.5)


def test_an_implausible_value_is_kept_with_a_notice(tmp_path):
    reading = read(write(tmp_path, "Name,Grade,Affected people (万人)\nAlder,Typhoon,120000\n"))
    assert reading.cases[0].outcomes["Affected people"] == 1.2e9
    assert "implausible" in str(reading.notices[0])


def test_a_json_date_with_a_space_before_its_time(tmp_path):
    path = write(tmp_path, '{"id": "1", "kind": "accident", "date": "2024-12-02 14:30"}', "case.json")
    assert read(path).cases[0].date == "2024-12-02T14:30"


def test_a_count_never_gets_decimals_from_its_neighbours(tmp_path):
    (problem,) = problems(write(tmp_path, "Name;Wind speed;Collapsed houses\nAlder;42,5;10,900\n"))
    assert problem.field == "Collapsed houses"


def test_abandoning_ship_does_not_follow_from_her_sinking():
    case = case_from_text("The trawler flooded and sank. The crew abandoned ship.", ReadOptions())
    leads_to = {scenario.type: scenario.leads_to for scenario in case.scenarios}
    assert "Abandon Ship" in leads_to["Hull Flooding"] and not leads_to["Vessel Capsizing"]


def test_an_unconscious_person_is_a_casualty():
    case = case_from_text("Crewman collapsed in the hold of a bulk carrier, unconscious", ReadOptions())
    assert types(case) == {"Occupational Accident", "General Personnel Casualties"}


@pytest.mark.parametrize("text", ["Bulk carrier with cargo liquefaction", "散货船货物液化"])
def test_a_scenario_of_the_users_own_is_found_in_prose(text):
    own = Vocabulary.from_toml('[scenario."Cargo Liquefaction"]\naliases = ["货物液化"]\n')
    options = ReadOptions(vocabulary=builtin_vocabulary().extended(own))
    assert types(case_from_text(text, options)) == {"Cargo Liquefaction"}
