"""Subgraphs straight into columns, with no case built on the way: each distinct name and value is checked once.

This only takes cases that are plainly in order. It names the others, and `decoding` says what is wrong with them.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from casegraph.graph.model.case import KINDS, ROLES, Case, Kind, Name
from casegraph.graph.model.columns import SHARED, TABLES, Codes, Columns, Mask
from casegraph.graph.model.values import from_properties, parse_value
from casegraph.graph.store.cases.decoding import header_fields, place
from casegraph.graph.store.cases.lists import BrokenError
from casegraph.graph.vocabulary import Vocabulary

_MARKS = ("unrecorded", "ruled_out")
_FAULTS = (ValueError, TypeError, BrokenError)
_TABLES_OF = {"typhoon": ("attributes", "outcomes"), "accident": tuple(TABLES.keys() - {"attributes", "outcomes"})}


def to_columns(
    record: Sequence[Any], size: int, vocabulary: Vocabulary
) -> tuple[dict[Kind, Columns], dict[Kind, Codes]]:
    """A row of `read_columns` as columns, and which of the batch's rows these hold."""
    headers, *layers = record
    cases: dict[int, Case] = {}
    for row, is_typhoon, properties, source, lessons in headers:
        with suppress(*_FAULTS):
            known = {name: value for name, value in properties.items() if value is not None}
            case = Case.model_validate(header_fields(known, is_typhoon, source, lessons))
            marks = {field: list(map(vocabulary.scenario_name, getattr(case, field))) for field in _MARKS}
            if all(vocabulary.factor_name(factor.type) == factor.type for factor in case.factors):
                cases[row] = case.model_copy(update=marks) if any(marks.values()) else case
    columns: dict[Kind, Columns] = {}
    rows: dict[Kind, Codes] = {}
    for kind in KINDS:
        own = np.array([row for row, case in cases.items() if case.kind == kind], dtype=np.intp)
        batch = _Batch(Columns.from_cases(kind, (cases[row] for row in own.tolist())), own, size, vocabulary)
        if len(own):
            batch.fill(*layers)
        columns[kind], rows[kind] = batch.columns.select(batch.in_order), own[batch.in_order]
    return columns, rows


@cache
def _name_check() -> Callable[[Any], str]:
    return TypeAdapter(Name).validate_python


