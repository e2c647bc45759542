"""Whether two records are of one event. An id proves little: every table has a row 1."""

import math
from enum import IntEnum

from casegraph.graph.identity.traits import Traits
from casegraph.graph.model.case import Case
from casegraph.graph.model.values import fold

_KILOMETRES_APART = 5
_LEAST_FACTS_OF_A_COPY = 5
_ALIKE = 0.75


class Sameness(IntEnum):
    """The more that a mistake would cost, the higher the level that an action asks for."""

    DIFFERENT = 0
    """Their names, ships or dates contradict each other."""
    POSSIBLE = 1
    """Nothing contradicts. Enough to keep a record from serving as the other's precedent."""
    LIKELY = 2
    """Twins under different ids. They share one vote, and `check` offers to merge them."""
    SAME = 3
    """They share an id, and something vouches for it. One may update the other."""


def sameness(one: Case, other: Case) -> Sameness:
    """How sure it is that two records are of one event.

    >>> lark = Case(id="1", kind="accident", name="M/V Lark", date="2022-03-04")
    >>> others = {"id": "1", "name": "Tern"}, {"id": "1"}, {"id": "2", "name": "LARK", "date": "2022-03-05"}
    >>> [sameness(lark, Case(kind="accident", **fields)).name for fields in others]
    ['DIFFERENT', 'SAME', 'LIKELY']
    """
    if one.key == other.key and one.source and other.source:
        same_row = one.source.sha256 and one.source == other.source
        if same_row or (one.source.publisher and one.source.publisher == other.source.publisher):
            return Sameness.SAME  # A publisher's ids hold across its files.
    first, second = Traits.of(one), Traits.of(other)
    if one.key != other.key and twin_reason(first, second):
        return Sameness.LIKELY
    if evidently_differ(one, other.name, other.date):
        return Sameness.DIFFERENT
    values = first.values, second.values
    alike = len(values[0] & values[1]) >= _ALIKE * min(map(len, values)) if all(values) else not any(values)
    vouched_for = (one.name and other.name) or (first.day and second.day) or alike
    return Sameness.SAME if one.key == other.key and vouched_for else Sameness.POSSIBLE


def evidently_differ(case: Case, name: str | None, date: str | None) -> bool:
    """Whether a record of which only the name and date are at hand is `DIFFERENT` from the case."""
    own_day, day = (case.date or "")[:10], (date or "")[:10]
    # Either may have been corrected, so one that agrees vouches for the record.
    if case.name and name:
        return fold(case.name) != fold(name) and not (len(day) == 10 and own_day == day)
    return not (own_day.startswith(day) or day.startswith(own_day))


def twin_reason(one: Traits, other: Traits) -> str | None:
    """Why two records under different ids are `LIKELY` of one event, if they are. `storms` pairs named storms."""
    if _is_copy(one, other):
        return "the same in all but the id"
    same_name, same_number = one.names & other.names, one.numbers & other.numbers
    if one.kind == "typhoon" or (one.numbers and other.numbers and not same_number):
        return None
    if one.day and other.day and abs(one.day - other.day) <= 1:  # Agencies keep different time zones.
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
    if one.scenarios & other.scenarios and (distance := _kilometres(one, other)) <= _KILOMETRES_APART:
        return f"same day and scenario, {distance:.1f} km apart"
    return None


def occurrence_of(case: Case) -> tuple[object, ...] | None:
    """What an agency's rows of one occurrence share, even in an export with neither ids nor dates."""
    if not (case.source and case.source.publisher and case.summary and case.position):
        return None
    return case.source.publisher, case.name, case.summary, case.position.latitude, case.position.longitude


def _is_copy(one: Traits, other: Traits) -> bool:
    """Routine accidents with neither a name nor an account can look exactly alike."""
    is_telling = one.kind == "typhoon" or one.names or one.summary
    has_enough = len(one.values) + len(one.scenarios) >= _LEAST_FACTS_OF_A_COPY
    return bool(is_telling and has_enough) and one._replace(origin=other.origin) == other


def _kilometres(one: Traits, other: Traits) -> float:
    """On a flat sea, which is close enough for positions that are near each other."""
    if not (one.position and other.position):
        return math.inf
    (north, east), (other_north, other_east) = one.position, other.position
    across = ((east - other_east + 180) % 360 - 180) * math.cos(math.radians(north))
    return 111.2 * math.hypot(across, north - other_north)
