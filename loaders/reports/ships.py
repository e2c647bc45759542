"""The ships that an account speaks of, which of them is its subject, and whose each fact is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from casegraph.graph.vocabulary import AttributeType
from casegraph.loaders.parsing.cells import is_unknown
from casegraph.loaders.parsing.terms import match_term
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.facts import Particular
from casegraph.loaders.reports.mentions import Mention, Sentence
from casegraph.loaders.reports.namings import Naming, namings_in

Role = Literal["involved", "struck", "helper", "reporter"]

_MOST_SHIPS = 20  # Any more are taken for helpers, which bounds the work on a list of ships.
_ANOTHER = re.compile(r"(?:\b(?:another|other|second) (?:[\w-]+ ){0,2}|另一?[艘条]?.{0,3})$")
_INDEFINITE = re.compile(r"(?:(?<!are )(?<!is )(?<!am )(?<!'re )(?<!was )\ban? (?:[\w,-]+ ){0,3}|一[艘条].{0,4})$")
_ARTICLE = re.compile(r"\b(?:an?|the) $")
# Between a fact and the ship that follows it: "a 500 GT stern trawler", "five crew of the trawler".
_DESCRIBES = re.compile(r"(?:(?!(?:and|with|by|to|in|near|when|while|after)\b)[a-z-]+ ){0,2}|的")
_BELONGS_TO = re.compile(r"(?:of|on|from|aboard|on ?board) (?:the |an? )?(?:[a-z-]+ )?")
# Between a ship and a fact that stays with it, though the sentence is about another.
_APPOSITION = re.compile(
    r"[\"']? ?\([^)]*$|,? ?(?:which|whose|of|with|carrying|an?)\b(?!.*\b(?:and (?:the|she)|but)\b)"
)
_PRONOUN = re.compile(r"(?:she|her|it|its|the (?:vessel|ship|boat))\b|该[船轮]")
_SPEAKER = re.compile(r"(?:we|our|my|i)\b|我|本船")


@dataclass(eq=False)
class Ship:
    role: Role = "involved"
    type: Particular | None = None
    name: Particular | None = None
    times_named: int = 0


class Reference(NamedTuple):
    naming: Naming
    ship: Ship
    is_object: bool
    """The sentence goes on about another ship, as after "collided with a trawler" or "rescued by a tug"."""


@dataclass
class Ships:
    all: list[Ship] = field(default_factory=list)
    references: dict[Sentence, list[Reference]] = field(default_factory=dict)
    topics: dict[Sentence, Ship] = field(default_factory=dict)
    """The ship that a sentence is about without naming it."""
    subject: Ship = field(default_factory=Ship)
    other: Ship | None = None
    """The one that the subject collided with."""

    def owner(self, sentence: Sentence, mention: Mention) -> Ship:
        """The ship of which something is said."""
        return self.named_owner(sentence, mention) or self.subject

    def named_owner(self, sentence: Sentence, mention: Mention) -> Ship | None:
        references, folded = self.references.get(sentence, []), sentence.folded
        before = [reference for reference in references if reference.naming.start <= mention.start]
        if following := next((r for r in references if r.naming.start > mention.start), None):
            between = folded[mention.end : following.naming.start]
            leads = not before or _ARTICLE.search(folded, 0, mention.start)
            if (leads and _DESCRIBES.fullmatch(between)) or _BELONGS_TO.fullmatch(between):
                if mention.label.family != "harm" or between:
                    return following.ship
            elif mention.label.name == "sinking" and following.is_object and between in ("a ", "an ", "the "):
                return following.ship
        for naming, ship, is_object in reversed(before):
            between = folded[naming.end : mention.start]
            is_particular = mention.label.name in ("Gross tonnage", "Length", "Year built") and len(between) < 3
            if not is_object or is_particular or _APPOSITION.match(between):
                return ship
        return self.topics.get(sentence)


def ships_in(account: Account) -> Ships:
    """A report is about the first ship that it names; a first report about the one in most distress."""
    types = account.options.vocabulary.attribute("accident", "Ship type")
    ships = Ships()
    _from_tables(account, ships, types)
    # A ship first named long after the event came to help.
    last = account.told[account.opening].passage.number + 1 if account.told else 0
    topic: Ship | None = None
    for sentence in account.told:
        if sentence.passage.label in ("Ship name", "Ship type"):
            continue
        late = not account.lexicon.first_report and not sentence.passage.label and sentence.passage.number > last
        references: list[Reference] = []
        for naming in namings_in(sentence, [str(ship.name.value) for ship in ships.all if ship.name]):
            role = _role(sentence, naming, references)
            ship = _known(ships, sentence, naming, role, references, types, account.lexicon.first_report)
            if not ship:
                ship = Ship("helper" if late and role == "involved" else role)
                ships.all += [ship] if len(ships.all) < _MOST_SHIPS else []
            if not late or (not ship.times_named and ship.role != "involved") or (naming.name and ship.name):
                _learn(ship, sentence, naming, types)
            references.append(Reference(naming, ship, role == "struck" or "helper" in (role, ship.role)))
        if references:
            ships.references[sentence] = references
        if topic and _PRONOUN.match(sentence.folded) and not (references and references[0].naming.start < 5):
            ships.topics.setdefault(sentence, topic)
        elif ships.all and ships.all[0].role == "reporter" and _SPEAKER.match(sentence.folded):
            ships.topics[sentence] = ships.all[0]
        elif references:
            topic = next((r.ship for r in reversed(references) if not r.is_object), None)
        else:
            topic = None
    _choose(account, ships)
    return ships


def _from_tables(account: Account, ships: Ships, types: AttributeType | None) -> None:
    """A table of particulars has a column, or a part, for each ship."""
    columns: dict[int, Ship] = {}
    for sentence in account.told:
        passage, column = sentence.passage, getattr(sentence.passage, "ship", None)
        if column is None and passage.label not in ("Ship name", "Ship type"):
            continue
        ship = ships.topics[sentence] = columns.setdefault(column or 0, Ship("struck" if column else "involved"))
        if passage.label == "Ship type" and types and (kind := match_term(types, passage.stated_value)):
            ship.type = ship.type or Particular(kind, passage)
        elif passage.label == "Ship name":
            name = re.split(r"[ ,，;；]+\S+[:：]", passage.stated_value)[0].strip('"“”;；')[:100]
            if name and not is_unknown(name) and not name.islower():
                ship.name = ship.name or Particular(name, passage)
    ships.all += [columns[column] for column in sorted(columns)]


def _role(sentence: Sentence, naming: Naming, earlier: list[Reference]) -> Role:
    start, end = naming.start, naming.end
    previous = earlier[-1].naming.end if earlier else 0
    if any(event.label.name.endswith("collision") for event in sentence.of("event")):
        against = sentence.markers("against")
        if any(previous <= marker.end and 0 <= start - marker.end < 30 for marker in against):
            return "struck"
    # In "ferry capsized, 40 rescued" the ferry is no helper, nor is the boat in "patrol boat aground".
    own_event = min((event.start for event in sentence.of("event") if event.start >= start), default=end + 60)
    stricken = len(sentence.folded[end:own_event].split()) < 3 and own_event < end + 20
    if any(
        previous <= marker.end and start - marker.end < 25 for marker in sentence.markers("helped_by", 0, start + 1)
    ):
        return "helper"
    if stricken and not sentence.markers("reports", end, own_event):
        return "involved"
    beside = (sentence.folded[marker.end : start] for marker in sentence.markers("bystander", previous, start + 1))
    if any(len(between) < 16 and "," not in between for between in beside):
        return "helper"
    if sentence.markers("helping", end, min(end + 30, own_event)):
        return "helper"
    return (
        "reporter"
        if sentence.markers("reports", end, end + 12) or (sentence.markers("relay", 0, start) and not earlier)
        else "involved"
    )


def _known(
    ships: Ships,
    sentence: Sentence,
    naming: Naming,
    role: Role,
    earlier: list[Reference],
    types: AttributeType | None,
    first_report: bool,
) -> Ship | None:
    """The ship already spoken of that is meant, if any is."""
    if naming.name:
        for ship in ships.all:
            if ship.name and _same_name(str(ship.name.value), naming.name):
                return ship
    before = sentence.folded[max(0, naming.start - 40) : naming.start]
    indefinite = _INDEFINITE.search(before)
    if _ANOTHER.search(before):
        return next(
            (ship for ship in ships.all if ship.role == "struck" and not naming.name and "the " in before), None
        )
    here = [reference.ship for reference in earlier]

    def may_be(ship: Ship) -> bool:
        if naming.name and ship.name:
            return False
        if role == "struck":
            return ship not in here and (bool(here) or ship.role == "struck")
        if role == "helper" or (indefinite and first_report) or (naming.name and ship in here):
            return role == "helper" and not indefinite and not naming.name and bool(ship.type)
        return not (ship.role == "reporter" and naming.name) and not (ship.role == "helper" and naming.name)

    candidates = list(filter(may_be, ships.all))
    if not naming.type:
        return next((ship for ship in candidates if ship.role == ("struck" if role == "struck" else "involved")), None)
    exact = (ship for ship in candidates if ship.type and ship.type.value == naming.type)
    akin = (ship for ship in candidates if ship.type and _akin(types, str(ship.type.value), naming.type))
    untyped = (
        ship
        for ship in candidates
        if not ship.type and ship not in here and ship.role == ("struck" if role == "struck" else "involved")
    )
    return next(exact, None) or next(akin, None) or next(untyped, None)


def _same_name(first: str, second: str) -> bool:
    first, second = sorted((first.casefold(), second.casefold()), key=len)
    return first == second or (second.startswith(f"{first} ") and not second[-1].isdigit())


def _akin(types: AttributeType | None, first: str, second: str) -> bool:
    return bool(types and (first in types.lineage(second) or second in types.lineage(first)))


def _learn(ship: Ship, sentence: Sentence, naming: Naming, types: AttributeType | None) -> None:
    """The first type named, or a narrower one named soon after: "the tanker ... a chemical tanker"."""
    if naming.name and not ship.name:
        ship.name = Particular(naming.name, sentence.passage)
    if naming.type:
        ship.times_named += 1
        narrower = ship.type and types and ship.type.value in types.lineage(naming.type)[1:]
        if not ship.type or (narrower and ship.times_named <= 3):
            ship.type = Particular(naming.type, sentence.passage)


def _choose(account: Account, ships: Ships) -> None:
    involved = [ship for ship in ships.all if ship.role != "helper"]
    if account.lexicon.first_report:
        distress = dict.fromkeys(involved, 0)
        for ship, gravity in _misfortunes(account, ships):
            if ship in distress:
                distress[ship] = max(distress[ship], gravity)
        unnamed = any(True for s in account.told for m in s.stated("event") if not ships.named_owner(s, m))
        first = next((ship for ship in involved if ship.role == "involved"), None)
        if first and unnamed:  # What befell no ship by name befell the one that the message is about.
            distress[first] = max(distress[first], *(g for ship, g in _misfortunes(account, ships) if not ship))
        order = {"involved": 0, "reporter": 1, "struck": 2}
        ships.subject = min(involved, key=lambda ship: (-distress[ship], order[ship.role]), default=ships.subject)
    else:
        # A title may name two ships in either order, but it passes over those that only came by.
        titled = [r.ship for s, named in ships.references.items() if s.passage.section == "title" for r in named]
        own = [ship for ship in involved if ship.role != "struck"]
        ships.subject = min(
            own,
            key=lambda ship: not (ship.name and ship in titled) and not (ship.type and ship.type.passage.label),
            default=ships.subject,
        )
    others = [ship for ship in involved if ship is not ships.subject]
    struck = [ship for ship in others if ship.role == "struck"]
    if ships.subject.role == "struck" or not struck:
        in_collision = [
            reference.ship
            for sentence, references in ships.references.items()
            if any(event.label.name.endswith("collision") for event in sentence.stated("event"))
            for reference in references
        ]
        struck = [ship for ship in others if ship in in_collision and ship.role != "reporter"]
    ships.other = next(iter(struck), None)


def _misfortunes(account: Account, ships: Ships) -> Iterator[tuple[Ship | None, int]]:
    events = account.lexicon.tables.event
    for sentence in account.told:
        for mention in sentence.stated("event"):
            yield ships.named_owner(sentence, mention), events[mention.label.name].gravity
        for mention in sentence.stated("harm"):
            yield ships.named_owner(sentence, mention), 1
