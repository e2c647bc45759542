"""Turning a target into a precedent, and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from casegraph.graph.editing.merging import merged
from casegraph.graph.errors import CasegraphError, Remedy
from casegraph.graph.formats import decode
from casegraph.graph.identity.sameness import Sameness, evidently_differ, sameness
from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.graph.results.assessment import Assessment, assess
from casegraph.graph.store.cases.decoding import Stored
from casegraph.graph.store.cases.encoding import TARGET_PREFIX, encode, target_key
from casegraph.graph.store.cases.finding import cases_by_key, find_case
from casegraph.graph.store.cases.writing import write_subgraphs
from casegraph.graph.store.gateway import Transaction
from casegraph.graph.store.history.versions import Change, Content, Operation, apply_changes

RETAINED = "retained"
_SCORES = Assessment.model_fields.keys() - {"run", "method"}


class _Run(NamedTuple):
    id: str
    target: Case
    result: Result


@dataclass
class Retention:
    case: Case
    operation: str
    assessments: list[Assessment]
    """One for each run that was made for the target, oldest first."""
    notices: list[str] = field(default_factory=list)


def retain_target(
    transaction: Transaction, target: Case | str, new_id: str | None, complete: Callable[[Case, bool], Case]
) -> Retention:
    """Store the target as `complete` leaves it. If the same event is a precedent already, that is added to.

    `complete` is told whether the case is a stored target, whose scenarios are only those known so far.
    """
    asked: Stored | None
    if isinstance(target, str):
        asked = find_case(transaction, target, targets_first=True)
        case = asked.whole()
    else:
        case = target
        asked = cases_by_key(transaction, [target_key(case)]).get(target_key(case))
        if asked and not (asked.case and sameness(asked.case, case) is Sameness.SAME):
            asked = None  # Another target has used this id.
    if new_id:
        if asked and not asked.key.startswith(TARGET_PREFIX):
            raise CasegraphError(f"{case.id} is a precedent already, and keeps its id")
        case = Case.model_validate(dict(case) | {"id": new_id})

    stored = cases_by_key(transaction, [case.key]).get(case.key)
    if stored:
        if not (sameness(stored.whole(), case) is Sameness.SAME or (asked and asked.key == stored.key)):
            raise CasegraphError(
                f"a different precedent has the id {case.id!r}", Remedy("give this one another", "id", ("ID",))
            )
        # A stored target may be older than the precedent's corrections; a case from a file is newer.
        case = stored.whole() if isinstance(target, str) else merged(case, stored.whole())[0]
    precedent = complete(case, isinstance(target, str) and not stored)

    runs = _runs_for(transaction, [case.key, asked.key] if asked else [case.key])
    if asked and not stored:
        transaction.run("history/promote_target", target=asked.key, key=case.key)
    operation = Operation(RETAINED)
    apply_changes(transaction, [Change(case.key, Content(precedent), stored)], operation)
    return Retention(precedent, operation.id, _score(transaction, runs, precedent))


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
        _Run(run, decode(Case, target, written_in), decode(Result, result, written_in))
        for run, target, result, written_in in transaction.run("history/runs_to_assess", keys=keys)
    ]
    return [run for run in runs if not evidently_differ(runs[-1].target, run.target.name, run.target.date)]


def _score(transaction: Transaction, runs: Sequence[_Run], precedent: Case) -> list[Assessment]:
    assessments = [assess(*run, precedent) for run in runs]
    rows = [{"id": done.run, "properties": done.model_dump(include=_SCORES)} for done in assessments]
    transaction.run("history/write_assessments", runs=rows)
    return assessments
