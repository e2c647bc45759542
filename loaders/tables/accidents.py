"""Accident tables with one row a case."""

from collections.abc import Iterable, Iterator
from typing import Any

from casegraph.graph.model.case import Case
from casegraph.loaders.tables.description import NamelessIds, describe
from casegraph.loaders.tables.facts import CellValue, TableReader
from casegraph.loaders.tables.scenarios import scenario_fields
from casegraph.loaders.tables.table import Table


def read_accidents(table: Table) -> Iterator[Case]:
    reader, nameless = TableReader(table), NamelessIds()
    for row in table.data_rows():
        if (facts := reader.facts(row)) is None:
            continue
        flags = {column.scenario: value for column, value in facts if column.scenario and not column.attribute}
        values = {c.attribute: value for c, value in facts if c.attribute and c.object != "Other vessel"}
        try:
            fields = describe(table, row, facts)
            fields |= scenario_fields(fields, flags, values, table.file.options)
        except ValueError as error:
            table.error(error, row)
            continue

        scenarios = {scenario.type: dict(scenario) for scenario in fields["scenarios"]}
        fields["scenarios"] = list(scenarios.values())
        fields["objects"] = objects_of(fact for fact in facts if fact.column.scenario not in scenarios)
        for name, scenario in scenarios.items():
            scenario["objects"] = objects_of(fact for fact in facts if fact.column.scenario == name)

        name = fields.setdefault("name", values.get("Ship name"))
        if "id" not in fields:
            fields["id"] = f"{fields['date']}-{name}" if name and "date" in fields else nameless.make(facts)
        if case := table.file.case(fields, table.sheet.place(row)):
            yield case


def objects_of(facts: Iterable[CellValue]) -> list[dict[str, Any]]:
    attributes: dict[tuple[str | None, str | None], dict[str, Any]] = {}
    for column, value in facts:
        if column.attribute:
            attributes.setdefault((column.role, column.object), {})[column.attribute] = value
    # Sorted, so that moving a column does not change the case.
    return [{"role": role, "name": name, "attributes": attributes[role, name]} for role, name in sorted(attributes)]
