import pytest
from hypothesis import given
from hypothesis import strategies as st

from casegraph.graph.vocabulary import AttributeType, builtin_vocabulary
from casegraph.loaders.parsing.terms import match_term


def attribute(name):
    return builtin_vocabulary().attribute("accident", name)


@pytest.mark.parametrize(
    ("name", "text", "term"),
    [
        ("Ship type", "PASSENGER/RORO CARGO/FERRY", "Ro-ro passenger ship"),
        ("Ship type", "Other dry cargo (livestock carriers, barges)", "Cargo ship"),
        ("Ship type", "Scallop dredgers", "Fishing vessel"),
        ("Ship type", "沿海散货船", "Bulk carrier"),
        ("Ship type", "Coracle", None),
        ("Cargo type", "Solid bulk - 40,000 t of iron ore fines", "Ore"),
        ("Cargo type", "No dangerous goods", None),
        ("Event kind", "Fatal man-over-board", "Person overboard"),
        ("Event kind", "OCUPATIONAL ACCIDENT", "Occupational accident"),
        ("Event kind", "Collision with fixed objects", "Contact"),
        ("Event kind", "Near-collision", "Near miss"),
        ("Event kind", "Lifting gear", None),
    ],
)
def test_free_spellings(name, text, term):
    assert match_term(attribute(name), text) == term


@pytest.mark.parametrize("text", ["Chemical/Products Tanker", "LPG tanker", "VLCC", "Wine tankers", "成品油船"])
def test_every_kind_of_tanker_is_a_tanker(text):
    ship_type = attribute("Ship type")
    assert ship_type.lineage(match_term(ship_type, text))[-1] == "Tanker"


@pytest.mark.parametrize("name", ["Ship type", "Cargo type", "Event kind", "Waters"])
def test_no_spelling_belongs_to_two_terms(name):
    for term in attribute(name).terms:
        assert {match_term(attribute(name), f"{text}.") for text in (term.name, *term.aliases)} == {term.name}


def test_a_users_terms_count():
    assert match_term(attribute("Ship type"), "Old coracle") is None
    own = AttributeType(name="Ship type", kind="accident", terms=[{"name": "Coracle"}])
    assert match_term(own, "Old coracle") == "Coracle"


@given(st.text())
def test_any_text_gives_a_term_or_none(text):
    assert match_term(attribute("Event kind"), text) in {None, *(term.name for term in attribute("Event kind").terms)}
