"""What the columns of an uploaded table mean: as suggested, as remembered for its headers, or as just corrected."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from casegraph.graph.model.case import Kind
from casegraph.graph.support.new_files import new_file
from casegraph.loaders import mapping
from casegraph.loaders.parsing.cells import header_key
from casegraph.loaders.tables.guide import ColumnGuide, TableGuide


class Meanings(BaseModel):
    """By header."""

    kind: Kind
    meanings: dict[str, str]
    units: dict[str, str]


@dataclass(frozen=True)
class Layout:
    guide: TableGuide
    columns: list[ColumnGuide]
    """The guide's, with the meanings and units that were chosen."""
    is_remembered: bool = False

    @property
    def is_corrected(self) -> bool:
        return self.columns != self.guide.columns

    @property
    def chosen(self) -> Meanings:
        meanings, units = {c.header: c.meaning for c in self.columns}, {c.header: c.unit or "" for c in self.columns}
        return Meanings(kind=self.guide.kind, meanings=meanings, units=units)

    def may_have_unit(self, column: ColumnGuide) -> bool:
        """Whether it holds figures, and is not a date, an id or another field of the case."""
        meant = self.guide.choices.get(column.meaning, column.as_written)
        return bool(column.unit or (meant.name and any(re.match(r"\W*\d", cell) for cell in column.samples)))

    def corrected(self, meanings: Mapping[str, str], units: Mapping[str, str]) -> "Layout":
        meanings, units = ({header_key(name): text for name, text in given.items()} for given in (meanings, units))
        columns = []
        for column in self.columns:
            key = header_key(column.header)
            unit = units.get(key, column.unit or "").strip() or None
            chosen = replace(column, meaning=meanings.get(key, column.meaning), unit=unit)
            columns.append(chosen if chosen == column else replace(chosen, doubt=None))
        return replace(self, columns=columns)

    def mapping(self) -> mapping.Mapping | None:
        """`None` if the table is read as its headers say."""
        if self.guide.recognised and not self.is_corrected:
            return None
        return self.guide.mapping(self.chosen.meanings, self.chosen.units)


class Layouts:
    """The meanings with which each layout was last stored, one file a layout."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "layouts"

    def recall(self, guide: TableGuide) -> Meanings | None:
        try:
            return Meanings.model_validate_json((self._folder / f"{guide.layout}.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def remember(self, layout: Layout) -> None:
        if layout.is_remembered or layout.mapping():
            self._folder.mkdir(parents=True, exist_ok=True)
            with new_file(self._folder / f"{layout.guide.layout}.json", True) as file:
                file.write(layout.chosen.model_dump_json(indent=1).encode())
