"""A target from a few typed sentences."""

from typing import Any

from pydantic import ValidationError

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import DEFAULT_COLLECTION, Case, merge_objects, problems_in
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports.account import Account, read_account
from casegraph.loaders.reports.documents import text_lines
from casegraph.loaders.reports.drafts import accident_in, digest
from casegraph.loaders.reports.facts import Particular, amount_of
from casegraph.loaders.reports.particulars import storm_in

LONGEST_TYPED_TEXT = 100_000


def case_from_text(text: str, options: ReadOptions) -> Case:
    """A target: an accident that is still unfolding, or a typhoon."""
    if len(text) > LONGEST_TYPED_TEXT:
        raise InputError(
            [Problem(f"the text is over the limit of {LONGEST_TYPED_TEXT:,} characters; save it as a file")]
        )
    account = read_account(text_lines(text), options)
    if account.ambiguities:
        advice = "write it as in 3 April 2020, 1200 or 1.2"
        raise InputError([Problem(f"{p.message}; {advice}", remedies=p.remedies) for p in account.ambiguities])
    narrative, fields = accident_in(account)
    objects = merge_objects(
        [*narrative.objects, *(own for scenario in narrative.scenarios for own in scenario.objects)]
    )
    described = {member.reference for member in objects if member.attributes}
    aboard = narrative.scenarios or any(reference.startswith("vulnerable") for reference in described)
    storm = _typhoon(account) if options.kind == "typhoon" or not (aboard or options.kind) else {}
    if storm:
        fields = storm | {"date": fields.get("date")}
    elif options.kind == "typhoon":
        raise InputError([Problem('the text gives no grade, pressure or wind; try "Super typhoon, 920 hPa, 58 m/s"')])
    elif narrative.scenarios or any(member.attributes.keys() - {"Month", "Hour"} for member in objects):
        fields["objects"] = [
            member.model_copy(update={"acts_on": [other for other in member.acts_on if other in described]})
            for member in objects
            if member.attributes
        ]
        fields["scenarios"] = [scenario.model_copy(update={"objects": []}) for scenario in narrative.scenarios]
    else:
        example = '"Tanker on fire after a collision in fog, 22 crew" or "Super typhoon, 920 hPa, 58 m/s"'
        raise InputError([Problem(f"the text names no event, ship, weather or typhoon that is known; try {example}")])
    summary = " ".join(passage.text for passage in account.passages)
    fields |= {"id": f"text-{digest(summary.casefold())[:10]}", "summary": summary}
    try:
        return Case.model_validate(fields | {"collection": options.collection or DEFAULT_COLLECTION})
    except ValidationError as error:
        raise InputError(problems_in(error)) from None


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
