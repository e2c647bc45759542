"""Answers from prose, on an invented base whose accounts alone say what leads to what."""

import math
import random

import numpy as np
import pytest

from casegraph import Case, Retriever, read_text
from casegraph.graph.results.fits import ACCOUNT, Fit
from casegraph.retrieval.evaluation.run import evaluate
from casegraph.retrieval.evidence.fusion import score_ceilings
from casegraph.retrieval.index.terms import opening_of
from casegraph.retrieval.links.neighbours import nearest_cases

HURT, LOSS, FIRE, COLLISION = "General Personnel Casualties", "Total Loss", "Vessel Fire", "Vessel Collision"
STORIES = {  # The opening, its scenarios, and the chance of a casualty and of a loss.
    "boat": ("The lifeboat fell from its davit during a drill.", ["Occupational Accident"], 0.9, 0),
    "rope": ("A mooring line parted and recoiled across the forecastle.", ["Occupational Accident"], 0.6, 0),
    "reef": ("The ship ran aground on a coral reef in a swell.", ["Grounding"], 0.05, 0.85),
    "mud": ("The ship ran aground on soft clay beside the fairway.", ["Grounding"], 0.05, 0.05),
    "bump": ("The tanker collided with a bulk carrier off Singapore at night.", [COLLISION], 0.1, 0.1),
    "blaze": ("The tanker collided with a ferry and caught fire.", [COLLISION, FIRE], 0.6, 0.4),
}
VOYAGES = ["grain for Lisbon", "timber for Hull", "steel for Busan", "salt for Bergen", "paper for Cadiz"]


def accident(id, summary=None, scenarios=(), vessel=None, **fields):
    objects = [{"role": "vulnerable", "name": "Vessel", "attributes": vessel}] if vessel else []
    listed = [{"type": name} if isinstance(name, str) else name for name in scenarios]
    return Case(id=id, kind="accident", summary=summary, scenarios=listed, objects=objects, **fields)


def told(count):
    rng, cases = random.Random(0), []
    for number in range(count):
        opening, scenarios, harm, loss = STORIES[story := list(STORIES)[number % len(STORIES)]]
        hurt, lost = rng.random() < harm, rng.random() < loss
        ending = ["There were no injuries.", "One man died."][hurt] + " She was declared a total loss." * lost
        summary = f"On a voyage with a cargo of {rng.choice(VOYAGES)}, all was as usual. {opening} {ending}"
        vessel = {"Ship type": rng.choice(["Tanker", "Bulk carrier"]), "Gross tonnage": rng.randrange(500, 9000)}
        cases.append(accident(f"{story}{number}", summary, [*scenarios, *[HURT] * hurt, *[LOSS] * lost], vessel))
    return cases


@pytest.fixture(scope="module")
def fleet():
    return Retriever(told(360))


def ask(retriever, text, **options):
    return retriever.retrieve(accident("new", text), **options)


def stories(result):
    return {match.id.rstrip("0123456789") for match in result.matches}


@pytest.mark.parametrize(
    ("text", "story"),
    [
        ("Lifeboat dropped in an exercise", "boat"),
        ("Hawser snapped and whipped back on the foredeck", "rope"),
        ("救生艇演习时坠落", "boat"),
        ("Stuck fast on the coral", "reef"),
        ("Tanker hit by a bulker in the dark, no fire or smoke", "bump"),
        ("Tanker hit by a bulker in the dark, risk of fire", "bump"),
    ],
)
def test_other_words_and_chinese_find_the_story(fleet, text, story):
    assert stories(ask(fleet, text)) == {story}


def test_a_chinese_account_is_found_by_its_pairs_of_characters():
    accounts = {"a": "该轮在珠江口等候泊位", "b": "船员清理蟹笼时受伤", "c": "The ship waited for a berth."}
    base = Retriever(accident(id, text, ["Contact"]) for id, text in accounts.items())
    best = ask(base, "珠江口等候").matches[0]
    assert (best.id, best.passage) == ("a", accounts["a"])


def test_words_move_the_chances_and_the_factors_multiply_out(fleet):
    reef, clay = (fleet.retrieve(read_text(f"Tanker aground on {ground}")) for ground in ("a coral reef", "soft clay"))
    assert reef.scenarios[LOSS] > 0.7 and clay.scenarios[LOSS] < 0.15
    support, chance = reef.support[LOSS], reef.scenarios[LOSS]
    assert support.corrections["“coral”"] > 1 > clay.support[LOSS].corrections["“clay”"]
    odds = support.vote / (1 - support.vote) * math.prod(support.corrections.values()) * support.calibration
    assert odds == pytest.approx(chance / (1 - chance))


