import pytest
from hypothesis import given
from hypothesis import strategies as st

from casegraph.graph.identity.storm_names import storm_names, storm_number
from casegraph.graph.identity.storms import BASINS, Storm, events_of, storm_during
from casegraph.graph.vocabulary import builtin_vocabulary

WP, EP, NA = BASINS["WP"], BASINS["EP"], BASINS["NA"]
TRACK = ("Mangkhut", "1822", "2018-09-07", WP)


def labels(*records):
    return events_of([Storm(str(at), *record[:3], None, record[3]) for at, record in enumerate(records)])


@pytest.mark.parametrize(
    "other",
    [
        ("MANGKHUT", "1822", "2018-09-06", WP),
        ("Mangkhut", "1822", None, None),
        ("Mangkut", "201822", None, None),
        ("山竹", "1822", None, None),
        ("Super Typhoon Mangkhut (Ompong)", None, "2018-09-16", None),
        ("Mangkhut", None, "2018-08-31", "WP"),
        ("Mangkhut", None, "2018", None),
        ("Mangkhut", None, "2018-09-01", EP),
        (None, "1822", "2018-09-16", None),
    ],
)
def test_records_of_one_storm_share_a_label_in_either_order(other):
    assert len(set(labels(TRACK, other))) == len(set(labels(other, TRACK))) == 1


@pytest.mark.parametrize(
    "other",
    [
        ("Yutu", "1822", None, None),
        ("玉兔", "1822", None, None),
        ("Mangkhut", "1818", None, None),
        ("Mangkhut", "1310", "2013-08-05", WP),
        ("Mangkhut", None, "2018-09-07", NA),
        ("Mangkhut", None, None, None),
        (None, "1822", "2018-05-01", None),
        (None, None, "2018-09-07", WP),
    ],
)
def test_other_storms_do_not(other):
    assert len(set(labels(TRACK, other))) == 2


def test_a_numbered_track_ties_a_table_to_a_track_without_numbers():
    assert len(set(labels(("Mangkhut", "1822", None, None), ("MANGKHUT", None, "2018-09-06", WP), TRACK))) == 1


def test_two_official_names_are_no_misspelling():
    assert len(set(labels(("Nari", "0116", None, None), ("Nuri", "0116", None, None)))) == 2


def test_old_numbers_differ_between_agencies():
    nameless, china, japan = (None, "0411", "2004-07-26", WP), ("Malou", "0412", "2004-08-04", WP), ("Malou", "0411")
    first, second, third = labels(nameless, china, (*japan, "2004-08-04", WP))
    assert first != second == third


def test_records_with_nothing_to_go_on_stay_apart_even_if_equal():
    vague = [(None, None, None, None), ("UNNAMED", None, "1950-06-01", EP), ("Ida", None, None, None)]
    assert len(set(labels(*vague, *vague))) == 6


def test_namesakes_that_were_not_alive_together_are_two_storms():
    east = Storm("typhoon/hurdat2/EP141997", "Linda", None, "1997-09-09", "1997-09-17", EP)
    west = Storm("typhoon/cma/9726", "Linda", "9726", "1997-10-26", "1997-11-04", WP)
    assert events_of([east, west]) == [0, 1]
    assert events_of([east._replace(last_day=None), west._replace(last_day=None)]) == [0, 1]


def test_a_storm_that_crosses_the_date_line_is_one_in_both_agencies_files():
    east = Storm("typhoon/hurdat2/EP101994", "John", None, "1994-08-11", "1994-09-10", EP)
    assert events_of([east, Storm("typhoon/cma/9420", "John", "9420", "1994-08-28", "1994-09-09", WP)]) == [0, 0]


def test_an_agency_lists_a_storm_once():
    first = Storm("typhoon/ibtracs/a", "Pike", None, "2031-09-04", "2031-09-04", EP)
    assert events_of([first, first._replace(key="typhoon/ibtracs/b", date="2031-09-06", last_day="2031-09-06")]) == [
        0,
        1,
    ]


def test_a_tied_record_is_of_its_tracks_storm_whatever_their_names():
    track = Storm("typhoon/cma/2004-0031", None, None, "2004-11-28", "2004-11-30", WP)
    assert events_of([Storm("typhoon/emdat/1", "Winnie", None, "2004-11-29", None, WP, track.key), track]) == [1, 1]


def test_a_record_that_fits_two_storms_joins_neither():
    found = labels(("Alice", None, "1953-06-01", WP), ("Alice", None, "1953-05-25", NA), ("Alice", None, "1953", None))
    assert len(set(found)) == 3


@pytest.mark.parametrize(
    ("text", "number"), [("1822", "1822"), ("108", "0108"), ("201002", "1002"), ("0000", None), ("22", None)]
)
def test_numbers(text, number):
    assert storm_number(text) == number


def test_names():
    assert storm_names("台风“烟花”") == storm_names("IN FA") == ("infa",)
    assert storm_names("Faye(Gloria)") == ("faye", "gloria")
    assert storm_names("NOT_NAMED") == storm_names("(nameless)") == storm_names("——") == ()


def test_basins_are_the_vocabularys():
    basin = builtin_vocabulary().attribute("typhoon", "Basin")
    assert {code: basin.term(code).name for code in BASINS} == BASINS


STORMS = [
    Storm("typhoon/default/35", "Mangkhut", "1822", None, None, None),
    Storm("typhoon/ibtracs/x", "Mangkhut", None, "2018-09-06", "2018-09-17", WP),
    Storm("typhoon/cma/1822", "Mangkhut", "1822", "2018-09-07", "2018-09-17", WP),
    Storm("typhoon/cma/1310", "Mangkhut", "1310", "2013-08-05", "2013-08-08", WP),
    Storm("typhoon/cma/a", "Alice", None, "1953-06-01", "1953-06-09", WP),
    Storm("typhoon/hurdat2/a", "Alice", None, "1953-05-25", "1953-06-07", NA),
]


@pytest.mark.parametrize(
    ("name", "date", "key"),
    [
        ("Typhoon MANGKHUT", "2018-09-16T14:00", "typhoon/cma/1822"),
        ("山竹", "2018-09", "typhoon/cma/1822"),
        ("Mangkhut", "2013-08-09", "typhoon/cma/1310"),
        ("Mangkhut", "2018-10-01", None),
        ("Mangkhut", None, None),
        ("Alice", "1953-06-03", None),
        ("Yutu", "2018-09-16", None),
    ],
)
def test_an_accident_is_linked_only_when_name_and_date_leave_one_storm(name, date, key):
    assert storm_during(name, date, STORMS) == key


@given(st.lists(st.tuples(*(st.none() | st.just(known) | st.text(max_size=12) for known in TRACK)), max_size=8))
def test_any_texts_get_labels_and_no_error(records):
    assert all(0 <= label < len(records) for label in labels(*records))
    storms = [Storm(str(index), *record[:3], record[2], record[3]) for index, record in enumerate(records)]
    assert storm_during("Mangkhut", "2018-09-07", storms) in {None, *(storm.key for storm in storms)}
