"""Numbers, times and facts as a hurried reader should see them. The templates use these as filters."""

from datetime import UTC, datetime
from typing import Any

from casegraph.graph.model.case import Case, Position
from casegraph.graph.model.values import Value, format_value
from casegraph.graph.results.answers import Match

_COUNTED = ("person", "room")
_UNITS = {"person": "", "degC": "°C", "person/km2": "per km²", "m3": "m³", "Beaufort": "Bft"} | {
    unit: f"{unit}s" for unit in ("room", "hectare", "tonne")
}


def chance(probability: float) -> str:
    """Never 0% or 100%: precedents do not make anything certain."""
    return "<1%" if probability < 0.005 else ">99%" if probability >= 0.995 else f"{probability:.0%}"


def amount(number: float, unit: str | None = None) -> str:
    """Two significant digits, which is all that an estimate deserves; and no fractions of a person."""
    rounded = float(f"{round(number) if unit in _COUNTED else number:.2g}")
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if abs(rounded) >= size:
            return f"{rounded / size:g} {word}"
    return f"{round(rounded, 2):,g}"


def unit_label(unit: str | None) -> str:
    return _UNITS.get(unit or "", unit or "")


def measured(value: Value | None, unit: str | None = None) -> str:
    return format_value(value) if value is None else f"{format_value(value)} {unit_label(unit)}".rstrip()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def coordinates(position: Position) -> str:
    north, east = position.latitude, position.longitude
    return f"{abs(north):.2f}°{'NS'[north < 0]} {abs(east):.2f}°{'EW'[east < 0]}"


def case_name(case: Case | Match) -> str:
    """Without "(invented)", which a page shows as a mark beside the name."""
    name = case.name or case.id
    return name.removesuffix(" (invented)") if case.invented else name


def target_name(target: Case) -> str:
    """A target is often nameless, and its id then says nothing to a reader."""
    if target.name:
        return case_name(target)
    values = target.attributes | {n: v for _, part in [*target.all_objects()][::-1] for n, v in part.attributes.items()}
    telling = [format_value(values[name]) for name in ("Grade", "Ship type", "Event kind") if name in values]
    return ", ".join(telling) or f"{target.kind.capitalize()} {target.id}"


def changed_value(value: Any) -> str:
    """Either side of a `Difference`."""
    return coordinates(value) if isinstance(value, Position) else format_value(value)


_SHOWN = (chance, amount, unit_label, measured, count, moment, coordinates, case_name, target_name, changed_value)
FILTERS = {show.__name__: show for show in _SHOWN}
