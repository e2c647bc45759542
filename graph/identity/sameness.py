"""Whether two records are of one event. An id proves little: every table has a row 1."""

import math
import re
from datetime import date
from enum import IntEnum
from itertools import product

from casegraph.graph.identity.storm_names import is_spelling_of, storm_names, storm_number
from casegraph.graph.identity.traits import COLLISION, SHIP_NAME, Traits, bare_names
from casegraph.graph.model.case import Case, Kind
from casegraph.graph.model.values import fold

_DAYS_APART = {"accident": 3, "typhoon": 15}  # A date is corrected, or moves with each report of a live incident.
_KILOMETRES_APART = 5
_KILOMETRES_A_DAY = 1000  # More than a ship makes.
_TELLING_FACTS = 5
_TELLING_CHARACTERS = 200  # A shorter account may be a stock phrase.
_TELLING_LETTERS = 5
_WORDS_A_NAME = 5
_AGREEMENTS_A_CONFLICT = 3
_ROW_NUMBER = re.compile(r"\d{1,3}")
_SISTER_MARK = re.compile(r"\d+|\b(?:[ivx]+|[a-z])\b")
_RESTATING = frozenset(map(fold, (SHIP_NAME, "Month", "Hour")))


class Sameness(IntEnum):
    """The more that a mistake would cost, the higher the level that an action asks for."""

    DIFFERENT = 0
    """Their names, ships or dates contradict each other."""
    POSSIBLE = 1
    """Nothing contradicts. Enough to keep a stored case from being the precedent of a target with its id."""
    LIKELY = 2
    """Their days or facts agree. Under two ids they share one vote; under one, a load updates the case."""
    SAME = 3
    """A name, a number or an account vouches for their id. Only then are a live incident and a precedent joined."""


def sameness(one: Case, other: Case) -> Sameness:
    """How sure it is that two records which claim one id are of one event.

    >>> lark = Case(id="1", kind="accident", name="M/V Lark", date="2022-03-04")
    >>> others = {"name": "Lark", "date": "2009-03-04"}, {}, {"date": "2022-03-04"}, {"name": "LARK"}
    >>> [sameness(lark, Case(id="1", kind="accident", **fields)).name for fields in others]
    ['DIFFERENT', 'POSSIBLE', 'LIKELY', 'SAME']
    """
    first, second = Traits.of(one), Traits.of(other)
    if _is_same_row(one, other) or first.anonymous == second.anonymous:
        return Sameness.SAME
    named, dated = _ships_agree(first, second), _dates_agree(one.kind, first.date, second.date)
    same_account = len(first.summary) >= _TELLING_CHARACTERS and first.summary == second.summary
    # Either the name or the date may have been corrected, but hardly both.
    if (same_account or _has_publishers_id(one, other)) and (named, dated) != (False, False):
        return Sameness.SAME
    same_day = first.day and first.day == second.day
    if named is False:
        renamed = same_day and len(first.values) >= _TELLING_FACTS and first.values == second.values
        is_mended = (renamed and first.position == second.position) or (same_day and is_mended_row(one, other))
        return Sameness.LIKELY if is_mended else Sameness.DIFFERENT
    if dated is False:
        return Sameness.DIFFERENT
    agreements, conflicts = _compared(first, second)
    mostly_agree, unlike = conflicts <= max(agreements, 1), _are_unlike(first, second)
    if named:  # A ship can have two accidents in a week, and a storm's name is used again.
        return Sameness.SAME if same_day or (not unlike and (dated or mostly_agree)) else Sameness.POSSIBLE
    if not (first.day and second.day) and not _is_told_again(first, second):
        return Sameness.POSSIBLE
    alike = look_alike(one, other) or (same_day and mostly_agree and not (unlike or _are_apart(first, second)))
    return Sameness.LIKELY if alike else Sameness.POSSIBLE


def look_alike(one: Case, other: Case) -> bool:
    """Whether most values agree, as after an edit. So do those of many routine accidents."""
    first, second = Traits.of(one), Traits.of(other)
    agreements, conflicts = _compared(first, second)
    is_elsewhere = _are_unlike(first, second) or _are_apart(first, second)
    return agreements >= _AGREEMENTS_A_CONFLICT * max(conflicts, 1) and not is_elsewhere


def is_mended_row(one: Case, other: Case) -> bool:
    """Whether two records differ only in the date, or only in a name's spelling. A ship's next accident may, too.

    >>> lark = Case(id="1", kind="accident", name="Lark", date="2022-03-04")
    >>> changes = {"date": "2021-03-04"}, {"name": "Larc"}, {"name": "Lark II"}, {"name": "Larc", "date": "2021"}
    >>> [is_mended_row(lark, lark.model_copy(update=change)) for change in changes]
    [True, True, False, False]
    """
    first, second = Traits.of(one), Traits.of(other)
    if without_name_and_date(first) != without_name_and_date(second):
        return False
    if first.names == second.names:
        return True
    marks = {tuple(_SISTER_MARK.findall(fold(case.name or ""))) for case in (one, other)}
    slips = product(first.names - second.names, second.names - first.names)
    return first.date == second.date and len(marks) == 1 and any(is_spelling_of(*names) for names in slips)


