"""Reading a case's history, going back to one of its versions, and undoing an operation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from pydantic import ValidationError

from casegraph.graph.editing.differences import Difference, carry_corrections, differences
from casegraph.graph.errors import CasegraphError, InputError, NotFoundError, Problem, Remedy
from casegraph.graph.model.case import Case
from casegraph.graph.store.cases.decoding import Stored
from casegraph.graph.store.cases.finding import cases_by_key
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.history.holders import move_aside, move_history, read_holders, under_key
from casegraph.graph.store.history.retaining import RETAINED, undo_retention
from casegraph.graph.store.history.versions import (
    UNDID,
    Change,
    Content,
    Operation,
    Version,
    apply_changes,
    last_whole,
    read_versions,
    unrecorded_edit,
)
from casegraph.graph.support.batching import batches
from casegraph.graph.support.progress import Progress

_UNDONE_IN_A_BATCH = 250


@dataclass(frozen=True)
class Entry:
    """One step in a case's history."""

    version: int | None
    at: datetime | None
    """`None` for an edit in Cypher that no later change has recorded yet."""
    action: str
    by: str | None = None
    operation: str | None = None
    differences: Sequence[Difference] = ()
    """From the last version in which the case existed."""
    file: str | None = None
    exists: bool = False
    """Whether the case existed after this step, which can then be restored."""


@dataclass(frozen=True)
class PastOperation:
    id: str
    at: datetime
    action: str
    cases: int
    first: str
    """The key of the first of its cases."""
    by: list[str]
    files: list[str]


@dataclass
class UndoReport:
    removed: int = 0
    reverted: int = 0
    unchanged: int = 0
    kept: int = 0
    """Cases left as they are because of a later change; `notices` name them."""
    notices: list[Problem] = field(default_factory=list)
    operation: str | None = None


def read_history(transaction: Transaction, key: str) -> list[Entry]:
    stored, versions = _held(transaction, key)
    edit = unrecorded_edit(key, stored, versions)
    entries, before = [], None
    for version in [*versions, edit] if edit else versions:
        after = version.read()
        changes = differences(before, after) if after else []
        at = None if version is edit else version.at
        entries.append(
            Entry(
                version.revision, at, version.action, version.by, version.operation, changes, version.file, bool(after)
            )
        )
        before = after or before
    if stored and stored.problems:
        entries.append(Entry(None, None, f"broken in Cypher: {stored.problems[0]}"))
    return entries


def recent_operations(gateway: Gateway, limit: int) -> list[PastOperation]:
    rows = gateway.read("history/list_operations", limit=limit)
    return [
        PastOperation(id_, at.to_native(), action, n, first, by, sorted(files))
        for id_, at, action, n, first, by, files in rows
    ]


def restore_version(transaction: Transaction, key: str, version: int | None) -> Case:
    """With no number, a deleted, broken or Cypher-edited case goes back to its last recorded content."""
    stored, versions = _held(transaction, key)
    whole = {step.revision: step for step in versions if step.content}
    if not (last := last_whole(versions)):
        raise NotFoundError(f"case {key} was made in Cypher, and has no earlier version")
    if version is None and stored and stored.case and not unrecorded_edit(key, stored, versions):
        raise CasegraphError(f"case {key} is stored", Remedy("go back to a step of its history", "version", ("N",)))
    chosen = last if version is None else whole.get(version)
    if chosen is None or (case := _under_key(chosen, key)) is None:
        raise NotFoundError(f"case {key} has no version {version} to restore; it has {', '.join(map(str, whole))}")
    # The hash stays that of the latest load: going back is a correction, which reloading that source must keep.
    change = Change(key, Content(case), stored, hash=last.hash)
    apply_changes(transaction, [change], Operation(f"restored version {chosen.revision}"))
    return case


def _held(transaction: Transaction, key: str) -> tuple[Stored | None, list[Version]]:
    return cases_by_key(transaction, [key]).get(key), read_versions(transaction, [key]).get(key, [])


