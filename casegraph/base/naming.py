"""The one resolver of what people call a case: its key, its id or, failing those, its name."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from casegraph.graph.errors import NotFoundError, Remedy
from casegraph.graph.model.case import KINDS
from casegraph.graph.store.cases.decoding import Stored
from casegraph.graph.store.cases.encoding import TARGET_PREFIX
from casegraph.graph.store.cases.finding import find_case, find_past_or_present, find_precedent
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.queries import case_key

_T = TypeVar("_T")


class Resolved(NamedTuple):
    key: str
    """Names this case and no other, in every method of `Base`."""
    is_target: bool


def resolve(gateway: Gateway, name: str, collection: str | None, targets_first: bool) -> Resolved:
    key = case_or_target(gateway, name, collection, targets_first).key
    return Resolved(key, key.startswith(TARGET_PREFIX))


def case_or_target(gateway: Gateway, name: str, collection: str | None = None, targets_first: bool = False) -> Stored:
    if targets_first and _is_key(name):  # A target answers to the key that it would have as a precedent.
        with suppress(NotFoundError):
            return gateway.reading(lambda transaction: find_case(transaction, TARGET_PREFIX + name, collection))
    return _find(gateway, partial(find_case, targets_first=targets_first), name, collection)


def target_key(gateway: Gateway, name: str) -> str:
    """The key under which a target's runs are kept. One that is given as a key costs no query."""
    return name if _is_key(name) else case_or_target(gateway, name, targets_first=True).key


def _is_key(name: str) -> bool:
    return name.count("/") == 2 and name.partition("/")[0] in KINDS


def precedent(gateway: Gateway, name: str, collection: str | None = None) -> Stored:
    return _find(gateway, find_precedent, name, collection)


def past_or_present_key(gateway: Gateway, name: str, collection: str | None) -> str:
    return _find(gateway, find_past_or_present, name, collection)[0]


def _find(gateway: Gateway, find: Callable[[Transaction, str, str | None], _T], name: str, within: str | None) -> _T:
    try:
        return gateway.reading(lambda transaction: find(transaction, name, within))
    except NotFoundError:
        try:
            key = case_key(gateway, name)
        except NotFoundError:
            _refuse_deleted(gateway, name, within)
            raise
        return gateway.reading(lambda transaction: find(transaction, key, within))


def _refuse_deleted(gateway: Gateway, name: str, within: str | None) -> None:
    try:
        key, _ = gateway.reading(lambda transaction: find_past_or_present(transaction, name, within))
    except NotFoundError:
        return
    raise NotFoundError(f"the case {key} was deleted", Remedy("bring it back", command="restore"))
