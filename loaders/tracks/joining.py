"""Add a user's rows of outcomes, landfalls and responses to stored storms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from casegraph.graph.errors import Problem
from casegraph.graph.identity.storms import BEST_TRACK, LAST_DAY
from casegraph.graph.model.case import PROSE_FIELDS, QUOTED_FIELDS, Case, Quotation
from casegraph.graph.model.values import Interval, Value, fold, format_value
from casegraph.graph.tracks.derived import with_derived, without_derived
from casegraph.graph.tracks.landfalls import LANDFALL, merge_landfalls
from casegraph.graph.tracks.ties import is_best_track, tie_summary, tied, with_tracks
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.loaders.parsing.terms import texts
from casegraph.loaders.tracks.matching import NoMatchError, StoredStorms

_JOINED = "Joined from"
_PROSE = ("place", "severity", *PROSE_FIELDS)


@dataclass
class Joined:
    cases: list[Case] = field(default_factory=list)
    """The stored storms that gained something."""
    added: list[Case] = field(default_factory=list)
    """New records, for the countries that their storms had none of."""
    problems: list[Problem] = field(default_factory=list)
    """Each row that was not joined, and each value that was not taken."""
    matched: int = 0
    """How many rows found their storm."""


class _Stated(NamedTuple):
    part: Literal["attributes", "outcomes", "fields"]
    name: str
    value: Value


def join_storms(rows: Sequence[Case], stored: Sequence[Case], *, replace: bool = False) -> Joined:
    """Each row goes to one record of its storm: that of the row's country or, if it names none, a best track.

    A stored value that differs from the row's stays, unless an earlier join put it there and `replace` is set.
    """
    by_key, joined = {case.key: case for case in stored}, Joined()
    storms, rows_by_storm = StoredStorms(stored), dict[tuple[str, ...], list[Case]]()
    # A publisher's names may be local or misspelt, and most of its rows may be of other oceans.
    published = {row.key: row for row in with_tracks([row for row in rows if _is_published(row)], stored)}
    joined.problems += tie_summary(published.values())
    for row, match in zip(rows, storms.match(rows), strict=True):
        if _is_published(row):
            if (key := str(published[row.key].attributes.get(BEST_TRACK))) not in by_key:
                continue
            match = storms.records_with(key)
        if isinstance(match, NoMatchError):
            joined.problems.append(_problem(row, f"not joined: {match}"))
        elif keys := [record.key for record in match if by_key[record.key].country == row.country]:
            rows_by_storm.setdefault(tuple(keys), []).append(row)
            joined.matched += 1
        elif row.country:
            new = published[row.key] if _is_published(row) else _record_for(row, by_key[match[0].key])
            by_key.setdefault(new.key, new)
            rows_by_storm.setdefault((new.key,), []).append(row)
            joined.matched += 1
        else:
            joined.problems.append(_problem(row, "not joined: the storm's records are by country, and it names none"))

    known = {case.key for case in stored}
    for keys_of_storm, own_rows in rows_by_storm.items():
        before, *others = (by_key[key] for key in keys_of_storm)
        storm, own_rows = without_derived(before), _with_landfalls_gathered(own_rows)
        if replace:
            storm = _without_joined(storm, {fold(fact.name) for row in own_rows for fact in _facts(row)})
        for row in own_rows:
            storm, conflicts = _join(row, storm, others)
            joined.problems += [_problem(row, conflict) for conflict in conflicts]
        if before.key not in known:
            joined.added.append(with_derived(storm))
        elif storm != without_derived(before):
            joined.cases.append(with_derived(storm))
    return joined


def _is_published(row: Case) -> bool:
    return bool(row.country and row.date and row.source and row.source.publisher)


def _record_for(row: Case, storm: Case) -> Case:
    """A country's record of a storm, with nothing of the row's in it yet."""
    described = {name: getattr(storm, name) for name in ("kind", "name", "number", "date")}
    storm_id = storm.id.removesuffix(f"-{storm.country}")
    record = Case(id=f"{storm_id}-{row.country}", collection=row.collection, country=row.country, **described)
    record = record.model_copy(update={"source": row.source})
    return tied(record, storm, "a join") if is_best_track(storm) else record


def _join(row: Case, storm: Case, others: list[Case]) -> tuple[Case, list[str]]:
    # Agencies differ over a storm's strength, but it has one death toll, whichever record holds it.
    row = without_derived(row)
    held = {fold(f.name): (f.value, other) for other in others for f in _facts(other) if f.part == "outcomes"}
    held |= {fold(fact.name): (fact.value, storm) for fact in _facts(storm)}
    days, stored_days = ({day[:10] for day in texts(case.attributes.get("Landfall date"))} for case in (row, storm))
    other_landfall = bool(days and stored_days and days != stored_days)
    source = row.source.file if row.source else None
    mark = Quotation(quote=f"{_JOINED} {source or 'a table'}")

    kept: dict[str, list[str]] = {}
    for fact in _facts(row):
        value, holder = held.get(fold(fact.name), (None, storm))
        if value is not None and not _agree(fact, value):
            difference = f"{fact.name} is {format_value(value)}, not {format_value(fact.value)}"
            kept.setdefault(holder.key, []).append(difference)
        elif value is None and other_landfall and fact.name in LANDFALL:
            kept.setdefault(holder.key, []).append(f"{fact.name} {format_value(fact.value)} is of another landfall")
        elif value is None or holder.key != storm.key:
            storm = _with_fact(storm, fact, mark)
    return storm, [f"joined, but {key} keeps its own values: {'; '.join(found)}" for key, found in kept.items()]


def _facts(case: Case) -> Iterator[_Stated]:
    yield from (_Stated("attributes", name, value) for name, value in case.attributes.items() if name != LAST_DAY)
    yield from (_Stated("outcomes", name, value) for name, value in case.outcomes.items())
    yield from (_Stated("fields", name, value) for name in _PROSE if (value := getattr(case, name)))


def _with_fact(storm: Case, fact: _Stated, mark: Quotation) -> Case:
    if fact.part == "fields":
        update: dict[str, object] = {fact.name: fact.value}
    else:
        update = {fact.part: getattr(storm, fact.part) | {fact.name: fact.value}}
    if fact.part != "fields" or fact.name in QUOTED_FIELDS:
        update["evidence"] = storm.evidence | {fact.name: mark}
    return storm.model_copy(update=update)


def _without_joined(storm: Case, names: set[str]) -> Case:
    old = {name for name, mark in storm.evidence.items() if mark.quote.startswith(_JOINED) and fold(name) in names}
    parts = {
        part: {name: value for name, value in getattr(storm, part).items() if name not in old}
        for part in ("attributes", "outcomes", "evidence")
    }
    return storm.model_copy(update=parts | dict.fromkeys(old.intersection(_PROSE)))


def _agree(fact: _Stated, stored: Value) -> bool:
    """Equal, one spelling of the other, or a range that holds the stored number."""
    if isinstance(fact.value, Interval) and isinstance(stored, int | float):
        low, high = fact.value.low, fact.value.high
        return (low is None or low <= stored) and (high is None or stored <= high)
    if texts(stored) and texts(fact.value):
        return {_term(fact.name, text) for text in texts(stored)} == {_term(fact.name, t) for t in texts(fact.value)}
    return fact.value == stored


def _term(attribute: str, text: str) -> str:
    known = builtin_vocabulary().attribute("typhoon", attribute)
    return fold(known.lineage(text)[0] if known else text)


def _with_landfalls_gathered(rows: list[Case]) -> list[Case]:
    """Of several rows for a storm's landfalls, the first takes them all, and the others lose theirs."""
    landfalls = [row for row in rows if row.attributes.keys() & LANDFALL]
    merged = merge_landfalls([row.attributes for row in landfalls])

    def attributes(row: Case) -> dict[str, Value]:
        others = {name: value for name, value in row.attributes.items() if name not in LANDFALL}
        return others | merged if row is landfalls[0] else others

    return [row.model_copy(update={"attributes": attributes(row)}) for row in rows] if len(landfalls) > 1 else rows


def _problem(row: Case, message: str) -> Problem:
    file, number = (row.source.file, row.source.row) if row.source else (None, None)
    storm = " ".join(filter(None, [row.number, row.name]))
    place = (f"row {number}" if number else f"case {row.id}") + (f" ({storm})" if storm else "")
    return Problem(message, file or "", place)
