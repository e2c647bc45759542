"""The casualty export of the IMO's Global Integrated Shipping Information System."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, Thresholds
from casegraph.loaders.agencies.account import Account
from casegraph.loaders.agencies.events import DISAPPEARANCE, EVENT_KIND
from casegraph.loaders.agencies.export import Export
from casegraph.loaders.agencies.gisis_cells import parse_count, parse_moment, parse_position, parse_ships, parse_tonnage
from casegraph.loaders.agencies.gisis_repair import repaired
from casegraph.loaders.parsing.sheet import Row

IDENTIFYING = ("ShipsInvolved", "Location", "InitialEvent", "SummaryOfEvents")
_DEAD = ("DeadMissingCrew2", "DeadMissingPassengers2", "DeadMissingOthers3")
_INJURED = ("SeriouslyInjuredCrew2", "SeriouslyInjuredPassengers2", "SeriouslyInjuredOthers2")
_SHIP_STATES = {"total loss": "Total loss", "unfit to proceed": "Unfit to proceed", "remains fit": "Fit to proceed"}
_NO_CARGO = re.compile(r"none?|nil|empty|0+", re.IGNORECASE)
_ELSEWHERE = re.compile(r"\b(?:off|near|outside|from|miles?|\d* ?n\.?m)\b", re.IGNORECASE)
_MISSING = "Personnel Missing"
_NO_FLAG = ("", "ZZZ")


def read_rows(export: Export) -> Iterator[tuple[Row, dict[str, Any]]]:
    """Each row with its case's fields."""
    moment = partial(parse_moment, order=export.date_order("IncidentDateTime"))
    for row in filter(None, (repaired(export, row) for row in export.rows)):
        date = export.value(row, "IncidentDateTime", moment, "not a date")
        summary = export.prose(row, "SummaryOfEvents")
        account = Account(export.text(row, "InitialEvent"), summary, export.file.options)
        names = _add_ships(export, row, account)
        _add_surroundings(export.text(row, "Location"), date or "", account)
        _add_consequences(export, row, account)
        yield (
            row,
            {
                "id": export.text(row, "Reference").upper(),
                "name": " / ".join(names)[:500],
                "date": date,
                "place": " ".join(export.text(row, "Location").split()),
                "position": export.value(row, "Coordinates", parse_position, "not a valid position"),
                "severity": export.text(row, "TypeOfCasualty").capitalize(),
                "summary": summary,
                **account.fields(),
            },
        )


def _add_ships(export: Export, row: Row, account: Account) -> list[str]:
    """The export lists ships and flags alphabetically, and does not say which ship its other columns describe."""
    names, imo_numbers = parse_ships(export.text(row, "ShipsInvolved"))
    flags = [flag for flag in re.split(r"\W+", export.text(row, "FlagStates").upper()) if flag not in _NO_FLAG]
    for attribute, texts in (("Ship name", names), ("IMO number", imo_numbers), ("Flag", flags)):
        account.facts[attribute] = texts[0][:500] if len(texts) == 1 else [text[:500] for text in texts[:100]] or None

    for attribute, column in (("Gross tonnage", "GrossTonnage1"), ("Deadweight", "Deadweight1")):
        account.facts[attribute] = export.value(row, column, parse_tonnage, "not a tonnage")
    account.facts |= {
        "Ships involved": _count(export, row, "NumberOfShipsInvolved") or None,
        "Crew on board": _count(export, row, "CrewOnboard1") or None,
        "Passengers on board": _count(export, row, "PassengersOnboard1"),
    }
    society, cargo = export.text(row, "ClassificationSociety1"), export.text(row, "Cargo1")
    account.set_term("Classification society", "" if society.startswith("[") else society)
    account.set_term("Ship type", export.text(row, "ShipType1"))
    account.set_term("Cargo type", "Ballast" if _NO_CARGO.fullmatch(cargo) else cargo)
    return names


def _add_surroundings(location: str, date: str, account: Account) -> None:
    account.facts["Month"] = int(date[5:7]) if date[5:7] else None
    account.facts["Hour"] = int(date[11:13]) if date[11:13] else None
    waters = account.term("Waters", location)
    # "40 miles off the port of Dalian" is no port.
    if waters in ("Anchorage", "Coastal waters") or not _ELSEWHERE.search(location):
        account.facts["Waters"] = waters


def _add_consequences(export: Export, row: Row, account: Account) -> None:
    ticked = export.text(row, "Consequences1").casefold()
    dead, injured = (_total([_count(export, row, column) for column in columns]) for columns in (_DEAD, _INJURED))
    thresholds = export.file.options.thresholds
    _add_casualties(ticked, dead, injured, thresholds, account)

    state = next((state for words, state in _SHIP_STATES.items() if words in ticked), None)
    account.facts["Type of loss"] = state
    # The ticks are for one ship, so they cannot contradict what the narrative tells of another.
    alone = account.facts["Ships involved"] == 1 and not account.has("Vessel Collision")
    if state == "Total loss":
        account.add("Total Loss")
    elif state and alone:
        account.rule_out("Total Loss", *(["Vessel Capsizing", "Abandon Ship"] if state == "Fit to proceed" else []))

    if "pollution" in ticked or any(map(account.has, LEAKAGE_SCENARIOS)):
        account.add_leakage()
    elif ticked:
        account.rule_out(*LEAKAGE_SCENARIOS)

    if ticked:
        account.rule_out_unless_told("Total Loss")
    else:
        account.leave_unrecorded("Total Loss", *LEAKAGE_SCENARIOS)


def _add_casualties(ticked: str, dead: int | None, injured: int | None, limits: Thresholds, account: Account) -> None:
    # A tick with a count of 0 beside it means that nobody filled in the count.
    dead = None if not dead and "loss of life" in ticked else dead
    injured = None if not injured and "serious injur" in ticked else injured
    account.facts |= {"Number of dead or missing": dead, "Number of serious injuries": injured}
    told_dead = account.told_number("Number of deaths") + account.told_number("Number of missing")
    if dead is not None and told_dead > dead:
        account.untrue |= {"Number of deaths", "Number of missing"}

    general, major = CASUALTY_SCENARIOS
    if dead or injured or "loss of life" in ticked or "serious injur" in ticked:
        hurt = account.told_number("Number of serious injuries") if injured is None else injured
        account.choose(limits.casualty_scenario(told_dead if dead is None else dead, hurt), CASUALTY_SCENARIOS)
        if dead is None and not told_dead and "loss of life" in ticked:
            account.leave_unrecorded(major)
        else:
            account.rule_out_unless_told(general, major)
    elif dead == 0 and injured == 0:
        account.rule_out(general, major)
    elif ticked:
        account.rule_out_unless_told(general, major)
    else:
        account.leave_unrecorded(general, major, _MISSING)
    if dead == 0 and account.has(_MISSING):
        account.rule_out(_MISSING)
    elif account.facts[EVENT_KIND] == DISAPPEARANCE and (dead or "loss of life" in ticked):
        account.add(_MISSING)


def _count(export: Export, row: Row, column: str) -> int | None:
    return export.value(row, column, parse_count, "not a count")


def _total(counts: list[int | None]) -> int | None:
    """Nobody only if every column says so."""
    return sum(filter(None, counts)) or (None if None in counts else 0)
