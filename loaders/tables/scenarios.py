"""Which scenarios a row of an accident table says happened, did not happen, or cannot speak of."""

from collections.abc import Mapping
from typing import Any

from casegraph.graph.model.assembling import assemble, implied_by
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.graph.model.statements import Harm, Toll, in_chain, said, tolls_in
from casegraph.graph.model.values import Value
from casegraph.graph.vocabulary.chains import EVENT_KIND, chains_in, scenario_names
from casegraph.loaders.agencies.events import coded_events, linked
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.terms import texts
from casegraph.loaders.tables.prose import Told

_GRADES = (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS)
_CONSEQUENCES = (*CASUALTY_SCENARIOS, *LEAKAGE_SCENARIOS, MISSING, "Abandon Ship", "Total Loss")
# "Pollution: yes" does not say how much.
_UNSIZED: dict[str, Harm] = {CASUALTY_SCENARIOS[0]: "casualties", LEAKAGE_SCENARIOS[0]: "spilt", MISSING: "missing"}


def scenario_fields(
    fields: Mapping[str, Any], flags: Mapping[str, bool], values: Mapping[str, Value], options: ReadOptions, told: Told
) -> dict[str, Any]:
    """`scenarios`, `ruled_out` and `unrecorded`, from a list of scenarios, yes-or-no columns, attributes and prose."""
    vocabulary = options.vocabulary
    chains = [step for chain in chains_in(vocabulary, fields.get("scenarios", "")) for step in in_chain(chain)]
    listed = {statement.scenario for statement in chains}
    denied = scenario_names(vocabulary, fields.get("ruled_out", "")) + [name for name, yes in flags.items() if not yes]
    narrated = [statement.scenario for statement in told.statements if statement.stance == "stated"]
    events = [coded_events(name, narrated, vocabulary) for name in texts(values.get(EVENT_KIND))]
    coded = [name for event in events for name in event.scenarios if name not in denied]
    coded = [name for name in coded if not (chains and name == "Other")] + [n for n, yes in flags.items() if yes]
    if twice := next((name for name in denied if name in listed or name in coded), None):
        raise ValueError(f"{twice} is given as having happened and as ruled out")

    excluded = {name for grades in _GRADES if grades[0] in denied for name in grades}
    narrative = [s for s in told.statements if s.scenario not in (excluded if s.stance == "stated" else coded)]
    tolls = tolls_in(values) + [Toll(_UNSIZED[name]) for name in coded if name in _UNSIZED]
    tolls += [t for t in told.tolls if tolls and _GRADES[t.harm == "spilt"][0] not in excluded]
    graded = {name for grades in _GRADES if listed.intersection(grades) for name in grades}
    implied = [s for s in implied_by(tolls, options.thresholds) if s.scenario not in graded]
    implied = [s for s in implied if s.stance == "stated" or s.scenario not in coded or s.scenario in _UNSIZED]
    statements = chains + said("stated", *coded) + narrative + implied + chains + said("denied", *denied)

    if chains or told.is_full or not any(statement.stance == "stated" for statement in statements):
        silent = []
    elif events:  # The kind of event tells the other kinds apart, but says nothing of what followed.
        silent = [*(name for event in events for name in event.undecided), *_CONSEQUENCES]
    else:
        silent = [entry.name for entry in vocabulary.scenarios]
    settled = {statement.scenario for statement in statements}
    settled.update(name for grades in _GRADES if settled.intersection(grades) for name in grades)
    unknown = scenario_names(vocabulary, fields.get("unrecorded", "")) + [n for n in silent if n not in settled]
    assembled = assemble(said("unknown", *unknown) + statements)
    if narrated:
        leads_to = linked(assembled.scenarios)
        assembled.scenarios[:] = [s.model_copy(update={"leads_to": leads_to[s.type]}) for s in assembled.scenarios]
    return assembled._asdict()