def test_not_yet_is_not_never(fleet):
    plain, so_far = (fleet.retrieve(read_text(f"Lifeboat fell{more}")) for more in ("", ", no injuries so far"))
    assert so_far.scenarios[HURT] == pytest.approx(plain.scenarios[HURT], abs=0.05)
    assert so_far.scenarios[HURT] > 0.6


def test_a_precedent_shows_its_ship_and_the_passage_that_matched(fleet):
    match = ask(fleet, "Lifeboat dropped in an exercise").matches[0]
    assert match.passage.startswith(STORIES["boat"][0])
    assert [(part.name, part.contribution) for part in match.parts] == [(ACCOUNT, pytest.approx(match.score))]
    assert match.words == ["lifeboat", "fell", "drill"]
    assert match.ship_type in ("Tanker", "Bulk carrier") and 500 <= match.tonnage < 9000


def test_a_passage_of_a_long_account_is_short_and_holds_the_words():
    account = "the sea was calm " * 300 + "when the pilot ladder parted " + "and the sea was calm " * 300
    (match,) = ask(Retriever([accident("a", account, ["Contact"])]), "Pilot ladder parted").matches
    assert "pilot ladder parted" in match.passage and len(match.passage) < 410


def test_more_detail_gives_no_worse_precedents(fleet):
    sitrep = """SAR SITREP ONE FROM MRCC SINGAPORE
        A. IDENTITY OF CASUALTY: MT OCEAN STAR
        C. SITUATION: Tanker on fire after a collision
        G. DESCRIPTION OF CASUALTY: 4,000 GT, bound for Lisbon
        H. WEATHER ON SCENE: Night, off Singapore, wind force 4
        J. INITIAL ACTIONS TAKEN: A bulk carrier is standing by"""
    assert stories(fleet.retrieve(read_text(sitrep))) == {"blaze"}


def test_with_no_event_read_the_precedents_suggest_one(fleet):
    result = ask(fleet, "Stopped on soft clay")
    assert result.warnings[0].startswith("No event was read")
    assert [(event.name, len(event.cases)) for event in result.suggested] == [("Grounding", 10)]
    assert fleet.retrieve(read_text("Aground on soft clay")).suggested is None


@pytest.mark.parametrize(
    "text", ["Bees are swarming round the radar", "The printer ran short of paper clips and toner", "蜜蜂"]
)
def test_a_report_like_nothing_stored_is_answered_with_no_prediction(fleet, text):
    for base in (fleet, Retriever([accident("a", None, ["Contact"], {"Length": 9})])):
        result = base.retrieve(read_text(text))
        assert (result.scenarios, result.predicted) == ({}, [])
        assert "Nothing in the base is like" in result.warnings[0]


def test_a_stored_fit_gives_the_same_answer_and_a_new_word_counts_at_once(fleet):
    more = Retriever([*told(360), accident("whale", "A whale breached onto the deck.", ["Contact"])])
    more.fits = {("accident", ""): Fit.model_validate_json(fleet.fit("accident").model_dump_json())}
    assert ask(more, "Coral reef").scenarios[LOSS] == pytest.approx(ask(fleet, "Coral reef").scenarios[LOSS], abs=0.01)
    result = ask(more, "Whale")
    assert (result.matches[0].id, result.model) == ("whale", fleet.fit("accident").id)


def test_prose_can_be_pinned_out():
    retriever = Retriever(told(60))
    assert retriever.tune("accident", {ACCOUNT: 0}).wording is None
    said = [retriever.retrieve(accident("new", text, ["Grounding"])).scenarios for text in ("Coral reef", "Soft clay")]
    assert said[0] == said[1]


def test_the_order_of_the_cases_does_not_count():
    assert Retriever(told(72)).fit("accident") == Retriever(told(72)[::-1]).fit("accident")


def test_no_link_scores_above_its_ceiling(fleet):
    precedents, fit, rows = fleet.precedents("accident"), fleet.fit("accident"), np.arange(30)
    scores = nearest_cases(precedents, fit, rows, 1, np.array([40, 41]))[1][:, 0]
    assert (scores <= score_ceilings(precedents, fit, np.array([40, 41]))[rows] + 1e-9).all()


@pytest.mark.parametrize(
    ("account", "opening"),
    [
        ("The ferry struck a rock and sank with the loss of 40 lives.", "The ferry struck a rock"),
        ("Two men died when the hatch fell.", "Two men"),
        ("渔船在雾中与货轮碰撞，3人死亡。", "渔船在雾中与货轮碰撞，3人"),
        ("A fire broke out.", "A fire broke out."),
    ],
)
def test_an_opening_stops_before_the_ending(account, opening):
    assert opening_of(account) == opening


