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
    finder = _Finder(gateway, rows, claims, settled, join)
    finder.by_origin(exported)
    finder.matching.by_id(lambda _: Sameness.SAME)
    finder.among_renumbered()
    least = _trust(cases, finder.kept(), finder.holders)
    finder.matching.by_id(least)
    finder.matching.by_mending(lambda row: bool(file_of(row)) and least(row) is Sameness.POSSIBLE)
    finder.among_dropped(cases)
    finder.among_other_exports()
    finder.among_documents()
    finder.matching.by_id(least)  # Those searches may have met a case that another load has stored meanwhile.
    arrivals = list(finder.arrivals(rows, exported))
    return Placement(arrivals, len(settled), list(_moves(arrivals)))


class _Finder:
    """The ways to find a row's stored case. Each reads only the cases that it could need."""

    def __init__(
        self,
        gateway: Gateway,
        rows: Sequence[Case],
        claims: Mapping[str, list[str]],
        settled: Mapping[str, str],
        join: Join,
    ) -> None:
        self._gateway, self._claims, self._settled, self._join = gateway, claims, settled, join
        self._taken = set(settled.values())
        self._wholes: dict[tuple[str, str], Case | None] = {}
        self.matching, self.holders = Matching(rows, claims), dict[str, Holder]()
        self._offer(key for row in rows for key in claims[row.key])

    def kept(self) -> set[str]:
        """The keys of the rows that are known to have kept their ids."""
        return {key for homes in (self.matching.homes, self._settled) for key, home in homes.items() if key == home}

    def by_origin(self, exported: Mapping[str, Exported]) -> None:
        """A row that was exported from a case, or is another part of its record, is that case whatever it says."""
        for row in list(self.matching.rows.values()):
            holder, origin = self.holders.get(row.key), exported.get(row.key)
            if holder and (not holder.records or (origin.basis if origin else self._whole(row, holder))):
                self.matching.pair(row.key, holder.key)

    def among_renumbered(self) -> None:
        """Ids have moved if one of them now stands for another event than before."""
        if strays := ((self.holders.keys() | self._taken) & self._claims.keys()) - self.kept():
            records = [case for key in strays & self.holders.keys() for case in self.holders[key].records]
            self._offer_files([*records, *self.matching.rows.values()])
            self.matching.by_facts()

    def among_dropped(self, cases: Sequence[Case]) -> None:
        """Where a file still has most of its cases, one that it lacks may be a row that seems new.

        A publisher's ids are never given afresh.
        """
        left = self.matching.rows
        found = Counter(file_of(case) for case in cases if case.key not in left)
        rows = [r for r in left.values() if r.source and r.source.file in found and not r.source.publisher]
        if rows:
            self._offer_files(rows)
            unclaimed = self.holders.keys() - set(self.matching.homes.values())
            lost = Counter(file_of(case) for key in unclaimed if (case := self.holders[key].current))
            self.matching.by_redating({file for file in map(file_of, rows) if found[file] >= lost[file]})

    def among_other_exports(self) -> None:
        """An agency's export may have lost its ids and dates."""
        if parts := [row for row in self.matching.rows.values() if _may_be_a_part(row)]:
            dated, undated = ([row.name for row in parts if bool(row.date) is has_date] for has_date in (True, False))
            self._offer(self._gateway.read("history/keys_by_title", dated=dated, undated=undated)[0]["keys"])
            self.matching.by_mark(lambda traits: filter(None, [traits.occurrence]), Sameness.POSSIBLE)

    def among_documents(self) -> None:
        """A report's id comes from its words, of which a better reader may find more in the very same file."""
        if reports := {mark: row for row in self.matching.rows.values() if (mark := _document(row))}:
            self._offer_files(reports.values())
            for key in self.holders.keys() - set(self.matching.homes.values()):
                loaded = self.holders[key].loaded
                if loaded and (mark := _document(loaded)) and mark in reports:
                    self.matching.pair(reports.pop(mark).key, key)

    def arrivals(self, rows: Sequence[Case], exported: Mapping[str, Exported]) -> Iterator[Arrival]:
        """A new row gets a free id if the case that has its own is elsewhere in the load."""
        homes, taken = self.matching.homes, self._taken | set(self.matching.homes.values())
        if crowded := [key for key in self.matching.rows if key in taken]:
            homes = homes | self._gateway.reading(lambda transaction: free_keys(transaction, crowded, self._claims))
        for row in rows:
            holder = self.holders.get(key := homes.get(row.key, row.key))
            is_rival = bool(holder) and row.key not in homes
            whole = self._whole(row, holder) if holder and not is_rival and row.key not in exported else None
            case = under_key(whole or row, key)
            yield Arrival(case, row.key, file_of(row), bool(whole), exported.get(row.key), holder, is_rival)

    def _offer(self, keys: Iterable[str]) -> None:
        found = pull_holders(self._gateway, set(keys) - self.holders.keys() - self._taken)
        self.holders |= found
        # A case that made way for another is gone for good, unless a person deleted it: then it stays out.
        self.matching.offer({key: h.records for key, h in found.items() if h.stored or h.hash or key in self._claims})

    def _offer_files(self, cases: Iterable[Case]) -> None:
        self._offer(self._gateway.read("history/keys_from_files", files=list(set(map(file_of, cases))))[0]["keys"])

    def _whole(self, row: Case, holder: Holder) -> Case | None:
        if (pair := (row.key, holder.key)) not in self._wholes:
            self._wholes[pair] = holder.loaded and self._join(holder.loaded, row)
        return self._wholes[pair]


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


def _document(case: Case) -> tuple[str, str] | None:
    """The collection and the file's hash, if the case was read from a whole report."""
    source = case.source
    return (
        (case.collection, source.sha256)
        if case.status == "draft" and source and source.sha256 and not source.row
        else None
    )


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
