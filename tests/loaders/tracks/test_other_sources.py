"""ATCF decks, tables of fixes and EM-DAT. The storms and their losses are invented."""

import pytest
from table_samples import problems, read, write

from casegraph.graph.model.track import Fix
from casegraph.graph.model.values import Interval
from casegraph.loaders.tracks import ibtracs

RADII = "NEQ,  100,   90,   60,   80, 1012, 0, 14, 0, 0, L, 0, , 0, 0,"
BEST = f"""\
SH, 31, 2031123118,   , BEST,   0, 170S, 1790E,  30, 1000, TD,   0, {RADII} INVEST, M,
SH, 31, 2032010100,   , BEST,   0, 175S, 1795W,  90,  960, TY,  34, {RADII} QUILL, D,
SH, 31, 2032010100,   , BEST,   0, 175S, 1795W,  90,  960, TY,  64, AAA, 20, 0, 0, 0,
SH, 31, 2032010103, 30, BEST,   0, 180S, 1790W,  80,    0, TY,  34, {RADII} QUILL, D,
"""
FORECASTS = """\
AL, 31, 2031090100, 03, OFCL,   0, 200N,  600W,  60,  990, TS,
AL, 31, 2031090106, 03, AVNO,   0, 100N,  100W,  10, 1010, TS,
AL, 31, 2031090106, 03, OFCL,   0, 205N,  610W,  70,  985, HU,
AL, 31, 2031090106, 03, OFCL,  48, 250N,  700W, 100,    0, HU,
"""


def test_a_best_track_deck_is_one_storm(tmp_path):
    (storm,) = read(write(tmp_path, BEST, "bsh312031.dat")).cases
    assert (storm.key, storm.name, storm.attributes["Last day"]) == ("typhoon/atcf/SH312031", "Quill", "2032-01-01")
    assert storm.track[1:] == [
        Fix(-17.5, -179.5, "2032-01-01T00:00", 46.3, 960),
        Fix(-18, -179, "2032-01-01T03:30", 41.2),
    ]
    assert storm.attributes["Force 8 radius"] == Interval(low=111, high=185)
    assert storm.attributes["Force 12 radius"] == Interval(low=37, high=37)


def test_a_forecast_deck_gives_its_latest_official_forecast(tmp_path):
    reading = read(write(tmp_path, FORECASTS, "aal312031.dat"))
    (storm,) = reading.cases
    assert storm.track == [Fix(20.5, -61, "2031-09-01T06:00", 36, 985), Fix(25, -70, "2031-09-03T06:00", 51.4)]
    assert (storm.collection, "Last day" in storm.attributes) == ("forecasts", False)
    assert "latest OFCL" in reading.notices[0].message


def test_a_bad_line_of_a_deck_is_named(tmp_path):
    (problem,) = problems(write(tmp_path, BEST.replace("180S", "18.0"), "deck.dat"))
    assert (problem.place, "tenths of a degree" in problem.message) == ("line 4", True)


@pytest.mark.parametrize(
    "table",
    [
        "storm_id,name,time,lat,lon,wind_kt\nA,QUILL,2031-07-19 06:00,21,115,90\nA,QUILL,2031-07-19 00:00,20,116,70\n",
        "Name;Date;Hour;Latitude;Longitude;Wind (m/s)\nQuill;19/07/2031;0;20N;116E;36\n;19/07/2031;6;21N;115E;46,3\n",
        "名称,北京时间,纬度,经度,风速(米/秒)\nQuill,2031-07-19 08:00,20,116,36\nQuill,2031-07-19 14:00,21,115,46.3\n",
        "Storm,DTG,Lat,Lon,Wind\n,,,,kt\nQuill,2031071900,20,116,70\nQuill,2031071906,21,115,90\n",
    ],
)
def test_a_table_of_fixes(tmp_path, table):
    (storm,) = read(write(tmp_path, table)).cases
    assert storm.name == "Quill"
    assert storm.track == [Fix(20, 116, "2031-07-19T00:00", 36), Fix(21, 115, "2031-07-19T06:00", 46.3)]


def test_the_pressure_tells_the_winds_unit_and_a_name_is_used_again(tmp_path):
    rows = (f"Pike,{year}-07-19 {hour}:00,20,116,105,950" for year in (2031, 2037) for hour in ("06", "12"))
    reading = read(write(tmp_path, "\n".join(["name,time,lat,lon,wind,pressure", *rows])))
    assert [(case.date, case.track[0].wind) for case in reading.cases] == [("2031-07-19", 54), ("2037-07-19", 54)]
    assert "knots" in reading.notices[0].message


def test_a_fix_with_no_latitude_is_named(tmp_path):
    assert [problem.place for problem in problems(write(tmp_path, "lat,lon\n,116\n21,115\n22,114\n"))] == ["row 2"]


