"""A target from a first report: a few typed sentences, a radio call, a SITREP or a line of a log."""

import logging
import re
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import DEFAULT_COLLECTION, Case, CaseObject, Quotation, merge_objects, problems_in
from casegraph.graph.model.statements import TOLL_ATTRIBUTES
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports.account import Account, read_account
from casegraph.loaders.reports.documents import Line
from casegraph.loaders.reports.drafts import accident_in, digest
from casegraph.loaders.reports.facts import Particular, amount_of
from casegraph.loaders.reports.lexicon import Label, lexicon_for
from casegraph.loaders.reports.narrative import Narrative
from casegraph.loaders.reports.particulars import storm_in
from casegraph.loaders.reports.passages import Passage
from casegraph.loaders.reports.wording import Wording, in_plain_words

LONGEST_TYPED_TEXT = 100_000
_SIGNIFICANT = re.compile(r"[^\W_]")

log = logging.getLogger("casegraph")


@dataclass
class FirstReport:
    """A typed text, what was read from it, and the way back from the one to the other."""

    text: str
    wording: Wording
    account: Account
    places: dict[int, dict[int, int]]
    """By passage number: where each of its letters and digits stands in the wording."""

    def typed(self, passage: Passage, start: int, end: int) -> tuple[int, int] | None:
        """The stretch of the typed text that a stretch of a passage comes from."""
        places = self.places.get(passage.number, {})
        inside = [places[at] for at in range(start, end) if at in places]
        return self.wording.typed(inside[0], inside[-1] + 1) if inside else None


def case_from_text(text: str, options: ReadOptions) -> Case:
    """A target: an accident that is still unfolding, or a typhoon. It keeps the whole text as its summary.

    >>> case = case_from_text("F/V Wren MOB, 4 POB, no injuries so far", ReadOptions())
    >>> case.name, [scenario.type for scenario in case.scenarios], case.ruled_out
    ('Wren', ['Person Overboard'], [])
    """
    report = read_first_report(text, options)
    for ambiguity in report.account.ambiguities:
        log.warning(Problem(f"left unknown: {ambiguity.message}", remedies=ambiguity.remedies))
    return target_of(report)[0]


def read_first_report(text: str, options: ReadOptions) -> FirstReport:
    if len(text) > LONGEST_TYPED_TEXT:
        message = f"the text is over the limit of {LONGEST_TYPED_TEXT:,} characters; save it as a file"
        raise InputError([Problem(message)])
    if not any(map(str.isalpha, text)):
        example = '"Tanker on fire after a collision in fog, 22 crew" or "Super typhoon, 920 hPa, 58 m/s"'
        raise InputError([Problem(f"the text has no words; try {example}")])
    lexicon = lexicon_for(options, first_report=True)
    wording = in_plain_words(text, lexicon)
    account = read_account([Line(line, None) for line in wording.text.splitlines()], options, lexicon)
    report = FirstReport(text, wording, account, _places(wording.text, account.passages))
    for passage in account.passages:
        if stretch := report.typed(passage, 0, len(passage.text)):
            words = _WITH_ITS_MARKS.match(text, stretch[1])
            start = stretch[0] - (text[stretch[0] - 1 : stretch[0]] in tuple('"“「('))
            quote = " ".join(text[start : words.end() if words else stretch[1]].split())
            passage.evidence = passage.evidence.model_copy(update={"quote": _printable(quote)})
    _withdraw_false_alarm(account)
    return report


_WITH_ITS_MARKS = re.compile(r"[.!?。！？\"”」)）%']*")


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _places(text: str, passages: list[Passage]) -> dict[int, dict[int, int]]:
    """Layout changes spaces and punctuation, but keeps letters and digits in their order."""
    offsets = [match.start() for match in _SIGNIFICANT.finditer(text)]
    letters = "".join(text[at] for at in offsets)
    places, done = {}, 0
    for passage in passages:
        own = [match.start() for match in _SIGNIFICANT.finditer(passage.text)]
        if (found := letters.find("".join(passage.text[at] for at in own), done)) >= 0:
            done = found + len(own)
            places[passage.number] = dict(zip(own, offsets[found:done], strict=True))
    return places


