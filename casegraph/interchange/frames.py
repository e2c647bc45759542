"""Cases, results and rows as pandas DataFrames, and DataFrames as tables to read."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, time
from numbers import Integral, Real
from typing import Any, Literal

from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.graph.model.case import ALL_OTHERS, DESCRIBING_FIELDS, FLAT_FIELDS, Case, CaseObject, Scenario
from casegraph.graph.model.values import Value, fold, midpoint
from casegraph.graph.results.answers import Comparison, Result
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.views.facts import FactRow, Facts

try:
    import pandas as pd
except ModuleNotFoundError:
    raise CasegraphError("DataFrames need pandas. Install it, or casegraph with its extra: casegraph[pandas]") from None

Part = Literal["cases", "values", "matches", "scenarios", "outcomes"]
_Row = dict[str, Any]
_MARKS = ("id", "kind", "collection", "status", "invented")
_DESCRIPTION = tuple(name for name in DESCRIBING_FIELDS if name in FLAT_FIELDS)


def to_frame(
    things: Case | Result | Iterable[Case] | Iterable[Result] | Iterable[Mapping[str, Any]], part: Part | None = None
) -> pd.DataFrame:
    """A row for each case or each of its `values`; for each of a result's `matches`, `scenarios` or `outcomes`; or
    for each row of a query."""
    if isinstance(things, Comparison | str) or not isinstance(things, Iterable):
        raise UsageError(f"to_frame takes cases, results or a query's rows, not a {type(things).__name__}")
    listed: list[Any] = [things] if isinstance(things, Case | Result) else list(things)
    if not listed or isinstance(listed[0], Mapping):
        return pd.DataFrame(listed)
    if all(isinstance(thing, Case) for thing in listed) and part in (None, "cases", "values"):
        return pd.DataFrame(row for case in listed for row in _values(case)) if part == "values" else _cases(listed)
    if all(isinstance(thing, Result) for thing in listed) and part in (None, "matches", "scenarios", "outcomes"):
        return pd.DataFrame(
            {"target": result.target, "method": result.method, **row}
            for result in listed
            for row in _answers(result, part or "matches")
        )
    raise UsageError(
        'to_frame takes cases, with the part "cases" or "values"; '
        'or results, with the part "matches", "scenarios" or "outcomes"'
    )


def _cases(cases: list[Case]) -> pd.DataFrame:
    described = pd.DataFrame(
        {name: getattr(case, name) for name in _MARKS + _DESCRIPTION} | dict(case.position or ()) for case in cases
    )
    names = {fold(name): name for case in cases for name in [*(s.type for s in case.scenarios), *case.ruled_out]}
    states = pd.DataFrame([_states(case, names) for case in cases], dtype="boolean")
    attributes = pd.DataFrame([_attributes(case) for case in cases])
    frame = described.dropna(axis="columns", how="all")
    for part, suffix in ((states, " (scenario)"), (attributes, " (attribute)")):
        frame = frame.merge(part, left_index=True, right_index=True, suffixes=("", suffix))
    return frame


def _states(case: Case, names: dict[str, str]) -> dict[str, bool | None]:
    """Whether each scenario happened; `None` where the case does not record it."""
    stated = {fold(name): False for name in case.ruled_out} | {fold(s.type): True for s in case.scenarios}
    silent = set(map(fold, case.unrecorded))
    if ALL_OTHERS in silent and [scenario.type for scenario in case.scenarios] == ["Other"]:
        del stated["other"]  # It only stands in for the scenarios that are not known.
    says_nothing = not case.scenarios or ALL_OTHERS in silent
    return {name: stated.get(key, None if says_nothing or key in silent else False) for key, name in names.items()}


def _attributes(case: Case) -> _Row:
    """An attribute is named alone on its usual object, and as role/object/attribute on any other."""
    columns: dict[str, list[Value]] = {}
    for _, owner, fact in _placed_facts(case):
        label = f"{owner.reference}/{fact.name}" if owner and fact.label != fact.name else fact.name
        if fact.value not in columns.setdefault(label, []):
            columns[label].append(fact.value)
    return {label: values[0] if len(values) == 1 else values for label, values in columns.items()}


def _values(case: Case) -> Iterator[_Row]:
    for scenario, owner, fact in _placed_facts(case):
        yield {name: getattr(case, name) for name in _MARKS} | {
            "scenario": scenario and scenario.type,
            "role": owner and owner.role,
            "object": owner and owner.name,
            "attribute": fact.name,
            "value": fact.value,
            "number": midpoint(fact.value),
            "unit": fact.unit,
            "quote": fact.evidence and fact.evidence.quote,
        }


def _placed_facts(case: Case) -> Iterator[tuple[Scenario | None, CaseObject | None, FactRow]]:
    facts = Facts(case, builtin_vocabulary())
    yield from ((None, None, fact) for fact in facts.attributes + facts.outcomes)
    yield from ((scenario, owner, fact) for scenario, owner in case.all_objects() for fact in facts.of(owner))


def _answers(result: Result, part: Part) -> Iterator[_Row]:
    if part == "scenarios":
        for name, probability in sorted((result.scenarios or {}).items(), key=lambda pair: -pair[1]):
            state = {"predicted": name in (result.predicted or ()), "known": name in (result.known or ())}
            yield {"scenario": name, "probability": probability, **state}
    elif part == "outcomes":
        yield from ({"outcome": name, **dict(estimate)} for name, estimate in (result.outcomes or {}).items())
    else:
        for rank, match in enumerate(result.matches, 1):
            row = {"rank": rank, **match.model_dump(exclude={"attributes", "scenarios", "outcomes"})}
            if match.scenarios:
                row["scenarios"] = [scenario.type for scenario in match.scenarios]
            yield row | {name: value for name, value in (match.outcomes or {}).items() if name not in row}


def frame_records(frame: object) -> list[list[object]]:
    """The rows, header first, as a workbook of the same table would hold them."""
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(f"read takes paths and pandas DataFrames, not a {type(frame).__name__}")
    named = [level for level, name in enumerate(frame.index.names) if name and name not in frame.columns]
    columns: list[Any] = [*map(frame.index.get_level_values, named), *(column for _, column in frame.items())]
    # pandas numbers the columns of a table that it was told has no header.
    depth = 0 if isinstance(frame.columns, pd.RangeIndex) else frame.columns.nlevels
    heading = [[_header(column.name, line) for column in columns] for line in range(depth)]
    return heading + [list(map(_cell, row)) for row in zip(*(column.array for column in columns), strict=True)]


def _header(name: object, line: int) -> object:
    """Blank where pandas made a name up."""
    lines = name if isinstance(name, tuple) else (name,)
    return re.sub(r"^Unnamed: \d+(_level_\d+)?$", "", str(lines[line])) if line < len(lines) else ""


def _cell(value: Any) -> object:
    if pd.api.types.is_list_like(value):
        return "; ".join(str(_cell(part)) for part in value)
    if pd.isna(value):
        return ""
    if isinstance(value, datetime):  # pandas holds a day as its midnight.
        return value.date() if value.time() == time() else value
    if isinstance(value, Real) and not isinstance(value, Integral):
        return float(str(value))  # Widened directly, a float32's 0.1 would be 0.10000000149.
    return value
