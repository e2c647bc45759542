"""The casualty export that GISIS serves today, and how it joins the older one. It has no narrative and no tolls."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from casegraph.graph.geography.countries import country_code
from casegraph.graph.model.assembling import revised
from casegraph.graph.model.case import ALL_OTHERS, Case, CaseObject, Source, merge_objects
from casegraph.graph.model.severity import LEAKAGE_SCENARIOS
from casegraph.graph.model.statements import Statement, said
from casegraph.graph.vocabulary.chains import EVENT_KIND, SCENARIO_OF_KIND
from casegraph.loaders.agencies.events import coded_events, narrower_event
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.agencies.gisis import add_waters, one_or_list
from casegraph.loaders.agencies.gisis_cells import parse_moment, parse_ships
from casegraph.loaders.agencies.gisis_repair import repaired
from casegraph.loaders.agencies.occurrence import Occurrence
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.cells import is_unknown, parse_position
from casegraph.loaders.parsing.sheet import Row

_CURRENT, _BOTH = "current", "current+older"  # Under `source.parts`, where the older export has nothing.
_DATE = "Occurrence date and time"
_BETWEEN_FLAGS = re.compile(r"(?<!Hong Kong)(?<!Macao)(?<!Macau)(?<!Taiwan), ?")
_FIELDS = ("name", "place", "position", "severity")
_ATTRIBUTES = (
    *(EVENT_KIND, "Event detail", "Ship name", "IMO number", "Flag", "Ship type", "Ships involved"),
    *("Waters", "Month", "Hour"),
)


def read_rows(export: Export) -> Iterator[tuple[Row, dict[str, Any]]]:
    """Each row with its case's fields."""
    moment = partial(parse_moment, order=export.date_order(_DATE))
    for row in filter(None, (repaired(export, row, _DATE) for row in export.rows)):
        date = export.value(row, _DATE, moment, "not a date")
        position = export.value(row, "Coordinates", parse_position, "not a valid position")
        severity = export.text(row, "Casualty severity").capitalize()
        occurrence = _occurrence(" ".join(export.text(row, "Casualty event").split()), export.file.options)
        names = _add_ships(export, row, occurrence)
        occurrence.add_date(date)
        add_waters(export, row, occurrence)
        occurrence.apply_severity(severity)
        if severity.startswith("Very serious") and occurrence.facts[EVENT_KIND] == "Foundering":
            occurrence.overruling += said("stated", "Total Loss")
        fields = {
            "id": export.text(row, "Reference").upper() or export.fingerprint(row, ["Ships involved"], date, position),
            "name": " / ".join(names)[:500],
            "date": date,
            "place": " ".join(export.text(row, "Place").replace('"', "").split()),
            "position": position if position and any(position.values()) else None,
            "severity": severity,
            "source": {"parts": _CURRENT},
        }
        yield row, fields | occurrence.fields()


def _occurrence(code: str, options: ReadOptions) -> Occurrence:
    """From "Capsize/listing - listing". After "Occupational accident", "fire" or "fall" is how a person was hurt."""
    first, _, second = code.partition(" - ")
    if first.casefold() == "occupational accident":
        event = "Person overboard" if "overboard" in second else first
    else:
        event = narrower_event(first, second, options.vocabulary)
    occurrence = Occurrence("" if is_unknown(first) else event, "", options)
    if second.casefold() not in (event.casefold(), "others") and not is_unknown(second):
        occurrence.facts["Event detail"] = second[:500]
    return occurrence


def _add_ships(export: Export, row: Row, occurrence: Occurrence) -> list[str]:
    count = export.count(row, "Number of ships involved")
    written = export.text(row, "Ships involved")
    ships = [parse_ships(ship) for ship in (written.split(", ")[:100] if count != 1 else [written])]
    names = list(dict.fromkeys(name for own, _ in ships for name in own))
    flags = [flag for flag in _BETWEEN_FLAGS.split(export.text(row, "Flag Administrations")) if not is_unknown(flag)]
    types = [text.strip() for text in export.text(row, "Ship types").split(",") if not is_unknown(text.strip())]
    occurrence.facts |= {
        "Ships involved": count or None,
        "Ship name": one_or_list(names),
        "IMO number": one_or_list([number for _, own in ships for number in own]),
        "Flag": one_or_list(list(dict.fromkeys(country_code(flag) or flag for flag in flags))),
        "Ship type": one_or_list(list(dict.fromkeys(export.term("Ship type", text) or text for text in types))),
    }
    return names


def joined(earlier: Case, later: Case, options: ReadOptions) -> Case | None:
    """The older export's case, which says more, with what only today's says."""
    parts = (later.source or Source()).parts
    if parts == _BOTH or earlier.id != later.id:
        return None
    older, current = (earlier, later) if parts == _CURRENT else (later, earlier)
    update: dict[str, Any] = {name: getattr(older, name) or getattr(current, name) for name in _FIELDS}
    update["date"] = current.date if (current.date or "").startswith(older.date or "") else older.date
    update["source"] = (older.source or Source()).model_copy(update={"parts": _BOTH})

    kinds = options.vocabulary.attribute("accident", EVENT_KIND)
    old_kind, kind = _kind(older), _kind(current)
    narrowed = bool(kinds and old_kind != kind and old_kind in kinds.lineage(kind))
    added = [_coded(member, _ATTRIBUTES) for member in current.objects]
    finer = [_coded(member, [EVENT_KIND]) for member in current.objects if narrowed]
    update["objects"] = merge_objects([*added, *older.objects, *finer])

    # "Fire or explosion" stood as a fire only for want of better knowledge.
    guessed = coded_events(old_kind, [], options.vocabulary).scenarios if narrowed else []
    withdrawn = [s.type for s in older.scenarios if s.type in guessed and not s.evidence]
    return revised(older.model_copy(update=update), said("unknown", *withdrawn) + _news(older, current))


def _kind(case: Case) -> str:
    return next((str(member.attributes[EVENT_KIND]) for member in case.objects if EVENT_KIND in member.attributes), "")


def _coded(member: CaseObject, names: Any) -> CaseObject:
    kept = {name: value for name, value in member.attributes.items() if name in names and name not in member.evidence}
    return CaseObject(role=member.role, name=member.name, attributes=kept)


def _news(older: Case, current: Case) -> list[Statement]:
    """The coded event, and whatever else the older export left unrecorded."""
    settled = {*(scenario.type for scenario in older.scenarios), *older.ruled_out}

    def is_open(name: str) -> bool:
        return name in older.unrecorded or (ALL_OTHERS in older.unrecorded and name not in settled)

    events = set(SCENARIO_OF_KIND.values()).difference(LEAKAGE_SCENARIOS)
    coded = [s.type for s in current.scenarios if not s.evidence and not (s.type == "Other" and older.scenarios)]
    stated = said("stated", *(name for name in coded if name in events or is_open(name)))
    return said("denied", *filter(is_open, current.ruled_out)) + stated
