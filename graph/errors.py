"""Everything that a user can get wrong, under one root. Remedies are data, which each interface words for itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Remedy:
    """A way to reach `goal`: set an `option`, perhaps to one of `values`, or run a `command`.

    >>> print(Problem("may be day first or month first", remedies=(Remedy("say which", "date_order", ("dmy", "mdy")),)))
    may be day first or month first; to say which, pass date_order='dmy' or 'mdy'
    """

    goal: str
    option: str = ""
    """The keyword's name in Python, such as `date_order`."""
    values: tuple[str, ...] = ()
    """The choices, or a placeholder such as `NAME`. A switch has none."""
    command: str = ""
    """The command's words, such as `restore`."""


Advise: TypeAlias = Callable[[Remedy], str | None]
"""How an interface tells its user to apply a remedy, or `None` if it offers no way."""


def in_python(remedy: Remedy) -> str:
    if remedy.command:
        return f"run `casegraph {remedy.command}`"
    return f"pass {remedy.option}=" + (" or ".join(map(repr, remedy.values)) or "True")


def _advised(message: str, remedies: Sequence[Remedy], advise: Advise) -> str:
    return "; ".join([message, *(f"to {remedy.goal}, {how}" for remedy in remedies if (how := advise(remedy)))])


class CasegraphError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy."""

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message, *remedies)
        self.message, self.remedies = message, remedies

    def worded(self, advise: Advise) -> str:
        return _advised(self.message, self.remedies, advise)

    def __str__(self) -> str:
        return self.worded(in_python)


class UsageError(CasegraphError):
    """An option or argument that makes no sense."""


class NotFoundError(CasegraphError):
    """No case, run or operation has the name that was given."""


class DatabaseError(CasegraphError):
    """Neo4j cannot be started, reached or used."""


@dataclass(frozen=True)
class Problem:
    """What is wrong, and where: `place` is a row, line, page or case."""

    message: str
    file: str = ""
    place: str = ""
    field: str = ""
    remedies: tuple[Remedy, ...] = ()

    def worded(self, advise: Advise) -> str:
        where = ", ".join(part for part in (self.file, self.place, self.field) if part)
        return _advised(f"{where}: {self.message}" if where else self.message, self.remedies, advise)

    def __str__(self) -> str:
        return self.worded(in_python)


class InputError(CasegraphError):
    """Input that cannot be used, with every problem found in it."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("the input cannot be used")
        self.args = (problems,)  # What pickle passes back to the constructor.

    def worded(self, advise: Advise) -> str:
        return "\n".join(problem.worded(advise) for problem in self.problems)
