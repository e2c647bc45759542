"""Cases as a workbook or a CSV file, in layouts that `load` reads. No text becomes a formula."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import compress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from casegraph.graph.errors import CasegraphError, Remedy, UsageError
from casegraph.graph.model.case import ALL_OTHERS, DESCRIBING_FIELDS, KINDS, LIST_FIELDS, Case, CaseObject, Kind
from casegraph.graph.model.values import Distribution, Interval, Value
from casegraph.graph.support.new_files import new_file
from casegraph.graph.vocabulary import Vocabulary
from casegraph.loaders.exports import MARK, SOURCE_TITLES, guarded, list_text, mark_of
from casegraph.loaders.parsing.cells import header_key

Cell: TypeAlias = str | int | float | None
Row: TypeAlias = dict[str, Cell]

_LAYERS = (
    *("Scenario", "Leads to", "Entity Category", "Entity Name", "Acts on"),
    *("Attribute Name", "Attribute Value", "Unit", "Data Type"),
)
_LONGEST_CELL = 32_767
_MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384


def write_spreadsheet(path: Path, cases: Sequence[Case], vocabulary: Vocabulary, overwrite: bool = False) -> None:
    """One row a typhoon, and one row an attribute of an accident. A workbook has a sheet for each collection."""
    is_workbook = path.suffix.lower() == ".xlsx"
    groups: dict[tuple[Kind, str], list[Case]] = {}
    for case in cases:
        groups.setdefault((case.kind, case.collection if is_workbook else ""), []).append(case)
    if len(groups) > 1 and not is_workbook:
        raise UsageError("a CSV file holds one kind of case, unlike an .xlsx", Remedy("choose one", "kind", KINDS))
    with new_file(path, overwrite) as file:
        tables = [(kind, _table(kind, members, vocabulary)) for (kind, _), members in groups.items()]
        if is_workbook:
            _write_workbook(file, tables)
        else:
            _write_csv(file, (row for _, rows in tables for row in rows))


def write_columns(path: Path, cases: Sequence[Case], vocabulary: Vocabulary, titles: Collection[str]) -> None:
    """Cases of one kind, with only the columns whose titles, as `header_key` gives them, are among these."""
    rows = list(_table(cases[0].kind, list(cases), vocabulary))
    kept = [header_key(str(title)) in titles for title in rows[0]]
    narrowed = (list(compress(row, kept)) for row in rows)
    with path.open("wb") as file:
        if path.suffix == ".xlsx":
            _write_workbook(file, [(cases[0].kind, narrowed)])
        else:
            _write_csv(file, narrowed)


def _table(kind: Kind, cases: list[Case], vocabulary: Vocabulary) -> Iterator[list[Cell]]:
    descriptions = [_description(case, vocabulary) for case in cases]
    described = [title for title in descriptions[0] if any(row[title] is not None for row in descriptions)]
    if kind == "typhoon":
        names = vocabulary.in_order(kind, {name for case in cases for name in (*case.attributes, *case.outcomes)})
        units = [entry.unit if (entry := vocabulary.attribute(kind, name)) else None for name in names]
        yield [*described, *(f"{name} ({unit})" if unit else name for name, unit in zip(names, units, strict=True))]
        for case, description in zip(cases, descriptions, strict=True):
            values = case.attributes | case.outcomes
            yield [*map(description.get, described), *(_cell(values.get(name)) for name in names)]
        return
    titles = [described[0], *_LAYERS, *described[1:]]
    yield list(titles)
    for case, description in zip(cases, descriptions, strict=True):
        for place, row in enumerate(_layer_rows(case, vocabulary)):
            named = {"ID": case.id, "Collection": case.collection}
            yield list(map((row | (named if place else description)).get, titles))


def as_tabled(case: Case, vocabulary: Vocabulary) -> Case:
    """With its unrecorded scenarios spelt out, as an asterisk in a cell means "unknown"."""
    if ALL_OTHERS not in case.unrecorded:
        return case
    named = {*case.unrecorded, *case.ruled_out, *(scenario.type for scenario in case.scenarios)}
    unrecorded = [name for name in case.unrecorded if name != ALL_OTHERS]
    unrecorded += [entry.name for entry in vocabulary.scenarios if entry.name not in named]
    return case.model_copy(update={"unrecorded": unrecorded})


def _description(case: Case, vocabulary: Vocabulary) -> Row:
    row: Row = {"ID": case.id, "Kind": case.kind, "Collection": case.collection}
    for field in DESCRIBING_FIELDS:
        if field == "position":
            row["Latitude"] = case.position.latitude if case.position else None
            row["Longitude"] = case.position.longitude if case.position else None
        else:
            row["Typhoon number" if field == "number" else field.capitalize()] = getattr(case, field)
    return row | {
        "Ruled out": "; ".join(case.ruled_out) or None,
        "Unrecorded": "; ".join(as_tabled(case, vocabulary).unrecorded) or None,
        "Invented": "yes" if case.invented else None,
        **{field.capitalize(): list_text(case, field) or None for field in LIST_FIELDS},
        **{title: getattr(case.source, name, None) for name, title in SOURCE_TITLES.items()},
        MARK: mark_of(case),
    }


def _layer_rows(case: Case, vocabulary: Vocabulary) -> Iterator[Row]:
    for member in case.objects:
        yield from ({"Scenario": "Hybrid"} | row for row in _object_rows(member, vocabulary))
    for scenario in case.scenarios:
        first, *others = [row for member in scenario.objects for row in _object_rows(member, vocabulary)] or [{}]
        first["Leads to"] = "; ".join(scenario.leads_to) or None
        yield from ({"Scenario": scenario.type} | row for row in (first, *others))


def _object_rows(member: CaseObject, vocabulary: Vocabulary) -> list[Row]:
    rows: list[Row] = []
    for name, value in member.attributes.items():
        entry = vocabulary.attribute("accident", name)
        for item in value if isinstance(value, list) else [value]:
            # The codes of the cascade paper's Table A6.
            code = "41" if isinstance(item, bool) else "42" if isinstance(item, str | Distribution) else "1"
            unit = entry.unit if entry and code == "1" else None
            rows.append({"Attribute Name": name, "Attribute Value": _cell(item), "Unit": unit, "Data Type": code})
    first, *others = rows or [{}]
    first["Acts on"] = "; ".join(member.acts_on) or None
    return [{"Entity Category": member.role, "Entity Name": member.name} | row for row in (first, *others)]


def _cell(value: Value | None) -> Cell:
    match value:
        case bool():
            return "yes" if value else "no"
        case list():
            return "; ".join(item if isinstance(item, str) else _digits(item) for item in value)
        case Distribution():
            return "; ".join(f"{term} {Decimal(str(share)).scaleb(2):f}%" for term, share in value.terms.items())
        case Interval():
            sign = "≥" if value.high is None else "≤" if value.low is None else ""
            return sign + " to ".join(_digits(end) for end in (value.low, value.high) if end is not None)
    return value


def _digits(number: float) -> str:
    """With a true minus sign, since a text that starts with a hyphen would be taken for a formula."""
    return f"{Decimal(str(number)):f}".replace("-", "−")


def _write_csv(file: BinaryIO, rows: Iterable[list[Cell]]) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")  # Excel needs the mark to see UTF-8.
    # Every text is quoted, or a spreadsheet that splits at semicolons could find a formula inside one.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text.detach()


def _write_workbook(file: BinaryIO, tables: list[tuple[Kind, Iterator[list[Cell]]]]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True, "bottom": 1, "num_format": "@"})
        as_typed = workbook.add_format({"num_format": "@"})  # So that it stays text when someone edits it.
        for place, (kind, rows) in enumerate(tables):
            earlier = sum(other == kind for other, _ in tables[:place])
            sheet = workbook.add_worksheet(f"{kind.capitalize()}s" + (f" {earlier + 1}" if earlier else ""))
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, _MOST_COLUMNS - 1, 18)
            for number, row in enumerate(rows):
                _require_room(number, row)
                for column, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(number, column, cell, as_typed if number else bold)
                    elif cell is not None:
                        sheet.write_number(number, column, cell)


def _require_room(number: int, row: list[Cell]) -> None:
    """The library would drop what does not fit without a word."""
    if number >= _MOST_ROWS or len(row) > _MOST_COLUMNS:
        raise CasegraphError("the cases do not fit on a sheet; export them as .csv or .jsonl")
    if any(isinstance(cell, str) and len(cell) > _LONGEST_CELL for cell in row):
        raise CasegraphError(
            f"case {row[0]} has a text longer than a cell's {_LONGEST_CELL:,} characters; export as .csv or .jsonl"
        )
