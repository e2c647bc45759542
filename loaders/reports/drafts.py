"""A draft case from a report."""

import hashlib
import os
import re
from typing import Any

from casegraph.graph.model.case import Case, Quotation
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.loaders.context import InputFile
from casegraph.loaders.reports.account import Account, read_account
from casegraph.loaders.reports.causes import causes_in
from casegraph.loaders.reports.documents import read_lines
from casegraph.loaders.reports.facts import Particular
from casegraph.loaders.reports.narrative import Narrative, narrative_of
from casegraph.loaders.reports.particulars import place_in, position_in
from casegraph.loaders.reports.passages import Passage, excerpt
from casegraph.loaders.reports.times import hour_in

FULL_REPORT = 5_000  # Bytes of text. A report this long would mention any scenario that happened.
# Even a short summary would mention these.
_HEADLINES = ("Vessel Collision", "Contact", "Grounding", "Vessel Fire", "Vessel Explosion", "Vessel Capsizing")


def read_report(file: InputFile) -> list[Case]:
    """The accident that a document reports, as a draft; or no case, with a notice that says why."""
    lines = read_lines(file)
    words = " ".join(word for line in lines for word in line.text.split())
    if sum(map(str.isalpha, words[:1000])) < (30 if file.path.suffix.lower() == ".pdf" else 1):
        if not file.notices:
            file.notice("left out: it holds no text")
        return []
    account = read_account(lines, file.options)
    narrative, fields = accident_in(account)
    full = len(words.encode(errors="replace")) >= FULL_REPORT
    if not _reports_an_accident(account, narrative, full, bool(fields.get("findings"))):
        file.notice("left out: it reports no accident that the lexicon knows, in English or Chinese")
        return []
    for ambiguity in account.ambiguities:
        file.notice(f"left unknown: {ambiguity.message}", "", "", *ambiguity.remedies)
    fields |= {
        "id": f"report-{digest(words)[:10]}",
        "status": "draft",
        "invented": any(sentence.markers("invented") for sentence in account.told),
        "summary": _summary(account),
        "lessons": _lessons(account, fields.get("recommendations", [])),
        "unrecorded": _unrecorded(account, narrative, full),
    }
    case = file.case(fields)
    return [case] if case else []


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def accident_in(account: Account) -> tuple[Narrative, dict[str, Any]]:
    when: dict[str, Particular] = {}
    if account.date and len(account.date[0]) > 4:
        when["Month"] = Particular(int(account.date[0][5:7]), account.date[1])
    for sentence in account.fields("date") + account.fields("time") + account.told[account.opening :][:1]:
        if (hour := hour_in(sentence.folded, in_table=bool(sentence.passage.label))) is not None:
            when.setdefault("Hour", Particular(hour, sentence.passage))
    for passage in (sentence.passage for sentence in account.fields("built") if not sentence.passage.ship):
        if year := re.search(r"(?<!\d)(?:19|20)\d\d", passage.stated_value):
            when.setdefault("Year built", Particular(int(year[0]), passage))
    narrative, causes = narrative_of(account, when), causes_in(account)
    if os.environ.get("CASEGRAPH_MODEL_URL"):
        from casegraph.loaders.reports.language_model import supplemented

        narrative, causes = supplemented(account, narrative, causes)
    fields: dict[str, Any] = {"kind": "accident", "evidence": narrative.evidence | narrative.denials}
    fields |= {name: getattr(narrative, name) for name in ("scenarios", "ruled_out", "objects", "response", "during")}
    for name, found in (("date", account.date), ("place", place_in(account)), ("position", position_in(account))):
        if found:
            fields[name], fields["evidence"][name] = found[0], found[1].evidence
    for member in narrative.objects:
        if "Ship name" in member.attributes:
            fields["name"], fields["evidence"]["name"] = member.attributes["Ship name"], member.evidence["Ship name"]
    return narrative, fields | causes


def _reports_an_accident(account: Account, narrative: Narrative, full: bool, concludes: bool) -> bool:
    """A manual names fires and collisions too, but tells of none that happened, on a day or to a named ship."""
    if not any(s.markers("maritime") or s.of("Ship type") for s in account.told + account.explained):
        return False
    if not narrative.scenarios:  # A near miss, or an accident of no known kind, is known by its investigation.
        return concludes and bool(account.date)
    named = any("Ship name" in member.attributes for member in narrative.objects)
    if account.date and named:
        return True
    in_the_past = any(sentence.markers("past") for sentence in account.told if sentence.tells)
    if full:
        return in_the_past and bool(account.date or named)
    return in_the_past or bool(account.date) or not any(sentence.markers("instruction") for sentence in account.told)


def _unrecorded(account: Account, narrative: Narrative, full: bool) -> list[str]:
    families = [{*CASUALTY_SCENARIOS}, {*LEAKAGE_SCENARIOS}]
    listed = {scenario.type for scenario in narrative.scenarios}
    settled = listed.union(narrative.ruled_out, ["Other"], *(family for family in families if family & listed))
    readable = {event.scenario for event in account.lexicon.tables.event.values()}.union([MISSING], *families)
    would_say = () if not listed else readable if full else _HEADLINES
    silent = [s.name for s in account.options.vocabulary.scenarios if s.name not in settled and s.name not in would_say]
    return silent + narrative.unsized


def _summary(account: Account) -> str:
    """From the date that leads up to the first event: a report's first pages are about its publisher."""
    opening = account.opening
    dated = (
        i
        for i in range(max(0, opening - 10), opening + 1)
        if account.told[i].dates and not account.told[i].passage.label
    )
    prose = [s.passage for s in account.told[next(dated, max(0, opening - 3)) :] if not s.passage.label]
    return excerpt([passage for passage in prose if passage.section != "title"] or prose)


def _lessons(account: Account, recommendations: list[Quotation]) -> str:
    """From the chapter of lessons, or else the first recommendations."""
    lessons = [passage for passage in account.passages if passage.section == "lessons"]
    advice = [Passage(item.quote) for item in recommendations]
    return excerpt([passage for passage in lessons if passage.in_chapter] or lessons or advice)
