"""The default methods, on invented bases whose true rules are known."""

import json
import math
import random
import subprocess
import sys

import numpy as np
import pytest

from casegraph.graph.errors import InputError, UsageError
from casegraph.graph.model.case import Case
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.retriever import Retriever

SHIPS = ["Oil tanker", "Chemical tanker", "Bulk carrier", "Container ship"]
SPILL, LOSS, ABANDON = "General Pollutant Leakage", "Total Loss", "Abandon Ship"
FIRST = {"Fire": "Vessel Fire", "Collision": "Vessel Collision"}


def storm(id, attributes, **fields):
    return Case.model_validate({"id": id, "kind": "typhoon", "attributes": attributes, **fields})


def storms(count, seed=0, prefix="s"):
    """The toll grows with the wind and the crowd; the lucky number means nothing."""
    rng = random.Random(seed)
    cases = []
    for number in range(count):
        wind, crowd = rng.random(), rng.random()
        attributes = {"gusts": round(20 + 50 * wind, 1), "crowd": round(10 ** (1 + 2 * crowd)), "lucky": rng.random()}
        toll = round(10 ** (1 + 2 * wind + crowd + rng.gauss(0, 0.3)))
        cases.append(storm(f"{prefix}{number}", attributes, outcomes={"toll": toll}))
    return cases


def accident(id, event=None, vessel=None, objects=(), **fields):
    described = [
        {"role": "hazard", "name": "Initial event", "attributes": {"Event kind": event} if event else {}},
        {"role": "vulnerable", "name": "Vessel", "attributes": vessel or {}},
    ]
    members = [member for member in described if member["attributes"]] + list(objects)
    return Case.model_validate({"id": id, "kind": "accident", "objects": members, **fields})


def accidents(count, seed=0):
    """Tankers spill 6 times in 10 and others 1; old ships are lost; a loss is nearly always abandoned first."""
    rng = random.Random(seed)
    cases = []
    for number in range(count):
        event, ship, age = rng.choice(list(FIRST)), rng.choice(SHIPS), rng.randrange(40)
        lost = rng.random() < age / 50
        chain = [FIRST[event], *[ABANDON] * (rng.random() < (0.9 if lost else 0.05)), *[LOSS] * lost]
        scenarios = [{"type": name, "leads_to": chain[place + 1 : place + 2]} for place, name in enumerate(chain)]
        scenarios += [{"type": SPILL}] * (rng.random() < (0.6 if "tanker" in ship else 0.1))
        measure = "Firefighting" if event == "Fire" else "Damage control"
        objects = [
            {"role": "mitigation", "name": "Rescue measures", "attributes": {"Rescue measures": [measure]}},
            {"role": "vulnerable", "name": "Crew", "attributes": {"Number of deaths": 5 * lost}},
        ]
        vessel = {"Ship type": ship, "age": age, "paint": rng.choice("abcdef")}
        cases.append(accident(f"a{number}", event, vessel, objects, scenarios=scenarios))
    return cases


def changed(case, **fields):
    return Case.model_validate(case.to_dict() | fields)


def with_fits(cases, fitted):
    retriever = Retriever(cases)
    retriever.fits = {key: Fit.model_validate_json(fit.model_dump_json()) for key, fit in fitted.fits.items()}
    return retriever


@pytest.fixture(scope="module")
def coast():
    retriever = Retriever(storms(400))
    retriever.tune("typhoon")
    return retriever


@pytest.fixture(scope="module")
def fleet():
    retriever = Retriever(accidents(1200))
    retriever.tune("accident")
    return retriever


MIDDLING = storm("new", {"gusts": 45, "crowd": 100})


