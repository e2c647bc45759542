"""The older casualty export of the IMO's Global Integrated Shipping Information System, with narratives."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.graph.model.statements import Toll, said
from casegraph.graph.vocabulary.chains import EVENT_KIND
from casegraph.loaders.agencies.events import DISAPPEARANCE
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.agencies.gisis_cells import parse_moment, parse_position, parse_ships, parse_tonnage
from casegraph.loaders.agencies.gisis_repair import repaired
from casegraph.loaders.agencies.occurrence import Occurrence
from casegraph.loaders.parsing.sheet import Row
from casegraph.loaders.parsing.terms import accident_term

_IDENTIFYING = ("ShipsInvolved", "Location", "InitialEvent", "SummaryOfEvents")
_DEAD = ("DeadMissingCrew2", "DeadMissingPassengers2", "DeadMissingOthers3")
_INJURED = ("SeriouslyInjuredCrew2", "SeriouslyInjuredPassengers2", "SeriouslyInjuredOthers2")
_SHIP_STATES = {"total loss": "Total loss", "unfit to proceed": "Unfit to proceed", "remains fit": "Fit to proceed"}
_NO_CARGO = re.compile(r"none?|nil|empty|0+", re.IGNORECASE)
_ELSEWHERE = re.compile(r"\b(?:off|near|outside|from|miles?|\d* ?n\.?m)\b", re.IGNORECASE)
_NO_FLAG = ("", "ZZZ")


def read_rows(export: Export) -> Iterator[tuple[Row, dict[str, Any]]]:
    """Each row with its case's fields."""
    moment = partial(parse_moment, order=export.date_order("IncidentDateTime"))
    for row in filter(None, (repaired(export, row, "IncidentDateTime") for row in export.rows)):
        date = export.value(row, "IncidentDateTime", moment, "not a date")
        summary = export.prose(row, "SummaryOfEvents")
        occurrence = Occurrence(export.text(row, "InitialEvent"), summary, export.file.options)
        names = _add_ships(export, row, occurrence)
        occurrence.add_date(date)
        add_waters(export, row, occurrence)
        _add_consequences(export, row, occurrence)
        severity = export.text(row, "TypeOfCasualty").capitalize()
        occurrence.apply_severity(severity)
        position = export.value(row, "Coordinates", parse_position, "not a valid position")
        fields = {
            "id": export.text(row, "Reference").upper() or export.fingerprint(row, _IDENTIFYING, date, position),
            "name": " / ".join(names)[:500],
            "date": date,
            "place": " ".join(export.text(row, "Location").split()),
            "position": position,
            "severity": severity,
            "summary": summary,
        }
        yield row, fields | occurrence.fields()


def _add_ships(export: Export, row: Row, occurrence: Occurrence) -> list[str]:
    """The export lists ships and flags alphabetically, and does not say which ship its other columns describe."""
    names, imo_numbers = parse_ships(export.text(row, "ShipsInvolved"))
    flags = [flag for flag in re.split(r"\W+", export.text(row, "FlagStates").upper()) if flag not in _NO_FLAG]
    for attribute, texts in (("Ship name", names), ("IMO number", imo_numbers), ("Flag", flags)):
        occurrence.facts[attribute] = one_or_list(texts)

    for attribute, column in (("Gross tonnage", "GrossTonnage1"), ("Deadweight", "Deadweight1")):
        occurrence.facts[attribute] = export.value(row, column, parse_tonnage, "not a tonnage")
    occurrence.facts |= {
        "Ships involved": export.count(row, "NumberOfShipsInvolved") or None,
        "Crew on board": export.count(row, "CrewOnboard1") or None,
        "Passengers on board": export.count(row, "PassengersOnboard1"),
    }
    society, cargo = export.text(row, "ClassificationSociety1"), export.text(row, "Cargo1")
    coded = {
        "Classification society": "" if society.startswith("[") else society,
        "Ship type": export.text(row, "ShipType1"),
        "Cargo type": "Ballast" if _NO_CARGO.fullmatch(cargo) else cargo,
    }
    occurrence.facts |= {name: export.term(name, text) for name, text in coded.items()}
    return names


def one_or_list(texts: list[str]) -> str | list[str] | None:
    return texts[0][:500] if len(texts) == 1 else [text[:500] for text in texts[:100]] or None


def add_waters(export: Export, row: Row, occurrence: Occurrence) -> None:
    location = export.text(row, "Location")
    waters = accident_term(export.file.options.vocabulary, "Waters", location)
    # "40 miles off the port of Dalian" is no port.
    if waters in ("Anchorage", "Coastal waters") or not _ELSEWHERE.search(location):
        occurrence.facts["Waters"] = waters


def _add_consequences(export: Export, row: Row, occurrence: Occurrence) -> None:
    ticked = export.text(row, "Consequences1").casefold()
    dead, injured = export.total([row], *_DEAD), export.total([row], *_INJURED)
    _add_casualties(ticked, dead, injured, occurrence)

    state = next((state for words, state in _SHIP_STATES.items() if words in ticked), None)
    occurrence.facts["Type of loss"] = state
    # The ticks are for one ship, so they cannot contradict what the narrative tells of another.
    alone = occurrence.facts["Ships involved"] == 1 and not occurrence.has("Vessel Collision")
    if state == "Total loss":
        occurrence.overruling += said("stated", "Total Loss")
    elif state and alone:
        occurrence.rule_out("Total Loss", *(["Vessel Capsizing", "Abandon Ship"] if state == "Fit to proceed" else []))

    if "pollution" in ticked or any(map(occurrence.has, LEAKAGE_SCENARIOS)):
        occurrence.add_leakage()
    elif ticked:
        occurrence.rule_out(*LEAKAGE_SCENARIOS)

    occurrence.assumed += said("denied", "Total Loss") if ticked else said("unknown", "Total Loss", *LEAKAGE_SCENARIOS)


def _add_casualties(ticked: str, dead: int | None, injured: int | None, occurrence: Occurrence) -> None:
    lives_lost, hurt = "loss of life" in ticked, "serious injur" in ticked
    # A tick with a count of 0 beside it means that nobody filled in the count.
    dead, injured = None if lives_lost and not dead else dead, None if hurt and not injured else injured
    occurrence.facts |= {"Number of dead or missing": dead, "Number of serious injuries": injured}
    told_lost, told_hurt = occurrence.told_tolls("dead", "missing"), occurrence.told_tolls("seriously injured")
    if dead is not None and sum(toll.count or 0 for toll in told_lost) > dead:
        occurrence.untrue |= {"Number of deaths", "Number of missing"}

    if dead == injured == 0:  # Slight injuries are no casualties here.
        occurrence.untrue |= {"Number of injuries"}

    if dead or injured or lives_lost or hurt or dead == injured == 0:
        tolls = [Toll("dead or missing", dead)] if lives_lost or dead is not None else []
        tolls += [Toll("seriously injured", injured)] if hurt or injured is not None else []
        occurrence.add_tolls(tolls + (told_lost if dead is None else []) + (told_hurt if injured is None else []))
    else:
        occurrence.assumed += (
            said("denied", *CASUALTY_SCENARIOS) if ticked else said("unknown", *CASUALTY_SCENARIOS, MISSING)
        )
    if dead == 0 and occurrence.has(MISSING):
        occurrence.rule_out(MISSING)
    elif occurrence.facts[EVENT_KIND] == DISAPPEARANCE and (dead or lives_lost):
        occurrence.overruling += said("stated", MISSING)
