"""Evaluation, on invented cases."""

import random
from dataclasses import replace

import numpy as np
import pytest

from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.graph.model.case import Case
from casegraph.retrieval.evaluation import run
from casegraph.retrieval.evaluation.duplicates import event_groups
from casegraph.retrieval.evaluation.run import evaluate
from casegraph.retrieval.evaluation.scores import Bootstrap, score_outcomes, score_scenarios
from casegraph.retrieval.evaluation.targets import Targets
from casegraph.retrieval.methods import METHODS
from casegraph.retrieval.retriever import Retriever


def part(reference, acts_on=(), **attributes):
    role, name = reference.split("/")
    attributes = {name.replace("_", " "): value for name, value in attributes.items()}
    return {"role": role, "name": name, "attributes": attributes, "acts_on": list(acts_on)}


def accident(id, objects, *scenarios, **fields):
    scenarios = [{"type": own} if isinstance(own, str) else own for own in scenarios]
    return Case(id=id, kind="accident", objects=objects, scenarios=scenarios, **fields)


def accidents(count, loss=lambda tonnage, draw: draw < (0.9 if tonnage < 3000 else 0.1), prefix="a", **fields):
    """Small ships are lost. The dead are known only afterwards, and give the loss away."""
    rng, cases = random.Random(prefix), []
    for number in range(count):
        kind, tonnage = rng.choice(["Fire", "Grounding"]), rng.uniform(100, 8000)
        later = ["Total Loss"] * loss(tonnage, rng.random()) + ["Listing"] * (rng.random() < 0.2)
        objects = [
            part("hazard/Initial event", Event_kind=kind),
            part(
                "vulnerable/Vessel", Gross_tonnage=tonnage, Claim="Total Loss" in later if "claims" in prefix else None
            ),
            part("vulnerable/Crew", Number_of_deaths=3 * ("Total Loss" in later)),
        ]
        first = {"type": "Vessel Fire" if kind == "Fire" else kind, "leads_to": later}
        date = f"{2000 + number % 20}-{1 + number % 12:02}-{1 + number % 28:02}"
        cases.append(accident(f"{prefix}{number}", objects, first, *later, date=date, **fields))
    return cases


def by_chance(tonnage, draw):
    return draw < 0.4


def storms(count):
    rng = random.Random(1)
    return [
        Case(
            id=f"s{number}",
            kind="typhoon",
            attributes={"Maximum wind speed": (wind := rng.uniform(20, 60)), "Central pressure": rng.uniform(900, 990)},
            outcomes={"Deaths": round(10 ** (wind / 15 + rng.gauss(0, 0.3)))},
        )
        for number in range(count)
    ]


def copies(cases):
    return [case.model_copy(update={"id": f"copy of {case.id}", "collection": "other"}) for case in cases]


def targets_of(*cases):
    return Targets(Retriever(cases).precedents(cases[0].kind))


def test_a_target_shows_nothing_that_came_later():
    objects = [
        part("hazard/Initial event", ["vulnerable/Vessel", "hazard/Pollutant"], Event_kind="Collision"),
        part("vulnerable/Vessel", Gross_tonnage=500, Extent_of_loss=5, Ship_name="Invented"),
        part("vulnerable/Crew", Number_of_deaths=2),
        part("hazard/Pollutant", Quantity=3),
        part("hazard/Open flame", Severity_of_fire=4),
        part("mitigation/Tug", Quantity=2),
        part("hazard/Ice"),
    ]
    fire = {"type": "Vessel Fire", "objects": [part("vulnerable/Vessel", Length=90), part("hazard/Smoke")]}
    stored = accident("a", objects, "Vessel Collision", fire, severity="Major", response="Towed", ruled_out=["Listing"])
    known = [
        part("hazard/Initial event", ["vulnerable/Vessel"], Event_kind="Collision"),
        part("vulnerable/Vessel", Gross_tonnage=500),
        part("hazard/Ice"),
    ]
    assert targets_of(stored).case(0) == accident("a", known)