class TestEstimates:
    @pytest.mark.parametrize(("known", "skill"), [(("gusts", "crowd", "lucky"), 0.75), (("crowd",), 0.08)])
    def test_ranges_hold_four_in_five_however_much_is_known(self, coast, known, skill):
        fresh = storms(400, seed=1, prefix="t")
        said = [coast.retrieve(storm(c.id, {n: c.attributes[n] for n in known})).outcomes["toll"] for c in fresh]
        tolls = np.array([case.outcomes["toll"] for case in fresh])
        errors = np.log([estimate.estimate for estimate in said]) - np.log(tolls)
        assert 1 - (errors**2).mean() / np.log(tolls).var() > skill
        assert 0.72 < np.mean([e.low <= toll <= e.high for e, toll in zip(said, tolls, strict=True)]) < 0.88

    def test_an_estimate_is_its_named_cases_vote_times_its_corrections(self, coast):
        result = coast.retrieve(MIDDLING, top=400)
        support = result.support["toll"]
        assert sum(vote.share for vote in support.cases) == pytest.approx(1)
        assert sum(v.share * math.log1p(v.value) for v in support.cases) == pytest.approx(math.log1p(support.vote))
        corrected = (1 + support.vote) * math.prod(support.corrections.values()) * support.calibration
        assert corrected - 1 == pytest.approx(result.outcomes["toll"].estimate)
        assert result.outcomes == coast.retrieve(MIDDLING, top=1).outcomes
        assert len(result.matches) == 400

    def test_the_score_is_the_gc_product(self, coast):
        match = coast.retrieve(MIDDLING).matches[3]
        product = math.prod(1 - a.weight * (1 - a.similarity) for a in match.attributes)
        floor = math.prod(1 - a.weight for a in match.attributes)
        assert match.score == pytest.approx((product - floor) / (1 - floor))

    def test_nearer_cases_that_lack_an_outcome_do_not_crowd_out_those_that_record_it(self):
        tracks = [storm(f"track{n}", MIDDLING.attributes) for n in range(1000)]
        result = Retriever(storms(80) + tracks).retrieve(MIDDLING)
        assert 150 < result.outcomes["toll"].estimate < 650
        assert all(vote.id.startswith("s") for vote in result.support["toll"].cases)

    def test_a_storm_known_from_several_sources_has_one_vote(self):
        def record(source):
            described = {"name": "Wipha", "date": "2019-08-01", "collection": source, "outcomes": {"toll": 9}}
            return storm("w", MIDDLING.attributes, **described)

        result = Retriever([*storms(60), *map(record, "abc")]).retrieve(MIDDLING)
        assert [match.id for match in result.matches].count("w") == 1
        assert [vote.id for vote in result.support["toll"].cases].count("w") == 1

    def test_a_best_track_shows_the_outcomes_of_its_storm(self):
        described = {"name": "Wipha", "date": "2019-08-01"}
        records = storm("track", MIDDLING.attributes, **described), storm("row", {}, **described, outcomes={"toll": 9})
        best = Retriever([*storms(60), *records]).retrieve(MIDDLING).matches[0]
        assert (best.id, best.outcomes) == ("track", {"toll": 9})

    def test_a_stored_target_is_not_answered_by_its_other_records(self):
        twins = [storm(id, MIDDLING.attributes, name="Wipha", date="2019-08-01", outcomes={"toll": 9}) for id in "xy"]
        result = Retriever(storms(60) + twins).retrieve(twins[0], top=100)
        assert len(result.matches) == result.population.cases == 60

    def test_negative_and_constant_outcomes(self):
        cases = [changed(c, outcomes={"chill": -c.attributes["gusts"], "fee": 7}) for c in storms(60)]
        outcomes = Retriever(cases).retrieve(MIDDLING).outcomes
        assert outcomes["chill"].low < -45 < outcomes["chill"].high < -30
        assert outcomes["fee"].low == outcomes["fee"].high == pytest.approx(7)


