"""A country's record of a storm, tied to the best track that it is about. The record gets a copy of the track."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from casegraph.graph.errors import Problem
from casegraph.graph.geography.countries import countries
from casegraph.graph.geography.land import km_to_people
from casegraph.graph.identity.storm_names import is_official, is_spelling_of, reported_names, storm_names
from casegraph.graph.identity.storms import BASIN, BASINS, BEST_TRACK, LAST_DAY, Storm, events_of, precedence
from casegraph.graph.model.case import BY_RULES, Case, Quotation
from casegraph.graph.model.track import Fix
from casegraph.graph.tracks.derived import derived_names, with_derived
from casegraph.graph.tracks.passage import points_of

REPORTED_NAME = "Reported name"
_MARGIN_DAYS = 10  # A record is dated by its first or its worst day, and sometimes by a flood that follows.
_MISDATED_DAYS = 40  # The month can be wrong, and an official name is not used twice within years.
_FARTHEST_KM = 2000  # Beyond this it is a namesake in another ocean.
_PASSING_KM = 400
_PASSING_DAYS = (-2, 3)
_LISTED = 5


def is_best_track(case: Case) -> bool:
    return bool(case.track and case.date and not case.country and LAST_DAY in case.attributes)


def wants_track(case: Case) -> bool:
    return bool(case.kind == "typhoon" and case.country and case.date and not case.track)


def with_tracks(cases: Sequence[Case], others: Iterable[Case] = ()) -> list[Case]:
    """The cases, each tied to its best track among them or the `others`, and with what follows from its track.

    >>> fixes = [{"lat": 10.6, "lon": 126.9}, {"lat": 11.4, "lon": 122.6}]
    >>> track = Case(id=1330, kind="typhoon", name="Haiyan", date="2013-11-03", track=fixes,
    ...              attributes={"Last day": "2013-11-11"})
    >>> record = Case(id=1, kind="typhoon", name="Typhoon Hayan (Yolanda)", date="2013-11-08", country="PHL")
    >>> with_tracks([record], [track])[0].attributes["Best track"]
    'typhoon/default/1330'
    """
    found = [with_derived(case) if case.track and not derived_names(case) else case for case in cases]
    if not any(case.country for case in found):
        return found
    known = {case.key: case for case in [*others, *found]}
    tracks = _BestTracks([case for case in known.values() if is_best_track(case)])
    for place, case in enumerate(found):
        source = known.get(str(case.attributes.get(BEST_TRACK)))
        if source and source.track and source.track != case.track and "track" in case.evidence:  # It was revised.
            found[place] = with_derived(case.model_copy(update={"track": source.track}))
        elif wants_track(case) and (track := tracks.by_name(case)):
            found[place] = known[case.key] = tied(case, track, "name and date")
    taken = {(case.country, str(case.attributes.get(BEST_TRACK))) for case in known.values()}
    passing = {at: t for at, case in enumerate(found) if wants_track(case) and (t := tracks.by_place(case, taken))}
    claims = Counter((found[place].country, track.key) for place, track in passing.items())
    for place, track in passing.items():
        if claims[found[place].country, track.key] == 1:  # Of two records that fit one track, either may be wrong.
            found[place] = tied(found[place], track, "date and place")
    return found


def tied(record: Case, track: Case, grounds: str) -> Case:
    """The record with the track. A publisher's record takes the storm's own name, and keeps the one it had."""
    borrowed = {name: track.attributes[name] for name in (BASIN, "Wind averaging period") if name in track.attributes}
    attributes = borrowed | record.attributes | {BEST_TRACK: track.key}
    name = track.name if track.name and record.source and record.source.publisher else record.name
    if record.name and name != record.name:
        attributes.setdefault(REPORTED_NAME, record.name)
    mark = Quotation(quote=f"That of {track.key}, by {grounds}", read_by=BY_RULES)
    update = {"name": name, "track": track.track, "attributes": attributes}
    return with_derived(record.model_copy(update=update | {"evidence": record.evidence | {"track": mark}}))


def tie_summary(cases: Iterable[Case]) -> list[Problem]:
    """One notice of the countries' records that have no track."""
    records = [case for case in cases if wants_track(case) or BEST_TRACK in case.attributes]
    if not (untied := [case for case in records if not case.track]):
        return []
    if len(untied) == len(records):
        return [Problem(f"no best track was found for any of {len(records):,} storm records; load their years' tracks")]
    # Those of a country for which tracks are at hand are the ones that a user can do something about.
    covered = {(case.country, (case.date or "")[:4]) for case in records if case.track}
    near_misses = [case for case in untied if (case.country, (case.date or "")[:4]) in covered]
    message = f"{len(records) - len(untied):,} of {len(records):,} storm records found their best track"
    if others := len(untied) - len(near_misses):
        message += f"; {others:,} are of countries and years for which none did"
    if near_misses:
        listed = ", ".join(f"{case.name or 'unnamed'} ({case.id})" for case in near_misses[:_LISTED])
        more = f" and {len(near_misses) - _LISTED:,} more" if len(near_misses) > _LISTED else ""
        message += f"; no one track fits {listed}{more}"
    return [Problem(message)]


