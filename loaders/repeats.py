"""What several files say of one case counts once."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from casegraph.graph.errors import Problem
from casegraph.graph.identity.sameness import occurrence_of
from casegraph.graph.model.case import Case
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.sheet import name_rows

Seen: TypeAlias = dict[str, tuple[Case, InputFile, str]]  # By key: the case, its file and its place there.


def keep_new(file: InputFile, placed: Iterable[tuple[Case, str]], first_seen: Seen) -> None:
    repeats = []
    for case, place in placed:
        first, first_file, first_place = first_seen.setdefault(case.key, (case, file, place))
        if first is case:
            continue
        where = ", ".join(filter(None, [str(first_file.path), first_place]))
        if not place and case.status == "draft":  # A whole document, whose id is a hash of its words.
            file.notice(f"left out: the same report as {where}")
        elif first.digest() != case.digest():
            file.error(f"{case.id!r} is also the id of a different case, in {where}", place, "id")
        elif place.startswith("row") and case.source and case.source.row:
            repeats.append(case.source.row)
    if repeats:
        file.notice("counted once: the same as a case already read", name_rows(repeats))


def drop_undated_copies(first_seen: Seen) -> list[Problem]:
    """An agency's row that lost its id and date is the dated one with the same title, narrative and position."""
    dated = {occurrence_of(case) for case, _, _ in first_seen.values() if case.date} - {None}
    copies: dict[Path, list[int]] = {}
    for case, file, _ in list(first_seen.values()):
        if not case.date and occurrence_of(case) in dated and case.source and case.source.row:
            del first_seen[case.key]
            copies.setdefault(file.path, []).append(case.source.row)
    message = "counted once: another file has the same occurrence, with its date"
    return [Problem(message, str(path), name_rows(rows)) for path, rows in copies.items()]
