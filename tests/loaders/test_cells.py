import pytest

from casegraph.graph.model.values import Interval
from casegraph.loaders.parsing.cells import AmbiguityError, decimal_marks, is_unknown, parse_coordinate, parse_quantity
from casegraph.loaders.parsing.sheet import StoredNumber
from casegraph.loaders.parsing.units import parse_unit


@pytest.mark.parametrize(
    "text", ["8-9", "8–9", "8 — 9", "8~9", "8～9", "8至9", "8 to 9", "８－９", "8-9级", "8级至9级"]
)
def test_ranges(text):
    assert parse_quantity(text, None, target="Beaufort") == Interval(low=8, high=9)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, Interval(low=17)) for text in (">17", "≥17", ">= 17", "17+", "17以上", "more than 17")),
        *((text, Interval(high=7)) for text in ("<7", "≤ 7", "7以下")),
        *((text, 1234567.5) for text in ("1,234,567.5", "1.234.567,5", "1 234 567,5", "1'234'567.5", "1.2345675E+06")),
        ("−3.5", -3.5),
        ("-5--2", Interval(low=-5, high=-2)),
        ("0,125", 0.125),
        ("about 12", 12),
        ("3.5万", 35000),
        ("3-5万", Interval(low=30000, high=50000)),
        (StoredNumber("1.234"), 1.234),
    ],
)
def test_numbers(text, value):
    assert parse_quantity(text, None) == value


@pytest.mark.parametrize(
    "text", ["9-8", "1,20,000", "1.2.3", "inf", "1e400", "12 apples", ">3-4", "5 m", "1-2-3", "5%"]
)
def test_what_is_no_plain_number(text):
    with pytest.raises(ValueError, match=r"number|range|large"):
        parse_quantity(text, "point")


def test_three_digits_after_a_mark_need_the_option():
    with pytest.raises(AmbiguityError, match="pass decimal="):
        parse_quantity("1,200", None)
    assert [parse_quantity("1,200", mark) for mark in ("point", "comma")] == [1200, 1.2]
    assert [decimal_marks([text]) for text in ("1,200", "2.5", "1,200,000", "2,5")] == [
        set(),
        *[{"point"}] * 2,
        {"comma"},
    ]


@pytest.mark.parametrize(
    ("text", "unit", "target", "value"),
    [
        ("577.3", "10,000 Person", "person", 5_773_000),
        ("32.2995", "万人", "person", 322_995),
        ("1.1", "亿元", "yuan", 110_000_000),
        ("2", "10⁴ ha", "hectare", 20_000),
        ("15", "万亩", "hectare", 10_000),
        ("90", "kt", "m/s", 46.3),
        ("2", "nm", "km", 3.704),
        ("3", "百帕", "hPa", 3),
        ("50", "°F", "degC", 10),
        ("10 ft", "m", "m", 3.048),
        ("1200人", "万人", "person", 1200),
        ("40", "Persons/km²", "person/km2", 40),
    ],
)
def test_units_convert_exactly(text, unit, target, value):
    assert parse_quantity(text, "point", parse_unit(unit), target) == value


def test_a_speed_becomes_a_wind_force():
    assert [parse_quantity(text, None, target="Beaufort") for text in ("12 m/s", "45 kn", "7")] == [6, 9, 7]


def test_unknown():
    assert all(map(is_unknown, ["", "-", "——", "n.i.", "N/A", "<Null>", "NaN", "No information", "不详"]))
    assert not any(map(is_unknown, ["0", "No", "none", "-1"]))


@pytest.mark.parametrize("text", ["-3.25", "-3,25", "3.25W", "3°15'W", "3° 15′ 00″ W", "W 3 15", "西经3度15分"])
def test_coordinates(text):
    assert parse_coordinate(text) == -3.25


@pytest.mark.parametrize("text", ["3.25-", "3°75'N", "north"])
def test_what_is_no_coordinate(text):
    with pytest.raises(ValueError, match="latitude or longitude"):
        parse_coordinate(text)
