"""Which stored case each row of a file is, when the file may have been sorted and numbered afresh."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from functools import cached_property

from casegraph.graph.identity.sameness import (
    Sameness,
    has_telling_facts,
    is_mended_row,
    sameness,
    without_name_and_date,
)
from casegraph.graph.identity.traits import Traits
from casegraph.graph.model.case import Case

SIBLING = "~"
"""Parts an id from the number that tells apart the events which have claimed it: 1, 1~2, 1~3."""


def free_key(key: str, taken: Callable[[str], bool]) -> str:
    """The first key beside one that is in use.

    >>> free_key("accident/default/1", {"accident/default/1~2"}.__contains__)
    'accident/default/1~3'
    """
    number = 2
    while taken(free := f"{key}{SIBLING}{number}"):
        number += 1
    return free


class Matching:
    """Pairs rows with stored cases, the surest first. Each side is used once."""

    def __init__(self, rows: Iterable[Case], claims: Mapping[str, Sequence[str]]) -> None:
        self.rows = {row.key: row for row in rows}
        """Those that are not paired yet."""
        self.homes: dict[str, str] = {}
        """The stored case's key, by the row's."""
        self._claims = claims  # For each row, the stored cases that have or had its id.
        self._stored: dict[str, Sequence[Case]] = {}

    def offer(self, stored: Mapping[str, Sequence[Case]]) -> None:
        """Add stored cases, each as its source gave it and as it stands."""
        self._stored |= stored

    def level(self, row: Case, key: str) -> Sameness:
        return max((sameness(row, record) for record in self._stored.get(key, ())), default=Sameness.DIFFERENT)

    def by_id(self, least: Callable[[Case], Sameness]) -> None:
        """Pair rows with the cases whose ids they claim, unless a row is word for word another of those."""
        holders = self._index(lambda traits: [traits.anonymous])
        for key, row in list(self.rows.items()):
            if claimed := [own for own in self._claims.get(key, ()) if own in self._stored]:
                copies = holders.get(self._mark(row, self._traits[key].anonymous), set()) & self._stored.keys()
                level, home = max((self.level(row, own), own) for own in copies.intersection(claimed) or claimed)
                if level >= least(row) and (home in copies or not copies):
                    self.pair(key, home)

    def by_mending(self, is_trusted: Callable[[Case], bool]) -> None:
        """Pair rows whose ids can be trusted with their own cases, if only a date or a spelling has changed."""
        for key, row in list(self.rows.items()):
            for home in self._claims.get(key, ()) if is_trusted(row) else ():
                if any(is_mended_row(row, record) for record in self._stored.get(home, ())):
                    self.pair(key, home)
                    break

    def by_facts(self) -> None:
        """Pair rows with cases of any id, where a name, a day, an account or enough facts single them out."""
        self.by_mark(lambda t: [t.anonymous] if t.names or t.day or t.summary or has_telling_facts(t) else [])
        self.by_mark(lambda traits: [(name, traits.date[:10]) for name in traits.names | traits.numbers])
        self.by_mark(lambda traits: [traits.day] if traits.names and traits.day else [], Sameness.LIKELY)  # Respelt.

    def by_redating(self, files: Container[str | None]) -> None:
        """Pair the rows left in these files with the cases that the files have lost, if id and date both changed."""

        def all_but_the_date(traits: Traits) -> list[Hashable]:
            is_telling = traits.origin[1] in files and (traits.names or traits.summary or has_telling_facts(traits))
            return [(traits.origin, traits.names, without_name_and_date(traits))] if is_telling else []

        self.by_mark(all_but_the_date, Sameness.DIFFERENT)
        self.by_mark(lambda t: [(t.origin, name) for name in t.names | t.numbers if t.origin[1] in files and t.day])

    def by_mark(self, marks: Callable[[Traits], Iterable[Hashable]], least: Sameness = Sameness.SAME) -> None:
        """Pair each row with the one case that shares a mark with it and with no other row."""
        holders, suitors = self._index(marks), defaultdict(list)
        for key, row in self.rows.items() if holders else ():
            found = set[str]().union(*(holders.get(self._mark(row, mark), ()) for mark in marks(self._traits[key])))
            if len(found) == 1 and self.level(row, home := found.pop()) >= least:
                suitors[home].append(key)
        for home, (key, *rivals) in suitors.items():
            if not rivals:
                self.pair(key, home)

    @cached_property
    def _traits(self) -> dict[str, Traits]:
        return {key: Traits.of(row) for key, row in self.rows.items()}

    def _index(self, marks: Callable[[Traits], Iterable[Hashable]]) -> dict[Hashable, set[str]]:
        holders = defaultdict(set)
        for key, records in self._stored.items():
            for record in records:
                for mark in marks(Traits.of(record)):
                    holders[self._mark(record, mark)].add(key)
        return holders

    @staticmethod
    def _mark(case: Case, mark: Hashable) -> Hashable:
        return case.kind, case.collection, mark

    def pair(self, key: str, home: str) -> None:
        self.homes[key] = home
        del self.rows[key]
        self._stored.pop(home, None)
