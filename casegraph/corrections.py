"""Corrections as a person types them: NAME=VALUE, with values written as in a table's cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from operator import getitem
from typing import Any

from pydantic import ValidationError

from casegraph.graph.editing.consistency import agreed
from casegraph.graph.editing.lists import require_factor, with_factor, with_item
from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.assembling import revised
from casegraph.graph.model.case import (
    ALL_OTHERS,
    DESCRIBING_FIELDS,
    LIST_FIELDS,
    ROLES,
    Case,
    problems_in,
)
from casegraph.graph.model.facts import attribute_facts, checked, without_steps
from casegraph.graph.model.limits import is_count
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.statements import OTHER_SHIP, in_chain, said
from casegraph.graph.model.values import fold, format_value, parse_value
from casegraph.graph.tracks.derived import without_derived
from casegraph.graph.vocabulary import AttributeType, Vocabulary
from casegraph.graph.vocabulary.chains import chains_in
from casegraph.graph.vocabulary.near_misses import NameKind, names_in, near_misses
from casegraph.loaders.exports import parse_list
from casegraph.loaders.parsing import cells, dates
from casegraph.loaders.parsing.units import NO_UNIT, parse_unit
from casegraph.loaders.tables.columns import cell_type, usual_object
from casegraph.loaders.tables.values import Notation, known_type, parse_cell
from casegraph.loaders.tracks.forecasts import read_forecast

_OBJECT_PATH = re.compile(rf"(?:(.+?)/)??({'|'.join(ROLES)})/([^/]+)/(.+)", re.IGNORECASE | re.DOTALL)


def corrected(case: Case, corrections: Mapping[str, Any], vocabulary: Vocabulary) -> Case:
    """The case with facts set by name, and with what follows from them. A blank removes one.

    A corrected fact loses its quotation. Raises `InputError` with a problem for each fact that cannot be set.

    >>> from casegraph.graph.vocabulary import builtin_vocabulary
    >>> corrected(Case(id="1", kind="typhoon"), {"Maximum wind speed": "180 km/h"}, builtin_vocabulary()).attributes
    {'Maximum wind speed': 50}
    """
    return _edited(case, [], corrections, vocabulary)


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
    own = {name for name in outcomes if case.kind == "typhoon" and not vocabulary.attribute("typhoon", name)}
    values = {f"outcomes/{name}" if name in own - case.outcomes.keys() else name: v for name, v in outcomes.items()}
    return _edited(case, told, {**values, **facts}, vocabulary, afresh=True)


def _edited(
    before: Case, chains: list[list[str]], facts: Mapping[str, Any], vocabulary: Vocabulary, afresh: bool = False
) -> Case:
    case = revised(_stating(before, chains), said("absent", ALL_OTHERS)) if chains else before
    problems = []
    typed = {name: name for chain in chains for name in chain}  # What each fact that was set was called.
    for name, value in facts.items():
        try:
            case, touched = _with_fact(case, name.strip(), "" if value is None else value, vocabulary)
            typed |= dict.fromkeys(touched, name)
        except InputError as error:
            problems += [replace(problem, field=name) for problem in error.problems]
        except ValidationError as error:
            problems.append(Problem(problems_in(error)[0].message, place=f"case {case.id}", field=name))
        except ValueError as error:
            message = str(error)
            if isinstance(error, cells.AmbiguityError):  # An edit has no options that could settle it.
                message = f"{error.message}; write the year first, decimals with a point, and no thousands mark"
            problems.append(Problem(message, place=f"case {case.id}", field=name))
    if problems:
        raise InputError(problems)
    try:
        return agreed(before, vocabulary.normalise(case), vocabulary, typed, afresh)
    except InputError as error:
        raise InputError([replace(p, field=typed.get(p.field, p.field)) for p in error.problems]) from None


def _stating(case: Case, chains: list[list[str]]) -> Case:
    """The case with scenarios that happened. One grade of harm takes the other's place, unless both are named."""
    if looped := [first for chain in chains for first, then in pairwise(chain) if fold(first) == fold(then)]:
        raise InputError([Problem(f"{looped[0]} cannot lead to itself", place=f"case {case.id}")])
    named, listed = {name for chain in chains for name in chain}, {scenario.type for scenario in case.scenarios}
    replaced = [
        other
        for grades in (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS)
        for grade, other in (grades, grades[::-1])
        if grade in named - listed and other in listed - named
    ]
    return revised(case, [statement for chain in chains for statement in in_chain(chain)] + said("absent", *replaced))


