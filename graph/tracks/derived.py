"""The attributes that follow from a track. Each is marked as derived, and a stated value always wins over it."""

import math
from collections.abc import Collection

from casegraph.graph.geography.countries import countries
from casegraph.graph.geography.sphere import degrees_of
from casegraph.graph.geography.towns import density_around, town_near
from casegraph.graph.model.case import BY_RULES, Case, Quotation
from casegraph.graph.model.values import Value, midpoint, parse_value
from casegraph.graph.tracks.landfalls import OF_STRONGEST, landfall_attributes, merge_landfalls
from casegraph.graph.tracks.passage import REACH_KM, Passage
from casegraph.graph.tracks.strength import (
    PEAK_PRESSURE,
    PEAK_WIND,
    grade_of,
    wind_force,
    wind_of_force,
    wind_of_grade,
    wind_of_pressure,
)

DERIVED = Quotation(quote="Derived from the track", read_by=BY_RULES)
APPROACH, HEADING = "Closest approach", "Heading"
PEOPLE_NEAR, PEOPLE_EXPOSED, WIND_ON_LAND = "People within 100 km", "People exposed", "Wind on land"
HOURS_OVER_LAND, CROWDING = "Hours over land", "Density near the path"
ONLY_DERIVED = (PEOPLE_NEAR, PEOPLE_EXPOSED, WIND_ON_LAND, HOURS_OVER_LAND, CROWDING)
"""Those that are compared, but that nobody could go and find out."""


def derived_names(case: Case) -> set[str]:
    return {name for name, mark in case.evidence.items() if mark.quote == DERIVED.quote}


def without_derived(case: Case) -> Case:
    """The case as its source states it."""
    return without_attributes(case, names) if (names := derived_names(case)) else case


def without_attributes(case: Case, names: Collection[str]) -> Case:
    parts = {part: getattr(case, part).items() for part in ("attributes", "evidence")}
    return case.model_copy(update={part: {n: v for n, v in items if n not in names} for part, items in parts.items()})


def passage_of(case: Case) -> Passage:
    """For a case with a track. If its fixes have no wind, its attributes or its pressures may tell one."""
    stated = without_derived(case).attributes

    def amount(*names: str) -> float | None:
        return next(filter(None, (midpoint(stated.get(name, "")) for name in names)), None)

    pressure = amount("Landfall pressure", PEAK_PRESSURE) or min(fix.pressure or math.inf for fix in case.track)
    wind = amount("Landfall wind speed", PEAK_WIND) or wind_of_force(amount("Landfall wind force", "Wind force") or 0)
    return Passage(case.track, wind or wind_of_pressure(pressure) or wind_of_grade(case.attributes.get("Grade")))


def with_derived(case: Case, passage: Passage | None = None) -> Case:
    """The case with what its track says now: of its country, if it names one, or else of all the land that it passes.

    >>> track = [{"lat": 20.5, "lon": 115.5, "wind": 48}, {"lat": 22.4, "lon": 111.5, "wind": 35}]
    >>> storm = with_derived(Case(id=1, kind="typhoon", track=track, attributes={"Landfall wind speed": 45}))
    >>> [storm.attributes[name] for name in ("Landfall place", "Landfall wind speed", "Maximum wind speed")]
    ['Taishan', 45, 48]
    """
    case = without_derived(case)
    if not case.track:
        return case
    found = _peak(case) | _on_land(passage or passage_of(case), case.country if case.country in countries() else None)
    # Part of one landfall's strength must not be mixed with part of another's.
    stated = {*case.attributes, *case.outcomes, *(OF_STRONGEST if case.attributes.keys() & OF_STRONGEST else ())}
    new = {name: parse_value(value) for name, value in found.items() if value is not None and name not in stated}
    return case.model_copy(
        update={"attributes": case.attributes | new, "evidence": case.evidence | dict.fromkeys(new, DERIVED)}
    )


def _peak(case: Case) -> dict[str, Value | None]:
    """A warning that gives only the present pressure does not tell the lowest."""
    peak = max(case.track, key=lambda fix: (fix.wind or 0, bool(fix.pressure)))
    wind = midpoint(case.attributes.get(PEAK_WIND, "")) or peak.wind or 0
    return {
        "Grade": grade_of(wind),
        PEAK_PRESSURE: peak.pressure and min(fix.pressure for fix in case.track if fix.pressure),
        PEAK_WIND: wind or None,
        "Wind force": wind_force(wind) or None,
    }


def _on_land(passage: Passage, country: str | None) -> dict[str, Value | None]:
    ashore = {step: landfall for step, landfall in passage.ashore.items() if country in (None, landfall.country)}
    exposure = passage.exposure(country)
    found: dict[str, Value | None] = {
        **merge_landfalls([landfall_attributes(landfall) for landfall in ashore.values()]),
        PEOPLE_NEAR: exposure.people_near,
        PEOPLE_EXPOSED: exposure.people_exposed,
        WIND_ON_LAND: exposure.wind,
        CROWDING: exposure.crowding,
    }
    step = max(ashore, key=lambda step: ashore[step].wind or 0, default=exposure.step)
    if step is None:
        return found
    found[APPROACH] = [round(float(degrees), 2) for degrees in degrees_of(passage.path[step])]
    found[HOURS_OVER_LAND] = passage.hours_over(country)
    found[HEADING] = passage.heading(step)
    city = town_near(passage.path[step], ashore[step].country if ashore else exposure.country or "")
    if city and (km := passage.km_from(city.point)) <= REACH_KM:
        found["Distance from landing city"] = round(km)
        found["Population density"] = density_around(city)
    return found
