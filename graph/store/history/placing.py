"""Where each case of a load belongs: on the stored case of the same event, under a free id, or nowhere."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from casegraph.graph.errors import Problem
from casegraph.graph.identity.renumbering import Matching
from casegraph.graph.identity.sameness import Sameness
from casegraph.graph.model.case import Case
from casegraph.graph.model.cases import Exported
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.holders import Holder, free_keys, pull_holders, under_key
from casegraph.graph.support.batching import batches

_KEYS_IN_A_BATCH = 5_000
_NAMED = 3

Join = Callable[[Case, Case], Case | None]
"""One case from two parts of an agency's record, or `None` if they are not such parts."""


@dataclass(frozen=True)
class Arrival:
    """A case of a load, under the key that it is to have."""

    case: Case
    claimed: str
    """The key that its file gives it."""
    file: str
    is_part: bool = False
    """Whether the file gave only a part of the case, which has been joined to the rest."""
    exported: Exported | None = None
    holder: Holder | None = None
    """What had the key when it was placed."""
    is_rival: bool = False
    """Whether that is another event, as far as can be told."""


class Placement(NamedTuple):
    arrivals: list[Arrival]
    unchanged: int
    """How many cases are as their source last gave them, and so need no more thought."""
    notices: list[Problem]


def place(
    gateway: Gateway, cases: Sequence[Case], exported: Mapping[str, Exported], join: Join, replace: bool
) -> Placement:
    former: dict[str, list[str]] = dict(gateway.read("history/former_keys"))
    claims = {case.key: [case.key, *former.get(case.key, ())] for case in cases}
    hashes = {
        key: digest
        for batch in batches([key for keys in claims.values() for key in keys], _KEYS_IN_A_BATCH)
        for key, _, digest in gateway.read("cases/look_up_cases", keys=batch)[0]["cases"]
    }
    settled = {} if replace else dict(_as_loaded_before(cases, claims, hashes, exported))
    rows = [case for case in cases if case.key not in settled]
    matching, holders, taken = Matching(rows, claims), dict[str, Holder](), set(settled.values())

    def offer(keys: Iterable[str]) -> None:
        found = pull_holders(gateway, {key for key in keys if key not in holders and key not in taken})
        holders.update(found)
        # A case that made way for another is gone for good, unless a person deleted it: then it stays out.
        matching.offer({key: h.records for key, h in found.items() if h.stored or h.hash or key in claims})

    offer(key for row in rows for key in claims[row.key])
    wholes: dict[str, Case | None] = {}

    def whole(row: Case, holder: Holder) -> Case | None:
        if row.key not in wholes:
            wholes[row.key] = holder.loaded and join(holder.loaded, row)
        return wholes[row.key]

    for row in rows:
        holder, origin = holders.get(row.key), exported.get(row.key)
        if holder and (not holder.records or (origin.basis if origin else whole(row, holder))):
            matching.pair(row.key, holder.key)
    matching.by_id(lambda _: Sameness.SAME)
    # Ids have moved if one of them now stands for another event than before.
    if strays := [key for key in claims if (key in holders or key in hashes) and key not in _kept(matching, settled)]:
        files = {file_of(case) for key in strays if key in holders for case in holders[key].records}
        files |= {file_of(row) for row in matching.rows.values()}
        offer(gateway.read("history/keys_from_files", files=list(files))[0]["keys"])
        matching.by_facts()
    matching.by_id(_trust(cases, _kept(matching, settled), holders))
    if parts := [row for row in matching.rows.values() if _may_be_a_part(row)]:
        dated, undated = ([row.name for row in parts if bool(row.date) is has_date] for has_date in (True, False))
        offer(gateway.read("history/keys_by_title", dated=dated, undated=undated)[0]["keys"])
        matching.by_mark(lambda traits: filter(None, [traits.occurrence]), Sameness.POSSIBLE)

    taken |= set(matching.homes.values())
    crowded = [key for key in matching.rows if key in taken]
    homes = matching.homes | (gateway.reading(lambda tx: free_keys(tx, crowded, claims)) if crowded else {})
    arrivals = []
    for row in rows:
        holder = holders.get(key := homes.get(row.key, row.key))
        is_rival = bool(holder) and row.key not in homes
        if key != row.key:
            wholes.pop(row.key, None)
        joined = whole(row, holder) if holder and not is_rival and row.key not in exported else None
        case = under_key(joined or row, key)
        arrivals.append(Arrival(case, row.key, file_of(row), bool(joined), exported.get(row.key), holder, is_rival))
    return Placement(arrivals, len(settled), list(_moves(arrivals)))


def file_of(case: Case) -> str:
    return (case.source and case.source.file) or ""


def _as_loaded_before(
    cases: Sequence[Case], claims: Mapping[str, list[str]], hashes: Mapping[str, str], exported: Mapping[str, Exported]
) -> Iterator[tuple[str, str]]:
    for case in cases:
        basis = exported[case.key].basis if case.key in exported else None
        for key in filter(hashes.__contains__, claims[case.key]) if basis is None or basis is case else ():
            if hashes[key] == case.digest() or (key != case.key and hashes[key] == under_key(case, key).digest()):
                yield case.key, key
                break


def _kept(matching: Matching, settled: Mapping[str, str]) -> set[str]:
    """The keys of the rows that are known to have kept their ids."""
    return {key for homes in (matching.homes, settled) for key, home in homes.items() if key == home}


def _trust(cases: Sequence[Case], kept: set[str], holders: Mapping[str, Holder]) -> Callable[[Case], Sameness]:
    """How sure a row's identity must be. Its id is enough where the rest of its file bears the ids out."""
    balance: Counter[str] = Counter()
    for case in cases:
        balance[file_of(case)] += 1 if case.key in kept else -(case.key in holders)

    def least(row: Case) -> Sameness:
        holder, file = holders.get(row.key), file_of(row)
        if not (holder and any(file_of(record) == file for record in holder.records)):
            return Sameness.LIKELY
        # A program that gives no file has chosen the id itself; format 1 read some rows less well.
        reread = holder.versions and holder.versions[-1].format == 1 and _row_of(holder.records[0]) == _row_of(row)
        return Sameness.POSSIBLE if not file or reread or balance[file] >= 0 else Sameness.LIKELY

    return least


def _row_of(case: Case) -> int | None:
    return case.source.row if case.source else None


def _may_be_a_part(row: Case) -> bool:
    return bool(row.source and row.source.publisher and row.name and row.summary and row.position)


def _moves(arrivals: Sequence[Arrival]) -> Iterator[Problem]:
    moved: dict[str, list[Arrival]] = {}
    for arrival in arrivals:
        if arrival.claimed != arrival.case.key:
            moved.setdefault(arrival.file, []).append(arrival)
    for file, own in moved.items():
        some = ", ".join(f"{under_key(a.case, a.claimed).id} is {a.case.id}" for a in own[:_NAMED])
        some += ", …" * (len(own) > _NAMED)
        yield Problem(f"the base keeps {len(own):,} of its cases under other ids: {some}", file)
