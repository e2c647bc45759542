"""Where one sentence speaks of a ship: by her type, her name or both. Names are told from other words by capitals."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from casegraph.loaders.reports.mentions import Sentence

WORD = r"(?!N[Oo]\b)(?:[a-z]-)?[A-Z][\w'’-]{0,30}+(?!/)"
NAME = (
    rf"{WORD}(?: (?:(?:of|de|la|van) (?:the )?)?{WORD}| No\. ?\d+"
    r"| \d{1,3}\b(?! ?[A-Z:.,/°]?\d| [A-Z]|°| (?:crew|pax|pass|pe[or]|m\b|on ?board))){0,4}"
)
QUOTED = r"[\"“‘'「『]([^\"“”‘’'「」『』]{2,40})[\"”’'」』]"
_NAME_AFTER = re.compile(rf",? ?(?:named |called |the )?(?:[MF][./]?[VTS]\.? )?(?:{QUOTED}[轮号]{{0,2}}|({NAME}))")
_NAME_BEFORE = re.compile(
    rf"{QUOTED} ?[轮号]?$|({NAME})(?:, an? (?:[\w,-]+ ){{0,4}}| \(| (?:is|was) an? (?:[\w,-]+ ){{0,4}})$"
)
_DESIGNATED = re.compile(
    rf"\b(?:[MF][./]?[VTS]|[mf]/[vt]|[Vv]essel|[Ss]hip|[Bb]oat|VESSEL)\b\.? ?(?:{QUOTED}|({NAME}))|{QUOTED} ?[轮船号]"
)
_DESIGNATOR = re.compile(r",? ?[MF][./]?[VTS]\b")
_PARTICIPLE = re.compile(r"[a-z]{3,}(?:ed|ing)|aground|ablaze|afire|adrift|s[au]nk|sinks|overboard")
# What may stand between two words for the same ship: "MV Alba (bulker", "Alba, a 500 GT trawler".
_SAME_SHIP = re.compile(r"[ ,/(:-]*+(?:(?:is |was )?an? (?:[\w.,-]+ ){0,4}|[系为是]一?艘?|[\d,.]+ ?[a-z]+,? )?")


class Naming(NamedTuple):
    start: int
    end: int
    type: str | None = None
    name: str | None = None


def namings_in(sentence: Sentence, known_names: list[str]) -> list[Naming]:
    """From left to right. What the sentence seemed to mention within a name is forgotten: "Sea Blaze" is no fire."""
    found = sorted(_found(sentence, known_names), key=lambda naming: (naming.start, -naming.end, not naming.type))
    namings: list[Naming] = []
    for naming in found:
        if namings and naming.end <= namings[-1].end and namings[-1].name:
            continue
        if namings and (joined := _joined(sentence, namings[-1], naming)):
            namings[-1] = joined
        else:
            namings.append(naming)
    for naming in namings:
        if naming.name and (start := sentence.passage.text.find(naming.name, naming.start)) >= 0:
            sentence.forget(start, start + len(naming.name))
    return namings


def _found(sentence: Sentence, known_names: list[str]) -> Iterator[Naming]:
    text = sentence.cased
    for mention in sentence.of("Ship type") + sentence.markers("a_ship"):
        kind = mention.label.name if mention.label.family == "Ship type" else None
        start, end = mention.start, mention.start + len(text[mention.start : mention.end].rstrip(" -"))
        if named := proper_name(sentence, _NAME_AFTER.match(text, end)):
            yield Naming(start, named.end, kind, named.name)
        elif named := proper_name(sentence, _NAME_BEFORE.search(text, max(0, start - 80), start), whole=True):
            yield Naming(named.start, end, kind, named.name)
        else:
            yield Naming(start, end, kind)
    for match in _DESIGNATED.finditer(text):
        if named := proper_name(sentence, match):
            yield named
    for name in known_names:
        if name.lower() in sentence.folded or not name.isascii():
            for match in _pattern(name).finditer(sentence.passage.text):
                if not match[0].islower():
                    yield Naming(*match.span(), name=match[0])


@lru_cache(maxsize=100)
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z\d])", re.IGNORECASE)


def _joined(sentence: Sentence, first: Naming, then: Naming) -> Naming | None:
    between = sentence.folded[first.end : then.start]
    if not _SAME_SHIP.fullmatch(between) or (first.name and then.name and first.end <= then.start):
        return None
    kind = first.type or then.type
    if first.type and then.type:
        types = sentence.lexicon.vocabulary.attribute("accident", "Ship type")
        if types and then.type in types.lineage(first.type):
            kind = first.type
        elif (types and first.type in types.lineage(then.type)) or not (
            between.strip(" -(") or (first.name and "(" not in between)
        ):
            kind = then.type
        else:
            return None
    elif first.type and not first.name and between.strip():
        return None
    return Naming(first.start, max(first.end, then.end), kind, first.name or then.name)


def proper_name(sentence: Sentence, match: re.Match[str] | None, whole: bool = False) -> Naming | None:
    """The name in a match, up to the first word that is no part of one; or if it must be `whole`, none."""
    if not match or not match.lastindex:
        return None
    start, end = match.span(match.lastindex)
    written = sentence.passage.text[start:end]
    if start and match.string[start - 1] in "\"“‘'「『":
        return Naming(match.start(), match.end(), name=written.strip()) if written.strip() else None
    words = re.sub("['’][sS]$", "", written).split()
    stops = sentence.lexicon.words("not_names")
    designated = _DESIGNATOR.match(match[0])
    kept: list[str] = []
    at = start
    for word in words:
        lower = word.lower()
        if lower in stops or (not kept and lower in ("a", "an", "of", "the")):
            break
        if _PARTICIPLE.fullmatch(lower) and (at in sentence.telling or sentence.is_shouted):
            break
        # Where all is in capitals they tell nothing, so the name ends at the first word that says something.
        unmarked = sentence.is_shouted or (word.isupper() and not kept)
        if unmarked and (kept or not designated) and (at in sentence.telling or len(kept) == 3):
            break
        kept.append(word)
        at += len(word) + 1
    if not kept or (whole and len(kept) < len(words)):
        return None
    return Naming(match.start(), start + len(name := " ".join(kept)), name=name)
