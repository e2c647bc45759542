"""Stored cases by id or key."""

from collections.abc import Sequence

from casegraph.graph.errors import CasegraphError, NotFoundError, Remedy
from casegraph.graph.model.case import join_key
from casegraph.graph.store.cases.decoding import Stored, read_cases
from casegraph.graph.store.cases.encoding import TARGET_PREFIX
from casegraph.graph.store.gateway import Transaction


def find_case(
    transaction: Transaction, name: str, collection: str | None = None, targets_first: bool = False
) -> Stored:
    """The case or target with this key, or with this id where that is unambiguous."""
    found = [row for row in transaction.run("cases/find_cases", name=name) if collection in (None, row["collection"])]
    found = [row for row in found if row["target"] == targets_first] or found
    if len(found) > 1:
        raise _ambiguity(name, [str(row["key"]) for row in found])
    stored = read_cases(transaction, [row["node"] for row in found])
    if not stored:
        raise NotFoundError(f"no stored case has the id {name!r}")
    return stored[0]


def cases_by_key(transaction: Transaction, keys: Sequence[str]) -> dict[str, Stored]:
    found = transaction.run("cases/look_up_cases", keys=list(keys))[0]["cases"]
    return {stored.key: stored for stored in read_cases(transaction, [node for _, node, _ in found])}


def find_precedent(transaction: Transaction, name: str, collection: str | None = None) -> Stored:
    stored = find_case(transaction, name, collection)
    if stored.key.startswith(TARGET_PREFIX):
        raise NotFoundError(
            f"{name!r} is a target, whose runs are a record", Remedy("make it a precedent", command="retain")
        )
    return stored


def find_past_or_present(
    transaction: Transaction, name: str, collection: str | None = None
) -> tuple[str, Stored | None]:
    """The key of a precedent or of a deleted case, and the precedent if it is stored."""
    try:
        stored = find_precedent(transaction, name, collection)
    except NotFoundError:
        ending = "/" + join_key(*filter(None, (collection, name)))
        keys = transaction.run("cases/find_deleted", key=name, ending=ending)[0]["keys"]
        if not keys:
            raise
        if len(keys) > 1:
            raise _ambiguity(name, keys) from None
        return keys[0], None
    return stored.key, stored


def _ambiguity(name: str, keys: Sequence[str]) -> CasegraphError:
    return CasegraphError(f"several cases have the id {name!r}; name one by its key: {', '.join(sorted(keys))}")
