"""From a sheet to a table: its header, the kind of its cases, what each column holds, and the rows of data."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from casegraph.graph.model.case import KINDS, Kind
from casegraph.graph.model.values import fold
from casegraph.loaders.context import InputFile
from casegraph.loaders.mapping import Column, Mapping
from casegraph.loaders.parsing.cells import header_key, is_unknown, plain
from casegraph.loaders.parsing.sheet import Row, Sheet
from casegraph.loaders.parsing.units import parse_unit
from casegraph.loaders.tables.columns import JOINED_FIELDS, Headers, known_headers, names_by_key

HEADER_WITHIN_ROWS = 30
_BRACKETS = "()（）[]"
_TOTAL = re.compile(r"(grand |sub ?)?totals?:?|sum|average|mean|合计|总计|小计|平均")
_FIGURES = re.compile(r"[-+]?\d[-\d.,:/ T]*")
_CAPTION = re.compile(r"(table|表) ?a?\d+\b.+")


@dataclass
class Table:
    file: InputFile
    sheet: Sheet
    header: Row
    rows: list[Row]
    kind: Kind | None = None
    """`None` if the headers fit both kinds equally."""
    columns: dict[int, Column] = field(default_factory=dict)
    """By position: those that the mapping or an alias explains."""
    layers: dict[str, int] = field(default_factory=dict)
    """The positions of role, object, attribute, value and so on, in a table with one row an attribute."""
    mapping: Mapping | None = None
    by_header: dict[Kind, dict[int, Column]] = field(default_factory=dict)
    """For each kind of case, the columns as the mapping and the headers alone explain them."""
    stated_kind: Kind | None = None
    _texts: dict[int, list[str]] = field(default_factory=dict)

    @cached_property
    def body(self) -> list[Row]:
        """The rows by which to judge a column: without totals, and rows of mere dashes."""
        rows = (row for row in self.rows if not all(map(is_unknown, row.cells)))
        return [row for row in rows if self.layers or not _TOTAL.fullmatch(plain(next(filter(None, row.cells))))]

    def texts(self, index: int) -> list[str]:
        if index not in self._texts:
            self._texts[index] = [text for row in self.body if (text := row.cell(index))]
        return self._texts[index]

    def error(self, cause: str | ValueError, row: Row, index: int | None = None) -> None:
        error = ValueError(cause) if isinstance(cause, str) else cause
        self.file.reject(error, self.sheet.place(row), "" if index is None else self.title(index))

    def title(self, index: int) -> str:
        return " ".join(self.header.cell(index).split())

    @property
    def unexplained(self) -> list[int]:
        explained = {*self.columns, *self.layers.values()}
        return [index for index, text in enumerate(self.header.cells) if text and index not in explained]

    @property
    def recognised(self) -> bool:
        """A third of the headers are known. With fewer, keeping the rest as written would hide what they mean."""
        columns = self.by_header[self.kind or "accident"]
        known = sum(not column.ignore for column in columns.values())
        others = sum(map(bool, self.header.cells)) - len(columns)
        return bool(self.layers or self.mapping) or (known >= 2 and 2 * known >= others)

    @property
    def is_export(self) -> bool:
        """Whether it names its cases' kind or collection, as casegraph's own tables do. Nothing is guessed in those."""
        return any(column.field in ("kind", "collection") for column in self.by_header["accident"].values())

    def data_rows(self) -> list[Row]:
        """The rows that describe cases. Each of the others is reported."""
        usual_width = Counter(len(row.cells) for row in self.rows).most_common(1)[0][0] if self.rows else 0
        widest = max(usual_width, len(self.header.cells))
        titled = {0} | {index for index, text in enumerate(self.header.cells) if text}  # 0 may be a row counter.
        rows = []
        for row in self.rows:
            filled = [index for index, text in enumerate(row.cells) if text]
            if all(map(is_unknown, row.cells)):
                continue
            first = plain(row.cells[filled[0]])
            alone = len(filled) == 1 and not any(self.header.cells[: filled[0]])
            if alone and (_CAPTION.match(first) if self.layers else len(titled) > 2):
                self.file.notice("left out: a note, not a case", self.sheet.place(row))
            elif _TOTAL.fullmatch(first) and not self.layers:
                self.file.notice("left out: a total, not a case", self.sheet.place(row))
            elif not titled.issuperset(filled) or (len(row.cells) > widest and self.sheet.separator == ","):
                self.error("a cell has no header over it; add one, or put quotes round a value with a comma", row)
            elif self.sheet.separator and any(self._holds_rows(text) for text in row.cells):
                self.error("a quotation mark is left open, so that one cell holds the rows after it", row)
            else:
                rows.append(row)
        return rows

    def _holds_rows(self, text: str) -> bool:
        separators = len(self.header.cells) - 1
        return "\n" in text and 1 < separators <= text.count(self.sheet.separator) > text.count(", ") * 2


def find_table(file: InputFile, sheet: Sheet, mapping: Mapping) -> Table:
    """The best reading of a sheet. Nothing is reported yet, since the sheet may be no table of cases."""
    headers = {kind: Headers(file.options.vocabulary, kind) for kind in KINDS}
    mapped = {header_key(title): column for title, column in mapping.columns.items()}
    table = _layered_table(file, sheet) or _flat_table(file, sheet, list(headers.values()), mapped)
    explicit = {i: mapped[key] for i, text in enumerate(table.header.cells) if (key := header_key(text)) in mapped}
    # In a folder, a mapping is not forced on a table that merely shares a header or two with it.
    if explicit and 2 * len(explicit) >= min(len(mapped), len(table.unexplained)):
        table.mapping = mapping
    else:
        explicit = {}
    table.by_header = {kind: _match_columns(table, headers[kind], explicit) for kind in KINDS}
    stated = (table.mapping and table.mapping.kind) or file.options.kind or _kind_in_column(table)
    table.stated_kind = "accident" if table.layers else stated
    table.kind = table.stated_kind or likelier_kind({kind: weight_of(table.by_header[kind]) for kind in KINDS})
    table.columns = dict(table.by_header[table.kind or "accident"])
    return table


def _flat_table(file: InputFile, sheet: Sheet, headers: list[Headers], mapped: dict[str, Column]) -> Table:
    def known_count(position: int) -> int:
        texts = filter(None, top[position].cells)
        count = sum(header_key(text) in mapped or any(known.knows(text) for known in headers) for text in texts)
        return count if count >= 2 else 0

    top = sheet.rows[:HEADER_WITHIN_ROWS]
    widths = [sum(map(bool, row.cells)) for row in top]
    wide = [position for position, width in enumerate(widths) if 2 * width > max(widths)]
    # Below the first row of figures are only data, however many of their words could be headers.
    first_data = next((position for position in wide[1:] if _holds_figures(top[position])), len(top))
    at = max((at for at in wide if at < first_data or _known_share(top[at], headers) >= 1 / 3), key=known_count)
    header, rows = top[at], sheet.rows[at + 1 :]
    rows = [row for row in rows if row.cells != header.cells]
    upper = top[at - 1] if at and widths[at - 1] > 1 else Row(0, [])
    if rows and _continues_header(header, rows[0]):
        upper, header = header, rows.pop(0)
    elif rows and _known_share(rows[0], headers) > 2 / 3 and sum(map(bool, rows[0].cells)) > 2:
        rows.pop(0)  # The same header in another language.
    # Some cells of a two-line header are merged with those below them.
    cells = _told_apart([text or upper.cell(index) for index, text in enumerate(header.cells)], upper, headers)
    if rows and _is_units_row(rows[0], header):
        units = rows.pop(0)
        own = ["" if units.cell(index) == title else units.cell(index) for index, title in enumerate(header.cells)]
        cells = [_with_unit(title, unit.strip(_BRACKETS)) for title, unit in zip(cells, own, strict=True)]
    return Table(file, sheet, Row(header.number, cells), rows)


def _holds_figures(row: Row) -> bool:
    return sum(bool(_FIGURES.fullmatch(text)) for text in row.cells) >= max(1, sum(map(bool, row.cells)) / 5)


def _known_share(row: Row, headers: list[Headers]) -> float:
    """Of a row's cells, those that are known headers. A row of figures has none."""
    texts = [text for text in row.cells if text]
    return 0 if _holds_figures(row) else sum(any(known.knows(text) for known in headers) for text in texts) / len(texts)


