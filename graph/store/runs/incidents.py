"""Which live incident a target is. Two people who ask under one id must not overwrite each other."""

from collections.abc import Sequence
from typing import NamedTuple

from casegraph.graph.formats import decode
from casegraph.graph.identity.renumbering import SIBLING
from casegraph.graph.identity.sameness import Sameness, described, look_alike, only_adds, sameness
from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.graph.store.cases.encoding import TARGET_PREFIX
from casegraph.graph.store.gateway import Transaction
from casegraph.graph.store.history.holders import free_keys, under_key
from casegraph.graph.store.history.placing import file_of

_RENAMED = "Another incident has the id"


class Incident(NamedTuple):
    target: Case
    """As it was last asked about."""
    is_live: bool
    """Not retained yet."""


def read_incidents(transaction: Transaction, keys: Sequence[str]) -> dict[str, dict[str, Incident]]:
    """For each key that targets have claimed, the incidents by the keys that they were given."""
    found: dict[str, dict[str, Incident]] = {}
    for key, held, target, written_in in transaction.run("runs/incidents", keys=keys, sibling=SIBLING):
        incident = Incident(decode(Case, target, written_in), held.startswith(TARGET_PREFIX))
        found.setdefault(key, {})[held.removeprefix(TARGET_PREFIX)] = incident
    return found


def continued(target: Case, incidents: dict[str, Incident]) -> str | None:
    """The key of the incident of which the target is a later report, if there is one."""

    def level(key: str) -> tuple[Sameness, bool]:
        earlier, is_live = incidents[key]
        found, is_own = sameness(earlier, target), key == target.key
        if found > Sameness.DIFFERENT and is_own and not file_of(target):
            return Sameness.SAME, is_own  # Someone typed the id, and so named the incident.
        same_name = found > Sameness.DIFFERENT and target.name and target.name == earlier.name
        alike = found is Sameness.LIKELY or (found is Sameness.POSSIBLE and look_alike(earlier, target))
        was_edited = alike or same_name or only_adds(earlier, target)
        return Sameness.SAME if is_live and was_edited and file_of(earlier) == file_of(target) else found, is_own

    best = max(incidents, key=level, default=None)
    return best if best and level(best)[0] is Sameness.SAME else None


def with_own_ids(
    transaction: Transaction, answers: Sequence[tuple[Case, Result]], update: bool | None
) -> Sequence[tuple[Case, Result]]:
    """The answers, with each target under its incident's id; the very same list if that changes none.

    `update` is true if the user named the incident, and false if each is new. With `None`, the facts decide.
    """
    keys = [target.key for target, _ in answers]
    taken = {} if update else read_incidents(transaction, keys)
    homes = {
        target.key: continued(target, taken[target.key]) if update is None else None
        for target, _ in answers
        if target.key in taken.get(target.key, ())
    }
    if all(key == home for key, home in homes.items()):
        return answers
    free = free_keys(transaction, [key for key, home in homes.items() if not home], keys)
    placed = []
    for target, result in answers:
        own = under_key(target, free.get(target.key) or homes.get(target.key) or target.key)
        if own is not target:
            other = described(taken[target.key][target.key].target)
            notes = [note for note in result.notes if not note.startswith(_RENAMED)]  # A transaction may be repeated.
            result.target = own.id
            result.notes = [f"{_RENAMED} {target.id} ({other}), so this one is {own.id}.", *notes]
        placed.append((own, result))
    return placed
