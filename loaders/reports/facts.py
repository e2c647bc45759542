"""The attributes of the ship, its people and cargo, the weather, the cause and the response."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from casegraph.graph.model.limits import limits_of
from casegraph.graph.model.statements import HEADCOUNTS, TOLL_ATTRIBUTES
from casegraph.graph.model.values import Interval, Value, midpoint
from casegraph.graph.tracks.strength import wind_force
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.harm import Losses
from casegraph.loaders.reports.headcounts import counts_everyone, may_count_everyone
from casegraph.loaders.reports.mentions import Mention, Sentence
from casegraph.loaders.reports.passages import Passage

_TOLLS: dict[str, str] = {harm: attribute for attribute, harm in TOLL_ATTRIBUTES.items()}
# In kilometres, as shipping forecasts use the words.
VISIBILITIES = {
    "very poor visibility": Interval(low=0, high=1),
    "poor visibility": Interval(low=1, high=3.7),
    "moderate visibility": Interval(low=3.7, high=9.3),
    "good visibility": Interval(low=9.3),
}
_SEVERAL = ("Rescue measures", "Cause", "Type of damage")
_OF_A_SHIP = (*HEADCOUNTS, "Gross tonnage", "Length", "Year built", "Cargo quantity")
_FORECAST = ("Weather", "Natural light", "Wind ", "Wave height", "Visibility distance", "Air temperature")
_LONGEST_SUBHEADING = 40
_CARGO_REACH = 50  # Characters from "laden with" to the cargo.


Belongs: TypeAlias = Callable[[Sentence, Mention], bool]
"""Whether what is mentioned is said of the ship in question."""


class Particular(NamedTuple):
    value: Value
    passage: Passage


def amount_of(mention: Mention) -> Value:
    low, high = mention.amount[0], mention.amount[-1]
    return low if low == high else Interval(low=low, high=high)


def facts_in(account: Account, harm: Losses, belongs: Belongs) -> dict[str, Particular]:
    """By attribute. A table outranks prose, and of two statements the first stands."""
    sentences = sorted(_without_forecasts(_by_rank(account)), key=lambda sentence: not sentence.markers("established"))
    facts = ship_facts_in(account, belongs) | _terms(account, sentences)
    facts |= _numbers(sentences, lambda s, m: m.label.name not in _OF_A_SHIP and not _is_forecast(s, m))
    for kind, toll in (harm.denied | harm.stated).items():
        if kind in _TOLLS and toll.count is not None:
            facts[_TOLLS[kind]] = Particular(toll.count, toll.passage)
    serious = harm.stated.get("seriously injured")
    if serious and serious.count and serious.count > harm.count("injured"):
        facts["Number of injuries"] = Particular(serious.count, serious.passage)
    for sentence in sentences if account.lexicon.first_report else ():
        for marker in (marker for words in VISIBILITIES for marker in sentence.markers(words)):
            if not sentence.markers("forecast", 0, marker.start):
                facts.setdefault("Visibility distance", Particular(VISIBILITIES[marker.label.name], sentence.passage))
    if speed := facts.pop("Wind speed", None):
        facts.setdefault("Wind strength", Particular(_beaufort(speed.value), speed.passage))
    return facts


def ship_facts_in(account: Account, belongs: Belongs) -> dict[str, Particular]:
    """One ship's size, age, people and cargo."""
    sentences = _by_rank(account)
    numbers = _numbers(sentences, lambda s, m: m.label.name in _OF_A_SHIP and belongs(s, m))
    return numbers | _cargo(account, sentences, belongs)


def _by_rank(account: Account) -> list[Sentence]:
    return sorted(account.told, key=lambda sentence: not sentence.passage.label)


def _without_forecasts(sentences: list[Sentence]) -> list[Sentence]:
    """A line that only announces a forecast, as a subheading does, makes one of the next sentence."""
    announced = {
        sentence.passage.number + 1
        for sentence in sentences
        for marker in sentence.markers("forecast")[-1:]
        if not sentence.folded[marker.end :].strip(": ") and len(sentence.folded) < _LONGEST_SUBHEADING
    }
    return [sentence for sentence in sentences if sentence.passage.number not in announced]


