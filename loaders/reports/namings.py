"""Where one sentence speaks of a ship: by her type, her name or both. Names are told from other words by capitals."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.flags import country_in
from casegraph.loaders.reports.mentions import Sentence
from casegraph.loaders.reports.passages import fold_prose

WORD = r"(?!N[Oo]\b)(?:[a-z]-)?[A-Z][\w'’-]{0,30}+(?!/)"
NAME = (
    rf"{WORD}(?: (?:(?:of|de|la|van) (?:the )?)?{WORD}| N[Oo]\. ?\d+| \d{{5}}\b(?! ?[GgDdTtMm])"
    r"| \d{1,3}\b(?! ?[A-Z:.,/°]?\d| [A-Z]|°| (?:crew|pax|pass|pe[or]|m\b|on ?board))){0,4}"
)
QUOTED = r"[\"“‘'「『]([^\"“”‘’'「」『』]{2,40})[\"”’'」』]"
_NAME_AFTER = pattern(rf",? ?(?:named |called |the )?(?:[MF][./]?[VTS]\.? )?(?:{QUOTED}[轮号]{{0,2}}|({NAME}))")
_NAME_BEFORE = pattern(
    rf"{QUOTED} ?[轮号]?$|({NAME})(?:, an? (?:[\w,-]+ ){{0,4}}| \(| (?:is|was) an? (?:[\w,-]+ ){{0,4}})$"
)
_NAME_FIRST = pattern(rf"(?:(?i:mayday|pan|this is)[ ,-]++)*+({NAME})[ ,/-]+")
_BEFORE_A_NAME = r"[MF][./]?[VTS]|M\.?F\.?V|[mf]/[vt]|[Vv]essel|[Ss]hip|[Bb]oat|MOTOR VESSEL|VESSEL(?= ?[\"“‘'])"
_DESIGNATED = pattern(rf"(?=[MFVSBmfvsb])\b(?:{_BEFORE_A_NAME})\b\.? ?(?:{QUOTED}|({NAME}))")
_DESIGNATED_IN_CHINESE = pattern(rf"{QUOTED} ?[轮船号]")
_DESIGNATOR = pattern(r"^,? ?(?:[MF][./]?|M\.?F\.?)[VTS]\b", re.IGNORECASE)
_BESIDE_A_NAME = pattern(r"\"? ?[(,/] ?([a-z][a-z -]{2,30}?) ?[,)/]")
_ALPHANUMERIC = pattern("[a-z0-9]")
_PARTICIPLE = pattern(r"[a-z]{3,}(?:ed|ing)|aground|ablaze|afire|adrift|s[au]nk|sinks|overboard")
# What may stand between two words for the same ship: "MV Alba (bulker", "Alba, a 500 GT trawler".
_SAME_SHIP = pattern(
    r"(?: ?\([^()]*\))?[ ,/(:-]*+(?:\w+\) ?)?(?:(?:is |was )?an? (?:[\w.,-]+ ){0,7}|[系为是]一?艘?"
    r"|[\d,.]+ ?[a-z]+,? |[a-z]+ flag(?:ged)?,? )?"
)
_OF_A_TYPE = pattern(r"[ (-]*(?:(?:passenger|cargo|freight|motor|ship|vessel|boat|type) )*")
_TYPED_DESIGNATOR = pattern(r"\b(?:m/?[vty]|m?f/?v|s/[vy])\b\.?(?<!\d ..)", re.ASCII)
_PLAIN_WORD = pattern(r" ([a-z]+(?:'s)?)(?![\w/'-])")
_WITHOUT_CAPITALS = pattern(r"(?:Mayday|Pan|(?![A-Z]))(?:[^A-Z]|[A-Z](?![a-z]))*+")
_NO_NOUN = pattern(r"[a-z]{3,}(?:ed|ing|ly|bound|wards?|where)")
_INTRODUCED = pattern(r"[\"”’'」』(轮号] ?$|(?:,| is| was) an? ")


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
        if namings and naming.end <= namings[-1].end and (name := namings[-1].name):
            if not name.isascii() and not namings[-1].type:  # A Chinese fishing boat's name says that she is one.
                namings[-1] = namings[-1]._replace(type=naming.type)
        elif namings and (joined := _joined(sentence, namings[-1], naming)):
            namings[-1] = joined
        else:
            namings.append(naming)
    namings = [_with_bare_type(sentence, naming) if naming.name else naming for naming in namings]
    for naming in namings:
        if naming.name and (start := sentence.passage.text.find(naming.name, naming.start)) >= 0:
            sentence.forget(start, start + len(naming.name))
    return namings


def _with_bare_type(sentence: Sentence, naming: Naming) -> Naming:
    """Beside a name, "container" or "fishing" is a type by itself: "MV Alba (container, 9,000 GT)"."""
    types = sentence.lexicon.vocabulary.attribute("accident", "Ship type")
    beside = _BESIDE_A_NAME.match(sentence.folded, naming.end)
    term = (types.term(beside[1]) or types.term(f"{beside[1]} tanker")) if types and beside else None
    if not (term and beside) or (naming.type and not is_kind_of(sentence, term.name, naming.type)):
        return naming
    return naming._replace(type=term.name, end=beside.end(1))


def _found(sentence: Sentence, known_names: list[str]) -> Iterator[Naming]:
    text = sentence.cased
    for mention in sentence.of("Ship type") + sentence.markers("a_ship"):
        kind = mention.label.name if mention.label.family == "Ship type" else None
        start, end = mention.start, mention.start + len(text[mention.start : mention.end].rstrip(" -"))
        if named := proper_name(sentence, _NAME_AFTER.match(text, end)):
            yield Naming(start, named.end, kind, named.name)
        elif named := _uncapitalised(sentence, start, end, is_sure=sentence.folded.endswith("this is ", 0, start)):
            yield named._replace(type=kind)
        elif (sentence.lexicon.first_report and (named := _heading_name(sentence, start))) or (
            _INTRODUCED.search(text, *(window := (max(0, start - 80), start)))
            and (named := proper_name(sentence, _NAME_BEFORE.search(text, *window), whole=True))
        ):
            yield Naming(named.start, end, kind, named.name)
        else:
            yield Naming(start, end, kind)
    for match in [*_DESIGNATED.finditer(text), *(() if text.isascii() else _DESIGNATED_IN_CHINESE.finditer(text))]:
        if named := proper_name(sentence, match):
            yield named
    for designator in _TYPED_DESIGNATOR.finditer(sentence.folded) if sentence.lexicon.first_report else ():
        yield from filter(None, [_uncapitalised(sentence, *designator.span(), is_sure=True)])
    for name in known_names:
        yield from _repeated(sentence, name)


def _heading_name(sentence: Sentence, start: int) -> Naming | None:
    """The name that opens a message, before the ship's type: "TORM LOTTE, tanker", "MAYDAY ANNA K CARGO SHIP"."""
    named = proper_name(sentence, _NAME_FIRST.fullmatch(sentence.cased, 0, start), whole=True)
    words = (named.name or "").lower().split() if named else []
    if (
        len(words) < 2
        or any(map(country_in, (*words, " ".join(words))))
        or words[-1] in sentence.lexicon.words("places")
    ):
        return None
    is_common = any(_ends_a_name(sentence, word, -1) for word in words) or all(map(sentence.lexicon.knows, words))
    return None if is_common else named


