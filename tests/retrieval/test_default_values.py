"""Whatever mixture of values a base holds, the default methods give a sound answer or a clear refusal."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Case
from casegraph.retrieval.retriever import Retriever

values = st.sampled_from(
    [
        *(0, 3, -2.5, 1e18, True, [1, 5], {"low": 2}, {"low": 1, "high": 9}),
        *("Typhoon", "Tanker", "Oil tanker", "odd", ["odd", "Tanker"], {"terms": {"Typhoon": 0.5, "TS": 0.5}}),
    ]
)
attributes = st.dictionaries(st.sampled_from(["Grade", "Ship type", "Number of deaths", "size"]), values, max_size=3)
objects = st.lists(
    st.fixed_dictionaries({"role": st.just("hazard"), "name": st.sampled_from("AB"), "attributes": attributes}),
    unique_by=lambda member: member["name"],
)
scenarios = st.lists(
    st.fixed_dictionaries({"type": st.sampled_from(["Grounding", "Listing", "Other"]), "objects": objects}),
    unique_by=lambda scenario: scenario["type"],
)
FIELDS = {
    "typhoon": {"attributes": attributes, "outcomes": st.dictionaries(st.sampled_from(["Deaths", "cost"]), values)},
    "accident": {"objects": objects, "scenarios": scenarios, "unrecorded": st.sampled_from([[], ["*"]])},
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", FIELDS)
@settings(max_examples=60, deadline=None, derandomize=True)
@given(data=st.data())
def test_any_base(kind, data):
    first, *rest = data.draw(st.lists(st.fixed_dictionaries(FIELDS[kind]), min_size=2, max_size=12))
    rest *= data.draw(st.sampled_from([1, 5]))
    base = Retriever(Case(id=str(number), kind=kind, **fields) for number, fields in enumerate(rest))
    try:
        result = base.retrieve(Case(id="target", kind=kind, **first))
    except InputError as error:
        assert "nothing to compare" in str(error)
        return
    scores = [match.score for match in result.matches]
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= number <= 1 for number in [*scores, *(result.scenarios or {}).values()])
    assert all(outcome.low <= outcome.estimate <= outcome.high for outcome in (result.outcomes or {}).values())
    assert "null" not in result.to_json()
