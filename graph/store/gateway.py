"""The one way to the database: named queries in routed, retried transactions."""

import base64
import copy
import getpass
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import BrokenRecordError, ConstraintError, DriverError, Neo4jError, TransientError

from casegraph.cypher import query
from casegraph.graph.errors import DatabaseError, Remedy, UsageError
from casegraph.graph.server import Address, open_driver
from casegraph.graph.server.disk import halt_if_unable_to_log, require_room

_T = TypeVar("_T")
_RETRY_SECONDS = 15  # Long enough for a cluster to choose a new leader.
_MANAGED_RETRY_SECONDS = 3
_WRITE_SECONDS = 600  # Ends the transaction of a client that hangs while it holds the write lock.
_SETTLING_TRIES = 5
_HALF_RESTORED = (
    "The base is being restored from a backup",
    Remedy("finish a restore that was interrupted", "backup", ("FILE",), command="restore"),
)
# Two commands that set up a new base at once both ask for each index.
_MADE_MEANWHILE = "Neo.ClientError.Schema.EquivalentSchemaRuleAlreadyExists"


@dataclass(frozen=True)
class State:
    """The base at one moment."""

    database: str
    base: Mapping[str, Any] | None
    """The properties of the `CaseBase` node, if there is one."""
    outside_commits: int | None
    """How many transactions were not the product's: while this stands still, nobody else has written."""

    @property
    def stamp(self) -> str | None:
        """Changes whenever the product changes a case, the vocabulary or a model."""
        return self.base.get("stamp") if self.base else None

    @property
    def followed(self) -> str | None:
        """The mark that `follow_edits` left, unless someone has written in Cypher since."""
        mark = str(self.base.get("followed")) if self.base else ""
        return mark if self.outside_commits is not None and mark.startswith(f"{self.outside_commits} ") else None


class UnreadableValueError(DatabaseError):
    def __init__(self, cause: object) -> None:
        super().__init__(
            f"Neo4j gave a value that Python cannot hold, such as a date outside the years 1 to 9999 ({cause}). "
            "Return or store it as text, with toString()."
        )


class ContendedError(Exception):
    """A write that did not wait its turn has met another writer."""


