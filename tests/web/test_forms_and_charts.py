"""Forms, charts and briefings, which need no database."""

import re

import pytest

from casegraph import Retriever
from casegraph.base.search import Found, Point
from casegraph.files import EXAMPLES, read, read_text
from casegraph.graph.model.case import Case
from casegraph.graph.model.values import Distribution, Interval
from casegraph.graph.results.answers import Estimate
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.retrieval.methods import METHODS
from casegraph.views.advice import Range
from casegraph.views.briefing import briefing
from casegraph.views.maps import Map
from casegraph.views.text_changes import text_changes
from casegraph.views.wording import amount, chance
from casegraph.web.forms import CaseForm


@pytest.fixture(scope="module")
def retriever(examples):
    return Retriever(examples)


def filled(case, purpose="edit", **changes):
    """The form as a browser sends it: every field, with CRLF line ends."""
    fields = CaseForm(case, builtin_vocabulary(), purpose).fields
    typed = {name: field.initial.replace("\n", "\r\n") for name, field in fields.items()}
    return CaseForm(case, builtin_vocabulary(), purpose, typed | changes)


@pytest.mark.parametrize("purpose", ["ask", "edit", "retain"])
def test_a_form_left_alone_changes_nothing(examples, purpose):
    for case in [*examples, *read(EXAMPLES / "reports", EXAMPLES / "orko.json")]:
        assert filled(case, purpose).case() == case


def test_every_kind_of_value_reads_back_as_the_form_writes_it():
    values = {
        "Grade": Distribution(terms={"Typhoon": 0.7, "Severe Typhoon": 0.3}),
        "Force 7 radius": Interval(low=250, high=380),
        "Force 10 radius": Interval(low=100),
        "Maximum wind speed": 51.125,
        "Population density": 12_000,
        "Wind force": [16, 17],
        "Landfall province": ["Fujian", "Zhejiang"],
    }
    written = CaseForm(Case(id="1", kind="typhoon", attributes=values), builtin_vocabulary(), "ask").group("values")
    typed = {field.name: field.initial for field in written}
    assert filled(Case(id="2", kind="typhoon"), "ask", **typed).case().attributes == values


def test_scenarios_and_their_order_can_be_changed():
    scenarios = [{"type": "Grounding", "leads_to": ["Listing"]}, {"type": "Listing"}, {"type": "Contact"}]
    changes = {"order": "Grounding > Hull Flooding > Listing", "fact:Contact": "no", "fact:Total Loss": "unknown"}
    case = filled(Case(id="1", kind="accident", scenarios=scenarios), **changes).case()
    steps = {scenario.type: scenario.leads_to for scenario in case.scenarios}
    assert steps == {"Grounding": ["Hull Flooding"], "Hull Flooding": ["Listing"], "Listing": []}
    assert (case.ruled_out, case.unrecorded) == (["Contact"], ["Total Loss"])


def test_a_toll_is_never_retained_beside_no_casualties():
    case = filled(read_text("Tanker on fire"), "retain", **{"fact:vulnerable/Crew/Number of deaths": "2"}).case()
    assert "General Personnel Casualties" in [scenario.type for scenario in case.scenarios]


def test_a_change_late_in_a_long_text_is_shown_with_the_words_around_it():
    start = "word " * 50
    shown = text_changes(start + "两艘拖轮 came.", start + "三艘拖轮 came.")
    assert shown == [("kept", "… " + "word " * 8), ("removed", "两"), ("added", "三"), ("kept", "艘拖轮 came.")]


def test_a_dot_astride_the_date_line_is_a_narrow_box():
    found = Found("accident", points=[Point("k", "1", None, "confirmed", True, 10, east) for east in (179.9, -179.8)])
    assert found.box([0, 1]) == "10,179.9,10,-179.8"


def test_figures_claim_no_more_than_is_known():
    assert [chance(p) for p in (0, 0.004, 0.316, 0.999)] == ["<1%", "<1%", "32%", ">99%"]
    assert [amount(n) for n in (0.234, 154_010, 999_999, 5.79e9)] == ["0.23", "150,000", "1 million", "5.8 billion"]
    assert amount(5.3, "person") == "5"


def test_a_range_is_drawn_on_a_logarithmic_axis():
    drawn = Range("Deaths", Estimate(estimate=10, low=0, high=80), None)
    assert drawn.ticks == [("0.0%", "0"), ("33.3%", "1"), ("66.7%", "10"), ("100.0%", "100")]


def test_a_map_keeps_positions_astride_the_date_line_together():
    view = Map([-17.1, -17.1, -17.1], [178, -178.1, -178.1])
    assert view.width == 200 and sorted(spot.cases for spot in view.spots) == [1, 2]
    assert all(view.left < spot.x < view.left + view.width for spot in view.spots)
    starts = [int(x) for x in re.findall(r"M(-?\d+)", view.land)]
    assert any(1770 < x < 1800 for x in starts) and any(1800 <= x < 1820 for x in starts)  # Fiji, on both sides.


@pytest.mark.parametrize(
    ("target", "method", "said", "unsaid"),
    [
        ("mariano-perez-ix.json", "cascade", "Closest precedents that are invented: 10 of 10", "href"),
        ("mariano-perez-ix.json", "cascade-paper", "without saying how likely", "99%"),
        ("ragasa.csv", "gc", "80% range", "href"),
        ("ragasa.csv", "gc-paper", "gives no range", "80% range"),
    ],
)
def test_a_briefing_shows_only_the_uncertainty_that_its_method_has(retriever, target, method, said, unsaid):
    (case,) = read(EXAMPLES / target)
    result = retriever.retrieve(case, method=method, case_threshold=0, scenario_threshold=0)
    body = briefing([(case, result)], builtin_vocabulary()).partition("<body>")[2]
    assert said in body and unsaid not in body


@pytest.mark.parametrize("method", METHODS)
def test_every_methods_result_can_be_drawn(retriever, method):
    (case,) = read(EXAMPLES / ("ragasa.csv" if METHODS[method].kind == "typhoon" else "mariano-perez-ix.json"))
    result = retriever.retrieve(case, method=method)
    page = briefing([(case, result)], builtin_vocabulary())
    assert f"Method {method}" in page and page.count("card precedent") == len(result.matches)
