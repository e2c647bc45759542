"""Columns pulled straight from the graph equal those built from its cases, however the graph was edited."""

from random import Random

import invented
import pytest
from store.in_words import described

from casegraph.demo import example_cases
from casegraph.graph.model.case import KINDS
from casegraph.graph.model.columns import Columns
from casegraph.graph.store.cases import pulling

OBJECT = (
    "MATCH (c:Accident {id: 'INV-01'})-[:HAS_SCENARIO]->(s {order: 0})-[:HAS_OBJECT]->(o {order: 0}) WITH * LIMIT 1 "
)
FACT = OBJECT + "MATCH (o)-[:HAS_ATTRIBUTE]->(a) WITH * LIMIT 1 "
BREAKING = [
    FACT + "SET a.value = date('2020-01-01')",
    FACT + "SET a.value = 1, a.low = 2",
    FACT + "SET a.name = ['list']",
    FACT + "CREATE (o)-[:HAS_ATTRIBUTE]->(:Attribute {name: toUpper(a.name), value: 1})",
    OBJECT + "SET o.role = 'boat'",
    OBJECT + "REMOVE s.type",
    OBJECT + "SET c.date = 'soon'",
    OBJECT + "SET c.ruled_out = [s.type]",
    OBJECT + "CREATE (c)-[:HAS_SCENARIO]->(:Scenario {type: s.type})",
    OBJECT + "CREATE (s)-[:LEADS_TO]->(:Scenario {type: 'Elsewhere'})",
    OBJECT + "CREATE (o)-[:ACTS_ON]->(:Object {role: 'hazard', name: 'Elsewhere'})",
    OBJECT + "CREATE (c)-[:HAS_OUTCOME]->(:Attribute {name: 'Deaths', value: 1})",
]
HARMLESS = [
    "RETURN 1",
    FACT + "REMOVE a.value, a.low, a.high, a.terms, a.probabilities",
    FACT + "SET a.name = ' 浪高 '",
    OBJECT + "CREATE (c)-[:HAS_SCENARIO]->(:Scenario {type: 's11'})",
    "MATCH (:Case {id: 'INV-01'})-[:HAS_SCENARIO]->(s) DETACH DELETE s",
]


@pytest.mark.parametrize("edit", HARMLESS + BREAKING)
def test_both_ways_agree(base, edit):
    random = Random(edit)
    cases = [make(random, f"R{n}") for n in range(4) for make in (invented.accident, invented.typhoon)]
    base.load(cases + [case for case in example_cases() if edit == "RETURN 1" or case.id == "INV-01"])
    base.cypher(edit, write=True)
    nodes, vocabulary = [case.node for case in pulling.list_cases(base.gateway)], base.vocabulary
    (stored,), (pulled,) = pulling.pull(base.gateway, nodes), pulling.pull_columns(base.gateway, nodes, vocabulary)
    whole = [vocabulary.normalise(case.case).as_precedent() for case in stored if case.case]
    expected = [Columns.from_cases(kind, (case for case in whole if case.kind == kind)) for kind in KINDS]
    assert described(pulled.columns) == described(expected)
    assert pulled.problems == [problem for case in stored for problem in case.problems]
    assert len(stored) - len(whole) == (edit in BREAKING)
    assert sum(map(len, pulled.columns[:2])) >= len(stored) - 1  # No sound case took the slow way.
