"""Which scenarios a row of an accident table says happened, did not happen, or cannot speak of."""

from collections.abc import Mapping
from typing import Any

from casegraph.graph.model.assembling import assemble, implied_by
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING
from casegraph.graph.model.statements import Harm, Toll, in_chain, said, tolls_in
from casegraph.graph.model.values import Value
from casegraph.graph.vocabulary.chains import EVENT_KIND, chains_in, scenario_names
from casegraph.loaders.agencies.events import coded_events
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.terms import texts

_GRADES = (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS)
_CONSEQUENCES = (*CASUALTY_SCENARIOS, *LEAKAGE_SCENARIOS, MISSING, "Abandon Ship", "Total Loss")
# "Pollution: yes" does not say how much.
_UNSIZED: dict[str, Harm] = {CASUALTY_SCENARIOS[0]: "casualties", LEAKAGE_SCENARIOS[0]: "spilt", MISSING: "missing"}


def scenario_fields(
    fields: Mapping[str, Any], flags: Mapping[str, bool], values: Mapping[str, Value], options: ReadOptions
) -> dict[str, Any]:
    """`scenarios`, `ruled_out` and `unrecorded`, from a list of scenarios, yes-or-no columns and the attributes."""
    vocabulary = options.vocabulary
    chains = [
        statement for chain in chains_in(vocabulary, fields.get("scenarios", "")) for statement in in_chain(chain)
    ]
    listed = {statement.scenario for statement in chains}
    denied = scenario_names(vocabulary, fields.get("ruled_out", "")) + [name for name, yes in flags.items() if not yes]
    unrecorded = scenario_names(vocabulary, fields.get("unrecorded", ""))
    events = [coded_events(name, [], vocabulary) for name in texts(values.get(EVENT_KIND))]
    coded = [
        name for event in events for name in event.scenarios if name not in denied and not (chains and name == "Other")
    ]
    coded += [name for name, yes in flags.items() if yes]
    if twice := next((name for name in denied if name in listed or name in coded), None):
        raise ValueError(f"{twice} is given as having happened and as ruled out")

    graded = [grades for grades in _GRADES if listed.intersection(grades)]
    tolls = tolls_in(values) + [Toll(_UNSIZED[name]) for name in coded if name in _UNSIZED]
    implied = [s for s in implied_by(tolls, options.thresholds) if not any(s.scenario in grades for grades in graded)]
    said_of_rest = [s for s in implied if s.stance == "stated" or s.scenario not in coded or s.scenario in _UNSIZED]
    statements = chains + said("stated", *coded) + said_of_rest + chains + said("denied", *denied)

    if chains or not any(statement.stance == "stated" for statement in statements):
        silent = []
    elif events:  # The kind of event tells the other kinds apart, but says nothing of what followed.
        silent = [*(name for event in events for name in event.undecided), *_CONSEQUENCES]
    else:
        silent = [entry.name for entry in vocabulary.scenarios]
    settled = {statement.scenario for statement in statements}
    settled.update(name for grades in _GRADES if settled.intersection(grades) for name in grades)
    return assemble(said("unknown", *unrecorded, *(n for n in silent if n not in settled)) + statements)._asdict()
