"""The vocabulary in the graph. A release may update a built-in entry, but never one that a user has changed."""

import hashlib
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from casegraph.cypher import query
from casegraph.graph.errors import Problem
from casegraph.graph.model.case import problems_in
from casegraph.graph.model.values import fold
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.vocabulary import (
    AttributeType,
    Entry,
    FactorType,
    ObjectType,
    ScenarioType,
    Vocabulary,
    builtin_texts,
    builtin_vocabulary,
)

_PARTS: dict[str, type[Entry]] = {
    "scenarios": ScenarioType,
    "objects": ObjectType,
    "attributes": AttributeType,
    "factors": FactorType,
}
_last_read: dict[object, tuple[Vocabulary, list[Problem]]] = {}


def builtin_digest() -> str:
    """Changes with the built-in vocabulary and the indexes, which a base then takes over."""
    return _digest("".join([*builtin_texts(), query("schema/indexes")]))


def stored_vocabulary(gateway: Gateway) -> tuple[Vocabulary, list[Problem]]:
    """`read_vocabulary`, which is read again only after it was extended or someone wrote in Cypher."""
    state = gateway.state()
    edition = state.followed, state.base and state.base.get("terms")
    if not (state.followed and (known := _last_read.get(edition))):
        known = gateway.reading(read_vocabulary)
        _last_read.clear()
        _last_read[edition] = known
    return known[0], list(known[1])


def read_vocabulary(transaction: Transaction) -> tuple[Vocabulary, list[Problem]]:
    """The stored vocabulary, and what is wrong with any entries left out of it."""
    parts: dict[str, Any] = {part: [] for part in _PARTS}
    problems = []
    for part, entry, _ in _stored_entries(transaction):
        if isinstance(entry, Entry):
            parts[part].append(entry)
        else:
            problems += entry
    return Vocabulary(**parts), problems


def users_entries(vocabulary: Vocabulary) -> Vocabulary | None:
    """What a vocabulary has that the built-in one does not."""
    shipped = {_fingerprint(entry) for part in _PARTS for entry in getattr(builtin_vocabulary(), part)}
    parts = {part: [e for e in getattr(vocabulary, part) if _fingerprint(e) not in shipped] for part in _PARTS}
    return Vocabulary(**parts) if any(parts.values()) else None


def extend_vocabulary(transaction: Transaction, extension: Vocabulary) -> None:
    stored, _ = read_vocabulary(transaction)
    _write(transaction, stored.extended(extension), _identities(extension))


def install_builtin(transaction: Transaction) -> None:
    changed_by_user = {
        (part, properties.get("kind"), fold(str(properties.get("name"))))
        for part, entry, properties in _stored_entries(transaction)
        if not isinstance(entry, Entry) or properties.get("builtin") != _fingerprint(entry)
    }
    _write(transaction, builtin_vocabulary(), _identities(builtin_vocabulary()) - changed_by_user, builtin=True)


def _stored_entries(transaction: Transaction) -> Iterator[tuple[str, Entry | list[Problem], dict[str, Any]]]:
    for part, properties, terms in transaction.run("schema/read_vocabulary"):
        model = _PARTS[part]
        fields = {name: value for name, value in properties.items() if name in model.model_fields}
        # A result names its scenarios and outcomes with such nodes; that does not make them known terms.
        if properties.get("observed") and fields.keys() <= {"name", "kind"} and not terms:
            continue
        if model is AttributeType:
            fields["terms"] = [{name: value for name, value in term.items() if value is not None} for term in terms]
        try:
            yield part, model.model_validate(fields), properties
        except ValidationError as error:
            yield part, problems_in(error, place=f"{model.__name__} {properties.get('name')}"), properties


def _write(transaction: Transaction, vocabulary: Vocabulary, chosen: set[Any], builtin: bool = False) -> None:
    rows: dict[str, list[dict[str, Any]]] = {part: [] for part in _PARTS}
    for part in _PARTS:
        for order, entry in enumerate(getattr(vocabulary, part)):
            if _identity(part, entry) not in chosen:
                continue
            row = entry.model_dump(mode="json") | {
                "order": order,
                "observed": None,
                "builtin": _fingerprint(entry) if builtin else None,
            }
            if isinstance(entry, AttributeType):
                terms = [
                    term | {"order": place, "parent": term["parent"] and entry.lineage(term["parent"])[0]}
                    for place, term in enumerate(row.pop("terms"))
                ]
                row = {"entry": row, "terms": terms}
            rows[part].append(row)
    transaction.run("schema/write_vocabulary", **rows, builtin=builtin_digest() if builtin else None)


def _identities(vocabulary: Vocabulary) -> set[Any]:
    return {_identity(part, entry) for part in _PARTS for entry in getattr(vocabulary, part)}


def _identity(part: str, entry: Entry) -> tuple[str, str | None, str]:
    return part, getattr(entry, "kind", None), fold(entry.name)


def _fingerprint(entry: Entry) -> str:
    return _digest(entry.model_dump_json(exclude_defaults=True))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