def without_name_and_date(traits: Traits) -> Traits:
    values = frozenset(pair for pair in traits.values if pair[0] not in _RESTATING)
    return traits.anonymous._replace(date="", names=frozenset(), values=values)


def evidently_differ(case: Case, name: str | None, day: str | None) -> bool:
    """Whether a record of which only the name and date are at hand is `DIFFERENT` from the case."""
    names = (frozenset(bare_names((text or "").split(" / "))) - {""} for text in (case.name, name))
    return False in (_names_agree(case.kind, *names), _dates_agree(case.kind, case.date or "", day or ""))


def is_overwritten(case: Case, edited: Case) -> bool:
    """Whether an edit has put another event in a case's place: both its name and its date are contradicted."""
    return evidently_differ(case, edited.name, None) and evidently_differ(case, None, edited.date)


def only_adds(earlier: Case, later: Case) -> bool:
    """Whether a record keeps every value of an earlier one, as a later report of one incident does."""
    values = Traits.of(earlier).values
    return bool(values) and values <= Traits.of(later).values and sameness(earlier, later) > Sameness.DIFFERENT


def described(case: Case) -> str:
    """Enough to tell a record from another with its id.

    >>> described(Case(id="1", kind="accident", name="Lark", date="2022-03-04", scenarios=[{"type": "Grounding"}]))
    'Lark, 2022-03-04, Grounding'
    """
    parts = [case.name, case.date, *(scenario.type for scenario in case.scenarios[:1])]
    if not (case.name and case.date):
        parts += [f"{name} {value}"[:60] for name, value in sorted(Traits.of(case).values)[:4]]
    return ", ".join(filter(None, parts)) or "no facts"


def twin_reason(one: Traits, other: Traits) -> str | None:
    """Why two records under different ids are `LIKELY` of one event, if they are. `storms` pairs named storms."""
    if _is_copy(one, other):
        return "the same in all but the id"
    same_name, same_number = one.names & other.names, one.numbers & other.numbers
    if one.kind == "typhoon":
        return None
    if not same_number and _is_one_collision(one, other):
        return "two ships' records of one collision"
    if one.numbers and other.numbers and not same_number:
        return None
    if bool(one.date) != bool(other.date) and one.occurrence and one.occurrence == other.occurrence:
        return "same title, account and position"
    if one.day and other.day and abs(one.day - other.day) <= 1:  # Agencies keep different time zones.
        when = "day" if one.day == other.day else "date, to within a day"
    elif min(len(one.date), len(other.date)) == len("2024-12") and one.date[:7] == other.date[:7]:
        when = "month"
    else:
        return None
    if not same_number and _are_oceans_apart(one, other):
        return None
    if same_number or same_name:
        # A ship can have two accidents in a month, or on two days running.
        unlike = (one.numbers - other.numbers and other.numbers - one.numbers) or _are_unlike(one, other)
        far = when == "month" and _are_apart(one, other)
        reason = f"same {'IMO number' if same_number else 'name'} and {when}"
        return reason if when == "day" or not (unlike or far) else None
    if when != "day" or one.origin == other.origin or (one.names and other.names):
        return None
    if one.scenarios & other.scenarios and (distance := _kilometres(one, other)) <= _KILOMETRES_APART:
        return f"same day and scenario, {distance:.1f} km apart"
    return None


def has_telling_facts(traits: Traits) -> bool:
    """Whether a record says so much that another which says just the same is hardly a coincidence."""
    return len(traits.values) + len(traits.scenarios) >= _TELLING_FACTS


def _compared(one: Traits, other: Traits) -> tuple[int, int]:
    """Of the attributes that both have, how many agree and how many do not."""
    agreements = len({name for name, _ in one.values & other.values})
    return agreements, len({name for name, _ in one.values} & {name for name, _ in other.values}) - agreements


def _is_told_again(one: Traits, other: Traits) -> bool:
    """Whether one record keeps all that the other says. A storm's many measurements can also outweigh a mended one."""
    agreements, conflicts = _compared(one, other)
    if one.kind == "typhoon" and agreements >= _TELLING_FACTS * max(conflicts, 1):
        return True
    return any(
        less.values <= more.values and less.scenarios <= more.scenarios and less.summary in more.summary
        for less, more in ((one, other), (other, one))
    )


