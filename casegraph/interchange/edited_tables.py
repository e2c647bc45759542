"""An exported spreadsheet that comes back: only what a person changed in it changes a case.

A table cannot hold all of a case. So the exported case is written and read again, and what then differs from the file
is the person's edit.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from casegraph.files import read_options
from casegraph.graph.editing.consistency import agreed
from casegraph.graph.editing.differences import differences, with_changes
from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Case, Kind, problems_in
from casegraph.graph.model.cases import Exported
from casegraph.graph.vocabulary import Vocabulary
from casegraph.interchange.spreadsheets import as_tabled, write_columns
from casegraph.loaders.reading import read_paths


def edited(
    rows: Sequence[Case], originals: Mapping[str, Case], exported: Mapping[str, Exported], vocabulary: Vocabulary
) -> list[Case]:
    """For each case as its table reads, the exported one with the edits. An unedited one is the very same object."""
    differing = [row for row in rows if differences(as_tabled(originals[row.key], vocabulary), row)]
    unedited = _read_back(differing, originals, exported, vocabulary)
    cases, problems = dict(originals), list[Problem]()
    for row in differing:
        original, file = originals[row.key], (row.source and row.source.file) or ""
        try:
            if differences(before := unedited.get(row.key, original), row):
                cases[row.key] = agreed(original, with_changes(original, before, row), vocabulary)
        except ValidationError as error:
            problems += problems_in(error, file, f"case {row.id}")
        except InputError as error:
            problems += [Problem(p.message, file, p.place, p.field) for p in error.problems]
    if problems:
        raise InputError(problems)
    return [cases[row.key] for row in rows]


def _read_back(
    rows: Sequence[Case], originals: Mapping[str, Case], exported: Mapping[str, Exported], vocabulary: Vocabulary
) -> dict[str, Case]:
    """With the file's own columns and format, as a workbook's numbers need no parsing and a CSV file's do."""
    tables: dict[tuple[Kind, str, frozenset[str]], list[Case]] = {}
    for row in rows:
        suffix = ".xlsx" if row.source and (row.source.file or "").lower().endswith(".xlsx") else ".csv"
        tables.setdefault((row.kind, suffix, exported[row.key].titles), []).append(originals[row.key])
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}{suffix}") for number, (_, suffix, _) in enumerate(tables)]
        for path, ((_, _, titles), cases) in zip(paths, tables.items(), strict=True):
            write_columns(path, cases, vocabulary, titles)
        read = read_paths(paths, read_options(vocabulary=vocabulary, skip_invalid=True))
    return {case.key: case.as_precedent() for case in read.cases}
