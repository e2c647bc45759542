"""Casualty exports of the IMO (GISIS), the UK MAIB and NOAA (IncidentNews)."""

from importlib import import_module
from typing import NamedTuple

from casegraph.graph.model.case import Case
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.parsing.sheet import Sheet

_IMO = "International Maritime Organization (GISIS)"
_MAIB = "UK Marine Accident Investigation Branch"
_NOAA = "NOAA Office of Response and Restoration (IncidentNews)"


class _Format(NamedTuple):
    module: str
    """Imported when needed, so that other tables do not wait for the narrative reader."""
    collection: str
    publisher: str
    signature: tuple[str, ...]
    """The columns by which it is known."""


_FORMATS = (
    _Format("gisis", "gisis", _IMO, ("ShipsInvolved", "IncidentDateTime", "TypeOfCasualty")),
    _Format("gisis_current", "gisis", _IMO, ("Ships involved", "Occurrence date and time", "Casualty severity")),
    _Format("maib", "maib", _MAIB, ("Main_Event_L1",)),
    _Format("noaa", "noaa", _NOAA, ("open_date", "max_ptl_release_gallons")),
)
_JOINED_BY = {_IMO: "gisis_current", _MAIB: "maib"}


def is_export(file: InputFile, sheet: Sheet) -> bool:
    return any(Export.find(file, sheet, layout.signature) for layout in _FORMATS)


def read_export(file: InputFile, sheet: Sheet) -> list[Case] | None:
    """An agency's accidents, or `None` if the sheet has no agency's header."""
    for module, collection, publisher, signature in _FORMATS:
        if export := Export.find(file, sheet, signature):
            rows = import_module(f"{__name__}.{module}").read_rows(export)
            cases = [export.case(row, fields | {"collection": collection}, publisher) for row, fields in rows]
            export.report_defects()
            return list(filter(None, cases))
    return None


def joined(earlier: Case, later: Case, options: ReadOptions) -> Case | None:
    """One case from two parts of an agency's record, such as an occurrence and its vessels, in either order.

    `None` if they are not such parts, or `later` comes from every table that `earlier` came from, and so replaces it.
    """
    if not (earlier.source and later.source and earlier.source.publisher == later.source.publisher):
        return None
    if earlier.id == later.id and earlier.source.parts == later.source.parts:
        return None
    if (earlier.source.parts or "").isdecimal() and (later.source.parts or "").isdecimal():  # Editions, by year.
        return earlier if int(earlier.source.parts or 0) > int(later.source.parts or 0) else later
    module = _JOINED_BY.get(later.source.publisher or "")
    return import_module(f"{__name__}.{module}").joined(earlier, later, options) if module else None
