"""A case agrees with itself, however it was changed."""

import pytest
from upkeep.samples import accident, set_in_cypher, storm

from casegraph import InputError
from casegraph.corrections import concluded, corrected
from casegraph.graph.editing.consistency import contradictions
from casegraph.graph.editing.differences import carry_corrections, differences
from casegraph.graph.editing.merging import merged
from casegraph.graph.model.facts import facts_of
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING, Thresholds
from casegraph.graph.vocabulary import builtin_vocabulary

VOCABULARY = builtin_vocabulary()
(HURT, MAJOR), (LEAK, SPILL) = CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS


def edit(*steps, case=None):
    case = case or accident(scenarios=["Grounding"])
    for facts in steps:
        case = corrected(case, facts, VOCABULARY)
    assert contradictions(case, Thresholds()) == []
    return case


def harm(case):
    return [scenario.type for scenario in case.scenarios if scenario.type != "Grounding"]


def facts(case):
    return {fact.attribute or fact.label: fact.value for fact in facts_of(case)}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([{"Deaths": "25"}], [MAJOR]),
        ([{HURT: "no", MAJOR: "no"}, {"Deaths": 45}], [MAJOR]),
        ([{"Deaths": 4}, {"Deaths": 0}], []),
        ([{"Deaths": 4}, {"Deaths": 1}], [HURT]),
        ([{"Deaths": 2}, {"Number of missing": 1}], [MAJOR, MISSING]),
        ([{"Deaths": 4, "Number of dead or missing": 4}, {"Deaths": 0}], []),
        ([{"Number of dead or missing": 0}, {"Deaths": 25}], [MAJOR]),
        ([{HURT: "yes"}, {"Deaths": 0}], [HURT]),
        ([{HURT: "yes"}, {MAJOR: "yes"}], [MAJOR]),
        ([{"Deaths": 4}, {"Deaths": ""}], [MAJOR]),
        ([{LEAK: "yes"}, {"Spill quantity": "5,000.0 t"}], [SPILL]),
        ([{"Spill quantity": 500, "Spill volume": 550}, {"Spill quantity": 0}], []),
    ],
)
def test_scenarios_follow_the_tolls(steps, expected):
    assert harm(edit(*steps)) == expected


@pytest.mark.parametrize(
    ("steps", "field", "message"),
    [
        ([{"Deaths": 45, MAJOR: "no"}], MAJOR, f"Number of deaths 45 means {MAJOR}"),
        ([{"Deaths": 45}, {"S9": "unknown"}], "S9", f"means {MAJOR}"),
        ([{"Deaths": 45}, {HURT: "yes"}], HURT, f"not {HURT}"),
        ([{"Spill quantity": 5000, LEAK: True}], LEAK, f"means {SPILL}"),
        ([{"Spill quantity": 0}, {LEAK: True}], LEAK, "means no"),
        ([{"Deaths": 5}, {"Number of dead or missing": 3}], "Number of dead or missing", "come to 5"),
        ([{"Month": 7}], "Month", "the date is 2021-03-04"),
        ([{"wave height": "-5"}], "wave height", "below 0"),
        ([{"Wave height": -5}], "Wave height", "below 0"),
        ([{"Wave height": True}], "Wave height", "not a number"),
        ([{"Deaths": "2.5"}], "Deaths", "not a whole number"),
        ([{"Extent of damage": 9}], "Extent of damage", "above 5"),
        ([{"Grounding > Grounding": "yes"}], "Grounding > Grounding", "cannot lead to itself"),
        ([{"Vessel Fire": 7}], "Vessel Fire", "neither yes nor no"),
        ([{"Vessel Fire": [1, 2]}], "Vessel Fire", "neither yes nor no"),
        ([{"date": True}], "date", "string"),
        ([{"factor/Fatiguee": "yes"}], "factor/Fatiguee", "is not one of"),
        ([{"finding/3": "Words."}], "finding/3", "has 0 findings"),
        ([{"track": "15N 130E; 16N 128E"}], "track", "only a typhoon"),
    ],
)
def test_an_impossible_or_contradictory_edit_is_refused(steps, field, message):
    with pytest.raises(InputError, match=message) as refusal:
        edit(*steps)
    assert [problem.field for problem in refusal.value.problems] == [field]


def test_a_storms_limits_hold_too():
    with pytest.raises(InputError, match="95 is below 800"):
        edit({"Central pressure": "95 hPa"}, case=storm())


def test_a_publishers_fault_does_not_stand_in_the_way_of_another_edit():
    assert corrected(accident(waves=99), {"lessons": "Slow down."}, VOCABULARY).lessons == "Slow down."


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("Vessel Fire", 1, {"Vessel Fire": True}),
        ("Vessel Fire", 0, {"Vessel Fire": False}),
        ("Gross tonnage", "35,000", {"Gross tonnage": 35000}),
        ("Crew on board", "1,200", {"Crew on board": 1200}),
        ("Wind strength", "45 kn", {"Wind strength": 9}),
        ("position", "22.3N 114.2E", {"position": "22.3, 114.2"}),
    ],
)
def test_values_are_taken_as_people_and_programs_give_them(name, value, expected):
    assert facts(edit({name: value})) == facts(edit()) | expected


