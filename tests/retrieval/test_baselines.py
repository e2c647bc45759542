"""The papers' baselines. Figures of Tables 8 and 10 are the GC paper's; all other cases are invented."""

from importlib.resources import files
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

from casegraph.graph.errors import InputError, UsageError
from casegraph.graph.model.case import Case
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reading import read_paths
from casegraph.retrieval.evaluation.deviation import deviations
from casegraph.retrieval.retriever import Retriever


def example(name):
    return read_paths([Path(str(files("casegraph") / "examples" / name))], ReadOptions()).cases


@pytest.fixture(scope="module")
def table():
    return example("typhoons-2014-2024.csv")


@pytest.fixture(scope="module")
def ragasa():
    return example("ragasa.csv")[0]


def storm(id, outcomes=None, **attributes):
    return Case(id=id, kind="typhoon", attributes=attributes, outcomes=outcomes or {})


def scores(result):
    return {match.id: match.score for match in result.matches}


@pytest.mark.parametrize(
    ("method", "name", "score"),
    [
        ("ao-deletion", "Koinu", 0.7390),
        ("ao", "Doksuri", 0.7694),
        ("ao", "Koinu", 0.7390),
        ("knn-deletion", "Koinu", 0.7390),
        ("knn-deletion", "Talim", 0.6952),
        ("knn", "Doksuri", 0.7694),
        ("trimmed-deletion", "Koinu", 0.7575),
        ("trimmed", "Mujigae", 0.7441),
    ],
)
def test_table_8_scores(table, ragasa, method, name, score):
    matches = Retriever(table).retrieve(ragasa, method=method, top=10).matches
    assert next(match.score for match in matches if match.name == name) == pytest.approx(score, abs=5e-5)


@pytest.mark.parametrize(("method", "score"), [("ao", 0.8157), ("trimmed", 0.8455)])
@pytest.mark.parametrize(("suffix", "sample"), [("", 80), ("-deletion", 47)])
def test_on_the_printed_table_gaemi_is_first(table, ragasa, method, score, suffix, sample):
    matches = Retriever(table).retrieve(ragasa, method=method + suffix, top=100).matches
    assert (matches[0].name, round(matches[0].score, 4), len(matches)) == ("Gaemi", score, sample)


@pytest.mark.parametrize(
    ("number", "printed", "mean"),
    [
        ("2314", [0.0380, 0.1667, 0.2647, 0.3103, 0.1471], 0.185),
        ("2305", [0.0054, 0.0417, 0.0588, 0.1034, 0.0294], 0.048),
        ("1522", [0.0163, 0.0278, 0.2059, 0.1379, 0.0294], 0.083),
        ("2403", [0.0054, 0.1250, 0.2647, 0, 0], 0.079),
    ],
)
def test_table_10_deviations(table, ragasa, number, printed, mean):
    found = deviations(ragasa.attributes, next(case for case in table if case.number == number).attributes)
    key = ["Central pressure", "Force 7 radius", "Force 10 radius", "Maximum wind speed", "Wind force"]
    assert [found[name] for name in key] == pytest.approx(printed, abs=5e-5)
    assert fmean(found[name] for name in key) == pytest.approx(mean, abs=5e-4)
    assert "Distance from landing city" not in found


def test_imputation_takes_the_mean_of_each_bound_of_ranks_and_of_text_similarities():
    base = [
        storm("a", radius={"low": 80, "high": 100}, Grade="Tropical Storm", coast="east"),
        storm("b", radius={"low": 120, "high": 180}, Grade="Typhoon", coast="west"),
        storm("c", other=1),
    ]
    target = storm("t", radius={"low": 100, "high": 140}, Grade="Severe Typhoon", coast="east")
    imputed = next(match for match in Retriever(base).retrieve(target, method="ao").matches if match.id == "c")
    assert {row.name: row.similarity for row in imputed.attributes} == {"radius": 1, "Grade": 0.5, "coast": 0.5}


def test_the_target_itself_does_not_enter_the_mean():
    base = [storm("t", wind=50), storm("a", wind=10), storm("b", other=1)]
    assert scores(Retriever(base).retrieve(base[0], method="ao")) == pytest.approx({"a": 0.2, "b": 0.2})


