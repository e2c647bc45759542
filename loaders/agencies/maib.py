"""The UK Marine Accident Investigation Branch's tables of occurrences, vessels and persons, as one case an occurrence.

Every coded cell becomes an attribute first, and the scenarios follow from those. So a case can be taken back to its
record, joined with another table's and read again, and the order in which the tables come makes no difference.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from casegraph.graph.model.case import Case, Source
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.graph.model.statements import OTHER_SHIP, said, tolls_in
from casegraph.graph.vocabulary.chains import EVENT_KIND
from casegraph.loaders.agencies import maib_cells
from casegraph.loaders.agencies.events import narrower_event
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.agencies.maib_cells import SURROUNDINGS, TOLLS, Facts
from casegraph.loaders.agencies.occurrence import Occurrence
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.dates import DateOrder, parse_date
from casegraph.loaders.parsing.sheet import Row

_IDENTIFYING = (
    *("Short_Description", "Description", "Main_Event_L1", "Occurrence_Location"),
    *("Weather", "Wind_Force", "Sea_State", "Visibility", "Natural_Light"),
)
_DATE = "Local_Date_Main_Event"
_PLACES = ("Port_Of_Accident_L2", "National_Location_L2", "National_Location_L1", "Coastal_State_Affected")
_TABLE_WITH = {"Affected_Person_Id": "persons", "Physical_Condition_L1": "persons", "Vessel_Profile_Id": "vessels"}
_FIELDS = ("id", "name", "date", "place", "position", "severity", "summary")
# The MAIB files what nearly happened, and what was found unsafe, under the event that it might have become.
_NEAR_MISS, _UNSAFE = "Near miss", "Unsafe condition"
_MEETINGS = {"collision": "Vessel Collision", "contact": "Contact", "grounding": "Grounding"}
_NEARLY = re.compile(
    r"near[- ]?(miss|colli|ground)|close[- ](quarter|pass|encounter|call)|narrowly|nearly|almost|risk of colli"
    r"|(avoid|prevent)\w* (a |the )?(colli|ground)|(avoiding|evasive) action"
)
_REALLY = re.compile(r"(?<!nearly )(?<!almost )(collided|made contact|struck|\bhit\b|grounded|aground)|^collision")
_BOARDING_GEAR = re.compile(
    r"pilot('?s)? (ladder|transfer|boarding)|(combination|boarding) (ladder|arrang)|heaving line"
)
_BROKE = re.compile(r"parted|parting|broke|snapped|failed|failure|collaps|crush|(was|were|became) damaged|\bfell\b")


@dataclass
class _Coded:
    parts: set[str]
    """The tables that it comes from."""
    fields: dict[str, Any]
    event: str
    facts: Facts
    other_ship: Facts = field(default_factory=dict)


def read_rows(export: Export) -> Iterator[tuple[Row, dict[str, Any]]]:
    """The first row of each occurrence, with its case's fields."""
    table = next((name for column, name in _TABLE_WITH.items() if export.index(column) is not None), "occurrences")
    day = partial(parse_date, order=export.date_order(_DATE) or _order_of_firsts(export))
    groups: dict[object, list[Row]] = {}
    for row in filter(export.is_whole, export.rows):
        shared_id = table != "occurrences" and export.text(row, "Occurrence_Id").lower()
        groups.setdefault(shared_id or row.number, []).append(row)

    for rows in groups.values():
        row = rows[0]
        title, description = export.prose(row, "Short_Description"), export.prose(row, "Description")
        if not (title or description or export.text(row, "Main_Event_L1")):
            export.defect(row, "left out: the row has neither an event nor a description")
            continue
        # The MAIB rounds every date to the first of its month.
        date = re.sub(r"(?<=^.{7})-01$", "", export.value(row, _DATE, day, "not a date") or "")
        position = export.position(row, "Latitude", "Longitude")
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
        record = _Coded({table}, fields, _event(export, row, title), maib_cells.surroundings(export, row))
        if table != "occurrences":
            ship, *others = maib_cells.ships(export, rows)
            tolls = maib_cells.tolls_of_persons if table == "persons" else maib_cells.tolls_of_vessels
            record.facts |= ship | tolls(export, rows)
            record.other_ship = others[0] if others else {}
        yield row, _case_fields(record, export.file.options)


def joined(earlier: Case, later: Case, options: ReadOptions) -> Case | None:
    """Each fact from the table that knows it best, and from the later case where both have that table."""
    if earlier.date and not later.date and earlier.id != later.id:  # A copy that lost its id and date.
        earlier, later = later, earlier
    old, new = _record(earlier), _record(later)
    if earlier.id == later.id and old.parts <= new.parts:
        return None
    parts = old.parts | new.parts

    def best(*tables: str) -> _Coded:
        return new if next((table for table in tables if table in parts), "") in new.parts else old

    ships = best("vessels", "persons")
    facts = {name: value for name, value in ships.facts.items() if name not in (*SURROUNDINGS, *TOLLS)}
    facts |= {name: best("occurrences").facts.get(name) for name in SURROUNDINGS}
    facts |= {name: best("persons", "vessels").facts.get(name) for name in TOLLS}
    fields = {name: value or old.fields[name] for name, value in new.fields.items()}
    fields["place"] = max(new.fields["place"] or "", old.fields["place"] or "", key=lambda place: (len(place), place))
    fields["source"] = old.fields["source"] | new.fields["source"]
    record = _Coded(parts, fields, new.event or old.event, facts, ships.other_ship)
    return Case.model_validate({"kind": "accident", "collection": later.collection} | _case_fields(record, options))


