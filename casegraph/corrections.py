"""Corrections as a person types them: NAME=VALUE, with values written as in a table's cells."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import getitem
from typing import Any

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.assembling import implied_by, revised
from casegraph.graph.model.case import ALL_OTHERS, DESCRIBING_FIELDS, ROLES, Case
from casegraph.graph.model.facts import attribute_facts, checked, without_steps
from casegraph.graph.model.statements import in_chain, said, tolls_of
from casegraph.graph.model.values import fold
from casegraph.graph.settings import Settings
from casegraph.graph.vocabulary import AttributeType, Vocabulary
from casegraph.graph.vocabulary.chains import chains_in
from casegraph.graph.vocabulary.near_misses import NameKind, names_in, near_misses
from casegraph.loaders.parsing import cells, dates
from casegraph.loaders.parsing.units import NO_UNIT, parse_unit
from casegraph.loaders.tables.columns import cell_type, usual_object
from casegraph.loaders.tables.values import Notation, known_type, parse_cell

_OBJECT_PATH = re.compile(rf"(?:(.+?)/)??({'|'.join(ROLES)})/([^/]+)/(.+)", re.IGNORECASE | re.DOTALL)


def corrected(case: Case, corrections: Mapping[str, Any], vocabulary: Vocabulary) -> Case:
    """The case with facts set by name. A blank removes one. A corrected fact loses its quotation.

    >>> from casegraph.graph.vocabulary import builtin_vocabulary
    >>> corrected(Case(id="1", kind="typhoon"), {"Maximum wind speed": "180 km/h"}, builtin_vocabulary()).attributes
    {'Maximum wind speed': 50}
    """
    for name, value in corrections.items():
        try:
            case = _with_fact(case, name.strip(), "" if value is None else value, vocabulary)
        except ValueError as error:
            message = str(error)
            if isinstance(error, cells.AmbiguityError):  # An edit has no options that could settle it.
                message = f"{error.message}; write the year first, decimals with a point, and no thousands mark"
            raise InputError([Problem(message, place=f"case {case.id}", field=name)]) from None
    return vocabulary.normalise(case)


def concluded(
    target: Case, chains: Sequence[str], outcomes: Mapping[str, Any], facts: Mapping[str, Any], vocabulary: Vocabulary
) -> Case:
    """A target with what really happened. Scenarios that it then neither lists nor calls unrecorded did not."""
    case = target
    if chains and case.kind == "typhoon":
        raise InputError([Problem("a typhoon has outcomes, not scenarios", place=f"case {case.id}")])
    told = [chain for text in chains for chain in chains_in(vocabulary, text)]
    named = {name for chain in told for name in chain}
    if slips := near_misses(vocabulary, sorted({("scenario", name) for name in named} - names_in(case))):
        advice = f"is it {slips[0].known!r}? If it is a scenario of your own, add it to the vocabulary first"
        raise InputError([Problem(f"no scenario is named {slips[0].written!r}; {advice}", place=f"case {case.id}")])
    statements = [statement for chain in told for statement in in_chain(chain)]
    if statements:
        case = revised(case, statements + said("absent", ALL_OTHERS))
    for name, value in outcomes.items():
        is_own = case.kind == "typhoon" and not vocabulary.attribute("typhoon", name) and name not in case.outcomes
        case = corrected(case, {f"outcomes/{name}" if is_own else name: value}, vocabulary)
    if outcomes and case.kind == "accident":
        tolls = tolls_of(member for _, member in case.all_objects())
        case = revised(case, implied_by(tolls, Settings.from_environment().thresholds) + statements)
    return corrected(case, facts, vocabulary)


def _with_fact(case: Case, name: str, value: Any, vocabulary: Vocabulary) -> Case:
    fields: Any = case.model_dump()
    entry = vocabulary.attribute(case.kind, name)
    facts = list(attribute_facts(case))
    named = [fact for fact in facts if fold(fact.label) == fold(name)]
    if not named and fold(name) in DESCRIBING_FIELDS:
        fields[fold(name)] = _field_value(fold(name), value)
        fields["evidence"].pop(fold(name), None)
        return checked(fields)
    named = named or [fact for fact in facts if fold(fact.attribute or "") == fold(entry.name if entry else name)]
    if len(named) > 1:
        raise ValueError(f"say which is meant: {', '.join(fact.label for fact in named)}")
    if named:
        *way, part = named[0].place
        holder, attribute = reduce(getitem, way, fields), str(named[0].attribute)
    elif not entry and (chain := _known_chain(case, name, vocabulary)):
        return _with_scenarios(case, chain, value)
    else:
        holder, part, attribute = _new_place(fields, name, entry, vocabulary)
    holder["evidence"].pop(attribute, None)
    holder[part][attribute] = _attribute_value(value, vocabulary.attribute(case.kind, attribute))
    return checked(fields)


def _known_chain(case: Case, name: str, vocabulary: Vocabulary) -> list[str]:
    own = {fold(own): own for own in (*(s.type for s in case.scenarios), *case.ruled_out, *case.unrecorded)}
    steps = [step for chain in chains_in(vocabulary, name) for step in chain]
    chain = [own[fold(name)]] if fold(name) in own else steps
    known = case.kind == "accident" and all(fold(step) in own or vocabulary.scenario(step) for step in chain)
    return chain if known else []


def _with_scenarios(case: Case, chain: list[str], value: Any) -> Case:
    happened = value if isinstance(value, bool) else None if cells.is_unknown(value) else cells.parse_truth(value)
    if happened:
        return revised(case, in_chain(chain))
    if len(chain) > 1:
        return without_steps(case, chain)
    if happened is False:
        return revised(case, said("denied", *chain))
    return revised(case, said("unknown", *chain) + ([] if value else said("absent", *chain)))


def _new_place(
    fields: dict[str, Any], name: str, entry: AttributeType | None, vocabulary: Vocabulary
) -> tuple[dict[str, Any], str, str]:
    """What holds an attribute that the case does not have yet, under which field, and under which name."""
    if fields["kind"] == "typhoon":
        part, _, attribute = name.partition("/")
        if entry:
            return fields, "outcomes" if entry.outcome else "attributes", entry.name
        if part in ("attributes", "outcomes") and attribute:
            return fields, part, vocabulary.attribute_name("typhoon", attribute)
        raise _unknown(name, ["typhoon attribute"], f"attributes/{name} or outcomes/{name}", vocabulary)
    if entry:
        scenario, (role, member), attribute = None, usual_object(entry), entry.name
    elif path := _OBJECT_PATH.fullmatch(name):
        scenario, role, member, attribute = path[1], fold(path[2]), vocabulary.object_name(path[3]), path[4]
    else:
        raise _unknown(name, ["accident attribute", "scenario"], f"ROLE/OBJECT/{name}", vocabulary)
    holders = [s for s in fields["scenarios"] if fold(s["type"]) == fold(scenario)] if scenario else [fields]
    if not holders:
        raise ValueError(f"{scenario!r} is not a scenario of this case")
    objects = holders[0]["objects"]
    holder = next((old for old in objects if (old["role"], fold(old["name"])) == (role, fold(member))), None)
    if holder is None:
        objects.append(holder := {"role": role, "name": member, "attributes": {}, "evidence": {}})
    return holder, "attributes", vocabulary.attribute_name("accident", attribute)


def _unknown(name: str, kinds: list[NameKind], in_full: str, vocabulary: Vocabulary) -> ValueError:
    close = near_misses(vocabulary, [(kind, name) for kind in kinds])
    hint = f"is it {close[0].known!r}? " if close else ""
    return ValueError(f"neither the case nor the vocabulary has it; {hint}To add a name of your own, write {in_full}")


def _field_value(field: str, value: Any) -> Any:
    if not isinstance(value, str) or not value.strip():
        return value or None
    if field == "position":
        parts = re.split(r"\s*[,;]\s*", value.strip())
        if len(parts) != 2:
            raise ValueError("write a latitude and a longitude, such as 54.36, -10.06")
        return dict(zip(("latitude", "longitude"), map(cells.parse_coordinate, parts), strict=True))
    return dates.parse_date(value.strip()) if field == "date" else value


def _attribute_value(value: Any, entry: AttributeType | None) -> Any:
    if not isinstance(value, str):
        return value
    if cells.is_unknown(text := value.strip()):
        return None
    unit = entry.unit if entry else None
    kind = known_type(entry) or cell_type([text])
    return parse_cell(text, entry, kind, parse_unit(unit or "") or NO_UNIT, unit, Notation(None, True))
