import json
from random import Random

import invented
import pytest

import casegraph
from casegraph import Base, Case, Retriever
from casegraph.demo import example_cases
from casegraph.files import EXAMPLES
from casegraph.graph.store.cases import pulling
from casegraph.graph.store.snapshot import refreshing

TARGET = Case(id="t", kind="typhoon", attributes={"Central pressure": 950})


def storm(case_id, pressure):
    return Case(id=case_id, kind="typhoon", attributes={"Central pressure": pressure}, outcomes={"Deaths": 1})


def order(base, target=TARGET):
    return "".join(match.id for match in base.retrieve(target, method="gc-paper").matches)


@pytest.fixture
def storms(base):
    base.load([storm("a", 950), storm("b", 940), storm("c", 900)])
    assert order(base) == "abc"
    return base


@pytest.fixture
def pulled(monkeypatch):
    """How many cases each refresh has read."""
    counts = []

    def counting(gateway, nodes, vocabulary):
        counts.append(len(nodes))
        return pulling.pull_columns(gateway, nodes, vocabulary)

    monkeypatch.setattr(refreshing, "pull_columns", counting)
    return counts


def test_the_stored_base_answers_as_its_files_do(base, tmp_path, monkeypatch):
    monkeypatch.setattr(pulling, "CASES_IN_A_TABLE", 16)
    random = Random(0)
    cases = example_cases() + [invented.accident(random, f"R{n}") for n in range(20)]
    base.load(cases)
    targets = [
        *casegraph.read(EXAMPLES / "ragasa.csv", EXAMPLES / "mariano-perez-ix.json"),
        invented.unfolding_accident(random),
    ]
    with Base(base.address, tmp_path / "home") as from_the_cache:
        for target in targets:
            method = "gc-paper" if target.kind == "typhoon" else "cascade-paper"
            expected = Retriever(cases).retrieve(target, method=method)
            for result in (opened.retrieve(target, method=method, write=False) for opened in (base, from_the_cache)):
                assert {m.id: m.score for m in result.matches} == pytest.approx(
                    {m.id: m.score for m in expected.matches}
                )
    assert base.cypher("MATCH (n:Run|Target) RETURN n") == []


def test_a_result_is_written_back(base):
    base.load(example_cases())
    (target,) = casegraph.read(EXAMPLES / "mariano-perez-ix.json")
    result = base.retrieve(target, method="cascade-paper", top=3, scenario_threshold=0.3)
    links = base.cypher(
        "MATCH (:Target)-[r:SIMILAR_TO]->(c:Accident) RETURN c.id AS id, properties(r) AS r ORDER BY r.rank"
    )
    origin = {"run": result.run, "job": "retrieve", "method": "cascade-paper"}
    assert links == [{"id": m.id, "r": origin | {"rank": n, "score": m.score}} for n, m in enumerate(result.matches, 1)]
    predicted = base.cypher(
        "MATCH (:Target)-[r:PREDICTS {probability: 1.0}]->(s:ScenarioType) RETURN s.name ORDER BY s.name"
    )
    assert [row["s.name"] for row in predicted] == result.predicted != []
    (run,) = base.cypher(
        "MATCH (r:Run)-[:FOR]->(t:Case:Target)-[:HAS_SCENARIO]->(s) WHERE NOT t:Accident "
        "RETURN r.result AS result, r.target AS target, s.type AS type, COUNT { (s)-[:HAS_OBJECT]->() } AS objects"
    )
    assert (json.loads(run["result"]), Case(**json.loads(run["target"]))) == (result.to_dict(), target)
    assert (run["type"], run["objects"]) == ("Hybrid", len(target.objects))
    assert base.get(target.id) == target


def test_repeating_replaces_the_relationships_and_keeps_the_run(storms):
    storms.retrieve(TARGET, method="gc-equations", top=2)
    again = storms.retrieve(
        TARGET.model_copy(update={"attributes": {"Central pressure": 900}}), method="gc-paper", top=1
    )
    links = storms.cypher("MATCH ()-[r:SIMILAR_TO]->(c) RETURN r.method + c.id AS link, r.run AS run ORDER BY link")
    assert [row["link"] for row in links] == ["gc-equationsa", "gc-equationsb", "gc-paperc"]
    assert links[2]["run"] == again.run
    runs = storms.cypher("MATCH (r:Run {method: 'gc-paper'}) RETURN r.result AS result ORDER BY r.at")
    assert [json.loads(run["result"])["matches"][0]["id"] for run in runs] == ["a", "c"]
    assert storms.cypher("MATCH ()-[r:ESTIMATES {method: 'gc-paper'}]->(o) RETURN o.name, r.estimate") == [
        {"o.name": "Deaths", "r.estimate": 1}
    ]


