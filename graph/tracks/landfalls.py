"""A storm's several landfalls as one set of attributes, whichever source lists them."""

from collections.abc import Mapping, Sequence

from casegraph.graph.model.track import Landfall
from casegraph.graph.model.values import Value, midpoint
from casegraph.graph.tracks.strength import GRADE, GRADES, grade_of, wind_force

_OF_EVERY = ("Landfall date", "Landfall place", "Landfall province", "Landfall country")
OF_STRONGEST = ("Landfall wind speed", "Landfall wind force", "Landfall pressure", "Landfall grade")
LANDFALL = (*_OF_EVERY, *OF_STRONGEST)


def landfall_attributes(landfall: Landfall) -> dict[str, Value | None]:
    return {
        "Landfall date": landfall.time and landfall.time[:10],
        "Landfall place": landfall.place,
        "Landfall country": landfall.country,
        **strength_at_landfall(landfall.wind, landfall.pressure),
    }


def strength_at_landfall(wind: float | None, pressure: float | None) -> dict[str, Value | None]:
    strength = wind and round(wind, 1), wind and wind_force(wind), pressure, wind and grade_of(wind)
    return dict(zip(OF_STRONGEST, strength, strict=True))


def merge_landfalls(landfalls: Sequence[Mapping[str, Value | None]]) -> dict[str, Value]:
    """Every landfall's date and place, with the strength of the strongest. Other attributes are left out.

    >>> merge_landfalls([{"Landfall place": "Luzon", "Landfall pressure": 905},
    ...                  {"Landfall place": "Taishan", "Landfall pressure": 955}])
    {'Landfall place': ['Luzon', 'Taishan'], 'Landfall pressure': 905}
    """
    merged: dict[str, Value] = {}
    for name in _OF_EVERY:
        values = [value for landfall in landfalls if (value := landfall.get(name))]
        if len(values) == 1:
            merged[name] = values[0]
        elif items := list(dict.fromkeys(str(item) for v in values for item in (v if isinstance(v, list) else [v]))):
            merged[name] = items if len(items) > 1 else items[0]
    strongest = max(landfalls, key=_strength) if landfalls else {}
    return merged | {name: value for name in OF_STRONGEST if (value := strongest.get(name)) is not None}


def _strength(landfall: Mapping[str, Value | None]) -> tuple[float, float, float, int]:
    wind, force, pressure, grade = (landfall.get(name) or "" for name in OF_STRONGEST)
    term = GRADE.term(str(grade))
    rank = GRADES.index(term.name) if term else -1
    return midpoint(wind) or 0, midpoint(force) or 0, -(midpoint(pressure) or 2000), rank