def _continues_header(header: Row, row: Row) -> bool:
    """Whether a row is a header's second line, which repeats the cells that are merged down over both."""
    repeats = any(text and text == header.cell(index) for index, text in enumerate(row.cells))
    return repeats and not _holds_figures(row) and not _is_units_row(row, header) and "" in header.cells[1:]


def _told_apart(titles: list[str], upper: Row, headers: list[Headers]) -> list[str]:
    """A title that stands twice takes its group's from the line above, as in "Ship 2 Name", or else a number."""
    counts, group, told = Counter(titles), "", list[str]()
    for index, title in enumerate(titles):
        group = upper.cell(index) or group
        if title and counts[title] > 1 and group not in ("", title):
            title = f"{group} {title}"
        elif title and title in told and not any(known.knows(title) for known in headers):
            title = f"{title} (column {index + 1})"
        told.append(title)
    return told


def _with_unit(title: str, unit: str) -> str:
    return title if is_unknown(unit) or title.endswith(f"({unit})") else f"{title} ({unit})"


def _is_units_row(row: Row, header: Row) -> bool:
    own = [text for index, text in enumerate(row.cells) if not is_unknown(text) and text != header.cell(index)]
    units = [parse_unit(text.strip(_BRACKETS)) for text in own]
    return all(units) and any(unit and unit.name for unit in units)


