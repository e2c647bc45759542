"""A publisher's table, found by its header, with its rows read by column name."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

from casegraph.graph.model.case import Case
from casegraph.graph.model.values import LONGEST_TEXT
from casegraph.loaders.agencies.gisis_cells import parse_count
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.cells import (
    AmbiguityError,
    DecimalMark,
    decimal_marks,
    header_key,
    header_with,
    is_unknown,
    parse_coordinate,
    plain,
)
from casegraph.loaders.parsing.dates import DateOrder, settled_order
from casegraph.loaders.parsing.sheet import Row, Sheet, name_rows
from casegraph.loaders.parsing.terms import accident_term

_T = TypeVar("_T")
_WITH_DECIMALS = ("lat", "lon", "Latitude", "Longitude", "LOA_Length_Overall_in_Metres")
# GISIS brackets its placeholders; MAIB adds a column's name to its own.
_PLACEHOLDER = re.compile(
    r"\[primary annex.*\]|(beaufort scale: )?unknown( \w{1,3})?|unspecified|not specified|not available - pcf", re.I
)
_NO_NARRATIVE = re.compile(
    r"(please )?((see|refer to) .{0,30}\breport|not available|to be provided)[^.]{0,120}\.?", re.I
)


_key = cache(header_key)  # Of the loaders' own column names, which every row asks for.


@lru_cache(maxsize=2_000)
def _says_nothing(text: str) -> bool:
    return is_unknown(text) or bool(_PLACEHOLDER.fullmatch(text))


@dataclass
class Export:
    file: InputFile
    sheet: Sheet
    columns: dict[str, int]
    width: int
    rows: list[Row]
    _defects: dict[tuple[str, str], list[int]] = field(default_factory=dict)

    @classmethod
    def find(cls, file: InputFile, sheet: Sheet, signature: Collection[str]) -> "Export | None":
        """The table whose header has all these columns."""
        if not (header := header_with(sheet, signature)):
            return None
        keys = list(map(header_key, header.cells))
        columns = {key: index for index, key in enumerate(keys) if key}
        if repeated := [key for key, count in Counter(keys).items() if key and count > 1]:
            raise file.refusal("the header has it twice", sheet.place(header), header.cells[columns[repeated[0]]])
        rows = [row for row in sheet.rows if row.number > header.number and row.cells != header.cells]
        return cls(file, sheet, columns, max(columns.values()) + 1, rows)

    def index(self, column: str) -> int | None:
        return self.columns.get(_key(column))

    def written(self, row: Row, column: str) -> str:
        return "" if (index := self.columns.get(_key(column))) is None else row.cell(index)

    def text(self, row: Row, column: str) -> str:
        """The cell, or nothing if it only says that the value is unknown."""
        text = self.written(row, column)
        return "" if not text or _says_nothing(text) else text

    def value(self, row: Row, column: str, parse: Callable[[str], _T], defect: str) -> _T | None:
        """The parsed cell. One that cannot be parsed is the publisher's defect, and counts as unknown."""
        try:
            return parse(text) if (text := self.text(row, column)) else None
        except AmbiguityError as error:
            self.file.reject(error, self.sheet.place(row), column)
        except ValueError:
            self.defect(row, f"{defect}, so it is left unknown", column)
        return None

    def count(self, row: Row, column: str) -> int | None:
        return self.value(row, column, parse_count, "not a count")

    def total(self, rows: Iterable[Row], *columns: str) -> int | None:
        """Nobody only if every cell says so."""
        counts = [self.count(row, column) for row in rows for column in columns]
        return sum(filter(None, counts)) or (None if None in counts else 0)

    def term(self, attribute: str, text: str) -> str | None:
        """The vocabulary's term for a coded text, or else the text as written."""
        return accident_term(self.file.options.vocabulary, attribute, text) or text[:LONGEST_TEXT] or None

    def position(self, row: Row, *columns: str) -> dict[str, float] | None:
        """From the columns of latitude and longitude. 0, 0 is a placeholder."""
        latitude, longitude = (self.value(row, column, parse_coordinate, "not in degrees") for column in columns)
        if latitude is None or longitude is None or latitude == longitude == 0:
            return None
        if abs(latitude) > 90 or abs(longitude) > 180:
            self.defect(row, "not a valid position, so it is left unknown", columns[0])
            return None
        return {"latitude": latitude, "longitude": longitude}

    def prose(self, row: Row, column: str) -> str:
        """The same for a narrative, which may only point to one elsewhere."""
        text = self.text(row, column)
        return "" if _NO_NARRATIVE.fullmatch(text) else text

    def fingerprint(self, row: Row, columns: Collection[str], *parsed: object) -> str:
        """An id for a row that has none, from what it says and not from how it was saved."""
        words = [re.sub(r"\W", "", plain(self.text(row, column))) for column in columns]
        return hashlib.sha256(json.dumps([words, parsed]).encode()).hexdigest()[:12]

    def case(self, row: Row, fields: dict[str, Any], publisher: str) -> Case | None:
        source = fields.get("source", {}) | {"file": self.file.name, "row": row.number, "publisher": publisher}
        return self.file.case(fields | {"kind": "accident", "source": source}, self.sheet.place(row))

    def is_whole(self, row: Row) -> bool:
        """Whether the row's cells can be told to their columns. If not, that is recorded as an error."""
        if not any(row.cells[self.width :]):
            return True
        self.file.error(f"the row has {len(row.cells)} cells, the header {self.width}", self.sheet.place(row))
        return False

    @cached_property
    def decimal(self) -> DecimalMark:
        """The publishers write points, but a spreadsheet may have saved the file again with commas."""
        texts = {self.written(row, column) for row in self.rows for column in _WITH_DECIMALS}
        return self.file.options.decimal or ("comma" if decimal_marks(texts) == {"comma"} else "point")

    def date_order(self, column: str) -> DateOrder | None:
        return settled_order((self.written(row, column) for row in self.rows), self.file.options.date_order)

    def defect(self, row: Row, message: str, column: str = "") -> None:
        self._defects.setdefault((message, column), []).append(row.number)

    def report_defects(self) -> None:
        """One notice for each kind of defect, however many rows have it."""
        for (message, column), numbers in self._defects.items():
            sheet = f"sheet {self.sheet.name}, " if self.sheet.name else ""
            self.file.notice(message, sheet + name_rows(numbers), column)
