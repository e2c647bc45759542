"""Tracks, factors, findings and the nodes that cases share, through every kind of change."""

import pytest
from store.in_words import described

import casegraph
from casegraph import Base, Case, CasegraphError, InputError
from casegraph.graph.model.case import KINDS
from casegraph.graph.model.columns import Columns
from casegraph.graph.tracks.derived import with_derived

SHARED = """
MATCH (n:Ship|Factor|Country)
RETURN n.name AS name, COLLECT { MATCH (c:Case)-->(n) RETURN DISTINCT c.id ORDER BY c.id } AS cases
"""
STORM = Case(
    id="S",
    kind="typhoon",
    country="PHL",
    attributes={"Landfall country": ["PHL", "VNM"]},
    track=[
        {"time": "2013-11-07T18:00", "latitude": 10.6, "longitude": 126.9, "wind": 64, "pressure": 895},
        {"latitude": 11, "longitude": -179.5},
    ],
    evidence={"country": {"quote": "Philippines", "read_by": "rules"}},
)


def accident(id_, ship, date="2020-01-01", imo="9074729", factors=("Fatigue",), **fields):
    vessel = {"role": "vulnerable", "name": "Vessel", "attributes": {"Ship name": ship, "IMO number": imo}}
    causes = [{"type": name, "quote": f"{name} played a part", "page": 3, "read_by": "rules"} for name in factors]
    described = {"date": date, "objects": [vessel], "scenarios": [{"type": "Grounding"}], "factors": causes}
    return Case(id=id_, kind="accident", name=ship, **described | fields)


REPORT = accident(
    "R",
    "Alba",
    factors=("Lookout", "Fatigue", "Lookout"),
    summary="She grounded in fog.",
    findings=[{"quote": "The alarm was off.", "page": 21}, {"quote": "No lookout."}, {"quote": "No lookout."}],
    recommendations=[{"quote": "Post a lookout.", "read_by": "rules"}],
    ruled_out=["Vessel Fire", "Listing"],
    evidence={"Vessel Fire": {"quote": "There was no fire.", "page": 2}},
)


def shared(base):
    rows = base.cypher(SHARED)
    assert len(rows) == len({row["name"] for row in rows})
    return {row["name"]: "".join(row["cases"]) for row in rows}


def test_the_new_fields_come_back_from_the_graph_the_cache_and_a_target(base, tmp_path):
    base.load([REPORT, STORM])
    stored = [REPORT, with_derived(STORM)]
    assert list(base.cases()) == stored
    assert base.load([REPORT, STORM], replace=True).unchanged == 2
    assert base.cypher("MATCH (t:Typhoon) RETURN [w IN t.track_wind WHERE w > 50] AS winds") == [{"winds": [64]}]
    base.retriever()
    with Base(base.address, tmp_path / "home") as from_the_cache:
        held = [from_the_cache.retriever().precedents(kind).columns for kind in KINDS]
    expected = [Columns.from_cases(case.kind, [case]) for case in stored]
    assert described(held) == described(expected)

    target = REPORT.model_copy(update={"id": "T"})
    base.retrieve(target, method="base-rates")
    assert (base.get("T").factors, base.get("T").findings) == (target.factors, target.findings)
    assert shared(base)["Alba"] == "R"


def test_shared_nodes_stay_true_as_cases_change(base):
    base.load([REPORT, STORM, accident("U", "Namesake", imo=None, factors=())])
    first = {"Alba": "R", "Namesake": "U", "Lookout": "R", "Fatigue": "R", "Philippines": "S", "Vietnam": "S"}
    assert shared(base) == first
    renamed = base.load([accident("B", "Bora", date="2021-05-05")])
    assert shared(base) == {name: cases for name, cases in first.items() if name != "Alba"} | {
        "Bora": "BR",
        "Fatigue": "BR",
    }
    base.undo(renamed.operation)
    assert shared(base) == first

    base.revise(REPORT, REPORT.model_copy(update={"factors": REPORT.factors[1:2], "findings": REPORT.findings[1:]}))
    assert "Lookout" not in shared(base) and base.get("R").findings == REPORT.findings[1:]
    deletion = base.delete("R", "S", "U")
    assert base.cypher("MATCH (n:Ship|Factor|Country|Finding|Recommendation|Removed) RETURN n") == []
    base.undo(deletion)
    base.restore("R", version=1)
    assert (shared(base), base.get("R")) == (first, REPORT)


