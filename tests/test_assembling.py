import pytest

from casegraph.graph.model.assembling import assemble, implied_by, revised
from casegraph.graph.model.case import Case, Quotation
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING, Thresholds
from casegraph.graph.model.statements import Statement, Toll, in_chain, said
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.graph.vocabulary.chains import chains_in

GENERAL, MAJOR = CASUALTY_SCENARIOS


@pytest.mark.parametrize(
    ("tolls", "happened", "unrecorded"),
    [
        ([Toll("dead", 2)], [GENERAL], []),
        ([Toll("dead", 2), Toll("missing", 1)], [MISSING, MAJOR], []),
        ([Toll("dead")], [GENERAL], [MAJOR]),
        ([Toll("dead or missing", least=24)], [MAJOR], []),
        ([Toll("dead or missing"), Toll("dead", 1)], [GENERAL], []),
        ([Toll("casualties"), Toll("dead", 0)], [GENERAL], [MAJOR]),
        ([Toll("seriously injured", 10)], [MAJOR], []),
        ([Toll("dead", 0), Toll("spilt", 0)], [], []),
        ([Toll("spilt", 5000)], [LEAKAGE_SCENARIOS[1]], []),
    ],
)
def test_tolls_become_scenarios(tolls, happened, unrecorded):
    assembled = assemble(implied_by(tolls, Thresholds()))
    assert ([s.type for s in assembled.scenarios], assembled.ruled_out) == (happened, [])
    assert assembled.unrecorded == unrecorded


def test_a_new_grade_takes_over_the_links_and_the_quotation():
    words = Quotation(quote="A man died.")
    told = [*in_chain(["Grounding", GENERAL]), Statement(GENERAL, evidence=words)]
    grounding, casualties = assemble(told + implied_by([Toll("dead", 5)], Thresholds())).scenarios
    assert (grounding.leads_to, casualties.type, casualties.evidence) == ([MAJOR], MAJOR, words)


def test_a_scenario_that_goes_leaves_its_objects_in_the_case():
    flame = {"role": "hazard", "name": "Open flame"}
    case = Case(id="1", kind="accident", scenarios=[{"type": "Vessel Fire", "objects": [flame]}])
    after = revised(case, said("denied", "vessel fire"))
    assert (after.scenarios, after.ruled_out, after.to_dict()["objects"]) == ([], ["Vessel Fire"], [flame])


@pytest.mark.parametrize("arrow", [">", "->", "=>", "-->", "→", "⇒"])
def test_every_arrow_makes_a_chain(arrow):
    assert chains_in(builtin_vocabulary(), f"Grounding {arrow} Hull Flooding") == [["Grounding", "Hull Flooding"]]
