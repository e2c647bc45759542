"""The storms here are invented, in each centre's format."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Case
from casegraph.graph.model.track import Fix
from casegraph.graph.model.values import Interval
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reading import read_paths
from casegraph.loaders.tracks.forecasts import is_forecast, read_forecast, typed_points

JTWC = """\
WTPN31 PGTW 310900
SUBJ/TYPHOON 41W (QUILL) WARNING NR 009//
   MAX SUSTAINED WINDS BASED ON ONE-MINUTE AVERAGE
   WARNING POSITION:
   310600Z --- NEAR 18.2N 131.4E
     MOVEMENT PAST SIX HOURS - 295 DEGREES AT 12 KTS
   MAX SUSTAINED WINDS - 090 KT, GUSTS 110 KT
   RADIUS OF 064 KT WINDS - 030 NM NORTHEAST QUADRANT
                            020 NM SOUTHEAST QUADRANT
   RADIUS OF 034 KT WINDS - 150 NM NORTHEAST QUADRANT
   REPEAT POSIT: 18.2N 131.4E
   FORECASTS:
   24 HRS, VALID AT:
   010600Z --- 19.5N 128.0E
   MAX SUSTAINED WINDS - 125 KT, GUSTS 150 KT
   RADIUS OF 064 KT WINDS - 060 NM NORTHEAST QUADRANT
   VECTOR TO 48 HR POSIT: 280 DEG/ 07 KTS
REMARKS:
310900Z POSITION NEAR 18.4N 131.0E. 31JUL31. SHIPS SHOULD REPORT.
MINIMUM CENTRAL PRESSURE AT 310600Z IS 958 MB.
"""
NHC = """\
HURRICANE PIKE FORECAST/ADVISORY NUMBER  23
NWS NATIONAL HURRICANE CENTER MIAMI FL       AL332031
0300 UTC THU SEP 11 2031

HURRICANE CENTER LOCATED NEAR 22.6N  62.2W AT 11/0300Z
PRESENT MOVEMENT TOWARD THE NORTHWEST OR 305 DEGREES AT   7 KT
ESTIMATED MINIMUM CENTRAL PRESSURE  950 MB
MAX SUSTAINED WINDS 105 KT WITH GUSTS TO 130 KT.
64 KT....... 65NE  40SE  40SW  55NW.
12 FT SEAS..300NE 240SE 180SW 270NW.

REPEAT...CENTER LOCATED NEAR 22.6N  62.2W AT 11/0300Z
AT 11/0000Z CENTER WAS LOCATED NEAR 22.4N  61.9W

FORECAST VALID 11/1200Z 23.1N  63.1W
MAX WIND 115 KT...GUSTS 140 KT.
OUTLOOK VALID 15/0000Z 30.2N  67.9W...POST-TROP/EXTRATROP
MAX WIND  85 KT...GUSTS 105 KT.
OUTLOOK VALID 16/0000Z...DISSIPATED
"""
CMA = """\
WTPQ20 BABJ 131200
SUBJECTIVE FORECAST
SuperTY YULE 3104 (3104) INITIAL TIME 131200 UTC
00HR 13.1N 178.4E 905HPA 68M/S
30KTS WINDS 500KM NORTHEAST
            450KM NORTHWEST
