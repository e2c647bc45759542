"""Spreadsheets that `export` wrote, and the cells of theirs that no other table has."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from casegraph.graph.editing.lists import item_text, parse_quotations
from casegraph.graph.model.case import DEFAULT_COLLECTION, LIST_FIELDS, Case, join_key, problems_in
from casegraph.graph.model.cases import Exported
from casegraph.graph.model.values import fold
from casegraph.graph.vocabulary import Vocabulary
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.cells import header_key, header_with
from casegraph.loaders.parsing.sheet import Row, Sheet

MARK = "Exported as"
"""The column that says which version of its case a row holds. A load applies only what differs from that."""
SOURCE_TITLES = {"publisher": "Publisher", "url": "Link"}
_OWN_TITLES = (MARK, *SOURCE_TITLES.values(), *map(str.capitalize, LIST_FIELDS))
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_DIGITS_KEPT = 12


def mark_of(case: Case) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "v" + case.digest()[:_DIGITS_KEPT]


def guarded(text: str) -> str:
    """A CSV file's cell that no spreadsheet takes for a formula, in a way that can be undone.

    >>> [guarded(text) for text in ("- keep clear", "'-", "'tis")], unguarded(guarded("'-"))
    (["'- keep clear", "''-", "'tis"], "'-")
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def list_text(case: Case, field: str) -> str:
    """One of `LIST_FIELDS`, one item a line."""
    return "\n".join(map(item_text, getattr(case, field)))


def parse_list(field: str, text: str, vocabulary: Vocabulary, earlier: Sequence[Any] = ()) -> list[Any]:
    """The reverse. Raises `ValueError`."""
    from casegraph.loaders.tracks.forecasts import read_forecast

    if field != "track" or not text.strip():
        return parse_quotations(field, text, vocabulary, earlier)
    if not (track := (read_forecast(text) or {}).get("track")):
        raise ValueError("write one fix a line, such as 2018-09-16T06:00 21.5N 113.5E 45 m/s 955 hPa")
    return list(track)


def read_exported(file: InputFile, sheet: Sheet) -> list[Case] | None:
    """The sheet's cases, or `None` if it is no export."""
    from casegraph.loaders.tables import read_tables

    if not (header := header_with(sheet, (MARK, "ID"))):
        return None
    rows = [row for row in sheet.rows if row.number >= header.number]
    if sheet.separator:
        rows = [Row(row.number, list(map(unguarded, row.cells))) for row in rows]
    places = {header_key(title): index for index, title in reversed(list(enumerate(rows[0].cells)))}
    titles = {
        title: places[key] for title in ("ID", "Collection", *_OWN_TITLES) if (key := header_key(title)) in places
    }
    own = {titles.get(title) for title in _OWN_TITLES}

    def cells(row: Row) -> dict[str, str]:
        return {title: row.cell(index) for title, index in titles.items() if row.cell(index)}

    # An accident has many rows, in any order. In a CSV file, two collections may both have an id.
    told: dict[str, tuple[Row, dict[str, str]]] = {}
    for row in rows[1:]:
        if "ID" in (said := cells(row)):
            collection = file.options.collection or said.get("Collection", DEFAULT_COLLECTION)
            told.setdefault(_row_key(collection, said["ID"]), (row, {}))[1].update(said)
    plain = [Row(row.number, [cell for index, cell in enumerate(row.cells) if index not in own]) for row in rows]
    cases, present = [], frozenset(places)
    for case in read_tables(file, [replace(sheet, rows=plain)]):
        row, said = told.get(_row_key(case.collection, case.id), (header, {}))
        if whole := _completed(file, case, said, sheet.place(row)):
            cases.append(whole)
            if MARK in said:
                file.exported[case.key] = Exported(digest=said[MARK].lower().removeprefix("v"), titles=present)
    return cases


def _row_key(collection: str, id_: str) -> str:
    """A data frame saves the id 1 as 1.0."""
    return fold(join_key(collection, id_.removesuffix(".0")))


def _completed(file: InputFile, case: Case, said: dict[str, str], place: str) -> Case | None:
    fields = dict(case)
    fields["source"] = dict(case.source or ()) | {name: said.get(title) for name, title in SOURCE_TITLES.items()}
    for field in LIST_FIELDS:
        try:
            if text := said.get(field.capitalize()):
                fields[field] = parse_list(field, text, file.options.vocabulary)
        except ValueError as error:
            file.error(
                problems_in(error)[0].message if isinstance(error, ValidationError) else str(error), place, field
            )
            return None
    return file.case(fields, place)
