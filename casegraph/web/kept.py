"""What the server remembers from one page to the next."""

import secrets
import threading
from typing import Generic, TypeVar

_T = TypeVar("_T")


class Kept(Generic[_T]):
    """The latest few things, in memory, each under a ticket that cannot be guessed."""

    def __init__(self, most: int) -> None:
        self._things: dict[str, _T] = {}
        self._most, self._lock = most, threading.Lock()

    def add(self, thing: _T) -> str:
        ticket = secrets.token_urlsafe(12)
        with self._lock:
            self._things = dict([*self._things.items(), (ticket, thing)][-self._most :])
        return ticket

    def get(self, ticket: str) -> _T | None:
        return self._things.get(ticket)