class Transaction:
    """Runs queries by their names under cypher/."""

    def __init__(self, managed: neo4j.ManagedTransaction, gateway: "Gateway", stamp: str | None = None) -> None:
        self._managed, self._restoring, self.locked = managed, gateway.restoring, False
        self.author, self.stamp = gateway.author, stamp

    def lock(self) -> None:
        """Wait for the base's one write lock, and count this commit as the product's."""
        if self.locked:
            return
        if not (base := self.run("schema/begin_commit", stamp=self.stamp)):
            raise DatabaseError("The CaseBase node has been deleted. Repeat the command.")
        if base[0]["restoring"] not in (None, self._restoring):
            raise DatabaseError(*_HALF_RESTORED)
        self.locked = True

    def require_lock(self) -> None:
        """For work that has met what it did not make itself."""
        if not self.locked:
            raise ContendedError

    def run(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self.stream(name, **parameters))

    def stream(self, name: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        return _send(self._managed, query(name), parameters)


class Gateway:
    """Safe to share between threads."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._driver = open_driver(address)
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self.restoring: str | None = None
        """Set while this gateway fills the base from a backup, when no other may use it."""
        self.author = _account()
        """Whom its versions and runs name."""

    def by(self, author: str) -> "Gateway":
        """The same connection, writing in another person's name. Closing either closes both."""
        other = copy.copy(self)
        other.author = author
        return other

    def close(self) -> None:
        self._driver.close()

    def read(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self.reading(lambda transaction: transaction.run(name, **parameters))

    def write(self, name: str, /, *, alters_base: bool = True, **parameters: Any) -> list[neo4j.Record]:
        return self.writing(lambda transaction: transaction.run(name, **parameters), alters_base)

    def reading(self, work: Callable[[Transaction], _T]) -> _T:
        with self._session() as session:
            return session.execute_read(lambda managed: work(Transaction(managed, self)))

    def writing(self, work: Callable[[Transaction], _T], alters_base: bool = True, lock_late: bool = False) -> _T:
        """Commit `work` whole or not at all; it may be run again. Results alone do not alter the base.

        With `lock_late`, work that only adds cases runs beside other writers until it calls `Transaction.lock`.
        If it meets one of them, it is undone and raises `ContendedError`.
        """

        require_room(self.address)

        @neo4j.unit_of_work(timeout=_WRITE_SECONDS)
        def counted(managed: neo4j.ManagedTransaction) -> _T:
            transaction = Transaction(managed, self, secrets.token_hex(8) if alters_base else None)
            if not lock_late:
                transaction.lock()
                return work(transaction)
            try:
                done = work(transaction)
                transaction.lock()
            except (ConstraintError, TransientError):
                raise ContendedError from None
            return done

        # The driver's retries are brief, so that a stopped server is reported soon. A deadlock only needs patience.
        deadline = time.monotonic() + _WRITE_SECONDS
        with self._session() as session:
            while True:
                try:
                    return session.execute_write(counted)
                except TransientError as error:
                    if not (error.code or "").endswith(".DeadlockDetected") or time.monotonic() > deadline:
                        raise

    def administer(self, name: str, /, **parameters: Any) -> None:
        """Run each statement of a file in a transaction of its own, as changes to the schema require."""
        require_room(self.address)
        with self._session() as session:
            for statement in query(name).split(";\n"):
                try:
                    session.execute_write(lambda managed, text: managed.run(text, parameters).consume(), statement)
                except Neo4jError as error:
                    if error.code != _MADE_MEANWHILE:
                        raise

    def explain(self, *names: str) -> None:
        with self._session() as session:
            for name in names:
                session.execute_write(lambda managed, text: managed.run(f"EXPLAIN {text}").consume(), query(name))

    def free_query(self, text: str, parameters: Mapping[str, Any], write: bool) -> Iterator[neo4j.Record]:
        """A user's own Cypher. The server refuses a write in a reading session."""
        if write:
            require_room(self.address)
        with self._session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
            yield from _send(session, text, parameters)

    def state(self) -> State:
        """The base's present state. Transactions that follow see at least this much.

        A transaction waits until everything up to its starting bookmark is applied, and ends with the bookmark of
        the newest commit. When the two are the same, what it read is exactly the state at that bookmark.
        """
        with self._session() as session:
            for _ in range(_SETTLING_TRIES):
                before = _newest(self._bookmarks.get_bookmarks())
                # Asked of the leader, as a follower may lag.
                database, base = session.execute_write(lambda tx: Transaction(tx, self).run("schema/head"))[0]
                after = _newest(session.last_bookmarks().raw_values)
                if base and "restoring" in base and not self.restoring:
                    raise DatabaseError(*_HALF_RESTORED)
                if after is None or base is None:
                    break
                if after == before and isinstance(base.get("commits"), int):
                    return State(database, base, after - base["commits"])
        return State(database, base, None)

    def started(self) -> str | None:
        """When the server was started, if it lets this account know."""
        with suppress(DatabaseError):
            return next((started for (started,) in self.read("schema/started")), None)
        return None

    @contextmanager
    def _session(self, mode: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        managed = self.address.password_file is not None
        try:
            with self._driver.session(
                database=self.address.database,
                bookmark_manager=self._bookmarks,
                default_access_mode=mode,
                max_transaction_retry_time=_MANAGED_RETRY_SECONDS if managed else _RETRY_SECONDS,
                initial_retry_delay=0.1,
            ) as session:
                yield session
        except Neo4jError as error:
            halt_if_unable_to_log(self.address, error.code)
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise DatabaseError("The query would change the base", Remedy("allow that", "write")) from None
            raise DatabaseError(f"Neo4j refused: {error.message}") from None
        except DriverError:
            raise DatabaseError(
                f"Neo4j at {self.address.uri} has stopped or cannot be reached. "
                "Whatever was stored is whole, and what was under way can be repeated",
                *([Remedy("start it", command="server start")] if managed else []),
            ) from None


def _account() -> str | None:
    try:
        return getpass.getuser()
    except (ImportError, KeyError, OSError):  # A container may run under an account with no name.
        return None


def _send(
    runner: neo4j.Session | neo4j.ManagedTransaction, text: str, parameters: Mapping[str, Any]
) -> Iterator[neo4j.Record]:
    try:
        return map(_readable, runner.run(text, dict(parameters)))
    except (OverflowError, TypeError, ValueError) as error:
        raise UsageError(f"a query or a value cannot be sent to Neo4j: {error}") from None


def _readable(record: neo4j.Record) -> neo4j.Record:
    """The driver reports a value that Python cannot hold only when it is used."""
    try:
        record.values()
    except BrokenRecordError as error:
        raise UnreadableValueError(error.__cause__) from None
    return record


def _newest(bookmarks: Iterable[str]) -> int | None:
    """Threads that finish side by side each leave a bookmark."""
    return max(filter(None, map(_transaction_id, bookmarks)), default=None)


def _transaction_id(token: str) -> int | None:
    """The id in a bookmark of one database, or `None` for a token in any other form.

    Neo4j 5 writes "FB:" and, in Base64, a PackStream list of the database's UUID and the id, then an empty list.
    """
    try:
        packed = base64.b64decode(token.removeprefix("FB:"), validate=True)
    except ValueError:
        return None
    if not (packed.startswith(b"\x91\xcc\x10") and packed.endswith(b"\x90") and len(packed) > 20):
        return None
    marker, digits = packed[19], packed[20:-1]
    if marker < 0x80 and not digits:
        return marker
    return int.from_bytes(digits) if len(digits) == {0xC9: 2, 0xCA: 4, 0xCB: 8}.get(marker) else None