def _is_forecast(sentence: Sentence, mention: Mention) -> bool:
    """In "force 9, though the forecast was force 6" and "forecast force 6 but met force 9", only the 6 is."""
    if not (mention.label.name if mention.label.family == "number" else mention.label.family).startswith(_FORECAST):
        return False
    for marker in sentence.markers("forecast"):
        if marker.start < mention.end:
            if not sentence.markers("actual", marker.end, mention.start + 1):
                return True
        elif not re.search("[,;]", sentence.folded[mention.end : marker.start]):
            return not sentence.markers("actual", mention.end, marker.start + 1)
    return False


def _beaufort(speed: Value) -> Value:
    ends = speed.ends if isinstance(speed, Interval) else (speed, speed)
    low, high = (wind_force(end) for end in ends if isinstance(end, int | float))
    return low if low == high else Interval(low=low, high=high)


def _numbers(sentences: Iterable[Sentence], wanted: Belongs) -> dict[str, Particular]:
    facts: dict[str, Particular] = {}
    counted: dict[str, Particular] = {}
    for sentence in sentences:
        for mention in sentence.of("number"):
            name = mention.label.name
            if name in facts or not wanted(sentence, mention) or sentence.stance(mention) != "stated":
                continue
            low, high = limits_of(name) or (0, 1e7)
            if not mention.amount or not low <= mention.amount[0] <= mention.amount[-1] <= high:
                continue
            fact = Particular(amount_of(mention), sentence.passage)
            if name not in HEADCOUNTS or counts_everyone(sentence, mention):
                facts.setdefault(name, fact)
            elif may_count_everyone(sentence, mention):
                counted.setdefault(name, fact)
    facts = counted | facts
    crew, passengers, everyone = (midpoint(facts[name].value) or 0 if name in facts else 0 for name in HEADCOUNTS)
    if everyone < crew + passengers:
        facts.pop("People on board", None)
    return facts


def _terms(account: Account, sentences: list[Sentence]) -> dict[str, Particular]:
    found: dict[str, dict[str, Passage]] = {}
    attributes, scene = account.lexicon.tables.term, account.scene
    for sentence in sentences + account.explained:
        for attribute in sentence.mentions:
            if attribute not in attributes or attribute in ("Cargo type", "Ship type"):
                continue
            if attribute == "Pollutant type" and not any(m.label.name == "leakage" for m in sentence.stated("harm")):
                continue
            if attribute == "Rescue measures" and sentence.markers("wanted"):
                continue
            if attribute == "Waters" and sentence not in scene:
                continue
            if sentence.passage.section != "cause" or attribute.startswith("Cause"):
                for mention in sentence.stated(attribute):
                    if not _is_forecast(sentence, mention):
                        found.setdefault(attribute, {}).setdefault(mention.label.name, sentence.passage)
    facts = {}
    for attribute, passages in found.items():
        if attribute in _SEVERAL and len(passages) > 1:
            first = next(iter(passages.values()))
            quotes = dict.fromkeys(
                p.text if p.page == first.page else f"{p.text} (page {p.page})" for p in passages.values()
            )
            facts[attribute] = Particular(list(passages), Passage(" … ".join(quotes), first.page))
        else:  # The lexicon lists the weather that matters most first.
            term = (
                min(passages, key=list(attributes[attribute]).index) if attribute == "Weather" else next(iter(passages))
            )
            facts[attribute] = Particular(term, passages[term])
    return facts


def _cargo(account: Account, sentences: list[Sentence], belongs: Belongs) -> dict[str, Particular]:
    types = account.options.vocabulary.attribute("accident", "Ship type")
    named = (mention.label.name for sentence in sentences for mention in sentence.of("Ship type"))
    tanker = types and any("Tanker" in types.lineage(name) for name in named)
    for sentence in sentences:
        for mention in sentence.stated("Cargo type"):
            laden = sentence.markers("laden", mention.start - _CARGO_REACH, mention.start)
            laden += [weight for weight in sentence.markers("weighed") if weight.end == mention.start]
            if mention.label.name == "Ballast":
                is_cargo = sentence.folded[mention.start : mention.end].strip() != "ballast"
            else:
                own_fuel = not tanker and any(map(mention.overlaps, sentence.markers("own_fuel")))
                is_cargo = bool(laden) and not own_fuel and not any(map(mention.overlaps, sentence.of("Ship type")))
            if is_cargo and belongs(sentence, mention):
                return {"Cargo type": Particular(mention.label.name, sentence.passage)}
    return {}
