"""What each of the MAIB's three tables codes of an occurrence, as attributes."""

import re
from typing import TypeAlias

from casegraph.graph.geography.countries import country_code
from casegraph.graph.model.values import Interval, Value
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.parsing.cells import parse_quantity, parse_truth
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.parsing.terms import match_term
from casegraph.loaders.parsing.units import NAUTICAL_MILE

Facts: TypeAlias = dict[str, Value | None]
TOLLS = ("Number of deaths", "Number of missing", "Number of serious injuries", "Number of injuries")
SURROUNDINGS = (
    *("Weather", "Natural light", "Waters", "Wind strength", "Wave height", "Visibility distance"),
    "Rescue measures",
)
_FIGURE = re.compile(r"(?<![\d.])\d{1,3}(?:\.\d{1,3})?")
_LOSSES = {"no damage": "No damage", "minor": "Minor damage", "material": "Material damage", "loss of": "Total loss"}
_POLLUTION = re.compile(r"pollut|bunker|cargo|oil|chemic|^(yes|no|none)$")
_TYPE_NAMES = {"liquid cargo": "Tanker", "passenger and ro-ro cargo": "Ro-ro passenger ship"}
_OF_ANY_SHIP = ("Ship sank", "Ship abandoned", "Pollution reported")


def surroundings(export: Export, row: Row) -> Facts:
    """From the table of occurrences."""
    weather = export.text(row, "Weather")
    return {
        "Weather": export.term("Weather", "Cloudy" if weather.casefold() == "overcast" else weather),
        "Natural light": export.term("Natural light", export.text(row, "Natural_Light")),
        "Waters": export.term("Waters", export.text(row, "Occurrence_Location")),
        "Wind strength": export.value(row, "Wind_Force", _beaufort, "not a wind force"),
        "Wave height": export.value(row, "Sea_State", _wave_height, "not a sea state"),
        "Visibility distance": export.value(row, "Visibility", _visibility, "not a visibility"),
        "Rescue measures": ["SAR operations"] if _truth(export, row, "SAR_Intervention") else None,
    }


def ships(export: Export, rows: list[Row]) -> list[Facts]:
    """Each ship of an occurrence, the one that came off worst first. That one also says what befell any of them."""

    def harm(row: Row) -> tuple[object, ...]:
        tolls = (export.count(row, column) or 0 for column in ("Deaths_Total", "Injuries_Total"))
        loss = _loss(export, row)
        return [None, *_LOSSES.values()].index(loss), *tolls, export.text(row, "Vessel_Profile_Id")

    distinct = {export.text(row, "Vessel_Profile_Id").lower() or str(_ship(export, row)): row for row in rows}.values()
    first, *others = (_ship(export, row) for row in sorted(distinct, key=harm, reverse=True))
    for name in _OF_ANY_SHIP:
        answers = [first[name], *(other.pop(name) for other in others)]
        first[name] = any(answers) or (None if None in answers else False)
    return [first, *others]


def tolls_of_vessels(export: Export, rows: list[Row]) -> Facts:
    distinct = _distinct(export, rows, "Vessel_Profile_Id")
    return {
        "Ships involved": len(distinct),
        "Number of deaths": export.total(distinct, "Deaths_Total"),
        "Number of injuries": export.total(distinct, "Injuries_Total"),
    }


def tolls_of_persons(export: Export, rows: list[Row]) -> Facts:
    """The table has everyone who was harmed, so those that it lacks number 0."""
    states = [
        f"{export.text(row, 'Physical_Condition_L1')}: {export.text(row, 'Physical_Condition_L2')}".casefold()
        for row in _distinct(export, rows, "Affected_Person_Id")
    ]
    if all(state == ": " for state in states):
        return {}
    starts = ("death", "missing", "injured: serious", "injured")
    return {name: sum(state.startswith(start) for state in states) for name, start in zip(TOLLS, starts, strict=True)}


def _distinct(export: Export, rows: list[Row], column: str) -> list[Row]:
    return list({export.text(row, column).lower() or row.number: row for row in rows}.values())


def _ship(export: Export, row: Row) -> Facts:
    def size(column: str) -> Value | None:
        return export.value(row, column, lambda text: parse_quantity(text, export.decimal), "not a number") or None

    flag, pollution = export.text(row, "Flag_State"), export.text(row, "Pollution_Result").casefold()
    return {
        "Ship type": _ship_type(export, row),
        "Flag": country_code(flag) or flag[:500].title() or None,
        "Gross tonnage": size("GT_Gross_Tonnage"),
        "Length": size("LOA_Length_Overall_in_Metres") or size("Registered_Length_In_Metres"),
        "Year built": size("Year_Built"),
        "Hull material": export.text(row, "Hull_Material")[:500] or None,
        "Crew on board": export.count(row, "Crew_Voyage") or None,
        "Type of loss": _loss(export, row),
        "Ship sank": _truth(export, row, "Did_The_Vessel_Sink"),
        "Ship abandoned": _truth(export, row, "Vessel_Abandoned"),
        "Pollution reported": not pollution.startswith("no") if _POLLUTION.search(pollution) else None,
    }


def _ship_type(export: Export, row: Row) -> str | None:
    """The narrowest of five levels that agrees with the first: a fishing vessel that dredges is no dredger."""
    levels = [export.text(row, f"Ship_Craft_Type_L{level}") for level in range(1, 6)]
    levels = [_TYPE_NAMES.get(level.casefold(), level) for level in levels]
    types = export.file.options.vocabulary.attribute("accident", "Ship type")
    if not types or not (
        terms := [term for level in levels["Tanker" in levels :] if (term := match_term(types, level))]
    ):
        return levels[0][:500] or None
    return max((term for term in terms if terms[0] in types.lineage(term)), key=lambda term: len(types.lineage(term)))


def _loss(export: Export, row: Row) -> str | None:
    written = export.text(row, "Loss_Of_Vessel_Damage").casefold()
    return next((name for start, name in _LOSSES.items() if written.startswith(start)), None)


def _truth(export: Export, row: Row, column: str) -> bool | None:
    return export.value(row, column, parse_truth, "neither yes nor no")


def _beaufort(text: str) -> int:
    """From "4 - Moderate Breeze - knot (11-16) m/s (6-8)"."""
    if not (force := re.match(r"(1[0-2]|\d)\b", text)):
        raise ValueError(text)
    return int(force[1])


def _wave_height(text: str) -> float | Interval:
    """From "3 - Slight - (0.5 - 1.25 m)"."""
    return _band(text.partition("(")[2], 1)


def _visibility(text: str) -> float | Interval:
    """From "Good - 5.0 <= Vis < 25.0 nm"."""
    return _band(text, NAUTICAL_MILE)


def _band(text: str, factor: float) -> float | Interval:
    match [round(float(figure) * factor, 2) for figure in _FIGURE.findall(text)]:
        case [low, high]:
            return Interval(low=low, high=high)
        case [low] if re.search(r">|\+|over", text, re.IGNORECASE):
            return Interval(low=low)
        case [high] if "<" in text:
            return Interval(low=0, high=high)
        case [exact]:
            return exact
    raise ValueError(text)