def _withdraw_false_alarm(account: Account) -> None:
    """What was reported before a message calls it a false alarm is thereby denied."""
    alarms = [
        (index, marker.start)
        for index, sentence in enumerate(account.told)
        for marker in sentence.markers("false_alarm")
        if sentence.stance(marker) == "stated"
    ]
    for index, sentence in enumerate(account.told) if alarms else ():
        for family in ("event", "harm"):
            sentence.mentions[family] = [
                mention._replace(label=Label(family, mention.label.name, "denials"))
                if (index, mention.start) < alarms[-1]
                else mention
                for mention in sentence.of(family)
            ]


def target_of(report: FirstReport) -> tuple[Case, Narrative]:
    account, options = report.account, report.account.options
    narrative, fields = accident_in(account)
    storm = _typhoon(account) if options.kind == "typhoon" or not (options.kind or _befalls_a_ship(account)) else {}
    if storm:
        fields = storm | {"date": fields.get("date")}
    elif options.kind == "typhoon":
        raise InputError([Problem('the text gives no grade, pressure or wind; try "Super typhoon, 920 hPa, 58 m/s"')])
    else:
        ruled_out = _ruled_out(account, narrative)
        quoted = {name: words for name, words in fields["evidence"].items() if name not in narrative.ruled_out}
        fields |= {
            "objects": _objects(narrative, is_over=_is_over(account)),
            "scenarios": [scenario.model_copy(update={"objects": []}) for scenario in narrative.scenarios],
            "ruled_out": list(ruled_out),
            "evidence": quoted | ruled_out,
        }
    summary = _printable(report.text)
    fields |= {"id": f"text-{digest(' '.join(summary.casefold().split()))[:10]}", "summary": summary}
    try:
        return Case.model_validate(fields | {"collection": options.collection or DEFAULT_COLLECTION}), narrative
    except ValidationError as error:
        raise InputError(problems_in(error)) from None


def _befalls_a_ship(account: Account) -> bool:
    """A storm brings floods, fires and deaths ashore too, so those alone do not make its report an accident's."""
    return any(
        not sentence.markers("at_large") and (sentence.of("Ship type") or sentence.markers("afloat"))
        for sentence in account.told
    )


def _is_over(account: Account) -> bool:
    return any(
        sentence.stance(marker) == "stated" and not sentence.markers("for_now")
        for sentence in account.told
        for marker in sentence.markers("over") + sentence.markers("false_alarm")
    )


def _ruled_out(account: Account, narrative: Narrative) -> dict[str, Quotation]:
    """ "Not yet" is not "never": a denial rules a scenario out only once the emergency is over."""
    if not _is_over(account):
        return {}
    for_now = {sentence.passage.evidence.quote for sentence in account.told if sentence.markers("for_now")}
    return {name: words for name, words in narrative.denials.items() if words.quote not in for_now}


def _objects(narrative: Narrative, is_over: bool) -> list[CaseObject]:
    """Those of which something is known. A toll of 0 is not known until the emergency is over."""
    members = merge_objects([*narrative.objects, *(own for told in narrative.scenarios for own in told.objects)])
    known = {
        member.reference: [
            name for name, value in member.attributes.items() if is_over or value != 0 or name not in TOLL_ATTRIBUTES
        ]
        for member in members
    }
    return [
        member.model_copy(
            update={
                "attributes": {name: member.attributes[name] for name in names},
                "evidence": {name: member.evidence[name] for name in names},
                "acts_on": [other for other in member.acts_on if known.get(other)],
            }
        )
        for member in members
        if (names := known[member.reference])
    ]


def _typhoon(account: Account) -> dict[str, Any]:
    facts: dict[str, Particular] = {}
    name = storm_in(account)
    for sentence in account.told:
        for mention in sentence.of("typhoon"):
            if mention.amount:
                facts.setdefault(mention.label.name, Particular(amount_of(mention), sentence.passage))
        for mention in sentence.of("Grade"):
            # In "Typhoon Ragasa" the word is a title, and the storm may be of any grade.
            if not (name and mention.label.name == "Typhoon"):
                facts.setdefault("Grade", Particular(mention.label.name, sentence.passage))
    called_a_storm = account.options.kind or any(sentence.markers("storm") for sentence in account.told)
    if not (facts.keys() & {"Grade", "Central pressure"} or (facts and called_a_storm)):
        return {}
    return {
        "kind": "typhoon",
        "name": name.value if name else None,
        "attributes": {attribute: fact.value for attribute, fact in facts.items()},
        "evidence": {attribute: fact.passage.evidence for attribute, fact in facts.items()},
    }
