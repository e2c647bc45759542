from importlib.resources import files

import pytest

from casegraph.graph.model.case import ROLES, Case
from casegraph.graph.model.values import Distribution, Interval
from casegraph.graph.vocabulary import builtin_vocabulary


@pytest.fixture(scope="module")
def accidents():
    lines = (files("casegraph") / "examples" / "accidents.jsonl").read_text(encoding="utf-8").splitlines()
    return [Case.model_validate_json(line) for line in lines]


def test_each_example_is_complete_and_labelled_as_invented(accidents):
    for case in accidents:
        assert case.invented and case.name.endswith("(invented)")
        assert all([case.date, case.place, case.position, case.summary, case.response, case.lessons])
        assert {member.role for _, member in case.all_objects()} == set(ROLES)


def test_the_examples_cover_every_scenario_and_value_type(accidents):
    scenarios = {scenario.type for case in accidents for scenario in case.scenarios}
    values = [value for case in accidents for _, member in case.all_objects() for value in member.attributes.values()]

    assert scenarios == {scenario.name for scenario in builtin_vocabulary().scenarios}
    assert set(map(type, values)) == {bool, int, float, str, list, Interval, Distribution}
    assert {type(value[0]) for value in values if isinstance(value, list)} == {str, int, float}
