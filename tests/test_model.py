import pytest
from pydantic import ValidationError

from casegraph import Case, InputError
from casegraph.graph.model.case import problems_in
from casegraph.graph.vocabulary import builtin_vocabulary

VESSEL = {"role": "vulnerable", "name": "Vessel"}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"kind": "typhoon", "attributes": {"x": {"low": 3, "high": 1}}}, "attributes.x: low (3) is above high (1)"),
        ({"kind": "typhoon", "attributes": {"x": float("nan")}}, "attributes.x: a number must be finite"),
        ({"kind": "typhoon", "attributes": {"x": [1, "a"]}}, "only numbers or only texts"),
        ({"kind": "typhoon", "attributes": {"x": {"terms": {"a": 0.2}}}}, "must sum to 1, not 0.2"),
        ({"kind": "typhoon", "attributes": {"Wind": 1, "wind": 2}}, "'wind' is given twice"),
        ({"kind": "typhoon", "attributes": {"Wind": 1, "Wind ": 2}}, "given twice"),
        ({"kind": "typhoon", "atributes": {"x": 1}}, "atributes: no such field"),
        ({"kind": "typhoon", "date": "2024-02-30"}, "date: day"),
        ({"kind": "typhoon", "objects": [VESSEL]}, "a typhoon has attributes and outcomes"),
        ({"kind": "accident", "objects": [VESSEL | {"role": "boat"}]}, "objects[0].role"),
        ({"kind": "accident", "objects": [VESSEL, VESSEL]}, "'vulnerable/Vessel' is given twice"),
        ({"kind": "accident", "objects": [VESSEL | {"acts_on": ["Crew"]}]}, "objects[0].acts_on: 'Crew'"),
        ({"kind": "accident", "scenarios": [{"type": "A", "leads_to": ["B"]}]}, "scenarios[0].leads_to: 'B'"),
        ({"kind": "accident", "scenarios": [{"type": "A"}], "ruled_out": ["a"]}, "stands twice"),
    ],
)
def test_an_invalid_case_names_its_field(fields, message):
    with pytest.raises(ValidationError) as caught:
        Case(id="1", **fields)
    assert message in "\n".join(map(str, problems_in(caught.value)))


def test_an_unknown_value_is_absent_and_zero_is_not():
    case = Case(id=7, kind="Typhoon", name=None, attributes={"a": None, "b": " ", "c": [], "d": 0, "e": False})
    assert case.to_dict() == {"id": "7", "kind": "typhoon", "attributes": {"d": 0, "e": False}}


def test_the_digest_follows_content_alone():
    def digest(attributes, file):
        return Case(id="1", kind="typhoon", attributes=attributes, source={"file": file}).digest()

    assert digest({"a": 1, "b": [2, 2.5]}, "x.csv") == digest({"b": [2.0, 2.5], "a": 1.0}, "y.csv")
    assert digest({"a": 1}, "x.csv") != digest({"a": True}, "x.csv")


def test_different_parts_never_give_one_key():
    assert Case(id="b/c", kind="typhoon", collection="a").key != Case(id="c", kind="typhoon", collection="a/b").key


def test_aliases_give_way_to_known_names_and_other_names_stay():
    member = {"role": "hazard", "name": "damage", "attributes": {"DAMAGE CAUSE": "fire", "Wave heigth": 2}}
    case = Case(
        id="1", kind="accident", scenarios=[{"type": "S2", "leads_to": ["s3"], "objects": [member]}, {"type": "S3"}]
    )
    first, _ = builtin_vocabulary().normalise(case).scenarios
    assert (first.type, first.leads_to, first.objects[0].name) == ("Hull Rupture", ["Hull Flooding"], "Damage")
    assert first.objects[0].attributes == {"Cause of damage": "fire", "Wave heigth": 2}


def test_two_aliases_of_one_name_are_an_error():
    with pytest.raises(InputError, match="'Deaths' is given twice"):
        builtin_vocabulary().normalise(Case(id="1", kind="typhoon", outcomes={"Deaths": 1, "Number of deaths": 2}))


def test_an_exported_line_is_a_case():
    line = {"id": "1", "kind": "accident", "name": "Alba"}
    assert Case(**line, as_loaded=line | {"name": "Abla"}) == Case(**line)


def test_factors_take_the_vocabularys_names_and_denials_keep_their_quotations():
    case = Case(id="1", kind="accident", factors=[{"type": "ppe"}], ruled_out=["S2"], evidence={"S2": {"quote": "No."}})
    case = builtin_vocabulary().normalise(case)
    assert (case.factors[0].type, case.evidence["Hull Rupture"].quote) == ("Protective equipment", "No.")
