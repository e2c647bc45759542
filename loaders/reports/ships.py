"""The ships that an account speaks of, which of them is its subject, and whose each fact is."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeAlias, get_args

from casegraph.loaders.parsing.cells import is_unknown
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.parsing.terms import accident_term
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.facts import Particular
from casegraph.loaders.reports.mentions import Mention, Sentence
from casegraph.loaders.reports.namings import Naming, is_kind_of, namings_in
from casegraph.loaders.reports.sitreps import ON_HELPERS

Role: TypeAlias = Literal["involved", "reporter", "struck", "helper"]
_ROLES = get_args(Role)  # Of ships in equal distress, the earlier is the subject.

_MOST_SHIPS = 20  # Any more are taken for helpers, which bounds the work on a list of ships.
_ANOTHER = pattern(r"(?:\b(?:another|other|second) (?:[\w-]+ ){0,2}|另一?[艘条]?.{0,3})$")
_INDEFINITE = pattern(r"(?:(?<!are )(?<!is )(?<!am )(?<!'re )(?<!was )\ban? (?:[\w,-]+ ){0,3}|一[艘条].{0,4})$")
_ARTICLE = pattern(r"\b(?:an?|the) $")
# Between a fact and the ship that follows it: "a 500 GT stern trawler", "five crew of the trawler".
_DESCRIBES = pattern(r"(?:(?!(?:and|with|by|to|in|near|when|while|after)\b)[a-z-]+ ){0,2}|的")
_ITS_OBJECT = pattern(r"(?:an?|the) (?:[a-z]+ )?|")
_BELONGS_TO = pattern(r"(?:of|on|from|aboard|on ?board) (?:the |an? )?(?:[a-z-]+ )?")
# Between a ship and a fact that stays with it, though the sentence is about another.
_APPOSITION = pattern(
    r"[\"']?(?: [a-z]+){0,2} ?\([^)]*$|,? ?(?:which|whose|of|with|carrying|an?)\b(?!.*\b(?:and (?:the|she)|but)\b)"
)
_IDENTIFIES = pattern("imo|flag|registered|籍")
_RESCUES = pattern(r"rescu|recover|pick|sav|took|tak|evacuat|\ball\b|救")
_PRONOUN = pattern(r"(?:she|her|it|its|the (?:vessel|ship|boat))\b|该[船轮]")
_SPEAKER = pattern(r"(?:we|our|my|i)\b|我|本船")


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
        within = [r for r in references if mention.start < r.naming.start < mention.end and not r.is_object]
        if within and not mention.label.name.endswith("collision"):
            return within[0].ship
        if following := next((r for r in references if r.naming.start > mention.start), None):
            between = folded[mention.end : following.naming.start]
            leads = not before or _ARTICLE.search(folded, max(0, mention.start - 5), mention.start)
            if (
                (leads or (mention.label.family == "identity" and not between.strip(" -")))
                and _DESCRIBES.fullmatch(between)
            ) or _BELONGS_TO.fullmatch(between):
                if mention.label.family != "harm" or between:
                    return following.ship
            elif (
                mention.label.name in ("sinking", "running down")
                and following.is_object
                and _ITS_OBJECT.fullmatch(between)
            ):
                return following.ship
        for naming, ship, is_object in reversed(before):
            between = folded[naming.end : mention.start]
            is_particular = mention.label.name in ("Gross tonnage", "Length", "Year built") and len(between) < 3
            opens = naming.start < 5 and mention.label.family == "number" and not _RESCUES.search(between)
            if not is_object or is_particular or opens or _APPOSITION.match(between):
                return ship
        return self.topics.get(sentence)


def ships_in(account: Account) -> Ships:
    """A report is about the first ship that it names; a first report about the one in most distress."""
    ships = Ships()
    _from_tables(account, ships)
    last = account.told[account.opening].passage.number + 1 if account.told else 0
    topic: Ship | None = None
    for sentence, following in zip_longest(account.told, account.told[1:]):
        is_late = not (account.lexicon.first_report or sentence.passage.label) and sentence.passage.number > last
        matters = not is_late or sentence.of("event") or _has_particulars(sentence) or _has_particulars(following)
        if not matters or sentence.passage.label in ("Ship name", "Ship type"):
            topic = None
            continue
        references = _references(ships, sentence, is_late)
        if topic and _PRONOUN.match(sentence.folded) and not (references and references[0].naming.start < 5):
            ships.topics.setdefault(sentence, topic)
        elif ships.all and ships.all[0].role == "reporter" and _SPEAKER.match(sentence.folded):
            ships.topics[sentence] = ships.all[0]
        else:
            topic = next((reference.ship for reference in reversed(references) if not reference.is_object), None)
    choose = _most_distressed if account.lexicon.first_report else _first_named
    ships.subject = choose(account, ships) or ships.subject
    ships.other = _collided_with(ships)
    return ships


def _has_particulars(sentence: Sentence | None) -> bool:
    return bool(
        sentence and (sentence.of("number") or sentence.of("Cargo type") or _IDENTIFIES.search(sentence.folded))
    )


def _references(ships: Ships, sentence: Sentence, is_late: bool) -> list[Reference]:
    references: list[Reference] = []
    for naming in namings_in(sentence, [str(ship.name.value) for ship in ships.all if ship.name]):
        role = _role(sentence, naming, references[-1].naming.end if references else 0, is_first=not ships.all)
        ship = _known(ships, sentence, naming, role, [reference.ship for reference in references], is_late)
        if not ship:
            # A ship first named long after the event came to help.
            ship = Ship("helper" if is_late and role != "struck" else role)
            ships.all += [ship] if len(ships.all) < _MOST_SHIPS else []
        _learn(ship, sentence, naming)
        references.append(Reference(naming, ship, role == "struck" or "helper" in (role, ship.role)))
        ships.references[sentence] = references
    return references


def _from_tables(account: Account, ships: Ships) -> None:
    """A table of particulars has a column, or a part, for each ship."""
    columns: dict[int, Ship] = {}
    for sentence in account.told:
        passage, column = sentence.passage, sentence.passage.ship
        if column is None and passage.label not in ("Ship name", "Ship type"):
            continue
        ship = ships.topics[sentence] = columns.setdefault(column or 0, Ship("struck" if column else "involved"))
        if passage.label == "Ship type":
            coded = accident_term(account.options.vocabulary, "Ship type", passage.stated_value)
            kinds = [coded, *(mention.label.name for mention in sentence.of("Ship type"))]
            ship.type = ship.type or next((Particular(kind, passage) for kind in kinds if kind), None)
        elif passage.label == "Ship name":
            name = re.split(r"[ ,，;；]+\S+[:：]", passage.stated_value)[0].strip('"“”;；')[:100]
            if name and not is_unknown(name) and not name.islower():
                ship.name = ship.name or Particular(name, passage)
    ships.all += [columns[column] for column in sorted(columns)]


def _role(sentence: Sentence, naming: Naming, previous: int, is_first: bool) -> Role:
    """`previous` is where the sentence last spoke of a ship."""
    start, end = naming.start, naming.end

    def follows(name: str, reach: int) -> list[Mention]:
        return [m for m in sentence.markers(name, 0, start + 1) if previous <= m.end and start - m.end < reach]

    if _collides(sentence) and any(marker.end <= start for marker in follows("against", 30)):
        return "struck"
    if follows("helped_by", 25) or (sentence.passage.item in ON_HELPERS and not is_first):
        return "helper"
    # In "ferry capsized, 40 rescued" the ferry is no helper, nor is the boat in "patrol boat aground".
    event = min((event.start for event in sentence.of("event") if event.start >= start), default=None)
    if sentence.markers("reports", end, min(end + 12, event or end + 12)):
        return "reporter"
    if event is not None and event < end + 20 and len(sentence.folded[end:event].split()) < 3:
        return "involved"
    stands_by = any("," not in sentence.folded[marker.end : start] for marker in follows("bystander", 16))
    if sentence.markers("helping", end, min(end + 30, event or end + 30)) or (
        stands_by and not (is_first and sentence.of("event"))
    ):
        return "helper"
    return "reporter" if is_first and sentence.markers("relay", 0, start) else "involved"


def _collides(sentence: Sentence) -> bool:
    return any(event.label.name.endswith("collision") for event in sentence.of("event"))


def _known(
    ships: Ships, sentence: Sentence, naming: Naming, role: Role, here: list[Ship], is_late: bool
) -> Ship | None:
    """The ship already spoken of that is meant, if any is. `here` holds those of this sentence."""
    named = (ship for ship in ships.all if naming.name and ship.name and _same_name(str(ship.name.value), naming.name))
    if ship := next(named, None):
        return ship
    before_all = sentence.folded[: naming.start]
    before = before_all[-40:]
    if _ANOTHER.search(before):
        struck = (ship for ship in ships.all if ship.role == "struck" and not naming.name and "the " in before)
        return next(struck, None)
    is_new = _INDEFINITE.search(before) and (sentence.lexicon.first_report or role == "helper")

    def may_be(ship: Ship) -> bool:
        if naming.name and (ship.name or ship in here or ship.role in ("reporter", "helper") or role == "helper"):
            return False
        if role == "struck":
            return ship not in here and (bool(here) or ship.role == "struck")
        return not is_new

    def closeness(ship: Ship) -> int:
        if not (ship.type and naming.type):
            in_that_role = ship.role == ("struck" if role == "struck" else "involved") and role != "helper"
            # In "MV Alba (Panama, 4,259 GT, bulk carrier)" the type is among her particulars.
            in_brackets = ship in here[-1:] and not naming.name and before_all.rfind("(") > before_all.rfind(")")
            return in_brackets or (in_that_role and ship not in here and not (is_late and role != "struck"))
        own = str(ship.type.value)
        akin = is_kind_of(sentence, own, naming.type) or is_kind_of(sentence, naming.type, own)
        return 3 if own == naming.type else 2 * akin

    return max(filter(closeness, filter(may_be, ships.all)), key=closeness, default=None)


def _same_name(first: str, second: str) -> bool:
    first, second = sorted((first.casefold(), second.casefold()), key=len)
    return first.replace(" ", "") == second.replace(" ", "") or (
        second.startswith(f"{first} ") and not second[-1].isdigit()
    )


def _learn(ship: Ship, sentence: Sentence, naming: Naming) -> None:
    """The first type named, or a narrower one named soon after: "the tanker ... a chemical tanker"."""
    if naming.name and not ship.name:
        ship.name = Particular(naming.name, sentence.passage)
    if naming.type:
        ship.times_named += 1
        known = str(ship.type.value) if ship.type else None
        if not known or (ship.times_named <= 3 and known != naming.type and is_kind_of(sentence, naming.type, known)):
            ship.type = Particular(naming.type, sentence.passage)


def _first_named(account: Account, ships: Ships) -> Ship | None:
    """A title may name two ships in either order, but it passes over those that only came by."""
    titled = [r.ship for s in account.told if s.passage.section == "title" for r in ships.references.get(s, [])]

    def is_headed(ship: Ship) -> bool:
        return any(fact and fact.passage.label for fact in (ship.type, ship.name)) or bool(ship.name and ship in titled)

    return max((ship for ship in ships.all if ship.role == "involved"), key=is_headed, default=None)


def _most_distressed(account: Account, ships: Ships) -> Ship | None:
    involved = sorted((ship for ship in ships.all if ship.role != "helper"), key=lambda ship: _ROLES.index(ship.role))
    if not involved:
        return None
    events = account.lexicon.tables.event
    distress = dict.fromkeys(ships.all, 0)
    for sentence in account.told:
        for mention in (*sentence.stated("event"), *sentence.stated("harm")):
            # What befell no ship by name befell the speaker's, or else the one that is worst off so far.
            unnamed = involved[0] if _SPEAKER.match(sentence.folded) else max(involved, key=distress.__getitem__)
            ship = ships.named_owner(sentence, mention) or unnamed
            gravity = events[mention.label.name].gravity if mention.label.family == "event" else 1
            distress[ship] = max(distress.get(ship, 0), gravity)
    return max(involved, key=distress.__getitem__)


def _collided_with(ships: Ships) -> Ship | None:
    in_collision = [r.ship for sentence, named in ships.references.items() if _collides(sentence) for r in named]
    others = [ship for ship in ships.all if ship is not ships.subject]
    struck = [ship for ship in others if ship.role == "struck"]
    return next(iter(struck + [ship for ship in others if ship.role == "involved" and ship in in_collision]), None)
