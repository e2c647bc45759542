"""The records of a base that are `LIKELY` of one event, as when two agencies report an accident.

Only records that share a mark (a ship, a storm, or a patch of sea) and nearly a day are compared, so the work grows
with the number of cases and not with its square.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np

from casegraph.graph.identity.sameness import twin_reason
from casegraph.graph.identity.storms import records_of_storms
from casegraph.graph.identity.traits import COLLISION, IMO_NUMBER, SHIP_NAME, Traits, bare_names, imo_numbers, texts_in
from casegraph.graph.model.case import Case
from casegraph.graph.model.columns import Codes, Columns, Mask
from casegraph.graph.model.values import Value

_NEIGHBOURS = 20  # A mark that more records of one day share is a placeholder, or else one pair of each is enough.
_BAND_DEGREES = 0.05


class Twins(NamedTuple):
    """Two rows of the columns, and why they are taken for one event."""

    one: int
    other: int
    reason: str


def find_twins(columns: Columns) -> list[Twins]:
    """The fewest pairs that join the records of each event.

    No invented case is joined to a real one, nor two that a person has marked as distinct.

    >>> from casegraph import Case
    >>> ships = [Case(id=name, kind="accident", name=name, date="2022-03-04") for name in ("Lark", "Tern", "MV LARK")]
    >>> find_twins(Columns.from_cases("accident", ships))
    [Twins(one=0, other=2, reason='same name and day')]
    """
    keys, apart = columns.fields["key"], defaultdict[str, set[str]](set)
    for pair in columns.distinct:
        for key in pair:
            apart[key] |= pair - {key}
    events: dict[str, set[str]] = {}
    found = []
    countries = columns.fields["country"]

    def precedence(twins: Twins) -> tuple[bool, list[str]]:
        """One country's records first, as only they can be merged. The order of storing plays no part."""
        return countries[twins.one] != countries[twins.other], sorted((keys[twins.one], keys[twins.other]))

    alike = _alike(columns) if columns.alike is None else (Twins(*pair) for pair in columns.alike)
    for twins in sorted(alike, key=precedence):
        small, large = sorted((events.setdefault(keys[row], {keys[row]}) for row in twins[:2]), key=len)
        is_real = {not columns.fields["invented"][row] for row in twins[:2]}
        if small is not large and len(is_real) == 1 and all(large.isdisjoint(apart.get(key, ())) for key in small):
            large |= small
            events |= dict.fromkeys(small, large)
            found.append(twins)
    return found


def with_alike(columns: Columns, earlier: Columns, kept: Mask) -> Columns:
    """The columns with `alike` filled in. They start with the rows of `earlier` that `kept` marks.

    Twin accidents are at most a month apart, so new ones are compared only with those of the years around them.
    """
    if columns.alike is not None:
        return columns
    start, years = int(kept.sum()), [int((date or "0")[:4]) for date in columns.fields["date"]]
    if earlier.alike is None or columns.kind == "typhoon" or 0 in years[start:] or not start:
        return replace(columns, alike=list(_alike(columns)))
    places = (np.cumsum(kept) - 1).tolist()
    alike = [(places[one], places[other], why) for one, other, why in earlier.alike if kept[one] and kept[other]]
    near = np.isin(years, [0, *{year + step for year in years[start:] for step in (-1, 0, 1)}])
    rows = np.flatnonzero(near).tolist()
    found = ((rows[one], rows[other], why) for one, other, why in _alike(columns.select(near)))
    return replace(columns, alike=alike + [pair for pair in found if max(pair[:2]) >= start])


def event_labels(columns: Columns, order: Codes) -> Codes:
    """For each case, the least of the numbers that `order` gives to the records of its event."""
    labels = order.copy()
    pairs = np.array([twins[:2] for twins in find_twins(columns)], dtype=np.intp).reshape(-1, 2).T
    while (labels[pairs[0]] != labels[pairs[1]]).any():
        np.minimum.at(labels, pairs, labels[pairs[::-1]])
    return labels


def first_records(columns: Columns) -> dict[str, str]:
    """For each case that has a twin, the least key among the records of its event."""
    keys = columns.fields["key"]
    labels = event_labels(columns, np.arange(len(keys)))
    events = defaultdict(list)
    for row in np.flatnonzero(np.bincount(labels)[labels] > 1).tolist():
        events[labels.item(row)].append(keys[row])
    return {key: min(records) for records in events.values() for key in records}


def look_alikes(records: Sequence[frozenset[Hashable]]) -> list[int]:
    """For each set of facts, the first that is the same, if chance would not have brought two such together.

    It is only `POSSIBLE` that these are of one event. With n records, chance explains a repeat when
    n × Π (the share of the records that have each fact) ≥ 1.

    >>> look_alikes([frozenset(facts) for facts in ("abc", "abc", "d", "d", "d", "d")])
    [0, 0, 2, 3, 4, 5]
    """
    frequencies, count = Counter(fact for record in records for fact in record), len(records)
    first: dict[frozenset[Hashable], int] = {}
    rows = []
    for row, record in enumerate(records):
        earlier = first.setdefault(record, row)
        by_chance = earlier < row and count * prod(sorted(frequencies[fact] / count for fact in record)) >= 1
        rows.append(row if by_chance else earlier)
    return rows