def undo_operation(gateway: Gateway, undone: str, progress: Progress | None = None) -> UndoReport:
    """Take back an operation's changes, in batches. Repeating it finishes an interrupted one."""
    keys = sorted(gateway.read("history/operation_cases", operation=undone)[0]["keys"])
    if not keys:
        raise NotFoundError(f"no operation has the id {undone!r}", Remedy("list the recent ones", command="history"))
    operation = Operation(UNDID + undone)

    def commit(batch: list[str], transaction: Transaction) -> list[tuple[str, Change | None, str]]:
        # A case that was moved aside goes last, as it takes its id back if that is free by then.
        history = read_versions(transaction, batch)
        homes = {key: last.was for key in batch if (last := history[key][-1]).operation == undone and last.was}
        aside = {key: home for key, home in homes.items() if not history[key][-1].content}
        others = [key for key in batch if key not in aside]
        decisions = dict(zip(others, take_back(others, transaction), strict=True))
        for key, home in aside.items():
            (decisions[key],) = take_back([_come_home(transaction, key, home)], transaction)
        return [decisions[key] for key in batch]

    def take_back(batch: list[str], transaction: Transaction) -> list[tuple[str, Change | None, str]]:
        stored, history = cases_by_key(transaction, batch), read_versions(transaction, batch)
        decisions = [_undo(key, stored.get(key), history[key], undone, operation) for key in batch]
        changes = [change for _, change, _ in decisions if change]
        if batch and any((version.operation, version.action) == (undone, RETAINED) for version in history[batch[0]]):
            for change in changes:
                undo_retention(transaction, change, operation)
        else:
            apply_changes(transaction, changes, operation)
        return decisions

    outcomes: Counter[str] = Counter()
    notices = []
    for batch in batches(keys, _UNDONE_IN_A_BATCH):
        for key, (outcome, _, message) in zip(batch, gateway.writing(partial(commit, batch)), strict=True):
            outcomes[outcome] += 1
            notices += [Problem(message, place=f"case {key}")] if message else []
        if progress:
            progress(outcomes.total(), len(keys))
    changed = outcomes["removed"] or outcomes["reverted"]
    return UndoReport(**outcomes, notices=notices, operation=operation.id if changed else None)


def _come_home(transaction: Transaction, key: str, home: str) -> str:
    """The key of a deleted case, after it has gone back to its earlier one unless a stored case has that."""
    holder = read_holders(transaction, [home]).get(home)
    if holder and holder.stored:
        return key
    move_aside(transaction, [home] if holder else [])
    move_history(transaction, {key: home})
    return home


def _undo(
    key: str, stored: Stored | None, versions: list[Version], undone: str, operation: Operation
) -> tuple[str, Change | None, str]:
    """What becomes of one case: the outcome, the change and anything that the user must be told."""
    if versions[-1].action == operation.action:
        return "unchanged", None, ""
    place = next(place for place, version in enumerate(versions) if version.operation == undone)
    after, before = _under_key(versions[place], key), _under_key(versions[place - 1], key) if place else None
    earlier_hash = (versions[place - 1].hash if place else None) or ""
    if stored is None and before is None:
        return "unchanged", None, ""
    current = stored.case if stored else None
    if _digest(current) == _digest(after) and bool(stored) == bool(after):
        change = Change(key, Content(before) if before else None, stored, hash=earlier_hash)
        return "reverted" if before else "removed", change, ""
    if current and _digest(current) == _digest(before):
        return "unchanged", None, ""
    if before and after and stored and current and stored.properties.get("hash") == versions[place].hash:
        try:
            case, _ = carry_corrections(after, current, before)
            return "reverted", Change(key, Content(case), stored, hash=earlier_hash), "later corrections were kept"
        except (ValidationError, InputError):
            pass
    return "kept", None, "left as it is, because it was changed afterwards, as its history shows"


def _digest(case: Case | None) -> str | None:
    return case.digest() if case else None


def _under_key(version: Version, key: str) -> Case | None:
    """The version's case under its present key, which may have changed since."""
    case = version.read()
    return case and under_key(case, key)