def test_edits_in_cypher_are_read_and_followed(base):
    base.load([REPORT, STORM, accident("B", "Bora", date="2019-05-05", factors=())])
    base.cypher(
        """MATCH (r:Accident {id: 'R'}), (:Accident {id: 'B'})-[*3]->(imo {name: 'IMO number'}), (s:Typhoon)
        SET imo.value = '9176187'
        CREATE (r)-[:CAUSED_BY]->(:Factor {name: 'Haste'}), (r)-[:RECOMMENDED]->(:Recommendation {quote: 'Slow down.'})
        DETACH DELETE s""",
        write=True,
    )
    edited = base.get("R")
    assert (edited.factors[-1].type, edited.recommendations[-1].quote) == ("Haste", "Slow down.")
    assert base.correct("R", {"place": "Off Marram Point"}).factors == edited.factors
    assert shared(base) == {"Alba": "R", "Bora": "B", "Lookout": "R", "Fatigue": "R", "Haste": "R"}


def test_a_track_broken_in_cypher_is_named(base):
    base.load([STORM])
    base.cypher("MATCH (t:Typhoon) SET t.track_wind = [1.0]", write=True)
    with pytest.raises(InputError, match="track_wind: must be a list as long as `track`"):
        base.get("S")


def test_users_own_nodes_with_our_labels_are_left_alone(base):
    mine = "MATCH (n:Mine) RETURN labels(n) AS labels, properties(n) AS n ORDER BY n.id, labels[0], labels[1]"
    base.load([REPORT, accident("B", "Bora")])
    base.cypher(
        """UNWIND ['Run', 'Case', 'Model', 'Ledger', 'Version', 'Source', 'Ship', 'Factor', 'Finding', 'Term'] AS label
        CREATE (:$(label):Mine {id: label, kind: 'own', current: true, status: 'draft', imo: '9074729'})""",
        write=True,
    )
    base.cypher(
        """MATCH (c:Accident {id: 'R'}), (run:Run), (ship:Ship:Mine), (finding:Finding:Mine), (source:Source:Mine)
        CREATE (run)-[:FOR]->(c), (c)-[:INVOLVED]->(ship), (c)-[:FOUND]->(finding), (c)-[:FROM]->(source)""",
        write=True,
    )
    before = base.cypher(mine)
    result = base.retrieve("B", method="base-rates")
    assert [run.id for run in base.runs()] == [result.run] == [row["run"] for row in base.cypher("runs")]
    assert not any("Left out" in note for note in result.notes)
    assert base.prune_runs(everything=True, current=True).pruned == [result.run]
    assert (base.get("R"), base.drafts(), len(base.operations())) == (REPORT, [], 1)
    assert [finding for finding in base.check().findings if finding.problem == "broken"] == []
    base.undo(base.delete("R"))
    assert base.cypher(mine) == before
    assert base.cypher("MATCH (:Accident)--(n:Mine) RETURN count(n) AS n") == [{"n": 4}]


def test_a_unit_cannot_change_beneath_stored_values(empty_database, tmp_path):
    def load_unit(name, unit):
        (tmp_path / "own.toml").write_text(f'[accident."{name}"]\nunit = "{unit}"\n')
        base.load(casegraph.read(tmp_path / "own.toml"))

    sea = {"role": "environment", "name": "Environment", "attributes": {"Wave height": 3}}
    with Base(empty_database, tmp_path) as base:
        base.load([Case(id="A", kind="accident", objects=[sea])])
        base.delete("A")  # It can still be restored.
        with pytest.raises(
            InputError, match="Wave height: the base holds its values in m, which would now be read as ft"
        ):
            load_unit("Wave height", "ft")
        assert base.vocabulary.attribute("accident", "Wave height").unit == "m"
        load_unit("Wave height", "metres")
        load_unit("Length", "ft")
        assert base.vocabulary.attribute("accident", "Length").unit == "ft"


@pytest.mark.parametrize("value", ["date('+99999-01-01')", "[{at: datetime('-0500-01-01')}]"])
def test_a_value_that_python_cannot_hold_is_refused_in_words(base, value):
    with pytest.raises(CasegraphError, match="outside the years 1 to 9999"):
        base.cypher(f"RETURN {value}")
