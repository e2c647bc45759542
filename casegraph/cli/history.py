"""Commands that look back and go back: history, restore, delete and backup."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from casegraph.cli.console import progress_bar, say, show, write_json
from casegraph.cli.options import Collection, Demo, Json, Overwrite
from casegraph.cli.sources import connect, home_of
from casegraph.graph.errors import UsageError

if TYPE_CHECKING:
    from casegraph.base import BackupReport, Entry
    from casegraph.graph.editing.differences import Difference

_OPERATION_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{8}")


def history(
    case: Annotated[str | None, Argument(metavar="[CASE]", help="An id or key. Default: list operations.")] = None,
    limit: Annotated[int, Option(min=1, max=1_000_000, help="How many operations to list.")] = 20,
    collection: Collection = None,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """What changed in a case, or the latest operations on the base."""
    from casegraph.views.wording import moment, some

    with connect(demo) as base:
        entries = base.history(case, collection) if case else []
        operations = [] if case else base.operations(limit)
    if json:
        write_json(entries or operations)
    elif entries:
        show(*_story(entries))
    elif operations:
        for past in operations:  # Lines, not a table, which would fold an id that is to be copied.
            cases = past.first if past.cases == 1 else f"{past.cases:,} cases"
            show(f"{past.id}  {moment(past.at)}  {past.action}: {cases} ({some(past.by + past.files) or 'no source'})")
    else:
        say("Nothing has been changed yet.")


def _story(entries: Sequence["Entry"]) -> Iterator[str]:
    from casegraph.views.wording import moment

    for place, entry in enumerate(entries):
        when = f", {moment(entry.at)}" if entry.at else ", not yet recorded"
        origin = "; ".join(filter(None, (entry.by, entry.file, entry.operation and f"operation {entry.operation}")))
        yield f"{f'Version {entry.version}' if entry.version else 'Now'}{when}: {entry.action}" + (
            origin and f" ({origin})"
        )
        yield from change_lines(entry.differences if place else ())


def change_lines(differences: Iterable["Difference"]) -> Iterator[str]:
    from casegraph.graph.editing.differences import excerpts

    for path, before, after in differences:
        if before is None or after is None:
            sign, value = ("+", after) if before is None else ("-", before)
            yield f"  {sign} {path}" + ("" if value is True else f": {_written(value)}")
        else:
            yield f"  ~ {path}: {' → '.join(excerpts(_written(before), _written(after)))}"


def _written(value: Any) -> str:
    from casegraph.graph.model.case import Position
    from casegraph.graph.model.values import format_value

    if isinstance(value, Position):
        return f"{value.latitude}, {value.longitude}"
    return str(value) if isinstance(value, float) else format_value(value)  # Rounding could hide a difference.


def restore(
    what: Annotated[
        str | None, Argument(metavar="[WHAT]", help="A case's id or key, an operation's id, or a backup file.")
    ] = None,
    version: Annotated[int | None, Option(metavar="N", help="The case's version, as `history` numbers it.")] = None,
    operation: Annotated[
        str | None, Option("--operation", "--load", metavar="ID", help="Undo a load, or any other operation.")
    ] = None,
    backup: Annotated[Path | None, Option(metavar="FILE", help="Fill an empty base from a backup.")] = None,
    collection: Collection = None,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Bring back a case, undo a load, or read a backup."""
    if [what, operation, backup].count(None) != 2 or (version is not None and what is None):
        raise UsageError("give one of a CASE (with or without --version), --operation ID and --backup FILE")
    if what and version is None and not collection:
        operation = what if _OPERATION_ID.fullmatch(what) else None
        backup = Path(what) if os.path.isfile(what) or what.endswith(".gz") else None  # noqa: PTH113  An id may be long.
    if backup:
        from casegraph.base import restore_backup

        with progress_bar("Restoring") as progress:
            contents = restore_backup(backup, home_of(demo) if demo else None, progress)
        return _report(contents, f"Restored {_contents(contents)} from {backup}.", json)
    with connect(demo) as base:
        if not operation:
            case = base.restore(what or "", version, collection)
            return _report({"id": case.id, "key": case.key}, f"Restored {case.key}.", json)
        with progress_bar("Undoing") as progress:
            undone = base.undo(operation, progress)
    for notice in undone.notices:
        say(notice)
    left = undone.unchanged + undone.kept
    counts = f"{undone.removed:,} removed, {undone.reverted:,} reverted, {left:,} left as they are."
    return _report(undone, counts, json)


def delete(
    cases: Annotated[list[str], Argument(metavar="CASE...", help="Ids or keys.")],
    collection: Collection = None,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Delete cases. They stay in the history, and `restore` brings them back."""
    from casegraph.views.wording import some

    with connect(demo) as base:
        operation = base.delete(*cases, collection=collection)
    message = f"Deleted {some(cases)}. `casegraph restore {operation}` undoes that."
    _report({"deleted": cases, "operation": operation}, message, json)


def backup(
    path: Annotated[Path, Argument(metavar="FILE", help="The file to write, such as base.backup.gz.")],
    overwrite: Overwrite = False,
    everything: Annotated[
        bool, Option("--everything", help="In a shared database, include the nodes that are not linked to the base.")
    ] = False,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Write cases, history, vocabulary, weights and runs to one file."""
    from casegraph.graph.support.new_files import require_free

    require_free(path, overwrite)
    with connect(demo) as base, progress_bar("Backing up") as progress:
        contents = base.backup(path, overwrite=overwrite, everything=everything, progress=progress)
    if contents.left_out:
        say(f"Left out {contents.left_out:,} other nodes that are not linked to the base; --everything includes them.")
    if apart := [str(kept) for name in ("users.sqlite", "layouts") if (kept := base.home / name).exists()]:
        say(f"The workbench's accounts and remembered columns are in no backup; to keep them, copy {', '.join(apart)}.")
    _report({"file": str(path), **vars(contents)}, f"Backed up {_contents(contents)} to {path}.", json)


def _contents(contents: "BackupReport") -> str:
    return f"{contents.cases:,} cases ({contents.nodes:,} nodes, {contents.relationships:,} relationships)"


def _report(record: object, message: str, json: bool) -> None:
    write_json([record]) if json else show(message)
