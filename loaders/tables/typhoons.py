"""Typhoon tables: one row a storm, one row a landfall, or one row a country."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from casegraph.graph.geography.countries import country_code
from casegraph.graph.identity.storm_names import storm_names
from casegraph.graph.identity.storms import LAST_DAY, LONGEST_LIFE_DAYS
from casegraph.graph.model.case import Case
from casegraph.graph.model.values import Value, fold, format_value
from casegraph.graph.tracks.landfalls import LANDFALL, merge_landfalls
from casegraph.loaders.mapping import Column
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.parsing.terms import texts
from casegraph.loaders.tables.description import NamelessIds, describe
from casegraph.loaders.tables.facts import CellValue, TableReader
from casegraph.loaders.tables.table import Table

_WHEN_AND_WHERE = ("date", "time", "year", "month", "day", "latitude", "longitude")
_NAMELESS_DAYS = 3


@dataclass
class _StormRows:
    """The rows of one case. A row that could not be read has no facts."""

    id: str
    rows: list[tuple[Row, list[CellValue] | None]]
    country: str | None
    day: date | None
    is_named_only: bool
    """Whether its id is made of a name and a year, which two storms can share."""


def read_typhoons(table: Table) -> Iterator[Case]:
    for storm in _told_apart(_storms(table)):
        (first, first_facts), rows = storm.rows[0], storm.rows
        if first_facts is None or any(facts is None for _, facts in rows):
            continue
        later = [fact for _, facts in rows[1:] for fact in facts or []]
        try:
            described = describe(
                table, first, first_facts + [f for f in later if f.column.field not in _WHEN_AND_WHERE]
            )
            fields: dict[str, Any] = _identified(described, first_facts) | _values([facts or [] for _, facts in rows])
        except ValueError as error:
            table.error(error, rows[-1][0])
            continue
        if landed := fields["attributes"].get("Landfall date"):
            first_landfall = min(landed) if isinstance(landed, list) else landed
            if len(fields.get("date", "")) < 10 and first_landfall.startswith(fields.get("date", "")):
                fields["date"] = first_landfall
        elif (end := _day(later)) and storm.day and end > storm.day:  # A second line often holds only the end.
            fields["attributes"].setdefault(LAST_DAY, end.isoformat())
        if case := table.file.case(fields | {"id": storm.id}, table.sheet.place(first)):
            yield case


def _storms(table: Table) -> list[_StormRows]:
    """A row that names no storm continues the one above, if it is another landfall or country, or has no values."""
    reader, nameless = TableReader(table), NamelessIds()
    naming = [index for index, column in table.columns.items() if _names_storm(column)]
    names = {name for column in table.columns.values() for name in (column.name, *column.parts)}
    by_landfall = bool(naming and names.intersection(LANDFALL))
    storms: list[_StormRows] = []
    namesakes: dict[tuple[str, str | None], list[_StormRows]] = {}
    storm = None
    for row in table.data_rows():
        facts = reader.facts(row)
        country = next((country_code(str(v)) or str(v).upper() for c, v in facts or [] if c.field == "country"), None)
        if storm and naming and not any(map(row.cell, naming)):
            if facts and country and country != storm.country:
                facts += [fact for fact in storm.rows[0][1] or [] if _is_inherited(fact, facts)]
            elif by_landfall or (facts and not any(c.name for c, _ in facts) and _are_near(storm.day, _day(facts))):
                storm.rows.append((row, facts))
                continue
        usable = facts or [fact for index in naming for fact in reader.columns[index].read(row.cell(index))]
        is_named_only = not any(column.field in ("id", "number") for column, _ in usable)
        new = _StormRows(_id(table, row, usable) or nameless.make(usable), [], country, _day(usable), is_named_only)
        known = namesakes.setdefault((fold(new.id), country), []) if by_landfall else []
        if not (storm := next((other for other in known if _are_one(other, new)), None)):
            known.append(storm := new)
            storms.append(storm)
        storm.rows.append((row, facts))
    return storms


def _told_apart(storms: list[_StormRows]) -> list[_StormRows]:
    """Of those that would share an id, a later namesake adds its day to it, and each country's record its code."""
    sharing: dict[str, list[_StormRows]] = {}
    for storm in sorted(storms, key=lambda storm: storm.day or date.min):
        sharing.setdefault(fold(storm.id), []).append(storm)
    for own in sharing.values():
        first, days = own[0], []
        for storm in own:
            first = first if _are_one(first, storm) else storm
            days.append("" if first is own[0] else f"-{first.day:%m-%d}")
        by_country = len({storm.country for storm in own}) > 1
        for storm, day in zip(own, days, strict=True):
            storm.id += day + (f"-{storm.country}" if by_country and storm.country else "")
    return storms


def _are_one(one: _StormRows, other: _StormRows) -> bool:
    """Of two with one id. "Unnamed" is no name, so only the nearest days make such rows one storm's."""
    has_name = bool(storm_names(one.id.partition("-")[2] or one.id))
    return not one.is_named_only or _are_near(one.day, other.day, LONGEST_LIFE_DAYS if has_name else _NAMELESS_DAYS)


def _are_near(one: date | None, other: date | None, days: int = LONGEST_LIFE_DAYS) -> bool:
    return not (one and other) or abs((one - other).days) <= days


def _day(facts: list[CellValue]) -> date | None:
    """The first that a row gives. A month stands for its first day."""
    said = {column.field or column.name: value for column, value in reversed(facts)}
    parts = f"{said['year']}-{said['month']:02}-{said.get('day', 1):02}" if {"year", "month"} <= said.keys() else ""
    for text in (*texts(said.get("date")), *texts(said.get("Landfall date")), parts):
        with suppress(ValueError):
            return date.fromisoformat(f"{text}-01"[:10])
    return None


def _is_inherited(fact: CellValue, own: list[CellValue]) -> bool:
    """Whether another country's row takes this from the row above it."""
    is_lacking = fact.column.field not in {column.field for column, _ in own}
    return _names_storm(fact.column) or (fact.column.field in ("date", "year") and is_lacking)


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
    landfalls = merge_landfalls([{column.name or "": value for column, value in facts} for facts in rows])
    values: dict[str, dict[str, Value]] = {"attributes": {}, "outcomes": {}}
    for column, value in (fact for facts in rows for fact in facts):
        name, known = column.name, values["outcomes" if column.outcome else "attributes"]
        if name in landfalls:
            known[name] = landfalls[name]
        elif name and name not in LANDFALL and known.setdefault(name, value) != value:
            both = f"{format_value(known[name])} and {format_value(value)}"
            raise ValueError(f"{name} of one storm is given as both {both}")
    return values
