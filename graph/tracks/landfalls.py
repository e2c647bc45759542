"""A storm's several landfalls as one set of attributes, whichever source lists them."""

from collections.abc import Mapping, Sequence

from casegraph.graph.model.values import Value, midpoint
from casegraph.graph.vocabulary import builtin_vocabulary

_OF_EVERY = ("Landfall date", "Landfall place", "Landfall province")
_OF_STRONGEST = ("Landfall wind speed", "Landfall wind force", "Landfall pressure", "Landfall grade")
LANDFALL = (*_OF_EVERY, *_OF_STRONGEST)
(_SCALE,) = (entry for entry in builtin_vocabulary().attributes if entry.name == "Grade")
GRADES = [term.name for term in _SCALE.terms]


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
    return merged | {name: value for name in _OF_STRONGEST if (value := strongest.get(name)) is not None}


def _strength(landfall: Mapping[str, Value | None]) -> tuple[float, float, float, int]:
    wind, force, pressure, grade = (landfall.get(name) or "" for name in _OF_STRONGEST)
    term = _SCALE.term(str(grade))
    rank = GRADES.index(term.name) if term else -1
    return midpoint(wind) or 0, midpoint(force) or 0, -(midpoint(pressure) or 2000), rank
