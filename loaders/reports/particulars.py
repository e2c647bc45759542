"""What identifies a ship, where the accident happened, and the storm that she met."""

import re
from collections.abc import Iterator

from casegraph.graph.geography.countries import country_code
from casegraph.graph.model.case import Position
from casegraph.loaders.parsing.cells import is_unknown
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.facts import Particular
from casegraph.loaders.reports.flags import countries_in, flags_in
from casegraph.loaders.reports.mentions import Mention, Sentence
from casegraph.loaders.reports.namings import NAME, QUOTED, WORD, proper_name
from casegraph.loaders.reports.passages import Passage
from casegraph.loaders.reports.phrase_index import Label
from casegraph.loaders.reports.positions import positions_in
from casegraph.loaders.reports.ships import Ship, Ships

_PLACE = pattern(
    rf"\b(?:(?:off|near|[\d.]{{1,6}} (?:nautical )?(?:miles|nm|km) (?:[\w-]+ )?(?:of|from|off))"
    rf" (?:the )?(?:(?:coast|port|island) of )?{NAME}(?: coast|, {NAME})?"
    rf"|(?:in|at|on) (?:the )?(?:(?:[Pp]ort|Gulf|Bay|Straits?|Sea|Lake|River) (?:of )?{NAME}"
    rf"|(?:{WORD} ){{1,3}}(?:Sea|Ocean|Straits?|Channel|River|Bay|Harbou?r|Sound|Canal|Gulf|[Aa]nchorage|[Pp]ort)\b))"
    r"|(?<=[在至于])[^，。；、,在至于]{2,25}(?:海域|水域|锚地|航道|海峡|港|码头)"
)
_STORM = pattern(
    rf"(?i:typhoon|hurricane|cyclone|tropical storm) (?:{QUOTED}|([A-Z][A-Za-z]+(?:-[A-Za-z]+)?))"
    rf"|(?:台风|飓风|热带风暴) ?{QUOTED}"
    rf"|{QUOTED}台风"
)
_ROUTE = pattern("^[由从自]|[开驶发]往|前往")
_ROUTE_GOES_ON = pattern("的?(?:航次|途中|航线)")
_HAS_WORDS = pattern("[a-zA-Z]{5}|[一-鿿]{3}|^\\D+$")
_PARTICULARS = pattern(r" ?\([^()]*|(?: ?/[^/.]*)+")
_IMO = pattern(r"\bimo[ a-z.:#编号]{0,10}(\d{7})\b", re.ASCII)


def identity_of(ship: Ship, ships: Ships, account: Account) -> dict[str, Particular]:
    """A ship's type, name, flag and IMO number."""
    facts = {name: fact for name, fact in (("Ship type", ship.type), ("Ship name", ship.name)) if fact}
    for sentence in account.told:
        passage = sentence.passage
        if (
            passage.label == "Flag"
            and ships.owner(sentence, _at(0, 0)) is ship
            and not is_unknown(passage.stated_value)
        ):
            facts.setdefault("Flag", Particular(country_code(passage.stated_value) or passage.stated_value, passage))
        for start, end, code in () if passage.label == "Flag" else flags_of(sentence, ships):
            if ships.owner(sentence, _at(start, end + 1)) is ship:
                facts.setdefault("Flag", Particular(code, passage))
        for number in _IMO.finditer(sentence.folded) if "imo" in sentence.folded else ():
            if ships.owner(sentence, _at(*number.span())) is ship:
                facts.setdefault("IMO number", Particular(number[1], passage))
    return facts


def flags_of(sentence: Sentence, ships: Ships) -> Iterator[tuple[int, int, str]]:
    """In a first report, a country among the particulars that follow a ship's name is her flag too."""
    yield from flags_in(sentence.folded)
    for naming, _, _ in ships.references.get(sentence, []) if sentence.lexicon.first_report else ():
        if naming.name and (at := sentence.passage.text.find(naming.name, naming.start)) >= 0:
            listed = _PARTICULARS.match(sentence.folded, at + len(naming.name))
            yield from countries_in(sentence.folded, *listed.span()) if listed else ()


def _at(start: int, end: int) -> Mention:
    return Mention(start, end, Label("identity", ""), [])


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
            for match in _PLACE.finditer(sentence.cased):
                if not _ROUTE.search(match[0]) and not _ROUTE_GOES_ON.match(sentence.cased, match.end()):
                    place = passage.text[match.start() : match.end()]
                    return Particular(re.sub("^(?:in|at|on) (?:the )?", "", place), passage)
    return None


def position_in(account: Account) -> tuple[Position, Passage] | None:
    """Positions before the accident's are the voyage's. In a relayed call, "my position" is the relaying ship's."""
    first_report = account.lexicon.first_report
    relayed = first_report and any(sentence.markers("relay") for sentence in account.told)
    found = (
        (relayed and bool(sentence.markers("own_position", start - 25, start)), position, sentence.passage)
        for sentence in (account.told if first_report else account.scene + account.told[account.opening + 1 :])
        for start, _, position in positions_in(sentence.folded)
    )
    best = min(found, key=lambda entry: entry[0], default=None) if relayed else next(found, None)
    return best[1:] if best else None


def storm_in(account: Account, unless_over: bool = False) -> Particular | None:
    """The first that is named; or `unless_over`, the first that the words beside it do not put in the past."""
    for sentence in account.told + account.explained:
        for match in _STORM.finditer(sentence.cased) if sentence.markers("storm") else ():
            over = unless_over and any(marker.overlaps(_at(*match.span())) for marker in sentence.markers("storm_over"))
            if not over and (named := proper_name(sentence, match)):
                return Particular(named.name or "", sentence.passage)
    return None