class TestScenarios:
    @pytest.mark.parametrize(("ship", "chance"), [("Oil tanker", 0.6), ("Tanker", 0.6), ("Bulk carrier", 0.1)])
    def test_a_first_report_gets_the_true_chances(self, fleet, ship, chance):
        result = fleet.retrieve(accident("new", "Fire", {"Ship type": ship}))
        assert result.scenarios[SPILL] == pytest.approx(chance, abs=0.08)
        assert result.scenarios[LOSS] == pytest.approx(0.39, abs=0.08)
        assert result.scenarios["Vessel Fire"] > 0.95 > 0.05 > result.scenarios["Vessel Collision"]
        assert (SPILL in result.predicted) == (chance > 0.5)

    def test_a_broad_term_finds_its_narrower_ones_and_what_was_done(self, fleet):
        result = fleet.retrieve(accident("new", "Fire", {"Ship type": "Tanker"}))
        assert {a.value for m in result.matches for a in m.attributes} <= {"Fire", "Oil tanker", "Chemical tanker"}
        assert all(a.matched for m in result.matches for a in m.attributes)
        assert [m.id for m in result.matches] == sorted(m.id for m in result.matches)
        assert [(r.action, len(r.cases)) for r in result.responses] == [("Rescue measures: Firefighting", 10)]
        assert (result.ask.object, result.ask.name) == ("vulnerable/Vessel", "age")
        assert result.warnings == []

    def test_a_probability_is_its_named_cases_vote_times_its_corrections(self, fleet):
        result = fleet.retrieve(accident("new", "Fire", {"Ship type": "Oil tanker", "age": 3}), top=1200)
        support, chance = result.support[LOSS], result.scenarios[LOSS]
        assert sum(vote.share for vote in support.cases) == pytest.approx(support.vote)
        odds = support.vote / (1 - support.vote) * math.prod(support.corrections.values()) * support.calibration
        assert odds == pytest.approx(chance / (1 - chance))

    def test_listed_and_ruled_out_scenarios_are_evidence(self, fleet):
        abandoned = fleet.retrieve(accident("new", "Fire", scenarios=[{"type": ABANDON}]))
        manned = fleet.retrieve(accident("new", "Fire", ruled_out=[ABANDON]))
        assert abandoned.scenarios[LOSS] == pytest.approx(0.92, abs=0.08)
        assert manned.scenarios[LOSS] == pytest.approx(0.06, abs=0.05)
        assert (abandoned.scenarios[ABANDON], abandoned.known) == (1, {ABANDON: True})
        assert (manned.scenarios[ABANDON], manned.predicted) == (0, ["Vessel Fire"])

    def test_a_major_leak_is_not_a_general_one_too(self, fleet):
        result = fleet.retrieve(accident("new", "Fire", scenarios=[{"type": "Major Pollutant Leakage"}]))
        assert result.scenarios[SPILL] == 0

    def test_a_total_loss_comes_last_where_no_step_says_otherwise(self):
        def fire(number):
            later = [LOSS, ABANDON][: 1 + (number > 0)]
            scenarios = [{"type": "Vessel Fire", "leads_to": later}, *({"type": name} for name in later)]
            return accident(f"a{number}", "Fire", scenarios=scenarios)

        assert Retriever(map(fire, range(9))).retrieve(accident("new", "Fire")).order == ["Vessel Fire", ABANDON, LOSS]

    def test_the_order_follows_the_precedents_chains(self, fleet):
        result = fleet.retrieve(accident("new", "Collision", {"age": 38}))
        assert result.order == ["Vessel Collision", ABANDON, LOSS]
        assert all(step.cases and 0 < step.share < 1 for step in result.steps)

    def test_a_case_has_no_vote_on_what_it_leaves_unrecorded(self):
        def fire(id, later=(), **fields):
            return accident(id, "Fire", scenarios=[{"type": name} for name in ("Vessel Fire", *later)], **fields)

        recording = [fire(f"r{n}", [SPILL] * (n % 2)) for n in range(40)]
        silent = [fire(f"u{n}", unrecorded=[SPILL]) for n in range(300)]
        blank = [accident(f"b{n}", "Fire") for n in range(300)]
        result = Retriever(recording + silent + blank).retrieve(accident("new", "Fire"))
        assert result.scenarios[SPILL] == pytest.approx(0.5, abs=0.05)
        assert result.support[SPILL].recorded == 40
        assert "Other" not in result.predicted

    def test_spills_of_unknown_size_do_not_make_a_major_one_look_rare(self):
        major = "Major Pollutant Leakage"

        def fires(prefix, count, later=(), **fields):
            scenarios = [{"type": name} for name in ("Vessel Fire", *later)]
            return [accident(f"{prefix}{n}", "Fire", scenarios=scenarios, **fields) for n in range(count)]

        # A fifth of the fires spill, and half of the spills with a figure are major.
        cases = fires("q", 480) + fires("g", 15, [SPILL]) + fires("m", 15, [major])
        retriever = Retriever(cases + fires("u", 90, [SPILL], unrecorded=[major]))
        assert retriever.retrieve(accident("new", "Fire")).scenarios[major] == pytest.approx(0.1, abs=0.025)

    @pytest.mark.parametrize("method", ["cascade", "base-rates"])
    def test_other_is_predicted_only_from_cases_that_say_what_it_was(self, method):
        def other(objects, *later):
            return [{"type": "Other", "objects": objects}, *({"type": name} for name in later)]

        def predicted(cases):
            options = {"method": method, "scenario_threshold": 0, "case_threshold": 0}
            return Retriever(cases).retrieve(accident("new", "Piracy", {"age": 3}), **options).predicted

        blank = [accident(f"b{n}", "Piracy", {"age": 3}) for n in range(20)]
        filed = [accident(f"f{n}", "Piracy", {"age": 3}, scenarios=other([], LOSS)) for n in range(20)]
        pirates = [{"role": "hazard", "name": "Pirates"}]
        assert predicted(blank + filed) == [LOSS]
        assert predicted([accident("p", "Piracy", {"age": 3}, scenarios=other(pirates))]) == ["Other"]

    def test_responses_give_amounts_as_a_range_and_leave_out_what_says_nothing(self):
        def helped(ships):
            sent = {"Rescue ship": ships, "Professional rescue vessel": 0, "Quantity": 2}
            return accident(f"a{ships}", "Fire", objects=[{"role": "mitigation", "name": "Help", "attributes": sent}])

        responses = Retriever(map(helped, (0, 2, 5))).retrieve(accident("new", "Fire")).responses
        assert [(r.action, r.cases) for r in responses] == [("Help, Rescue ship: 2–5", ["a2", "a5"])]

    def test_relations_tell_apart_cases_with_the_same_attributes(self):
        def flame(id, acts_on, **fields):
            objects = [{"role": "hazard", "name": "Open flame", "acts_on": acts_on}]
            return accident(id, vessel={"age": 5}, objects=objects, **fields)

        burning = {"scenarios": [{"type": "Vessel Fire"}]}
        base = Retriever([flame("apart", [], **burning), flame("touching", ["vulnerable/Vessel"], **burning)])
        best, other = base.retrieve(flame("new", ["vulnerable/Vessel"])).matches
        assert (best.id, best.score, other.scenarios[0].adjacency) == ("touching", 1, 0.75)

    def test_one_ship_on_one_day_is_one_accident(self):
        days = {"a": "2020-03-01", "b": "2020-03-01T10:00", "c": "2020-03-09"}
        cases = [accident(id, "Fire", {"IMO number": "9000001"}, date=day) for id, day in days.items()]
        assert [m.id for m in Retriever(cases).retrieve(accident("new", "Fire")).matches] == ["a", "c"]


