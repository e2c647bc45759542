"""Accident tables with one row a case, or a ship."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from casegraph.graph.model.case import Case, CaseObject, merge_objects
from casegraph.graph.model.severity import LEAKAGE_SCENARIOS
from casegraph.graph.model.statements import TOLL_ATTRIBUTES
from casegraph.graph.model.values import Value
from casegraph.graph.vocabulary.chains import EVENT_KIND
from casegraph.loaders.agencies.events import is_total_loss
from casegraph.loaders.mapping import Column
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.parsing.terms import match_term
from casegraph.loaders.tables.columns import Headers, completed
from casegraph.loaders.tables.description import NamelessIds, describe, digest_of
from casegraph.loaders.tables.facts import CellValue, TableReader
from casegraph.loaders.tables.prose import Prose
from casegraph.loaders.tables.scenarios import scenario_fields
from casegraph.loaders.tables.several_rows import RowFacts, one_line_a_case
from casegraph.loaders.tables.table import Table

_NAMING = ("name", "date", "time", "year", "month", "day")


def read_accidents(table: Table) -> Iterator[Case]:
    reader, prose = TableReader(table), Prose(table)
    lines = (RowFacts(row, facts) for row in table.data_rows() if (facts := reader.facts(row)) is not None)
    cases = one_line_a_case(table, lines)
    made_ids = _Ids(table).of([line for line in cases if not line.stated(["id"])])
    for line in cases:
        try:
            fields = _fields(table, line, prose)
        except ValueError as error:
            table.error(error, line.row)
            continue
        if "id" not in fields:
            fields["id"] = made_ids[line.row.number]
        if case := table.file.case(fields, table.sheet.place(line.row)):
            yield case


def _fields(table: Table, line: RowFacts, prose: Prose) -> dict[str, Any]:
    facts = _with_agreed_spill(_with_event(table, line.facts))
    flags = {column.scenario: value for column, value in facts if column.scenario and not column.attribute}
    values = _values(facts)
    fields = describe(table, line.row, facts)
    if "scenarios" not in fields and (lost := is_total_loss(str(values.get("Type of loss", "")))) is not None:
        flags.setdefault("Total Loss", lost)
    told = prose.read(fields, values, {c.name or "" for c, _ in facts if c.object == "Other vessel"})
    fields |= scenario_fields(fields, flags, values, table.file.options, told)
    fields.setdefault("name", values.get("Ship name"))

    scenarios = {scenario.type: dict(scenario) for scenario in fields["scenarios"]}
    shared = objects_of(fact for fact in facts if fact.column.scenario not in scenarios)
    for name in scenarios.keys() & {column.scenario for column, _ in facts}:
        own = objects_of(fact for fact in facts if fact.column.scenario == name)
        scenarios[name]["objects"] = _over(scenarios[name]["objects"], own)
    fields |= told.fields | {"scenarios": list(scenarios.values()), "objects": _over(told.objects, shared)}
    quotes = fields.get("evidence", {})
    return fields | {"evidence": {name: quotes[name] for name in quotes if name in (*fields, *fields["ruled_out"])}}


def _values(facts: list[CellValue]) -> dict[str, Value]:
    return {c.attribute: value for c, value in facts if c.attribute and not (c.object or "").startswith("Other vessel")}


def _over(told: list[CaseObject], coded: list[dict[str, Any]]) -> list[Any]:
    return merge_objects([*told, *map(CaseObject.model_validate, coded)]) if told else coded


def _with_event(table: Table, facts: list[CellValue]) -> list[CellValue]:
    """A "Collision" that is "with object" is a contact. In a table with no event, a "Cause" may name it."""
    values, kinds = _values(facts), table.file.options.vocabulary.attribute("accident", EVENT_KIND)
    if kinds and values.get(EVENT_KIND) == "Collision" and "Event detail" in values:
        kind = match_term(kinds, f"Collision {values['Event detail']}")
        return [CellValue(fact.column, kind) if fact.column.name == EVENT_KIND else fact for fact in facts]
    term = kinds.term(str(values.get("Cause", ""))) if kinds else None
    if term and not any(c.name == EVENT_KIND or c.field == "scenarios" for c in table.columns.values()):
        return [*facts, CellValue(Column(attribute=EVENT_KIND, role="hazard", object="Initial event"), term.name)]
    return facts


def _with_agreed_spill(facts: list[CellValue]) -> list[CellValue]:
    """A quantity outweighs a "no", and a 0 beside a "yes" was never filled in."""
    quantities = [fact for fact in facts if TOLL_ATTRIBUTES.get(fact.column.name or "") == "spilt"]
    answers = [fact for fact in facts if fact.column.scenario == LEAKAGE_SCENARIOS[0] and not fact.column.attribute]
    if not any(fact.value for fact in quantities + answers) and (
        answers or _values(facts).get(EVENT_KIND) != "Pollution"
    ):
        return facts
    return [fact for fact in facts if fact.value or fact not in quantities + answers]


class _Ids:
    """Ids for rows with none. They rest on the headers alone, so that a better guess at a column changes no id."""

    def __init__(self, table: Table) -> None:
        headers, self._nameless = Headers(table.file.options.vocabulary, "accident"), NamelessIds()
        titled = [index for index in table.columns if table.title(index)]
        columns = {i: table.by_header["accident"].get(i) or headers.as_written(table.title(i)) for i in titled}
        self._table = replace(table, columns={})
        for index, column in columns.items():
            with suppress(ValueError):
                self._table.columns[index] = completed(column, headers)
        self._readers = TableReader(self._table).columns

    def of(self, lines: list[RowFacts]) -> dict[int, str]:
        """By row: the date and the name, with a hash if different rows share them, or else a hash alone."""
        naming = [i for i, c in self._table.columns.items() if c.field in _NAMING or c.attribute == "Ship name"]
        by_name: dict[str | None, list[Row]] = {}
        for row in (line.row for line in lines):
            by_name.setdefault(self._name(row, self._facts(row, naming)), []).append(row)
        ids = {row.number: self._nameless.make(self._facts(row, self._readers)) for row in by_name.pop(None, [])}
        for name, rows in by_name.items():
            digests = {row.number: digest_of(self._facts(row, self._readers)) if rows[1:] else "" for row in rows}
            differ = len(set(digests.values())) > 1
            ids |= {number: f"{name}-{digest[:6]}" if differ else f"{name}" for number, digest in digests.items()}
        return ids

    def _facts(self, row: Row, indexes: Iterable[int]) -> list[CellValue]:
        facts: list[CellValue] = []
        for index in filter(self._readers.__contains__, indexes):
            with suppress(ValueError):
                facts += self._readers[index].read(row.cell(index))
        return facts

    def _name(self, row: Row, facts: list[CellValue]) -> str | None:
        fields = describe(self._table, row, [fact for fact in facts if fact.column.field in _NAMING])
        name = fields.get("name", _values(facts).get("Ship name"))
        return f"{fields['date']}-{name}" if name and "date" in fields else None


def objects_of(facts: Iterable[CellValue]) -> list[dict[str, Any]]:
    attributes: dict[tuple[str | None, str | None], dict[str, Any]] = {}
    for column, value in facts:
        if column.attribute:
            attributes.setdefault((column.role, column.object), {})[column.attribute] = value
    # Sorted, so that moving a column does not change the case.
    return [{"role": role, "name": name, "attributes": attributes[role, name]} for role, name in sorted(attributes)]