MOVE NE 14KM/H
P+12HR 14.3N 179.5W 910HPA 65M/S=
"""
TODAY = date(2031, 7, 18)


@pytest.mark.parametrize("pasted", [str, str.lower, lambda text: " ".join(text.split())])
def test_warnings_however_they_are_pasted(pasted):
    quill, pike, yule = (read_forecast(pasted(text)) for text in (JTWC, NHC, CMA))
    assert [fields["name"].lower() for fields in (quill, pike, yule)] == ["quill", "pike", "yule"]
    assert quill["track"] == [Fix(18.2, 131.4, "2031-07-31T06:00", 46.3, 958), Fix(19.5, 128, "2031-08-01T06:00", 64.3)]
    assert quill["attributes"] == {
        "Maximum wind speed": 46.3,
        "Central pressure": 958,
        "Wind averaging period": 1,
        "Force 12 radius": Interval(low=37, high=56),
        "Force 8 radius": Interval(low=278, high=278),
    }
    assert pike["track"] == [
        Fix(22.6, -62.2, "2031-09-11T03:00", 54, 950),
        Fix(23.1, -63.1, "2031-09-11T12:00", 59.2),
        Fix(30.2, -67.9, "2031-09-15T00:00", 43.7),
    ]
    assert pike["attributes"]["Force 12 radius"] == Interval(low=74, high=120)
    assert yule["track"] == [Fix(13.1, 178.4, None, 68, 905), Fix(14.3, -179.5, None, 65, 910)]
    assert (yule["number"], yule["date"]) == ("3104", "2031")
    assert yule["attributes"]["Force 7 radius"] == Interval(low=450, high=500)


def test_a_warning_in_a_file_is_a_storm_and_no_report(tmp_path):
    (tmp_path / "warning.txt").write_text(JTWC)
    (case,) = read_paths([tmp_path], ReadOptions()).cases
    assert (case.kind, case.collection, case.name, len(case.track)) == ("typhoon", "forecasts", "Quill", 2)


@pytest.mark.parametrize(
    "text",
    [
        "20N 120E 45 m/s; 22.5N 114E 50 m/s",
        "20.0°N, 120.0°E, 45 m/s\n22.5°N, 114.0°E, 50 m/s",
        "20, 120 45 m/s\n22.5, 114 50 m/s",
        "20 120 162 km/h; 22.5 114 180 km/h",
        "20,120,45m/s -> 22.5,114,50m/s",
        "Typhoon at 20N 120E moving west at 12 kt, winds 45 m/s, then 22.5N 114E at 50 m/s",
        "Typhoon now at 20N 120E.\nWinds 45 m/s, gusts 60 m/s.\nTomorrow 22.5N 114E.\nWinds 50 m/s.",
        "Typhoon, 45 m/s at 20N 120E; 50 m/s at 22.5N 114E",
        "20°00'N 120°00'E 45 m/s; 22°30'N 114°00'E 50 m/s",
        "台风中心位于北纬20度、东经120度，最大风力14级（45米/秒）；明天位于北纬22.5度、东经114度，50米/秒",
    ],
)
def test_typed_points(text):
    assert read_forecast(text)["track"] == [Fix(20, 120, wind=45), Fix(22.5, 114, wind=50)]


@pytest.mark.parametrize(
    "text",
    [
        "2031-02-20 06:00 17.5S 179E\n2031-02-20T18:00Z 18S 178W",
        "17.5S 179E 2031-02-20T14:00+08:00; 18S 178W +12h",
        "17.5S 179E 2031-02-20 06:00, 18S 178W 2031-02-20 18:00",
        "2031-02-20 06:00, -17.5, 179\n2031-02-20 18:00, -18, 182",
    ],
)
def test_times_the_south_and_the_date_line(text):
    assert read_forecast(text)["track"] == [Fix(-17.5, 179, "2031-02-20T06:00"), Fix(-18, -178, "2031-02-20T18:00")]


@pytest.mark.parametrize(
    ("text", "place", "wind", "day"),
    [
        ("landfall near Zhuhai tomorrow at 45 m/s", "Zhuhai", 45, "2031-07-19"),
        ("Super typhoon, 64 m/s, will make landfall on Friday close to da nang at 90 kt", "Da Nang", 46.3, None),
        ("Typhoon, 45 m/s, expected to hit Hong Kong tonight", "Hong Kong", 45, "2031-07-18"),
        ("Hurricane to come ashore near St. Petersburg, 100 mph", "St. Petersburg", 44.7, None),
        ("Category 4 hurricane, landfall near Tampa", "Tampa", 64, None),
        ("Hurricane, now 160 mph, will make landfall near Tampa as a Cat 3", "Tampa", 53.5, None),
        ("Category 3 cyclone to come ashore near Townsville", "Townsville", 38.5, None),
        ("landfall near Miami, Florida, at 45 m/s", "Miami", 45, None),
        ("landfall near San Fernando, Philippines at 45 m/s", "San Fernando", 45, None),
        ("landfall near Bombay at 150 kilometres per hour", "Mumbai", 41.7, None),
        ("landfall near saigon at 14:00, wind 30 to 45 m/s", "Ho Chi Minh City", 45, None),
        ("预计后天在广东省珠海市附近沿海登陆，45米/秒", "Zhuhai", 45, "2031-07-20"),
    ],
)
def test_a_landfall_near_a_town(text, place, wind, day):
    fields = read_forecast(text, TODAY)
    assert (fields["attributes"]["Landfall place"], fields["track"][0].wind, fields.get("date")) == (place, wind, day)
    assert 10 < fields["track"][0].latitude * (-1 if place == "Townsville" else 1) < 30


def test_a_country_or_a_coast_gives_no_track():
    assert read_forecast("landfall in the Philippines at 45 m/s").keys() == {"kind", "country", "attributes"}
    fields = read_forecast("Hurricane, landfall in Florida")
    assert (fields["attributes"], "track" in fields) == ({"Landfall place": "Florida"}, False)


@pytest.mark.parametrize(
    "text",
    [
        "Super typhoon, 895 hPa, 64 m/s",
        "Typhoon at 18N 130E, 45 m/s",
        "Typhoon, 950 hPa, no landfall near Zhuhai is expected",
        "Typhoon, force 12, 13 by Monday; landfall on Tuesday",
        "Typhoon, radii 300, 120; 950 hPa",
    ],
)
def test_where_it_is_going_may_be_unsaid(text):
    assert not is_forecast(text)
    assert read_forecast(text) is None


def test_a_ships_positions_are_no_forecast():
    assert not is_forecast("Tanker adrift at 20N 120E, at noon 20.2N 119.5E, wind 45 kt")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("20N 120E; 95N 114E", "point 2.*no position"), ("20N 120E 450 m/s; 21N 119E", "point 1.*impossible")],
)
def test_a_bad_point_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_forecast(text)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("landfall near Zhuhai tomorrow at 45", 45),
        ("Typhoon, landfall near Zhuhai, maximum winds of 120", 120),
        ("台风预计明天在珠海登陆，风速45", 45),
        ("18.2N 131.4E 45 m/s; 19.5N 128.0E wind 90 958 hPa", 90),
        ("18.2N 131.4E 45 m/s 950; 19.5N 128.0E 50 m/s 940", 950),
        ("18.2, 131.4, 45, 950\n19.5, 128, 50, 940", 45),
    ],
)
def test_a_wind_without_a_unit_is_not_passed_over(text, number):
    with pytest.raises(InputError, match=f"{number} has no unit"):
        read_forecast(text)


FIXES = st.fixed_dictionaries(
    {"latitude": st.floats(-90, 90), "longitude": st.floats(-180, 180)},
    optional={
        "time": st.just("2031-07-19T06:00"),
        "wind": st.integers(1, 1250).map(lambda tenths: tenths / 10),
        "pressure": st.integers(800, 1100),
    },
)


@settings(max_examples=40)
@given(st.lists(FIXES, min_size=2, max_size=4))
def test_typed_points_read_back_unchanged(fixes):
    track = Case(id=1, kind="typhoon", track=fixes).track
    assert read_forecast(typed_points(track))["track"] == track


@settings(max_examples=60)
@given(st.sampled_from([JTWC, NHC, CMA]), st.data())
def test_a_damaged_warning_gives_fields_or_an_error(text, data):
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start] + data.draw(st.text("0123456789 .NSEWZ\n/", max_size=5)) + text[start + 4 :]
    try:
        fields = read_forecast(damaged, TODAY)
    except InputError as error:
        assert error.problems[0].field == "track"
    else:
        assert fields is None or fields["kind"] == "typhoon"
