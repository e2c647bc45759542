"""A table's columns with their suggested and possible meanings, as data for a screen on which to correct them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import Kind
from casegraph.loaders import agencies
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.mapping import COLUMN_FIELDS, UNIT_IN_DOUBT, Column, Mapping
from casegraph.loaders.parsing.cells import header_key
from casegraph.loaders.parsing.grid import SUFFIXES
from casegraph.loaders.tables.columns import Headers
from casegraph.loaders.tables.suggestion import sheets_of, suggest
from casegraph.loaders.tracks import read_track_sheet

AS_WRITTEN = "Keep as written"
_NOT_OFFERED: dict[Kind, tuple[str, ...]] = {
    "accident": ("kind", "collection", "number", "country"),
    "typhoon": ("kind", "collection", "during", "scenarios", "ruled_out", "unrecorded", "findings", "recommendations"),
}


@dataclass(frozen=True)
class ColumnGuide:
    header: str
    samples: list[str]
    meaning: str
    """The suggested one, among the table's `meanings`."""
    unit: str | None
    doubt: str | None
    """What the user should look at, if anything."""
    suggested: Column
    as_written: Column


@dataclass(frozen=True)
class TableGuide:
    kind: Kind
    recognised: bool
    """Whether it loads with no mapping."""
    layout: str
    """The same for every table with these headers."""
    columns: list[ColumnGuide]
    choices: dict[str, Column]

    @property
    def meanings(self) -> list[str]:
        return [AS_WRITTEN, *self.choices]

    def mapping(self, meanings: dict[str, str] | None = None, units: dict[str, str] | None = None) -> Mapping:
        """The suggestion with the user's meanings and units, each by header."""
        columns = {}
        for guide in self.columns:
            meaning = (meanings or {}).get(guide.header, guide.meaning)
            if meaning not in self.meanings:
                raise UsageError(f"{meaning!r} is not one of the meanings that the column {guide.header!r} can have")
            column = guide.suggested if meaning == guide.meaning else self.choices.get(meaning, guide.as_written)
            if (unit := (units or {}).get(guide.header, "").strip()) and column.name:
                column = column.model_copy(update={"unit": unit})
            columns[guide.header] = column
        return Mapping(kind=self.kind, columns=columns)


def describe_table(path: Path, options: ReadOptions) -> TableGuide | None:
    """`None` for a file whose columns need no explaining: an agency's export, a best track, layers, or no table."""
    if path.suffix.lower() not in SUFFIXES:
        return None
    file = InputFile(path, options)
    sheets = [s for s in sheets_of(file) if not agencies.is_export(file, s) and read_track_sheet(file, s) is None]
    if not sheets or (suggestion := suggest(file, sheets)).table.layers:
        return None
    table, kind = suggestion.table, suggestion.table.kind or "accident"
    choices, columns = _choices(Headers(options.vocabulary, kind)), []
    for index, column in table.columns.items():
        meaning = AS_WRITTEN if suggestion.is_kept_as_written(index) else column.meaning
        if meaning != AS_WRITTEN:
            choices.setdefault(meaning, column)
        doubt = suggestion.doubts.get(index)
        if column.unit == UNIT_IN_DOUBT:
            doubt = "Which unit is this: kt, m/s, km/h or mph?"
        elif doubt and (column.values or column.lenient):
            doubt = "Some cells cannot be read this way, and will count as unknown."
        samples, unit = [text[:80] for text in suggestion.examples(index)], column.unit
        unit = None if unit == UNIT_IN_DOUBT else unit
        kept = suggestion.as_written[index]
        columns.append(ColumnGuide(table.title(index), samples, meaning, unit, doubt, column, kept))
    layout = hashlib.sha256(ascii(sorted(header_key(column.header) for column in columns)).encode()).hexdigest()[:16]
    return TableGuide(kind, table.recognised, layout, columns, choices)


def _choices(headers: Headers) -> dict[str, Column]:
    columns = [Column(ignore=True)]
    columns += [Column(field=name) for name in COLUMN_FIELDS if name not in _NOT_OFFERED[headers.kind]]
    entries = sorted((e for e in headers.vocabulary.attributes if e.kind == headers.kind), key=lambda e: e.name)
    columns += [headers.column_for(entry.name) for entry in entries if entry.name not in ("Month", "Hour")]
    if headers.kind == "accident":
        of_ships = [entry.name for entry in entries if entry.object == "vulnerable/Vessel"]
        columns += [Column(attribute=name, role="hazard", object="Other vessel") for name in of_ships]
        columns += [Column(scenario=entry.name) for entry in headers.vocabulary.scenarios]
    return {column.meaning: column for column in columns}
