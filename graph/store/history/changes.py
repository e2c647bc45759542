"""What an operation did to each of its cases, and which cases stand deleted."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from casegraph.graph.editing.differences import Difference, differences
from casegraph.graph.model.case import Case
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.holders import pull_holders
from casegraph.graph.store.history.versions import DELETED_IN_CYPHER, read_version


@dataclass(frozen=True)
class CaseChange:
    key: str
    case: Case
    """As the operation left it or, if it was deleted, as it last was."""
    fate: Literal["new", "changed", "deleted"]
    differences: Sequence[Difference] = ()


@dataclass(frozen=True)
class Deletion:
    key: str
    case: Case
    """As it last was."""
    action: str
    at: datetime | None = None
    """This and what follows are unknown for a case that was deleted in Cypher."""
    by: str | None = None
    operation: str | None = None


def operation_changes(gateway: Gateway, operation: str, limit: int, offset: int) -> list[CaseChange]:
    changes = []
    for later, earlier in gateway.read("history/operation_changes", operation=operation, limit=limit, offset=offset):
        key, after, before = later["case"], read_version(later).read(), earlier and read_version(earlier).read()
        if before and after:
            changes.append(CaseChange(key, after, "changed", differences(before, after)))
        elif case := after or before:
            changes.append(CaseChange(key, case, "new" if after else "deleted"))
    return changes


def deleted_cases(gateway: Gateway, limit: int, offset: int) -> list[Deletion]:
    lasts = [read_version(row["last"]) for row in gateway.read("history/deleted_cases", limit=limit, offset=offset)]
    holders, deletions = pull_holders(gateway, (last.case for last in lasts)), []
    for last in lasts:
        case = holders[last.case].latest  # What `restore` would bring back.
        if case and last.content:
            deletions.append(Deletion(last.case, case, DELETED_IN_CYPHER))
        elif case:
            deletions.append(Deletion(last.case, case, last.action, last.at, last.by, last.operation))
    return deletions