def _with_fact(case: Case, name: str, value: Any, vocabulary: Vocabulary) -> tuple[Case, list[str]]:
    """The changed case, and the names of the attributes or scenarios that were set."""
    entry = vocabulary.attribute(case.kind, name)
    facts = list(attribute_facts(case))
    named = [fact for fact in facts if fold(fact.label) == fold(name)]
    if not named and (changes := _field_changes(case, name, value, vocabulary)) is not None:
        evidence = {quoted: quotation for quoted, quotation in case.evidence.items() if quoted not in changes}
        return checked(dict(case) | {"evidence": evidence} | changes), []
    named = named or [fact for fact in facts if fold(fact.attribute or "") == fold(entry.name if entry else name)]
    if entry and entry.object and "/" not in name:  # Not the other ship's, where there are two.
        named = [fact for fact in named if f"/{OTHER_SHIP}/" not in f"/{fact.label}"]
    if len(named) > 1:
        raise ValueError(f"say which is meant: {', '.join(fact.label for fact in named)}")
    fields: Any = case.model_dump()
    if named:
        *way, part = named[0].place
        holder, attribute = reduce(getitem, way, fields), str(named[0].attribute)
    elif not entry and (chain := _known_chain(case, name, vocabulary)):
        return _with_scenarios(case, chain, value), chain if len(chain) == 1 else []
    else:
        holder, part, attribute = _new_place(fields, name, entry, vocabulary)
    if (parsed := _attribute_value(value, vocabulary.attribute(case.kind, attribute))) is None and not named:
        return case, []
    holder["evidence"].pop(attribute, None)
    holder[part][attribute] = parsed
    return checked(fields), [attribute]


def _field_changes(case: Case, name: str, value: Any, vocabulary: Vocabulary) -> dict[str, Any] | None:
    """The fields that a correction sets, or `None` if its name is neither a field's nor an item's of a list."""
    field, _, item = name.partition("/")
    field = fold(field)
    if item and f"{field}s" in LIST_FIELDS:
        if field != "factor":
            return {f"{field}s": with_item(case, field, item, value)}
        is_quoted = isinstance(value, str) and not (cells.is_unknown(value) or cells.is_truth(value))
        return {"factors": with_factor(case, item, value if is_quoted else bool(_truth(value)), vocabulary)}
    if item or not (field in DESCRIBING_FIELDS or field in LIST_FIELDS or field == "invented"):
        return None
    if field == "invented":
        return {field: bool(_truth(value))}
    if field in DESCRIBING_FIELDS:
        return {field: _field_value(field, value)}
    if not (isinstance(value, str) or (isinstance(value, list) and all(isinstance(line, str) for line in value))):
        return {field: value}
    text = value if isinstance(value, str) else "\n".join(value)
    changes = {field: parse_list(field, text, vocabulary, getattr(case, field))}
    if field == "factors":
        for factor in {factor.type for factor in changes[field]} - {factor.type for factor in case.factors}:
            require_factor(factor, vocabulary)
    return changes | (_from_warning(case, text) if field == "track" and text.strip() else {})


def _from_warning(case: Case, text: str) -> dict[str, Any]:
    """What else a pasted warning says, where the case says nothing yet."""
    told = read_forecast(text) or {}
    stated = without_derived(case)
    fields = {field: told[field] for field in DESCRIBING_FIELDS if told.get(field) and not getattr(case, field)}
    evidence = {name: quotation for name, quotation in stated.evidence.items() if name != "track"}
    return fields | {"attributes": told.get("attributes", {}) | stated.attributes, "evidence": evidence}


def _truth(value: Any) -> bool | None:
    """Yes or no, as a word, a truth, or 1 or 0."""
    if isinstance(value, bool):
        return value
    text = value if isinstance(value, str) else format_value(parse_value(value))
    return None if cells.is_unknown(text) else cells.parse_truth(text)


def _known_chain(case: Case, name: str, vocabulary: Vocabulary) -> list[str]:
    own = {fold(own): own for own in (*(s.type for s in case.scenarios), *case.ruled_out, *case.unrecorded)}
    steps = [step for chain in chains_in(vocabulary, name) for step in chain]
    chain = [own[fold(name)]] if fold(name) in own else steps
    known = case.kind == "accident" and all(fold(step) in own or vocabulary.scenario(step) for step in chain)
    return chain if known else []


def _with_scenarios(case: Case, chain: list[str], value: Any) -> Case:
    if happened := _truth(value):
        return _stating(case, [chain])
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
    if not isinstance(value, str):
        return value
    if not value.strip():
        return None
    if field == "position":
        return cells.parse_position(value)
    return dates.parse_date(value.strip()) if field == "date" else value


def _attribute_value(value: Any, entry: AttributeType | None) -> Any:
    if not isinstance(value, str):
        return parse_value(value)
    if cells.is_unknown(text := value.strip()):
        return None
    unit = entry.unit if entry else None
    kind = known_type(entry) or cell_type([text])
    return parse_cell(
        text, entry, kind, parse_unit(unit or "") or NO_UNIT, unit, Notation(_decimal_mark(text, entry), True)
    )


def _decimal_mark(text: str, entry: AttributeType | None) -> cells.DecimalMark | None:
    """Pages print 35,000, and only from five digits on. So such a comma parts thousands, as it must in a count."""
    as_printed = re.search(r"(?<![\d.,])[1-9]\d\d?,\d{3}(?!\d)", text)
    return "point" if as_printed or (entry and is_count(entry.name, entry.unit)) else None
