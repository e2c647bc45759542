"""What happened to the ship, and in which order."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.lexicon_tables import Event
from casegraph.loaders.reports.mentions import Mention, Sentence
from casegraph.loaders.reports.passages import Passage

_AND = pattern(r"(?:(?:, |and |、|并|和)(?:[a-z]+ ){0,2})?")
_LONGEST_SUBJECT = 25  # Characters, as in "before the trawler sank".
_LAST = "total loss"  # Nothing follows it.


class Happening(NamedTuple):
    event: Event
    passage: Passage


def events_in(account: Account, anyone_harmed: bool) -> tuple[list[Happening], dict[str, Passage]]:
    """One happening for each scenario or kind of event, earliest first, and the scenarios that are denied."""
    known = account.lexicon.tables.event
    first: dict[str, Passage] = {}
    certain: set[str] = set()
    denied: dict[str, Passage] = {}
    earlier_later: list[tuple[str, str]] = []
    # A table lists the damage in no order, so the prose is heard first.
    for sentence in sorted(account.told, key=lambda sentence: bool(sentence.passage.label)):
        stated: list[Mention] = []
        latest = next(reversed(first), None)
        for mention in sentence.of("event"):
            name, stance = mention.label.name, sentence.stance(mention)
            event = known[name]
            if stance == "denied" and event.scenario and not event.tentative:
                denied.setdefault(event.scenario, sentence.passage)
            elif (
                stance == "stated"
                and (anyone_harmed or not event.needs_harm)
                and first.keys().isdisjoint(event.yields_to)
            ):
                first.setdefault(name, sentence.passage)
                stated.append(mention)
                if not (event.tentative or sentence.markers("alleged", 0, mention.end)):
                    certain.add(name)
        if stated and latest and sentence.markers("earlier", 0, stated[0].end):
            earlier_later.append((known[stated[0].label.name].outcome, known[latest].outcome))
        if stated[1:]:
            earlier_later += [(known[a].outcome, known[b].outcome) for a, b in _told_backwards(sentence, stated)]

    first = {name: told for name, told in first.items() if name in certain or known[name].scenario not in denied}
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
        effects = _joined(sentence, [mention for mention in reversed(stated) if mention.end <= marker.start])
        causes = _joined(sentence, [mention for mention in stated if mention.start >= marker.end])
        yield from ((cause.label.name, effect.label.name) for cause in causes for effect in effects)
    for marker in sentence.markers("before", 0, stated[0].start):
        if stated[0].start - marker.end < _LONGEST_SUBJECT:
            yield from ((cause.label.name, stated[0].label.name) for cause in stated[1:])


def _joined(sentence: Sentence, mentions: list[Mention]) -> list[Mention]:
    """The first, and those that only an "and" parts from it."""
    for count, (near, far) in enumerate(pairwise(mentions), 1):
        if not _AND.fullmatch(sentence.folded, min(near.end, far.end), max(near.start, far.start)):
            return mentions[:count]
    return mentions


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