def test_an_evaluation_uses_openings_and_never_endings():
    def skill(cases, **options):
        scores = evaluate(Retriever(cases), "accident", "cascade", folds=2, sample=70, seed=1, **options).overall[
            "cascade"
        ]
        assert "Grounding" not in scores.scenarios or options  # It is told, so not foreseen.
        return scores.scenarios[LOSS].skill.value

    assert skill(told(180)) > 0.25 > skill(told(180), hide=["summary"])
    alike = [
        c.model_copy(update={"summary": "The ship was in trouble. " + c.summary.split(". ", 2)[2]}) for c in told(180)
    ]
    assert skill(alike, hide=[]) < 0.1


def test_the_answer_cites_what_lay_behind_the_precedents_and_what_was_done():
    def case(id, factors, **fields):
        said = [{"type": name, "quote": f"{name} of {id}", "page": 3} for name in factors]
        return accident(id, "Ran aground.", ["Grounding"], factors=said, source={"file": f"{id}.pdf"}, **fields)

    advice = [{"quote": f"Fit alarm {n}.", "page": n} for n in range(1, 13)]
    cases = [
        case("a", ["Fatigue", "Lookout", "Fatigue"], recommendations=advice),
        case("b", ["Fatigue"], recommendations=[{"quote": "Rest more."}], response="Two tugs refloated her."),
        case("c", []),
    ]
    result = ask(Retriever(cases), "Aground")
    assert [(factor.name, factor.count, factor.of) for factor in result.factors] == [
        ("Fatigue", 2, 2),
        ("Lookout", 1, 2),
    ]
    assert [(c.source, c.quote, c.page) for c in result.factors[1].cases] == [("a.pdf", "Lookout of a", 3)]
    assert [c.quote for c in result.recommendations[:3]] == ["Fit alarm 1.", "Rest more.", "Fit alarm 2."]
    assert [(c.id, c.quote) for c in result.actions] == [("b", "Two tugs refloated her.")]


class TestSense:
    @pytest.mark.parametrize(
        ("known", "order"),
        [
            (["Contact"], ["Contact", "Machinery Failure", "Vessel Capsizing", LOSS]),
            (["Vessel Capsizing"], ["Vessel Capsizing", LOSS]),
            ([LOSS, "Contact"], ["Contact", LOSS]),
        ],
    )
    def test_what_has_happened_comes_first_and_nothing_follows_the_end(self, known, order):
        chain = [LOSS, "Vessel Capsizing", "Machinery Failure", "Contact"]
        scenarios = [{"type": name, "leads_to": chain[n + 1 : n + 2]} for n, name in enumerate(chain)]
        scenarios[3]["leads_to"] = [LOSS, "Vessel Capsizing"]
        base = Retriever(accident(f"a{n}", None, scenarios, {"Length": n + 1}) for n in range(9))
        result = base.retrieve(accident("new", None, known, {"Length": 5}))
        assert result.order == order
        assert not any(step.first == LOSS for step in result.steps)

    @pytest.mark.parametrize("method", [None, "cascade"])
    def test_other_is_no_shared_event(self, method):
        cases = [
            accident(id, None, vessel={"Ship type": ship}).as_precedent() for id, ship in (("a", "Tug"), ("b", "Ferry"))
        ]
        compared = Retriever(cases).compare(*cases, method)
        assert compared.score < 0.5 and not compared.scenarios
        assert "Other" not in [part.name for part in compared.parts or ()]

    def test_a_case_that_matched_on_nothing_is_listed_last(self):
        def ship(id, **vessel):
            return accident(id, None, ["Contact"], {"Ship name": id} | vessel)

        common = [ship(f"c{n}", hull="steel", paint="red", rig="none") for n in range(7)]
        cases = [ship("blank"), *common, ship("partly", hull="steel", paint="tan", rig="ketch")]
        target = accident("new", vessel={"hull": "steel", "paint": "red", "rig": "none"})
        assert [match.id for match in Retriever(cases).retrieve(target).matches[-2:]] == ["partly", "blank"]

    def test_december_is_near_january(self):
        def in_month(month):
            weather = [{"role": "environment", "name": "Environment", "attributes": {"Month": month}}]
            return Case(id=month, kind="accident", objects=weather, scenarios=[{"type": "Contact"}])

        base = Retriever(map(in_month, (1, 2, 6, 12)))
        alike = [base.compare(in_month(1), in_month(m), "cascade").attributes[0].similarity for m in (12, 2, 7)]
        assert alike == pytest.approx([5 / 6, 5 / 6, 0])
