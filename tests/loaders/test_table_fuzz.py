"""Whatever the input, a parser gives a valid result or a message."""

import csv
import io
import json
import tomllib
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from table_samples import ACCIDENTS, LAYERED, TYPHOONS, read, write

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Case, check_date
from casegraph.graph.model.values import parse_value
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.cells import parse_coordinate, parse_quantity
from casegraph.loaders.parsing.dates import parse_date, parse_time
from casegraph.loaders.tables import suggest_mapping

fuzz = settings(max_examples=100, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
PIECES = [
    *'0123456789.,-–~至<>≥+ :/;%()e万级m°年月日"\n٣²',
    "2024",
    "Mar",
    "pm",
    "kt",
    "TY",
    "Fire",
    "yes",
    "000",
    "ID",
]
cell = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=12)
documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | cell,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from([*Case.model_fields, "low", "terms", "vocabulary", "Deaths"]), inner, max_size=3
        )
    ),
    max_leaves=8,
)


def check_reading(path):
    try:
        reading = read(path, skip_invalid=True)
    except InputError as refusal:  # Nothing in it could be read.
        assert refusal.problems and all(problem.file and str(problem).encode() for problem in refusal.problems)
        return
    assert all(Case.model_validate(case.to_dict()).digest() == case.digest() for case in reading.cases)
    assert all(str(problem).encode() for problem in reading.notices)


@settings(fuzz, max_examples=500)
@given(cell)
def test_cells(text):
    results = []
    for parse in (lambda t: parse_quantity(t, "comma", target="m"), parse_coordinate, parse_time, parse_date):
        with suppress(ValueError):
            results.append((parse, parse(text)))
    for parse, value in results:
        if parse in (parse_date, parse_time):
            assert check_date(value if parse is parse_date else "2024-01-02" + value)
        elif parse is not parse_coordinate:
            assert parse_value(value) == value


@fuzz
@given(st.decimals(0, 10**9, places=2), st.sampled_from([",.", ".,", " ,"]))
def test_formatted_numbers_read_back(number, marks):
    assert parse_quantity(f"{number:,}".translate(str.maketrans(",.", marks)), None) == float(number)


@pytest.mark.parametrize("sample", [TYPHOONS, ACCIDENTS, LAYERED], ids=["typhoons", "accidents", "layered"])
@fuzz
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 11), cell), max_size=4))
def test_tables_with_changed_cells(tmp_path, sample, changes):
    rows = list(csv.reader(io.StringIO(sample)))
    for row, column, text in changes:
        rows[row % len(rows)][column % len(rows[0])] = text
    content = io.StringIO()
    csv.writer(content).writerows(rows)
    check_reading(write(tmp_path, content.getvalue()))


@fuzz
@given(st.lists(st.lists(cell, max_size=4).map(",".join), max_size=4).map("\n".join))
def test_any_table_gets_a_mapping_in_valid_toml(tmp_path, content):
    path = write(tmp_path, content)
    check_reading(path)
    with suppress(InputError):
        assert "columns" in tomllib.loads(suggest_mapping(path, ReadOptions()))


@fuzz
@given(documents)
def test_json(tmp_path, document):
    case = {"id": "1", "kind": "typhoon"} | document if isinstance(document, dict) else document
    check_reading(write(tmp_path, json.dumps(case), "case.json"))


@fuzz
@given(st.binary(max_size=60), st.sampled_from(["t.csv", "t.json", "t.xlsx", "t.xls", "t.toml"]))
def test_any_bytes(tmp_path, content, name):
    check_reading(write(tmp_path, content, name))
