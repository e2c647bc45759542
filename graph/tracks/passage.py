"""A track laid over the map: where it comes ashore, and whom its wind reaches."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property

import numpy as np

from casegraph.graph.geography.countries import countries, country_number
from casegraph.graph.geography.land import CELL_KM2, SEA, land_at, settlements_near
from casegraph.graph.geography.sphere import Numbers, Points, bearing, degrees_of, fill_in, km_of, legs, points_at
from casegraph.graph.geography.towns import town_near
from casegraph.graph.model.columns import Mask
from casegraph.graph.model.track import Fix, Landfall

REACH_KM = 500
NEAR_KM = 100
_STEP_KM = 4
_MOST_STEPS = 20_000  # Twice round the Earth. Only a made-up track is longer, and it is followed less closely.
_STEPS_AT_SEA = 8  # Less open water than this is a bay or a strait, and crossing it is no new landfall.
_STEPS_APART = 8  # Of the points from which people's distances are taken.
_HEADING_STEPS = 75
_OVER_KM = 25
_CORE_KM = 50
_DECAY = 0.6
_TYPHOON_WIND = 33
_HARMFUL_WIND = 20
_GALE = 17.2
_USUAL_KM_AN_HOUR = 20
_SHORTEST_LIFE_ASHORE = 3  # In hours.
_NOTABLE_PEOPLE = 20_000
_NOTABLE_SHARE = 0.05


def points_of(track: Sequence[Fix]) -> Points:
    return points_at([fix.latitude for fix in track], [fix.longitude for fix in track])


def wind_at(km: Numbers, wind: Numbers) -> Numbers:
    """A modified Rankine vortex: the full wind within 50 km of the centre, and beyond it wind × (50 / km)^0.6.

    >>> wind_at(np.array([20, 100, 300]), np.array(50)).round().tolist()
    [50.0, 33.0, 17.0]
    """
    return np.asarray(wind * (_CORE_KM / np.maximum(km, _CORE_KM)) ** _DECAY)


@dataclass(frozen=True)
class Exposure:
    """What a storm brings to one country, or to all."""

    people_near: int
    """Within 100 km of the path."""
    people_exposed: int | None = None
    """Σ people × (the wind that reaches them / 33 m/s)³, so a person in typhoon winds counts once."""
    crowding: int | None = None
    """People to a km² where those near the path live. A city suffers less than as many people in villages."""
    wind: float | None = None
    """The strongest that reaches a town."""
    step: int | None = None
    """Where along the path it passes the people who are most exposed."""
    country: str | None = None
    """Theirs."""


class Passage:
    """A track of at least one fix. `wind` is taken to blow all along one that gives none.

    >>> passage = Passage([Fix(20.5, 115.5, wind=48), Fix(22.4, 111.5, wind=35)])
    >>> [(landfall.place, landfall.country, landfall.wind) for landfall in passage.landfalls], passage.threatened()
    ([('Taishan', 'CHN', 48.0)], ['CHN', 'HKG', 'MAC'])
    """

    def __init__(self, track: Sequence[Fix], wind: float | None = None) -> None:
        self.track = track
        points = points_of(track)
        length = km_of(np.vecdot(points[1:], points[:-1])).sum()
        self._places, self.path = fill_in(points, max(_STEP_KM, length / _MOST_STEPS))
        steps = np.append(np.arange(0, len(self.path) - 1, _STEPS_APART), len(self.path) - 1)
        self._cells, nearest, self._km = settlements_near(self.path[steps], REACH_KM)
        self._steps = steps[nearest]
        self._owners = land_at(self.path)
        known = self._known_winds() or [(0, wind or 0)]
        self._winds = wind_at(self._km, np.interp(self._places[self._steps], *np.transpose(known)))
        self._has_wind = bool(known[0][1])
        self._harm = self._cells.people * (self._winds if self._has_wind else wind_at(self._km, np.ones(1))) ** 3

    @cached_property
    def ashore(self) -> dict[int, Landfall]:
        """Each landfall by its step along the path. A lone fix over land is one."""
        on_land = np.flatnonzero(self._owners != SEA)
        firsts = on_land[np.diff(on_land, prepend=-_STEPS_AT_SEA - 1) > _STEPS_AT_SEA].tolist()
        # A track that begins over land, or resumes there after a gap, is not seen to come ashore.
        seen = [step for step in firsts if len(self.track) == 1 or (step and self._follows(step))]
        return {step: self._landfall(step, _codes()[self._owners[step] - 1]) for step in seen}

    @property
    def landfalls(self) -> list[Landfall]:
        return list(self.ashore.values())

    def exposure(self, country: str | None = None) -> Exposure:
        """Of all land, unless the country is on the map."""
        own = np.flatnonzero(self._cells.countries == number) if (number := country_number(country)) else slice(None)
        people, harm, km = self._cells.people[own], self._harm[own], self._km[own]
        if not len(people):
            return Exposure(0, 0)
        worst = harm.argmax()
        return Exposure(
            people_near=_rounded(people[km <= NEAR_KM].sum()),
            people_exposed=_rounded(harm.sum() / _TYPHOON_WIND**3) if self._has_wind else None,
            crowding=_rounded(np.average(people, weights=people * np.exp(-km / NEAR_KM)).item() / CELL_KM2),
            wind=round(float(self._winds[own].max()), 1) if self._has_wind else None,
            step=int(self._steps[own][worst]),
            country=_codes()[self._cells.countries[own][worst] - 1],
        )

    def hours_over(self, country: str | None = None) -> int | None:
        """That its centre spends over that land or any. It is unknown if the track stops as the storm strikes."""
        over = self._owners == number if (number := country_number(country)) else self._owners != SEA
        hours, last = self._hours_of_steps()[over].sum(), self.track[-1]
        is_raging = last.wind >= _GALE if last.wind else hours < _SHORTEST_LIFE_ASHORE
        return None if len(self.track) == 1 or (over[-_STEPS_AT_SEA:].any() and is_raging) else round(hours)

    def threatened(self) -> list[str]:
        """The countries with people near the path or in harmful winds, most exposed first.

        If there is none, the one that it misses most narrowly, if any is within reach.
        """
        harmed = (self._km <= NEAR_KM) | (self._winds >= _HARMFUL_WIND)
        return self._countries(harmed) or self._countries(slice(None))[:1]

    def heading(self, step: int) -> int | None:
        """Over the 300 km before that step or, at the start, after it."""
        last = min(max(step, _HEADING_STEPS), len(self.path) - 1)
        return round(bearing(self.path[max(last - _HEADING_STEPS, 0)], self.path[last])) % 360 if last else None

    def crosses(self, country: str) -> bool:
        """Whether the centre passes over its land or all but over one of its towns."""
        number = country_number(country)
        return bool((self._owners == number).any() or (self._km[self._cells.countries == number] < _OVER_KM).any())

    def km_from(self, point: Points) -> float:
        return float(km_of((self.path @ point).max()))

    def _known_winds(self) -> list[tuple[float, float]]:
        """By their places among the fixes. A landfall's is one, or the wind would begin to drop far out at sea."""
        known = {float(self._places[step]): landfall.wind for step, landfall in self.ashore.items() if landfall.wind}
        return sorted((known | {place: fix.wind for place, fix in enumerate(self.track) if fix.wind}).items())

    def _hours_of_steps(self) -> Numbers:
        """Without times, the storm is taken to move at the usual speed."""
        if not all(fix.time for fix in self.track):
            return legs(self.path) / _USUAL_KM_AN_HOUR
        hours = np.array([fix.time for fix in self.track], dtype="datetime64[m]").astype(float) / 60
        return np.asarray(np.diff(np.interp(self._places, np.arange(len(hours)), hours), append=hours[-1]))

    def _countries(self, among: Mask | slice) -> list[str]:
        """Those that have more than an outpost among these cells, most exposed first."""
        people = np.bincount(self._cells.countries[among], self._cells.people[among])
        harm = np.bincount(self._cells.countries, self._harm)
        found = (countries()[_codes()[number - 1]] for number in np.flatnonzero(people))
        notable = [c for c in found if people[c.number] >= min(_NOTABLE_PEOPLE, _NOTABLE_SHARE * c.people)]
        return [country.code for country in sorted(notable, key=lambda country: -harm[country.number])]

    def _follows(self, step: int) -> bool:
        return bool(
            self._places[step] - self._places[step - 1] < 1
            or km_of(self.path[step] @ self.path[step - 1]) < 2 * _STEP_KM
        )

    def _landfall(self, step: int, country: str) -> Landfall:
        """Land weakens a storm, so it comes ashore no weaker than it was at the fix before."""
        place = float(self._places[step])
        index = max(int(np.ceil(place)) - 1, 0)
        before, after, part = self.track[index], self.track[min(index + 1, len(self.track) - 1)], place - index

        def between(first: float | None, second: float | None) -> float | None:
            return first + part * (second - first) if first and second else first or second

        wind, pressure, time = between(before.wind, after.wind), between(before.pressure, after.pressure), None
        if before.time and after.time:
            start, end = datetime.fromisoformat(before.time), datetime.fromisoformat(after.time)
            time = (start + part * (end - start)).isoformat(timespec="minutes")
        latitude, longitude = degrees_of(self.path[step])
        town = town_near(self.path[step], country)
        return Landfall(
            place=town.name if town and km_of(town.point @ self.path[step]) <= 2 * NEAR_KM else None,
            country=country,
            latitude=round(float(latitude), 2),
            longitude=round(float(longitude), 2),
            time=time,
            wind=wind and round(max(wind, before.wind or 0), 1),
            pressure=pressure and round(min(pressure, before.pressure or pressure)),
        )


@cache
def _codes() -> list[str]:
    return list(countries())


def _rounded(people: float) -> int:
    return round(float(f"{people:.3g}"))
