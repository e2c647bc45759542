"""Who was killed, lost or hurt, and what was spilled."""

from dataclasses import dataclass, field

from casegraph.graph.model.statements import Harm, Toll
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.mentions import Mention, Sentence
from casegraph.loaders.reports.passages import Passage

PEOPLE: tuple[Harm, ...] = ("dead", "missing", "seriously injured", "injured", "dead or missing")
_IMPLIED_DENIALS = {"anyone": PEOPLE[:-1], "injured": ("injured", "seriously injured"), "bodies": ()}


@dataclass
class Count:
    count: float | None
    """`None` if the text gives no number, and 0 if it denies the harm."""
    passage: Passage


@dataclass
class Losses:
    stated: dict[str, Count] = field(default_factory=dict)
    denied: dict[str, Count] = field(default_factory=dict)
    least_people: float = 0
    """The fewest dead or missing that words such as "dozens" can mean."""
    least_tonnes: float = 0

    def count(self, *kinds: str) -> float:
        """At least this many: harm stated without a number is to one person or more."""
        return sum(self.stated[kind].count or 1 for kind in kinds if kind in self.stated)

    def tolls(self, tonnes: float | None) -> list[Toll]:
        tolls = [Toll(kind, told.count, told.passage.evidence) for kind in PEOPLE if (told := self.stated.get(kind))]
        if tolls and self.least_people:
            tolls.append(Toll("dead or missing", None, tolls[0].evidence, self.least_people))
        if leakage := self.stated.get("leakage"):
            tolls.append(Toll("spilt", tonnes or None, leakage.passage.evidence, self.least_tonnes))
        return tolls

    def add(self, kind: str, count: float | None, passage: Passage) -> None:
        """A report repeats its toll and names some victims one by one, so the largest figure stands."""
        if kind not in self.stated or (count or 0) > (self.stated[kind].count or 0):
            self.stated[kind] = Count(count, passage)


def harm_in(account: Account) -> Losses:
    """The tolls and the spill that an account states, and those that it denies."""
    harm = Losses()
    bodies_found = False
    for sentence in account.told:
        if not (sentence.of("harm") or "missing" in harm.stated or sentence.markers("survivors")):
            continue
        stated: dict[str, list[Mention]] = {}
        for mention in sentence.of("harm"):
            kind, stance = mention.label.name, sentence.stance(mention)
            if (
                stance == "denied"
                and kind == "missing"
                and account.lexicon.first_report
                and _were_overdue(harm, sentence)
            ):
                del harm.stated[kind]
            if stance == "denied" or (stance == "stated" and mention.amount == [0]):
                for denied in _IMPLIED_DENIALS.get(kind, (kind,)):
                    harm.denied.setdefault(denied, Count(0, sentence.passage))
            elif stance == "stated" and kind != "anyone" and not (kind == "leakage" and _stays_aboard(sentence)):
                stated.setdefault(kind, []).append(mention)
        counts = {kind: _total(sentence, mentions) for kind, mentions in stated.items()}
        if sentence.passage.section == "title":
            # It tells of the missing as they were at first, and its "loss of 2 lives" counts them among the dead.
            if bodies_found:
                counts.pop("missing", None)
            if "missing" in harm.stated and (counts.get("dead") or 0) <= harm.count("dead", "missing"):
                counts.pop("dead", None)
        if "bodies" in counts and "missing" not in counts:
            bodies_found = True
            _find_missing(harm, counts["bodies"])
        if "injured" in counts and "seriously injured" in counts and not sentence.markers("including"):
            counts["injured"] = (counts["injured"] or 0) + (counts["seriously injured"] or 0) or None
        for kind, count in counts.items():
            harm.add("dead" if kind == "bodies" else kind, count, sentence.passage)
        last_missing = stated["missing"][-1].start if "missing" in stated else 0
        only_one = harm.count("missing") == 1
        if sentence.markers("all_found", last_missing) or (only_one and sentence.markers("found_alive", last_missing)):
            harm.stated.pop("missing", None)
        if lost := _not_surviving(sentence):
            harm.add("dead or missing", lost, sentence.passage)
        if stated:
            harm.least_people = max(harm.least_people, _least(sentence, "many_people"))
            harm.least_tonnes = max(harm.least_tonnes, _least(sentence, "many_tonnes"))
    harm.denied = {kind: toll for kind, toll in harm.denied.items() if kind not in harm.stated}
    if "dead or missing" in harm.stated and harm.count("dead", "missing") >= harm.count("dead or missing"):
        del harm.stated["dead or missing"]
    if "seriously injured" in harm.stated:
        harm.denied.pop("injured", None)
    return harm


def _were_overdue(harm: Losses, sentence: Sentence) -> bool:
    """Uncounted people of whom there was no news are found when a later sentence says that nobody is missing."""
    missing = harm.stated.get("missing")
    return bool(missing and missing.count is None and missing.passage.number < sentence.passage.number)


def _stays_aboard(sentence: Sentence) -> bool:
    return bool(sentence.markers("inboard")) and not sentence.markers("outboard")


def _not_surviving(sentence: Sentence) -> float:
    """The rest, in "only one of the four crew survived"."""
    survivors, everyone = sentence.markers("survivors"), sentence.markers("out_of")
    if survivors and everyone and survivors[0].amount and everyone[0].amount:
        return max(0, everyone[0].amount[0] - survivors[0].amount[0])
    return 0


def _least(sentence: Sentence, marker: str) -> float:
    return max((many.amount[0] for many in sentence.markers(marker) if sentence.stance(many) == "stated"), default=0)


def _total(sentence: Sentence, mentions: list[Mention]) -> float | None:
    counts = [mention.amount[0] for mention in mentions if mention.amount]
    if not counts:
        return None
    restated = sentence.markers("including") or len({sentence.folded[m.start : m.end] for m in mentions}) == 1
    return max(counts) if restated else sum(counts)


def _find_missing(harm: Losses, bodies: float | None) -> None:
    """Bodies beyond the dead already counted are those of the missing."""
    if missing := harm.stated.pop("missing", None):
        left = (missing.count or 1) - max(0, (bodies or 1) - harm.count("dead"))
        if left > 0:
            harm.stated["missing"] = Count(missing.count and left, missing.passage)
