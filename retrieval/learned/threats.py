"""The countries that a storm threatens, and the storm as each of them will meet it."""

from collections.abc import Iterator

from casegraph.graph.geography.countries import countries, country_name
from casegraph.graph.geography.land import km_to_people
from casegraph.graph.model.case import Case
from casegraph.graph.tracks.derived import (
    PEOPLE_EXPOSED,
    PEOPLE_NEAR,
    derived_names,
    passage_of,
    with_derived,
    without_attributes,
    without_derived,
)
from casegraph.graph.tracks.landfalls import LANDFALL
from casegraph.graph.tracks.passage import REACH_KM
from casegraph.graph.tracks.strength import PEAK_PRESSURE, PEAK_WIND

_STRENGTH = (PEAK_WIND, PEAK_PRESSURE, "Grade", "Wind force")
_ALONG_THE_PATH = {PEOPLE_NEAR, PEOPLE_EXPOSED}


class Threat:
    """Of a target that has a track.

    >>> track = [{"lat": 10.6, "lon": 126.9, "wind": 64}, {"lat": 12.3, "lon": 118, "wind": 50}]
    >>> Threat(Case(id=1, kind="typhoon", track=track)).countries
    ['PHL']
    """

    def __init__(self, target: Case) -> None:
        self.notes: list[str] = []
        self._target = self._at_its_peak(without_derived(target))
        self.passage = passage_of(self._target)
        named = target.country
        self.countries = self.passage.threatened() if not named else [named] if self._reaches(named) else []
        """Most exposed first; or the one that the target names, unless the storm stays out of its reach."""

    def to(self, country: str | None) -> Case:
        """The target, with what its track brings to that country."""
        target = self._target
        # A stated landfall is the strongest of all, and may be another country's.
        if not target.country and {landfall.country for landfall in self.passage.landfalls} - {country}:
            target = without_attributes(target, LANDFALL)
        target = with_derived(target.model_copy(update={"country": country}), self.passage)
        # Fewer people live round the point of a landfall than along a whole path, so their numbers would mislead.
        is_lone_landfall = len(target.track) == 1 and self.passage.landfalls
        return without_attributes(target, derived_names(target) & _ALONG_THE_PATH) if is_lone_landfall else target

    def cautions(self, country: str) -> Iterator[str]:
        if country not in countries():
            yield f"{country} is not on the map, so the people of every country near the track are counted."
        elif not self.passage.crosses(country):
            yield (
                f"The centre does not cross {country_name(country)}. Records of losses leave out the storms that did "
                "no harm, so for a near miss this estimate errs on the high side."
            )

    def why_none(self) -> str:
        """Why it threatens no country."""
        named = self._target.country
        km = km_to_people(self.passage.path[::10], named)
        if km <= REACH_KM:
            found = f"no more than an outpost lies within {REACH_KM} km of it"
        else:
            whose = f" of {country_name(named)}" if named and named in countries() else ""
            found = f"it stays {round(km, -1):,.0f} km from the nearest town{whose}"
        return f"As far as the track goes, {found}, so the losses of storms that struck land do not apply."

    def _reaches(self, country: str) -> bool:
        return self.passage.exposure(country).step is not None

    def _at_its_peak(self, target: Case) -> Case:
        """A warning states the present strength, but stored storms are known by their greatest."""
        now, peak = target.track[0].wind, max(fix.wind or 0 for fix in target.track)
        if now is None or now == peak or target.attributes.get(PEAK_WIND) != now:
            return target
        self.notes.append(f"It is compared at its forecast peak of {peak:g} m/s, not at its present {now:g} m/s.")
        return without_attributes(target, _STRENGTH)
