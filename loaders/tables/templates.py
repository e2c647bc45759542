"""Blank workbooks that load once they are filled in."""

import io
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias, get_args

from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.graph.model.case import ROLES, Kind
from casegraph.graph.support.new_files import new_file
from casegraph.graph.vocabulary import AttributeType, Vocabulary
from casegraph.loaders.parsing.grid import MOST_COLUMNS

Layout: TypeAlias = Literal["typhoons", "accidents", "scenarios"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
GUIDE = "How to fill in"
_ROWS_WITH_CHOICES = 5_000


class _Heading(NamedTuple):
    title: str
    help: str
    choices: tuple[str, ...] = ()


_ID = _Heading("ID", "Yours to choose. Loading the same id again replaces the case.")
_NAME = _Heading("Name", "What the case is called.")
_DATE = _Heading("Date", "As precise as it is known: 2024, 2024-12, 2024-12-02 or 2024-12-02 14:30.")
_DESCRIPTION = [
    _Heading("Place", "In words."),
    _Heading("Latitude", "54.36 or 54°21.6'N."),
    _Heading("Longitude", "-10.06 or 10°03.6'W."),
    _Heading("Summary", "What happened."),
    _Heading("Response", "What was done."),
    _Heading("Lessons", "What to do next time."),
]


def write_template(path: Path, layout: Layout, vocabulary: Vocabulary) -> None:
    """Write a new workbook: one row a typhoon, one row an accident, or one row an attribute of a scenario."""
    import xlsxwriter

    if layout not in LAYOUTS:
        raise UsageError(f"{layout!r} is not a layout; choose from {', '.join(LAYOUTS)}")
    if path.suffix.lower() != ".xlsx":
        raise UsageError(f"{path}: a template is a workbook, so its name must end in .xlsx")
    headings = _headings(layout, vocabulary)[:MOST_COLUMNS]
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        sheet, guide = workbook.add_worksheet(layout.capitalize()), workbook.add_worksheet(GUIDE)
        bold = workbook.add_format({"bold": True, "bottom": 1})
        as_typed = workbook.add_format({"num_format": "@"})  # Or Excel makes a date of 8-9 and a formula of =x.
        sheet.freeze_panes(1, 1)
        guide.set_column(0, 0, 34, as_typed)
        guide.set_column(1, 1, 90, as_typed)
        guide.write_row(0, 0, ["Column", "What to write. Leave a cell blank if you do not know.", "Known values"], bold)
        for index, (title, explanation, choices) in enumerate(headings):
            sheet.set_column(index, index, max(14, len(title) + 2), as_typed)
            sheet.write_string(0, index, title, bold)
            guide.write_row(index + 1, 0, [title, explanation, *choices], as_typed)
            if choices:
                last = xlsxwriter.utility.xl_col_to_name(len(choices) + 1)
                source = f"='{GUIDE}'!$C${index + 2}:${last}${index + 2}"
                offer = {"validate": "list", "source": source, "show_error": False}
                sheet.data_validation(1, index, _ROWS_WITH_CHOICES, index, offer)
    if path.exists():
        raise CasegraphError(f"{path}: already exists, and may be filled in; choose another name")
    with new_file(path, overwrite=False) as target:
        target.write(content.getvalue())


def _headings(layout: Layout, vocabulary: Vocabulary) -> list[_Heading]:
    def attributes(kind: Kind) -> list[AttributeType]:
        entries = [entry for entry in vocabulary.attributes if entry.kind == kind]
        return sorted(
            entries, key=lambda entry: (entry.outcome or entry.hindsight, entry.identifier, entry.object or "")
        )

    scenarios = tuple(entry.name for entry in vocabulary.scenarios)
    if layout == "typhoons":
        number = _Heading("Typhoon number", "Year and serial, such as 2403.")
        return [_ID, number, _NAME, _DATE, *map(_attribute_heading, attributes("typhoon")), *_DESCRIPTION]
    if layout == "accidents":
        chain = _Heading(
            "Scenarios", "In order: Vessel Collision > Hull Rupture > Hull Flooding; Vessel Fire.", scenarios
        )
        ruled_out = _Heading("Ruled out", "Scenarios known not to have happened, separated by semicolons.", scenarios)
        # Month and hour follow from the date.
        own = [entry for entry in attributes("accident") if entry.name not in ("Month", "Hour", "Type", "Quantity")]
        return [_ID, _NAME, _DATE, chain, ruled_out, *map(_attribute_heading, own), *_DESCRIPTION]
    return [
        _Heading("Case", "The case's id. Here and in the next columns, a blank cell continues the row above."),
        _Heading(
            "Scenario", "Hybrid, or blank on a case's first rows, for what holds throughout.", ("Hybrid", *scenarios)
        ),
        _Heading("Leads to", "The scenarios that followed from this one, separated by semicolons.", scenarios),
        _Heading("Entity Category", "The object's role.", ROLES),
        _Heading("Entity Name", "The object.", tuple(entry.name for entry in vocabulary.objects)),
        _Heading("Acts on", "Other objects, as role/name: vulnerable/Vessel; vulnerable/Crew."),
        _Heading("Attribute Name", "Repeat it for a list.", tuple(entry.name for entry in attributes("accident"))),
        _Heading("Attribute Value", "A number, a range such as 8-9 or >500, yes or no, or a text."),
        _Heading("Unit", "Needed only where it is not the vocabulary's."),
        _Heading("Data Type", "Optional: 1 precise, 2 interval, 3 list, 41 boolean, 42 text, 51 scale, 52 evaluative."),
        _Heading("Value Range", "Optional, for a scale of your own: 5 or 1-10."),
        _NAME,
        _DATE,
        *_DESCRIPTION,
    ]


def _attribute_heading(entry: AttributeType) -> _Heading:
    forms = {"number": "A number, or a range such as 8-9 or >500.", "boolean": "Yes or no.", "grade": "One grade."}
    explanation = forms.get(entry.type or "", "A text, or several separated by semicolons.")
    if entry.range:
        explanation += f" On a scale from {entry.range[0]:g} to {entry.range[1]:g}."
    if entry.outcome or entry.hindsight:
        explanation += " Known afterwards."
    title = f"{entry.name} ({entry.unit})" if entry.unit else entry.name
    return _Heading(title, explanation, tuple(term.name for term in entry.terms))
