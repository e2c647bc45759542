"""Accidents that take several rows: one a ship, one a person, or a second line under the first."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from casegraph.graph.model.statements import HEADCOUNTS, TOLL_ATTRIBUTES
from casegraph.graph.model.values import midpoint
from casegraph.graph.vocabulary.chains import EVENT_KIND
from casegraph.loaders.mapping import Column
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.parsing.terms import texts
from casegraph.loaders.tables.columns import JOINED_FIELDS, described
from casegraph.loaders.tables.facts import CellValue
from casegraph.loaders.tables.table import Table

_TELLS_SHIPS_APART = ("Ship name", "IMO number", "Ship type", "Gross tonnage", "Length", "Flag", "Year built")
_OPENS_A_CASE = ("id", "name", "scenarios", EVENT_KIND)
_WHEN = ("date", "year", "month", "day")


@dataclass
class RowFacts:
    row: Row
    facts: list[CellValue]

    def __post_init__(self) -> None:
        self._own = {c.field or c.name: value for c, value in self.facts if c.object != "Other vessel"}

    def stated(self, names: Iterable[str]) -> dict[str, Any]:
        """Its fields and attributes of these names, the other vessel's aside."""
        return {name: self._own[name] for name in names if name in self._own}

    @property
    def ship(self) -> dict[str, Any]:
        return self.stated(_TELLS_SHIPS_APART)

    @property
    def is_collision(self) -> bool:
        return "collision" in str(self.stated([EVENT_KIND, "scenarios"])).casefold()


def one_line_a_case(table: Table, lines: Iterable[RowFacts]) -> list[RowFacts]:
    """Each case's first row, with the facts of all its rows."""
    groups: list[list[RowFacts]] = []
    by_id: dict[str, list[RowFacts]] = {}
    for line in lines:
        case_id = line.stated(["id"]).get("id")
        if groups and _is_second_line(table, groups[-1][0], line):
            groups[-1].append(line)
            table.file.notice("read as a second line of the row above", table.sheet.place(line.row))
        elif case_id in by_id and _is_same_accident(table, by_id[case_id][0], line):
            by_id[case_id].append(line)
        else:
            groups.append([line])
            if case_id:
                by_id.setdefault(case_id, groups[-1])
    # A toll that is the same on all the rows of every accident is the accident's. Otherwise each ship has its own.
    several = [group for group in groups if len(group) > 1]
    of_ships = {
        name
        for name in TOLL_ATTRIBUTES
        if any(len({str(line.stated([name])) for line in group}) > 1 for group in several)
    }
    return [RowFacts(group[0].row, _together(group, of_ships)) if len(group) > 1 else group[0] for group in groups]


def _is_second_line(table: Table, first: RowFacts, line: RowFacts) -> bool:
    if line.stated(_OPENS_A_CASE) or not first.stated(_OPENS_A_CASE):
        return False
    has_id, is_dated = bool(first.stated(["id"])), bool(line.stated(_WHEN))
    if any(column.scenario and not column.attribute for column, _ in line.facts):
        return False
    if any(_is_known(table, column) for column, _ in line.facts):
        return not is_dated and bool(line.ship) and first.is_collision and (has_id or bool(first.stated(_WHEN)))
    return not is_dated or (has_id and not line.stated(["summary"]))


def _is_same_accident(table: Table, first: RowFacts, line: RowFacts) -> bool:
    """Two accidents under one id stay two, and so are reported as a clash."""
    when, other_when = ({name: str(value)[:10] for name, value in one.stated(_WHEN).items()} for one in (first, line))
    names_differ = first.stated(["name"]) != line.stated(["name"])
    if when != other_when or ((names_differ or not when) and not (first.is_collision and line.is_collision)):
        return False
    if first.ship != line.ship:
        return first.stated(["latitude", "longitude"]) == line.stated(["latitude", "longitude"]) or first.is_collision
    differing = [fact for one, other in ((first, line), (line, first)) for fact in one.facts if fact not in other.facts]
    # One row a person, or one for each of several causes or kinds of weather.
    return bool(differing) and all(
        column.name and column.name != EVENT_KIND and (texts(value) or not _is_known(table, column))
        for column, value in differing
    )


def _is_known(table: Table, column: Column) -> bool:
    return bool(described(table.file.options.vocabulary, "accident", column.name or ""))


def _together(lines: list[RowFacts], tolls_of_ships: set[str]) -> list[CellValue]:
    """The first row's ship is the case's vessel. The others are other vessels."""
    ships: list[dict[str, Any]] = []
    facts: dict[object, CellValue] = {}
    for line in lines:
        is_new_ship = bool(line.ship) and line.ship not in ships
        ships += [line.ship] * is_new_ship
        number = ships.index(line.ship) if line.ship else 0
        for column, value in line.facts:
            if number and (column.object in ("Vessel", "Cargo") or column.name in HEADCOUNTS):
                other = "Other vessel" + f" {number}" * (number > 1)
                column = column.model_copy(update={"role": "hazard", "object": other})
            key = (column.field, column.name, column.object, column.scenario, column.field in JOINED_FIELDS and value)
            earlier = facts.get(key)
            if earlier is None:
                facts[key] = CellValue(column, value)
            elif column.name in tolls_of_ships and is_new_ship:
                facts[key] = CellValue(column, (midpoint(earlier.value) or 0) + (midpoint(value) or 0))
            elif isinstance(value, bool):
                facts[key] = CellValue(column, earlier.value or value)
            elif (
                column.name and texts(value) and len(both := [*dict.fromkeys(texts(earlier.value) + texts(value))]) > 1
            ):
                facts[key] = CellValue(column, both[:100])
    if len(ships) > 1:
        count = Column(attribute="Ships involved", role="vulnerable", object="Vessel")
        facts.setdefault((None, count.name, count.object, None, False), CellValue(count, len(ships)))
    return list(facts.values())