class _BestTracks:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = {Storm.of(case): case for case in cases}
        storms = sorted(self._cases, key=precedence)
        self._events = dict(zip(storms, events_of(storms), strict=True))
        self._by_year: defaultdict[int, list[Storm]] = defaultdict(list)
        for storm in storms:
            self._by_year[int((storm.date or "")[:4])].append(storm)

    def by_name(self, record: Case) -> Case | None:
        """A record of several storms, such as "Durian and Utor", goes to the first that it names."""
        own_names = _names(record)
        for names, is_same, margin in (
            (own_names, str.__eq__, _MARGIN_DAYS),
            (own_names, is_spelling_of, _MARGIN_DAYS),
            (list(filter(is_official, own_names)), str.__eq__, _MISDATED_DAYS),
        ):
            alive = self._alive(record, margin) if names else []
            for name in names:
                found = [s for s in alive if any(is_same(name, own) for own in storm_names(s.name))]
                if track := self._only([s for s in found if _km(self._cases[s].track, record) <= _FARTHEST_KM]):
                    return track
        return None

    def by_place(self, record: Case, taken: set[tuple[str | None, str]]) -> Case | None:
        """For a record with only a local name or none: the one storm that passed the country then."""
        names = _names(record)
        if len(record.date or "") < 10 or record.country not in countries() or any(map(is_official, names)):
            return None
        day = date.fromisoformat((record.date or "")[:10])
        first, last = (str(day + timedelta(days)) for days in _PASSING_DAYS)
        alive = self._alive(record, max(_PASSING_DAYS))
        claimed = {self._events[storm] for storm in alive if (record.country, storm.key) in taken}

        def passed(storm: Storm) -> bool:
            fixes = [fix for fix in self._cases[storm].track if fix.time and first <= fix.time[:10] <= last]
            return bool(fixes) and _km(fixes, record) <= _PASSING_KM

        # Only in the western Pacific do storms have local names. Elsewhere another name is another storm.
        fitting = [storm for storm in alive if storm.basin == BASINS["WP"] or not (names or storm.name)]
        return self._only([storm for storm in fitting if self._events[storm] not in claimed and passed(storm)])

    def _alive(self, record: Case, margin: int) -> list[Storm]:
        day = record.date or ""
        near = (storm for year in (-1, 0, 1) for storm in self._by_year.get(int(day[:4]) + year, ()))
        return [storm for storm in near if storm.overlaps(day, margin)]

    def _only(self, storms: list[Storm]) -> Case | None:
        """The record that stands for them, if they are of one storm."""
        return self._cases[min(storms, key=precedence)] if len({self._events[s] for s in storms}) == 1 else None


def _names(record: Case) -> list[str]:
    written = reported_names(str(record.attributes.get(REPORTED_NAME) or record.name or ""))
    return [name for text in written for name in storm_names(text)]


def _km(fixes: Sequence[Fix], record: Case) -> float:
    """From the record's country; 0 if that is not on the map."""
    return km_to_people(points_of(fixes), record.country) if record.country in countries() else 0
