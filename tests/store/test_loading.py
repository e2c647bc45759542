from random import Random

import invented
import pytest
from py2neo import Graph

import casegraph
from casegraph import Case, InputError
from casegraph.demo import example_cases
from casegraph.graph.store.history import versions

FULL = Case(
    id="C/1",
    kind="accident",
    collection="harbour",
    name="Invented 'Quote` {x} 🚢",
    date="2024-12",
    place="Nowhere",
    position={"latitude": -41.5, "longitude": 174.25},
    severity="Major",
    summary="MATCH (n) DETACH DELETE n",
    response="Towed in",
    lessons="None",
    status="draft",
    invented=True,
    source={"file": "report.pdf", "sha256": "ab" * 32, "row": 3},
    unrecorded=["Vessel Fire"],
    ruled_out=["Listing"],
    evidence={"date": {"quote": "in December", "page": 2}},
    objects=[{"role": "environment", "name": "Environment", "attributes": {"Wave height": {"low": 2}}}],
    scenarios=[
        {
            "type": "Hull Rupture",
            "leads_to": ["hull flooding"],
            "evidence": {"quote": "was holed"},
            "objects": [
                {
                    "role": "hazard",
                    "name": "Damage",
                    "attributes": {"Cause of damage": ["Collision", "Rupture"], "Sizes": [1, 2.5], "Old": False},
                    "evidence": {"Sizes": {"quote": "1 and 2.5 m", "page": 4}},
                    "acts_on": ["vulnerable/vessel", "environment/Environment"],
                },
                {"role": "vulnerable", "name": "Vessel", "attributes": {"State": {"terms": {"b": 0.75, "a": 0.25}}}},
            ],
        },
        {"type": "Hull Flooding"},
    ],
)


def counts(report):
    return report.new, report.changed, report.unchanged


def size(base):
    return base.cypher("RETURN COUNT { () } AS nodes, COUNT { ()-->() } AS edges")


def random_cases(seed, count=25):
    random = Random(seed)
    return [make(random, str(n)) for n in range(count) for make in (invented.accident, invented.typhoon)]


def by_key(cases):
    return {case.key: case for case in cases}


def test_cases_come_back_as_they_went_in(base):
    cases = [FULL, *example_cases(), *(case.model_copy(update={"collection": "r"}) for case in random_cases(1))]
    assert counts(base.load(cases)) == (len(cases), 0, 0)
    assert by_key(base.cases()) == by_key(cases)
    assert {case.digest() for case in base.cases()} == {case.digest() for case in cases}


def test_loading_again_changes_nothing(base, monkeypatch):
    monkeypatch.setattr("casegraph.graph.store.history.loading.NODES_IN_A_BATCH", 200)
    cases = random_cases(2)
    base.load(cases)
    before = size(base), base.gateway.state()
    assert counts(base.load(cases)) == (0, 0, 50)
    assert (size(base), base.gateway.state()) == before


def test_any_change_gives_the_same_graph_as_a_fresh_load(base):
    layers = (
        "MATCH (n:Case|Scenario|Object|Attribute) RETURN n.key, labels(n) AS l, [(n)-[r]->(m) | type(r) + m.key] AS e"
    )

    def graph():
        return {row["n.key"]: (sorted(row["l"]), sorted(row["e"])) for row in base.cypher(layers)}

    base.load(random_cases(3))
    fresh = graph()
    base.load(random_cases(4), replace=True)
    assert by_key(base.cases()) == by_key(random_cases(4))
    base.load(random_cases(3), replace=True)
    assert graph() == fresh


def test_a_change_is_made_in_place(base):
    base.load([FULL])
    base.cypher("MATCH (a:Attribute {name: 'Wave height'}) SET a.checked = true CREATE (:Note)-[:ON]->(a)", write=True)
    changed = FULL.to_dict()
    changed["objects"][0]["attributes"]["Wave height"] = 3
    assert counts(base.load([Case(**changed)])) == (0, 1, 0)
    assert base.cypher("MATCH (:Note)-->(a), (c:Case) RETURN a.value, a.low, a.checked, c.revision") == [
        {"a.value": 3, "a.low": None, "a.checked": True, "c.revision": 2}
    ]


