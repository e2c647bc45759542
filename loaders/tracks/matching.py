"""Which stored storm a user's row describes."""

from collections.abc import Sequence

from casegraph.graph.identity.storm_names import is_spelling_of, storm_names, storm_number
from casegraph.graph.identity.storms import Storm, events_of, precedence
from casegraph.graph.model.case import Case
from casegraph.loaders.parsing.terms import texts


class NoMatchError(Exception):
    """The message says why the row describes no one storm."""


class MisdatedError(NoMatchError):
    """The row's number is that of a storm that was not alive on its date."""


class StoredStorms:
    def __init__(self, cases: Sequence[Case]) -> None:
        storms = sorted((Storm.of(case) for case in cases if case.kind == "typhoon"), key=precedence)
        self._event = dict(zip(storms, events_of(storms), strict=True))
        self._event_by_key = {storm.key: event for storm, event in self._event.items()}
        self._records: dict[int, list[Storm]] = {}
        self._by_number: dict[str, list[Storm]] = {}
        self._by_name: dict[str, list[Storm]] = {}
        for storm, event in self._event.items():
            self._records.setdefault(event, []).append(storm)
            if number := storm_number(storm.number):
                self._by_number.setdefault(number, []).append(storm)
            for name in storm_names(storm.name):
                self._by_name.setdefault(name, []).append(storm)

    def match(self, rows: Sequence[Case]) -> list[list[Storm] | NoMatchError]:
        """For each row every record of its storm, the one that stands for it first; or why it has none."""
        matches: list[list[Storm] | NoMatchError] = []
        seasons: dict[str, list[int]] = {}
        for index, row in enumerate(rows):
            try:
                matches.append(self._records_of(row))
            except NoMatchError as reason:
                matches.append(reason)
            if (number := storm_number(row.number)) and not _names(row):
                seasons.setdefault(number[:2], []).append(index)
        # Storms overlap in time, so where a table numbers them its own way, some wrong numbers fit by chance.
        for indexes in seasons.values():
            if sum(isinstance(matches[index], MisdatedError) for index in indexes) > len(indexes) / 2:
                doubt = NoMatchError("most of this year's numbers contradict their dates, so the row needs a name")
                for index in indexes:
                    matches[index] = doubt if isinstance(matches[index], list) else matches[index]
        return matches

    def records_with(self, key: str) -> list[Storm]:
        """Every record of the storm of which this is one."""
        return self._records[self._event_by_key[key]]

    def _records_of(self, row: Case) -> list[Storm]:
        if row.kind != "typhoon":
            raise NoMatchError("it is an accident, not a storm")
        number = storm_number(row.number)
        if row.number and not number:
            raise NoMatchError(f"{row.number!r} is not a storm's number, such as 1822 or 201822")
        names = _names(row)
        dates = list(dict.fromkeys(texts(row.date) + texts(row.attributes.get("Landfall date"))))
        namesakes = [storm for name in names for storm in self._by_name.get(name, [])]
        found = self._numbered(number, names, dates, namesakes) if number else _named(names, dates, namesakes)
        # A best track outranks a table, whose own numbers may be wrong.
        found = [storm for storm in found if storm.last_day] or found
        events = {self._event[storm]: storm for storm in reversed(found)}
        if len(events) > 1:
            raise NoMatchError(f"it could be {' or '.join(map(_described, reversed(events.values())))}")
        return self._records[events.popitem()[0]]

    def _numbered(self, number: str, names: Sequence[str], dates: list[str], namesakes: list[Storm]) -> list[Storm]:
        numbered = self._by_number.get(number, [])
        numbered = [storm for storm in numbered if storm.last_day] or numbered
        if found := [s for s in numbered if _bears(s, names, dates, namesakes) and (not s.date or _lived(s, dates))]:
            return found
        if not numbered and dates and (found := [s for s in namesakes if not s.number and _lived(s, dates)]):
            return found
        reason = f"{number} is {_described(numbered[0])}" if numbered else f"no stored storm has the number {number}"
        if numbered and _bears(numbered[0], names, dates, namesakes):
            raise MisdatedError(f"{reason}, but the row is dated {', '.join(dates)}")
        season = [s for s in namesakes if s.number and s.number != number and s.number[:2] == number[:2]]
        raise NoMatchError(reason + "".join(f"; {storm.name} is {storm.number}" for storm in season[:1]))


def _names(row: Case) -> tuple[str, ...]:
    return storm_names(row.name) or storm_names("/".join(texts(row.attributes.get("Chinese name"))))


def _named(names: Sequence[str], dates: list[str], namesakes: list[Storm]) -> list[Storm]:
    if not names:
        raise NoMatchError("the row has neither a storm's number nor its name")
    if not dates:
        raise NoMatchError("names are used again and again, so the row needs a number or a date")
    if found := [storm for storm in namesakes if _lived(storm, dates)]:
        return found
    raise NoMatchError(f"no stored storm of that name was alive on {', '.join(dates)}")


def _bears(storm: Storm, names: Sequence[str], dates: list[str], namesakes: list[Storm]) -> bool:
    """Whether a storm that has the row's number can have its name too."""
    own = storm_names(storm.name)
    if not names or any(is_spelling_of(name, other) for name in names for other in own):
        return True
    # With no name to compare, or one in another script, the dates must vouch for the number.
    comparable = own and any(name.isascii() for name in names)
    return bool(not comparable and dates and storm.date and not any(_lived(other, dates) for other in namesakes))


def _lived(storm: Storm, dates: list[str]) -> bool:
    return all(map(storm.overlaps, dates))


def _described(storm: Storm) -> str:
    days = " to ".join(filter(None, [storm.date, storm.last_day]))
    return f"{storm.name or 'a nameless storm'} ({', '.join(filter(None, [days, storm.key]))})"
