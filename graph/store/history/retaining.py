"""Turning a target into a precedent, and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from casegraph.graph.editing.consistency import contradictions
from casegraph.graph.editing.merging import merged, require_one_event
from casegraph.graph.errors import CasegraphError, Remedy
from casegraph.graph.formats import decode
from casegraph.graph.identity.sameness import Sameness, described, evidently_differ, only_adds, sameness
from casegraph.graph.identity.traits import Traits
from casegraph.graph.model.case import Case
from casegraph.graph.model.facts import checked
from casegraph.graph.model.severity import Thresholds
from casegraph.graph.results.answers import Result
from casegraph.graph.results.assessment import Assessment, assess
from casegraph.graph.store.cases.decoding import Stored
from casegraph.graph.store.cases.encoding import TARGET_PREFIX, encode, target_key
from casegraph.graph.store.cases.finding import cases_by_key, find_case
from casegraph.graph.store.cases.writing import write_subgraphs
from casegraph.graph.store.gateway import Transaction
from casegraph.graph.store.history.holders import Holder, move_aside, read_holders, under_key
from casegraph.graph.store.history.placing import file_of
from casegraph.graph.store.history.revising import ChangedMeanwhileError
from casegraph.graph.store.history.versions import Change, Content, Operation, apply_changes
from casegraph.graph.store.runs.incidents import continued, read_incidents

RETAINED = "retained"
_SCORES = Assessment.model_fields.keys() - {"run", "method"}


class _Run(NamedTuple):
    id: str
    target: Case
    result: Result
    at: datetime


@dataclass
class Retention:
    case: Case
    operation: str
    assessments: list[Assessment]
    """One for each run that was made for the target, oldest first."""
    notices: list[str] = field(default_factory=list)


def retain_target(
    transaction: Transaction,
    target: Case | str,
    new_id: str | None,
    complete: Callable[[Case, bool], Case],
    as_read: Case | None = None,
) -> Retention:
    """Store the target as `complete` leaves it. If the same event is a precedent already, that is added to.

    `complete` is told whether the case is a stored target, whose scenarios are only those known so far.
    """
    asked, case = _asked(transaction, target)
    if as_read and as_read.digest() != case.digest():
        raise ChangedMeanwhileError(f"{case.id} was changed by someone else meanwhile; look at it again")
    if new_id and new_id != case.id:
        if asked and not asked.key.startswith(TARGET_PREFIX):
            raise CasegraphError(f"{case.id} is a precedent already, and keeps its id")
        case = checked(dict(case) | {"id": new_id})

    holder = read_holders(transaction, [case.key]).get(case.key)
    stored = holder.stored if holder else None
    if holder and stored and not (asked and asked.key == stored.key):
        if not _is_same_event(holder, case, is_repeated=not (asked or new_id)):
            raise CasegraphError(
                f"a different precedent has the id {case.id!r}, as far as can be told: "
                f"it is {described(stored.whole())}, and this one is {described(case)}",
                Remedy("give this one another", "id", ("ID",)),
            )
        require_one_event(stored.whole(), case)
        # A stored target may be older than the precedent's corrections; a case from a file is newer.
        case = stored.whole() if isinstance(target, str) else merged(case, stored.whole())[0]
    elif holder and not stored and not _is_same_event(holder, case, is_repeated=True):
        move_aside(transaction, [holder.key])

    runs = _runs_for(transaction, [case.key, asked.key] if asked else [case.key])
    precedent = complete(case if stored else _dated(case, runs), isinstance(target, str) and not stored)
    if asked and not stored:
        transaction.run("history/promote_target", target=asked.key, key=case.key)
    operation = Operation(RETAINED)
    apply_changes(transaction, [Change(case.key, Content(precedent.as_precedent()), stored)], operation)
    return Retention(precedent, operation.id, _score(transaction, runs, precedent))


def require_one_incident(transaction: Transaction, name: str, key: str) -> None:
    """Refuse a bare id under which several live incidents were asked: whoever gives it may mean any of them."""
    key = key.removeprefix(TARGET_PREFIX)
    incidents = read_incidents(transaction, [key]).get(key, {})
    if name != key and not name.endswith(key) and any(one.is_live and own != key for own, one in incidents.items()):
        each = "; ".join(f"{own} is {described(one.target)}" for own, one in incidents.items())
        raise CasegraphError(f"several incidents were asked about as {name!r}; name one by its key: {each}")


def _asked(transaction: Transaction, target: Case | str) -> tuple[Stored | None, Case]:
    """The stored target or precedent that is meant, if there is one, and the case to go on."""
    if isinstance(target, str):
        asked = find_case(transaction, target, targets_first=True)
        return asked, asked.whole()
    incidents = read_incidents(transaction, [target.key]).get(target.key, {})
    if key := continued(target, incidents):
        return cases_by_key(transaction, [TARGET_PREFIX + key]).get(TARGET_PREFIX + key), under_key(target, key)
    return None, target


def _is_same_event(holder: Holder, case: Case, is_repeated: bool) -> bool:
    """Look-alikes are common, so a name vouches only with a date or with facts that all agree.

    Without a name, only the same case given again is enough, as when a command is repeated with later figures.
    """
    first = next((version.read() for version in holder.versions if version.content), None)
    for record in filter(None, [*holder.records, first]):
        is_part = only_adds(case, record)
        if sameness(record, case) is Sameness.SAME and (case.date or is_part or not Traits.of(case).values):
            return True
        if is_repeated and is_part and file_of(record) == file_of(case):
            return True
    return False


def _dated(case: Case, runs: Sequence[_Run]) -> Case:
    """A case with no date gets one that an earlier report gave, or else the day on which it was first asked about."""
    if case.date or not runs:
        return case
    date = next((run.target.date for run in runs if run.target.date), runs[0].at.astimezone().date().isoformat())
    dated = case.model_copy(update={"date": date})
    is_of_another_time = any("date" in fault.facts for fault in contradictions(dated, Thresholds()))
    return case if is_of_another_time else dated


def undo_retention(transaction: Transaction, change: Change, operation: Operation) -> None:
    """Score the runs against the case as it goes back to. If there was none, it is their target again."""
    runs = _runs_for(transaction, [change.key])
    apply_changes(transaction, [change], operation)
    if change.content:
        _score(transaction, runs, change.content.case)
    elif runs and change.stored:
        transaction.run(
            "history/write_assessments", runs=[{"id": r.id, "properties": dict.fromkeys(_SCORES)} for r in runs]
        )
        target = runs[-1].target
        if transaction.run("history/demote_precedent", node=change.stored.node, key=target_key(target)):
            write_subgraphs(transaction, [encode(target, as_target=True)], {target_key(target): target.source})


def _runs_for(transaction: Transaction, keys: Sequence[str]) -> list[_Run]:
    """Oldest first, without those from when the id stood for another event."""
    runs = [
        _Run(run, decode(Case, target, written_in), decode(Result, result, written_in), at.to_native())
        for run, target, result, written_in, at in transaction.run("history/runs_to_assess", keys=keys)
    ]
    return [run for run in runs if not evidently_differ(runs[-1].target, run.target.name, run.target.date)]


def _score(transaction: Transaction, runs: Sequence[_Run], precedent: Case) -> list[Assessment]:
    assessments = [assess(run.id, run.target, run.result, precedent) for run in runs]
    rows = [{"id": done.run, "properties": done.model_dump(include=_SCORES)} for done in assessments]
    transaction.run("history/write_assessments", runs=rows)
    return assessments