def _uncapitalised(sentence: Sentence, start: int, end: int, is_sure: bool) -> Naming | None:
    """The name that follows a ship's type, where the typist uses no capitals: "tug hector aground".

    Unless a name `is_sure` to follow, as after "mv", words that the lexicon knows make none.
    """
    lexicon, text = sentence.lexicon, sentence.passage.text
    if not lexicon.first_report or not (is_sure or _WITHOUT_CAPITALS.fullmatch(sentence.passage.evidence.quote)):
        return None
    words, at = [], end
    while (word := _PLAIN_WORD.match(text, at)) and not _ends_a_name(sentence, word[1], at + 1):
        words.append(word[1])
        at = word.end()
    while words and not is_sure and lexicon.knows(words[-1]):
        words.pop()
    name = " ".join(words)
    return Naming(start, end + 1 + len(name), name=name) if 0 < len(words) <= 3 else None


def _ends_a_name(sentence: Sentence, word: str, start: int) -> bool:
    lists = sentence.lexicon.words
    is_common = word in lists("not_names") or word in lists("common_words")
    is_verb = _NO_NOUN.fullmatch(word) and word not in lists("nouns_like_verbs")
    return bool(is_common or is_verb) or start in sentence.telling or _is_type(sentence, start)


def _repeated(sentence: Sentence, name: str) -> Iterator[Naming]:
    """A name that is known needs no word before it, and may have lost its capitals or, in Chinese, its spaces."""
    text, folded = sentence.passage.text, sentence.folded
    for spelling in {fold_prose(name), fold_prose(name if name.isascii() else name.replace(" ", ""))}:
        start = -1
        while len(name) > 1 and (start := folded.find(spelling, start + 1)) >= 0:
            end = start + len(spelling)
            is_whole = not _ALPHANUMERIC.search(folded[max(0, start - 1) : start] + folded[end : end + 1])
            if is_whole and not (name.isascii() and text[start:end].islower() and not name.islower()):
                yield Naming(start, end, name=text[start:end])


