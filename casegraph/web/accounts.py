"""Who may sign in. Accounts stand in a file of their own, where neither Cypher nor a backup shows them."""

import hashlib
import secrets
import sqlite3
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from casegraph.graph.errors import CasegraphError, Remedy, UsageError

Role: TypeAlias = Literal["read", "edit"]
SESSION_SECONDS = 16 * 3600  # Longer than a watch, so that one does not end in the middle of it.
SHORTEST_PASSWORD, LONGEST_PASSWORD, LONGEST_NAME = 10, 1_000, 64
_TABLES = """
CREATE TABLE IF NOT EXISTS people (
    folded TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, password TEXT NOT NULL, token TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS sessions (
    secret TEXT PRIMARY KEY, person TEXT NOT NULL REFERENCES people ON DELETE CASCADE, ends REAL NOT NULL
);
"""
_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # Each hash takes 64 MB.


@dataclass(frozen=True)
class Person:
    name: str | None
    """`None` for whoever uses an open server, or its shared token."""
    role: Role

    @property
    def may_edit(self) -> bool:
        return self.role == "edit"


class Accounts:
    """Passwords are kept as Argon2id hashes; tokens and sessions, being long and random, as SHA-256."""

    def __init__(self, home: Path) -> None:
        self.path = home / "users.sqlite"

    def people(self) -> list[Person]:
        return [Person(*row) for row in self._rows("SELECT name, role FROM people ORDER BY folded")]

    def add(self, name: str, password: str, role: Role) -> str:
        """Returns the person's token for programs, which cannot be read again."""
        name, token = self.unused(name), secrets.token_urlsafe(32)
        row = (folded(name), name, role, _hashed(password), _digest(token))
        with self._writing() as database:
            database.execute("INSERT INTO people VALUES (?, ?, ?, ?, ?)", row)
        return token

    def unused(self, name: str) -> str:
        """The name as it would be stored, if a new account can have it."""
        name = " ".join(name.split())
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise UsageError(f"a name has from 1 to {LONGEST_NAME} printable characters")
        if self._rows("SELECT 1 FROM people WHERE folded = ?", folded(name)):
            raise CasegraphError(f"{name} has an account already", Remedy("change it", command="users reset"))
        return name

    def named(self, name: str) -> Person:
        if person := self._person("WHERE folded = ?", folded(name)):
            return person
        raise CasegraphError(f"no account is named {name!r}", Remedy("see those that exist", command="users list"))

    def reset(self, name: str, password: str, role: Role | None = None) -> str:
        """Give a new password and token, and end the person's sessions. Returns the token."""
        person, token = self.named(name), secrets.token_urlsafe(32)
        row = (role or person.role, _hashed(password), _digest(token), folded(name))
        with self._writing() as database:
            database.execute("UPDATE people SET role = ?, password = ?, token = ? WHERE folded = ?", row)
            database.execute("DELETE FROM sessions WHERE person = ?", [folded(name)])
        return token

    def remove(self, name: str) -> None:
        """The person's sessions and token end at once. History keeps the name."""
        self.named(name)
        with self._writing() as database:
            database.execute("DELETE FROM people WHERE folded = ?", [folded(name)])

    def sign_in(self, name: str, password: str) -> str | None:
        """A new session's secret, or `None`. An unknown name takes as long as a wrong password."""
        found = self._rows("SELECT password FROM people WHERE folded = ?", folded(name))
        with _hashing:
            if not found:
                _hasher.hash(_as_bytes(password))
                return None
            try:
                _hasher.verify(found[0][0], _as_bytes(password))
            except VerificationError:
                return None
        secret = secrets.token_urlsafe(32)
        with self._writing() as database:
            database.execute("DELETE FROM sessions WHERE ends < ?", [time.time()])
            database.execute(  # Only if the account has been neither reset nor removed meanwhile.
                "INSERT INTO sessions SELECT ?, folded, ? FROM people WHERE folded = ? AND password = ?",
                (_digest(secret), time.time() + SESSION_SECONDS, folded(name), found[0][0]),
            )
        return secret

    def sign_out(self, secret: str) -> None:
        if self.in_session(secret):
            with self._writing() as database:
                database.execute("DELETE FROM sessions WHERE secret = ?", [_digest(secret)])

    def in_session(self, secret: str) -> Person | None:
        joined = "JOIN sessions ON person = folded WHERE secret = ? AND ends > ?"
        return self._person(joined, _digest(secret), time.time())

    def with_token(self, token: str) -> Person | None:
        return self._person("WHERE token = ?", _digest(token.strip()))

    def _person(self, clauses: str, *values: object) -> Person | None:
        return next((Person(*row) for row in self._rows(f"SELECT name, role FROM people {clauses}", *values)), None)

    def _rows(self, query: str, *values: object) -> list[Any]:
        if not self.path.exists():
            return []
        with self._opened() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch(0o600)
        with self._opened() as database:
            yield database

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                database.executescript(f"PRAGMA foreign_keys = ON; {_TABLES}")
                yield database
        except sqlite3.Error as error:
            raise CasegraphError(f"the accounts in {self.path.name} cannot be used: {error}") from None


def folded(name: str) -> str:
    """Names that look the same are the same.

    >>> folded(" Ann  LEE") == folded("ann lee")
    True
    """
    return " ".join(_as_bytes(name).decode().casefold().split())


def _hashed(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise UsageError(f"a password has from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters")
    return _hasher.hash(_as_bytes(password))


def _as_bytes(text: str) -> bytes:
    """The same from every keyboard."""
    return unicodedata.normalize("NFKC", text).encode(errors="replace")


def _digest(secret: str) -> str:
    return hashlib.sha256(_as_bytes(secret)).hexdigest()