class TestCautions:
    def test_a_target_beyond_the_base(self, coast):
        result = coast.retrieve(storm("new", {"gusts": 300, "crowd": 100, "hail": 2}))
        warnings = result.warnings
        assert any("gusts of 300 is above anything stored" in warning for warning in warnings)
        assert any("Not compared" in note and "hail" in note for note in result.notes)

    def test_a_target_unlike_any_stored(self, fleet):
        warnings = fleet.retrieve(accident("new", "Piracy", {"Ship type": "Hovercraft"})).warnings
        assert any("unlike any stored" in warning for warning in warnings)
        assert any("Hovercraft" in warning for warning in warnings)

    @pytest.mark.parametrize("count", [1, 2, 9, 10, 30])
    def test_a_small_base_answers_and_says_that_it_is_small(self, count):
        for cases, target in ((storms(count), MIDDLING), (accidents(count), accident("new", "Fire", {"age": 9}))):
            result = Retriever(cases).retrieve(target)
            assert len(result.matches) == min(count, 10)
            assert any("too small" in warning for warning in result.warnings)
            assert "null" not in result.to_json()

    def test_a_base_with_no_outcomes_still_finds_precedents(self):
        cases = [changed(case, outcomes={}) for case in storms(80)]
        result = Retriever(cases).retrieve(storm("new", cases[7].attributes))
        assert (result.matches[0].id, result.matches[0].score, result.outcomes) == ("s7", 1, {})
        assert any("to predict from" in warning for warning in result.warnings)

    def test_mixed_wind_averaging_periods(self):
        cases = [storm(f"s{n}", {"Maximum wind speed": 30 + n, "Wind averaging period": n}) for n in (1, 10)]
        warnings = Retriever(cases).retrieve(storm("new", {"Maximum wind speed": 35})).warnings
        assert any("1 and 10 minutes" in warning for warning in warnings)

    def test_the_population(self):
        cases = [changed(c, collection="ab"[n % 2], date=str(1950 + n)) for n, c in enumerate(storms(60))]
        population = Retriever(cases).retrieve(MIDDLING, before="1990").population
        assert (population.cases, population.first, population.last) == (40, "1950", "1989")
        assert population.collections == {"a": 20, "b": 20}
        assert sum(population.shares.values()) == pytest.approx(1)

    def test_an_attribute_that_never_varies_is_not_worth_asking_for(self):
        cases = [storm(f"s{n}", {"gusts": n, "Basin": "WP"}) for n in range(20)]
        assert Retriever(cases).retrieve(storm("new", {"gusts": 3})).ask is None

    def test_nor_is_one_that_varies_only_in_spelling_or_among_cases_with_no_vote(self):
        voters = [storm(f"s{n}", {"gusts": n, "coast": "eE"[n % 2]}, outcomes={"toll": n}) for n in range(20)]
        tracks = [storm(f"t{n}", {"gusts": n, "eye": n}) for n in range(20)]
        assert Retriever(voters + tracks).retrieve(storm("new", {"gusts": 3})).ask is None

    def test_a_stored_target_is_told_of_its_hindsight(self, fleet):
        notes = " ".join(fleet.retrieve(accidents(1)[0]).notes)
        assert "only afterwards: Rescue measures, Number of deaths" in notes
        assert "no test of accuracy" in notes

    def test_nothing_to_compare(self, coast):
        with pytest.raises(InputError, match="nothing to compare"):
            coast.retrieve(storm("new", {"hail": 2}))