def _joined(sentence: Sentence, first: Naming, then: Naming) -> Naming | None:
    """The two as one, if they are of one ship."""
    between = sentence.folded[first.end : then.start]
    adjacent = _OF_A_TYPE.fullmatch(between)
    if not (adjacent or _SAME_SHIP.fullmatch(between)) or (first.name and then.name and first.end <= then.start):
        return None
    kind = then.type or first.type
    if first.type and then.type:
        if is_kind_of(sentence, first.type, then.type):
            kind = first.type
        elif not (adjacent or is_kind_of(sentence, then.type, first.type)):
            return None
    elif first.type and not first.name and not adjacent and between != ", ":
        return None
    return Naming(first.start, max(first.end, then.end), kind, first.name or then.name)


def is_kind_of(sentence: Sentence, narrow: str, broad: str) -> bool:
    """Whether one type of ship is the other, or falls under it."""
    types = sentence.lexicon.vocabulary.attribute("accident", "Ship type")
    return broad in (types.lineage(narrow) if types else [narrow])


def _is_type(sentence: Sentence, start: int) -> bool:
    return any(mention.start == start for mention in sentence.of("Ship type"))


def proper_name(sentence: Sentence, match: re.Match[str] | None, whole: bool = False) -> Naming | None:
    """The name in a match, up to the first word that is no part of one; or if it must be `whole`, none."""
    if not match or not match.lastindex:
        return None
    start, end = match.span(match.lastindex)
    written = sentence.passage.text[start:end]
    if start and match.string[start - 1] in "\"“‘'「『":
        name = _DESIGNATOR.sub("", written).strip(" .")
        return Naming(match.start(), match.end(), name=name) if name and not name[0].islower() else None
    words = re.sub("['’][sS]$", "", written).split()
    stops = sentence.lexicon.words("not_names")
    designated = _DESIGNATOR.match(match[0])
    follows_its_type = sentence.lexicon.first_report and not match[0].startswith(",")
    if sentence.is_shouted and not (designated or follows_its_type or whole):
        return None
    kept: list[str] = []
    at = start
    for word in words:
        lower = word.lower()
        if lower in stops or (not kept and (lower in ("a", "an", "of", "the") or _is_type(sentence, at))):
            break
        if _PARTICIPLE.fullmatch(lower) and (sentence.is_shouted or (word.isupper() and at in sentence.telling)):
            break
        # Where all is in capitals they tell nothing, so the name ends at the first word that says something.
        unmarked = sentence.is_shouted or (word.isupper() and not kept)
        if unmarked and (kept or not designated) and (at in sentence.telling or len(kept) == 3):
            break
        kept.append(word)
        at += len(word) + 1
    if sentence.is_shouted and not designated and len(kept) > 2 and all(map(sentence.lexicon.knows, kept)):
        return None  # As in "TANKER HATCH COVERS GONE".
    if not kept or (whole and len(kept) < len(words)):
        return None
    return Naming(match.start(), start + len(name := " ".join(kept)), name=name)