def test_without_shared_objects_the_first_scenario_is_given_and_not_scored():
    def chain(id, first, then):
        later = {"type": then, "objects": [part("hazard/Smoke", depth=2)]}
        return accident(id, [], later, {"type": first, "leads_to": [then], "objects": [part("hazard/Rock", depth=1)]})

    targets = targets_of(chain("a", "Contact", "Listing"), chain("b", "Listing", "Contact"), chain("c", "S5", "S6"))
    assert targets.case(0) == accident("a", [part("hazard/Rock", depth=1)], "Contact")
    names, truth = targets.truth
    assert np.isnan(truth[0, names.index("Contact")])
    assert truth[1, names.index("Contact")] == 1


def test_a_typhoon_shows_no_outcome():
    storm = Case(id="a", kind="typhoon", attributes={"Deaths": 4, "Wind force": 12}, outcomes={"Rainfall": 9})
    assert targets_of(storm).case(0) == Case(id="a", kind="typhoon", attributes={"Wind force": 12})


def test_only_what_is_recorded_and_not_restated_is_scored():
    cases = [*accidents(30), *accidents(10, lambda *_: False, "u", unrecorded=["Total Loss"])]
    scenarios = evaluate(Retriever(cases), "accident", "base-rates").overall["base-rates"].scenarios
    assert {name: own.scored for name, own in scenarios.items()} == {"Listing": 40, "Total Loss": 30}


