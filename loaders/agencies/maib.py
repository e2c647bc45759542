"""The occurrence export of the UK Marine Accident Investigation Branch, whole or with only some of its columns."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.statements import said
from casegraph.graph.model.values import Interval
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.agencies.occurrence import Occurrence
from casegraph.loaders.parsing.cells import parse_coordinate, parse_truth
from casegraph.loaders.parsing.dates import DateOrder, parse_date
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.parsing.terms import match_term
from casegraph.loaders.parsing.units import NAUTICAL_MILE

_IDENTIFYING = (
    *("Short_Description", "Description", "Main_Event_L1", "Occurrence_Location"),
    *("Weather", "Wind_Force", "Sea_State", "Visibility", "Natural_Light"),
)
_DATE = "Local_Date_Main_Event"
_PLACES = ("Port_Of_Accident_L2", "National_Location_L2", "National_Location_L1", "Coastal_State_Affected")
_FIGURE = re.compile(r"(?<![\d.])\d{1,3}(?:\.\d{1,3})?")


def read_rows(export: Export) -> Iterator[tuple[Row, dict[str, Any]]]:
    """Each row with its case's fields."""
    day = partial(parse_date, order=export.date_order(_DATE) or _order_of_firsts(export))
    for row in filter(export.is_whole, export.rows):
        title, description = export.prose(row, "Short_Description"), export.prose(row, "Description")
        if not (title or description or export.text(row, "Main_Event_L1")):
            export.defect(row, "left out: the row has neither an event nor a description")
            continue
        # The MAIB rounds every date to the first of its month.
        date = re.sub(r"(?<=^.{7})-01$", "", export.value(row, _DATE, day, "not a date") or "")
        # The title comes last, because it names the outcome first and would upset the order of events.
        occurrence = Occurrence(_event(export, row), f"{description}\n\n{title}".strip(), export.file.options)
        occurrence.facts["Month"] = int(date[5:7]) if date[5:7] else None
        _add_surroundings(export, row, occurrence)
        _add_outcomes(export, row, occurrence)
        position = _position(export, row)
        fields = {
            "id": export.text(row, "Occurrence_Id").lower() or export.fingerprint(row, _IDENTIFYING, date, position),
            "name": " ".join(title.split()).rstrip(".")[:500],
            "date": date,
            "place": _place(export, row),
            "position": position,
            "severity": export.text(row, "Occurrence_Severity").capitalize(),
            "summary": description or title,
            "source": {"url": export.text(row, "Published_Report_Website_Link")},
        }
        yield row, fields | occurrence.fields()


def _order_of_firsts(export: Export) -> DateOrder | None:
    """No day above 12 can prove the order of day and month here, but the day is the number that is always 1."""
    numbers = [re.findall(r"\d+", export.text(row, _DATE))[:2] for row in export.rows]
    orders: dict[DateOrder, int] = {"dmy": 0, "mdy": 1}
    return next((o for o, at in orders.items() if all(n[at].lstrip("0") == "1" for n in numbers if len(n) == 2)), None)


def _event(export: Export, row: Row) -> str:
    """The second level where it names an event, as "Foundering" does and "Drift" does not."""
    first, second = export.text(row, "Main_Event_L1"), export.text(row, "Main_Event_L2")
    kinds = export.file.options.vocabulary.attribute("accident", "Event kind")
    return second if kinds and match_term(kinds, second) else first


def _add_surroundings(export: Export, row: Row, occurrence: Occurrence) -> None:
    weather = export.text(row, "Weather")
    occurrence.set_term("Weather", "Cloudy" if weather.casefold() == "overcast" else weather)
    occurrence.set_term("Natural light", export.text(row, "Natural_Light"))
    occurrence.set_term("Waters", export.text(row, "Occurrence_Location"))
    occurrence.facts |= {
        "Wind strength": export.value(row, "Wind_Force", _beaufort, "not a wind force"),
        "Wave height": export.value(row, "Sea_State", _wave_height, "not a sea state"),
        "Visibility distance": export.value(row, "Visibility", _visibility, "not a visibility"),
    }


def _add_outcomes(export: Export, row: Row, occurrence: Occurrence) -> None:
    """No column holds the consequences. The description does, and it leaves out what did not happen."""
    if export.value(row, "SAR_Intervention", parse_truth, "neither yes nor no"):
        occurrence.facts["Rescue measures"] = list(
            dict.fromkeys([*occurrence.told_texts("Rescue measures"), "SAR operations"])
        )
    if any(map(occurrence.has, LEAKAGE_SCENARIOS)):
        occurrence.add_leakage()
    if occurrence.has("Vessel Capsizing"):
        occurrence.assumed += said("unknown", "Total Loss")
    if occurrence.has("Occupational Accident"):
        occurrence.assumed += said("unknown", CASUALTY_SCENARIOS[0])


def _place(export: Export, row: Row) -> str:
    names = (export.text(row, column) for column in _PLACES)
    known = [name.title() if name.isupper() else name for name in names if name and "withdrawn" not in name.casefold()]
    return ", ".join({name.casefold(): name for name in known}.values())


def _position(export: Export, row: Row) -> dict[str, float] | None:
    latitude, longitude = (export.value(row, c, parse_coordinate, "not in degrees") for c in ("Latitude", "Longitude"))
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    if abs(latitude) > 90 or abs(longitude) > 180:
        export.defect(row, "not a valid position, so it is left unknown", "Latitude")
        return None
    return {"latitude": latitude, "longitude": longitude}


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