def test_a_stored_case_as_target_is_not_its_own_match_and_is_not_overwritten(storms):
    assert order(storms, "a") == "bc"
    assert order(storms, storm("a", 900)) == "cb"
    assert storms.get("a") == storm("a", 950)
    assert order(storms) == "abc"


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ("MATCH ({id: 'c'})-[:HAS_ATTRIBUTE]->(a) SET a.value = 949", "acb"),
        ("MATCH ({id: 'a'})-[r:HAS_ATTRIBUTE]->() DELETE r", "bca"),
        ("MATCH (c {id: 'b'}) DETACH DELETE c", "ac"),
        ("MATCH (c {id: 'b'}) SET c.id = 'z', c.date = date('2020-01-02')", "azc"),
        (
            "CREATE (:Case:Typhoon {id: 'd'})-[:HAS_ATTRIBUTE]->(:Attribute {name: 'central pressure', value: 948})",
            "adbc",
        ),
    ],
)
def test_an_edit_in_cypher_shows_even_behind_our_own_writes(storms, tmp_path, edit, expected):
    storms.cypher(edit, write=True)
    storms.load([Case(id="elsewhere", kind="accident")])
    with Base(storms.address, tmp_path / "home") as from_the_cache:
        assert order(from_the_cache) == order(storms) == expected
    linked = storms.cypher("MATCH ()-[r:SIMILAR_TO]->(c) RETURN c.id ORDER BY r.rank")
    assert "".join(row["c.id"] for row in linked) == expected


def test_our_own_writes_force_no_full_pull(storms, tmp_path, pulled):
    with Base(storms.address, tmp_path / "home") as another_command:
        assert order(another_command) == "abc"
        assert pulled == []
        another_command.load([storm("d", 949), storm("c", 948)])
    assert order(storms) == "adcb"
    assert pulled == [2]


def test_a_bookmark_that_is_not_understood_means_a_pull(storms, pulled, monkeypatch):
    monkeypatch.setattr("casegraph.graph.store.gateway._transaction_id", lambda bookmarks: None)
    assert order(storms) == order(storms) == "abc"
    assert pulled == [3, 3]


@pytest.mark.parametrize("query", ["cases/read_cases", "cases/read_columns"])
def test_a_case_that_changes_while_it_is_read_is_read_again(storms, monkeypatch, query):
    storms.load([storm("c", 800)])
    read, changes = storms.gateway.read, [storm("c", 951)]

    def read_then_change(name, **parameters):
        records = read(name, **parameters)
        if name == query and changes:
            storms.load([changes.pop()])
        return records

    monkeypatch.setattr(storms.gateway, "read", read_then_change)
    if query == "cases/read_cases":
        assert list(storms.cases())[2] == storm("c", 951)
    else:
        assert order(storms) == "acb"


def test_a_broken_case_is_named_and_the_rest_answer(storms):
    storms.cypher("MATCH ({id: 'a'})-[:HAS_ATTRIBUTE]->(a) SET a.low = 1", write=True)
    result = storms.retrieve(TARGET, method="gc-paper")
    assert [match.id for match in result.matches] == ["b", "c"]
    assert "typhoon/default/a, Central pressure: holds more than one" in result.notes[-1]


def test_a_fit_is_stored_with_its_run_and_used_again(base, tmp_path, monkeypatch):
    base.load(example_cases())
    (ragasa,) = casegraph.read(EXAMPLES / "ragasa.csv")
    unwritten = base.retrieve(ragasa, write=False)
    assert base.cypher("MATCH (m:Model) RETURN m") == []
    monkeypatch.delattr("casegraph.retrieval.retriever.fit_base")
    for home in ("home", "another machine"):
        with Base(base.address, tmp_path / home) as another_command:
            result = another_command.retrieve(ragasa)
        assert (result.model, result.outcomes) == (unwritten.model, unwritten.outcomes)
    assert base.cypher("MATCH (:Run)-[:USED]->(m:Model) RETURN m.id, count(*) AS runs") == [
        {"m.id": result.model, "runs": 2}
    ]
    (deaths,) = base.cypher(
        "MATCH (:Target)-[r:ESTIMATES]->(:AttributeType {name: 'Deaths'}) RETURN r.low, r.estimate, r.high"
    )
    assert deaths["r.low"] < deaths["r.estimate"] == result.outcomes["Deaths"].estimate < deaths["r.high"]


def test_a_pin_outlasts_growth_and_a_slower_fit_by_someone_else(base, tmp_path):
    typhoons = [case for case in example_cases() if case.kind == "typhoon"]
    base.load(typhoons[:40])
    with Base(base.address, tmp_path / "elsewhere") as slower:
        view = slower._mirror.view()
        view.retriever.fit("typhoon")
        pinned = base.tune("typhoon", {"central pressure": 0.25})
        view.models.write(slower.gateway, view.retriever.fits)
    base.load(typhoons)
    result = base.retrieve(TARGET)
    assert result.model != pinned.id and result.matches[0].attributes[0].weight == 0.25


@pytest.mark.parametrize("edit", ["SET c.stamp = [1]", "REMOVE c.stamp", "SET c.date = 'no date'", "SET c.id = 'c'"])
def test_a_case_that_was_meddled_with_hides_no_later_deletion(base, edit):
    base.load([Case(id=id_, kind="typhoon", attributes={"Central pressure": 950}) for id_ in "abcd"])
    base.cypher(f"MATCH (c:Case {{id: 'a'}}) {edit}", write=True)
    for id_ in "bd":
        before = base.count("typhoon")
        base.delete(id_)
        assert base.count("typhoon") == before - 1
