"""Accident tables with one row an attribute, like the cascade paper's Table A1. Blanks continue the row above."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from casegraph.graph.model.case import Case
from casegraph.graph.model.values import Interval, Value, fold
from casegraph.graph.vocabulary import AttributeType
from casegraph.graph.vocabulary.chains import listed, scenario_named, scenario_names
from casegraph.loaders.mapping import CellType
from casegraph.loaders.parsing.cells import header_key, is_unknown, parse_quantity, plain, shown
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.parsing.units import NO_UNIT, parse_unit
from casegraph.loaders.tables.accidents import objects_of
from casegraph.loaders.tables.columns import cell_type, names_by_key, usual_object
from casegraph.loaders.tables.description import describe
from casegraph.loaders.tables.facts import CellValue, TableReader
from casegraph.loaders.tables.table import Table
from casegraph.loaders.tables.values import FIELD_PARSERS, known_type, parse_cell

# The codes of the paper's Table A6. An evaluative value (52) may be a number or a word.
_TYPES: dict[str, CellType | None] = {
    **dict.fromkeys(["1", "2", "3", "51", "precise", "interval", "discrete", "scale", "number"], "number"),
    **dict.fromkeys(["41", "boolean"], "boolean"),
    **dict.fromkeys(["42", "enumerated", "text"], "text"),
    **dict.fromkeys(["52", "evaluative", ""], None),
}
_WHOLE_CASE = ("hybrid", "hybrid scenario", "混合情景")


class _CellError(ValueError):
    """An error in another cell than the value's."""

    def __init__(self, layer: str, message: str) -> None:
        super().__init__(message)
        self.layer = layer


@dataclass
class _Accident:
    """One case as its rows build it up. Scenarios and objects are kept by their folded names."""

    first_row: Row
    valid: bool = True
    facts: list[CellValue] = field(default_factory=list)
    scenarios: dict[str, dict[str, Any]] = field(default_factory=dict)
    objects: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    above: dict[str, str] = field(default_factory=dict)
    """The scenario, role, object and attribute that a blank cell continues."""


def read_layered(table: Table) -> Iterator[Case]:
    reader = _LayerReader(table)
    ids = [index for index, column in table.columns.items() if column.field == "id"]
    ids = ids or [index for index, column in table.columns.items() if column.field == "name"]
    collections = [index for index, column in table.columns.items() if column.field == "collection"]
    accidents: dict[tuple[str, str], tuple[str, _Accident]] = {}
    case_id, collection = Path(table.file.name).stem, ""
    for row in table.data_rows():
        case_id = (ids and str(FIELD_PARSERS["id"](row.cell(ids[0])))) or case_id
        collection = (collections and row.cell(collections[0])) or collection
        reader.add(accidents.setdefault((fold(collection), fold(case_id)), (case_id, _Accident(row)))[1], row)
    for case_id, accident in accidents.values():
        if not (accident.scenarios or any(accident.objects.values())) and accident.valid:
            table.file.notice("left out: it has no scenario or object", table.sheet.place(accident.first_row))
        elif accident.valid and (case := reader.case(case_id, accident)):
            yield case


