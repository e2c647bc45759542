"""Casualty exports of the IMO (GISIS) and the UK MAIB."""

from importlib import import_module

from casegraph.graph.model.case import Case
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.sheet import Sheet

# By collection, which is also the module that reads it: the publisher, and the columns by which it is known.
_AGENCIES = {
    "gisis": ("International Maritime Organization (GISIS)", ("ShipsInvolved", "IncidentDateTime", "TypeOfCasualty")),
    "maib": ("UK Marine Accident Investigation Branch", ("Main_Event_L1",)),
}


def read_export(file: InputFile, sheet: Sheet) -> list[Case] | None:
    """An agency's accidents, or `None` if the sheet has no agency's header."""
    for collection, (publisher, signature) in _AGENCIES.items():
        if export := Export.find(file, sheet, signature):
            # Imported here, so that other tables do not wait for the narrative reader.
            rows = import_module(f"{__name__}.{collection}").read_rows(export)
            cases = [export.case(row, fields | {"collection": collection}, publisher) for row, fields in rows]
            export.report_defects()
            return list(filter(None, cases))
    return None
