"""What one operation leaves behind for another."""

from random import Random

import pytest
from store.in_words import described
from upkeep.samples import accident, ids, set_in_cypher, storm

import casegraph
from casegraph import Base, Case, CasegraphError
from casegraph.graph.model.case import KINDS
from casegraph.graph.model.columns import Columns

SCORES = "MATCH (run:Run) RETURN run.hits AS hits ORDER BY run.at"


@pytest.fixture
def fires(base):
    base.load([accident(id_, ["Grounding", "Vessel Fire"], waves=waves) for waves, id_ in enumerate("ABC")])
    return base


@pytest.mark.parametrize("new_id", [None, "U"])
def test_undoing_a_retention_gives_the_target_back_unscored(fires, new_id):
    target = accident("T", scenarios=[])
    result = fires.retrieve(target, method="base-rates")
    assert fires.undo(fires.retain("T", ["Grounding"], id=new_id).operation).removed == 1
    assert (ids(fires), fires.get("T"), fires.run(result.run).assessment) == (["A", "B", "C"], target, None)
    assert fires.check().findings == []
    (assessment,) = fires.retain("T", ["Vessel Fire"]).assessments
    assert (assessment.run, assessment.hits) == (result.run, ["Vessel Fire"])


def test_undoing_later_figures_scores_the_runs_again(fires):
    fires.retrieve(accident("T", scenarios=[]), method="base-rates")
    fires.retain("T", ["Grounding"])
    fires.undo(fires.retain("T", ["Vessel Fire"]).operation)
    assert fires.cypher(SCORES) == [{"hits": ["Grounding"]}]


def test_runs_of_another_event_under_the_same_id_are_not_scored(fires):
    fires.retrieve(accident("T", scenarios=[], name="Last year's ship", date="2019-01-01"), method="base-rates")
    fires.retrieve(accident("T", scenarios=[]), method="base-rates")
    with pytest.raises(CasegraphError, match="several incidents"):
        fires.retain("T", ["Grounding"])
    fires.retain("accident/default/T~2", ["Grounding"])
    assert fires.cypher(SCORES) == [{"hits": None}, {"hits": ["Grounding"]}]


def test_a_target_that_shares_only_its_id_is_not_retained_into_a_precedent(fires):
    with pytest.raises(CasegraphError, match="a different precedent has the id 'A'"):
        fires.retain(Case(id="A", kind="accident", scenarios=[{"type": "Collision"}]))


def test_a_case_renamed_in_cypher_can_be_marked_distinct(fires):
    fires.cypher("MATCH (c:Case {id: 'A'}) SET c.id = 'Z'", write=True)
    fires.mark_distinct("Z", "B")
    assert fires.cypher("MATCH ()-[:DISTINCT_FROM]->() RETURN count(*) AS n") == [{"n": 1}]


def test_a_target_that_only_loses_a_fact_outdates_other_methods_results(fires):
    target = accident("T", scenarios=[])
    fires.retrieve(target, method="base-rates")
    fires.retrieve(target.model_copy(update={"objects": target.objects[:1]}), method="cascade-mean")
    rows = fires.cypher("MATCH ()-[r:PREDICTS]->() RETURN DISTINCT r.method AS method, r.outdated AS outdated")
    assert {row["method"]: row["outdated"] for row in rows} == {"base-rates": True, "cascade-mean": None}


def test_the_cache_and_the_export_follow_any_sequence_of_changes(fires, tmp_path):
    base, random = fires, Random(1)
    base.load([storm(str(number)) for number in range(3)])

    def retain(id_):
        base.retrieve(accident(id_, scenarios=[], waves=random.randrange(9)), method="base-rates")
        base.retain(id_, ["Collision"])

    steps = [
        lambda id_: base.load([accident(id_, waves=random.randrange(9)), storm("1", deaths=random.randrange(9))]),
        lambda id_: base.correct(id_, {"Length": random.randrange(50, 99)}),
        lambda id_: base.restore(id_, version=1),
        lambda id_: base.merge(id_, "B"),
        lambda id_: set_in_cypher(base, "1", "Deaths", random.randrange(9)),
        lambda id_: base.cypher("MATCH (c:Accident {id: $id}) SET c.id = $id + 'x'", {"id": id_}, write=True),
        lambda id_: base.undo(base.operations()[0].id),
        base.delete,
        retain,
    ]
    for number, step in enumerate(random.sample(steps * 3, 3 * len(steps))):
        try:
            step(random.choice("ACDE"))
        except CasegraphError:
            base.load([accident(f"F{number}")])
        cases = list(base.cases())
        expected = described(Columns.from_cases(kind, (c for c in cases if c.kind == kind)) for kind in KINDS)
        with Base(base.address, tmp_path / "home") as from_the_cache:
            assert described(from_the_cache.retriever().precedents(kind).columns for kind in KINDS) == expected

    (tmp_path / "export.jsonl").write_text("\n".join(base.export()), encoding="utf-8")
    assert list(casegraph.read(tmp_path / "export.jsonl")) == cases