class TestFitting:
    def test_noise_weighs_least(self, coast):
        assert list(coast.fit("typhoon").weights) == ["gusts", "crowd", "lucky"]

    def test_hindsight_stays_out_of_the_fit(self, fleet):
        fit = fleet.fit("accident")
        assert fit.weights["vulnerable/Crew/Number of deaths"] == fit.usual_weight
        assert not any("deaths" in key and scale.effects for key, scale in fit.scales.items())

    @pytest.mark.parametrize(("kind", "invent"), [("typhoon", storms), ("accident", accidents)])
    def test_the_order_of_the_cases_does_not_count(self, kind, invent):
        cases = invent(150)
        assert Retriever(cases).tune(kind) == Retriever(cases[::-1]).tune(kind)

    def test_a_stored_fit_survives_one_more_case_which_counts_at_once(self, coast):
        more = storm("more", MIDDLING.attributes | {"hail": 2}, outcomes={"roofs": 12})
        result = with_fits([more, *storms(400)], coast).retrieve(storm("new", more.attributes))
        assert result.model == coast.fit("typhoon").id
        assert (result.matches[0].id, result.outcomes["roofs"].estimate) == ("more", pytest.approx(12))
        assert "hail" in [attribute.name for attribute in result.matches[0].attributes]

    @pytest.mark.parametrize(
        "change",
        [
            lambda cases: cases + storms(150, prefix="t"),
            lambda cases: cases[:250],
            lambda cases: [changed(case, outcomes={"toll": 1}) for case in cases[:150]] + cases[150:],
            lambda cases: cases + [changed(case, outcomes={"roofs": 3}) for case in storms(12, prefix="t")],
        ],
    )
    def test_a_changed_base_is_fitted_again(self, coast, change):
        assert with_fits(change(storms(400)), coast).retrieve(MIDDLING).model != coast.fit("typhoon").id

    def test_a_filter_uses_the_whole_bases_fit_at_its_own_level(self):
        retriever = Retriever(accidents(600))
        target = accident("new", "Fire")
        whole, tankers = (retriever.retrieve(target, where=where) for where in ((), "Ship type=Tanker"))
        assert tankers.model == whole.model
        assert tankers.population.scope == "Ship type=Tanker"
        assert tankers.scenarios[SPILL] == pytest.approx(0.6, abs=0.1)
        assert whole.scenarios[SPILL] == pytest.approx(0.35, abs=0.1)
        assert retriever.retrieve(target, where=f"scenario={LOSS}").scenarios[LOSS] > 0.95
        tuned = retriever.tune("accident", where="Ship type=Tanker")
        assert retriever.retrieve(target, where="Ship type=Tanker").model == tuned.id != whole.model

    @pytest.mark.parametrize("scope", [{"before": "2000"}, {"where": "collection=old"}])
    def test_nothing_is_learned_from_withheld_cases(self, scope):
        old = [changed(case, date="1990", collection="old") for case in accidents(60)]
        later = [changed(case, date="2010") for case in accidents(60, 1)]
        target = accident("new", "Fire", {"Ship type": "Oil tanker"})
        alone, withheld = (Retriever(cases).retrieve(target, **scope) for cases in (old, old + later))
        assert withheld.scenarios == pytest.approx(alone.scenarios)

    def test_a_pin_holds_in_every_scope_until_it_is_removed(self):
        retriever = Retriever(storms(100))
        retriever.retrieve(MIDDLING, where="crowd>20")
        assert retriever.tune("typhoon", {"GUSTS": 0}).weights["gusts"] == 0
        calm, wild = (retriever.retrieve(storm("new", {"gusts": g, "crowd": 99}), where="crowd>20") for g in (20, 70))
        assert calm.outcomes == wild.outcomes
        assert with_fits(storms(300), retriever).fit("typhoon").pins == {"gusts": 0}
        assert retriever.tune("typhoon", {"gusts": None}).weights["gusts"] > 0.2

    @pytest.mark.parametrize(("pins", "message"), [({"gust": 0.5}, "did you mean 'gusts'"), ({"gusts": 2}, "0 and 1")])
    def test_a_wrong_pin(self, coast, pins, message):
        with pytest.raises(UsageError, match=message):
            coast.tune("typhoon", pins)

    def test_answering_from_a_stored_fit_needs_no_scipy(self, coast):
        script = (
            "import json, sys; from casegraph import Case, Retriever; from casegraph.graph.results.fits import Fit;"
            "fit, *cases = json.load(sys.stdin); cases = list(map(Case.model_validate, cases));"
            "retriever = Retriever(cases); retriever.fits['typhoon', ''] = Fit.model_validate(fit);"
            "retriever.retrieve(cases[0]); print('scipy' in sys.modules)"
        )
        given = json.dumps([coast.fit("typhoon").model_dump(), *(case.to_dict() for case in storms(400))])
        done = subprocess.run([sys.executable, "-c", script], input=given, capture_output=True, text=True, check=True)
        assert done.stdout.strip() == "False"
