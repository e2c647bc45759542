"""Which ship it was and where, and the storm that it met. Names are told from other words by their capitals."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from casegraph.graph.model.case import Position
from casegraph.loaders.parsing.cells import is_unknown, parse_coordinate
from casegraph.loaders.parsing.terms import match_term
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.facts import Particular
from casegraph.loaders.reports.layout import Passage
from casegraph.loaders.reports.mentions import Mention, Sentence

_WORD = r"(?!N[Oo]\b)(?:[a-z]-)?[A-Z][\w'’-]{0,30}+"
_NAME = rf"{_WORD}(?: (?:(?:of|de|la|van) (?:the )?)?{_WORD}| No\. ?\d+| \d{{1,3}}\b(?! ?[A-Z:.,/]?\d| [A-Z])){{0,4}}"
_QUOTED = r"[\"“‘'「]([^\"“”‘’'「」]{2,40})[\"”’'」]"
_NAME_AFTER_TYPE = re.compile(rf",? ?(?:named |the )?(?:[MF][./]?[VTS]\.? )?(?:{_QUOTED}|({_NAME}))")
_NAMED_SHIP = re.compile(
    rf"\b(?:[MF][./]?[VTS]|[mf]/[vt]|[Vv]essel|[Ss]hip|[Bb]oat)\b\.? ?(?:{_QUOTED}|({_NAME}))"
    rf"|{_QUOTED} ?[轮船号]"
)
_PLACE = re.compile(
    rf"\b(?:(?:off|near|[\d.]{{1,6}} (?:nautical )?(?:miles|nm|km) (?:[\w-]+ )?(?:of|from|off))"
    rf" (?:the )?(?:(?:coast|port|island) of )?{_NAME}(?: coast|, {_NAME})?"
    rf"|(?:in|at|on) (?:the )?(?:(?:[Pp]ort|Gulf|Bay|Straits?|Sea|Lake|River) (?:of )?{_NAME}"
    rf"|(?:{_WORD} ){{1,3}}(?:Sea|Ocean|Straits?|Channel|River|Bay|Harbou?r|Sound|Canal|Gulf|[Aa]nchorage|[Pp]ort)\b))"
    r"|(?<=[在至于])[^，。；、,在至于]{2,25}(?:海域|水域|锚地|航道|海峡|港|码头)"
)
_ANGLE = r"\d{1,3}(?:\.\d+)? ?[°度 -] ?(?:\d\d?(?:[.,]\d+)? ?['分]? ?(?:\d\d?(?:\.\d+)? ?(?:\"|''|秒)? ?)?)?"
_POSITION = re.compile(
    rf"(?<![\d.])({_ANGLE}[ns])[ .,;/、-]{{0,3}}(?:and )?(?:long?(?:itude)?[.:]? ?)?({_ANGLE}[ew])(?![a-z])"
    rf"|([南北]纬{_ANGLE})[ ,、]?([东西]经{_ANGLE})"
)
_STORM = re.compile(
    rf"(?i:typhoon|hurricane|cyclone|tropical storm) (?:{_QUOTED}|([A-Z][A-Za-z]+(?:-[A-Za-z]+)?))"
    rf"|(?:台风|飓风|热带风暴) ?{_QUOTED}"
    rf"|{_QUOTED}台风"
)
_HAS_WORDS = re.compile("[a-zA-Z]{5}|[一-鿿]{3}|^\\D+$")
_IMO = re.compile(r"\bimo[ a-z.:#编号]{0,10}(\d{7})\b", re.ASCII)


def ships_in(account: Account) -> tuple[dict[str, Particular], dict[str, Particular]]:
    """What identifies the ship, and the one that it collided with."""
    named = [(sentence, mention) for sentence in account.told for mention in sentence.of("Ship type")]
    involved = [(sentence, mention) for sentence, mention in named if not _is_helping(sentence, mention)]
    struck = [(sentence, mention) for sentence, mention in involved if _is_struck(sentence, mention.start)]
    # Once the other ship is named, its type means that ship; and a ship first named long after the event came to help.
    other = (struck[0][0].passage.number, struck[0][1].start, struck[0][1].label) if struck else None
    last = account.told[account.opening].passage.number + 1 if involved else 0
    own = [
        (sentence, mention)
        for sentence, mention in involved
        if (sentence.passage.number <= last or sentence.passage.label)
        and not _is_struck(sentence, mention.start)
        and not (other and mention.label == other[2] and (sentence.passage.number, mention.start) > other[:2])
    ]
    ship: dict[str, Particular] = {}
    if ship_type := _ship_type(account, own):
        ship["Ship type"] = ship_type
    if name := _ship_name(account, own):
        ship["Ship name"] = name
    for sentence in account.fields("Flag")[:1]:
        if not is_unknown(flag := sentence.passage.stated_value):
            ship["Flag"] = Particular(flag, sentence.passage)
    for sentence in account.told:
        if "imo" in sentence.folded and (number := _IMO.search(sentence.folded)):
            ship.setdefault("IMO number", Particular(number[1], sentence.passage))
    return ship, {"Ship type": Particular(struck[0][1].label.name, struck[0][0].passage)} if struck else {}


def _is_helping(sentence: Sentence, mention: Mention) -> bool:
    before = sentence.markers("helped_by", 0, mention.start + 1)
    reach = mention.end + 30
    # In "ferry capsized, 40 rescued" the ferry is no helper.
    own_event = min((event.start for event in sentence.of("event") if event.start >= mention.end), default=reach)
    after = sentence.markers("helping", mention.end, min(reach, own_event))
    return bool(after) or any(mention.start - marker.end < 25 for marker in before)


def _is_struck(sentence: Sentence, start: int) -> bool:
    collides = any(event.label.name == "collision" for event in sentence.of("event"))
    return collides and any(0 <= start - marker.end < 30 for marker in sentence.markers("against"))


def _ship_type(account: Account, own: list[tuple[Sentence, Mention]]) -> Particular | None:
    """The first type named, or a narrower one named soon after: "the tanker ... a chemical tanker"."""
    types = account.options.vocabulary.attribute("accident", "Ship type")
    if not types:
        return None
    stated = [(match_term(types, s.passage.stated_value), s.passage) for s in account.fields("Ship type")[:1]]
    best: Particular | None = None
    for name, passage in stated + [(mention.label.name, sentence.passage) for sentence, mention in own[:3]]:
        if name and (not best or best.value in types.lineage(name)[1:]):
            best = Particular(name, passage)
    return best


def _proper_name(account: Account, match: re.Match[str] | None) -> str | None:
    """The name in a match, up to the first word that is no part of one."""
    if not match:
        return None
    written = next(filter(None, match.groups()))
    quoted = match.string[match.end() - 1] != written[-1]
    if not quoted and match.string.isupper():
        return None
    words = re.sub("['’]s$", "", written).split()
    stops = account.lexicon.words("not_names")
    if not quoted and words[0].lower() in ("a", "an", "of", "the"):
        return None
    kept = next((index for index, word in enumerate(words) if word.lower() in stops and not quoted), len(words))
    return " ".join(words[:kept]) or None


def _ship_name(account: Account, typed: list[tuple[Sentence, Mention]]) -> Particular | None:
    for sentence in account.fields("Ship name")[:1]:
        name = re.split(r"[ ,，;；]\S+[:：]", sentence.passage.stated_value)[0].strip('"“”')[:100]
        return None if is_unknown(name) or name.islower() else Particular(name, sentence.passage)

    def names() -> Iterator[tuple[str | None, Sentence, bool]]:
        for sentence in account.told[: account.opening + 1] + [s for s in account.told if s.passage.section == "title"]:
            text = sentence.passage.text
            matches = [_NAME_AFTER_TYPE.match(text, mention.end) for s, mention in typed[:20] if s is sentence]
            for match in sorted(filter(None, [*matches, *_NAMED_SHIP.finditer(text)]), key=re.Match.start):
                yield _proper_name(account, match), sentence, _is_struck(sentence, match.start())

    # A title may name two ships in either order, so the first mention says which is the other one.
    is_other: dict[str, bool] = {}
    found = [(name, s) for name, s, struck in names() if name and not is_other.setdefault(name.lower(), struck)]
    votes = Counter(name.lower() for name, sentence in found if sentence.passage.section == "title")
    best = max(found, key=lambda pair: bool(votes[pair[0].lower()]), default=None)
    return Particular(best[0], best[1].passage) if best else None


def place_in(account: Account) -> Particular | None:
    for sentence in account.scene:
        passage = sentence.passage
        if (
            passage.label == "place"
            and _HAS_WORDS.search(passage.stated_value)
            and not is_unknown(passage.stated_value)
        ):
            return Particular(passage.stated_value, passage)
        if not passage.text.isupper() or not passage.text.isascii():
            for match in _PLACE.finditer(passage.text):
                return Particular(re.sub("^(?:in|at|on) (?:the )?", "", match[0]), passage)
    return None


def position_in(account: Account) -> tuple[Position, Passage] | None:
    for sentence in account.scene + account.told[account.opening + 1 :]:
        if match := _POSITION.search(re.sub(r"'(\.\d+)", r"\1'", sentence.folded)):
            with suppress(ValueError):
                latitude, longitude = (
                    parse_coordinate(re.sub(" (?=[°'\"])", "", text)) for text in match.groups() if text
                )
                return Position(latitude=latitude, longitude=longitude), sentence.passage
    return None


def storm_in(account: Account) -> Particular | None:
    for sentence in account.told + account.explained:
        if sentence.markers("storm"):
            for match in _STORM.finditer(sentence.passage.text):
                if name := _proper_name(account, match):
                    return Particular(name, sentence.passage)
    return None
