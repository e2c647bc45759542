import pytest

from casegraph import Case, CasegraphError, Retriever
from casegraph.retrieval.filters import Scope
from casegraph.retrieval.query import Options


def accident(case_id, scenario, vessel, **fields):
    objects = [{"role": "vulnerable", "name": "Vessel", "attributes": vessel}]
    return Case(id=case_id, kind="accident", objects=objects, scenarios=[{"type": scenario}], **fields)


BASE = Retriever(
    [
        accident(
            "a",
            "Vessel Fire",
            {"Ship type": "Chemical tanker", "Length": 90, "Flag": "PAN"},
            date="2019-05-01",
            factors=[{"type": "Fatigue"}],
            collection="x",
        ),
        accident(
            "b",
            "Grounding",
            {"Ship type": "Trawler", "Length": 20, "Flag": "Panama"},
            date="2020",
            position={"lat": 0, "lon": 179.9},
        ),
        accident(
            "c", "Grounding", {"Ship type": "油轮", "Flag": "MLT"}, date="2020-03-31T23:00", unrecorded=["Vessel Fire"]
        ),
        accident("d", "Contact", {"Length": {"low": 40, "high": 60}}, position={"lat": 0, "lon": 170}),
    ]
)


def admitted(**options):
    target = accident("target", "Other", {"Length": 50})
    return "".join(sorted(match.id for match in BASE.retrieve(target, method="cascade-mean", **options).matches))


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("ship type = tanker", "ac"),
        ("Vessel type=Trawler|Chemical tanker", "ab"),
        ("Ship type!=Tanker", "b"),
        ("Length>=50", "ad"),
        ("Length=45", "d"),
        (["Length>10", "collection=default"], "bd"),
        ("scenario=S5", "a"),
        ("scenario=fire|contact", "ad"),
        ("Ship type=tankers", "ac"),
        ("Flag=Panama", "ab"),
        ("factor=fatigue", "a"),
        ("factor!=Speed", "a"),
        ("Flag!=PAN", "c"),
        ("scenario!=Vessel Fire", "bd"),
        ("date=2020", "bc"),
    ],
)
def test_where(where, expected):
    assert admitted(where=where) == expected


def test_before_admits_only_what_is_certainly_earlier():
    assert admitted(before="2020-04") == "ac"
    assert admitted(before="2020-03-31") == "a"
    assert admitted(before="2021") == "abc"


def test_near_reaches_across_the_date_line():
    assert admitted(near="0,-179.9,30") == admitted(near=(0, -179.9, 30)) == "b"


def test_grades_are_ordered():
    storms = [
        Case(id=g, kind="typhoon", attributes={"Grade": g}) for g in ("Tropical Storm", "Typhoon", "Super Typhoon")
    ]
    target = Case(id="t", kind="typhoon", attributes={"Grade": "Typhoon"})
    result = Retriever(storms).retrieve(target, method="gc-paper", where="Grade>=typhoon")
    assert [match.id for match in result.matches] == ["Typhoon", "Super Typhoon"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "tanker"}, "cannot read the condition"),
        ({"where": "Lenght>3"}, "no stored accident has 'Lenght'"),
        ({"where": "Ship type=Tankr"}, "did you mean 'Tanker'"),
        ({"where": "scenario=floding"}, "did you mean 'Hull Flooding'"),
        ({"where": "factor=fatige"}, "did you mean 'Fatigue'"),
        ({"where": "Flag=Panamma"}, "did you mean 'Panama'"),
        ({"where": "collection=defalt"}, "did you mean 'default'"),
        ({"where": "Length>long"}, "neither a number nor a grade"),
        ({"where": "Length>900"}, "none of the 4 stored accidents meets Length>900"),
        ({"before": "31/12/2020"}, "not an ISO date"),
        ({"near": "95,0,10"}, "latitude, longitude and a radius"),
    ],
)
def test_a_bad_limit_is_named(options, message):
    with pytest.raises(CasegraphError, match=message):
        admitted(**options)


def test_a_ships_type_is_not_that_of_the_ship_that_struck_her():
    other = {"role": "hazard", "name": "Other vessel", "attributes": {"Ship type": "Tanker"}}
    struck = Case.model_validate(
        accident("a", "Contact", {"Ship type": "Tug"}).to_dict()
        | {"scenarios": [{"type": "Contact", "objects": [other]}]}
    )
    precedents = Retriever([struck, accident("b", "Contact", {"Ship type": "Tanker"})]).precedents("accident")
    for where, expected in (("Ship type=Tanker", [False, True]), ("Other vessel/Ship type=Tanker", [True, False])):
        assert Scope.of(Options(where=where)).admits(precedents).tolist() == expected


def test_cases_that_cannot_be_judged_are_counted_and_the_lost_are_summed():
    tolls = {"a": {"Deaths": 4}, "b": {"Dead or missing": 30}, "c": {"Deaths": 2, "Missing": 1}, "d": {}}
    base = Retriever(accident(id, "Contact", {"Length": 9} | toll) for id, toll in tolls.items())
    target = accident("target", "Contact", {"Length": 9})
    result = base.retrieve(target, where="Deaths>=3")
    assert [match.id for match in result.matches] == ["a"]
    assert "2 accidents that could not be judged" in result.notes[0]
    assert "Number of dead or missing>=3" in result.notes[0]
    result = base.retrieve(target, where="Number of dead or missing>=3")
    assert [(match.id, match.dead_or_missing) for match in result.matches] == [("a", 4), ("b", 30), ("c", 3)]