def _layered_table(file: InputFile, sheet: Sheet) -> Table | None:
    def layers(cells: list[str]) -> dict[str, int]:
        return {name: i for i, text in enumerate(cells) if (name := names_by_key("layers").get(header_key(text)))}

    for at, row in enumerate(sheet.rows[:HEADER_WITHIN_ROWS]):
        if {"attribute", "value"} <= (own := layers(row.cells)).keys():
            # The paper's header has two lines, and the second also holds the first category.
            upper = row if "role" in own or not at else sheet.rows[at - 1]
            width = max(len(row.cells), len(upper.cells))
            cells = [row.cell(i) if i in own.values() else upper.cell(i) or row.cell(i) for i in range(width)]
            rows = []
            for later in sheet.rows[at:]:
                repeats = {
                    i for i, text in enumerate(later.cells[:width]) if text and text in (cells[i], upper.cell(i))
                }
                kept = ["" if len(repeats) > 1 and i in repeats else text for i, text in enumerate(later.cells)]
                rows += [Row(later.number, kept)] if any(kept) else []
            return Table(file, sheet, Row(row.number, cells), rows, layers=layers(cells))
    return None


def _match_columns(table: Table, headers: Headers, explicit: dict[int, Column]) -> dict[int, Column]:
    def position(name: str) -> int | None:
        return next((index for index, column in columns.items() if column.field == name), None)

    sample = table.rows[:200]
    found = {
        index: column
        for index in table.unexplained
        if index not in explicit and (column := headers.match(table.title(index), [r.cell(index) for r in sample]))
    }
    if any(column.field == "collection" for column in found.values()):
        found |= {
            i: Column(field="country") for i in table.unexplained if table.title(i) == "Country" and i not in explicit
        }
    vague = [i for i in found if header_key(table.title(i)) in map(header_key, known_headers()["id_or_number"])]
    columns = dict(explicit)
    for index in sorted(found, key=lambda index: index in vague):
        column = found[index]
        if index in vague and headers.kind == "typhoon" and _are_storm_numbers(table.texts(index)):
            column = Column(field="number")
        if not column.field or column.field in JOINED_FIELDS or position(column.field) is None:
            columns[index] = column
    if (time := position("time")) is not None and position("date") is None and position("year") is None:
        columns[time] = columns[time].model_copy(update={"field": "date"})
    if position("year") is None and position("date") is None:
        columns = {index: column for index, column in columns.items() if column.field not in ("month", "day")}
    return dict(sorted(columns.items()))


def _are_storm_numbers(texts: list[str]) -> bool:
    """Years and serials, as 1409 or 201409, of which a spreadsheet may have dropped the leading zeros."""
    numbers = [text for text in texts if not is_unknown(text)]
    return 2 * sum(bool(re.fullmatch(r"(\d{1,2}|\d{4})(0[1-9]|[1-4]\d)", text)) for text in numbers) > len(numbers)


def _kind_in_column(table: Table) -> Kind | None:
    indexes = [index for index, column in table.by_header["accident"].items() if column.field == "kind"]
    return next((kind for index in indexes for kind in KINDS if kind in map(fold, table.texts(index))), None)


def weight_of(columns: dict[int, Column]) -> int:
    """How strongly known columns speak for their kind of case."""
    return len(columns) + any(column.field == "number" for column in columns.values())


def likelier_kind(weights: dict[Kind, int]) -> Kind | None:
    return None if weights["accident"] == weights["typhoon"] else max(KINDS, key=weights.__getitem__)