def test_month_and_hour_follow_the_date():
    timed = {"date": "2021-03-04 14:30", "Month": 3, "Hour": 14}
    for date, month, hour in (("2021-11-05 02:00", 11, 2), ("2021-11-05", 11, None), ("2021", None, None)):
        after = facts(edit(timed, {"date": date}))
        assert (after.get("Month"), after.get("Hour")) == (month, hour)
    assert facts(edit({"Hour": 14}, {"date": "2021-11-05"}))["Hour"] == 14


def test_retaining_follows_the_tolls_that_the_target_had_and_refuses_a_lesser_grade():
    crew = {"role": "vulnerable", "name": "Crew", "attributes": {"Number of deaths": 4}}
    target = accident(scenarios=[], objects=[crew])
    retained = concluded(target, ["Grounding"], {}, {}, VOCABULARY)
    assert (harm(retained), harm(concluded(retained, [], {"Deaths": 0}, {}, VOCABULARY))) == ([MAJOR], [])
    for chain, message in ((f"Grounding => {HURT}", f"means {MAJOR}"), ("Grounding > Grounding", "itself")):
        with pytest.raises(InputError, match=message):
            concluded(target, [chain], {}, {}, VOCABULARY)


def test_a_reload_or_a_merge_leaves_no_contradiction():
    loaded = edit({"Deaths": 1})
    for person, source, expected in ((0, 5, []), (25, 0, [MAJOR]), (25, 2, [MAJOR])):
        changed = (edit({"Deaths": deaths}, case=loaded) for deaths in (person, source))
        assert harm(carry_corrections(loaded, *changed)[0]) == expected
    assert harm(merged(edit({HURT: "yes"}), edit({"Deaths": 45}))[0]) == [MAJOR]


def test_revise_refuses_and_check_finds_what_cypher_has_broken(base):
    before = edit({"Deaths": 4, "Month": 3})
    base.load([before])
    with pytest.raises(InputError, match=f"means {MAJOR}"):
        base.revise(before, before.model_copy(update={"scenarios": before.scenarios[:1]}))
    set_in_cypher(base, "A", "Month", 7)
    set_in_cypher(base, "A", "Number of deaths", 4.5)
    base.cypher("MATCH (s:Scenario {type: $major}) DETACH DELETE s", {"major": MAJOR}, write=True)
    base.cypher("MATCH (s:Scenario) CREATE (s)-[:LEADS_TO]->(s)", write=True)
    assert [finding.message for finding in base.check().findings] == [
        "Grounding cannot lead to itself",
        "Month is 7, but the date is 2021-03-04",
        f"Number of deaths 4.5 means {MAJOR}",
        "Number of deaths is 4.5, not a whole number",
    ]


READ = {"page": 3, "read_by": "rules"}
CAUSES = {
    "factors": [{"type": "Fatigue", "quote": "He slept.", **READ}, {"type": "Lookout"}],
    "findings": [{"quote": "First.", **READ}, {"quote": "Second.", **READ}],
}


def test_factors_and_findings_are_corrected_and_compared_one_by_one():
    before = accident(**CAUSES)
    changes = {"factor/lookout": "no", "factor/Speed": "Too fast.", "finding/2": "Other.", "recommendation/new": "Do."}
    after = edit(changes, case=before)
    assert differences(before, after) == [
        ("factors › 2", "Lookout", "Speed: Too fast."),
        ("findings › 2", "Second.", "Other."),
        ("recommendations › 1", None, "Do."),
    ]
    assert edit({"factors": "Fatigue; Lookout", "findings": "First.\nSecond."}, case=before) == before


def test_they_are_carried_over_a_reload_and_merged():
    loaded = accident(**CAUSES)
    person = edit({"factor/Fatigue": "no", "finding/1": ""}, case=loaded)
    source = edit({"factor/Speed": "yes", "finding/new": "Third."}, case=loaded)
    carried, _ = carry_corrections(loaded, person, source)
    assert [factor.type for factor in carried.factors] == ["Lookout", "Speed"]
    assert [finding.quote for finding in carried.findings] == ["Second.", "Third."]
    whole, left_out = merged(person, source)
    assert (len(whole.factors), len(whole.findings), left_out) == (3, 3, [])


def test_a_quotation_stays_with_the_value_that_it_bears_out():
    def quoted(case):
        sea = case.objects[0].model_copy(update={"evidence": {"Wave height": loaded.findings[0]}})
        return case.model_copy(update={"objects": [sea, *case.objects[1:]]})

    loaded = accident(**CAUSES)
    carried, _ = carry_corrections(loaded, edit({"Wave height": 5}, case=loaded), quoted(loaded))
    assert (carried.objects[0].attributes, carried.objects[0].evidence) == ({"Wave height": 5}, {})
    denied = accident(ruled_out=["Listing"], evidence={"Listing": {"quote": "She did not list."}})
    assert edit({"Listing": "yes"}, case=denied).evidence == {}


def test_what_follows_from_a_track_follows_its_correction():
    landed = edit({"track": "20.5N 115.5E 48 m/s\n22.4N 111.5E 35 m/s", "country": "China"}, case=storm())
    assert (landed.country, len(landed.track), "Landfall place" in landed.attributes) == ("CHN", 2, True)
    assert "track" in [difference.path for difference in differences(storm(), landed)]
    assert edit({"track": "", "country": ""}, case=landed) == storm()
    assert merged(storm(), landed)[0].track == landed.track
