"""The papers' printed figures, and values computed separately from their definitions (tests/data/expected.json)."""

import json
from pathlib import Path

import numpy as np
import pytest

import casegraph
from casegraph import Case, Retriever, Vocabulary
from casegraph.files import EXAMPLES
from casegraph.retrieval.published.cascade import Pool
from casegraph.retrieval.published.fusion import Belief, compare_attributes
from casegraph.retrieval.published.typhoon_similarity import as_tabulated
from casegraph.retrieval.query import Options, Query

DATA = Path(__file__).parents[1] / "data"
EXPECTED = json.loads((DATA / "expected.json").read_text())
TABLE_4 = {
    "1": [0.2000, 0.9293, 0.4444, 0.0000, 0.3966, 0.4412, 0, 0],
    "2": [1.0000, 0.9891, 0.0000, 0.3529, 0.9667, 1.0000, 0, 0],
    "3": [0.8000, 0.9634, 0.6719, 0.6000, 0.7241, 0.7353, 0, 0],
    "4": [0.6000, 0.9583, 0.5556, 0.7333, 0.6897, 0.7647, 0, 0],
    "5": [0.4000, 0.9340, 0.4688, 0.2188, 0.4828, 0.5588, 0, 0],
    "80": [1.0000, 0.9735, 0.6667, 0.8824, 0.9667, 0.9118, 0, 0],
}


@pytest.fixture(scope="module")
def typhoons():
    return Retriever(casegraph.read(EXAMPLES / "typhoons-2014-2024.csv"))


@pytest.fixture(scope="module")
def ragasa():
    return casegraph.read(EXAMPLES / "ragasa.csv")[0]


@pytest.mark.parametrize("method", ["gc-paper", "gc-equations"])
def test_ragasa(typhoons, ragasa, method):
    expected, matches = EXPECTED[f"ragasa, {method}"], typhoons.retrieve(ragasa, method=method, top=80).matches
    assert {match.id: match.score for match in matches} == pytest.approx(expected["probabilities"], abs=1e-8)
    attributes = matches[0].attributes
    assert [a.weight for a in attributes] == pytest.approx(list(expected["weights"].values()), abs=1e-8)
    assert [a.reliability for a in attributes] == pytest.approx(list(expected["reliabilities"].values()), abs=1e-8)


def test_example_1():
    scale = Vocabulary.from_toml(
        '[typhoon.Level]\ntype = "grade"\n' + "".join(f'terms."s{n}" = {{}}\n' for n in range(-3, 4))
    )
    target = Case(id="h1", kind="typhoon", attributes={"Level": {"terms": {"s1": 0.6, "s2": 0.4}}})
    stored = Case(id="h2", kind="typhoon", attributes={"Level": {"terms": {"s0": 0.3, "s1": 0.7}}})
    (match,) = Retriever([stored], scale).retrieve(target, method="gc-equations").matches
    assert match.attributes[0].similarity == pytest.approx(0.8833, abs=5e-5)


def test_table_4(typhoons, ragasa):
    matches = {match.id: match for match in typhoons.retrieve(ragasa, method="gc-paper", top=80).matches}
    for case, printed in TABLE_4.items():
        assert [a.similarity for a in matches[case].attributes] == pytest.approx(printed, abs=5.1e-5)


def test_table_5(typhoons, ragasa):
    query = Query(ragasa, "gc-paper", Options(), typhoons.precedents("typhoon"), np.ones(80, dtype=bool))
    masses = Belief.of(compare_attributes(query, as_tabulated)[0]).masses
    assert masses == pytest.approx([0.0667, 0.1333, 0.2000, 0.2667, 0.3333], abs=5e-5)


def test_table_6_is_near(typhoons, ragasa):
    attributes = typhoons.retrieve(ragasa, method="gc-paper").matches[0].attributes
    weights = [0.1082, 0.1295, 0.1315, 0.1326, 0.1297, 0.1281, 0.1071, 0.1334]
    reliabilities = [0.6156, 0.7322, 0.7324, 0.7271, 0.7240, 0.7188, 0.3590, 0.7333]
    assert [a.weight for a in attributes] == pytest.approx(weights, abs=0.004)
    assert all(0 < a.reliability - printed < 0.06 for a, printed in zip(attributes, reliabilities, strict=True))


def test_table_7_has_the_same_top_five_and_the_best_lends_its_outcomes(typhoons, ragasa):
    result = typhoons.retrieve(ragasa, method="gc-paper", top=5)
    assert [match.name for match in result.matches] == ["Gaemi", "Doksuri", "Koinu", "Saola", "Talim"]
    assert result.matches[0].score == pytest.approx(0.01481, abs=5e-6)
    assert result.matches[0].outcomes["Deaths"] == result.outcomes["Deaths"].estimate == 89


def test_mariano_perez_against_orko():
    (orko,), (target,) = casegraph.read(EXAMPLES / "orko.json"), casegraph.read(EXAMPLES / "mariano-perez-ix.json")
    expected = EXPECTED["mariano-perez-ix, cascade-mean"]["C3"]["Hull Rupture"]
    result = Retriever([orko]).retrieve(target, method="cascade-mean")
    (scenario,) = result.matches[0].scenarios
    assert scenario.score == pytest.approx(expected, abs=1e-8)
    assert (scenario.scenario_check, scenario.case_check, result.predicted) == (True, False, [])
    lowered = Retriever([orko]).retrieve(target, method="cascade-mean", case_threshold=0.5)
    assert (lowered.predicted, lowered.scenarios) == (["Hull Rupture"], {"Hull Rupture": 1})
    assert Retriever().compare(orko, target, "cascade-mean").score == pytest.approx(expected, abs=1e-8)


def test_random_accidents():
    retriever, (target,) = (
        Retriever(casegraph.read(DATA / "random-cases.jsonl")),
        casegraph.read(DATA / "random-target.json"),
    )
    matches = retriever.retrieve(target, method="cascade-paper").matches
    assert len(matches) == 8
    for match in matches:
        expected = EXPECTED["random-target, cascade-paper"][match.id]
        assert {scenario.type: scenario.score for scenario in match.scenarios} == pytest.approx(expected, abs=1e-6)
        assert match.score == pytest.approx(sum(expected.values()), abs=1e-6)
    pool = Pool(retriever.precedents("accident"), np.ones(8, dtype=bool))
    expected = EXPECTED["random-cases, divergence coefficients"]
    assert {name: pool.summary(name)[0] for name in expected} == pytest.approx(expected, abs=1e-8)