def test_records_of_one_event_and_evident_repeats_are_grouped_but_look_alikes_are_not():
    def ship(id, **facts):
        return accident(id, [part("vulnerable/Vessel", **facts)], "Contact", date="2020-01-02")

    rare = [ship(f"r{n}", Length=n // 2, Draught=n // 2) for n in range(8)]
    same_ship = [ship(f"s{n}", IMO_number="9074729", Length=50 + n) for n in range(2)]
    alike = [ship(f"l{n}", Ship_type="Tug") for n in range(5)]
    groups = event_groups(targets_of(*rare, *same_ship, *alike), [])
    assert groups.tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9]


@pytest.mark.parametrize("scheme", ["leave-one-out", "k-fold", "by-date"])
def test_no_fit_or_precedent_has_seen_the_target_or_its_copy(scheme, monkeypatch):
    """Each answer is watched, along with the cases from which its fit was made."""
    fitted_on, asked, fit_base, method = {}, [], run.fit_base, METHODS["cascade"]

    def watched_fit(precedents, *arguments):
        fit = fit_base(precedents, *arguments)
        fitted_on[fit.id] = precedents.columns.fields
        return fit

    monkeypatch.setattr(run, "fit_base", watched_fit)
    monkeypatch.setitem(METHODS, "cascade", replace(method, answer=lambda q: asked.append(q) or method.answer(q)))
    cases = accidents(20)
    retriever = Retriever(cases + copies(cases))
    evaluation = evaluate(retriever, "accident", "cascade", scheme=scheme, folds=3)
    assert (evaluation.duplicates, len(asked), retriever.fits) == (20, 20 if scheme == "by-date" else 40, {})
    for query in asked:
        fields, fitted = query.precedents.columns.fields, fitted_on[query.fit.id]
        serving = np.array(fields["id"])[query.allowed].tolist()
        assert query.target.id.removeprefix("copy of ") not in {
            i.removeprefix("copy of ") for i in serving + fitted["id"]
        }
        if scheme == "by-date":
            assert max(fields["date"] + fitted["date"]) < query.target.date
        if scheme == "leave-one-out":
            assert len(serving) == 38


def skill(cases, **options):
    return evaluate(Retriever(cases), "accident", "cascade", folds=3, **options).overall["cascade"].all_scenarios.skill


def test_a_real_signal_gives_skill():
    assert skill(accidents(150)).low > 0.1


def test_noise_gives_no_skill_despite_hindsight_and_copies():
    cases = accidents(120, by_chance)
    assert skill(cases + copies(cases)).value < 0.05


def test_a_users_own_hindsight_can_be_hidden():
    cases = accidents(120, by_chance, "claims")
    assert skill(cases, hide=["claim"]).value < 0.05 < 0.3 < skill(cases).value


@pytest.mark.parametrize(
    ("method", "thresholds"),
    [
        ("cascade-paper", {"scenario_threshold": 0.45, "case_threshold": 0.85}),
        ("cascade-mean", {"scenario_threshold": 0.41, "case_threshold": 0.78}),
        ("hierarchical", {"hazard_threshold": 0.16, "vulnerable_threshold": 0.09}),
    ],
)
def test_the_grid_agrees_with_plain_retrieval(method, thresholds):
    rng = random.Random(2)
    cases = [
        accident(
            str(number),
            [
                part(f"{role}/{name}", **{rng.choice("xy"): rng.randint(1, 9), "z": rng.randint(1, 9)})
                for role in ("hazard", "vulnerable")
                for name in rng.sample("ABC", 2)
            ],
            *rng.sample("PQRSTUVW", rng.randint(1, 3)),
        )
        for number in range(14)
    ]
    counts = []
    for case in cases:
        target, true = case.model_copy(update={"scenarios": []}), {scenario.type for scenario in case.scenarios}
        result = Retriever(c for c in cases if c is not case).retrieve(target, method=method, top=20, **thresholds)
        passing = [
            s for match in result.matches for s in match.scenarios if s.scenario_check and s.case_check is not False
        ]
        counts.append([len(true), len(result.predicted), len(true & set(result.predicted)), len(passing)])
    nts, nrs, nrts, nrso = np.mean(counts, axis=0)
    assert 0 < nrs < 7

    paper = evaluate(Retriever(cases), "accident", method, **thresholds).overall[method].paper
    expected = [nts, nrs, nrts, nrso, nrs / nts, nrts / nts, nrts / nrso, nrs * nrts / nts**2]
    assert list(paper.to_dict().values()) == pytest.approx(expected)
    study = evaluate(Retriever(cases), "accident", method).overall[method].study
    row, column = (study.thresholds[name].index(value) for name, value in thresholds.items())
    assert study.grids["re"][row][column] == pytest.approx(paper.re)
    assert study.grids["jpi_central"][row][column] == pytest.approx(1 - abs(1 - paper.jpi))
    assert 1 - abs(1 - study.optimum.jpi) == pytest.approx(np.max(study.grids["jpi_central"]))


def test_scenario_figures_by_hand():
    truth = np.array([[1, 0], [0, np.nan], [1, 1]])
    probabilities = np.array([[0.8, 0.8], [0.2, 0.9], [1, 0.2]])
    rates = np.full((3, 2), 0.5)
    figures, curve = score_scenarios(truth, probabilities, probabilities > 0.1, rates, Bootstrap(np.arange(3), 0))
    assert [figures.precision.value, figures.recall.value, figures.f1.value] == pytest.approx([0.6, 1, 0.75])
    assert [figures.brier.value, figures.skill.value] == pytest.approx([1.36 / 5, 1 - 1.36 / 1.25])
    assert figures.calibration_error.value == pytest.approx((0.6 + 0.6) / 5)
    assert [(b.forecast, b.observed, b.count) for b in curve] == [(0.2, 0.5, 2), (0.8, 0.5, 2), (1, 1, 1)]


def test_outcome_figures_by_hand():
    truth = np.array([[99.0], [0], [999], [np.nan]])
    said = np.array([[99, 9, 99], [9, 9, 99], [np.nan] * 3, [1, 1, 1]]).T[..., None]
    typical = np.array([[9.0, 0, 99]] * 4).T[..., None]
    figures = score_outcomes(truth, said, typical, Bootstrap(np.arange(4), 0))
    assert [figures.skill.value, figures.coverage.value, figures.width.value] == pytest.approx([1 / 6, 1 / 3, 2 / 3])


def test_copies_do_not_narrow_an_interval():
    truth = np.array([[1.0], [0]] * 50)

    def interval(times):
        said, bootstrap = np.ones((100 * times, 1)), Bootstrap(np.tile(np.arange(100), times), 0)
        precision = score_scenarios(np.tile(truth, (times, 1)), said, said > 0, said / 2, bootstrap)[0].precision
        return precision.low, precision.high

    assert interval(3) == interval(1) == pytest.approx((0.4, 0.6), abs=0.015)


def test_typhoon_methods_side_by_side():
    progress = []
    evaluation = evaluate(Retriever(storms(60)), "typhoon", folds=3, progress=lambda *step: progress.append(step))
    gc, rates = evaluation.overall["gc"], evaluation.overall["base-rates"]
    assert gc.all_outcomes.skill.low > 0.5
    assert 0.65 < gc.all_outcomes.coverage.value < 0.95
    assert (rates.all_outcomes.skill.value, rates.all_outcomes.width.value) == pytest.approx((0, 1))
    assert next(iter(evaluation.weights["gc"])) == "Maximum wind speed"
    assert progress == [(done, 60) for done in range(61)]


def test_pins_hold_in_every_fold():
    retriever = Retriever(storms(30))
    retriever.tune("typhoon", {"Maximum wind speed": 0})
    assert evaluate(retriever, "typhoon", "gc", folds=2).weights["gc"]["Maximum wind speed"] == 0


def test_the_result_does_not_depend_on_the_order_of_the_base():
    cases, options = accidents(60), {"methods": ["cascade-paper", "base-rates"], "sample": 25, "folds": 3}
    first = evaluate(Retriever(cases), "accident", **options)
    assert first.overall == evaluate(Retriever(cases[::-1]), "accident", **options).overall
    assert first.overall != evaluate(Retriever(cases), "accident", seed=1, **options).overall
    assert "25 of 60" in first.notes[0]


def test_each_collection_is_held_to_its_own_base_rates():
    grave = accidents(80, lambda _, draw: draw < 0.9, collection="grave")
    minor = accidents(20, lambda _, draw: draw < 0.1, "m", collection="minor")
    evaluation = evaluate(Retriever(grave + minor), "accident", "base-rates", by_collection=True, sample=40)
    assert (evaluation.overall.targets, evaluation.collections["minor"].targets) == (40, 20)
    assert evaluation.overall["base-rates"].all_scenarios.skill.value == pytest.approx(0)
    assert evaluation.collections["minor"]["base-rates"].scenarios["Total Loss"].skill.value < -1


def test_filters_narrow_targets_and_precedents():
    evaluation = evaluate(Retriever(accidents(40)), "accident", "base-rates", before="2010")
    assert (evaluation.cases, evaluation.overall.targets, evaluation.scope) == (20, 20, "date<2010")


def test_a_given_target_is_not_its_own_precedent():
    cases = storms(10)
    edited = cases[0].model_copy(update={"attributes": cases[0].attributes | {"Wind force": 9}})
    scores = evaluate(Retriever(cases), "typhoon", "ao", targets=[edited]).overall["ao"]
    assert scores.deviations.match == Retriever(cases[1:]).retrieve(edited, method="ao").matches[0].id


def test_a_refused_target_is_counted_and_not_dropped():
    odd = Case(id="odd", kind="typhoon", attributes={"hue": 1}, outcomes={"Deaths": 1})
    evaluation = evaluate(Retriever([*storms(9), odd]), "typhoon", "ao")
    assert (evaluation.overall["ao"].unanswered, evaluation.overall["ao"].all_outcomes.scored) == (1, 10)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["cascade"]}, "not a method for typhoons"),
        ({"scheme": "random"}, "not a scheme"),
        ({"folds": 1}, "between 2 and 100"),
        ({"sample": -1}, "0 or more"),
        ({"scheme": "by-date"}, "needs dates"),
        ({"since": "May"}, "not an ISO date"),
        ({"hide": ["hue"]}, "cannot hide 'hue'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(UsageError, match=message):
        evaluate(Retriever(storms(5)), "typhoon", **options)


def test_a_base_too_small_to_evaluate():
    with pytest.raises(CasegraphError, match="at least two"):
        evaluate(Retriever(storms(1)), "typhoon")
    assert evaluate(Retriever(storms(2)), "typhoon").overall.targets == 2
