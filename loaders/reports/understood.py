"""Which words of a first report were understood, and as what, so that an omission is plain to see."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from casegraph.graph.model.case import Case
from casegraph.graph.model.facts import attribute_facts
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.graph.model.statements import OTHER_SHIP
from casegraph.graph.model.values import Value, format_value
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports.facts import VISIBILITIES, amount_of
from casegraph.loaders.reports.first_reports import read_first_report
from casegraph.loaders.reports.mentions import Mention, Sentence
from casegraph.loaders.reports.particulars import flags_of
from casegraph.loaders.reports.passages import fold_prose
from casegraph.loaders.reports.positions import positions_in
from casegraph.loaders.reports.ships import Ships
from casegraph.loaders.reports.targets import target_of

_Values: TypeAlias = dict[str | None, Value]

_OF_HARM = {"missing": (MISSING,), "leakage": LEAKAGE_SCENARIOS}


class Understood(NamedTuple):
    start: int
    end: int
    fact: str
    """A scenario, an attribute or a field of the case."""
    value: str = ""
    stance: Literal["stated", "ruled out", "open", "other ship"] = "stated"
    """What is open is feared, or denied only for now."""


def read_typed(text: str, options: ReadOptions) -> tuple[Case, list[Understood]]:
    """A text's target, and the stretches of it that gave a fact, from left to right. None overlaps another.

    >>> text = "Trawler agrd, no poln yet"
    >>> [(text[mark.start : mark.end], mark.fact, mark.stance) for mark in read_typed(text, ReadOptions())[1]]
    [('Trawler', 'Ship type', 'stated'), ('agrd', 'Grounding', 'stated'), ('poln', 'General Pollutant Leakage', 'open')]
    """
    report = read_first_report(text, options)
    case, narrative = target_of(report)
    marks: list[Understood] = []
    taken = bytearray(len(text))
    for sentence in report.account.told:
        for mark in _marks(sentence, case, narrative.ships):
            stretch = report.typed(sentence.passage, mark.start, mark.end)
            if free := stretch and _longest_free(text, taken, *stretch):
                taken[free[0] : free[1]] = b"\1" * (free[1] - free[0])
                marks.append(mark._replace(start=free[0], end=free[1]))
    return case, sorted(marks)


def _longest_free(text: str, taken: bytearray, start: int, end: int) -> tuple[int, int] | None:
    """A phrase may span a ship or a figure that is marked already."""
    masked = "".join("\0" if taken[at] else text[at] for at in range(start, end))
    words = max((part.strip(" ,") for part in masked.split("\0")), key=len)
    at = start + masked.find(words)
    return (at, at + len(words)) if any(map(str.isalnum, words)) else None


def _marks(sentence: Sentence, case: Case, ships: Ships) -> Iterator[Understood]:
    """Those that matter most come first."""
    values = {fact.attribute: fact.value for fact in attribute_facts(case) if f"{OTHER_SHIP}/" not in fact.label}
    if case.kind == "accident":
        for start, end, position in positions_in(sentence.folded):
            if position == case.position:
                yield Understood(start, end, "position", f"{position.latitude:.4f}, {position.longitude:.4f}")
        yield from _ships(sentence, ships)
        for start, end, code in flags_of(sentence, ships):
            yield Understood(start, end, "Flag", code, "stated" if code == values.get("Flag") else "other ship")
        yield from _scenarios(sentence, case, values.get("Event kind"))
    else:
        yield from _track(sentence, case)
    yield from _attributes(sentence, ships, values)
    yield from _fields(sentence, case, values)


def _attributes(sentence: Sentence, ships: Ships, values: _Values) -> Iterator[Understood]:
    for family, mentions in sentence.mentions.items():
        for mention in mentions if family not in ("marker", "event", "harm", "Ship type") else ():
            name = mention.label.name if family in ("number", "typhoon") else family
            value = amount_of(mention) if mention.amount else mention.label.name
            held = values.get(name)
            if name == "Wind speed" and "Wind strength" in values:
                name, value = "Wind strength", values["Wind strength"]
            elif family == "number" and mention.amount and ships.owner(sentence, mention) is not ships.subject:
                yield Understood(mention.start, mention.end, name, format_value(value), "other ship")
                continue
            elif value not in (held if isinstance(held, list) else [held]):
                continue
            yield Understood(mention.start, mention.end, name, format_value(value))
    for marker in (marker for words in VISIBILITIES for marker in sentence.markers(words)):
        if values.get("Visibility distance") == VISIBILITIES[marker.label.name]:
            yield Understood(
                marker.start, marker.end, "Visibility distance", format_value(values["Visibility distance"])
            )


def _fields(sentence: Sentence, case: Case, values: _Values) -> Iterator[Understood]:
    written = {"place": case.place, "during": case.during}
    if case.kind == "typhoon":
        written |= {"name": case.name, "Landfall place": str(values.get("Landfall place", ""))}
    for field, words in written.items():
        if words and (at := sentence.folded.find(fold_prose(words))) >= 0:
            yield Understood(at, at + len(words), field, words)
    for date in sentence.dates[:1] if case.date else ():
        yield Understood(at := sentence.folded.find(date), at + len(date), "date", case.date or "")


def _track(sentence: Sentence, case: Case) -> Iterator[Understood]:
    points = [(fix.latitude, fix.longitude) for fix in case.track]
    for start, end, position in positions_in(sentence.folded):
        if (point := (position.latitude, position.longitude)) in points:
            yield Understood(start, end, "track", f"point {points.index(point) + 1} of {len(points)}")
    strengths = {
        "Maximum wind speed": [fix.wind for fix in case.track],
        "Central pressure": [fix.pressure for fix in case.track],
    }
    for mention in sentence.of("typhoon"):
        on_track = (figure for figure in strengths.get(mention.label.name, []) if figure and mention.amount)
        if figure := next((figure for figure in on_track if abs(figure - mention.amount[0]) < 0.1), None):
            yield Understood(mention.start, mention.end, "track", f"{figure:g} {'hPa' if figure > 500 else 'm/s'}")


def _ships(sentence: Sentence, ships: Ships) -> Iterator[Understood]:
    label = sentence.passage.label
    if label in ("Ship name", "Ship type"):
        end, value = len(sentence.passage.text), sentence.passage.stated_value
        ship = ships.topics[sentence]
        if fact := ship.name if label == "Ship name" else ship.type:
            yield Understood(end - len(value), end, label, str(fact.value))
    for naming, ship, _ in ships.references.get(sentence, []):
        if naming.type or naming.name:
            value = ", ".join(filter(None, (naming.type, naming.name)))
            stance: Literal["stated", "other ship"] = "stated" if ship is ships.subject else "other ship"
            yield Understood(naming.start, naming.end, "Ship type" if naming.type else "Ship name", value, stance)


def _scenarios(sentence: Sentence, case: Case, kind: Value | None) -> Iterator[Understood]:
    happened = {scenario.type for scenario in case.scenarios}

    def mark(mention: Mention, names: tuple[str, ...], value: str = "") -> Iterator[Understood]:
        if sentence.stance(mention) == "stated":
            yield from (Understood(mention.start, mention.end, name, value) for name in names if name in happened)
        elif happened.isdisjoint(names):
            yield Understood(
                mention.start, mention.end, names[0], "", "ruled out" if names[0] in case.ruled_out else "open"
            )

    events = [(mention, sentence.lexicon.tables.event[mention.label.name]) for mention in sentence.of("event")]
    for mention in sentence.of("harm"):
        count = format_value(amount_of(mention)) if mention.amount else ""
        yield from mark(
            mention, _OF_HARM.get(mention.label.name, CASUALTY_SCENARIOS), count and f"{count} {mention.label.name}"
        )
    for mention, event in sorted(events, key=lambda pair: pair[0].end - pair[0].start):
        if event.scenario:
            yield from mark(mention, (event.scenario,))
        elif sentence.stance(mention) == "stated" and kind:
            yield Understood(mention.start, mention.end, "Event kind", event.outcome)
