import pytest

from casegraph.loaders.parsing.cells import AmbiguityError
from casegraph.loaders.parsing.dates import parse_date, parse_time, settled_order


@pytest.mark.parametrize(
    "text",
    [
        "2021-03-25",
        "2021/3/25",
        "2021.03.25",
        "20210325",
        "2021年3月25日",
        "25/03/2021",
        "3/25/21",
        "25.03.2021",
        "25 Mar 2021",
        "25-MAR-21",
        "44280",
        "March 25th, 2021",
        "Thursday, 25 March 2021",
        "2021-03-25 00:00:00",
        "3/25/2021 12:00:00 AM",
    ],
)
def test_spellings(text):
    assert parse_date(text) == "2021-03-25"


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("1989.0", "1989"),
        ("Sept 2021", "2021-09"),
        ("2021年3月", "2021-03"),
        ("2021年3月25日14时", "2021-03-25T14:00"),
        ("25/3/2021 2:30 PM", "2021-03-25T14:30"),
        ("2021-03-25T14:30:05Z", "2021-03-25T14:30:05Z"),
        ("2021-03-25T00:00+08:00", "2021-03-25T00:00+08:00"),
    ],
)
def test_a_date_is_as_precise_as_it_was_written(text, iso):
    assert parse_date(text) == iso


def test_day_and_month():
    with pytest.raises(AmbiguityError, match="pass date_order="):
        parse_date("01/02/2024")
    assert [parse_date("01/02/2024", order) for order in ("dmy", "mdy")] == ["2024-02-01", "2024-01-02"]
    assert settled_order(["01/02/2024", "25/02/2024", "2024-02-25"], "mdy") == "dmy"


@pytest.mark.parametrize(
    "text", ["2021-02-30", "13/13/2021", "25 March", "March 25", "soon", "3/25", "2021-03-25 25:00"]
)
def test_what_is_no_date(text):
    with pytest.raises(ValueError, match="is not a date"):
        parse_date(text, "dmy")


def test_times():
    times = ["7:32:00 PM", "03.20 LT", "0930", "2:06:00(UTC+2)", "00:00"]
    assert list(map(parse_time, times)) == ["T19:32", "T03:20", "T09:30", "T02:06+02:00", ""]