class _Batch:
    def __init__(self, columns: Columns, rows: Codes, size: int, vocabulary: Vocabulary) -> None:
        self.columns, self._vocabulary = columns, vocabulary
        self.in_order: Mask = np.ones(len(rows), dtype=bool)
        self._case_of_row = np.full(size, -1)
        self._case_of_row[rows] = np.arange(len(rows))
        self._entries: dict[str, list[tuple[Sequence[int], list[int]]]] = {name: [] for name in TABLES}
        self._scenario, self._object = cache(self._scenario_code), cache(self._object_code)
        self._attribute = cache(self._attribute_code)

    def fill(self, attributes: list[Any], scenarios: list[Any], objects: list[Any]) -> None:
        for edge_type, attribute, rows in attributes:
            self._add("outcomes" if edge_type == "HAS_OUTCOME" else "attributes", rows, self._fact, attribute)
        # A case's scenarios stand in their own order, which the stable sort by case keeps.
        for name, _, later, rows in sorted(scenarios, key=lambda row: place(row[1], row[0])):
            if scenario := self._add("scenarios", rows, lambda name: [self._scenario(name)], name):
                for other in later:
                    self._add("leads_to", rows, lambda other: [self._scenario(other)], other, scenario)
        for scenario, role, name, rows, facts, actions in objects:
            if owner := self._add("objects", rows, self._owner, (scenario, role, name)):
                for attribute, holders in facts:
                    self._add("facts", holders, self._fact, attribute, owner)
                for *other, actors in actions:
                    self._add("acts_on", actors, lambda other: [self._object(*other)], other, owner)
        for name, entries in self._entries.items():
            if entries:
                self.columns.tables[name] = self._table(entries)
        self._check()
        self._sort()

    def _add(
        self, table: str, rows: list[int], code: Callable[[Any], list[int]], raw: Any, owner: Sequence[int] = ()
    ) -> list[int]:
        try:
            codes = [*owner, *code(raw)]
        except _FAULTS:
            cases = self._case_of_row[rows]
            self.in_order[cases[cases >= 0]] = False
            return []
        self._entries[table].append((codes, rows))
        return codes

    def _scenario_code(self, name: Any) -> int:
        return self.columns.dictionaries["scenario"].add(self._vocabulary.scenario_name(_name_check()(name)))

    def _object_code(self, role: Any, name: Any) -> int:
        if role not in ROLES:
            raise ValueError(role)
        return self.columns.dictionaries["object"].add(f"{role}/{self._vocabulary.object_name(_name_check()(name))}")

    def _attribute_code(self, name: Any) -> int:
        name = self._vocabulary.attribute_name(self.columns.kind, _name_check()(name))
        return self.columns.dictionaries["attribute"].add(name)

    def _owner(self, raw: Sequence[Any]) -> list[int]:
        return [SHARED if raw[0] is None else self._scenario(raw[0]), self._object(*raw[1:])]

    def _fact(self, attribute: dict[str, Any]) -> list[int]:
        if (value := parse_value(from_properties(attribute))) is None:
            raise ValueError(attribute)
        return [self._attribute(attribute["name"]), self.columns.dictionaries["value"].add(value)]

    def _table(self, entries: list[tuple[Sequence[int], list[int]]]) -> Codes:
        codes, rows = zip(*entries, strict=True)
        cases = self._case_of_row[np.fromiter(chain.from_iterable(rows), dtype=np.intp)]
        table = np.vstack([cases, np.repeat(np.array(codes).T, list(map(len, rows)), axis=1)])
        return table.compress(cases >= 0, axis=1).astype(np.int32)

    def _check(self) -> None:
        """What `Case` requires of its layers."""
        tables, in_order = self.columns.tables, self.in_order
        for name in TABLES.keys() - _TABLES_OF[self.columns.kind]:
            in_order[tables[name][0]] = False
        if self.columns.kind == "accident":
            in_order &= np.bincount(tables["scenarios"][0], minlength=len(in_order)) > 0
        named = np.hstack([tables[name] for name in ("scenarios", *_MARKS)])
        for table in (named, tables["objects"], *(tables[name][:-1] for name in ("attributes", "outcomes", "facts"))):
            (keys,) = _packed([table])
            order = np.argsort(keys)
            in_order[table[0, order[1:][np.diff(keys[order]) == 0]]] = False
        in_order[tables["leads_to"][0, ~_among(tables["leads_to"][[0, 2]], tables["scenarios"])]] = False
        actions, objects = tables["acts_on"][[0, 1, 3]], tables["objects"]
        reachable = _among(actions, objects) | _among(actions[[0, 2]], objects[[0, 2]][:, objects[1] == SHARED])
        reachable |= (actions[1] == SHARED) & _among(actions[[0, 2]], objects[[0, 2]])
        in_order[actions[0, ~reachable]] = False

    def _sort(self) -> None:
        """By case, and within it by scenario, with what is case-level first."""
        tables = self.columns.tables
        scenarios = tables["scenarios"]
        for name in TABLES:
            table = tables[name]
            places = np.zeros(table.shape[1], dtype=np.intp)
            if TABLES[name][0] == "scenario" and name not in _MARKS and scenarios.size:
                wanted, known = _packed([table[:2], scenarios])
                order = np.argsort(known)
                places = np.where(table[1] == SHARED, -1, order[np.searchsorted(known[order], wanted) % len(order)])
            tables[name] = table.take(np.argsort(table[0] * np.int64(scenarios.shape[1] + 1) + places), axis=1)


def _packed(tables: Iterable[Codes]) -> list[Codes]:
    """One number for each entry, equal for equal entries in any of the tables."""
    tables = list(tables)
    sizes = tuple(np.hstack(tables).max(axis=1, initial=0) + 1)
    return [np.ravel_multi_index(tuple(table), sizes) for table in tables]


def _among(entries: Codes, table: Codes) -> Mask:
    wanted, known = _packed([entries, table])
    return np.isin(wanted, known)
