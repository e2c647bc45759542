"""What several files say of one case counts once."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from casegraph.graph.errors import Problem
from casegraph.graph.identity.traits import Traits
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
        if whole := _joined(first, case, file):
            first_seen[case.key] = whole, first_file, first_place
        elif not place and case.status == "draft":  # A whole document, whose id is a hash of its words.
            file.notice(f"left out: the same report as {where}")
        elif first.digest() != case.digest():
            file.error(f"{case.id!r} is also the id of a different case, in {where}", place, "id")
        elif place.startswith("row") and case.source and case.source.row:
            repeats.append(case.source.row)
    if repeats:
        file.notice("counted once: the same as a case already read", name_rows(repeats))


def drop_undated_copies(first_seen: Seen) -> list[Problem]:
    """An agency's row that lost its id and date is the dated one with the same title, narrative and position."""

    def occurrence_of(case: Case) -> tuple[object, ...] | None:
        return Traits.of(case).occurrence if case.source and case.source.publisher and case.summary else None

    if all(case.date for case, _, _ in first_seen.values()):
        return []
    dated = {occurrence_of(case): key for key, (case, _, _) in first_seen.items() if case.date}
    copies: dict[Path, list[int]] = {}
    for case, file, _ in list(first_seen.values()):
        if not case.date and (mark := occurrence_of(case)) and mark in dated and case.source and case.source.row:
            first, first_file, first_place = first_seen[dated[mark]]
            first_seen[dated[mark]] = _joined(first, case, file) or first, first_file, first_place
            del first_seen[case.key]
            copies.setdefault(file.path, []).append(case.source.row)
    message = "counted once: another file has the same occurrence, with its date"
    return [Problem(message, str(path), name_rows(rows)) for path, rows in copies.items()]


def _joined(first: Case, case: Case, file: InputFile) -> Case | None:
    """One case, if the two are parts of an agency's record."""
    if not (case.source and case.source.publisher):
        return None
    from casegraph.loaders.agencies import joined

    whole = joined(first, case, file.options)
    return whole and file.options.vocabulary.normalise(whole)