def _is_same_row(one: Case, other: Case) -> bool:
    """Of one file, byte for byte. Only the reader can have changed."""
    first, second = one.source, other.source
    return bool(first and second and first.sha256) and len({(s.sha256, s.row) for s in (first, second) if s}) == 1


def _has_publishers_id(one: Case, other: Case) -> bool:
    publishers = {case.source and case.source.publisher for case in (one, other)}
    return one.id == other.id and len(publishers) == 1 and None not in publishers and not _ROW_NUMBER.fullmatch(one.id)


def _ships_agree(one: Traits, other: Traits) -> bool | None:
    """`None` if one of them names no ship or storm."""
    named = _names_agree(one.kind, one.names, other.names)
    numbers = [{storm_number(n) if one.kind == "typhoon" else n for n in own.numbers} - {None} for own in (one, other)]
    if not all(numbers):
        return named
    # Namesakes have different numbers, but would hardly share a day as well as an id.
    return bool(numbers[0] & numbers[1] or (named and one.day and one.day == other.day))


def _names_agree(kind: Kind, names: frozenset[str], others: frozenset[str]) -> bool | None:
    if not (names and others):
        return None
    if kind == "typhoon":
        names, others = (own.union(*map(storm_names, own)) for own in (names, others))
    return bool(names & others) or any(_is_slip(name, other) for name in names for other in others)


def _is_slip(name: str, other: str) -> bool:
    """Sister ships differ by a last letter or numeral, which is no slip."""
    return min(len(name), len(other)) > 6 and name[-2:] == other[-2:] and is_spelling_of(name, other)


def _dates_agree(kind: Kind, one: str, other: str) -> bool | None:
    one, other = sorted((one[:10], other[:10]), key=len)
    if not one:
        return None
    if other.startswith(one):
        return True
    if len(one) < len("2024-12-02"):
        return False
    swapped = re.sub(r"(-\d\d)(-\d\d)", r"\2\1", one)  # One of them was read day first by mistake.
    return swapped == other or abs(date.fromisoformat(one) - date.fromisoformat(other)).days <= _DAYS_APART[kind]


def _are_unlike(one: Traits, other: Traits) -> bool:
    return bool(one.scenarios and other.scenarios) and not one.scenarios & other.scenarios


def _are_apart(one: Traits, other: Traits) -> bool:
    return one.kind == "accident" and _KILOMETRES_APART < _kilometres(one, other) < math.inf


def _are_oceans_apart(one: Traits, other: Traits) -> bool:
    """As namesakes are. Records often have a position in the wrong hemisphere, so signs are not trusted."""
    if not (one.position and other.position):
        return False
    unsigned = (
        own._replace(position=(abs(n), abs(e))) for own, (n, e) in ((one, one.position), (other, other.position))
    )
    return _kilometres(*unsigned) > _KILOMETRES_A_DAY


def _is_one_collision(one: Traits, other: Traits) -> bool:
    """Each ship's flag state may report it: then one account names the other's ship, or minute and place agree."""
    if not (fold(COLLISION) in one.scenarios & other.scenarios and one.day and other.day):
        return False
    if abs(one.day - other.day) > 1 or _are_oceans_apart(one, other):
        return False
    if min(len(one.names), len(other.names)) > 1:  # Each says which ships met.
        return bool(one.names & other.names)
    if one.names & other.names:  # A namesake has another number; otherwise the rule for one ship applies.
        return one.names != other.names and bool(one.numbers and other.numbers)
    same_minute = "T" in one.date and one.date == other.date and not one.date.endswith("T00:00")
    is_near = _kilometres(one, other) <= _KILOMETRES_APART
    return (same_minute and is_near) or _names_ship_of(one, other) or _names_ship_of(other, one)


def _names_ship_of(one: Traits, other: Traits) -> bool:
    """In whole words, capitalised, since ships are called Dawn and Pilot too."""
    words = re.findall(r"\w+", one.summary)
    letters = fold("".join(words))
    names = {name for name in other.names if len(name) >= _TELLING_LETTERS and name in letters}
    starts = [start for start, word in enumerate(words) if word[0].isupper()] if names else []
    return any(
        fold("".join(words[start : start + more + 1])) in names for start in starts for more in range(_WORDS_A_NAME)
    )


def _is_copy(one: Traits, other: Traits) -> bool:
    """Routine accidents with neither a name nor an account can look exactly alike."""
    is_telling = one.kind == "typhoon" or one.names or one.summary
    return bool(is_telling) and has_telling_facts(one) and one.anonymous == other.anonymous


def _kilometres(one: Traits, other: Traits) -> float:
    """On a flat sea, which is close enough for positions that are near each other."""
    if not (one.position and other.position):
        return math.inf
    (north, east), (other_north, other_east) = one.position, other.position
    across = ((east - other_east + 180) % 360 - 180) * math.cos(math.radians(north))
    return 111.2 * math.hypot(across, north - other_north)
