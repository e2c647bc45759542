"""Changes that a person makes through the product. A later reload of the source keeps them."""

from collections.abc import Sequence

from casegraph.graph.errors import CasegraphError
from casegraph.graph.model.case import Case
from casegraph.graph.store.cases.finding import cases_by_key, find_precedent
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.history.versions import Change, Content, Operation, apply_changes


class ChangedMeanwhileError(CasegraphError):
    """Someone else changed a case between its being read and its being revised."""


def revise_cases(gateway: Gateway, revisions: Sequence[tuple[Case, Case | None]], action: str | Operation) -> str:
    """Replace each case as it was read with its revision, or delete it, all or none. Returns the operation's id."""
    operation = Operation(action) if isinstance(action, str) else action
    for before, after in revisions:
        if after and after.key != before.key:
            raise CasegraphError(f"case {before.id}: a revision cannot change a case's id, kind or collection")

    def commit(transaction: Transaction) -> None:
        stored = cases_by_key(transaction, [before.key for before, _ in revisions])
        for before, _ in revisions:
            current = stored[before.key].case if before.key in stored else None
            if current is None or current.digest() != before.digest():
                raise ChangedMeanwhileError(f"case {before.id} was changed by someone else meanwhile; look at it again")
        changes = [
            Change(before.key, Content(after.as_precedent()) if after else None, stored[before.key])
            for before, after in revisions
        ]
        apply_changes(transaction, changes, operation)

    gateway.writing(commit)
    return operation.id


def delete_cases(gateway: Gateway, keys: Sequence[str]) -> str:
    """Delete cases as they stand, even broken ones, all or none. Returns the operation's id."""
    operation = Operation("deleted")

    def commit(transaction: Transaction) -> None:
        changes = [Change(key, None, find_precedent(transaction, key)) for key in dict.fromkeys(keys)]
        apply_changes(transaction, changes, operation)

    gateway.writing(commit)
    return operation.id
