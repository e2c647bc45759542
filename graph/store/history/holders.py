"""What the base holds under a key, now or in its history, and making room there for another event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from casegraph.graph.identity.renumbering import SIBLING, free_key
from casegraph.graph.identity.sameness import Sameness, is_overwritten, sameness
from casegraph.graph.model.case import Case
from casegraph.graph.store.cases.decoding import Stored
from casegraph.graph.store.cases.finding import cases_by_key
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.history.versions import Version, as_last_loaded, last_whole, read_versions
from casegraph.graph.support.batching import batches

_READ_IN_A_BATCH = 500


@dataclass(frozen=True)
class Holder:
    """The event that has a key. It keeps the key after it is deleted, until another event needs it."""

    key: str
    stored: Stored | None
    versions: Sequence[Version]

    @property
    def current(self) -> Case | None:
        return self.stored.case if self.stored else None

    @property
    def hash(self) -> str | None:
        """The digest of the case as its source last gave it."""
        return self.stored.properties.get("hash") if self.stored else self.versions[-1].hash

    @cached_property
    def loaded(self) -> Case | None:
        """The case as its source last gave it."""
        last = self.hash if self.stored or not self._last_whole else self._last_whole.hash
        case = as_last_loaded(self.versions, last) if last else None
        return case and under_key(case, self.key)

    @cached_property
    def latest(self) -> Case | None:
        """The case as it stands, or last stood."""
        case = self.current or (self._last_whole.read() if self._last_whole else None)
        return case and under_key(case, self.key)

    @cached_property
    def records(self) -> list[Case]:
        """The event as its source gave it and as it last stood. Either may be what a file says of it."""
        return [case for case in (self.loaded, None if self.latest == self.loaded else self.latest) if case]

    @property
    def _last_whole(self) -> Version | None:
        return last_whole(self.versions)

    def as_it_was(self, digest: str) -> Case | None:
        """The state, present or past, whose digest starts so."""
        if self.current and self.current.digest().startswith(digest):
            return self.current
        states = (version.read() for version in reversed(self.versions))
        return next((under_key(c, self.key) for c in states if c and c.digest().startswith(digest)), None)

    def exported_as(self, row: Case, digest: str) -> Case | None:
        """The state from which a spreadsheet's row was made; if this base never had that, what its source gave."""
        if (case := self.as_it_was(digest)) and not is_overwritten(case, row):
            return case
        return self.loaded if self.loaded and sameness(self.loaded, row) >= Sameness.LIKELY else None


def read_holders(transaction: Transaction, keys: Sequence[str]) -> dict[str, Holder]:
    stored, history = cases_by_key(transaction, keys), read_versions(transaction, keys)
    return {key: Holder(key, stored.get(key), history.get(key, [])) for key in keys if key in stored or key in history}


def pull_holders(gateway: Gateway, keys: Iterable[str]) -> dict[str, Holder]:
    holders: dict[str, Holder] = {}
    for batch in batches(list(keys), _READ_IN_A_BATCH):
        holders |= gateway.reading(lambda transaction: read_holders(transaction, batch))  # noqa: B023
    return holders


def under_key(case: Case, key: str) -> Case:
    """The case with the id and collection of a key.

    >>> under_key(Case(id="1", kind="typhoon"), "typhoon/north/a%2Fb").id
    'a/b'
    """
    if case.key == key:
        return case
    _, collection, id_ = (part.replace("%2F", "/").replace("%25", "%") for part in key.split("/"))
    return case.model_copy(update={"collection": collection, "id": id_})


def free_keys(transaction: Transaction, keys: Sequence[str], reserved: Iterable[str] = ()) -> dict[str, str]:
    """For each key, one beside it that no case, target or history has."""
    taken = {*reserved, *transaction.run("history/taken_keys", starts=[key + SIBLING for key in keys])[0]["keys"]}
    return {key: free_key(key, taken.__contains__) for key in keys}


def move_history(transaction: Transaction, moves: dict[str, str]) -> None:
    """Put versions under other keys, with the removed nodes to which users had attached anything."""
    transaction.run("history/move_deleted", moves=list(moves.items()))


def move_aside(transaction: Transaction, keys: Sequence[str]) -> None:
    """Free the keys of deleted cases for other events, which must inherit nothing. Each can still be restored."""
    if keys:
        move_history(transaction, free_keys(transaction, keys))
