"""A table's rows as facts, with each column read in its own notation and unit."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from casegraph.graph.model.values import fold, midpoint
from casegraph.graph.vocabulary import AttributeType
from casegraph.loaders.context import explained
from casegraph.loaders.mapping import CellType, Column
from casegraph.loaders.parsing import cells, dates
from casegraph.loaders.parsing.cells import DecimalMark, shown
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.parsing.units import NO_UNIT, Unit, convertible, parse_unit
from casegraph.loaders.tables.columns import cell_type, described, split_unit
from casegraph.loaders.tables.table import Table
from casegraph.loaders.tables.values import FIELD_PARSERS, Notation, known_type, parse_cell

_DATE_ATTRIBUTES = ("Landfall date", "Last day")


class CellValue(NamedTuple):
    column: Column
    value: Any


class TableReader:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = {index: ColumnReader(self, index, c) for index, c in table.columns.items() if not c.ignore}

    def facts(self, row: Row) -> list[CellValue] | None:
        """What a row says, or `None` with its errors recorded."""
        facts: list[CellValue] = []
        valid = True
        for index, reader in self.columns.items():
            try:
                facts += reader.read(row.cell(index))
            except ValueError as error:
                # An unchecked guess must not lose figures that one option would settle.
                asks = isinstance(error, cells.AmbiguityError) and not (self.table.mapping or reader.holds_dates)
                if reader.column.lenient and not asks:
                    message, remedies = explained(error)
                    place = self.table.sheet.place(row)
                    self.table.file.notice(f"left unknown: {message}", place, self.table.title(index), *remedies)
                else:
                    self.table.error(error, row, index)
                    valid = False
        return _summed(facts) if valid else None

    @cached_property
    def _marks(self) -> set[DecimalMark]:
        numeric = [i for i, c in self.table.columns.items() if c.field in (None, "latitude", "longitude")]
        return cells.decimal_marks({text for index in numeric for text in self.table.texts(index)})

    def notation(self, index: int, stated: DecimalMark | None = None) -> Notation:
        """The user's word counts first, then what the column's cells prove, then what the table's do."""
        marks = cells.decimal_marks(set(self.table.texts(index))) or self._marks
        decimal = stated or self.table.file.options.decimal or (min(marks) if len(marks) == 1 else None)
        return Notation(decimal, "comma" not in marks and self.table.sheet.separator != ";")

    @cached_property
    def date_order(self) -> dates.DateOrder | None:
        texts = {
            text for index, column in self.columns.items() if column.holds_dates for text in self.table.texts(index)
        }
        return dates.settled_order(texts, self.table.file.options.date_order)


def _summed(facts: list[CellValue]) -> list[CellValue]:
    """With one total for columns such as the crew's deaths and the passengers'."""
    parts: dict[str | None, list[CellValue]] = {}
    for fact in facts:
        if fact.column.summed:
            parts.setdefault(fact.column.name, []).append(fact)
    totals = [CellValue(own[0].column, sum(midpoint(part.value) or 0 for part in own)) for own in parts.values()]
    return [fact for fact in facts if not fact.column.summed] + totals if totals else facts


class ColumnReader:
    def __init__(self, owner: TableReader, index: int, column: Column) -> None:
        self.owner, self.table, self.index, self.column = owner, owner.table, index, column
        self.entry = self._entry(column.name or "")
        self.holds_dates = column.field == "date" or bool(self.entry and self.entry.name in _DATE_ATTRIBUTES)
        unknown = dict.fromkeys(self.table.mapping.unknown if self.table.mapping else [], "")
        self._replacements = {fold(old): new for old, new in (unknown | column.values).items()}
        self._seen: dict[tuple[type, str], list[CellValue]] = {}

    def _entry(self, name: str) -> AttributeType | None:
        return described(self.table.file.options.vocabulary, self.table.kind or "accident", name)

    def _replaced(self, text: str) -> str:
        return self._replacements.get(fold(text), text) if self._replacements else text

    def read(self, text: str) -> list[CellValue]:
        """Raises `ValueError`."""
        if (key := (type(text), text)) not in self._seen:
            self._seen[key] = [fact for fact in self._facts(self._replaced(text)) if fact.value is not None]
        return self._seen[key]

    def unreadable(self) -> dict[str, ValueError]:
        """Each different cell that cannot be read, and why."""
        found = {}
        for text in dict.fromkeys(self.table.texts(self.index)):
            try:
                self.read(text)
            except ValueError as error:
                found[text] = error
        return found

    def _facts(self, text: str) -> Iterator[CellValue]:
        column = self.column
        if cells.is_unknown(text) and not (self.entry and self.entry.term(text)):  # Basin NA is the North Atlantic.
            return
        if self.holds_dates:
            yield CellValue(column, dates.parse_date(text, self.owner.date_order))
        elif column.field:
            yield CellValue(column, FIELD_PARSERS.get(column.field, str)(text))
        elif column.parts:
            yield from map(self._part, filter(None, map(str.strip, re.split(r"[，;；、]|,(?!\d{1,2}\b|\d{3},)", text))))
        elif column.name:
            yield CellValue(column, parse_cell(text, self.entry, self.type, *self._units, self._notation))
        else:
            yield CellValue(column, cells.parse_truth(text))

    def _part(self, text: str) -> CellValue:
        unit = cells.written_unit(text)
        for entry in filter(None, map(self._entry, self.column.parts)):
            if entry.term(text) or (unit and unit.name and entry.unit and convertible(unit, entry.unit)):
                column = self.column.model_copy(update={"parts": [], "attribute": entry.name})
                kind: CellType = "text" if entry.terms else "number"
                return CellValue(column, parse_cell(text, entry, kind, NO_UNIT, entry.unit, self._notation))
        raise ValueError(f"{shown(text)} is none of {', '.join(self.column.parts)}, each with its unit")

    @cached_property
    def type(self) -> CellType:
        if stated := self.column.type or known_type(self.entry):
            return stated
        texts = list(map(self._replaced, self.table.texts(self.index)))
        found = cell_type(texts)
        # With no unit to convert to, "5 m" beside "12 ft" can only be kept as text.
        unmeasured = not self._units[1] and any(unit and unit.name for unit in map(cells.written_unit, set(texts)))
        return "text" if found == "number" and unmeasured else found

    @cached_property
    def _units(self) -> tuple[Unit, str | None]:
        """The unit of bare numbers, and the unit in which they are kept."""
        if self.entry:
            return parse_unit(self.column.unit or self.entry.unit or "") or NO_UNIT, self.entry.unit
        in_name = (unit for _, unit in split_unit(self.column.name or "") if parse_unit(unit))
        named = next(in_name, None)
        return parse_unit(self.column.unit or named or "") or NO_UNIT, named or self.column.unit

    @cached_property
    def _notation(self) -> Notation:
        return self.owner.notation(self.index, self.column.decimal)
