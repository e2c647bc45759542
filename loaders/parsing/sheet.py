"""A table as the loaders see it, whichever format it came from."""

from dataclasses import dataclass

_ROWS_NAMED = 5


class StoredNumber(str):
    """The text of a workbook cell that holds a number, so that its point is certainly a decimal point."""


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it, from 1."""
    cells: list[str]
    """Stripped texts. A row may have fewer or more cells than the header."""

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    name: str
    """The worksheet's name; empty for a text file."""
    rows: list[Row]
    """Every row that is not blank, titles and header included."""
    separator: str = ""
    """Between the cells of a text file."""

    def place(self, row: Row) -> str:
        return f"sheet {self.name}, row {row.number}" if self.name else f"row {row.number}"


def name_rows(numbers: list[int], noun: str = "row") -> str:
    """Such as "rows 2, 3, 5, 8, 9 and 40 more"."""
    more = f" and {len(numbers) - _ROWS_NAMED:,} more" if len(numbers) > _ROWS_NAMED else ""
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_ROWS_NAMED]))}{more}"
