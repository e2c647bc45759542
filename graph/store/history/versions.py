"""Changing stored cases. Every change is recorded as a version, so that it can be shown and undone."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from operator import itemgetter
from typing import Any

from pydantic_core import to_json

from casegraph.graph.formats import FORMAT, decode
from casegraph.graph.model.case import Case
from casegraph.graph.model.digest import content_digest
from casegraph.graph.store.cases.decoding import Stored
from casegraph.graph.store.cases.encoding import Subgraph, encode
from casegraph.graph.store.cases.writing import write_subgraphs
from casegraph.graph.store.gateway import Transaction

EDITED_IN_CYPHER = "edited in Cypher"
DELETED_IN_CYPHER = "deleted in Cypher"
UNDID = "undid "
"""Starts the action of an undoing, before the id of the operation."""


def new_id() -> str:
    """An id that sorts by time."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"


@dataclass(frozen=True)
class Operation:
    """One command's changes, which can be undone together."""

    action: str
    id: str = field(default_factory=new_id)


@dataclass(frozen=True)
class Version:
    case: str
    """The case's key."""
    revision: int
    at: datetime
    action: str
    operation: str | None = None
    by: str | None = None
    """Who made the change. Unknown for an edit in Cypher, and for a load in format 1."""
    file: str | None = None
    """The file that it was loaded from."""
    content: str | None = None
    """The case as JSON; `None` once it is deleted."""
    hash: str | None = None
    """The digest of the case as its source last gave it."""
    loaded: str | None = None
    """What the source gave, as JSON, where corrections were kept and `content` therefore differs from it."""
    format: int = FORMAT
    """Of its JSON."""
    was: str | None = None
    """The key under which its source gives the case, if that is not its own."""

    def read(self) -> Case | None:
        return decode(Case, self.content, self.format) if self.content else None


class Content:
    """A case in the forms that storing it needs. Each is worked out once, and can be before the lock is taken."""

    def __init__(self, case: Case) -> None:
        self.case = case

    @cached_property
    def _dict(self) -> dict[str, Any]:
        return self.case.to_dict()

    @cached_property
    def digest(self) -> str:
        return content_digest(self._dict)

    @cached_property
    def json(self) -> str:
        return to_json(self._dict).decode()

    @cached_property
    def subgraph(self) -> Subgraph:
        return encode(self.case)


@dataclass(frozen=True)
class Change:
    key: str
    content: Content | None
    """`None` deletes the case."""
    stored: Stored | None = None
    """The case as it stands, read in the same transaction."""
    loaded: Content | None = None
    """What its source now says, if the change is a load."""
    hash: str | None = None
    """Otherwise, an earlier version's `hash` to go back to; empty if no source had given the case then."""
    was: str | None = None


def read_versions(transaction: Transaction, keys: Sequence[str]) -> dict[str, list[Version]]:
    """Each case's versions, oldest first."""
    return {key: list(map(read_version, rows)) for key, rows in transaction.run("history/read_versions", keys=keys)}


def read_version(row: dict[str, Any]) -> Version:
    fields = {name: row[name] for name in Version.__annotations__ if name in row}
    return Version(**fields | {"at": row["at"].to_native(), "format": row.get("format", 1)})


def last_whole(versions: Sequence[Version]) -> Version | None:
    """The last version in which the case existed, passing over those of undone operations if there is another."""
    undone, whole = set[str | None](), []
    for version in reversed(versions):
        is_undone = version.operation in undone
        if version.action.startswith(UNDID) and not is_undone:
            undone.add(version.action.removeprefix(UNDID))
        if version.content:
            whole.append((is_undone, version))
    return min(whole, key=itemgetter(0))[1] if whole else None


def as_last_loaded(versions: Sequence[Version], digest: str | None) -> Case | None:
    """The case as its source gave it, before any corrections."""
    candidates = (
        decode(Case, text, version.format)
        for version in reversed(versions)
        for text in (version.loaded, version.content)
        if text and version.hash == digest
    )
    return next((case for case in candidates if case.digest() == digest), None)


def unrecorded_edit(key: str, stored: Stored | None, versions: Sequence[Version]) -> Version | None:
    """The version that would record what was done to a case in Cypher since its last one, unless that broke it."""
    last = versions[-1] if versions else None
    revision, now = last.revision + 1 if last else 1, datetime.now(UTC)
    if stored is None:
        return Version(key, revision, now, DELETED_IN_CYPHER) if last and last.content else None
    if stored.case is None:
        return None
    content = Content(stored.case)
    if last and (recorded := last.read()) and recorded.digest() == content.digest:
        return None
    return Version(key, revision, now, EDITED_IN_CYPHER, content=content.json, hash=stored.properties.get("hash"))


def apply_changes(transaction: Transaction, changes: Sequence[Change], operation: Operation) -> None:
    """The single path by which precedents are written: each change, with the version that records it."""
    if not changes:
        return
    history = read_versions(transaction, [change.key for change in changes])
    if history:
        transaction.require_lock()
    now, versions, graphs = datetime.now(UTC), [], []
    for change in changes:
        earlier = history.get(change.key, [])
        revision = earlier[-1].revision if earlier else 0
        old_hash = change.stored.properties.get("hash") if change.stored else None
        if edit := unrecorded_edit(change.key, change.stored, earlier):
            versions.append(edit)
            revision += 1
        content, loaded = change.content, change.loaded
        version = Version(
            change.key,
            revision + 1,
            now,
            operation.action,
            operation.id,
            by=transaction.author,
            file=loaded.case.source.file if loaded and loaded.case.source else None,
            content=content.json if content else None,
            hash=loaded.digest if loaded else old_hash if change.hash is None else change.hash or None,
            loaded=loaded.json if loaded and loaded is not content else None,
            was=change.was,
        )
        versions.append(version)
        graphs.append(content.subgraph if content else Subgraph(change.key))
        if content:
            _, properties = content.subgraph.nodes[change.key]
            properties |= {"revision": version.revision, "hash": version.hash, "stamp": transaction.stamp}
    write_subgraphs(transaction, graphs, {c.key: c.content.case.source for c in changes if c.content})
    transaction.run("history/add_versions", versions=[vars(version) for version in versions])