def _record(case: Case) -> _Coded:
    """What the columns said: the attributes without a quotation."""
    source = case.source or Source()
    fields = {name: getattr(case, name) for name in _FIELDS} | {"source": source.model_dump(exclude_none=True)}
    record = _Coded(set((source.parts or "occurrences").split("+")), fields, "", {})
    for _, member in case.all_objects():
        coded = {name: value for name, value in member.attributes.items() if name not in member.evidence}
        (record.other_ship if member.reference == OTHER_SHIP else record.facts).update(coded)
    record.event = str(record.facts.pop(EVENT_KIND, "") or "")
    return record


def _case_fields(record: _Coded, options: ReadOptions) -> dict[str, Any]:
    title, description, date = (record.fields[name] or "" for name in ("name", "summary", "date"))
    # The title comes last, because it names the outcome first and would upset the order of events.
    text = description if not title or description.rstrip(".") == title else f"{description}\n\n{title}."
    occurrence = Occurrence(record.event, text, options)
    occurrence.facts |= record.facts
    occurrence.add_date(date[:10])
    occurrence.other_ship = record.other_ship
    if record.facts.get("Rescue measures"):
        told = occurrence.told_texts("Rescue measures")
        occurrence.facts["Rescue measures"] = list(dict.fromkeys([*told, "SAR operations"]))
    if record.event == _NEAR_MISS:
        occurrence.rule_out(*_MEETINGS.values())
    _add_tolls(occurrence)
    # The table of persons has no ship on which nobody was harmed.
    _add_outcomes(occurrence, every_ship="vessels" in record.parts or not occurrence.has("Vessel Collision"))
    occurrence.apply_severity(record.fields["severity"] or "")
    parts = None if record.parts == {"occurrences"} else "+".join(sorted(record.parts))
    return record.fields | occurrence.fields() | {"source": record.fields["source"] | {"parts": parts}}


def _add_tolls(occurrence: Occurrence) -> None:
    if tolls := tolls_in(occurrence.facts):
        counted = {toll.harm: toll.count for toll in tolls}
        # The table of vessels does not tell the missing from the dead, nor serious injuries from slight ones.
        told = occurrence.told_tolls("seriously injured") if counted.get("injured") else []
        occurrence.add_tolls(tolls + [toll for toll in told if toll.harm not in counted])
        if "missing" not in counted and not counted.get("dead"):
            occurrence.rule_out(MISSING)
            occurrence.untrue |= {"Number of missing", *(() if told else ["Number of serious injuries"])}
    elif occurrence.has("Occupational Accident"):
        occurrence.assumed += said("unknown", CASUALTY_SCENARIOS[0])


def _add_outcomes(occurrence: Occurrence, every_ship: bool) -> None:
    """Where no column holds a consequence the description does, and it leaves out what did not happen."""
    facts = occurrence.facts
    lost = None if facts.get("Type of loss") is None else facts["Type of loss"] == "Total loss"
    if facts.get("Ship sank"):  # One that did not sink may still have capsized.
        occurrence.overruling += said("stated", "Vessel Capsizing")
    for scenario, happened in (("Abandon Ship", facts.get("Ship abandoned")), ("Total Loss", lost)):
        if happened:
            occurrence.overruling += said("stated", scenario)
        elif happened is False and every_ship:
            occurrence.rule_out(scenario)
    if facts.get("Pollution reported") is False:
        occurrence.rule_out(*LEAKAGE_SCENARIOS)
    elif facts.get("Pollution reported") or any(map(occurrence.has, LEAKAGE_SCENARIOS)):
        occurrence.add_leakage()
    if occurrence.has("Vessel Capsizing"):
        occurrence.assumed += said("unknown", "Total Loss")


def _order_of_firsts(export: Export) -> DateOrder | None:
    """No day above 12 can prove the order of day and month here, but the day is the number that is always 1."""
    numbers = [re.findall(r"\d+", export.text(row, _DATE))[:2] for row in export.rows]
    orders: dict[DateOrder, int] = {"dmy": 0, "mdy": 1}
    return next((o for o, at in orders.items() if all(n[at].lstrip("0") == "1" for n in numbers if len(n) == 2)), None)


def _event(export: Export, row: Row, title: str) -> str:
    first, title = export.text(row, "Main_Event_L1"), title.casefold()
    if first.casefold().startswith(tuple(_MEETINGS)) and _NEARLY.search(title) and not _REALLY.search(title):
        return _NEAR_MISS
    if first.casefold().startswith("damage") and _BOARDING_GEAR.search(title) and not _BROKE.search(title):
        return _UNSAFE
    return narrower_event(first, export.text(row, "Main_Event_L2"), export.file.options.vocabulary)


def _place(export: Export, row: Row) -> str:
    names = (export.text(row, column) for column in _PLACES)
    known = [name.title() if name.isupper() else name for name in names if name and "withdrawn" not in name.casefold()]
    return ", ".join({name.casefold(): name for name in known}.values())
