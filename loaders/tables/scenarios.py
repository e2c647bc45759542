"""Which scenarios a row of an accident table says happened, did not happen, or cannot speak of."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, Thresholds
from casegraph.graph.model.values import Value, fold, midpoint
from casegraph.graph.vocabulary import Vocabulary
from casegraph.loaders.agencies.events import EVENT_KIND, coded_events
from casegraph.loaders.context import ReadOptions

_TONNES_IN_A_CUBIC_METRE = 0.9  # Of oil. It only tells a major leakage from a general one.
_CONSEQUENCES = (*CASUALTY_SCENARIOS, *LEAKAGE_SCENARIOS, "Personnel Missing", "Abandon Ship", "Total Loss")


def scenario_named(vocabulary: Vocabulary, text: str) -> str | None:
    """The scenario that goes by this name, or that this kind of event starts: "Fire" is Vessel Fire."""
    if entry := vocabulary.scenario(text):
        return entry.name
    events = vocabulary.attribute("accident", EVENT_KIND)
    if events and events.term(text):
        coded = coded_events(text, [], vocabulary)
        if coded.scenarios and coded.scenarios[0] != "Other" and not coded.undecided:
            return coded.scenarios[0]
    return None


def listed(text: str) -> list[str]:
    return [name for part in re.split(r"[,;|，；、\n]", text) if (name := part.strip())]


def scenario_names(vocabulary: Vocabulary, text: str) -> list[str]:
    return [scenario_named(vocabulary, name) or name for name in listed(text)]


def scenario_fields(
    fields: Mapping[str, Any], flags: Mapping[str, bool], values: Mapping[str, Value], options: ReadOptions
) -> dict[str, Any]:
    """`scenarios`, `ruled_out` and `unrecorded`, from a list of scenarios, yes-or-no columns and the attributes."""
    vocabulary = options.vocabulary
    leads_to = _chains(vocabulary, fields.get("scenarios", ""))
    event = values.get(EVENT_KIND, [])
    events = [coded_events(str(name), [], vocabulary) for name in (event if isinstance(event, list) else [event])]
    begun = [name for coded in events for name in coded.scenarios if name != "Other" or not leads_to]
    ruled_out = scenario_names(vocabulary, fields.get("ruled_out", "")) + [n for n, yes in flags.items() if not yes]
    present = [*leads_to, *(name for name in begun if name not in ruled_out)]
    present += [name for name, yes in flags.items() if yes]

    settled = {*present, *ruled_out}
    for group, happened in _counted(values, options.thresholds).items():
        # A 0 beside a yes means that nobody filled in the figure.
        settled.update(group if happened or group[0] not in present else ())
        if happened and not leads_to.keys() & set(group) and happened not in ruled_out:
            present = [name for name in present if name not in group] + [happened]
    unsized = []
    for general, major in (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS):
        if general in present and general not in leads_to:  # "Pollution: yes" does not say how much.
            unsized.append(major)
        elif settled & {general, major}:
            settled |= {general, major}

    if leads_to or not present:
        silent = []
    elif events:  # The kind of event tells the other kinds apart, but says nothing of what followed.
        silent = [*(name for coded in events for name in coded.undecided), *_CONSEQUENCES]
    else:
        silent = [entry.name for entry in vocabulary.scenarios]
    return {
        "scenarios": [{"type": name, "leads_to": leads_to.get(name, [])} for name in dict.fromkeys(present)],
        "ruled_out": ruled_out,
        "unrecorded": scenario_names(vocabulary, fields.get("unrecorded", ""))
        + [name for name in silent + unsized if name not in settled and name not in present],
    }


def _chains(vocabulary: Vocabulary, text: str) -> dict[str, list[str]]:
    """What each scenario leads to, from "Collision > Hull Rupture > Hull Flooding; Collision > Fire"."""
    leads_to: dict[str, list[str]] = {}
    spelling: dict[str, str] = {}
    for chain in listed(text):
        steps = [name for step in re.split(r"[-=]{0,3}>|→|⇒", chain) for name in scenario_names(vocabulary, step)]
        steps = [spelling.setdefault(fold(name), name) for name in steps]
        leads_to |= {name: leads_to.get(name, []) for name in steps}
        for earlier, later in pairwise(steps):
            leads_to[earlier].append(later)
    return leads_to


def _counted(values: Mapping[str, Value], thresholds: Thresholds) -> dict[tuple[str, ...], str | None]:
    """For each group of scenarios that a count speaks of, the one that happened, if any did."""
    names = ("Number of deaths", "Number of missing", "Number of serious injuries", "Number of injuries")
    dead, missing, serious, injured, spilt = (midpoint(values.get(name, "")) for name in (*names, "Spill quantity"))
    either = midpoint(values.get("Number of dead or missing", ""))
    lost = max(either or 0, (dead or 0) + (missing or 0))
    counted: dict[tuple[str, ...], str | None] = {}
    if lost or any(count is not None for count in (dead, either, serious, injured)):
        worst = thresholds.casualty_scenario(lost, serious or 0)
        counted[CASUALTY_SCENARIOS] = worst if lost or serious or injured else None
    if missing is not None:
        counted["Personnel Missing",] = "Personnel Missing" if missing else None
    if not spilt and (volume := midpoint(values.get("Spill volume", ""))) is not None:
        spilt = volume * _TONNES_IN_A_CUBIC_METRE
    if spilt is not None:
        counted[LEAKAGE_SCENARIOS] = thresholds.leakage_scenario(spilt) if spilt else None
    return counted