def test_export_then_load_loses_nothing(base, tmp_path):
    base.load([FULL, Case(id="bare", kind="accident"), *random_cases(5)])
    exported = list(base.export())
    (tmp_path / "base.jsonl").write_text("\n".join(exported), encoding="utf-8")
    assert counts(base.load(casegraph.read(tmp_path / "base.jsonl"))) == (0, 0, 52)
    base.cypher("MATCH (n:Case|Scenario|Object|Attribute|Source|Version) DETACH DELETE n", write=True)
    base.load(casegraph.read(tmp_path / "base.jsonl"))
    assert list(base.export()) == exported


def test_one_id_twice_with_different_content_stores_nothing(base):
    with pytest.raises(InputError, match="case 1, id: given twice"):
        base.load([FULL, Case(id="1", kind="typhoon", name="A"), Case(id="1", kind="typhoon", name="B")])
    assert not list(base.cases())


def test_one_id_in_two_collections_is_two_cases(base):
    base.load([Case(id="1", kind="typhoon", collection=name, name=name) for name in "ab"])
    assert base.get("typhoon/b/1").name == base.get("1", "b").name == "b"
    with pytest.raises(casegraph.CasegraphError, match="typhoon/a/1, typhoon/b/1"):
        base.get("1")


def test_an_accident_is_linked_to_its_storm_whichever_is_loaded_first(base):
    base.load([Case(id=day, kind="accident", during="Alder", date=day) for day in ("2020-08-03", "2021-08-03")])
    base.load([Case(id="s", kind="typhoon", name="ALDER", date="2020-08-01", attributes={"Last day": "2020-08-06"})])
    assert base.cypher("MATCH (a:Accident)-[:DURING]->(t:Typhoon) RETURN a.id, t.id") == [
        {"a.id": "2020-08-03", "t.id": "s"}
    ]


def test_a_py2neo_user_reads_the_documented_graph(base):
    base.load([FULL])
    graph = Graph(base.address.uri, auth=(base.address.username, base.address.password))
    case = graph.nodes.match("Accident", id="C/1").first()
    assert (case["key"], case["revision"], case["status"]) == ("accident/harbour/C%2F1", 1, "draft")
    layers = "(:Case)-[:HAS_SCENARIO]->(s:Scenario)-[:HAS_OBJECT]->(o:Object)-[:HAS_ATTRIBUTE]->(a:Attribute)"
    rows = graph.run(f"MATCH {layers} RETURN s.type, o, a ORDER BY a.name, s.type").to_table()
    assert [(s, o["name"], a["name"], a["value"]) for s, o, a in rows] == [
        ("Hull Rupture", "Damage", "Cause of damage", ["Collision", "Rupture"]),
        ("Hull Rupture", "Damage", "Old", False),
        ("Hull Rupture", "Damage", "Sizes", [1, 2.5]),
        ("Hull Rupture", "Vessel", "State", None),
        ("Hull Flooding", "Environment", "Wave height", None),
        ("Hull Rupture", "Environment", "Wave height", None),
    ]
    assert (rows[3][2]["terms"], rows[3][2]["probabilities"], rows[4][2]["low"]) == (["b", "a"], [0.75, 0.25], 2)
    assert rows[4][1] == rows[5][1] and rows[4][1]["shared"] and rows[4][1].has_label("Environment")
    assert graph.evaluate("MATCH (:Hazard)-[r:ACTS_ON]->(:Environment) RETURN r.scenario") == "Hull Rupture"
    assert graph.evaluate("MATCH ({type: 'Hull Rupture'})-[:LEADS_TO]->(s) RETURN s.type") == "Hull Flooding"
    assert graph.evaluate("MATCH (c:Case)-[:FROM]->(s:Source) RETURN [s.file, c.position.latitude]") == [
        "report.pdf",
        -41.5,
    ]
    graph.service.connector.close()


def test_a_case_that_another_writer_adds_meanwhile_is_stored_once(base, monkeypatch):
    rivals, write = [random_cases(6, count=2)], versions.write_subgraphs

    def let_a_rival_in_first(transaction, graphs, sources):
        if rivals:
            base.load(rivals.pop())
        write(transaction, graphs, sources)

    monkeypatch.setattr(versions, "write_subgraphs", let_a_rival_in_first)
    assert counts(base.load(random_cases(6, count=3))) == (2, 0, 4)
    assert by_key(base.cases()) == by_key(random_cases(6, count=3))
    assert base.cypher("MATCH (v:Version) RETURN count(v) AS versions") == [{"versions": 6}]
