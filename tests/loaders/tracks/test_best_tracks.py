"""The storms here are invented, in each agency's format."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casegraph.graph.errors import InputError
from casegraph.graph.model.track import Fix
from casegraph.graph.model.values import Interval
from casegraph.graph.tracks.derived import without_derived
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.parsing.grid import split
from casegraph.loaders.reading import read_paths
from casegraph.loaders.tracks import read_track_sheet, read_track_text

CMA = """\
66666 0000    4 0012 8809,8810 0 6 Odile                              20110729
1988080100 0 150 1400 1004       0
1988080212 5 201 1305  945      45   20
1988080400 3 280 1810  980      25
1988080506 9 450 1900  940      50
66666 0000    1 0012 8809,8810 0 6 Odile(-)1                          20110729
1988080600 1 300 1250 1000      12
66666 0000    1 0001 0000 0 6 (nameless)                         20110729
1988123018 0 100 1850 1006       9
"""
JMA = """\
66666 1931  004 0040 1931 0 6              LANTERN              20200101
19090100 002 2 150 1400 1004     000
19090300 002 5 250 1350  930     100     30120 0080 80300 0200
19090418 002 5 335 1345  960     075     90070 0070 90250 0250         #
19090600 002 6 450 1500  925     000
66666 5130    1      5130 0 6                  MAUD              19901017
51100100 002 5 200 1300  900
"""
HURDAT2 = """\
AL312020,              QUILL,      3,
20200901, 0000,  , TD, 15.0N,  40.0W, -99, -999, -999, -999, -999, -999, -999, -999, -999, -999, -999, -999, -999, -999,
20200905, 1200,  , HU, 24.0N,  70.5W, 120,  940,  100,   90,   50,   80,   50,   40,   20,   30, 0, 0, 0, 0, 15
20200907, 0430, L, TS, 29.0N,  83.0W,  60,  985, 0, 0, 0, 0,    0,    0,    0,    0,    0,    0,    0,    0,  20
"""
IBTRACS = """\
SID,BASIN,NAME,ISO_TIME,NATURE,LAT,LON,WMO_WIND,WMO_PRES,WMO_AGENCY,TRACK_TYPE,DIST2LAND,LANDFALL,USA_WIND,USA_PRES
 , , , , ,degrees_north,degrees_east,kts,mb, , ,km,km,kts,mb