def test_a_table_copied_with_its_code_fence(tmp_path):
    (storm,) = read(write(tmp_path, "```csv\nlat,lon,wind_kt\n18,130,90\n19,128,95\n```\n")).cases
    assert [fix.latitude for fix in storm.track] == [18, 19]


def test_bare_points_are_a_forecast(tmp_path):
    (storm,) = read(write(tmp_path, "lat,lon\n20,116\n21,115\n")).cases
    assert (storm.collection, storm.track) == ("forecasts", [Fix(20, 116), Fix(21, 115)])


@pytest.mark.parametrize(
    "table",
    [
        "Typhoon,Date,Lat,Lon,Wind,Pressure\nQuill,2031-07-19,20,116,36,970\nYule,2031-07-20,21,130,40,960\n",
        "Date,Lat,Lon,Wind,Pressure\n2031-07-19,20,116,36,970\n2031-09-20,21,130,40,960\n",
        "ID,Date,Lat,Lon,Ship type,Event\n1,2031-07-19,20,116,Tanker,Fire\n2,2031-07-20,21,115,Tug,Grounding\n",
    ],
)
def test_one_row_a_case_is_no_table_of_fixes(tmp_path, table):
    assert [case.track for case in read(write(tmp_path, table)).cases] == [[], []]


EMDAT_2026 = """\
DisNo.,Disaster Type,Disaster Subtype,Event Name,ISO,Magnitude,Magnitude Scale,Start Year,Start Month,Start Day,\
Total Deaths,Total Damage ('000 US$),CPI
2013-9001-PHL,Storm,Tropical cyclone,Tyhoon 'Yolly' (Haiyan),PHL,180,Kph,2013,11,8,12,7426,74.26
2013-9001-CHN,Storm,Tropical cyclone,Haiyan,CHN,25810,Kph,2013,11,,3,,74.26
2013-9002-PHL,Flood,Flash flood,,PHL,100,Km2,2013,9,25,6,,74.26
"""
EMDAT_2020 = """\
Source:,"EM-DAT, CRED"
Dis No,Disaster Type,Disaster Subtype,Event Name,ISO,Dis Mag Value,Dis Mag Scale,Start Year,Start Month,Start Day,\
Total Deaths,Total Damages ('000 US$),CPI
2013-9001-PHL,Storm,Tropical cyclone,Haiyan,PHL,,Kph,2013,11,8,10,7426,91.12
"""


def test_emdat_gives_a_record_for_each_cyclone_and_country(tmp_path):
    reading = read(write(tmp_path, EMDAT_2026))
    philippines, china = reading.cases
    assert (philippines.key, philippines.name, philippines.country) == ("typhoon/emdat/2013-9001-PHL", "Haiyan", "PHL")
    assert (philippines.attributes["Maximum wind speed"], philippines.outcomes["Deaths"]) == (50, 12)
    assert (china.date, china.attributes, china.outcomes) == ("2013-11", {}, {"Deaths": 3})
    assert "1 of 3 rows" in reading.notices[0].message


def test_a_cell_of_emdat_that_is_no_number_is_unknown(tmp_path):
    reading = read(write(tmp_path, EMDAT_2026.replace(",12,", ",about 12,")))
    assert "Deaths" not in reading.cases[0].outcomes
    assert "Total Deaths" in [notice.field for notice in reading.notices]


@pytest.mark.parametrize(
    "export",
    [EMDAT_2020, EMDAT_2026, EMDAT_2020.replace("91.12", ""), EMDAT_2020.replace("7426,91.12", "7.426E+03,9.112e1")],
    ids=["2020", "2026", "no CPI", "exponents"],
)
def test_both_layouts_give_losses_at_one_years_prices(tmp_path, export):
    loss = read(write(tmp_path, export)).cases[0].outcomes["Direct economic loss (USD)"]
    assert loss == pytest.approx(10_000_000, rel=0.001)


@pytest.mark.parametrize("names", [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_the_later_export_wins(tmp_path, names):
    for export, name in zip((EMDAT_2020, EMDAT_2026), names, strict=True):
        write(tmp_path, export, name)
    assert {case.country: case.outcomes["Deaths"] for case in read(tmp_path).cases} == {"PHL": 12, "CHN": 3}


def test_a_streamed_ibtracs_file_is_read_as_a_small_one_is(tmp_path, monkeypatch):
    rows = (f"2031{sid}N10130,KITE,2031-09-0{day} 00:00:00,18,12{day}, {day}5" for day in (1, 2) for sid in (1, 2))
    path = write(tmp_path, "\n".join(["SID,NAME,ISO_TIME,LAT,LON,WMO_WIND", " , , ,degrees_north, , ", *rows]))
    whole = read(path).cases
    monkeypatch.setattr(ibtracs, "_STREAMED_FROM", 0)
    monkeypatch.setattr("casegraph.loaders.parsing.grid.MOST_CELLS", 0)
    assert read(path).cases == whole
    assert [len(case.track) for case in whole] == [2, 2]
