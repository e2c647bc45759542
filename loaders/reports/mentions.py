"""What one sentence mentions, and whether it states, denies or only supposes each thing."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from casegraph.graph.errors import Problem
from casegraph.loaders.parsing.cells import AmbiguityError, DecimalMark
from casegraph.loaders.parsing.chinese import simplified
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.lexicon import Lexicon
from casegraph.loaders.reports.numerals import read_range
from casegraph.loaders.reports.passages import LONGEST_SENTENCE, Passage, fold_prose
from casegraph.loaders.reports.phrase_index import Found, Label, Phrase, Scan
from casegraph.loaders.reports.times import CLOCK, DATE

Stance: TypeAlias = Literal["stated", "denied", "unreal"]

_WORD = pattern(r"[a-z]+|\d+|[^\s\"'.()-]", re.ASCII)
_REPEATED_IN_FIGURES = pattern(r"(?<=[a-z] )\(\d{1,3}\)")  # As in "two (2) died".
_FIGURE = pattern("[0-9]")
_VERB = pattern(r"ed\b|\b(?:sank|sunk|ran|took|broke|aground)\b")
_NEW_CLAUSE = pattern(r"\b(?:was|were|is|are|[a-z]+ed)\b.*\b(?:and|but)\b")
# How many words a marker reaches over within a clause.
_REACH = {"denial": 5, "risk": 5, "nobody": 8, "supposition": 20}
_OF_STANCE = (*_REACH, "denial_after", "unreal_after")
_OWN_DENIAL = pattern(r"\b(?:no|not|nobody|never|cannot)\b|n't")
_CONDITION = pattern("if|unless|whether|如果|一旦|假如|若")
_SMALL_WORD = pattern(r"\b[a-z]{3}")
_TELLING = ("event", "harm", "number", "Weather")
_NEAREST_MARKERS = 8
_LONGEST_REACH = 100  # Characters.


class Mention(NamedTuple):
    start: int
    end: int
    label: Label
    amount: list[float]
    """A number or the two ends of a range; empty if the phrase has none."""

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(eq=False)
class Sentence:
    passage: Passage
    folded: str
    dates: list[str]
    mentions: dict[str, list[Mention]]
    """By family, from left to right."""
    lexicon: Lexicon
    scan: Scan
    decimal: DecimalMark | None
    matches: int = 0
    """How many phrases matched, which is what reading it cost."""
    ambiguities: list[Problem] = field(default_factory=list)
    _markers: dict[str, list[Mention]] = field(default_factory=dict)

    @cached_property
    def tells(self) -> bool:
        """Whether it states an event, or harm."""
        return any(self.stated("event")) or any(mention.label.name != "anyone" for mention in self.stated("harm"))

    @cached_property
    def cased(self) -> str:
        """Like `folded`, but with its capitals."""
        return simplified(self.passage.text)

    @cached_property
    def is_shouted(self) -> bool:
        """Whether capitals are too common in it to mark out names."""
        text = self.passage.text
        return not _SMALL_WORD.search(text) or sum(map(str.isupper, text)) > sum(map(str.islower, text))

    @cached_property
    def telling(self) -> set[int]:
        """Where each mention of an event, harm, a figure or the weather starts."""
        return {mention.start for family in _TELLING for mention in self.of(family)}

    def forget(self, start: int, end: int) -> None:
        """Drops what seemed to be mentioned in a stretch that turned out to be a name."""
        for family in _TELLING:
            if mentions := self.mentions.get(family):
                mentions[:] = [m for m in mentions if m.amount or not start <= m.start < m.end <= end + 1]

    def of(self, family: str) -> list[Mention]:
        return self.mentions.get(family, [])

    def markers(self, name: str, start: int = 0, end: int = LONGEST_SENTENCE) -> list[Mention]:
        """Those that start in a stretch of the sentence."""
        if (named := self._markers.get(name)) is None:
            found = self.scan.find(f"marker {name}")
            named = self._markers[name] = self.mentioned(found) if found else []
        return [marker for marker in named if start <= marker.start < end] if named else []

    def mentioned(self, found: Iterable[Found]) -> list[Mention]:
        """Matches with their numbers, but for those that an exception overlaps."""
        mentions = []
        for phrase, match in found:
            try:
                amount = _amount(phrase, match, self.lexicon, self.decimal) if match.lastindex else []
            except ValueError as error:
                amount = []
                if isinstance(error, AmbiguityError) and phrase.label.family in ("number", "harm", "typhoon"):
                    self.ambiguities.append(Problem(error.message, remedies=error.remedies))
            mentions.append(Mention(*match.span(), phrase.label, amount))
        self.matches += len(mentions)
        return without_exceptions(mentions)

    @cached_property
    def _of_stance(self) -> list[Mention]:
        return sorted(marker for name in _OF_STANCE for marker in self.markers(name))

    def _between(self, start: int, end: int) -> list[Mention]:
        markers = self._of_stance
        return markers and markers[bisect_left(markers, (start,)) : bisect_left(markers, (end,))]

    def stated(self, family: str) -> Iterator[Mention]:
        return (mention for mention in self.of(family) if self.stance(mention) == "stated")

    def stance(self, mention: Mention) -> Stance:
        stance: Stance = "denied" if mention.label.use == "denials" else "stated"
        for marker in self._between(mention.start - _LONGEST_REACH, mention.end + 1)[-_NEAREST_MARKERS:]:
            name = marker.label.name
            if marker.start == mention.end and name in ("denial_after", "unreal_after"):
                if name == "unreal_after":
                    return "unreal"
                stance = "denied"
            elif name in _REACH and marker.start < mention.start and self._reaches(marker, mention):
                # "No serious injuries" neither states nor denies that there were injuries.
                if name not in ("denial", "nobody") or self.markers("partial", marker.end, mention.start):
                    return "unreal"
                # "Not found" and "no power" have their own denial, which an earlier one does not undo.
                if not _OWN_DENIAL.search(self.folded, mention.start, mention.end):
                    stance = "denied"
        return stance

    def _reaches(self, marker: Mention, mention: Mention) -> bool:
        name = marker.label.name
        if self.markers("boundary", marker.end, mention.start):
            return False
        between = self.folded[marker.end : mention.start]
        words, lists = _WORD.findall(between), self.lexicon.words
        last_words = words[-1:] if mention.label.family == "event" else words[-3:]
        if not words or not lists("alternatives").isdisjoint(last_words):
            return True
        joins = [index for index, word in enumerate(words) if word in lists("joiners")]
        if not joins:
            # "Could not put out the fire" takes the fire for granted.
            return len(words) <= _REACH[name] and (name != "denial" or words[-1] not in lists("definite"))
        if words[-1] not in lists("joiners") and words[joins[-1] + 1] in lists("subjects"):
            return False
        if name == "supposition" and self.lexicon.first_report and "," in words:  # Its commas part whole statements.
            return bool(_CONDITION.match(self.folded, marker.start)) and words.count(",") == 1 and not mention.amount
        return name == "supposition" or self._continues_list(marker, mention, words, joins[-1])

    def _continues_list(self, marker: Mention, mention: Mention, words: list[str], join: int) -> bool:
        """Past a comma or "and" only a list goes on: "no injuries, fire or pollution", not "no injuries, ship sank"."""
        name, lists = marker.label.name, self.lexicon.words
        if not lists("verbs").isdisjoint(words[:join]):
            return False
        if mention.amount or _VERB.search(self.folded, mention.start, mention.end):
            # "No crew and shore workers injured" lists people, who share the verb.
            return name == "nobody" and mention.label.family == "harm" and join < len(words) - 1 and not mention.amount
        following = _WORD.findall(self.folded[mention.start : mention.end + 40].partition(" no ")[0])
        listed = words[join] != "," or not lists("alternatives").isdisjoint(following) or "and" in following
        if mention.label.family != "harm" and words[join] == "and":
            return name == "risk"
        if self.folded.endswith(("was ", "were "), 0, marker.start) and not {"was", "were"}.isdisjoint(following[:3]):
            return False  # "There were no injuries and pollution was seen" has two clauses.
        return listed and len(words) - join <= 4


def read_sentence(passage: Passage, lexicon: Lexicon, decimal: DecimalMark | None) -> Sentence:
    folded = fold_prose(simplified(passage.text))
    has_figures = _FIGURE.search(folded)
    dates = [date[0] for date in DATE.finditer(folded)] if has_figures else []
    # Dates and times are blanked, so that "at 0815 crew mustered" counts no crew.
    blanked = CLOCK.sub(_blank, DATE.sub(_blank, folded) if dates else folded) if has_figures else folded
    if "(" in blanked:
        blanked = _REPEATED_IN_FIGURES.sub(lambda match: " " * len(match[0]), blanked)
    sentence = Sentence(passage, folded, dates, {}, lexicon, lexicon.prose.scan(blanked), decimal)
    for mention in sentence.mentioned(_each_figure_once(sentence.scan.find("facts"))):
        sentence.mentions.setdefault(mention.label.family, []).append(mention)
    for family, members in sentence.mentions.items():
        if members[1:]:
            members[:] = _distinct(family, members, blanked)
    return sentence


def without_exceptions(found: list[Mention]) -> list[Mention]:
    exceptions = [mention for mention in found if mention.label.use == "unless"]
    if not exceptions:
        return found
    by_entry: dict[tuple[str, str], list[Mention]] = {}
    for exception in exceptions:
        by_entry.setdefault(exception.label[:2], []).append(exception)
    return [mention for mention in found if not any(map(mention.overlaps, by_entry.get(mention.label[:2], ())))]


def _distinct(family: str, members: list[Mention], folded: str) -> list[Mention]:
    """Where phrases for one thing overlap, one stands."""
    by_label: dict[Label, list[Mention]] = {}
    for mention in members:
        by_label.setdefault(mention.label, []).append(mention)
    kept = sorted(
        mention
        for alike in by_label.values()
        for mention in _longest(_within_clauses(alike, folded) if family == "harm" else alike)
    )
    return _longest(kept) if family in ("Ship type", "Cargo type", "Grade") else kept


def _each_figure_once(matches: Iterable[Found]) -> Iterator[Found]:
    """Terse prose runs counts together. "Hold 2 crew 21" has no crew of 2, and "186 pax 9 crew" no 9 passengers."""
    spent = counted = -1  # Where the last figure starts that closed a phrase, and the last phrase ends that one opened.
    for phrase, match in matches:
        label = phrase.label
        if match.lastindex and label.use == "phrases" and (label.family == "number" or label.name == "numbered"):
            figures = [match.span(group) for group, text in enumerate(match.groups(), 1) if text]
            if figures and figures[0][0] == match.start():
                if match.start() == spent:
                    continue
                counted = match.end()
            elif figures and match.start() < counted <= figures[0][0] and label.family == "number":
                continue
            elif figures and not match.string[figures[-1][1] : match.end()].strip():
                spent = figures[-1][0]
        yield phrase, match


def _blank(match: re.Match[str]) -> str:
    return "~" * len(match[0])


def _within_clauses(mentions: list[Mention], folded: str) -> list[Mention]:
    """In "one seaman was rescued and 12 were missing", the count is that of the last clause."""
    last_start = {mention.end: mention.start for mention in mentions if mention.amount}
    return [m for m in mentions if not _NEW_CLAUSE.search(folded, m.start, last_start.get(m.end, m.start))]


def _longest(mentions: list[Mention]) -> list[Mention]:
    """Of those that overlap, one with a number, or else the first and longest."""
    if len(mentions) == 1:
        return mentions
    kept: list[Mention] = []
    ranked = sorted(mentions, key=lambda m: (not m.amount, m.start, -m.end))
    for rank, mention in enumerate(ranked):
        if not any(map(mention.overlaps, ranked[:rank] if mention.amount else kept)):
            kept.append(mention)
    return sorted(kept)


def _amount(phrase: Phrase, match: re.Match[str], lexicon: Lexicon, decimal: DecimalMark | None) -> list[float]:
    found = [(reader, text) for reader, text in zip(phrase.readers, match.groups(), strict=True) if text is not None]
    table = found[0][0]
    if table and isinstance(table, str):
        factor = lexicon.tables.units[table][found[1][1]]
        amount = [round(end * factor, 4) for end in read_range(found[0][1], decimal)]
    else:
        amount = [sum(reader if isinstance(reader, int) else read_range(text, decimal)[0] for reader, text in found)]
    return amount if amount[-1] < 1e12 else []