2019001N10130,WP,KITE,2019-09-01 00:00:00,TS,18.0,125.0,90,950,tokyo,main,300,200,125,930
2019001N10130,WP,KITE,2019-09-02 00:00:00,TS,22.0,115.0,70,970,tokyo,main,80,30,90,960
2019001N10130,WP,KITE,2019-09-02 03:00:00,TS,22.3,114.6, , , ,main,30,0,85,965
2019001N10130,WP,KITE,2019-09-02 06:00:00,TS,22.8,114.0,50,985,tokyo,main,0,0,60,980
2019002N10130,WP,KITE,2019-09-01 00:00:00,TS,17.0,124.0, , , ,spur-merge,300,200,30,
2025001N10300,NA,NOT_NAMED,2025-08-01 00:00:00,NR,20.0,300.0, , , ,PROVISIONAL,500,500,40,1000
"""


def read(text):
    file = InputFile(Path("track.txt"))
    cases = read_track_text(file, text)
    try:
        return file, read_track_sheet(file, split(file, text.replace("\r", ""))) if cases is None else cases
    except InputError as refusal:
        file.errors += refusal.problems
        return file, []


def test_cma_peak_leaves_out_the_extratropical_stage_and_takes_in_a_sub_centre():
    file, (storm, nameless) = read(CMA)
    assert (storm.key, storm.name, storm.number, storm.date) == ("typhoon/cma/8809", "Odile", "8809", "1988-08-01")
    assert without_derived(storm).attributes == {
        "Grade": "Severe Typhoon",
        "Central pressure": 945,
        "Maximum wind speed": 45,
        "Wind force": 14,
        "Wind averaging period": 2,
        "Basin": "Western North Pacific",
        "Last day": "1988-08-06",
    }
    assert (storm.position.latitude, storm.position.longitude) == (20.1, 130.5)
    assert (len(storm.track), storm.track[2]) == (4, Fix(28, -179, "1988-08-04T00:00", 25, 980))
    assert storm.source.publisher == "China Meteorological Administration"
    assert (nameless.id, nameless.name, nameless.number, nameless.position.longitude) == ("1989-0001", None, None, -175)
    assert "Maximum wind speed" not in nameless.attributes
    assert not file.errors


def test_jma_converts_knots_and_radii_and_keeps_the_landfall_apart():
    _, (storm, old) = read(JMA)
    values = storm.attributes
    assert (storm.key, storm.name, values["Wind averaging period"]) == ("typhoon/jma/1931", "Lantern", 10)
    assert (values["Grade"], values["Maximum wind speed"], values["Central pressure"]) == ("Super Typhoon", 51.4, 930)
    assert values["Force 7 radius"] == Interval(low=370, high=556)
    assert values["Force 10 radius"] == Interval(low=148, high=222)
    assert (values["Landfall date"], values["Landfall wind speed"]) == ("2019-09-04", 38.6)
    assert old.date == "1951-10-01"
    assert without_derived(old).attributes.keys() == {"Central pressure", "Basin", "Last day"}


def test_hurdat2():
    _, (storm,) = read(HURDAT2)
    values = storm.attributes
    assert (storm.key, storm.number, storm.position.longitude) == ("typhoon/hurdat2/AL312020", None, -70.5)
    assert (values["Basin"], values["Maximum wind speed"], values["Central pressure"]) == ("North Atlantic", 61.7, 940)
    assert values["Force 8 radius"] == Interval(low=93, high=185)
    assert not {"Force 7 radius", "Force 12 radius"} & values.keys()
    assert (values["Landfall grade"], values["Landfall pressure"]) == ("Severe Tropical Storm", 985)


@pytest.mark.parametrize(
    ("year", "days", "wind"), [(1990, ["1990-09-05", "1990-09-06", "1990-09-07"], 61.7), (1991, "1991-09-07", 30.9)]
)
def test_before_1991_hurdat2_marks_only_some_landfalls(year, days, wind):
    over_cuba = HURDAT2.replace("15.0N,  40.0W", "20.5N,  81.0W").replace("24.0N,  70.5W", "21.9N,  81.0W")
    _, (storm,) = read(over_cuba.replace("29.0N,  83.0W", "29.2N,  83.1W").replace("2020", str(year)))
    assert (storm.attributes["Landfall date"], storm.attributes["Landfall wind speed"]) == (days, wind)


def test_ibtracs_takes_one_agency_for_a_storm():
    file, (official, provisional) = read(IBTRACS)
    values = official.attributes
    assert (values["Maximum wind speed"], values["Central pressure"], values["Wind averaging period"]) == (
        46.3,
        950,
        10,
    )
    assert (values["Landfall wind speed"], values["Landfall pressure"]) == (36, 970)
    assert (provisional.name, provisional.position.longitude) == (None, -60)
    assert (provisional.attributes["Basin"], provisional.attributes["Wind averaging period"]) == ("North Atlantic", 1)
    assert "spur" in file.notices[0].message
    assert not file.errors


@pytest.mark.parametrize("text", [CMA, JMA, HURDAT2])
def test_titles_blank_lines_tabs_and_repeats_change_nothing(text):
    saved = "Best track\n\n" + text.replace("  ", "\t").replace("\n", "\r\n\r\n") + text
    file, cases = read(saved)
    assert [case.digest() for case in cases] == [case.digest() for case in read(text)[1]]
    assert not file.errors


@pytest.mark.parametrize(
    ("text", "old", "new", "place", "cause"),
    [
        (CMA, " 945 ", " 9x5 ", "line 3", "neither a header nor a fix"),
        (CMA, "1988080212", "1988023012", "line 3", "no time"),
        (JMA, " 250 1350", " 950 1350", "line 3", "no position"),
        (JMA, "19090100 002 2 150 1400 1004     000\n", "", "line 1", "announces 4 fixes, but 3 follow"),
        (HURDAT2, " 940,", "  94,", "line 3", "impossible"),
        (IBTRACS, ",90,950", ",ninety,950", "row 3", "WMO_WIND"),
    ],
)
def test_a_bad_fix_is_named_and_its_storm_left_out(text, old, new, place, cause):
    whole = read(text)[1]
    file, cases = read(text.replace(old, new))
    assert file.errors[0].place == place
    assert cause in file.errors[0].message
    assert whole[0].attributes not in [case.attributes for case in cases]
    assert whole[0].id not in [case.id for case in cases]


def test_other_files_are_not_best_tracks():
    assert read("On 1 May the 66666 tonne tanker grounded.\n")[1] is None


@given(st.sampled_from([CMA, JMA, HURDAT2, IBTRACS]), st.data())
def test_damaged_files_give_cases_or_errors(text, data):
    start = data.draw(st.integers(0, len(text)))
    insert = data.draw(st.text("0123456789 -.,#\nNSEWe", max_size=6) | st.text(max_size=3))
    file, cases = read(text[:start] + insert + text[start + data.draw(st.integers(0, 12)) :])
    assert cases is None or cases or file.errors or file.notices
    assert all(800 <= case.attributes.get("Central pressure", 900) <= 1100 for case in cases or [])


@pytest.mark.parametrize(("folder", "storms"), [("cma", 2247), ("jma", 169), ("hurdat2", 1072), ("ibtracs", 9)])
def test_every_published_storm_is_read(shared, folder, storms):
    assert len(read_paths([shared / "data" / folder], ReadOptions()).cases) == storms
