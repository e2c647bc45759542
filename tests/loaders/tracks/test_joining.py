"""The outcomes here are invented."""

import pytest

from casegraph.graph.model.case import Case
from casegraph.graph.tracks.derived import with_derived
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reading import read_paths
from casegraph.loaders.tracks.joining import join_storms


def track(number, name, first, last, collection="cma", **attributes):
    attributes |= {"Last day": last, "Basin": "Western North Pacific", "Grade": "Super Typhoon", "Wind force": 17}
    fields = {"name": name, "number": number, "date": first, "attributes": attributes}
    return Case(id=number or name, kind="typhoon", collection=collection, **fields)


def row(number=None, name=None, **fields):
    fields = {"outcomes": {"Deaths": 4}, "source": {"file": "mine.csv", "row": 2}} | fields
    return Case(id="1", kind="typhoon", number=number, name=name, **fields)


MANGKHUT = track("1822", "Mangkhut", "2018-09-07", "2018-09-17")
STORED = [
    track("1822", "Mangkhut", "2018-09-06", "2018-09-17", "jma"),
    MANGKHUT,
    track("1823", "Barijat", "2018-09-08", "2018-09-13"),
    track("1826", "Yutu", "2018-10-21", "2018-11-03"),
    track(None, "Gloria", "1949-07-18", "1949-07-28"),
]


@pytest.mark.parametrize(
    "mine",
    [
        row("1822", "Mangkhut"),
        row("201822", "MANGKUT"),
        row("1822", "山竹"),
        row("1822", attributes={"Landfall date": "2018-09-16"}),
        row(name="Mangkhut", date="2018"),
    ],
)
def test_a_storm_known_from_two_agencies_gets_the_row_once(mine):
    joined = join_storms([mine], STORED)
    assert [(case.key, case.outcomes) for case in joined.cases] == [("typhoon/cma/1822", {"Deaths": 4})]
    assert (joined.matched, joined.problems) == (1, [])
    assert Case.model_validate(joined.cases[0].to_dict()) == joined.cases[0]


def test_each_country_keeps_its_own_outcomes():
    rows = [row("1822", country="CHN"), row("1822", country="PHL", outcomes={"Deaths": 84, "Rainfall": 500})]
    joined = join_storms(rows, STORED)
    assert (joined.cases, joined.problems) == ([], [])
    assert [(case.id, case.outcomes) for case in joined.added] == [
        ("1822-CHN", rows[0].outcomes),
        ("1822-PHL", rows[1].outcomes),
    ]

    again = join_storms(
        [*rows, row("1822", country="CHN", outcomes={"Rainfall": 90}), row("1822")], STORED + joined.added
    )
    assert {case.id: case.outcomes for case in again.cases} == {
        "1822-CHN": {"Deaths": 4, "Rainfall": 90},
        "1822": {"Deaths": 4},
    }
    assert (again.added, again.problems) == ([], [])


def test_a_joined_landfall_wins_over_a_derived_one():
    fixes = [{"lat": 20.5, "lon": 115.5, "wind": 48}, {"lat": 22.4, "lon": 111.5, "wind": 35}]
    stored = with_derived(Case.model_validate(MANGKHUT.to_dict() | {"track": fixes}))
    joined = join_storms([row("1822", attributes={"Landfall wind speed": 45})], [stored])
    assert (joined.cases[0].attributes["Landfall wind speed"], joined.problems) == (45, [])


def test_a_storm_from_before_numbers_is_found_by_name_and_date():
    assert join_storms([row("4906", "Gloria", date="1949-07-24")], STORED).cases[0].name == "Gloria"


@pytest.mark.parametrize(
    ("mine", "cause"),
    [
        (row("1822", "Yutu"), "Yutu is 1826"),
        (row("1822", "玉兔"), "1822 is Mangkhut"),
        (row("1822", date="2018-07-01"), "the row is dated 2018-07-01"),
        (row("1830", "Pabuk"), "no stored storm has the number 1830"),
        (row(name="Mangkhut"), "needs a number or a date"),
        (row(name="Mangkhut", date="2013-08-07"), "no stored storm of that name"),
        (row("No. 22", "Mangkhut"), "not a storm's number"),
        (row(), "neither"),
        (Case(id="1", kind="accident"), "an accident"),
    ],
)
def test_a_doubtful_row_is_reported_and_not_joined(mine, cause):
    joined = join_storms([mine], STORED)
    assert not joined.cases
    assert cause in joined.problems[0].message


def test_numbers_alone_are_not_trusted_where_most_of_a_year_are_wrong():
    rows = [row("1822", date="2018-07-01"), row("1826", date="2018-08-01"), row("1823", date="2018-09-12")]
    joined = join_storms(rows, STORED)
    assert not joined.cases
    assert "needs a name" in joined.problems[2].message


def test_a_differing_value_is_reported_and_the_rest_is_joined():
    mine = row("1822", "Mangkhut", attributes={"Grade": "SuperTY", "Wind force": 15}, response="Ports were closed.")
    joined = join_storms([mine], STORED)
    assert (joined.cases[0].attributes, joined.cases[0].response) == (MANGKHUT.attributes, "Ports were closed.")
    assert [str(problem) for problem in joined.problems] == [
        "mine.csv, row 2 (1822 Mangkhut): joined, but typhoon/cma/1822 keeps its own values: Wind force is 17, not 15"
    ]


def test_an_outcome_held_by_another_record_of_the_storm_is_a_conflict_too():
    joined = join_storms([row("1822", "Mangkhut")], [*STORED, row("1822", "Mangkhut", outcomes={"Deaths": 6})])
    assert not joined.cases
    assert "Deaths is 6, not 4" in joined.problems[0].message


def test_joining_again_changes_nothing_and_only_replace_revises():
    first = join_storms([row("1822", "Mangkhut")], STORED).cases
    again = join_storms([row("1822", "Mangkhut")], first)
    assert (again.cases, again.problems) == ([], [])
    revised = row("1822", "Mangkhut", outcomes={"Deaths": 5}, attributes={"Wind force": 15})
    assert not join_storms([revised], first).cases
    (storm,) = join_storms([revised], first, replace=True).cases
    assert (storm.outcomes, storm.attributes["Wind force"]) == ({"Deaths": 5}, 17)


def landfall(day, grade):
    return row("1822", outcomes={}, attributes={"Landfall date": day, "Landfall grade": grade})


def test_rows_for_each_landfall_give_every_date_and_the_strongest_grade():
    joined = join_storms([landfall("2018-09-14", "TY"), landfall("2018-09-16", "STY")], STORED)
    values = joined.cases[0].attributes
    assert (values["Landfall date"], values["Landfall grade"]) == (["2018-09-14", "2018-09-16"], "STY")
    assert not joined.problems


def test_values_of_different_landfalls_are_not_mixed():
    stored = track("1822", "Mangkhut", "2018-09-07", "2018-09-17", **{"Landfall date": "2018-09-14"})
    joined = join_storms([landfall("2018-09-16", "STY")], [stored])
    assert not joined.cases
    assert "another landfall" in joined.problems[0].message


def test_the_papers_nine_wrong_numbers_are_the_only_rows_not_joined(shared):
    stored = read_paths([shared / "data/cma", shared / "data/jma"], ReadOptions()).cases
    rows = read_paths([shared / "papers/typhoons-2014-2024.csv"], ReadOptions()).cases
    refused = {p.place.split()[1] for p in join_storms(rows, stored).problems if p.message.startswith("not joined")}
    assert [int(case.id) for case in rows if str(case.source.row) in refused] == [6, 8, 34, 35, 36, 37, 43, 45, 72]
