"""The values that a real ship, sea or storm can have, in the vocabulary's units and with room to spare."""

import math

from casegraph.graph.model.values import Value, numbers_in

_BY_NAME: dict[str, tuple[float, float]] = {
    **{"Year built": (1700, 2100), "Length": (1, 500), "Gross tonnage": (0, 1e6), "Ships involved": (0, math.inf)},
    **{"Wave height": (0, 35), "Wind strength": (0, 17), "Month": (1, 12), "Hour": (0, 24)},
    **{"Affected people": (0, 3e8), "Evacuated people": (0, 5e7), "Deaths": (0, 1e6)},
}
_BY_UNIT: dict[str, tuple[float, float]] = {
    **dict.fromkeys(["person", "person/km2", "room", "yuan", "km", "m", "mm", "m3", "hectare", "tonne"], (0, math.inf)),
    **{"hPa": (800, 1100), "m/s": (0, 125), "Beaufort": (0, 18), "degC": (-90, 60)},
}


def limits_of(name: str = "", unit: str | None = None) -> tuple[float, float] | None:
    """The least and the most that an attribute can be, by its name or else by its unit.

    >>> limits_of("Central pressure", "hPa")
    (800, 1100)
    """
    return _BY_NAME.get(name) or _BY_UNIT.get(unit or "")


def is_count(name: str, unit: str | None = None) -> bool:
    """Whether only whole numbers make sense.

    >>> is_count("Number of deaths", "person"), is_count("Length", "m")
    (True, False)
    """
    return unit in ("person", "room") or name in ("Ships involved", "Month", "Year built")


def beyond(value: Value | None, limits: tuple[float, float] | None) -> str | None:
    """How a value breaks the limits, if it does. An edit refuses such a value; a loader keeps it, with a notice.

    >>> beyond([120, 5000], limits_of("Length"))
    'above 500'
    """
    low, high = limits or (-math.inf, math.inf)
    broken = (number for number in numbers_in(value) if not low <= number <= high)
    return next((f"below {low:g}" if number < low else f"above {high:g}" for number in broken), None)