class _LayerReader:
    def __init__(self, table: Table) -> None:
        self.table, self.vocabulary = table, table.file.options.vocabulary
        self.others = TableReader(table)
        self.notation = self.others.notation(table.layers["value"])
        self.declared: set[str] = set()

    def cell(self, row: Row, layer: str) -> str:
        return row.cell(self.table.layers[layer]) if layer in self.table.layers else ""

    def add(self, accident: _Accident, row: Row) -> None:
        facts = self.others.facts(row)
        accident.valid &= facts is not None
        for fact in facts or []:
            if fact.column.field == "scenarios":
                name = scenario_named(self.vocabulary, fact.value) or fact.value
                accident.above["scenario"] = "" if fold(name) in _WHOLE_CASE else name
            elif fact.column.field != "id" and not _repeats_collection(accident, fact):
                accident.facts.append(fact)
        try:
            self._add_layers(accident, row)
        except ValueError as error:
            self.table.error(error, row, self.table.layers.get(getattr(error, "layer", "value")))
            accident.valid = False

    def _add_layers(self, accident: _Accident, row: Row) -> None:
        above, layers = accident.above, ("role", "object", "attribute")
        for depth, layer in enumerate(layers):
            if (text := self.cell(row, layer)) and text != above.get(layer):
                above |= dict.fromkeys(layers[depth + 1 :], "") | {layer: text}
        later = scenario_names(self.vocabulary, self.cell(row, "leads_to"))
        if scenario := above.get("scenario", ""):
            accident.scenarios.setdefault(fold(scenario), {"type": scenario, "leads_to": []})["leads_to"] += later
        elif later:
            raise _CellError("leads_to", "only a scenario leads to another, and this row has none")
        if not any(self.cell(row, layer) for layer in ("object", "attribute", "value", "acts_on")):
            return

        entry = self.vocabulary.attribute("accident", above.get("attribute", ""))
        role, name = self._object(above, entry)
        objects = accident.objects.setdefault(fold(scenario), {})
        member = objects.setdefault(
            f"{role}/{fold(name)}", {"role": role, "name": name, "attributes": {}, "acts_on": []}
        )
        member["acts_on"] += listed(self.cell(row, "acts_on"))
        if (value := self._value(row, entry)) is not None:
            if not above.get("attribute"):
                raise _CellError("attribute", "the value has no attribute name beside or above it")
            _add_value(member["attributes"], entry.name if entry else above["attribute"], value)
        self._note_range(row, above.get("attribute", ""), entry)

    def _object(self, above: dict[str, str], entry: AttributeType | None) -> tuple[str, str]:
        if entry and entry.object and not (above.get("role") or above.get("object")):
            return usual_object(entry)
        if not (role := names_by_key("roles").get(header_key(above.get("role", "")))):
            written = shown(above.get("role", ""))
            raise _CellError("role", f"{written} is not one of hazard, vulnerable, mitigation and environment")
        if not above.get("object"):
            raise _CellError("object", "the attribute has no object beside or above it")
        return role, self.vocabulary.object_name(above["object"])

    def _value(self, row: Row, entry: AttributeType | None) -> Value | None:
        text, written_type, written_unit = (self.cell(row, layer) for layer in ("value", "type", "unit"))
        code = "" if is_unknown(written_type) else re.split(r"[ .]", plain(written_type))[0]
        if code not in _TYPES:
            raise _CellError("type", f"{shown(written_type)} is not one of the types 1, 2, 3, 41, 42, 51 and 52")
        # The paper compares "Unknown" like any other word, where it is declared to be one.
        if is_unknown(text) and not (_TYPES[code] == "text" and text.isalpha()):
            return None
        unit = NO_UNIT if is_unknown(written_unit) else parse_unit(written_unit)
        if unit is None and entry and entry.unit:
            raise _CellError("unit", f"{shown(written_unit)} is not a known unit")
        kind = _TYPES[code] or (None if code else known_type(entry)) or cell_type([text])
        if known_type(entry) == "number" and entry and not entry.range:  # Only a scale may be put in words.
            kind = "number"
        if code in ("3", "discrete"):
            text = re.sub(r",(?!\d{3}\b)", ";", text) if self.table.sheet.separator != ";" else text
        target = entry.unit if entry else written_unit
        return parse_cell(text, entry, kind, unit or NO_UNIT, target, self.notation)

    def _note_range(self, row: Row, name: str, entry: AttributeType | None) -> None:
        """A range of "5" is a scale from 1 to 5. It is taken up for an attribute that the vocabulary lacks."""
        if is_unknown(text := self.cell(row, "range")) or not name or fold(name) in self.declared:
            return
        try:
            scale = parse_quantity(text, self.notation.decimal)
        except ValueError as error:
            raise _CellError("range", str(error)) from None
        ends = scale.ends if isinstance(scale, Interval) else (min(1, scale), scale)
        self.declared.add(fold(name))
        if entry is None:
            self.table.file.declared.append(AttributeType(name=name[:500], kind="accident", range=ends))
        elif entry.range != ends:
            message = f"the range {text} is not the vocabulary's, which stands; a vocabulary file can change it"
            self.table.file.notice(message, self.table.sheet.place(row), name)

    def case(self, case_id: str, accident: _Accident) -> Case | None:
        shared = accident.objects.get("", {})
        try:
            fields = describe(self.table, accident.first_row, accident.facts)
            for member in (member for fact in accident.facts for member in objects_of([fact])):
                known = shared.setdefault(f"{member['role']}/{fold(member['name'])}", member)["attributes"]
                for name, value in member["attributes"].items():
                    if known.get(name) != value:
                        _add_value(known, name, value)
        except ValueError as error:
            self.table.error(error, accident.first_row)
            return None
        fields |= {name: scenario_names(self.vocabulary, fields.get(name, "")) for name in ("ruled_out", "unrecorded")}
        fields["objects"] = list(shared.values())
        fields["scenarios"] = [
            scenario | {"objects": list(accident.objects.get(key, {}).values())}
            for key, scenario in accident.scenarios.items()
        ]
        place = f"{self.table.sheet.place(accident.first_row)}, case {case_id[:80]}"
        return self.table.file.case(fields | {"id": case_id}, place)


def _repeats_collection(accident: _Accident, fact: CellValue) -> bool:
    return fact.column.field == "collection" and any(known.column.field == "collection" for known in accident.facts)


def _add_value(attributes: dict[str, Any], name: str, value: Value) -> None:
    """An attribute that stands on several rows is a list."""
    name = next((known for known in attributes if fold(known) == fold(name)), name)
    if name not in attributes:
        attributes[name] = value
        return
    items = [item for part in (attributes[name], value) for item in (part if isinstance(part, list) else [part])]
    if not (all(isinstance(item, str) for item in items) or all(type(item) in (int, float) for item in items)):
        raise ValueError(f"{name} stands on several rows, and a list holds only numbers or only texts")
    attributes[name] = items
