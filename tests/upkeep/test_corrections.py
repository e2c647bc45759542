"""Corrections, merges and assessments, which need no database."""

import pytest
from upkeep.samples import accident, storm

import casegraph
from casegraph import Case, InputError, Result
from casegraph.corrections import corrected
from casegraph.files import EXAMPLES
from casegraph.graph.editing.differences import differences
from casegraph.graph.editing.merging import merged
from casegraph.graph.model.facts import facts_of
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.graph.model.values import Interval
from casegraph.graph.results.assessment import assess
from casegraph.graph.vocabulary import builtin_vocabulary

HARM = (*CASUALTY_SCENARIOS, *LEAKAGE_SCENARIOS, MISSING)


def facts(case):
    return {fact.label: fact.value for fact in facts_of(case)}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("浪高", "10 ft", {"environment/Environment/Wave height": 3.048}),
        ("wave height", "2-3", {"environment/Environment/Wave height": Interval(low=2, high=3)}),
        ("Length", "", {"vulnerable/Vessel/Length": None}),
        ("Deaths", "2", {"vulnerable/Crew/Number of deaths": 2, "General Personnel Casualties": True}),
        ("Grounding/hazard/Reef/Depth", "4", {"Grounding/hazard/Reef/Depth": 4}),
        ("position", "54°30'N, 10°W", {"position": "54.5, -10"}),
        ("Fire", "no", {"Vessel Fire": False}),
        ("Hull Flooding", "", {"Hull Flooding": None, "Grounding > Hull Flooding": None}),
        ("Grounding > Hull Flooding", "no", {"Grounding > Hull Flooding": None}),
        ("S3 > Listing", "yes", {"Listing": True, "Hull Flooding > Listing": True}),
    ],
)
def test_a_correction_changes_only_its_fact(name, text, expected):
    after = facts(corrected(accident(), {name: text}, builtin_vocabulary()))
    assert after == {label: value for label, value in (facts(accident()) | expected).items() if value is not None}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("Wave hight", "2", "is it 'Wave height'"), ("date", "soon", "case A, date"), ("Listing", "maybe", "Listing")],
)
def test_a_bad_correction_names_its_fact(name, text, message):
    with pytest.raises(InputError, match=message):
        corrected(accident(), {name: text}, builtin_vocabulary())


def test_every_listed_fact_can_be_removed_by_its_label():
    for case in casegraph.read(EXAMPLES / "reports"):
        for fact in facts_of(case):
            if fact.label not in HARM:  # These stay for as long as their tolls do.
                left = facts(corrected(case, {fact.label: ""}, builtin_vocabulary()))
                assert (fact.label, fact.value) not in left.items()


def test_a_merge_fills_gaps_and_reports_what_it_leaves_out():
    kept = accident(scenarios=["Grounding", "General Personnel Casualties"], ruled_out=["Vessel Fire"])
    scenarios = ["Grounding", "Listing", "Major Personnel Casualties", "Vessel Fire"]
    whole, left_out = merged(kept, accident("B", scenarios, waves=5, place="Reef", name=None, status="draft"))
    taken = dict.fromkeys(["Listing", "Grounding > Listing", "Listing > General Personnel Casualties"], True)
    assert facts(whole) == facts(kept) | taken | {"place": "Reef"}
    assert {"environment/Environment/Wave height: 5", "Vessel Fire: yes"} <= set(left_out)
    assert whole.status == "draft"
    assert merged(storm(), storm("2", wind_force=12))[0] == storm(wind_force=12)


def test_merging_any_two_examples_loses_nothing_of_the_kept_one():
    cases = [case.as_precedent() for case in casegraph.read(EXAMPLES / "accidents.jsonl", EXAMPLES / "reports")]
    cases.append(Case(id="bare", kind="accident").as_precedent())
    for kept in cases[:-1]:
        assert differences(kept, merged(kept, kept)[0]) == []
        assert merged(cases[-1], kept)[0].scenarios == kept.scenarios
        for other in cases:
            whole = facts(merged(kept, other)[0])
            lost = [label for label, value in facts(kept).items() if whole.get(label) != value]
            assert [label for label in lost if not any(name in label for name in HARM)] == []  # A toll may regrade.


def test_known_and_unrecorded_scenarios_do_not_count_for_a_prediction():
    chances = {"Grounding": 1, "Hull Flooding": 0.75, "Vessel Fire": 0.5, "Listing": 0.9}
    result = Result(target="A", method="m", kind="accident", matches=[], scenarios=chances, predicted=list(chances))
    assessment = assess("run", accident(scenarios=["Grounding"]), result, accident(unrecorded=["Listing"]))
    assert (assessment.hits, assessment.misses, assessment.false_alarms) == (["Hull Flooding"], [], ["Vessel Fire"])
    assert assessment.brier == (0.25**2 + 0.5**2) / 2
