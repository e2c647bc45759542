"""NOAA's IncidentNews: spills and threats of one, of which about half befell a vessel."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.graph.model.statements import said
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.agencies.occurrence import Occurrence, narrative_in
from casegraph.loaders.parsing.cells import parse_quantity, parse_truth
from casegraph.loaders.parsing.dates import parse_date
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.parsing.units import Unit

_EVENTS = {"Grounding": "Grounding", "Collision": "Collision", "Allision": "Contact", "Adrift": "Loss of control"}
_MEASURES = {
    "skim": "Skimming",
    "shore": "Shoreline cleanup",
    "bio": "Bioremediation",
    "disperse": "Dispersants",
    "burn": "In-situ burning",
}
_TYPES = {
    **{"FV": "Fishing vessel", "CFV": "Fishing vessel", "TV": "Tanker", "MT": "Tanker", "TS": "Tanker", "TB": "Barge"},
    **{"SV": "Sailing vessel", "PC": "Recreational craft", "MY": "Recreational craft", "RV": "Research ship"},
    **{"UTV": "Tug", "ITV": "Tug", "OSV": "Offshore vessel"},
}
_PREFIX = re.compile(r"\b([A-Z]/[A-Z]|[FMT]V|SV|TB|MT|CFV|[UI]TV|[AI]TB|OSV|SS|USS|USNS|USCGC|CGC)\b\.? *([^,;:(]*)")
_VESSEL = re.compile(
    r"\b(?<!response )(?<!pressure )(vessels?|(?:\w*boat|barge|tug|ferr(?:y|ie)|yacht|trawler|freighter|dredge)s?"
    r"|(?:tank|container|cruise)?ships?(?! (?:channel|canal|shoal|creek|island))|tankers?(?! (?:truck|car|trailer))"
    r"|(?:bulk|car) carrier|(?:pleasure|landing) craft|cabin cruiser|catamaran|seiner|shrimper|longliner|submarine"
    r"|shipwreck|cutter|skiff|schooner)\b(?! (?:ramp|launch|yard|harbor|basin|club|terminal|canal|dock|slip))",
    re.IGNORECASE,
)
_NO_VESSEL = re.compile(
    r"\b(pipe ?lines?|wells?|wellhead|platform|refinery|facility|plant|tank farm|storage tank|truck(ing)?|train|rail\w*"
    r"|derail\w*|mystery|unknown|tar ?balls?|whales?|mammal|carcass|drums?|aircraft|(air)?plane|helicopter|hurricane"
    r"|tropical storm|typhoon|tsunami|flood(ing|s)?|dam|seep)\b",
    re.IGNORECASE,
)
_NO_ACCIDENT = re.compile(r"\b(drill(?! ?(ship|rig|barge))|exercise|test incident|tabletop)\b", re.IGNORECASE)
_OPENING = 400  # Characters, within which a description names the source. Later it names the responders' boats.


def read_rows(export: Export) -> Iterator[tuple[Row, dict[str, Any]]]:
    """Each row that tells of a vessel's accident, with its case's fields."""
    day = partial(parse_date, order=export.date_order("open_date"))
    volume = partial(parse_quantity, decimal=export.decimal, unit=Unit("gallon"), target="m3")
    rows, left_out = list(filter(export.is_whole, export.rows)), 0
    for row in rows:
        name, tags = " ".join(export.text(row, "name").split()), export.text(row, "tags").split("|")
        title, summary = name.partition(";")[0], export.prose(row, "description").replace("\v", "\n")
        if not _befell_a_vessel(title, tags, summary):
            left_out += 1
            continue
        date, number = export.value(row, "open_date", day, "not a date"), export.text(row, "id").removesuffix(".0")
        occurrence = _occurrence(export, tags, f"{summary}\n\n{title}.".strip())
        occurrence.add_date(date and date[:10])
        occurrence.facts |= {
            "Substance at risk": export.text(row, "commodity")[:500] or None,
            "Potential spill volume": export.value(row, "max_ptl_release_gallons", volume, "not a number") or None,
        }
        if prefix := _PREFIX.search(title):
            occurrence.facts["Ship type"] = _TYPES.get(prefix[1].replace("/", ""))
        _add_pollution(export, row, occurrence)
        position = export.position(row, "lat", "lon")
        fields = {
            "id": number or export.fingerprint(row, ["name", "description"], date, position),
            "name": name[:500],
            "date": date,
            "place": export.text(row, "location"),
            "position": position,
            "summary": summary,
            "source": {"url": f"https://incidentnews.noaa.gov/incident/{number}" if number.isdecimal() else None},
        }
        yield row, fields | occurrence.fields()
    if left_out:
        others = "pipelines, wells, sites ashore, spills of unknown source, drills and the like"
        export.file.notice(f"left out {left_out:,} of {len(rows):,} rows that tell of no vessel's accident: {others}")


def _befell_a_vessel(title: str, tags: list[str], summary: str) -> bool:
    if _NO_ACCIDENT.search(title):
        return False
    if _PREFIX.search(title) or _VESSEL.search(title) or "Grounding" in tags:
        return True
    if _NO_VESSEL.search(title) or _NO_VESSEL.search(" ".join(tags)):
        return False
    opening = summary[:_OPENING]
    vessel, other = _PREFIX.search(opening) or _VESSEL.search(opening), _NO_VESSEL.search(opening)
    return bool(vessel and not (other and other.start() < vessel.start()))


def _occurrence(export: Export, tags: list[str], text: str) -> Occurrence:
    options, event = export.file.options, next((event for tag, event in _EVENTS.items() if tag in tags), "")
    told = [scenario.type for scenario in narrative_in(text, options)[0].scenarios]
    if event == "Collision" and "Contact" in told and "Vessel Collision" not in told:  # The tag long covered both.
        event = "Contact"
    occurrence = Occurrence(event, text, options)
    # A description is the first notice of a spill. It is silent on people, and on what became of the ship.
    occurrence.assumed += said("unknown", *CASUALTY_SCENARIOS, MISSING, "Abandon Ship", "Total Loss")
    return occurrence


def _add_pollution(export: Export, row: Row, occurrence: Occurrence) -> None:
    """The quantity is the most that could have spilled, so only the description or a clean-up says that any did."""
    measures = [
        measure
        for key, measure in _MEASURES.items()
        if any(export.value(row, f"{start}measure_{key}", parse_truth, "neither 1 nor 0") for start in ("", "is_"))
    ]
    if measures:
        occurrence.facts["Rescue measures"] = [*occurrence.told_texts("Rescue measures"), *measures]
    if measures or any(map(occurrence.has, LEAKAGE_SCENARIOS)):
        occurrence.add_leakage()
        occurrence.facts["Pollutant type"] = occurrence.facts["Substance at risk"]
