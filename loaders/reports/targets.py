"""A target from a first report: a few typed sentences, a radio call, a SITREP, a line of a log or a storm warning."""

import logging
from typing import Any

from pydantic import ValidationError

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import DEFAULT_COLLECTION, Case, CaseObject, Quotation, merge_objects, problems_in
from casegraph.graph.model.statements import TOLL_ATTRIBUTES
from casegraph.graph.tracks.derived import with_derived
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.drafts import accident_in, digest
from casegraph.loaders.reports.facts import Particular, amount_of
from casegraph.loaders.reports.first_reports import FirstReport, read_first_report
from casegraph.loaders.reports.narrative import Narrative, without
from casegraph.loaders.reports.particulars import storm_in
from casegraph.loaders.tracks.forecasts import is_forecast, read_forecast, require_wind_unit

log = logging.getLogger("casegraph")


def case_from_text(text: str, options: ReadOptions) -> Case:
    """A target: an accident that is still unfolding, or a typhoon. It keeps the whole text as its summary.

    >>> case = case_from_text("F/V Wren MOB, 4 POB, no injuries so far", ReadOptions())
    >>> case.name, [scenario.type for scenario in case.scenarios], case.ruled_out
    ('Wren', ['Person Overboard'], [])
    """
    return target_of(read_first_report(text, options))[0]


def target_of(report: FirstReport) -> tuple[Case, Narrative]:
    options = report.account.options
    narrative, fields = accident_in(report.account)
    for ambiguity in report.account.ambiguities:
        log.warning(Problem(f"left unknown: {ambiguity.message}", remedies=ambiguity.remedies))
    if storm := _storm(report, narrative):
        fields = storm | {"date": storm.get("date") or fields.get("date")}
    elif options.kind == "typhoon":
        message = 'the text gives no grade, pressure, wind or track; try "Super typhoon, 920 hPa, 58 m/s"'
        raise InputError([Problem(message)])
    else:
        fields = _unfolding(report.account, narrative, fields)
    fields |= {"id": f"text-{digest(' '.join(report.text.casefold().split()))[:10]}", "summary": report.text}
    try:
        case = Case.model_validate(fields | {"collection": options.collection or DEFAULT_COLLECTION})
    except ValidationError as error:
        raise InputError(problems_in(error)) from None
    return with_derived(case) if storm else case, narrative


def _storm(report: FirstReport, narrative: Narrative) -> dict[str, Any]:
    """A typhoon's fields, unless the text is of an accident."""
    account, kind = report.account, report.account.options.kind
    if kind == "accident":
        return {}
    if is_forecast(report.text) and (warning := read_forecast(report.text)):
        return warning
    if not kind and _is_an_accident(account, narrative):
        return {}
    if told := _typhoon(account):
        require_wind_unit(report.text)
    try:
        forecast = read_forecast(report.text) or {}
    except InputError as error:
        if told or kind or error.problems[0].field == "wind":  # That is raised only for a storm's landfall.
            raise
        return {}  # Nothing else says that the bad position is a storm's.
    if not (told and forecast):
        return told or forecast
    evidence = {name: words for name, words in told["evidence"].items() if name not in forecast["attributes"]}
    known = {name: value for name, value in forecast.items() if value}
    return told | known | {"attributes": told["attributes"] | forecast["attributes"], "evidence": evidence}


def _is_an_accident(account: Account, narrative: Narrative) -> bool:
    """A storm brings floods, fires and deaths ashore too, so where one is named it takes a ship to make an accident."""
    if any(not s.markers("at_large") and (s.of("Ship type") or s.markers("afloat")) for s in account.told):
        return True
    has_happened = narrative.scenarios or any(any(sentence.stated("event")) for sentence in account.told)
    return bool(has_happened) and not any(
        s.markers("storm") or s.markers("landfall") or s.of("Grade") for s in account.told
    )


def _unfolding(account: Account, narrative: Narrative, fields: dict[str, Any]) -> dict[str, Any]:
    ruled_out = _ruled_out(account, narrative)
    quoted = {name: words for name, words in fields["evidence"].items() if name not in narrative.ruled_out}
    return fields | {
        "objects": _objects(narrative, is_over=_is_over(account)),
        "scenarios": [scenario.model_copy(update={"objects": []}) for scenario in narrative.scenarios],
        "ruled_out": list(ruled_out),
        "evidence": quoted | ruled_out,
    }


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
    nought = {name for member in members for name in TOLL_ATTRIBUTES if member.attributes.get(name) == 0}
    known = {m.reference: kept for m in members if (kept := without(m, () if is_over else nought)).attributes}
    return [m.model_copy(update={"acts_on": [r for r in m.acts_on if r in known]}) for m in known.values()]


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
