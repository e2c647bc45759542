"""Typhoon tables: one row a storm, or one row a landfall."""

import re
from collections.abc import Iterator
from typing import Any

from casegraph.graph.model.case import Case
from casegraph.graph.model.values import Value, fold, format_value
from casegraph.graph.tracks.landfalls import LANDFALL, merge_landfalls
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.tables.columns import Column
from casegraph.loaders.tables.description import NamelessIds, describe
from casegraph.loaders.tables.facts import CellValue, TableReader
from casegraph.loaders.tables.table import Table

_WHEN_AND_WHERE = ("date", "time", "year", "month", "day", "latitude", "longitude")


def read_typhoons(table: Table) -> Iterator[Case]:
    for case_id, rows in _storms(table):
        first, first_facts = rows[0]
        if first_facts is None or any(facts is None for _, facts in rows):
            continue
        later = [fact for _, facts in rows[1:] for fact in facts or [] if fact.column.field not in _WHEN_AND_WHERE]
        try:
            fields = _identified(describe(table, first, first_facts + later), first_facts)
            fields |= _values([facts or [] for _, facts in rows])
        except ValueError as error:
            table.error(error, rows[-1][0])
            continue
        if landed := fields["attributes"].get("Landfall date"):
            first_landfall = min(landed) if isinstance(landed, list) else landed
            if first_landfall.startswith(fields.get("date", "")):
                fields["date"] = first_landfall
        if case := table.file.case(fields | {"id": case_id}, table.sheet.place(first)):
            yield case


def _storms(table: Table) -> list[tuple[str, list[tuple[Row, list[CellValue] | None]]]]:
    """Each storm's id and rows. In a table of landfalls, a row that names no storm continues the one above."""
    reader, nameless = TableReader(table), NamelessIds()
    naming = [index for index, column in table.columns.items() if _names_storm(column)]
    names = {name for column in table.columns.values() for name in (column.name, *column.parts)}
    by_landfall = bool(naming and names.intersection(LANDFALL))
    storms: list[tuple[str, list[tuple[Row, list[CellValue] | None]]]] = []
    rows_by_id: dict[str, list[tuple[Row, list[CellValue] | None]]] = {}
    rows: list[tuple[Row, list[CellValue] | None]] = []
    for row in table.data_rows():
        facts = reader.facts(row)
        if not (by_landfall and storms and not any(map(row.cell, naming))):
            usable = facts or [fact for index in naming for fact in reader.columns[index].read(row.cell(index))]
            case_id = _id(table, row, usable) or nameless.make(usable)
            rows = rows_by_id.setdefault(fold(case_id), []) if by_landfall else []
            if not rows:
                storms.append((case_id, rows))
        rows.append((row, facts))
    return storms


def _names_storm(column: Column) -> bool:
    return not column.ignore and (column.field in ("id", "number", "name") or column.name == "Chinese name")


def _id(table: Table, row: Row, facts: list[CellValue]) -> str:
    """The table's own id, or one such as 1409-Rammasun or 2014-Rammasun."""
    facts = [fact for fact in facts if fact.column.field not in ("latitude", "longitude")]
    fields = _identified(describe(table, row, facts), facts)
    number, year = fields.get("number", ""), _year(fields, facts)
    parts = [year if len(number) < 4 and (number or fields.get("name")) else "", number, fields.get("name")]
    return fields.get("id") or "-".join(filter(None, parts))


def _identified(fields: dict[str, Any], facts: list[CellValue]) -> dict[str, Any]:
    """The fields with a name, if only a Chinese one, and with the zeros that a spreadsheet took from 0108."""
    chinese = next((value for column, value in facts if column.name == "Chinese name"), None)
    number, year = fields.get("number", ""), _year(fields, facts)
    if re.fullmatch(r"\d{3}", number) or (re.fullmatch(r"\d\d?", number) and year == "2000"):
        fields["number"] = number.zfill(4)
    return {"name": chinese} | fields


def _year(fields: dict[str, Any], facts: list[CellValue]) -> str:
    landed = next((value for column, value in facts if column.name == "Landfall date"), "")
    return str(fields.get("date") or landed)[:4]


def _values(rows: list[list[CellValue]]) -> dict[str, dict[str, Value]]:
    landfalls = merge_landfalls([{column.name: value for column, value in facts} for facts in rows])
    values: dict[str, dict[str, Value]] = {"attributes": {}, "outcomes": {}}
    for column, value in (fact for facts in rows for fact in facts):
        name, known = column.name, values["outcomes" if column.outcome else "attributes"]
        if name in landfalls:
            known[name] = landfalls[name]
        elif name and name not in LANDFALL and known.setdefault(name, value) != value:
            both = f"{format_value(known[name])} and {format_value(value)}"
            raise ValueError(f"{name} of one storm is given as both {both}")
    return values
