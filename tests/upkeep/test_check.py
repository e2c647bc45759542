import io
import time

import pytest
from upkeep.samples import accident, ids, set_in_cypher, storm

from casegraph import Case
from casegraph.graph.editing.checking import Checker
from casegraph.graph.vocabulary import builtin_vocabulary


def checkup(*cases):
    checker = Checker(builtin_vocabulary())
    checker.add(cases)
    return checker.report()


def ship(id_, name=None, imo=None, **fields):
    vessel = {"role": "vulnerable", "name": "Vessel", "attributes": {"IMO number": imo}}
    return accident(id_, **{"name": name, "collection": id_, "objects": [vessel]} | fields)


@pytest.mark.parametrize(
    ("attributes", "problem", "message"),
    [
        ({"central_pressure": "low"}, "type", "'low', a text where the vocabulary asks for a number"),
        ({"berths_closed": "many"}, "type", "'many', a text where other cases have a number"),
        ({"central_pressure": 95}, "range", "95, below 800"),
        ({"force_7_radius": {"low": -5, "high": 9}}, "range", "below 0"),
        ({"grade": "Breeze"}, "range", "not one of Tropical Depression"),
        ({"centrl_pressure": 950}, "name", "is it 'Central pressure'?"),
        ({"berth_closed": 1}, "name", "is it 'Berths closed'?"),
    ],
)
def test_a_slip_is_found_with_its_case(attributes, problem, message):
    others = [storm(str(number), berths_closed=number) for number in range(3)]
    (finding,) = checkup(*others, storm("slip", **attributes)).findings
    assert (finding.problem, finding.cases) == (problem, ["typhoon/default/slip"]) and message in finding.message


def test_coverage():
    report = checkup(accident(waves=None), *(accident(str(n), ["Grounding"], waves=n % 3) for n in range(9)))
    waves, length = (next(a for a in report.attributes if a.name == name) for name in ("Wave height", "Length"))
    assert (waves.completeness, waves.distinct, waves.variation) == (0.9, 3, pytest.approx(2 / 3))
    assert (length.completeness, length.variation) == (1, 0)
    assert [(s.name, s.cases, s.few) for s in report.scenarios[:2]] == [
        ("Grounding", 10, False),
        ("Hull Flooding", 1, True),
    ]


HERE, NEARBY, FAR = ({"latitude": latitude, "longitude": 1} for latitude in (50.09, 50.11, 50.19))


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        (ship("a", "M/V Sea-Lark"), ship("b", "SEA LARK / TERN"), "same name and day"),
        (ship("a", "Lark", "1234567"), ship("b", "Tern", "IMO 1234567", date="2021-03-05"), "same IMO number"),
        (ship("a", "Lark"), ship("b", "Lark", date="2021-03"), "same name and month"),
        (ship("a", "Lark", position=HERE), ship("b", position=NEARBY), "2.2 km apart"),
        (storm("1"), storm("2", wind_force=9).model_copy(update={"name": "INVENTED 1"}), "same name and season"),
        (ship("a", "Lark"), ship("b", "Lark", date="2021-03-09"), None),
        (ship("a", "Lark", "1234567"), ship("b", "Lark", "7654321"), None),
        (ship("a", "Unknown"), ship("b", "unknown"), None),
        (ship("a", position=HERE), ship("b", position=FAR), None),
        (ship("a", "Lark", position=HERE), ship("b", "Tern", position=HERE), None),
    ],
)
def test_likely_duplicates(one, other, reason):
    assert [reason in pair.reason for pair in checkup(one, other).duplicates] == ([True] if reason else [])


def test_many_cases_of_one_day_and_name_take_no_quadratic_time():
    cases = [ship(str(number), "Lark", str(1_000_000 + number)) for number in range(5_000)]
    started = time.process_time()
    assert checkup(*cases).duplicates == []
    assert time.process_time() - started < 10


def test_damage_done_in_cypher_is_found(base_environment, cli):
    base = base_environment
    base.load([accident(id_) for id_ in "ABCDEF"])
    assert cli("check", "--strict").status == 0
    set_in_cypher(base, "A", "Wave height", "high")
    for edit in (
        "MATCH (c:Case {id: 'B'}) SET c.date = 'May'",
        "MATCH (c:Case {id: 'C'}) DETACH DELETE c",
        "MATCH (c:Case {id: 'D'}) REMOVE c:Accident",
        "MATCH (:Case {id: 'E'})-->(s {type: 'Grounding'}) CREATE (s)-[:HAS_ATTRIBUTE]->(:Attribute {value: 1})",
    ):
        base.cypher(edit, write=True)
    (report,) = cli("check", "--json").json
    found = {(finding["problem"], key[-1]) for finding in report["findings"] for key in finding["cases"]}
    assert found == {("type", "A"), ("broken", "B"), ("broken", "D"), ("broken", "E")}
    text = cli("check", "--strict")
    assert text.status == 1 and "2 Scenario nodes belong to no case" in text.out
    result = base.retrieve(accident("T", scenarios=[]), method="cascade-mean")
    assert "accident/default/B" in " ".join(result.notes) and "F" in [match.id for match in result.matches]


def test_a_merge_is_offered_made_kept_and_undone(base_environment, cli, monkeypatch):
    base = base_environment
    cases = [ship("a", "Lark"), ship("b", "Lark", place="Reef"), ship("c", "Tern"), ship("d", "Tern")]
    base.load(cases)
    assert "casegraph check --merge" in cli("check").out
    monkeypatch.setattr("sys.stdin", io.StringIO("1\nd\n"))
    assert "Merged accident/b/b into accident/a/a" in cli("check", "--merge").out
    assert base.load(cases).kept == 1
    assert (ids(base), base.get("a").place, base.check().duplicates) == (["a", "c", "d"], "Reef", [])
    base.undo(base.operations()[0].id)
    assert list(base.cases()) == cases


def test_a_case_made_in_cypher_passes_and_can_be_corrected(base):
    base.cypher(
        "CREATE (:Case:Typhoon {id: 'own'})-[:HAS_ATTRIBUTE]->(:Attribute {name: 'Central pressure', value: 950})",
        write=True,
    )
    assert base.check().findings == []
    expected = Case(id="own", kind="typhoon", attributes={"Central pressure": 950}, outcomes={"Deaths": 1})
    assert base.correct("own", {"Deaths": 1}) == expected
    assert base.restore("own", 1).outcomes == {}
