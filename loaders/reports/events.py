"""What happened to the ship, and in which order."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.layout import Passage
from casegraph.loaders.reports.lexicon import Event
from casegraph.loaders.reports.mentions import Mention, Sentence

_LAST = "total loss"  # Nothing follows it.


class Happening(NamedTuple):
    event: Event
    passage: Passage


def events_in(account: Account, anyone_harmed: bool) -> tuple[list[Happening], dict[str, Passage]]:
    """One happening for each scenario or kind of event, earliest first, and the scenarios that are denied."""
    known = account.lexicon.tables.event
    first: dict[str, Passage] = {}
    denied: dict[str, Passage] = {}
    earlier_later: list[tuple[str, str]] = []
    # A table lists the damage in no order, so the prose is heard first.
    for sentence in sorted(account.told, key=lambda sentence: bool(sentence.passage.label)):
        stated = []
        for mention in sentence.of("event"):
            name, stance = mention.label.name, sentence.stance(mention)
            event = known[name]
            if stance == "denied" and event.scenario:
                denied.setdefault(event.scenario, sentence.passage)
            elif (
                stance == "stated"
                and (anyone_harmed or not event.needs_harm)
                and first.keys().isdisjoint(event.yields_to)
            ):
                first.setdefault(name, sentence.passage)
                stated.append(mention)
        if stated[1:]:
            earlier_later += [(known[a].outcome, known[b].outcome) for a, b in _told_backwards(sentence, stated)]

    happenings: dict[str, Happening] = {}
    for name, passage in first.items():
        happenings.setdefault(known[name].outcome, Happening(known[name], passage))
    usual = [
        (known[name].outcome, known[later].outcome)
        for name in first
        for later in (*known[name].precedes, _LAST)
        if later in first and later != name
    ]
    order = _ordered(list(happenings), earlier_later + [pair for pair in usual if pair[::-1] not in earlier_later])
    return [happenings[outcome] for outcome in order], {s: p for s, p in denied.items() if s not in happenings}


def _told_backwards(sentence: Sentence, stated: list[Mention]) -> Iterator[tuple[str, str]]:
    """Each cause with its effect, in "burnt and sank after a collision" and "before sinking she had burnt"."""
    for marker in sentence.markers("because"):
        later = [mention for mention in stated if mention.start >= marker.end - 4 and mention.end > marker.end]
        # The cause runs to the end of its clause: in "sank after a collision, and oil caught fire" the fire is none.
        causes = [
            m for m in later[:2] if m is later[0] or sentence.folded[later[0].end : m.start] in ("and ", "and a ")
        ]
        clause = sentence.folded.rfind(";", 0, marker.start)
        effects = [mention for mention in stated if clause < mention.start and mention.end <= marker.start]
        if (causes and not re.search(r"[,;]| and ", sentence.folded[marker.end : causes[0].start][-25:])) or len(
            effects
        ) == 1:
            yield from ((cause.label.name, effect.label.name) for cause in causes for effect in effects[-3:])
    for marker in sentence.markers("before", 0, stated[0].start):
        if stated[0].start - marker.end < 25:
            yield from ((cause.label.name, stated[0].label.name) for cause in stated[1:])


def _ordered(mentioned: list[str], earlier_later: list[tuple[str, str]]) -> list[str]:
    """In order of first mention, except that each scenario comes after those known to be earlier."""
    order: list[str] = []
    seen: set[str] = set()

    def place(scenario: str) -> None:
        if scenario not in seen:
            seen.add(scenario)
            for other in mentioned:
                if (other, scenario) in earlier_later:
                    place(other)
            order.append(scenario)

    for scenario in mentioned:
        place(scenario)
    return order
