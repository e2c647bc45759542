"""Records that are probably of one event, as when two agencies report an accident.

Only records that share a mark (a ship, a storm, or a patch of sea) and nearly a day are compared, so the work grows
with the number of cases and not with its square.
"""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from casegraph.graph.editing.findings import Duplicate
from casegraph.graph.model.case import Case, Kind, Position, content_digest
from casegraph.graph.model.values import Value, fold

_DAYS_APART = {"accident": 1, "typhoon": 15}  # Agencies keep different time zones, and date a storm differently.
_KILOMETRES_APART = 5
_LEAST_FACTS_OF_A_COPY = 5
_NEIGHBOURS = 50  # A mark that more records of one day share is a placeholder, or else one pair of each is enough.
_NO_NAME = re.compile(r"|unknown.*|unnamed.*|noname.*|nameless|na|none|fishing(vessel|boat)|barge|yacht|tug|vessel")
_SHIP_PREFIX = re.compile(r"^(m/?v|m/?t|f/?v|m/?s|s/?s)\.? ")


class Traits(NamedTuple):
    key: str
    kind: Kind
    origin: str
    date: str
    day: int | None
    names: frozenset[str]
    numbers: frozenset[str]
    """IMO numbers, or the storm's."""
    position: Position | None
    scenarios: frozenset[str]
    content: str | None
    """A digest of all but the id, if the case says enough for a copy to be no coincidence."""
    standing: tuple[bool, int]


def traits_of(case: Case) -> Traits:
    values = [case.attributes, case.outcomes, *(member.attributes for _, member in case.all_objects())]
    names = [*(case.name or "").split(" / "), *(name for part in values for name in _texts(part.get("Ship name")))]
    numbers = [re.sub(r"\D", "", number) for part in values for number in _texts(part.get("IMO number"))]
    bare_names = (re.sub(r"[\W_]", "", _SHIP_PREFIX.sub("", fold(name))) for name in names)
    facts = sum(map(len, values)) + len(case.scenarios)
    # Routine accidents with neither a name nor an account can look exactly alike.
    is_telling = facts >= _LEAST_FACTS_OF_A_COPY and (case.kind == "typhoon" or case.name or case.summary)
    anonymous = case.model_dump(mode="json", exclude_defaults=True, exclude={"id", "collection", "source", "status"})
    return Traits(
        key=case.key,
        kind=case.kind,
        origin=f"{case.collection} {case.source and (case.source.publisher or case.source.file)}",
        date=case.date or "",
        day=date.fromisoformat(case.date[:10]).toordinal() if case.date and len(case.date) >= 10 else None,
        names=frozenset(name for name in bare_names if not _NO_NAME.fullmatch(name)),
        numbers=frozenset(n for n in (*numbers, case.kind == "typhoon" and case.number) if n and n.strip("0")),
        position=case.position,
        scenarios=frozenset(fold(scenario.type) for scenario in case.scenarios) - {"other"},
        content=content_digest(anonymous) if is_telling else None,
        standing=(case.status == "confirmed", facts),
    )


def likely_duplicates(cases: Sequence[Traits]) -> list[Duplicate]:
    sharing: dict[tuple[object, ...], list[Traits]] = {}
    for case in sorted(cases, key=lambda case: (case.day or 0, case.key)):
        for mark in _marks(case):
            sharing.setdefault((case.kind, *mark), []).append(case)
    found: dict[tuple[str, str], Duplicate] = {}
    for group in sharing.values():
        for place, one in enumerate(group):
            for other in group[place + 1 : place + 1 + _NEIGHBOURS]:
                if one.day and other.day and other.day - one.day > _DAYS_APART[one.kind]:
                    break
                if reason := _reason(one, other):
                    keep, spare = (other, one) if other.standing > one.standing else (one, other)
                    found[keep.key, spare.key] = Duplicate(keep=keep.key, other=spare.key, reason=reason)
    return [found[pair] for pair in sorted(found)]


def _texts(value: Value | None) -> list[str]:
    return [] if value is None else list(map(str, value)) if isinstance(value, list) else [str(value)]


def _marks(case: Traits) -> Iterator[tuple[object, ...]]:
    yield from (("name", name) for name in case.names)
    yield from (("number", number) for number in case.numbers)
    if case.content:
        yield "content", case.content
    if case.kind == "accident" and case.position and case.day:
        # Two bands of latitude, so that near records share one whichever side of a line they lie.
        yield from (("band", math.floor(case.position.latitude * 10) + step) for step in (0, 1))


def _reason(one: Traits, other: Traits) -> str | None:
    if one.content and one.content == other.content:
        return "the same in all but the id"
    same_name, same_number = one.names & other.names, one.numbers & other.numbers
    if one.kind == "typhoon":
        years = {case.date[:4] for case in (one, other)}
        if same_name and same_number and (len(years) == 1 or "" in years):
            return "same name and number"
        if (same_name or (same_number and not (one.names and other.names))) and len(years) == 1 and "" not in years:
            return f"same {'name' if same_name else 'number'} and season"
        return None
    if one.numbers and other.numbers and not same_number:
        return None
    if one.day and other.day:
        when = "day" if one.day == other.day else "date, to within a day"
    elif min(len(one.date), len(other.date)) == len("2024-12") and one.date[:7] == other.date[:7]:
        when = "month"
    else:
        return None
    if same_number or same_name:
        # A ship can have two accidents in a month, or on two days running.
        other_ships = one.numbers - other.numbers and other.numbers - one.numbers
        unlike = other_ships or (one.scenarios and other.scenarios and not one.scenarios & other.scenarios)
        return None if unlike and when != "day" else f"same {'IMO number' if same_number else 'name'} and {when}"
    if one.origin == other.origin or (one.names and other.names) or when != "day":
        return None
    if one.position and other.position and one.scenarios & other.scenarios:
        distance = _kilometres(one.position, other.position)
        return f"same day and scenario, {distance:.1f} km apart" if distance <= _KILOMETRES_APART else None
    return None


def _kilometres(one: Position, other: Position) -> float:
    """On a flat sea, which is close enough for positions that are near each other."""
    east = ((one.longitude - other.longitude + 180) % 360 - 180) * math.cos(math.radians(one.latitude))
    return 111.2 * math.hypot(east, one.latitude - other.latitude)
