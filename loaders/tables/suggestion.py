"""A mapping for a table whose headers are not known, for the user to check and pass back."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from casegraph.graph.errors import InputError, Remedy
from casegraph.graph.model.case import KINDS
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.mapping import UNIT_IN_DOUBT, Column, Mapping
from casegraph.loaders.parsing.cells import AmbiguityError, is_unknown
from casegraph.loaders.parsing.grid import read_sheets
from casegraph.loaders.parsing.sheet import Sheet
from casegraph.loaders.tables.columns import Headers, described
from casegraph.loaders.tables.facts import ColumnReader, TableReader
from casegraph.loaders.tables.guessing import Judge, placed
from casegraph.loaders.tables.measures import evident_units
from casegraph.loaders.tables.table import Table, find_table

_INTRODUCTION = """\
# What each column holds. Check the guesses, then read the table with this mapping. A column is one of:
#   { field = "id" }           or name, number, date, time, year, month, day, place, latitude, longitude,
#                              severity, summary, response, lessons, findings, during, scenarios
#   { attribute = "Wave height", role = "environment", object = "Environment", unit = "ft" }
#   { outcome = "Evacuated people", unit = "10,000 persons" }      of a typhoon
#   { scenario = "Vessel Fire" }                                   a column of yes and no
#   { ignore = true }
# Add hindsight = true to an attribute that is known only afterwards, and identifier = true to one that only names.
# `values` replaces cells before they are read, and "" makes one unknown.
"""
_MOST_REPLACEMENTS = 30
_FEW_AMBIGUOUS = 0.05  # Of a column's cells. No option is right for a few slips among thousands.


@dataclass
class Suggestion:
    table: Table
    """With every titled column explained."""
    as_written: dict[int, Column]
    """Each column as it would be kept, had it no known meaning."""
    doubts: dict[int, str]
    kind_is_known: bool

    def examples(self, index: int) -> list[str]:
        return [text for text, _ in Counter(self.table.texts(index)).most_common(3)]

    def is_kept_as_written(self, index: int) -> bool:
        return self.table.columns[index].name == self.as_written[index].name and index not in self.explained

    @property
    def explained(self) -> set[int]:
        vocabulary, kind = self.table.file.options.vocabulary, self.table.kind or "accident"
        return {index for index, c in self.table.columns.items() if not c.name or described(vocabulary, kind, c.name)}


def suggest_mapping(path: Path, options: ReadOptions) -> str:
    """The mapping as TOML, for the first sheet that needs one."""
    file = InputFile(path, options)
    suggestion = suggest(file, sheets_of(file))
    if not suggestion.kind_is_known:
        raise file.refusal("the columns fit accidents and typhoons alike", "", "", Remedy("say which", "kind", KINDS))
    table, lines = suggestion.table, []
    for index, column in table.columns.items():
        examples = ", ".join(_toml(text[:24]) for text in suggestion.examples(index)) or "Empty"
        lines.append(f"# {examples}" + " (kept as written)" * suggestion.is_kept_as_written(index))
        lines += [f"# {suggestion.doubts[index]}"] if index in suggestion.doubts else []
        lines.append(f"{_toml(table.title(index))} = {_toml(column.model_dump(exclude_defaults=True))}")
    head = f'kind = "{table.kind}"\nunknown = []  # More spellings of "not known", for every column.\n\n[columns]'
    return "\n".join([_INTRODUCTION, head, *lines, ""])


def sheets_of(file: InputFile) -> list[Sheet]:
    try:
        sheets = read_sheets(file)
    except OSError as error:
        raise file.refusal(f"cannot be read: {error.strerror}") from None
    if file.errors or not sheets:
        raise InputError(file.errors) if file.errors else file.refusal("holds no table")
    return sheets


def suggest(file: InputFile, sheets: list[Sheet]) -> Suggestion:
    """The likeliest meaning of each column, in the sheet that most needs a mapping."""
    tables = [find_table(file, sheet, Mapping()) for sheet in sheets]
    table = max(tables, key=lambda table: (not table.recognised and len(table.header.cells) > 1, len(table.rows)))
    judge = Judge(table)
    kind_is_known, table.kind = bool(table.kind), table.kind or "accident"
    headers = Headers(file.options.vocabulary, table.kind)
    titles = {table.title(i): i for i, text in enumerate(table.header.cells) if text and i not in table.layers.values()}
    kept = {index: placed(title, judge.as_written(index, headers), headers) for title, index in titles.items()}
    known = {index: placed(table.title(index), column, headers) for index, column in table.columns.items()}
    table.columns = {index: judge.guesses.get(index) or known.get(index) or kept[index] for index in kept}

    suggestion = Suggestion(table, kept, {}, kind_is_known)
    for index, (unit, reason) in evident_units(table, set(judge.guesses)).items():
        table.columns[index] = table.columns[index].model_copy(update={"unit": unit})
        question = "Which unit is this? Replace ? with kt, m/s, km/h or mph."
        suggestion.doubts[index] = question if unit == UNIT_IN_DOUBT else f"No unit is given. Read in {unit}: {reason}."
    for reader in TableReader(table).columns.values():
        _excuse_unreadable(suggestion, reader)
    halves = [index for index, column in table.columns.items() if column.field in ("latitude", "longitude")]
    if (
        len({frozenset(row.number for row in table.rows if _is_read(row.cell(i), table.columns[i])) for i in halves})
        > 1
    ):
        table.columns |= {index: table.columns[index].model_copy(update={"lenient": True}) for index in halves}
    return suggestion


def _is_read(text: str, column: Column) -> bool:
    return not is_unknown(text) and text not in column.values


def _excuse_unreadable(suggestion: Suggestion, reader: ColumnReader) -> None:
    """Let the cells that would stop a load count as unknown, unless an option settles them."""
    table, index, errors = suggestion.table, reader.index, reader.unreadable()
    ambiguous = [text for text, error in errors.items() if isinstance(error, AmbiguityError)]
    if reader.holds_dates or len(ambiguous) > _FEW_AMBIGUOUS * len(table.texts(index)):
        errors = {text: error for text, error in errors.items() if not isinstance(error, AmbiguityError)}
    if len(errors) > _MOST_REPLACEMENTS:
        update: dict[str, object] = {"lenient": True}
        doubt = f"{len(errors)} different cells cannot be read, such as {_toml(next(iter(errors))[:40])}."
        suggestion.doubts[index] = f"{doubt} With `lenient` they count as unknown."
    elif errors:
        update = {"values": reader.column.values | dict.fromkeys(errors, "")}
        suggestion.doubts[index] = "The cells under `values` cannot be read. They are unknown unless you correct them."
    if errors:
        table.columns[index] = reader.column.model_copy(update=update)


def _toml(value: object) -> str:
    """JSON's texts, lists and booleans are also TOML's, once DEL is escaped."""
    if isinstance(value, dict):
        pairs = (f"{key if re.fullmatch('[a-z]+', key) else _toml(key)} = {_toml(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
