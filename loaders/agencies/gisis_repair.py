"""GISIS does not escape quotation marks, so one in a ship's name or a summary can split a cell at its commas."""

import re

from casegraph.loaders.agencies.export import Export
from casegraph.loaders.parsing.sheet import Row

_REFERENCE = re.compile(r"\w{0,20}\d")
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b")
_NUMBER = re.compile(r"[\d.,]*")
_MOST_SPLITS = 200
_SHIPS = ("ShipsInvolved", "SOLASStatus")
_TEXTS = ("Place", "Location", "SummaryOfEvents", "Cargo1")
_NUMBERS = (
    *("NumberOfInvestigationReports", "NumberOfAnalyses", "GrossTonnage1", "Deadweight1", "CrewOnboard1"),
    *("DeadMissingCrew2", "SeriouslyInjuredOthers2"),
)


def repaired(export: Export, row: Row, date_column: str) -> Row | None:
    """The row with each cell under its column, or `None`, with a notice, if that cannot be done."""
    whole = _with_ships_rejoined(export, row, date_column)
    has_reference = _REFERENCE.fullmatch(export.written(row, "Reference")) and len(row.cells) >= export.width
    if not has_reference and not any(map(str.isdigit, export.written(whole, date_column))):
        export.defect(row, "left out: a note, or a fragment of a row")
        return None
    if len(whole.cells) > export.width and not _is_aligned(export, whole):
        splits = range(min(len(whole.cells) - export.width, _MOST_SPLITS), 0, -1)
        starts = [start for column in _TEXTS if (start := export.index(column)) is not None]
        attempts = (_rejoined(whole, start, count) for count in splits for start in starts)
        whole = next((attempt for attempt in attempts if _is_aligned(export, attempt)), whole)
    if any(whole.cells[export.width :]):
        export.defect(row, "left out: the row has more cells than the header, and they cannot be told apart")
        return None
    if whole is not row:
        export.defect(row, "stray quotation marks had split a cell, which was put together again")
    return whole


def _with_ships_rejoined(export: Export, row: Row, date_column: str) -> Row:
    ships, statuses, date = map(export.index, (*_SHIPS, date_column))
    if ships is None or statuses != ships + 1 or date is None or date <= statuses:
        return row
    spare = range(min(len(row.cells) - export.width, _MOST_SPLITS) + 1)
    shift = next((count for count in spare if _DATE.match(row.cell(date + count))), 0)
    if not shift:
        return row
    # A ship's entry ends with its bracketed number, and its status does not.
    last_ship = max((n for n in range(shift + 1) if row.cell(ships + n).rstrip('"').endswith(")")), default=0)
    return _rejoined(_rejoined(row, ships, last_ship), statuses, shift - last_ship)


def _rejoined(row: Row, start: int, splits: int) -> Row:
    end = start + splits + 1
    return Row(row.number, [*row.cells[:start], ", ".join(row.cells[start:end]), *row.cells[end:]])


def _is_aligned(export: Export, row: Row) -> bool:
    return not any(row.cells[export.width :]) and all(_NUMBER.fullmatch(export.text(row, name)) for name in _NUMBERS)