def _alike(columns: Columns) -> Iterator[Twins]:
    traits = cache(partial(Traits.of_row, columns))
    if columns.kind == "typhoon":
        yield from (Twins(*pair) for pair in records_of_storms(columns))
    marks = _storm_marks(columns) if columns.kind == "typhoon" else _accident_marks(columns)
    pairs = {pair for rows, own in marks for pair in _neighbours(columns, rows, own)}
    for one, other in pairs.union(_undated_copies(columns)):
        if one != other and (reason := twin_reason(traits(one), traits(other))):
            yield Twins(one, other, reason)


def may_have_twin(case: Case) -> bool:
    """Whether it has any of the marks by which twins are found."""
    ships = (name in member.attributes for _, member in case.all_objects() for name in (SHIP_NAME, IMO_NUMBER))
    return bool(case.kind == "typhoon" or case.name or case.position or any(ships))


def _storm_marks(columns: Columns) -> Iterator[tuple[Codes, Codes]]:
    """A hash of each storm's values, which its copies share."""
    rows, names, values = np.hstack([columns.tables["attributes"], columns.tables["outcomes"]])
    hashes = np.bincount(rows, (names * np.int64(7919) + values + 1) ** 2 % (2**31 - 1), len(columns)).astype(np.int64)
    yield np.flatnonzero(hashes), hashes[hashes > 0]


def _accident_marks(columns: Columns) -> Iterator[tuple[Codes, Codes]]:
    """For each sort of mark, the rows that have one and a code for it."""
    fields = columns.fields
    rows, numbers = _marked(columns, IMO_NUMBER, imo_numbers)
    yield np.array(rows, dtype=np.intp), np.array(list(map(int, numbers)), dtype=np.int64)

    rows, names = _marked(columns, SHIP_NAME, texts_in)
    own = dict(zip(rows, names, strict=True))
    for row, name in enumerate(fields["name"]):
        if name and name != own.get(row):
            names += (parts := name.split(" / "))
            rows += [row] * len(parts)
    marks = np.array(list(map(hash, bare_names(names))), dtype=np.int64)
    named = np.array(rows, dtype=np.intp)[marks != hash("")]
    yield named, marks[marks != hash("")]

    cases, scenarios = columns.tables["scenarios"]
    collisions = np.intersect1d(cases[scenarios == columns.dictionaries["scenario"].find(COLLISION)], named)
    yield collisions, np.zeros_like(collisions)

    # A place alone pairs only the records of two sources, of which one names no ship.
    if len(set(zip(fields["collection"], fields["source"], strict=True))) > 1 and not all(fields["name"]):
        bands = np.array(fields["latitude"], dtype=float) / _BAND_DEGREES
        placed = np.flatnonzero(~np.isnan(bands) & np.array([len(date or "") >= 10 for date in fields["date"]]))
        # Two sets of bands, so that near records share one whichever side of a line they lie.
        yield from ((placed, ((bands[placed] + shift) // 2).astype(np.intp)) for shift in (0, 1))


def _undated_copies(columns: Columns) -> Iterator[tuple[int, int]]:
    """Each row without a date, and a dated one with its name and latitude."""
    fields = columns.fields
    if not all(fields["date"]):
        marks = list(zip(fields["name"], fields["latitude"], strict=True))
        dated = {mark: row for row, mark in enumerate(marks) if all(mark) and fields["date"][row]}
        yield from ((dated[m], row) for row, m in enumerate(marks) if m in dated and not fields["date"][row])


def _marked(columns: Columns, name: str, marks: Callable[[Value], list[str]]) -> tuple[list[int], list[str]]:
    """The marks that an attribute's values give, and the row of each."""
    rows, *_, names, codes = columns.tables["facts"]
    own, values = names == columns.dictionaries["attribute"].find(name), columns.dictionaries["value"].items
    found = [marks(values[code]) for code in codes[own].tolist()]
    return np.repeat(rows[own], np.array(list(map(len, found)), dtype=np.intp)).tolist(), list(
        chain.from_iterable(found)
    )


def _neighbours(columns: Columns, rows: Codes, marks: Codes) -> Iterator[tuple[int, int]]:
    """The pairs of rows that share a mark and are dated a day apart at most, in one month, or not at all."""
    _, inverse, counts = np.unique(marks, return_inverse=True, return_counts=True)
    rows, marks = rows[counts[inverse] > 1], marks[counts[inverse] > 1]
    dates = [(columns.fields["date"][row] or "0001")[:10] for row in rows.tolist()]
    days = np.array(dates, dtype="datetime64[D]").astype(np.int64)
    reach = np.array([1 if len(date) == 10 else 30 for date in dates])
    order = np.lexsort((-reach, days, marks))
    rows, marks, days, reach = rows[order], marks[order], days[order], reach[order]
    for step in range(1, min(_NEIGHBOURS + 1, len(rows))):
        near = (marks[step:] == marks[:-step]) & (days[step:] - days[:-step] <= reach[:-step])
        if not near.any() and reach.max() == 1:
            break
        yield from zip(*np.sort([rows[:-step][near], rows[step:][near]], axis=0).tolist(), strict=True)