def test_deletion_says_when_no_case_is_complete():
    with pytest.raises(InputError, match="every stored typhoon lacks"):
        Retriever([storm("a", x=1), storm("b", y=1)]).retrieve(storm("t", x=1, y=1), method="ao-deletion")


def test_wao_weighs_by_entropy():
    base = [storm("a", x=10, y=5, z=3), storm("b", x=2, y=10, z=3)]
    shares = np.array([[1, 0.2], [0.5, 1]]) / [[1.2], [1.5]]
    divergence = 1 + (shares * np.log(shares)).sum(axis=1) / np.log(2)
    x, y = divergence / divergence.sum()
    result = Retriever(base).retrieve(storm("t", x=10, y=10, z=6), method="wao")
    assert scores(result) == pytest.approx({"a": x + y / 2, "b": x / 5 + y})


def test_trimming_leaves_two_attributes_alone():
    assert scores(Retriever([storm("a", x=1, y=4)]).retrieve(storm("t", x=2, y=4), method="trimmed")) == {"a": 0.75}


@pytest.mark.parametrize(
    ("levels", "deaths"), [(["I", "II", "ii"], 2), (["I", "II", "III"], 1), ([None, "I", "II"], 2)]
)
def test_knn_takes_the_nearest_of_the_majority(levels, deaths):
    base = [storm(str(n), {"Plan": level, "Deaths": n}, wind=50 - n) for n, level in enumerate([*levels, "I"], 1)]
    result = Retriever(base).retrieve(storm("t", wind=50), method="knn", vote_on="plan", top=1)
    assert (result.outcomes["Deaths"].estimate, len(result.matches)) == (deaths, 1)


def test_knn_votes_on_each_outcome_when_none_is_named():
    base = [storm(str(n), {"Deaths": deaths}, wind=50 - n) for n, deaths in enumerate([9, 0, 0])]
    assert Retriever(base).retrieve(storm("t", wind=50), method="knn").outcomes["Deaths"].estimate == 0
    with pytest.raises(UsageError, match="'Plan'"):
        Retriever(base).retrieve(storm("t", wind=50), method="knn", vote_on="Plan")


def accident(id, hazard, vessel, *scenarios, **fields):
    objects = [
        {"role": "hazard", "name": "Damage", "attributes": {"size": hazard}},
        {"role": "vulnerable", "name": "Vessel", "attributes": {"size": vessel}},
    ]
    return Case(id=id, kind="accident", objects=objects, scenarios=[{"type": name} for name in scenarios], **fields)


def test_hierarchical_needs_both_tiers():
    base = Retriever([accident("a", 8, 8, "Listing"), accident("b", 7, 100, "Contact"), accident("c", 100, 7, "S5")])
    target = accident("t", 100, 100)
    assert base.retrieve(target, method="hierarchical").predicted == ["Listing"]
    assert base.retrieve(target, method="hierarchical", hazard_threshold=0.07).predicted == ["Contact", "Listing"]
    assert base.retrieve(target, method="hierarchical", vulnerable_threshold=0.5).predicted == []


def test_base_rates_count_only_the_cases_that_record_a_scenario():
    base = [
        accident("a", 1, 1, "Grounding", "Total Loss"),
        accident("b", 1, 1, "Contact"),
        accident("c", 1, 1, "Listing", unrecorded=["Total Loss"]),
    ]
    result = Retriever(base).retrieve(accident("t", 1, 1), method="base-rates")
    assert result.scenarios == pytest.approx(
        {"Total Loss": 1 / 2, "Contact": 1 / 3, "Grounding": 1 / 3, "Listing": 1 / 3}
    )
    assert result.predicted == ["Total Loss"]


def test_base_rates_of_outcomes_are_means_in_logs():
    base = [storm("a", {"Deaths": 0}, wind=1), storm("b", {"Deaths": 99}, wind=2), storm("c", wind=3)]
    deaths = Retriever(base).retrieve(storm("t", wind=1), method="base-rates").outcomes["Deaths"]
    assert (deaths.estimate, deaths.low, deaths.high) == pytest.approx((9, 0, 99))
